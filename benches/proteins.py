"""Makes the files of real proteins that the benchmarks at full size read.

    apt-get install metastudent-data ncbi-blast+ diamond-aligner hmmer
    cargo build --release --examples
    proteins.py FOLDER

FOLDER gets about 900 MB, so keep it outside the project. It needs PROTMETRIC_DATA.
"""

import gzip
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

SWISSPROT = "/usr/share/metastudent-data/dataset_201401/BPO/goasp.fasta"
EXAMPLES = Path(__file__).resolve().parent.parent / "target/release/examples"
DATA = Path(os.environ.get("PROTMETRIC_DATA", "")).resolve()
# Threonine-tRNA ligase of E. coli, whose relatives are the large family.
LIGASE = "P0A8M3"

Record = tuple[str, str]


def text(path: Path) -> str:
    return (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()


def records(fasta: str) -> list[Record]:
    chunks = (chunk.partition("\n") for chunk in ("\n" + fasta).split("\n>")[1:])
    return [(header, "".join(body.split()).upper()) for header, _, body in chunks]


def write(name: str, proteins: Iterable[Record]) -> str:
    Path(name).write_text("".join(f">{head}\n{letters}\n" for head, letters in proteins))
    return name


def domains() -> list[Record]:
    """The tuning domains, named ID@SCOP-LABEL."""
    labelled = records(text(DATA / "sequences/scope40-tuning.fasta.gz"))
    return [("@".join(name.split()[:2]), letters) for name, letters in labelled]


def group(name: str, depth: int) -> str:
    """A domain's SCOP label to some depth. A decoy has none."""
    return ".".join(name.partition("@")[2].split(".")[:depth])


def table(command: str) -> list[list[str]]:
    """The rows that one of our examples prints."""
    printed = subprocess.check_output(f"{EXAMPLES}/{command}", shell=True, text=True)
    return [line.split("\t") for line in printed.splitlines()]


def write_sets(proteins: list[Record]) -> None:
    decoys = [(f"reversed{i}", letters[::-1]) for i, (_, letters) in enumerate(proteins)]
    queries = [
        (name.split("|")[1], letters) for name, letters in records(text(DATA / "sequences/uniprot-20k.fasta.gz"))
    ]
    for name, each in {
        "domains": domains(),
        "domains-and-decoys": domains() + decoys,
        "reversed": decoys[::5],
        "queries-2000": queries[::10],
        "uniprot-20k": queries,
        "swissprot": proteins,
    }.items():
        write(f"{name}.fa", each)
    # The larger samples hold the longest protein, titin.
    longest = max(proteins, key=lambda protein: len(protein[1]))
    for size in (30, 200, 300, 1000, 2000, 4860, 10000, 48600):
        sample = dict(proteins[:: len(proteins) // size][: size - (size >= 1000)] + [longest] * (size >= 1000))
        write(f"sample-{size}.fa", sample.items())
    for name in ("domains-and-decoys", "swissprot"):
        subprocess.check_call(["diamond", "makedb", "--quiet", "--in", f"{name}.fa", "-d", name])


def write_families(proteins: dict[str, str]) -> None:
    """One large family; ten members each of the largest clusters; and HMMER's profiles of both."""
    write("ligase.fa", [(LIGASE, proteins[LIGASE])])
    hits = list(dict.fromkeys(row[1] for row in table("search ligase.fa --against swissprot.fa --top 500")))
    for size in (50, 500):
        write(f"family-{size}.fa", ((name, proteins[name]) for name in hits[:: len(hits) // size]))
    clusters = defaultdict(list)
    for name, representative, *_ in table("cluster sample-48600.fa --identity 0.4")[1:]:
        clusters[representative].append(name)
    largest = [names[:: len(names) // 10][:10] for names in sorted(clusters.values(), key=len, reverse=True)[:100]]
    for size in (10, 100):
        members = ((f"{name} {names[0]}", proteins[name]) for names in largest[:size] for name in names)
        write(f"classes-{size}.fa", members)

    def hmm(names: list[str]) -> str:
        write("members.fa", ((name, proteins[name]) for name in names))
        table("profile build members.fa --model members.hmm --alignment members.sto")
        subprocess.check_output(["hmmbuild", "--amino", "-n", names[0], "members.hmm", "members.sto"])
        return text(Path("members.hmm"))

    Path("family.hmm").write_text(hmm(hits[::50]))
    Path("classes.hmm").write_text("".join(map(hmm, largest)))


def enter(folder: str) -> None:
    """Goes into the folder, and fills it if that has not been done."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    if not Path("classes.hmm").exists():
        dump = subprocess.check_output(["blastdbcmd", "-db", SWISSPROT, "-entry", "all"], text=True)
        proteins = [(header.split("|")[0], letters) for header, letters in records(dump)]
        write_sets(proteins)
        write_families(dict(proteins))


if __name__ == "__main__":
    enter(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
