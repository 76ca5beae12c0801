"""Term weighting, and the small matrix operations that several models share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

from bench.contracts.errors import unknown

Dense = NDArray[np.floating[Any]]
Labels = NDArray[np.integer[Any]]
Matrix = Dense | csr_array

WEIGHTINGS = ("tfidf", "log", "counts")


def weighted(counts: csr_array, weighting: str, documents: csr_array | None = None) -> csr_array:
    """Counts as float32: as they are, as 1 + log, or as that times idf in rows of unit length.

    The idf comes from ``documents``, by default the counts themselves.
    """
    if weighting not in WEIGHTINGS:
        raise unknown("weighting", weighting, WEIGHTINGS)
    X: csr_array = counts.astype(np.float32)
    if weighting != "counts":
        X.data = np.minimum(X.data, 1) + np.log(np.maximum(X.data, 1))  # fractional weights stay positive
    if weighting == "tfidf":
        X.data *= idf(counts if documents is None else documents)[X.indices]
        X = csr_array(normalize(X))
    return X


def idf(counts: csr_array) -> Dense:
    """scikit-learn's smoothed inverse document frequency."""
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.asarray(1 + np.log((1 + counts.shape[0]) / (1 + spread)), dtype=np.float32)


def dense_if_full(X: csr_array) -> Matrix:
    """BLAS beats sparse products on a matrix that is more than a tenth full."""
    return X.toarray() if X.nnz > 0.1 * X.shape[0] * X.shape[1] else X


def dot(left: Matrix, right: Any) -> Dense:
    return np.asarray(safe_sparse_dot(left, right, dense_output=True))


def transposed(X: Matrix) -> Matrix:
    return X.T.tocsr() if isinstance(X, csr_array) else X.T


def sums_by_label(X: Matrix, labels: Labels, n_labels: int) -> Dense:
    """Each row's sums over the groups of columns that share a label."""
    if not isinstance(X, csr_array):
        return X @ np.eye(n_labels, dtype=X.dtype)[labels]
    # Relabelled columns are duplicate entries, which `toarray` adds up in one pass.
    columns = labels.astype(X.indices.dtype).take(X.indices)
    sums: Any = csr_array((X.data, columns, X.indptr), shape=(X.shape[0], n_labels))
    return np.asarray(sums.toarray())


def centroids(X: Matrix, labels: Labels, n_labels: int) -> Dense:
    """The mean row of each label; zeros for a label that no row has."""
    members = np.eye(n_labels, dtype=X.dtype)[labels]
    return np.asarray(X.T @ shares(members, axis=0)).T


def shares(values: Dense, axis: int | None = None) -> Dense:
    """Scaled to sum to one along the axis, except where all are zero."""
    totals = values.sum(axis=axis, keepdims=True)
    return np.asarray(values / np.where(totals > 0, totals, 1))


def unit_rows(points: Dense) -> Dense:
    """Rows that are zero but for rounding, as for an empty document, stay at the origin."""
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return np.asarray(points / np.where(lengths > 1e-6 * lengths.max(), lengths, np.inf))
