"""Uncertainty on one summarization corpus. Tables are topics × columns, with seeds already averaged."""

import numpy as np
from numpy.typing import NDArray

from bench.stats import ALPHA

Floats = NDArray[np.float64]

EXACT_UP_TO = 15
FLIPS = 2**EXACT_UP_TO
RESAMPLES = 5000


def permutation_p_values(differences: Floats) -> Floats:
    """A two-sided paired permutation test per column: exact up to 15 topics, then from fixed random flips."""
    n = len(differences)
    if n <= EXACT_UP_TO:
        flipped = np.arange(2**n)[:, None] >> np.arange(n) & 1
    else:
        flipped = np.random.default_rng(0).integers(2, size=(FLIPS, n), dtype=np.int8)
        flipped[0] = 0  # the observed signs count as one draw, so p is never zero
    sums = np.abs((1.0 - 2 * flipped) @ differences)
    return np.asarray((sums >= sums[0] - 1e-12).mean(axis=0))


def intervals(scores: Floats) -> Floats:
    """Percentile bootstrap intervals of the column means, as rows ``low`` and ``high``."""
    n = len(scores)
    weights = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), size=RESAMPLES)
    return np.quantile(weights @ scores / n, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
