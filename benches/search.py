"""Times `search` beside DIAMOND on 486,000 real proteins, and scores how sensitive each is.

    apt-get install metastudent-data ncbi-blast+ diamond-aligner
    cargo build --release --example search
    search.py FOLDER [MODE...]

FOLDER gets the data, about 600 MB, so keep it outside the project. It needs PROTMETRIC_DATA.
"""

import gzip
import os
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

SWISSPROT = "/usr/share/metastudent-data/dataset_201401/BPO/goasp.fasta"
SEARCH = Path(__file__).parent.parent / "target/release/examples/search"
PEER_FLAGS = {"fast": [], "sensitive": ["--very-sensitive"], "ultra": ["--ultra-sensitive"]}
# The queries, the references, the targets to list and the E-value.
JOBS = [
    ("domains", "domains-and-decoys", "300", "10"),
    ("queries-2000", "swissprot", "25", "0.001"),
    ("uniprot-20k", "swissprot", "25", "0.001"),
]
FOLD, SUPERFAMILY = 2, 3

Record = tuple[str, str]


def records(text: str) -> list[Record]:
    chunks = (chunk.partition("\n") for chunk in ("\n" + text).split("\n>")[1:])
    return [(header, "".join(body.split()).upper()) for header, _, body in chunks]


def shared(name: str) -> list[Record]:
    path = Path(os.environ["PROTMETRIC_DATA"]) / "sequences" / name
    return records(gzip.decompress(path.read_bytes()).decode())


def domains() -> list[Record]:
    """The tuning domains, named ID@SCOP-LABEL."""
    return [("@".join(name.split()[:2]), text) for name, text in shared("scope40-tuning.fasta.gz")]


def prepare(folder: Path) -> None:
    dump = subprocess.check_output(["blastdbcmd", "-db", SWISSPROT, "-entry", "all"], text=True)
    proteins = [(header.split("|")[0], text) for header, text in records(dump)]
    decoys = [(f"reversed{i}", text[::-1]) for i, (_, text) in enumerate(proteins)]
    queries = [(header.split("|")[1], text) for header, text in shared("uniprot-20k.fasta.gz")]
    folder.mkdir(parents=True, exist_ok=True)
    for name, each in {
        "domains": domains(),
        "domains-and-decoys": domains() + decoys,
        "queries-2000": queries[::10],
        "uniprot-20k": queries,
        "swissprot": proteins,
    }.items():
        (folder / f"{name}.fa").write_text("".join(f">{head}\n{text}\n" for head, text in each))
    for name in ("domains-and-decoys", "swissprot"):
        measure(["diamond", "makedb", "--quiet", "--in", f"{name}.fa", "-d", name], folder)


def group(name: str, depth: int) -> str:
    """A domain's SCOP label to some depth. A decoy has none."""
    return ".".join(name.partition("@")[2].split(".")[:depth])


def sensitivity(table: Iterable[str], names: list[str]) -> tuple[float, int]:
    """The mean share of a query's superfamily that precedes its first hit in another fold or a
    decoy, and the number of queries that have such a false hit at E <= 0.001."""
    hits: dict[str, dict[str, float]] = defaultdict(dict)
    for cells in (line.split("\t") for line in table):
        if cells[0] != cells[1]:
            hits[cells[0]].setdefault(cells[1], float(cells[10]))
    sizes = Counter(group(name, SUPERFAMILY) for name in names)
    shares, misled = [], 0
    for query in names:
        found = 0
        for target, evalue in sorted(hits[query].items(), key=lambda hit: hit[1]):
            if group(target, FOLD) != group(query, FOLD):
                misled += evalue <= 1e-3
                break
            found += group(target, SUPERFAMILY) == group(query, SUPERFAMILY)
        if relatives := sizes[group(query, SUPERFAMILY)] - 1:
            shares.append(found / relatives)
    return sum(shares) / len(shares), misled


def measure(command: list[str], folder: Path) -> str:
    """Runs a command, and gives its seconds and its peak memory as two cells."""
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder).pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return f"{time.perf_counter() - start:.1f} | {usage.ru_maxrss / 1e6:.2f}"


def compare(folder: Path, mode: str) -> None:
    for queries, references, top, evalue in JOBS:
        common = ["--evalue", evalue, "--threads", "2", "-o", "hits.m8"]
        ours = [str(SEARCH), f"{queries}.fa", "--against", f"{references}.fa", "--top", top]
        theirs = ["diamond", "blastp", "--quiet", "-q", f"{queries}.fa", "-d", references]
        for name, command in {
            "search": [*ours, "--sensitivity", mode],
            "DIAMOND": [*theirs, "-k", top, *PEER_FLAGS[mode]],
        }.items():
            row = f"| {name} | {mode} | {queries} | {measure(command + common, folder)} |"
            if queries == "domains":
                table = (folder / "hits.m8").read_text().splitlines()
                share, misled = sensitivity(table, [domain for domain, _ in domains()])
                row += f" {share:.3f} | {misled} |"
            print(row, flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if not (Path(sys.argv[1]) / "swissprot.dmnd").exists():
        prepare(Path(sys.argv[1]))
    print("| Program | Mode | Queries | Seconds | GB | Sensitivity | False hits |")
    print("|---|---|---|--:|--:|--:|--:|")
    for mode in sys.argv[2:] or PEER_FLAGS:
        compare(Path(sys.argv[1]), mode)
