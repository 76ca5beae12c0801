from dataclasses import replace

import numpy as np
import pytest

from bench.contracts import Budget
from bench.text.counts import problem_from_texts
from bench.text.settings import TextSettings


@pytest.fixture
def topic():
    """Make a read-only problem from documents that are lists of sentences."""

    def make(documents, query=None, **fields):
        problem = problem_from_texts(documents, TextSettings(min_documents=1), query)
        return replace(problem, **{"budget": Budget(30), **fields}).read_only_copy()

    return make


@pytest.fixture
def themed(topic):
    """Make a problem on three themes with no word in common, ``a`` the largest and ``c`` the smallest.

    A theme's words start with its letter. Each document is on one theme, and the first on each theme holds
    its key sentence, with all six of its words. Other sentences have three of them and two of their own.
    """

    def make(query=None, **fields):
        random = np.random.default_rng(0)
        documents = []
        for number, theme in enumerate("aaaaabbbbccc"):
            words = [f"{theme}word{n}" for n in range(6)]
            sentences = [
                " ".join(
                    [*random.choice(words, 3, replace=False), *(f"{theme}{number}x{n}{x}" for x in "yz")]
                )
                for n in range(4)
            ]
            documents.append(sentences + [" ".join(words)] * (number in (0, 5, 9)))
        return topic(documents, query, **{"n_clusters": 3, "n_topics": 3, **fields})

    return make


@pytest.fixture
def keys():
    """The indices of the key sentences of ``themed``, largest theme first."""
    return [4, 25, 42]
