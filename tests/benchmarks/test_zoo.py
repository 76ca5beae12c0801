"""One iteration of each model beside one of scikit-learn's KL-divergence NMF, on one thread."""

import time
import warnings

import numpy as np
import pytest
from sklearn.decomposition import NMF
from threadpoolctl import threadpool_limits

from bench.models.ecc import ECC
from bench.models.itcc import ITCC
from bench.models.plsa import FGB, PLSA, BiPLSA, BiPLSAS
from bench.models.tri_nmf import TriNMF
from bench.registry.catalogue import Catalogue
from bench.text.counts import problem_from_texts
from bench.text.settings import TextSettings

TARGETS = {PLSA: 15, BiPLSA: 15, FGB: 5, BiPLSAS: 5, TriNMF: 5, ITCC: 5, ECC: 5}


@pytest.fixture(scope="module")
def counts(real_data):
    corpus = Catalogue().datasets["clustering"]["20newsgroups"].value.load(real_data("20newsgroups").parent)
    problem = problem_from_texts(corpus.texts, TextSettings(max_terms=20_000))
    return problem.X.astype(np.float32), problem.sentences.counts.astype(np.float32)


def seconds_per_iteration(estimator, X, extra, **inputs):
    """The difference between a long fit and a short one leaves out the cost of starting."""

    def seconds(max_iter):
        started = time.perf_counter()
        estimator.set_params(max_iter=max_iter, tol=0, init="random", random_state=0).fit(X, **inputs)
        return time.perf_counter() - started

    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        short, long = (min(seconds(max_iter) for _ in range(2)) for max_iter in (1, 1 + extra))
    return (long - short) / extra


@pytest.fixture(scope="module")
def peer(counts):
    return seconds_per_iteration(NMF(20, solver="mu", beta_loss="kullback-leibler"), counts[0], 20)


@pytest.mark.parametrize("kind", TARGETS)
def test_one_iteration(benchmark, record, counts, peer, kind):
    inputs = {"sentences": counts[1]} if issubclass(kind, FGB) else {}
    ours = benchmark.pedantic(seconds_per_iteration, [kind(20, n_init=1), counts[0], 60], inputs)
    record(peer_ms=1000 * peer, ms=1000 * ours, speedup=peer / ours)
    assert peer / ours >= TARGETS[kind]
