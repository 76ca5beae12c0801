"""One sparse EM for X ≈ B F S Gᵀ (Eq. 9–10 of Shen, Li and Ding, 2011).

X is held as documents × terms. With A = B F, W = A S and R = X / (G Wᵀ) on the non-zeros of X, summing the
posterior Q out of Eq. 10 leaves F ∘ Bᵀ Rᵀ G Sᵀ, S ∘ Aᵀ Rᵀ G and G ∘ R W, all from the old factors.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ._bases import Bases
from ._kernels import padded, ratio_products
from ._matrices import Dense


class Factors(NamedTuple):
    """Bases × topics, topics × clusters and documents × clusters, as in Eq. 8."""

    F: Dense
    S: Dense
    G: Dense


class EM:
    """The state of one fit. A zero in S stays zero, so a diagonal S gives PLSA or FGB."""

    def __init__(self, X: csr_array, bases: Bases, start: Factors) -> None:
        self.X, self.bases = X, bases
        self.shape = start.S.shape
        self.F, self.G = padded(start.F, X.dtype), padded(start.G, X.dtype)
        self.S = padded(padded(start.S.T, X.dtype).T, X.dtype)
        self.A = bases.project(self.F)
        # Multiplicative updates drift into denormal numbers, which are slow. Even the floor cubed is normal.
        self.floor = 1e-12 if X.dtype == np.float32 else 1e-60
        self.S_floor = (self.S > 0) * X.dtype.type(self.floor)
        self._R = np.empty_like(X.data)

    @property
    def factors(self) -> Factors:
        topics, clusters = self.shape
        return Factors(
            self.F[:, :topics].copy(), self.S[:topics, :clusters].copy(), self.G[:, :clusters].copy()
        )

    def step(self, exponent: float = 1.0, *, hold_documents: bool = False) -> None:
        RW, RtG = self.products(exponent)
        counts = self.S * (self.A.T @ RtG)
        # The margins of these expected counts are also the column sums of the new F and G.
        gain = RtG @ (self.S.T * reciprocal(counts.sum(axis=1)))
        self.A = self.bases.update(self.F, gain, self.floor)
        if not hold_documents:
            self.scale_documents(RW, reciprocal(counts.sum(axis=0)))
        self.S = counts / counts.sum() + self.S_floor

    def scale_documents(self, RW: Dense, scale: Dense) -> None:
        RW *= scale
        self.G *= RW
        self.G += self.floor

    def products(self, exponent: float = 1.0) -> tuple[Dense, Dense]:
        """R W and Rᵀ G.

        Tempered EM raises the posterior over document clusters to a power below one. That is the same pass
        over the powers of G and W, with the products scaled back.
        """
        G, W = self.G, self.A @ self.S
        if exponent == 1:
            return self._pass(G, W)
        G_scale, W_scale = (np.exp(np.log(factor + 1e-30) * (exponent - 1)) for factor in (G, W))
        RW, RtG = self._pass(G * G_scale, W * W_scale)
        return RW * G_scale, RtG * W_scale

    def log_likelihood(self) -> float:
        """Eq. 11."""
        self.products()
        return float((self.X.data * np.log(self.X.data / self._R)).sum(dtype=np.float64))

    def _pass(self, G: Dense, W: Dense) -> tuple[Dense, Dense]:
        RW, RtG = np.empty_like(G), np.zeros_like(W)
        ratio_products(self.X.indptr, self.X.indices, self.X.data, G, W, self._R, RW, RtG)
        return RW, RtG


def reciprocal(sums: Dense) -> Dense:
    """One over each sum, and zero for the padding."""
    return np.asarray(1 / np.where(sums > 0, sums, np.inf))
