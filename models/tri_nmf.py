"""Tri-NMF under the I-divergence (Eq. 25–28 of Shen, Li and Ding, 2011)."""

from dataclasses import dataclass
from math import log
from typing import Any

import numpy as np

from bench.contracts import Prediction, Problem, clusterer

from ._adapter import predict, zoo
from ._em import EM, reciprocal
from ._matrices import Dense, weighted
from ._mixture import Mixture

__all__ = ["TriNMF"]


class _Alternating(EM):
    """Bi-PLSA's objective, but each factor is updated from the newest values of the other two."""

    def step(self, exponent: float = 1.0, *, hold_documents: bool = False) -> None:
        mixing = self.S.T * reciprocal(self.S @ _column_sums(self.G))
        self.bases.update(self.F, self.products(exponent).RtG, mixing, self.floor)  # Eq. 26
        in_F = _column_sums(self.F)
        self.scale_documents(self.products(exponent).RW, reciprocal(in_F @ self.S))  # Eq. 27
        gain = self.products(exponent).AtRtG
        self.S = self.S * gain * reciprocal(np.outer(in_F, _column_sums(self.G))) + self.S_floor  # Eq. 28

    def log_likelihood(self) -> float:
        mass = float(_column_sums(self.F) @ self.S @ _column_sums(self.G))
        return super().log_likelihood() - float(self.X.data.sum(dtype=np.float64)) * log(mass)


@dataclass(eq=False, repr=False, kw_only=True)
class TriNMF(Mixture):
    """Parameters and attributes are those of :class:`~bench.models.plsa.BiPLSA`.

    F S Gᵀ approximates Xᵀ itself, not its shares. Every update keeps its sum at that of X, so the
    I-divergence falls exactly as ``log_likelihoods_``, which is taken of its shares, rises.
    """

    n_topics: int = 20

    _algorithm = _Alternating


def _column_sums(factor: Dense) -> Dense:
    return np.ones(len(factor), factor.dtype) @ factor  # far faster than `sum` on a narrow matrix


@clusterer("tri-nmf", **zoo(TriNMF, "tri-NMF", "Ding, Li, Peng and Park, KDD 2006", "n_topics"))
def cluster(problem: Problem, weighting: str = "tfidf", **parameters: Any) -> Prediction:
    return predict(TriNMF(**parameters), problem, weighted(problem.X, weighting))
