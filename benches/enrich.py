#!/usr/bin/env python3
"""Holds the example `enrich` against goatools, and times both from the same plain files.

    enrich.py PROGRAM OBO GAF IDS

PROGRAM is the built example, and IDS lists accessions. The background is every gene of the GAF. goatools
follows is_a and part_of, as we do, and its time leaves out Python's imports.
"""

import contextlib
import csv
import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import scipy.stats  # noqa: F401
import statsmodels.sandbox.stats.multicomp  # noqa: F401
from goatools.anno.gaf_reader import GafReader
from goatools.goea.go_enrichment_ns import GOEnrichmentStudyNS
from goatools.obo_parser import GODag

Tests = dict[str, tuple[float, float]]


def theirs(obo: str, gaf: str, genes: set[str], background: set[str], alternative: str) -> Tests:
    with contextlib.redirect_stdout(io.StringIO()):
        dag = GODag(obo, optional_attrs={"relationship"}, prt=None)
        terms = GafReader(gaf, godag=dag, prt=None).get_ns2assc()
        options = {"methods": ["fdr_bh"], "relationships": {"part_of"}, "alternative": alternative, "log": None}
        found = GOEnrichmentStudyNS(background, terms, dag, **options).run_study(genes, prt=None)
    return {test.GO: (test.p_uncorrected, test.p_fdr_bh) for test in found if test.study_count}


def ours(command: list[str]) -> Tests:
    table = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    rows = csv.DictReader(io.StringIO(table), delimiter="\t")
    return {row["term"]: (float(row["p"]), float(row["q"])) for row in rows if row["count"] != "0"}


def main(program: str, obo: str, gaf: str, ids: str) -> None:
    genes = set(Path(ids).read_text().split())
    background = {line.split("\t")[1] for line in Path(gaf).read_text().splitlines() if line[0] != "!"}
    print("| Test | Terms | In one only | Largest relative difference in p or q | goatools, s | Ours, s |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.NamedTemporaryFile("w") as file:
        print(*background, sep="\n", file=file, flush=True)
        command = [program, "--ontology", obo, "--annotations", gaf, "--ids", ids, "--background", file.name]
        for alternative, flags in ("greater", ["--threads", "1"]), ("two-sided", ["--threads", "1", "--two-sided"]):
            start = time.perf_counter()
            expected = theirs(obo, gaf, genes, background, alternative)
            middle = time.perf_counter()
            ours(command + flags)
            end = time.perf_counter()
            found = ours([*command, *flags, "--fdr", "1"])
            pairs = (pair for term in expected.keys() & found for pair in zip(found[term], expected[term]))
            gap = max(abs(a - b) / max(b, sys.float_info.min) for a, b in pairs)
            apart = len(expected.keys() ^ found)
            print(f"| {alternative} | {len(found)} | {apart} | {gap:.0e} | {middle - start:.2f} | {end - middle:.2f} |")


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    main(*sys.argv[1:])
