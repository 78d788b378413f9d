"""Trains the small network that turns a family's counts into a profile's probabilities.

    cargo build --release --example profile
    profile_prior.py FOLDER > crates/profile/src/build/prior.txt

Tuning domains gather their homologues from a fifth of Swiss-Prot. The network sees a few rows of such an alignment,
and learns what the rows that are remote from those have in each column. FOLDER is that of profiles.py.
The searches use the network that is built in, so each training gives a slightly different one.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from profiles import PROFILE, once
from proteins import domains, enter, group, records, text, write

LETTERS = "ACDEFGHIKLMNPQRSTVWY"
GAP = 20
HYDROPHOBIC = [LETTERS.index(letter) for letter in "CFILMVWY"]
REACH, HIDDEN, EPOCHS, BATCH = 4, 48, 8, 256
SIZES = [1, 1, 2, 3, 4, 5, 5, 8, 12, 20, 40]
# Shares of identical residues: above the first a row is a copy, and below the second it is remote.
COPY, REMOTE = 0.8, 0.35
RANDOM = np.random.default_rng(0)


def alignments() -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For one domain of each larger family: the codes in its columns, and whether an insertion follows each."""
    if not Path("fifth.fa").exists():
        write("fifth.fa", records(text(Path("swissprot.fa")))[::5])
    sizes = Counter(group(name, 4) for name, _ in domains())
    suitable = [(name, x) for name, x in domains() if 50 <= len(x) <= 300 and sizes[group(name, 4)] > 1]
    for query in {group(name, 4): (name, x) for name, x in suitable}.values():
        name = f"prior-{query[0].partition('@')[0]}"
        flags = f"--database fifth.fa --model /dev/null --alignment {name}.a3m"
        once(name, f"{PROFILE} build {write('query.fa', [query])} {flags}")
        rows = text(Path(f"{name}.a3m")).split()[1::2]
        rows = [rows[at] + "-" for at in RANDOM.permutation(len(rows))[:200]]
        cells = [[(LETTERS.find(x) % 21, y.islower()) for x, y in zip(row, row[1:]) if not x.islower()] for row in rows]
        codes, inserts = np.moveaxis(np.array(cells, dtype=np.int8), 2, 0)
        kept = (codes != GAP).mean(1) > 0.6
        yield codes[kept], inserts[kept]


def counts(codes: np.ndarray, inserts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As counts.rs: the weight of each amino acid, and of each step from a match state."""
    hot, known = np.eye(21, dtype=np.float32)[codes][..., :GAP], codes != GAP
    totals = hot.sum(0)
    weights = (hot / np.maximum(totals * (totals > 0).sum(1, keepdims=True), 1)).sum((1, 2)) / known.sum(1)
    weights /= weights.sum()
    goes_on = known & (known[:, ::-1].cumsum(1)[:, ::-1] > 1)
    steps = np.eye(3)[np.where(inserts, 1, 2 * np.roll(~known, -1, 1))] * goes_on[..., None]
    return np.tensordot(weights, hot, 1), np.tensordot(weights, steps, 1)


def features(letters: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """As prior.rs."""
    present = letters.sum(1)
    shares = letters / np.maximum(present, 1e-9)[:, None]
    entropy = -(shares * np.log(shares + 1e-9)).sum(1)
    diversity = np.full_like(entropy, (entropy * present).sum() / present.sum())
    classes = [shares[:, HYDROPHOBIC].sum(1), shares[:, LETTERS.index("G")], shares[:, LETTERS.index("P")]]
    outline = np.column_stack([*classes, entropy, present, np.sqrt(steps[:, 1]), np.sqrt(steps[:, 2])])
    padded = np.pad(outline, ((REACH, REACH), (0, 0)))
    around = [padded[at : at + len(shares)] for at in range(2 * REACH + 1)]
    return np.column_stack([shares, np.sqrt(shares), diversity, *around]).astype(np.float32)


def examples() -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for codes, inserts in alignments():
        known = (codes != GAP).astype(np.float32)
        hot = np.eye(21, dtype=np.float32)[codes][..., :GAP].reshape(len(codes), GAP * codes.shape[1])
        identity = hot @ hot.T / np.maximum(known @ known.T, 1)
        distinct = np.flatnonzero(~np.tril(identity > COPY, -1).any(1))
        for size in (size for size in SIZES if size + 3 <= len(distinct)):
            # Members are often a subfamily: here, some of the nearest to a random row.
            nearest = distinct[np.argsort(-identity[RANDOM.choice(distinct), distinct])]
            members = RANDOM.choice(nearest[: RANDOM.integers(size, len(distinct))], size, replace=False)
            remote = distinct[identity[members][:, distinct].max(0) < REMOTE]
            if len(remote) >= 2:
                seen, wanted = (counts(codes[rows], inserts[rows]) for rows in (members, remote))
                used = seen[0].sum(1) > 0
                yield features(*seen)[used], np.hstack(wanted, dtype=np.float32)[used]


def train(x: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
    """Minimises the cross-entropy by Adam. Each layer sees a constant 1, the features and the layer before it."""
    x = np.column_stack([np.ones(len(x), np.float32), x])
    width = x.shape[1]
    layers = [RANDOM.normal(0, 0.15, (HIDDEN, width)).astype("f"), np.zeros((y.shape[1], width + HIDDEN), "f")]
    moments = [np.zeros((2, *layer.shape), "f") for layer in layers]
    batches = [b for _ in range(EPOCHS) for b in np.array_split(RANDOM.permutation(len(x)), len(x) // BATCH)]
    for step, batch in enumerate(batches):
        inputs, wanted = x[batch], y[batch]
        both = np.hstack([inputs, np.maximum(inputs @ layers[0].T, 0)])
        error = np.exp(both @ layers[1].T)
        for part in (slice(0, GAP), slice(GAP, None)):
            error[:, part] *= (wanted[:, part].sum(1) / error[:, part].sum(1))[:, None]
        error -= wanted
        gradients = [((error @ layers[1][:, width:]) * (both[:, width:] > 0)).T @ inputs, error.T @ both]
        for layer, (mean, square), gradient in zip(layers, moments, gradients):
            gradient += 0.002 * layer
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= 0.004 * (1 - step / len(batches)) * mean / np.sqrt(square + 1e-8)
    return layers


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    enter(sys.argv[1])
    inputs, wanted = map(np.vstack, zip(*examples()))
    print(f"{len(inputs)} columns", file=sys.stderr)
    for layer in train(inputs, wanted):
        np.savetxt(sys.stdout, layer.T, "%.3f")
