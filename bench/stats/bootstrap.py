"""Uncertainty on one clustering corpus: a paired bootstrap over both documents and seeds.

Percentiles of the bootstrap are too narrow with five seeds, and duplicated documents bias NMI upward. So the
bootstrap supplies only the standard error, which is then referred to Student's t.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from bench.stats import ALPHA

Floats = NDArray[np.float64]

RESAMPLES = 1000


class Bootstrap:
    """Fixed resamples of one corpus. All models share them, which is what pairs their comparisons."""

    def __init__(self, n_documents: int, n_seeds: int) -> None:
        random = np.random.default_rng(0)
        self.n_documents = n_documents
        self.weights = np.empty((n_documents, RESAMPLES), dtype=np.uint8, order="F")
        for column in self.weights.T:
            column[:] = np.bincount(random.integers(n_documents, size=n_documents), minlength=n_documents)
        # Drawing one seed fewer than there are makes the variance of their mean unbiased.
        self._seeds = random.integers(n_seeds, size=(max(n_seeds - 1, 1), RESAMPLES))

    def estimate(self, by_seed: Floats, resampled: Floats) -> Estimate:
        """From a score per seed and its value under each column of ``weights`` (seeds × resamples).

        A deterministic model has one row, which stands for every seed.
        """
        drawn = np.take_along_axis(resampled, self._seeds % len(resampled), axis=0)
        return Estimate(by_seed, drawn.mean(axis=0), self.n_documents)


@dataclass(frozen=True, eq=False)
class Estimate:
    """A model's mean score, or the difference of two."""

    by_seed: Floats
    replicates: Floats
    n_documents: int

    def __sub__(self, other: Estimate) -> Estimate:
        return Estimate(self.by_seed - other.by_seed, self.replicates - other.replicates, self.n_documents)

    @staticmethod
    def averaged(parts: Sequence[Estimate]) -> Estimate:
        """The mean of several estimates on one corpus."""
        by_seed = np.mean(np.broadcast_arrays(*(each.by_seed for each in parts)), axis=0)
        return Estimate(by_seed, np.mean([each.replicates for each in parts], axis=0), parts[0].n_documents)

    @staticmethod
    def pooled(corpora: Sequence[Estimate]) -> Estimate:
        """The mean over a fixed set of corpora, each resampled by itself."""
        return replace(Estimate.averaged(corpora), n_documents=sum(each.n_documents for each in corpora))

    @property
    def mean(self) -> float:
        return float(self.by_seed.mean())

    def interval(self) -> tuple[float, float]:
        error, freedom = self._error()
        margin = error * float(stdtrit(freedom, 1 - ALPHA / 2))
        return self.mean - margin, self.mean + margin

    def p_value(self, null: float = 0) -> float:
        """Two-sided, against a true value of ``null``."""
        error, freedom = self._error()
        if abs(self.mean - null) < 1e-12:
            return 1.0
        return float(2 * stdtr(freedom, -abs(self.mean - null) / max(error, 1e-12)))

    def _error(self) -> tuple[float, float]:
        """The standard error and Satterthwaite's degrees of freedom."""
        variance = float(self.replicates.var(ddof=1))
        n_seeds = len(self.by_seed)
        from_seeds = float(self.by_seed.var(ddof=1)) / n_seeds if n_seeds > 1 else 0.0
        share = min(from_seeds / variance, 1.0) if variance else 0.0
        inverse = share**2 / max(n_seeds - 1, 1) + (1 - share) ** 2 / max(self.n_documents - 1, 1)
        return variance**0.5, 1 / inverse
