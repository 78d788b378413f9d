"""Scores how sensitive `search` and DIAMOND are, on the tuning domains among reversed Swiss-Prot.

    search.py FOLDER [MODE...]

FOLDER is that of proteins.py.
"""

import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable

from proteins import EXAMPLES, domains, enter, group

PEER_FLAGS = {"fast": "", "sensitive": "--very-sensitive", "ultra": "--ultra-sensitive"}
FOLD, SUPERFAMILY = 2, 3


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


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    enter(sys.argv[1])
    print("| Program | Mode | Sensitivity | Misled |\n|---|---|--:|--:|")
    for mode in sys.argv[2:] or PEER_FLAGS:
        for name, command in {
            "search": f"{EXAMPLES}/search domains.fa --against domains-and-decoys.fa --top 300 --sensitivity {mode}",
            "DIAMOND": f"diamond blastp --quiet -q domains.fa -d domains-and-decoys -k 300 {PEER_FLAGS[mode]}",
        }.items():
            rows = subprocess.check_output(f"{command} --evalue 10", shell=True, text=True).splitlines()
            share, misled = sensitivity(rows, [domain for domain, _ in domains()])
            print(f"| {name} | {mode} | {share:.3f} | {misled} |", flush=True)
