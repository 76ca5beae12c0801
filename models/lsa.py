"""Latent semantic analysis."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from bench.contracts import Prediction, Problem, clusterer, summarizer

from ._adapter import predict, zoo
from ._extraction import in_turn, sentence_vectors, similarities
from ._matrices import Dense, Labels, dense_if_full, weighted
from ._starts import latent_space
from .kmeans import KM

__all__ = ["LSA"]


@dataclass(eq=False, repr=False, kw_only=True)
class LSA(KM):
    """k-means on the unit-length rows of a truncated SVD with ``dimensions``, by default two per cluster."""

    dimensions: int | None = None

    def _points(self, X: csr_array) -> Dense:
        dimensions = 2 * self.n_clusters if self.dimensions is None else self.dimensions
        return latent_space(dense_if_full(X), dimensions, self.random_state)


@clusterer("lsa", **zoo(LSA, "LSA", "Deerwester, Dumais, Furnas, Landauer and Harshman, JASIS 1990"))
def cluster(problem: Problem, weighting: str = "tfidf", **parameters: Any) -> Prediction:
    return predict(LSA(**parameters), problem, weighted(problem.X, weighting))


@summarizer("lsa", title="LSA", citation="Gong and Liu, SIGIR 2001", uses=["sentences"], deterministic=True)
def summarize(
    problem: Problem, weighting: str = "tfidf", consensus: float = 1.0, quorum: float | None = None
) -> Labels:
    """For each singular vector in order, the sentence with the largest entry of either sign."""
    vectors = sentence_vectors(problem, weighting, consensus, quorum)
    values, directions = np.linalg.eigh(similarities(vectors))
    # Rounding settles ties between duplicates, and the cut leaves out the null space.
    return in_turn(np.abs(directions).round(9), np.maximum(values, 0), min_size=1e-9)
