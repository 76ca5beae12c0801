import numpy as np
import pytest


@pytest.fixture
def blocks():
    """Counts with 3 document groups and 4 word groups, and the labels of both."""
    random = np.random.default_rng(0)
    documents, words = random.permutation(60) % 3, random.permutation(80) % 4
    rates = np.array([[6, 0.2, 0.2, 3], [0.2, 6, 0.2, 3], [0.2, 0.2, 6, 0.2]])
    return random.poisson(rates[documents][:, words]).astype(float), documents, words
