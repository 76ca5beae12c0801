"""k-means, on scikit-learn."""

from typing import Any, NamedTuple, Self

from numpy.random import RandomState
from scipy.sparse import csr_array
from sklearn.cluster import KMeans

from bench.contracts import Prediction, Problem, clusterer, summarizer

from ._adapter import MAX_GIGABYTES, predict, sentence_similarity, zoo
from ._estimator import Clusterer
from ._extraction import by_centres
from ._matrices import Labels, Matrix, centroids, dense_if_full, weighted

__all__ = ["KM"]

CITATION = "Lloyd, IEEE Transactions on Information Theory 1982"


class _Fit(NamedTuple):
    labels: Labels
    loss: float
    n_iter: int


class KM(Clusterer):
    """Lloyd's algorithm; ``init="random"`` is k-means++. Fitted: ``labels_``, ``inertia_``, ``n_iter_``."""

    _non_negative = False

    def fit(self, X: Any, y: None = None) -> Self:
        X = self._validated(X)
        points = self._points(X)

        def solve(start: Labels | None, random: RandomState) -> _Fit:
            init = "k-means++" if start is None else centroids(points, start, self.n_clusters)
            model = KMeans(self.n_clusters, init=init, n_init=1, random_state=random)
            model.set_params(max_iter=self.max_iter, tol=self._tol).fit(points)
            return _Fit(model.labels_, model.inertia_, model.n_iter_)

        self.labels_, self.inertia_, self.n_iter_ = self._best_restart(X, solve)
        return self

    def _points(self, X: csr_array) -> Matrix:
        return dense_if_full(X)


@clusterer("km", **zoo(KM, "KM", CITATION))
def cluster(problem: Problem, weighting: str = "tfidf", **parameters: Any) -> Prediction:
    return predict(KM(**parameters), problem, weighted(problem.X, weighting))


@clusterer("km-s", **zoo(KM, "KM(s)", CITATION, "sentences"))
def cluster_similarity(
    problem: Problem, max_gigabytes: float = MAX_GIGABYTES, **parameters: Any
) -> Prediction:
    return predict(KM(**parameters), problem, sentence_similarity(problem, max_gigabytes))


summarize = summarizer("km", **zoo(KM, "KM", CITATION, "sentences", "n_topics"))(by_centres(KM))
