"""Times every example from file to file, at a usual size and at ten times it, on all cores.

    survey.py FOLDER [PART...]

FOLDER is that of proteins.py. With parts of commands, only those are run.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

from proteins import DATA, EXAMPLES, enter, text

GO = {"GO": f"--ontology {DATA}/go/go-basic.2019-10-07.obo.gz --annotations {DATA}/go/goa_human.gaf.gz"}
# A command, and the usual size for its N.
JOBS = [
    ("search sample-N.fa --against swissprot.fa", 200),
    ("assign sample-N.fa --against classes-100.fa", 4860),
    ("cluster sample-N.fa --identity 0.5", 4860),
    ("cluster sample-N.fa --identity 0.3 --split 0.8,0.2", 1000),
    ("profile build family-N.fa --model out.hmm --logo out.svg", 50),
    ("profile search sample-N.fa --model classes.hmm", 4860),
    ("compare sample-N.fa --top 10", 200),
    ("compare sample-N.fa --top 10 --measure cos.5", 4860),
    ("compare sample-N.fa --measure cos.3", 1000),
    ("compare sample-N.fa --measure gsm.3.b40", 200),
    ("compare sample-N.fa --measure mismatch.5.1", 1000),
    ("compare sample-N.fa --measure mismatch.7.1.dayhoff", 200),
    ("compare sample-N.fa --measure sw.b62", 200),
    ("vectorise sample-N.fa --words 3 -o out.npz", 4860),
    ("vectorise sample-N.fa --model esm -o out.npy", 30),
    ("mismatch_tree family-N.fa", 50),
    ("tree family-N.fa --bootstrap 100", 50),
    ("tree sample-N.fa --measure cos.3", 1000),
    ("evaluate classes-N.fa", 10),
    ("classify train classes-N.fa --model model.json", 10),
    ("classify predict sample-N.fa --model model.json", 4860),
    ("classify motifs family-N.fa --model model.json", 50),
    ("function $GO --ids genes-N.txt --top 10", 1000),
    ("universe $GO --ids genes-N.txt --out-dir out", 300),
    ("enrich $GO --ids genes-N.txt --plot out.svg", 300),
    ("coordinates $GO --ids genes-N.txt", 300),
    ("coevolution $GO --sequences swissprot.fa --sample N", 200),
    ("assign sample-N.fa --against swissprot.fa $GO", 30),
]


def measure(command: str) -> tuple[float, float]:
    """The seconds that an example takes, and its peak memory in GB."""
    start = time.perf_counter()
    child = subprocess.Popen(f"exec {EXAMPLES}/{command} > out.txt 2> out.log", shell=True, env=os.environ | GO)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{command}\n{text(Path('out.log'))}")
    return time.perf_counter() - start, usage.ru_maxrss / 1e6


def write_gene_lists() -> None:
    """Lists of human genes, in the order of their symbols, so that families stay together."""
    command = f"zcat {DATA}/go/goa_human.gaf.gz | grep -v '^!' | cut -f 2,3 | sort -u -k 2,2 | cut -f 1"
    genes = subprocess.check_output(command, shell=True, text=True).splitlines(keepends=True)
    for size in (300, 1000, 3000, 10000):
        Path(f"genes-{size}.txt").write_text("".join(genes[:size]))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    enter(sys.argv[1])
    write_gene_lists()
    print("| Command | N | Seconds | At 10 N | GB at 10 N |\n|---|--:|--:|--:|--:|")
    for command, size in JOBS:
        if any(part in command for part in sys.argv[2:] or [""]):
            (usual, _), (large, memory) = (measure(command.replace("N", str(n))) for n in (size, 10 * size))
            print(f"| `{command}` | {size:,} | {usual:.2f} | {large:.1f} | {memory:.2f} |", flush=True)
