"""Clustering by non-negative matrix factorization (Xu, Liu and Gong, SIGIR 2003), on scikit-learn."""

import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.random import RandomState
from scipy.sparse import csr_array
from sklearn import decomposition
from sklearn.exceptions import ConvergenceWarning

from bench.contracts import Prediction, Problem, clusterer, summarizer

from ._adapter import MAX_GIGABYTES, predict, sentence_similarity, zoo
from ._estimator import Clusterer, canonical
from ._extraction import by_centres
from ._matrices import Dense, Labels, centroids, dense_if_full, weighted

__all__ = ["NMF"]

CITATION = "Xu, Liu and Gong, SIGIR 2003"


class _Fit(NamedTuple):
    memberships: Dense
    loss: float
    n_iter: int


@dataclass(eq=False, repr=False, kw_only=True)
class NMF(Clusterer):
    """A document goes to its largest factor, once the factors' term vectors have unit length.

    ``normalized_cut`` is the authors' NCW variant, which scales each document by its similarity to all the
    others. Fitted: ``labels_``, ``memberships_``, ``reconstruction_err_``, ``n_iter_``.
    """

    normalized_cut: bool = False

    def fit(self, X: Any, y: None = None) -> Self:
        X = self._validated(X)
        rows = dense_if_full(_cut_weighted(X) if self.normalized_cut else X)

        def solve(start: Labels | None, random: RandomState) -> _Fit:
            model = decomposition.NMF(self.n_clusters, init="random", random_state=random)
            factors = {}
            if start is not None:
                model.set_params(init="custom")
                factors["W"] = np.eye(self.n_clusters, dtype=X.dtype)[start]
                factors["H"] = np.ascontiguousarray(centroids(rows, start, self.n_clusters))
            with warnings.catch_warnings(), np.errstate(invalid="ignore"):
                warnings.simplefilter("ignore", ConvergenceWarning)  # all models stop at max_iter alike
                W = model.set_params(max_iter=self.max_iter, tol=self._tol).fit_transform(rows, **factors)
            # In an exact fit, rounding can leave scikit-learn the root of a negative number.
            error = float(np.nan_to_num(model.reconstruction_err_))
            return _Fit(W * np.linalg.norm(model.components_, axis=1), error, model.n_iter_)

        self.memberships_, self.reconstruction_err_, self.n_iter_ = self._best_restart(X, solve)
        self.labels_ = self.memberships_.argmax(axis=1)
        return self


def _cut_weighted(X: csr_array) -> csr_array:
    degrees = X @ X.sum(axis=0)
    return canonical(X / np.sqrt(np.where(degrees > 0, degrees, 1))[:, None])


@clusterer("nmf", **zoo(NMF, "NMF", CITATION))
def cluster(problem: Problem, weighting: str = "tfidf", **parameters: Any) -> Prediction:
    return predict(NMF(**parameters), problem, weighted(problem.X, weighting))


@clusterer("nmf-s", **zoo(NMF, "NMF(s)", CITATION, "sentences"))
def cluster_similarity(
    problem: Problem, max_gigabytes: float = MAX_GIGABYTES, **parameters: Any
) -> Prediction:
    return predict(NMF(**parameters), problem, sentence_similarity(problem, max_gigabytes))


summarize = summarizer("nmf", **zoo(NMF, "NMF", CITATION, "sentences", "n_topics"))(by_centres(NMF))
