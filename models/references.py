"""scikit-learn's clusterers from outside the paper, to put its models in perspective."""

import warnings
from typing import Any

import numpy as np
from sklearn.cluster import SpectralClustering
from sklearn.decomposition import LatentDirichletAllocation

from bench.contracts import Problem, clusterer

from ._matrices import weighted


@clusterer(
    "spectral", title="Spectral", citation="Ng, Jordan and Weiss, NIPS 2001", estimator=SpectralClustering
)
def spectral(
    problem: Problem,
    weighting: str = "tfidf",
    affinity: str = "nearest_neighbors",
    n_neighbors: int = 20,
    **parameters: Any,
) -> Any:
    if problem.n_clusters >= problem.X.shape[0]:
        return np.arange(problem.X.shape[0])  # scikit-learn's eigensolver refuses this trivial case
    n_neighbors = min(n_neighbors, max(2, problem.X.shape[0] // 2))
    model = SpectralClustering(
        problem.n_clusters, affinity=affinity, n_neighbors=n_neighbors, random_state=problem.seed
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Graph is not fully connected")
        return model.set_params(**parameters).fit_predict(weighted(problem.X, weighting))


@clusterer("lda", title="LDA", citation="Blei, Ng and Jordan, JMLR 2003", estimator=LatentDirichletAllocation)
def lda(
    problem: Problem,
    weighting: str = "log",
    doc_topic_prior: float = 1.0,
    topic_word_prior: float = 0.5,
    max_iter: int = 60,
    **parameters: Any,
) -> Any:
    """scikit-learn's priors of 1 / k freeze the random start; with these, NMI is about 0.2 higher."""
    parameters |= {"doc_topic_prior": doc_topic_prior, "topic_word_prior": topic_word_prior}
    model = LatentDirichletAllocation(problem.n_clusters, max_iter=max_iter, random_state=problem.seed)
    X = weighted(problem.X, weighting).astype(np.float64)  # scikit-learn's float32 path fails on an empty row
    return model.set_params(**parameters).fit_transform(X).argmax(axis=1)
