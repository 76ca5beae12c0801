"""Clusters of sentences by what they are about, such as price, battery or delivery."""

import numpy as np
from scipy.linalg import orth

from bench.contracts import Prediction, Problem, Skip, clusterer

from .adapters.inputs import embeddings_of, sentences_of
from .adapters.sentences import with_relation
from .hybrid import Hybrid
from .numerics.layout import compile_layout
from .numerics.matrices import Dense, Labels, centroids, sums_by_label, unit_rows


@clusterer(
    "aspects",
    title="Aspects",
    description="Clusters the documents with the hybrid, and then the sentences. First each sentence's "
    "embedding loses what tells the document clusters apart throughout a document, such as the product, and "
    "is blended with those of the sentences before and after it.",
    uses=["sentences", "n_topics"],
    features="minilm",
    accepts=["dense"],
    on_request=True,
    setup=compile_layout,
    space={"context": [0.0, 0.1, 0.2, 0.3, 0.4, 0.5], "max_correlation": [0.0, 0.1, 0.2, 0.3, 1.0]},
)
def aspects(problem: Problem, context: float = 0.2, max_correlation: float = 0.2) -> Prediction:
    sentences = sentences_of(problem)
    if not isinstance(sentences.vectors, np.ndarray):
        raise Skip("needs embeddings of the sentences")
    by_document = Hybrid(problem.n_clusters, random_state=problem.seed)
    documents = by_document.fit(problem.X, vectors=embeddings_of(problem)).labels_
    vectors = unit_rows(without_subjects(sentences.vectors, sentences.document, documents, max_correlation))
    vectors = with_context(vectors, sentences.document, context)
    by_sentence = Hybrid(min(problem.n_topics, len(sentences)), random_state=problem.seed)
    return with_relation(problem, documents, by_sentence.fit(sentences.counts, vectors=vectors).labels_)


def without_subjects(vectors: Dense, document: Labels, clusters: Labels, max_correlation: float) -> Dense:
    """The sentences' vectors, centred, less the directions that give the subject of a whole document.

    Those tell the documents' ``clusters`` apart, and the sentences of a document correlate along them.
    Without that second test, reviews of one product would lose the very aspects that they are clustered by.
    """
    vectors = vectors - vectors.mean(axis=0)
    between = orth(centroids(vectors, clusters[document], int(clusters.max()) + 1).T, rcond=1e-3)
    own = vectors @ between
    others = sums_by_label(own.T, document, len(clusters)).T[document] - own
    others /= np.maximum(np.bincount(document)[document] - 1, 1)[:, None]
    shared, axes = np.linalg.eigh(own.T @ others)
    subjects = between @ axes[:, shared > max_correlation * np.square(own @ axes).sum(axis=0)]
    vectors -= vectors @ subjects @ subjects.T
    return np.asarray(vectors)


def with_context(vectors: Dense, document: Labels, weight: float) -> Dense:
    """Each row, plus this much of the rows before and after it in its document."""
    weights = np.float32(weight) * (np.diff(document) == 0)[:, None]
    blended = vectors.copy()
    blended[1:] += weights * vectors[:-1]
    blended[:-1] += weights * vectors[1:]
    return blended
