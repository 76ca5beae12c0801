"""The steps between a :class:`Problem` and one of the zoo's estimators."""

from collections.abc import Hashable
from hashlib import sha256
from typing import Any

from scipy.sparse import csr_array, vstack
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches

from bench.contracts import Prediction, Problem, Sentences, Skip
from bench.contracts.model import Declarations, Input

from ._estimator import Clusterer
from ._kernels import compile_float32
from ._matrices import Labels, idf, shares, weighted
from ._mixture import Mixture
from ._reuse import reusable
from ._starts import graph_starts

MAX_GIGABYTES = 2.0
# Peak bytes per entry of the document-sentence matrix: it is held sparse, transposed and dense.
BYTES_PER_SIMILARITY = 40


def zoo(estimator: type[Clusterer], title: str, citation: str, *uses: Input) -> Declarations:
    declared = Declarations(estimator=estimator, title=title, citation=citation, uses=uses)
    if issubclass(estimator, Mixture):
        declared["setup"] = compile_float32
    return declared


def fitted(estimator: Clusterer, problem: Problem, X: csr_array, **inputs: Any) -> Any:
    """The estimator, fitted with the problem's counts and seed."""
    grid = {"n_clusters": problem.n_clusters, "n_topics": problem.n_topics, "random_state": problem.seed}
    return estimator.set_params(**{name: grid[name] for name in grid if hasattr(estimator, name)}).fit(
        X, **inputs
    )


def predict(estimator: Clusterer, problem: Problem, X: csr_array, **inputs: Any) -> Prediction:
    reused = 0.0

    def shared_starts(X: csr_array, n_clusters: int, n_starts: int, seed: int) -> list[Labels]:
        nonlocal reused
        starts, reused = _reusable_starts(X, n_clusters, n_starts, seed)
        return starts

    estimator._graph_starts = shared_starts
    model = fitted(estimator, problem, X, **inputs)
    is_mixture = isinstance(model, Mixture)
    return Prediction(
        model.labels_,
        sentence_labels=getattr(model, "sentence_labels_", None),
        relation=shares(model.factors_.S) if is_mixture else None,
        likelihood=model.log_likelihoods_[-1] if is_mixture else None,
        start_labels=model.start_labels_,
        reused_seconds=reused,
    )


def _by_content(X: csr_array, *settings: int) -> Hashable:
    return *(sha256(part.data).digest() for part in (X.data, X.indices, X.indptr)), X.shape, *settings


# On a small corpus the starts take longer than the fit, and every model and topic count gets the same ones.
_reusable_starts = reusable(graph_starts, size=64, key=_by_content)


def sentences_of(problem: Problem) -> Sentences:
    if problem.sentences is None:
        raise Skip("needs sentences, and this corpus is only a matrix")
    return problem.sentences


def sentence_bases(problem: Problem, weighting: str) -> csr_array:
    """Sentence counts weighted like the documents, but at their own length, to which μ is relative."""
    counts = sentences_of(problem).counts
    if weighting != "tfidf":
        return weighted(counts, weighting)
    bases = weighted(counts, "log")
    weights = idf(problem.X)[bases.indices]
    bases.data *= weights / weights.mean()
    return bases


def sentence_similarity(problem: Problem, max_gigabytes: float) -> csr_array:
    """Documents × sentences: the cosine of their tf-idf vectors, in rows of unit length."""
    documents = weighted(problem.X, "tfidf")
    sentences = weighted(sentences_of(problem).counts, "tfidf", problem.X).T.tocsr()
    parts, entries = [], 0
    for batch in gen_batches(documents.shape[0], 50):
        parts.append(documents[batch] @ sentences)
        entries += parts[-1].nnz
        gigabytes = entries / batch.stop * documents.shape[0] * BYTES_PER_SIMILARITY / 1e9
        if gigabytes > max_gigabytes:
            raise Skip(
                f"the {documents.shape[0]:,} × {sentences.shape[1]:,} document-sentence matrix needs about "
                f"{gigabytes:.2g} GB; max_gigabytes is {max_gigabytes:g}"
            )
    return csr_array(normalize(vstack(parts, format="csr"), copy=False))
