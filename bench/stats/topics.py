"""Uncertainty on one summarization corpus. Tables are topics × columns, with seeds already averaged."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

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


@dataclass(frozen=True, eq=False)
class TopicScores:
    """A summarizer's score on each topic, or the difference of two. It mirrors ``bootstrap.Estimate``."""

    by_topic: Floats

    def __len__(self) -> int:
        return len(self.by_topic)

    def __sub__(self, other: TopicScores) -> TopicScores:
        return TopicScores(self.by_topic - other.by_topic)

    @staticmethod
    def averaged(parts: Sequence[TopicScores]) -> TopicScores:
        return TopicScores(np.mean([each.by_topic for each in parts], axis=0))

    @staticmethod
    def pooled(corpora: Sequence[TopicScores]) -> TopicScores:
        return TopicScores(np.concatenate([each.by_topic for each in corpora]))

    @property
    def mean(self) -> float:
        return float(self.by_topic.mean())

    def interval(self) -> tuple[float, float]:
        low, high = intervals(self.by_topic) if len(self) > 1 else (np.nan, np.nan)
        return float(low), float(high)

    def p_value(self, null: float = 0) -> float:
        return float(permutation_p_values(self.by_topic - null))
