"""Times `vectorise --model` beside PyTorch and ONNX Runtime, and writes the tests' reference.

    python benches/esm.py time target/release/examples/vectorise proteins.fasta --model 35m
    python benches/esm.py reference examples/data/families.fasta > crates/embed/tests/embed/transformers.tsv

It needs torch, transformers, onnx and onnxruntime. Every side gets one thread and the same layers.
"""

import argparse
import math
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from proteins import records
from transformers import AutoTokenizer, EsmModel

MODELS = {"8m": "facebook/esm2_t6_8M_UR50D", "35m": "facebook/esm2_t12_35M_UR50D"}
LONGEST = 1022
Embed = Callable[[Any, Any], Any]


def read(fasta: Path) -> list[str]:
    """The sequences that fit the model whole, since the peers have no windows."""
    return [sequence for _, sequence in records(fasta.read_text()) if len(sequence) <= LONGEST]


def load(name: str, dtype: Any) -> Any:
    """The model, cut to the layers that we run."""
    model = EsmModel.from_pretrained(name, add_pooling_layer=False, dtype=dtype).eval()
    model.encoder.layer = model.encoder.layer[: math.ceil(len(model.encoder.layer) * 7 / 12)]
    model.encoder.emb_layer_norm_after = None
    return model


def peers(name: str, scratch: Path) -> Iterator[tuple[str, Embed]]:
    """Each peer, as a function from tokens and their mask to hidden states."""
    for dtype in (torch.float32, torch.bfloat16):
        model = load(name, dtype)
        yield f"PyTorch, {dtype}", lambda ids, mask, m=model: m(ids, mask)[0].float()  # type: ignore[misc]

    ids = torch.randint(4, 24, (2, 50))
    mask = (torch.arange(50) < torch.tensor([[50], [40]])).long()
    paths = {"f32": scratch / "f32.onnx", "int8": scratch / "int8.onnx"}
    axes = {key: {0: "batch", 1: "length"} for key in ("ids", "mask")}
    model = load(name, torch.float32)
    torch.onnx.export(model, (ids, mask), paths["f32"], input_names=list(axes), dynamic_axes=axes, dynamo=False)
    quantize_dynamic(paths["f32"], paths["int8"], per_channel=True, op_types_to_quantize=["MatMul"])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    for kind, path in paths.items():
        session = onnxruntime.InferenceSession(path, options)

        def embed(ids: Any, mask: Any, session: Any = session) -> Any:
            return torch.tensor(session.run(None, {"ids": ids.numpy(), "mask": mask.numpy()})[0])

        yield f"ONNX Runtime, {kind}", embed


def mean_vectors(embed: Embed, tokeniser: Any, sequences: list[str], batch: int) -> Any:
    """The mean state of each sequence. They must be sorted by length, to keep the padding small."""
    means = []
    for first in range(0, len(sequences), batch):
        some = sequences[first : first + batch]
        tokens = tokeniser(some, return_tensors="pt", padding=True)
        states = embed(tokens["input_ids"], tokens["attention_mask"])
        means += [states[at, 1 : 1 + len(text)].mean(0) for at, text in enumerate(some)]
    return torch.stack(means)


def compare(program: Path, fasta: Path, size: str, every: int) -> None:
    """Prints residues a second. Our time includes loading the model, and the peers' does not."""
    name, sequences = MODELS[size], sorted(read(fasta)[::every], key=len)
    tokeniser, residues = AutoTokenizer.from_pretrained(name), sum(map(len, sequences))
    with tempfile.TemporaryDirectory() as folder:
        scratch, exact = Path(folder), None
        (scratch / "in.fa").write_text("".join(f">{at}\n{s}\n" for at, s in enumerate(sequences)))
        for threads in (1, 2):
            flags = ["--model", f"esm.{size}", "--threads", str(threads), "-o", "out.npy"]
            start = time.perf_counter()
            subprocess.run([program.resolve(), "in.fa", *flags], cwd=scratch, check=True)
            print(f"ours, {threads} threads\t{residues / (time.perf_counter() - start):.0f}")
        for peer, embed in peers(name, scratch):
            for batch in (1, 4):
                start = time.perf_counter()
                means = mean_vectors(embed, tokeniser, sequences, batch)
                speed = residues / (time.perf_counter() - start)
                exact = means if exact is None else exact
                cosine = torch.cosine_similarity(means, exact).min()
                print(f"{peer}, batches of {batch}\t{speed:.0f}\tleast cosine {cosine:.5f}")


def reference(fasta: Path) -> None:
    """Prints the 8M model's mean states for a few sequences, at a middle layer and the last."""
    model = EsmModel.from_pretrained(MODELS["8m"], add_pooling_layer=False).eval()
    tokeniser, sequences = AutoTokenizer.from_pretrained(MODELS["8m"]), read(fasta)
    for sequence in sequences[:: math.ceil(len(sequences) / 3)]:
        output = model(**tokeniser(sequence, return_tensors="pt"), output_hidden_states=True)
        for layer in (4, 6):
            means = output.hidden_states[layer][0, 1:-1].mean(0).tolist()
            print(sequence, layer, " ".join(f"{mean:.4f}" for mean in means), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    jobs = parser.add_subparsers(dest="job", required=True)
    timing = jobs.add_parser("time")
    timing.add_argument("program", type=Path)
    timing.add_argument("fasta", type=Path)
    timing.add_argument("--model", choices=MODELS, default="35m")
    timing.add_argument("--every", type=int, default=1, help="take one sequence in so many")
    jobs.add_parser("reference").add_argument("fasta", type=Path)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    if arguments.job == "time":
        compare(arguments.program, arguments.fasta, arguments.model, arguments.every)
    else:
        reference(arguments.fasta)


if __name__ == "__main__":
    main()
