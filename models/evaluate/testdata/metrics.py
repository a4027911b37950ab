"""Writes metrics.json: invented scores, with their metrics according to scikit-learn. Run it in this folder."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score, roc_auc_score

UNKNOWN, TRAIN, HELD_OUT = 0, 1, 2
DEPTH = 20


def recall(scores: NDArray[np.int64], kinds: NDArray[np.int64]) -> float:
    """Each held-out pair is as likely to take any of the places that it and its ties occupy."""
    chances = []
    for lncrna, disease in np.argwhere(kinds == HELD_OUT):
        ranked = np.sort(scores[kinds[:, disease] != TRAIN, disease])[::-1]
        chances.append(np.mean(np.flatnonzero(ranked == scores[lncrna, disease]) < DEPTH))
    return float(np.mean(chances))


def case(name: str, rows: int, columns: int, spread: float, lift: float, seed: int) -> dict[str, object]:
    random = np.random.default_rng(seed)
    kinds = random.choice([UNKNOWN, TRAIN, HELD_OUT], (rows, columns), p=[0.7, 0.18, 0.12])
    kinds[0] = UNKNOWN  # an lncRNA of degree zero
    scores = np.rint(spread * (random.normal(size=kinds.shape) + lift * (kinds != UNKNOWN))).astype(np.int64)
    held_out, unknown = scores[kinds == HELD_OUT], scores[kinds == UNKNOWN]
    sample = np.sort(random.choice(len(unknown), len(held_out), replace=False))
    degrees = np.outer((kinds != UNKNOWN).sum(1), (kinds != UNKNOWN).sum(0))
    labels, both = np.r_[np.ones(len(held_out)), np.zeros(len(unknown))], np.r_[held_out, unknown]
    weights = np.r_[np.ones(len(held_out)), degrees[kinds == UNKNOWN]]
    return {
        "Name": name,
        "Kinds": ["".join(".th"[kind] for kind in row) for row in kinds],
        "Scores": scores.ravel().tolist(),
        "Sample": sample.tolist(),
        "Want": {
            "AUC": roc_auc_score(labels, both),
            "AP": average_precision_score(labels, both),
            "AUPRBalanced": average_precision_score(labels[: 2 * len(held_out)], np.r_[held_out, unknown[sample]]),
            "RecallAt20": recall(scores, kinds),
            "AUCDegreeMatched": roc_auc_score(labels, both, sample_weight=weights),
        },
    }


cases = [
    case("few ties", 60, 6, spread=1000, lift=1, seed=1),
    case("many ties", 70, 7, spread=1.5, lift=1, seed=2),
    case("all tied", 50, 3, spread=0, lift=0, seed=3),
    case("worse than chance", 45, 4, spread=5, lift=-1, seed=4),
    case("separated", 40, 4, spread=3, lift=20, seed=5),
    case("fewer candidates than the depth", 12, 9, spread=2, lift=0.5, seed=6),
]
Path("metrics.json").write_text("[\n" + ",\n".join(json.dumps(c, separators=(",", ":")) for c in cases) + "\n]\n")
