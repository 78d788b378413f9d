#!/usr/bin/env python3
"""Times the fastest outside route to each of protmetric's jobs.

    python3 -m venv "$VENV" && "$VENV/bin/pip" install -r peers-requirements.txt
    "$VENV/bin/python" peers.py words "$PROTMETRIC_DATA"/sequences/timing-10000.fasta cos.3

One thread, from the files on disk to the result in memory, imports left out, best of two runs.
Prints `peer<TAB>seconds`, a line per peer; the last line is the fastest.

    words FASTA MEASURE          cos, ed, js or gsm, as in cos.3 or gsm.3.b40
    nearest FASTA K N            the N nearest of each by the cosine of K-words
    vectorise FASTA K            the sparse matrix of K-word counts, with its words
    vectors NPY MEASURE N        the N nearest of each row, exact, by cosine or euclidean
    mismatch FASTA K M           the exact Gram matrix
    saved FASTA MEASURE FILE     the whole matrix of cos.K or mismatch.K.M, saved as .npy or .tsv
    svm FASTA SPLITS             the fits of every family alone, Gram matrix given
    linear FASTA [SPLITS]        the fits of every family, or of the kinases, unit 2-mer vectors given
    align FASTA sw|nw            all pairs, BLOSUM62, first gap position 12, each further one 1
    nj FASTA                     the joining alone, cos.2 matrix given
    auc PAIRS                    one AUC over that many random scores
    go-load OBO GAF              both files read, information content computed
    go-pairs OBO GAF IDS         Lin best-match average, biological process, loading left out
    go-kernel OBO GAF            the inverse Laplacian of biological process, graph given
"""

import os
import sys

# These two hold OpenBLAS back to an older processor's kernels, which would flatter us.
os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)
for variable in (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "RAYON_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "POLARS_MAX_THREADS",
):
    os.environ[variable] = "1"

import gzip
import itertools
import math
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
import scipy.sparse as sp
from scipy.linalg.blas import ssyrk
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import cosine_similarity, euclidean_distances
from sklearn.preprocessing import normalize
from sklearn.svm import SVC, LinearSVC

Array = Any
Sparse = Any
Job = Callable[[], Any]
Peers = dict[str, Job]

LETTERS = "ACDEFGHIKLMNPQRSTVWY"
CODES = np.full(256, -1)
CODES[list(LETTERS.encode())] = range(20)


def text(path: str) -> str:
    with gzip.open(path, "rt") if path.endswith(".gz") else open(path) as file:
        return file.read()


def sequences(path: str) -> list[str]:
    return [record.partition("\n")[2].replace("\n", "").upper() for record in text(path)[1:].split("\n>")]


def windows(path: str, k: int) -> tuple[Array, Array, int]:
    """Every k-word of standard letters, the sequence each came from, and the number of sequences."""
    records = sequences(path)
    codes = CODES[np.frombuffer("*".join(records).encode(), "u1")]
    owner = np.repeat(np.arange(len(records)), [len(record) + 1 for record in records])
    view = np.lib.stride_tricks.sliding_window_view(codes, k)
    keep = np.convolve(codes < 0, np.ones(k), "valid") == 0
    return view[keep], owner[: len(keep)][keep], len(records)


def counts(words: Array, owner: Array, rows: int, dtype: str = "f4") -> Sparse:
    k = words.shape[1]
    columns = words @ 20 ** np.arange(k)[::-1]
    return sp.csr_matrix((np.ones(len(owner), dtype), (owner, columns)), shape=(rows, 20**k))


def star_sets(short_name: str) -> Sparse:
    name = {"b": "BLOSUM", "p": "PAM"}[short_name[0]] + short_name[1:]
    lines = (Path(__file__).parent.parent / "crates/alphabet/matrices" / name).read_text().splitlines()
    header, *rows = [line.split() for line in lines if line.strip() and line[0] != "#"]
    score = {row[0]: dict(zip(header, map(int, row[1:]))) for row in rows}
    return sp.csr_matrix([[score[a][b] > 0 for b in LETTERS] for a in LETTERS], dtype="f4")


def words(path: str, name: str) -> Peers:
    import simsimd

    measure, length, *space = name.split(".")
    k = int(length)

    def frequencies() -> Sparse:
        matrix = counts(*windows(path, k))
        if space:
            spread = star = star_sets(space[0])
            for _ in range(k - 1):
                spread = sp.kron(spread, star, "csr")
            matrix = matrix @ spread
        return sp.diags(1 / np.asarray(matrix.sum(1)).ravel()) @ matrix

    def blas() -> Array:
        dense = frequencies().toarray()
        squares = np.einsum("ij,ij->i", dense, dense)
        if measure == "cos":
            return cosine_distance(ssyrk(1.0, (dense / np.sqrt(squares)[:, None]).T, trans=1))
        result = ssyrk(-2.0, dense.T, trans=1)
        result += squares
        result += squares[:, None]
        return result

    def sparse() -> Array:
        if measure == "cos":
            return cosine_distance(cosine_similarity(frequencies()))
        return euclidean_distances(frequencies(), squared=True)

    def jensen_shannon() -> object:
        dense = frequencies().toarray()
        return simsimd.cdist(dense, dense, "jensenshannon", threads=1)

    if measure in ("js", "gsm"):  # gsm needs the same logarithm for each shared word, and more
        return {"simsimd f32": jensen_shannon}
    if space or k <= 2:
        return {"OpenBLAS f32": blas}
    return {"scikit-learn sparse f32": sparse}


def cosine_distance(cosine: Array) -> Array:
    cosine += 1
    cosine /= 2
    np.log(cosine, out=cosine)
    return np.negative(cosine, out=cosine)


def nearest(path: str, k: str, count: str) -> Peers:
    from sklearn.preprocessing import normalize
    from sparse_dot_topn import sp_matmul_topn

    def search() -> Sparse:
        vectors = normalize(counts(*windows(path, int(k))))
        return sp_matmul_topn(vectors, vectors.T.tocsr(), top_n=int(count) + 1, sort=True)

    return {"sparse_dot_topn f32": search}


def vectorise(path: str, k: str) -> Peers:
    from sklearn.feature_extraction.text import CountVectorizer

    def count() -> object:
        vectoriser = CountVectorizer(analyzer="char", ngram_range=(int(k), int(k)), lowercase=False)
        return vectoriser.fit_transform(sequences(path)), vectoriser.vocabulary_

    return {"CountVectorizer": count}


def vectors(path: str, measure: str, count: str) -> Peers:
    from sklearn.neighbors import NearestNeighbors
    from threadpoolctl import threadpool_info

    # faiss brings an older OpenBLAS, which takes a new processor for a very old one. NumPy's knows better.
    for library in threadpool_info():
        if library["internal_api"] == "openblas":
            os.environ["OPENBLAS_CORETYPE"] = library["architecture"]
    import faiss

    def load() -> Array:
        """Between rows of length 1 the Euclidean distance ranks as the cosine does."""
        rows = np.load(path)
        if measure == "cosine":
            faiss.normalize_L2(rows)
        return rows

    def flat_index() -> object:
        rows = load()
        index = (faiss.IndexFlatIP if measure == "cosine" else faiss.IndexFlatL2)(rows.shape[1])
        index.add(rows)
        return index.search(rows, int(count) + 1)

    def brute_force() -> object:
        return NearestNeighbors(n_neighbors=int(count), algorithm="brute").fit(load()).kneighbors()

    return {"faiss flat f32": flat_index, "scikit-learn brute force": brute_force}


def mismatch_gram(path: str, k: int, m: int) -> Array:
    """Exact: a weighted sum of spectrum products over subsets of the k positions."""
    choose = math.comb
    reach = min(2 * m, k)
    shared_neighbours = [
        sum(
            choose(k - d, t) * 19**t * choose(d, a) * choose(d - a, b) * 18 ** (d - a - b)
            for t in range(k - d + 1)
            for a in range(d + 1)
            for b in range(d - a + 1)
            if t + d - min(a, b) <= m
        )
        for d in range(reach + 1)
    ]
    weight: dict[int, int] = {}
    for d in range(reach, -1, -1):
        weight[d] = shared_neighbours[d] - sum(choose(k - d, e - d) * weight[e] for e in weight)
    found, owner, rows = windows(path, k)
    gram = np.zeros((rows, rows))
    for d in weight:
        parts = [counts(found[:, kept], owner, rows) for kept in itertools.combinations(range(k), k - d)]
        stacked = sp.hstack(parts, "csr")
        if k - d <= 2:
            dense = stacked.toarray()
            product = dense @ dense.T
        else:
            stacked = stacked[:, np.unique(stacked.indices)]
            product = (stacked @ stacked.T).toarray()
        gram += np.float64(weight[d]) * product
    return gram


def mismatch(path: str, k: str, m: str) -> Peers:
    return {"scipy position subsets": lambda: mismatch_gram(path, int(k), int(m))}


def saved(path: str, name: str, file: str) -> Peers:
    """The npy of a cosine is in f32. Text has the digits of f64, as ours does."""
    import polars
    import pyarrow
    import pyarrow.csv

    measure, k, *m = name.split(".")

    def matrix(dtype: str) -> Array:
        if measure == "mismatch":
            return mismatch_gram(path, int(k), int(m[0]))
        unit = normalize(counts(*windows(path, int(k)), dtype))
        return cosine_distance(cosine_similarity(unit.toarray() if int(k) <= 2 else unit))

    def by_polars() -> None:
        # The matrix is symmetric, so its rows serve as columns without a copy.
        polars.DataFrame(list(matrix("f8"))).write_csv(file, separator="\t")

    def by_pyarrow() -> None:
        table = pyarrow.table({str(number): column for number, column in enumerate(matrix("f8"))})
        pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(delimiter="\t"))

    def anew(write: Job) -> Job:
        def self_timed() -> float:
            Path(file).unlink(missing_ok=True)
            return seconds(write)

        return self_timed

    if file.endswith(".tsv"):
        pyarrow.set_cpu_count(1)
        return {"scikit-learn, polars": anew(by_polars), "scikit-learn, pyarrow": anew(by_pyarrow)}
    return {"SciPy" if m else "scikit-learn f32": anew(lambda: np.save(file, matrix("f4")))}


def svm(path: str, splits: str) -> Peers:
    gram = mismatch_gram(path, 5, 1)
    scale = np.sqrt(np.diag(gram))
    gram /= np.outer(scale, scale)
    roles = np.array([line.split()[1:] for line in text(splits).splitlines()[1:]], int).T

    def self_timed() -> float:
        spent = 0.0
        for role in roles:
            train = np.flatnonzero((role == 1) | (role == 2))
            block = gram[train].take(train, 1)
            start = time.perf_counter()
            SVC(kernel="precomputed").fit(block, role[train] == 1)
            spent += time.perf_counter() - start
        return spent

    return {"libsvm in scikit-learn": self_timed}


def linear(path: str, splits: str | None = None) -> Peers:
    """liblinear also penalises the bias. A larger constant feature lessens that, and is slower."""
    vectors = normalize(counts(*windows(path, 2), "f8"))
    if splits:
        roles = np.array([line.split()[1:] for line in text(splits).splitlines()[1:]], int).T
    else:
        headers = (line for line in text(path).splitlines() if line.startswith(">"))
        roles = np.array([[1 if "kinase" in header else 2 for header in headers]])

    def self_timed() -> float:
        spent = 0.0
        for role in roles:
            train = np.flatnonzero((role == 1) | (role == 2))
            model = LinearSVC(loss="hinge", class_weight="balanced", tol=1e-3, max_iter=10**6, random_state=0)
            block = vectors[train]
            start = time.perf_counter()
            model.fit(block, role[train] == 1)
            spent += time.perf_counter() - start
        return spent

    return {"liblinear in scikit-learn": self_timed}


def align(path: str, mode: str) -> Peers:
    import parasail

    def run(function: Callable[..., Any]) -> None:
        records = sequences(path)
        for i, query in enumerate(records):
            profile = parasail.profile_create_16(query, parasail.blosum62)
            for target in records[i + 1 :]:
                function(profile, target, 12, 1).score

    kinds = ("striped", "scan")
    return {f"parasail {kind}": partial(run, getattr(parasail, f"{mode}_{kind}_profile_16")) for kind in kinds}


def nj(path: str) -> Peers:
    import anjl

    distances = cosine_distance(cosine_similarity(counts(*windows(path, 2)).toarray()))
    np.fill_diagonal(distances, 0)
    anjl.dynamic_nj(distances[:50, :50].copy())  # compiles it
    return {"anjl dynamic f32": lambda: anjl.dynamic_nj(distances)}


def auc(pairs: str) -> Peers:
    generator = np.random.default_rng(0)
    labels = generator.random(int(pairs)) < 0.1
    scores = generator.normal(labels, 1.0)
    return {"scikit-learn": lambda: roc_auc_score(labels, scores)}


def unpacked(path: str) -> IO[str]:
    file = tempfile.NamedTemporaryFile("w")
    file.write(text(path))
    file.flush()
    return file


def go_load(obo: str, gaf: str) -> Peers:
    import go3

    terms, annotations = unpacked(obo), unpacked(gaf)

    def load() -> object:
        go3.load_go_terms(terms.name)
        return go3.build_term_counter(go3.load_gaf(annotations.name))

    return {"go3, uncompressed files": load}


def gaf_rows(gaf: str) -> Iterator[list[str]]:
    return (line.split("\t") for line in text(gaf).splitlines() if line[0] != "!")


def go_pairs(obo: str, gaf: str, ids: str) -> Peers:
    import go3

    (load,) = go_load(obo, gaf).values()
    counter = load()
    symbol = {row[1]: row[2] for row in gaf_rows(gaf)}
    genes = [symbol[name] for name in text(ids).split()]
    return {"go3": lambda: go3.gene_distance_matrix(genes, "BP", "lin", "bma", counter)}


def go_kernel(obo: str, gaf: str) -> Peers:
    from scipy.sparse.linalg import splu

    parents = {}
    for stanza in text(obo).split("\n[Term]\n")[1:]:
        if "namespace: biological_process" in stanza and "is_obsolete" not in stanza:
            lines = stanza.replace("relationship: part_of", "is_a:").splitlines()
            parents[lines[0][4:]] = [line.split()[1] for line in lines if line.startswith("is_a:")]
    subgraphs: dict[str, set[str]] = defaultdict(set)
    for row in gaf_rows(gaf):
        pending = [row[4]] if "NOT" not in row[3] and row[6] != "ND" else []
        while pending:
            term = pending.pop()
            if term in parents and term not in subgraphs[row[1]]:
                subgraphs[row[1]].add(term)
                pending += parents[term]
    usage = Counter(term for terms in subgraphs.values() for term in terms)
    index = {term: i for i, term in enumerate(usage)}
    edges = [(1 / usage[t], index[t], index[p]) for t in usage for p in parents[t] if p in index]
    weights, children, ends = zip(*edges)
    graph = sp.coo_matrix((weights, (children, ends)), (len(index),) * 2)
    laplacian = sp.csgraph.laplacian(graph + graph.T).tocsc()[1:, 1:]
    options = {"permc_spec": "MMD_AT_PLUS_A", "diag_pivot_thresh": 0, "options": {"SymmetricMode": True}}
    return {"scipy sparse LU": lambda: splu(laplacian, **options).solve(np.eye(len(index) - 1))}


def seconds(job: Job) -> float:
    """Some jobs time themselves, to leave out the copying of a training block or the removal of a file."""
    start = time.perf_counter()
    result = job()
    return result if getattr(job, "__name__", "") == "self_timed" else time.perf_counter() - start


def best_of_two(job: Job) -> float:
    first = seconds(job)
    return first if first > 8 else min(first, seconds(job))


JOBS: dict[str, Callable[..., Peers]] = {
    job.__name__.replace("_", "-"): job
    for job in (
        words,
        nearest,
        vectorise,
        vectors,
        mismatch,
        saved,
        svm,
        linear,
        align,
        nj,
        auc,
        go_load,
        go_pairs,
        go_kernel,
    )
}

if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in JOBS:
        sys.exit(__doc__)
    times = {peer: best_of_two(job) for peer, job in JOBS[sys.argv[1]](*sys.argv[2:]).items()}
    for peer in sorted(times, key=times.__getitem__, reverse=True):
        print(f"{peer}\t{times[peer]:.3f}")
