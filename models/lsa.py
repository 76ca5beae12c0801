"""Latent semantic analysis."""

from dataclasses import dataclass
from typing import Any

from scipy.sparse import csr_array
from sklearn.utils import check_random_state

from bench.contracts import Prediction, Problem, clusterer

from ._adapter import predict, zoo
from ._matrices import Dense, dense_if_full, weighted
from ._starts import latent_space
from .kmeans import KM

__all__ = ["LSA"]


@dataclass(eq=False, repr=False, kw_only=True)
class LSA(KM):
    """k-means on the unit-length rows of a truncated SVD with ``dimensions``, by default two per cluster."""

    dimensions: int | None = None

    def _points(self, X: csr_array) -> Dense:
        dimensions = 2 * self.n_clusters if self.dimensions is None else self.dimensions
        return latent_space(dense_if_full(X), dimensions, check_random_state(self.random_state))


@clusterer("lsa", **zoo(LSA, "LSA", "Deerwester, Dumais, Furnas, Landauer and Harshman, JASIS 1990"))
def cluster(problem: Problem, weighting: str = "tfidf", **parameters: Any) -> Prediction:
    return predict(LSA(**parameters), problem, weighted(problem.X, weighting))
