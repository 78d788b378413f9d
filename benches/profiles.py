"""Measures `profile` beside HMMER, jackhmmer and PSI-BLAST, on one thread.

    apt-get install hmmer-examples mafft
    profiles.py FOLDER [JOB...]

The jobs are agreement, chance, scop, pfam and iteration. FOLDER is that of proteins.py, and also gets the peers'
results, which are reused.
"""

import random
import resource
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from proteins import DATA, EXAMPLES, Record, domains, enter, group, records, text, write

PROFILE = f"{EXAMPLES}/profile --threads 1"
HMMSEARCH = "hmmsearch --cpu 0 --noali -o /dev/null"
HMMER_EXAMPLES = Path("/usr/share/doc/hmmer/examples")
MODELS = ["2OG-FeII_Oxy_3", "Caudal_act", "LuxC", "Patched", "Pkinase", "RRM_1", "SMC_N", "fn3", "globins4"]
ITERATED_QUERIES = 20


class Domain(NamedTuple):
    protein: str
    model: str
    evalue: float
    bits: float
    start: int
    end: int
    protein_evalue: float
    protein_bits: float


def run(command: str) -> float:
    """Runs a shell command, and gives its CPU seconds."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{command}\n{done.stderr}")
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def once(name: str, command: str) -> float:
    """As `run`, unless it has been run under this name."""
    stamp = Path(f"{name}.seconds")
    if not stamp.exists():
        stamp.write_text(str(run(command)))
    return float(stamp.read_text())


def rows(name: str) -> list[list[str]]:
    return [line.split() for line in text(Path(name)).splitlines() if line and not line.startswith("#")]


def ours(model: str, proteins: str, evalue: float) -> list[Domain]:
    run(f"{PROFILE} search {proteins} --model {model} --evalue {evalue} -o ours.tsv")
    return [
        Domain(c[0], c[1], float(c[2]), float(c[3]), int(c[4]), int(c[5]), float(c[8]), float(c[9]))
        for c in rows("ours.tsv")[1:]
    ]


def hmmer(model: str, proteins: str, flags: str = "") -> list[Domain]:
    table = f"{model}.{proteins}.domains"
    once(table, f"{HMMSEARCH} {flags} --domtblout {table} {model} {proteins}")
    return [
        Domain(c[0], c[3], float(c[12]), float(c[13]), int(c[19]), int(c[20]), float(c[6]), float(c[7]))
        for c in rows(table)
    ]


def build(name: str, members: list[Record]) -> None:
    """Makes NAME.ours.hmm, and NAME.hmm by MAFFT and hmmbuild."""
    fasta = write(f"{name}.fa", members)
    run(f"{PROFILE} build {fasta} --model {name}.ours.hmm")
    once(
        name,
        f"mafft --auto --anysymbol {fasta} > {name}.afa && hmmbuild --amino --cpu 0 -n {name} {name}.hmm {name}.afa",
    )


def join(name: str, parts: Iterable[str]) -> str:
    Path(name).write_text("".join(text(Path(part)) for part in parts))
    return name


def e_coli() -> dict[str, str]:
    proteins = records(text(DATA / "go/E_coli_K12.faa.gz"))
    by_accession = {(name.split()[0].split("|") * 2)[1]: letters for name, letters in proteins}
    write("e-coli.fa", by_accession.items())
    return by_accession


def pfam_families(least: int) -> dict[str, tuple[list[Record], set[str]]]:
    """For each family of E. coli with so many proteins: the first domains of the first five, and all its proteins."""
    proteins = e_coli()
    places: dict[str, dict[str, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    for cells in (line.split("\t") for line in text(DATA / "go/E_coli_K12.interproscan.tsv.gz").splitlines()):
        if cells[3] == "Pfam" and cells[0] in proteins:
            places[cells[4]][cells[0]].append((int(cells[6]) - 1, int(cells[7])))
    return {
        family: ([(name, proteins[name][slice(*min(own[name]))]) for name in sorted(own)[:5]], set(own))
        for family, own in sorted(places.items(), key=lambda item: (-len(item[1]), item[0]))
        if len(own) >= least
    }


def example_models() -> str:
    """Profiles that come with HMMER, most of them Pfam's. It reads only one version of its format from a file."""
    each = (f"zcat -f {next(HMMER_EXAMPLES.glob(f'*/{name}.hmm*'))} | hmmconvert -" for name in MODELS)
    run(f"({'; '.join(each)}) > examples.hmm")
    return "examples.hmm"


def many_models() -> str:
    """HMMER's profiles of E. coli's 200 largest families."""
    families = list(pfam_families(2).items())[:200]
    for name, (members, _) in families:
        if not Path(f"{name}.hmm").exists():
            build(name, members)
    return join("200.hmm", (f"{name}.hmm" for name, _ in families))


def agreement() -> None:
    """HMMER's hits at E <= 1e-5 that we have there too, and their scores that we match within a bit."""
    for model, proteins in [(many_models(), "e-coli.fa"), (example_models(), "swissprot.fa")]:
        found = defaultdict(list)
        for domain in ours(model, proteins, 0.01):
            found[domain[:2]].append(domain)
        theirs = hmmer(model, proteins)
        hits = {d[:2]: d.protein_bits for d in theirs if d.protein_evalue <= 1e-5}
        shared = [found[key][0].protein_bits - bits for key, bits in hits.items() if found[key]]
        kept = sum(any(d.protein_evalue <= 1e-5 for d in found[key]) for key in hits) / len(hits)
        alike = [
            any(abs(o.bits - d.bits) <= 1 and o.start < d.end and d.start < o.end for o in found[d[:2]])
            for d in theirs
            if d.evalue <= 1e-5
        ]
        close = sum(abs(difference) <= 1 for difference in shared) / len(hits)
        print(f"{model} on {proteins}: {kept:.2%} of {len(hits)} hits; within a bit: {close:.2%} of them,", end=" ")
        print(f"and {mean(alike):.2%} of {len(alike)} domains")


def chance() -> None:
    """The hits of a profile in a fifth of Swiss-Prot, reversed, at each E-value."""
    families = pfam_families(15)
    for name, (members, _) in families.items():
        build(name, members)
    built = [join(f"24{kind}.hmm", (f"{name}{kind}.hmm" for name in families)) for kind in ("", ".ours")]
    for name, count, found in [
        ("HMMER, its example profiles", len(MODELS), hmmer(example_models(), "reversed.fa")),
        ("profile, the same", len(MODELS), ours(example_models(), "reversed.fa", 1)),
        ("HMMER, five members", len(families), hmmer(built[0], "reversed.fa")),
        ("profile, five members", len(families), ours(built[1], "reversed.fa", 1)),
    ]:
        evalues = {domain[:2]: domain.protein_evalue for domain in found}.values()
        print(name, *(f"| E <= {e}: {sum(x <= e for x in evalues) / count:.2f}" for e in (1e-5, 0.01, 1)))


def roc(scores: list[tuple[float, bool]], most: int) -> float:
    """The area under the ROC curve up to so many false positives. Ties count half."""
    positives = [score for score, is_positive in scores if is_positive]
    negatives = sorted((score for score, is_positive in scores if not is_positive), reverse=True)[:most]
    return mean(((p > n) + (p >= n)) / 2 for p in positives for n in negatives)


def scop() -> None:
    """A profile of each family's training positives ranks its test set."""
    proteins = {name.split()[0]: letters for name, letters in records(text(DATA / "scop153/scop153.fasta"))}
    header, *table = rows(str(DATA / "scop153/splits.txt"))
    results = defaultdict(list)
    for column, family in list(enumerate(header))[1:]:
        build(family, [(row[0], proteins[row[0]]) for row in table if row[column] == "1"])
        test = {row[0]: row[column] == "3" for row in table if row[column] in "34"}
        fasta = write(f"{family}.test.fa", ((name, proteins[name]) for name in test))
        for name, found in [
            ("HMMER", hmmer(f"{family}.hmm", fasta, "--max -E 1e9 --domE 1e9")),
            ("profile", ours(f"{family}.ours.hmm", fasta, 1e9)),
        ]:
            bits = {domain.protein: domain.protein_bits for domain in found}
            scores = [(bits.get(protein, -1e9), is_positive) for protein, is_positive in test.items()]
            results[name].append((roc(scores, len(scores)), roc(scores, 50)))
    for name, each in results.items():
        print(name, "ROC {:.3f}, ROC50 {:.3f}".format(*map(mean, zip(*each))))


def pfam() -> None:
    """The share of a family's other proteins in E. coli that five members find at E <= 0.01."""
    results = defaultdict(list)
    for family, (members, proteins) in pfam_families(15).items():
        build(family, members)
        rest = proteins - {name for name, _ in members}
        for name, found in [
            ("HMMER", hmmer(f"{family}.hmm", "e-coli.fa")),
            ("profile", ours(f"{family}.ours.hmm", "e-coli.fa", 0.01)),
        ]:
            hits = {domain.protein for domain in found if domain.protein_evalue <= 0.01}
            results[name].append((len(hits & rest) / len(rest), len(hits - proteins)))
    for name, each in results.items():
        print(name, "finds {:.3f}, with {:.2f} others".format(*map(mean, zip(*each))), f"in {len(each)} families")


def iteration() -> None:
    """A domain's profile after three searches of Swiss-Prot: the share of its superfamily that precedes the first
    domain of another fold."""
    everything = domains()
    targets = "domains.fa"
    once("blast", "makeblastdb -dbtype prot -in swissprot.fa && makeblastdb -dbtype prot -in domains.fa")
    relatives = defaultdict(set)
    for name, _ in everything:
        relatives[group(name, 3)].add(name)
    queries = [query for query in everything if len(relatives[group(query[0], 3)]) >= 5]
    results = defaultdict(list)
    for query in random.Random(0).sample(queries, ITERATED_QUERIES):
        name = query[0].partition("@")[0]
        fasta = write(f"{name}.fa", [query])
        jackhmmer = f"jackhmmer --cpu 0 --noali -o /dev/null -N 3 -A {name}.sto {fasta} swissprot.fa"
        psiblast = f"psiblast -query {fasta} -db swissprot.fa -num_iterations 3 -save_pssm_after_last_round"
        seconds = {
            "jackhmmer": once(f"{name}.jackhmmer", jackhmmer),
            "PSI-BLAST": once(f"{name}.psiblast", f"{psiblast} -out_pssm {name}.pssm -outfmt 6 -out /dev/null"),
            "profile": run(f"{PROFILE} build {fasta} --database swissprot.fa --model {name}.ours.hmm"),
        }
        once(name, f"hmmbuild --cpu 0 --hand {name}.hmm {name}.sto")
        start = f"-in_pssm {name}.pssm" if Path(f"{name}.pssm").exists() else f"-query {fasta}"
        once(f"{name}.m8", f"psiblast {start} -db {targets} -outfmt 6 -out {name}.m8")
        for program, found in [
            ("jackhmmer", [(d.protein_evalue, d.protein) for d in hmmer(f"{name}.hmm", targets)]),
            ("PSI-BLAST", [(float(c[10]), c[1]) for c in rows(f"{name}.m8") if len(c) == 12]),
            ("profile", [(d.protein_evalue, d.protein) for d in ours(f"{name}.ours.hmm", targets, 10)]),
        ]:
            first_false = min((e for e, target in found if group(target, 2) != group(query[0], 2)), default=10.0)
            wanted = relatives[group(query[0], 3)] - {query[0]}
            share = len({target for e, target in found if e < first_false} & wanted) / len(wanted)
            results[program].append((share, first_false <= 1e-3, seconds[program]))
    for program, each in results.items():
        print(program, "finds {:.3f}; {:.0%} have a false hit at E <= 0.001; {:.2f} s".format(*map(mean, zip(*each))))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    enter(sys.argv[1])
    jobs = {job.__name__: job for job in (agreement, chance, scop, pfam, iteration)}
    for job in sys.argv[2:] or jobs:
        print(f"== {job}", flush=True)
        jobs[job]()
