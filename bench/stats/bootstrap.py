"""Uncertainty on one clustering corpus: a paired bootstrap over both documents and seeds.

Percentiles of the bootstrap are too narrow with five seeds, and duplicated documents bias NMI upward. So the
bootstrap supplies only the standard error, which is then referred to Student's t.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bench.stats.spread import Floats, Spread, seed_by_seed, variance_of_mean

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
        self._seeds = {n_seeds: random.integers(n_seeds, size=(max(n_seeds - 1, 1), RESAMPLES))}

    def estimate(self, by_seed: Floats, resampled: Floats) -> Estimate:
        """From a score per seed and its value under each column of ``weights`` (seeds × resamples).

        A deterministic model has one row, which stands for every seed.
        """
        if (n := len(resampled)) not in self._seeds:
            self._seeds[n] = np.random.default_rng(n).integers(n, size=(max(n - 1, 1), RESAMPLES))
        drawn = np.take_along_axis(resampled, self._seeds[n], axis=0)
        return Estimate(by_seed, resampled, drawn.mean(axis=0), self.n_documents)


@dataclass(frozen=True, eq=False)
class Estimate:
    """A model's mean score, or the difference of two.

    ``resampled`` has each seed's score on each resample of the documents. ``replicates`` draw the seeds too.
    """

    by_seed: Floats
    resampled: Floats
    replicates: Floats
    n_documents: int

    def __sub__(self, other: Estimate) -> Estimate:
        return Estimate(
            seed_by_seed(self.by_seed, other.by_seed),
            seed_by_seed(self.resampled, other.resampled),
            self.replicates - other.replicates,
            self.n_documents,
        )

    @staticmethod
    def averaged(parts: Sequence[Estimate]) -> Estimate:
        """The mean of several estimates on one corpus."""
        by_seed = np.mean(np.broadcast_arrays(*(each.by_seed for each in parts)), axis=0)
        resampled = np.mean(np.broadcast_arrays(*(each.resampled for each in parts)), axis=0)
        replicates = np.mean([each.replicates for each in parts], axis=0)
        return Estimate(by_seed, resampled, replicates, parts[0].n_documents)

    @staticmethod
    def pooled(corpora: Sequence[Estimate]) -> Estimate:
        """The mean over a fixed set of corpora, each resampled by itself."""
        return replace(Estimate.averaged(corpora), n_documents=sum(each.n_documents for each in corpora))

    @property
    def mean(self) -> float:
        return float(self.by_seed.mean())

    def interval(self) -> tuple[float, float]:
        return self.spread().interval()

    def p_value(self, null: float = 0) -> float:
        return self.spread().p_value(null)

    def spread(self) -> Spread:
        variance = float(self.replicates.var(ddof=1))
        lasting, n = variance, len(self.by_seed)
        if n > 1:  # what two different seeds have in common is due to the documents
            products = np.cov(self.resampled)
            lasting = min(max((products.sum() - products.trace()) / (n * (n - 1)), 0), variance)
        from_seeds, freedom = variance_of_mean(self.by_seed), max(self.n_documents - 1, 1)
        return Spread(self.mean, self.by_seed, variance, lasting, from_seeds, freedom)
