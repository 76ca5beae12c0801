"""The label-free start that every model of the zoo is offered.

These models stay close to where they begin, so the start decides more than the model does. It is k-means on
two views of the documents, side by side: a diffusion map of their nearest-neighbour graph, which follows
local structure, and a truncated SVD, which steadies it where neighbours are unreliable.
"""

import warnings
from collections.abc import Iterator

import numpy as np
from numpy.random import RandomState
from scipy.sparse import csr_array
from scipy.sparse.linalg import eigsh
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches
from sklearn.utils.extmath import randomized_svd

from ._matrices import Dense, Labels, Matrix, dense_if_full, dot, shares, sums_by_label, transposed, weighted

NEIGHBOURS = 30
DIFFUSION_STEPS = 2
SVD_WEIGHT = 0.5
KMEANS_TRIES = 4
# Graphs and centroids are fitted on at most this many rows and extended to the rest, so time stays linear.
SAMPLE = 6000


def graph_starts(X: csr_array, n_clusters: int, n_starts: int, random: RandomState) -> Iterator[Labels]:
    """Up to ``n_starts`` distinct clusterings. Whole-number counts are tf-idf weighted first."""
    is_counts = bool((X.data >= 1).all() and (X.data == np.rint(X.data)).all())
    unit = weighted(X, "tfidf") if is_counts else csr_array(normalize(X.astype(np.float32)))
    rows = dense_if_full(unit)
    views = (
        diffusion_map(rows, 2 * n_clusters, random),
        SVD_WEIGHT * latent_space(rows, 2 * n_clusters, random),
    )
    embedding = np.hstack(views)
    seen: list[Labels] = []
    for _ in range(n_starts):
        labels = _k_means(embedding, n_clusters, random, n_init=KMEANS_TRIES)
        if not any(_same_partition(labels, earlier) for earlier in seen):
            seen.append(labels)
            yield labels


def topic_start(affinity: Dense, n_topics: int, random: RandomState) -> Labels:
    """Group words or sentences by how they spread over the document clusters (rows × clusters)."""
    profiles = np.sqrt(shares(np.abs(affinity), axis=1))  # Hellinger distance
    return _k_means(profiles, n_topics, random, n_init=1, max_iter=10)


def term_affinity(X: csr_array, labels: Labels, n_clusters: int) -> Dense:
    """Each term's total in each document cluster."""
    return sums_by_label(transposed(X), labels, n_clusters)


def latent_space(X: Matrix, dimensions: int, random: RandomState) -> Dense:
    """The documents in the truncated SVD, at unit length."""
    left, values, _ = randomized_svd(X, min(dimensions, *X.shape), n_iter=5, random_state=random)
    return _unit_rows(left * values)


def diffusion_map(X: Matrix, dimensions: int, random: RandomState) -> Dense:
    """Unit-length diffusion coordinates of the cosine nearest-neighbour graph of unit-length rows."""
    anchors = _sample(X.shape[0], random, SAMPLE)
    links = _nearest(X, anchors)
    graph = links[anchors] + links[anchors].T
    scale = 1 / np.sqrt(np.maximum(graph.sum(axis=1), 1e-12))
    graph = csr_array(graph * scale[:, None] * scale)
    if len(anchors) <= max(300, 4 * dimensions) or not graph.nnz:
        values, vectors = (part[..., -dimensions:] for part in np.linalg.eigh(graph.toarray()))
    else:
        values, vectors = eigsh(graph, dimensions, which="LA", tol=1e-3, v0=random.random(len(anchors)))
    coordinates = vectors * np.maximum(values, 0) ** DIFFUSION_STEPS
    extended = links @ (coordinates * scale[:, None])
    extended[anchors] = coordinates
    return _unit_rows(extended)


def _nearest(X: Matrix, anchors: Labels) -> csr_array:
    """Each row's cosine similarity to its nearest anchors, itself excepted."""
    n_rows = X.shape[0]
    count = max(1, min(NEIGHBOURS, len(anchors) // 4))
    candidates = transposed(X[anchors])
    columns, weights = np.empty((n_rows, count), dtype=np.intp), np.empty((n_rows, count))
    for batch in gen_batches(n_rows, 500):
        similarity = dot(X[batch], candidates)
        own = np.flatnonzero((anchors >= batch.start) & (anchors < batch.stop))
        similarity[anchors[own] - batch.start, own] = 0
        columns[batch] = np.argpartition(similarity, -count, axis=1)[:, -count:]
        weights[batch] = np.maximum(np.take_along_axis(similarity, columns[batch], axis=1), 0)
    starts = np.arange(n_rows + 1) * count
    return csr_array((weights.ravel(), columns.ravel(), starts), shape=(n_rows, len(anchors)))


def _k_means(points: Dense, count: int, random: RandomState, **options: int) -> Labels:
    points = points.astype(np.float64)  # scikit-learn's seeding is slower in float32
    sample = points[_sample(len(points), random, max(SAMPLE, count))]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct points than clusters
        fitted = KMeans(min(count, len(sample)), random_state=random, **options).fit(sample)
    return np.asarray(fitted.labels_ if len(sample) == len(points) else fitted.predict(points))


def _sample(n_rows: int, random: RandomState, size: int) -> Labels:
    return np.arange(n_rows) if n_rows <= size else np.sort(random.choice(n_rows, size, replace=False))


def _unit_rows(points: Dense) -> Dense:
    """Rows that are zero but for rounding, as for an empty document, stay at the origin."""
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return np.asarray(points / np.where(lengths > 1e-6 * lengths.max(), lengths, np.inf))


def _same_partition(first: Labels, second: Labels) -> bool:
    pairs = first.astype(np.int64) * (int(second.max()) + 1) + second
    return len(np.unique(pairs)) == len(np.unique(first)) == len(np.unique(second))
