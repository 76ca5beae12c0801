"""What the zoo's estimators share: input checks, and restarts chosen by the model's own objective."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.random import RandomState
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_non_negative, validate_data

from ._matrices import Labels
from ._starts import graph_starts
from ._threads import threads_for

FLOATS = (np.float64, np.float32)
# From the shared start, the last gains in a model's objective make its clusters worse, so it stops earlier.
GRAPH_TOL, TOL = 3e-3, 1e-4

_LOWER_BOUNDS = {
    "n_clusters": (Integral, 1),
    "n_topics": (Integral, 1),
    "n_init": (Integral, 1),
    "max_iter": (Integral, 0),
    "tol": (Real, 0),
    "smoothing": (Real, 0),
}


class Solution(Protocol):
    @property
    def loss(self) -> float: ...


S = TypeVar("S", bound=Solution)


@dataclass(eq=False, repr=False)
class Clusterer(ClusterMixin, BaseEstimator):
    """The parameters that all models have, with one set of defaults so that all get the same effort.

    ``init`` is ``"graph"`` (the shared start), ``"random"`` or a label for each document. After fitting,
    ``start_labels_`` holds the labels that the best restart began with, or None.
    """

    n_clusters: int = 8
    _: KW_ONLY
    init: Any = "graph"
    n_init: int = 3
    max_iter: int = 200
    tol: float | None = None
    random_state: Any = None

    _non_negative = True
    _graph_starts = staticmethod(graph_starts)  # the harness swaps in one that models share

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = self._non_negative
        return tags

    @property
    def _tol(self) -> float:
        if self.tol is not None:
            return self.tol
        return GRAPH_TOL if isinstance(self.init, str) and self.init == "graph" else TOL

    def _validated(self, X: Any) -> csr_array:
        """Check the parameters, and bring every kind of matrix to one form so that all give one result."""
        for name, value in self.get_params().items():
            if name in _LOWER_BOUNDS and (name, value) != ("tol", None):
                check_scalar(value, name, _LOWER_BOUNDS[name][0], min_val=_LOWER_BOUNDS[name][1])
        matrix = canonical(validate_data(self, X, accept_sparse="csr", dtype=FLOATS))
        if self._non_negative:
            check_non_negative(matrix, type(self).__name__)
        if matrix.shape[0] < self.n_clusters:
            raise ValueError(f"n_samples={matrix.shape[0]} is fewer than n_clusters={self.n_clusters}.")
        if not matrix.nnz:
            raise ValueError("Every document is empty.")
        return matrix

    def _best_restart(self, X: csr_array, solve: Callable[[Labels | None, RandomState], S]) -> S:
        """``solve`` gets a start's labels, or None if it is to start at random."""
        random = check_random_state(self.random_state)
        with threads_for(X):
            restarts = ((solve(start, random), start) for start in self._starts(X, random))
            best, self.start_labels_ = min(restarts, key=lambda restart: restart[0].loss)
        return best

    def _starts(self, X: csr_array, random: RandomState) -> Iterable[Labels | None]:
        if isinstance(self.init, str):
            if self.init == "graph":
                return self._graph_starts(X, self.n_clusters, self.n_init, int(random.randint(2**31 - 1)))
            if self.init == "random":
                return [None] * self.n_init
            raise ValueError(f'init must be "graph", "random" or a start of your own, not {self.init!r}.')
        labels = np.asarray(self.init)
        if labels.shape != X.shape[:1] or not np.isin(labels, range(self.n_clusters)).all():
            raise ValueError(f"init must hold {X.shape[0]} labels from 0 to {self.n_clusters - 1}.")
        return [labels.astype(np.intp)]


def canonical(X: Any) -> csr_array:
    """A CSR copy with sorted indices and no duplicate or zero entries; 32-bit indices where they fit."""
    matrix = csr_array(X, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if max(matrix.nnz, *matrix.shape) < 2**31:
        matrix.indices = matrix.indices.astype(np.int32, copy=False)
        matrix.indptr = matrix.indptr.astype(np.int32, copy=False)
    return matrix
