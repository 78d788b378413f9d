#!/usr/bin/env python3
"""Checks a clustering with parasail's alignments.

    clusters.py FASTA TABLE IDENTITY [--representative-first] [--sample N]

TABLE has a member and its representative on each line; MMseqs2 and DIAMOND put the representative first.
A member is true if its best local alignment has the identity, over all columns, and covers 80% of it.
"""

import argparse
import random
from pathlib import Path

import parasail
from proteins import records, text

COVERAGE = 0.8


def is_true(member: str, representative: str, identity: float) -> bool:
    if member == representative:
        return True
    rows = parasail.sw_trace_striped_sat(member, representative, 12, 1, parasail.blosum62).traceback
    same = sum(a == b for a, b in zip(rows.query, rows.ref))
    return same >= identity * len(rows.query) and len(rows.query.replace("-", "")) >= COVERAGE * len(member)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("fasta", type=Path)
    parser.add_argument("table", type=Path)
    parser.add_argument("identity", type=float)
    parser.add_argument("--representative-first", action="store_true")
    parser.add_argument("--sample", type=int, default=5000)
    arguments = parser.parse_args()

    sequences = {header.split()[0]: letters for header, letters in records(text(arguments.fasta))}
    rows = (line.split("\t")[:2] for line in arguments.table.read_text().splitlines())
    pairs = [row[::-1] if arguments.representative_first else row for row in rows if row[0] in sequences]
    members = [(member, representative) for member, representative in pairs if member != representative]
    sample = random.Random(0).sample(members, min(arguments.sample, len(members)))
    true = sum(is_true(sequences[x], sequences[y], arguments.identity) for x, y in sample) / len(sample)
    clusters = len(pairs) - len(members)
    print(f"{clusters} clusters; {true:.2%} of {len(sample)} sampled members are true")
    print(f"{clusters + round((1 - true) * len(members))} clusters if each false member stood alone")


if __name__ == "__main__":
    main()
