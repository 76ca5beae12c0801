"""Manifold ranking from the query, on one sentence graph (SingleMR) or on two (MultiMR).

The query is the last node of every graph.
"""

import numpy as np

from bench.contracts import InputError, Problem, summarizer

from ._adapter import sentences_of
from ._extraction import sentence_vectors, similarities
from ._matrices import Dense, Labels, shares

__all__ = ["diversified", "propagated", "symmetric_normalized"]


def symmetric_normalized(links: Dense) -> Dense:
    """D^-½ W D^-½"""
    degrees = links.sum(axis=1)
    scale = 1 / np.sqrt(np.where(degrees > 0, degrees, 1))
    return np.asarray(links * scale[:, None] * scale)


def propagated(graph: Dense, alpha: float) -> Dense:
    """The sentences' part of the fixed point of f ← α S f + (1 − α) y, where y marks the query."""
    if not 0 <= alpha < 1:
        raise InputError(f"alpha must be at least 0 and below 1, not {alpha}.")
    source = np.zeros(len(graph))
    source[-1] = 1 - alpha
    return np.linalg.solve(np.eye(len(graph)) - alpha * graph, source)[:-1]


def diversified(scores: Dense, links: Dense, penalty: float) -> Labels:
    """Take the best sentence, charge its neighbours for what they share with it, and repeat."""
    charges = penalty * shares(links, axis=1).T * scores[:, None]
    remaining = scores.copy()
    ranking = np.empty(len(scores), dtype=np.intp)
    for place in range(len(scores)):
        ranking[place] = best = remaining.argmax()
        remaining -= charges[best]
        remaining[best] = -np.inf
    return ranking


def _graphs(problem: Problem, weighting: str, consensus: float, quorum: float | None) -> tuple[Dense, Dense]:
    """The cosines within documents and across them, the query counting as a document of its own."""
    links = similarities(sentence_vectors(problem, weighting, consensus, quorum, with_query=True))
    np.fill_diagonal(links, 0)
    document = np.append(sentences_of(problem).document, -1)
    same = document[:, None] == document
    return links * same, links * ~same


@summarizer(
    "single-mr",
    title="SingleMR",
    citation="Wan, Yang and Xiao, IJCAI 2007",
    uses=["sentences", "query"],
    deterministic=True,
)
def single(
    problem: Problem,
    weighting: str = "tfidf",
    consensus: float = 0.5,
    quorum: float | None = None,
    alpha: float = 0.85,
    within: float = 0.3,
    penalty: float = 4.0,
) -> Labels:
    """``within`` weighs a link inside a document against one across documents."""
    inside, across = _graphs(problem, weighting, consensus, quorum)
    links = within * inside + across
    return diversified(propagated(symmetric_normalized(links), alpha), links[:-1, :-1], penalty)


@summarizer(
    "multi-mr",
    title="MultiMR",
    citation="Wan and Xiao, IJCAI 2009",
    uses=["sentences", "query"],
    deterministic=True,
)
def multi(
    problem: Problem,
    weighting: str = "tfidf",
    consensus: float = 0.5,
    quorum: float | None = None,
    alpha: float = 0.85,
    within: float = 0.3,
    penalty: float = 4.0,
) -> Labels:
    """Linear fusion: each graph is normalised alone, and ``within`` weighs the first against the second."""
    inside, across = _graphs(problem, weighting, consensus, quorum)
    inside[-1], inside[:, -1] = across[-1], across[:, -1]  # the query is linked in both
    graph = (within * symmetric_normalized(inside) + symmetric_normalized(across)) / (within + 1)
    return diversified(propagated(graph, alpha), (inside + across)[:-1, :-1], penalty)
