"""Information-theoretic co-clustering (Dhillon, Mallela and Modha, KDD 2003)."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy

from bench.contracts import Prediction, Problem, clusterer

from ._adapter import MAX_GIGABYTES, predict, sentence_similarity, zoo
from ._coclustering import CoClusterer, Partition, nearest_groups
from ._matrices import Dense, Matrix, shares, sums_by_label, weighted

__all__ = ["ITCC"]

CITATION = "Dhillon, Mallela and Modha, KDD 2003"


class ITCC(CoClusterer):
    """Minimises the mutual information between documents and words that is lost by grouping both."""

    def _constant(self, X: csr_array) -> float:
        return _entropy(X.sum(axis=0)) + _entropy(X.sum(axis=1)) - _entropy(X.data)

    def _reassign(self, X: Matrix, rows: Partition, columns: Partition) -> tuple[Partition, float]:
        # Of KL(p(Y | x) ‖ q(Y | x̂)), only the cross-entropy over the column groups depends on x̂.
        grouped = sums_by_label(X, columns.labels, columns.n_groups).astype(np.float64)
        prototypes = shares(sums_by_label(grouped.T, rows.labels, rows.n_groups), axis=0)
        cross_entropy = grouped @ -np.log(np.maximum(prototypes, 1e-300))
        rows = nearest_groups(cross_entropy, rows)
        blocks = sums_by_label(grouped.T, rows.labels, rows.n_groups)
        return rows, _entropy(blocks.sum(axis=0)) + _entropy(blocks.sum(axis=1)) - _entropy(blocks)


def _entropy(weights: Dense) -> float:
    chances = shares(weights.astype(np.float64))
    return -float(xlogy(chances, chances).sum())


@clusterer("itcc", **zoo(ITCC, "ITCC", CITATION, "n_topics"))
def cluster(problem: Problem, weighting: str = "tfidf", **parameters: Any) -> Prediction:
    return predict(ITCC(**parameters), problem, weighted(problem.X, weighting))


@clusterer("itcc-s", **zoo(ITCC, "ITCC(s)", CITATION, "sentences", "n_topics"))
def cluster_similarity(
    problem: Problem, max_gigabytes: float = MAX_GIGABYTES, **parameters: Any
) -> Prediction:
    return predict(ITCC(**parameters), problem, sentence_similarity(problem, max_gigabytes))
