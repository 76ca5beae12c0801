"""The bases B of the model B F S Gᵀ: smoothed sentences, or the words themselves."""

import numpy as np
from scipy.sparse import csr_array, hstack

from ._kernels import update_and_project
from ._matrices import Dense, shares


class WordBases:
    """B = I."""

    def __init__(self, n_terms: int) -> None:
        self.size = n_terms

    def project(self, F: Dense) -> Dense:
        """B F"""
        return F

    def affinity(self, terms: Dense) -> Dense:
        """Each base's weight in each document cluster, given each term's."""
        return terms

    def update(self, F: Dense, gain: Dense, floor: float) -> Dense:
        """Multiply F by Bᵀ gain in place, and return the new B F."""
        F *= gain
        F += floor
        return F


class SentenceBases:
    """Dirichlet-smoothed sentences: (count + μ · background) / (length + μ).

    B is dense, so it is never built. The background is held as one extra sparse column, which each sentence
    uses with weight μ / (length + μ) and which stands for the whole background distribution.
    """

    def __init__(self, counts: csr_array, smoothing: float, background: str) -> None:
        if background not in ("corpus", "uniform"):
            raise ValueError(f'background must be "corpus" or "uniform", not {background!r}.')
        self.size = counts.shape[0]
        totals = counts.sum(axis=0) if background == "corpus" else np.ones(counts.shape[1], counts.dtype)
        self._background = shares(totals)
        lengths = counts.sum(axis=1)
        prior = np.where(lengths > 0, smoothing, 1).astype(counts.dtype)  # an empty sentence is background
        mixture = csr_array(hstack([counts, csr_array(prior[:, None])], format="csr"))
        mixture.data /= np.repeat(lengths + prior, np.diff(mixture.indptr))
        self._mixture = mixture

    def project(self, F: Dense) -> Dense:
        return self._spread(self._mixture.T @ F)

    def affinity(self, terms: Dense) -> Dense:
        # The words of a sentence vote, and squaring sharpens a vote that common words have flattened.
        return np.asarray((self._mixture @ self._with_background(shares(terms, axis=1))) ** 2)

    def update(self, F: Dense, gain: Dense, floor: float) -> Dense:
        gain = self._with_background(gain)
        projected = np.zeros_like(gain)
        mixture = self._mixture
        update_and_project(mixture.indptr, mixture.indices, mixture.data, F, gain, floor, projected)
        return self._spread(projected)

    def _with_background(self, values: Dense) -> Dense:
        return np.vstack([values, self._background @ values])

    def _spread(self, projected: Dense) -> Dense:
        return np.asarray(projected[:-1] + self._background[:, None] * projected[-1])


Bases = WordBases | SentenceBases
