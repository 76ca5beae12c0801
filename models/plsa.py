"""PLSA, Bi-PLSA, FGB and Bi-PLSAS: one model, B F S Gᵀ, with or without sentence bases and a full S.

Parameters
    n_clusters: the number of document clusters.
    n_topics: the number of word or sentence clusters.
    smoothing, background: μ and the distribution (``"corpus"`` or ``"uniform"``) that smooth a sentence.
    init: ``"graph"``, ``"random"``, a label per document, or ``(F, S, G)``.
    anneal: False for plain EM; True, or the first exponent, for tempered EM.
    n_init: the number of restarts. The one with the highest likelihood is kept.
    max_iter, tol: stop when an iteration adds less than ``tol`` of the likelihood that clustering has gained.
        By default ``tol`` is 0.003 from the shared start and 0.0001 from any other.

Fitted attributes
    labels_, and word_labels_ or sentence_labels_: Eq. 20 and 21.
    factors_: F, S and G, shaped as in Eq. 8.
    log_likelihoods_: Eq. 11 at every tenth iteration of plain EM and at the end.
    n_iter_, start_labels_
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.utils import check_array

from bench.contracts import Prediction, Problem, clusterer, summarizer

from ._adapter import fitted, predict, sentence_bases, sentences_of, zoo
from ._bases import SentenceBases
from ._estimator import canonical
from ._extraction import document_counts, in_turn, term_weights
from ._matrices import weighted
from ._mixture import Mixture

__all__ = ["FGB", "PLSA", "BiPLSA", "BiPLSAS"]

PAPER = "Shen, Li and Ding, AAAI 2011"
FGB_PAPER = "Wang, Zhu, Li, Chi and Gong, CIKM 2008"


class PLSA(Mixture):
    """Each document cluster has its own distribution over words."""


@dataclass(eq=False, repr=False, kw_only=True)
class BiPLSA(Mixture):
    """Document clusters mix ``n_topics`` word clusters."""

    n_topics: int = 20


@dataclass(eq=False, repr=False, kw_only=True)
class FGB(Mixture):
    """Factorization by given bases: each document cluster has its own distribution over sentences."""

    smoothing: float = 1.0
    background: str = "corpus"

    def fit(self, X: Any, y: None = None, *, sentences: Any = None) -> Self:
        """X is documents × terms and ``sentences`` is sentences × terms, by default the documents."""
        X = counts = self._validated(X)
        if sentences is not None:
            checks = {"accept_sparse": "csr", "dtype": X.dtype, "ensure_non_negative": True}
            counts = canonical(check_array(sentences, input_name="sentences", **checks))
        if counts.shape[1] != X.shape[1]:
            raise ValueError(f"X has {X.shape[1]} terms but the sentences have {counts.shape[1]}.")
        if not counts.nnz:
            raise ValueError("Every sentence is empty.")
        self.sentence_labels_ = self._fit(X, SentenceBases(counts, self.smoothing, self.background))
        return self


@dataclass(eq=False, repr=False, kw_only=True)
class BiPLSAS(FGB):
    """Document clusters mix ``n_topics`` sentence clusters."""

    n_topics: int = 20


@clusterer("bi-plsas", **zoo(BiPLSAS, "Bi-PLSAS", PAPER, "sentences", "n_topics"))
def cluster_bi_plsas(problem: Problem, weighting: str = "tfidf", **parameters: Any) -> Prediction:
    X = weighted(problem.X, weighting)
    return predict(BiPLSAS(**parameters), problem, X, sentences=sentence_bases(problem, weighting))


@clusterer("bi-plsa", **zoo(BiPLSA, "Bi-PLSA", PAPER, "n_topics"))
def cluster_bi_plsa(problem: Problem, weighting: str = "tfidf", **parameters: Any) -> Prediction:
    return predict(BiPLSA(**parameters), problem, weighted(problem.X, weighting))


@clusterer("plsa", **zoo(PLSA, "PLSA", "Hofmann, UAI 1999"))
def cluster_plsa(problem: Problem, weighting: str = "tfidf", **parameters: Any) -> Prediction:
    return predict(PLSA(**parameters), problem, weighted(problem.X, weighting))


@clusterer("fgb", **zoo(FGB, "FGB", FGB_PAPER, "sentences"))
def cluster_fgb(problem: Problem, weighting: str = "tfidf", **parameters: Any) -> Prediction:
    X = weighted(problem.X, weighting)
    return predict(FGB(**parameters), problem, X, sentences=sentence_bases(problem, weighting))


def _summarizer(estimator: type[FGB]) -> Callable[..., Prediction]:
    """One adapter for both models, so that neither is treated better."""

    def summarize(
        problem: Problem,
        consensus: float = 2.0,
        quorum: float | None = None,
        min_size: float = 0.5,
        smoothing: float = 2.0,
        background: str = "uniform",
        init: Any = "random",
        **parameters: Any,
    ) -> Prediction:
        bases = sentences_of(problem).counts
        if not bases.nnz:
            return Prediction(np.arange(bases.shape[0]))
        # The bases keep their rare words. Those now explain little, so they count against a sentence.
        X = document_counts(problem).astype(np.float32) * term_weights(problem, consensus, quorum)
        model = estimator(smoothing=smoothing, background=background, init=init, **parameters)
        fitted(model, replace(problem, n_clusters=min(problem.n_clusters, X.shape[0])), X, sentences=bases)
        F, S, _ = model.factors_
        return Prediction(
            in_turn(F, S.sum(axis=1), min_size),
            sentence_labels=model.sentence_labels_,
            relation=S,
            likelihood=model.log_likelihoods_[-1],
        )

    return summarize


summarize_bi_plsas = summarizer(
    "bi-plsas", **zoo(BiPLSAS, "Bi-PLSAS", PAPER, "sentences", "n_clusters", "n_topics")
)(_summarizer(BiPLSAS))
summarize_fgb = summarizer("fgb", **zoo(FGB, "FGB", FGB_PAPER, "sentences", "n_clusters"))(_summarizer(FGB))
