"""The ten beside scikit-learn's usual recipes, on the same matrices, at the class count over five seeds."""

import pandas as pd
import pytest

import bench

THE_SEVEN = ["ng20", "cstr", "wos210", "bbc", "medical-abstracts", "ag-news", "reuters21578"]
OTHER_TEXTS = ["bbcsport", "classic4", "semeval2010", "20newsgroups"]
OTHER_TEXTS += ["scipy-docs", "sklearn-docs", "nltk-docs", "pandas-docs"]
MATRICES = ["classic3-matrix", "hitech", "k1b", "re0", "tr11", "tr23"]
THE_TEN = ["bi-plsas", "bi-plsa", "plsa", "fgb", "tri-nmf", "itcc", "ecc", "km", "nmf", "lsa"]
MATCHING = {"km": "sk-km", "nmf": "sk-nmf", "lsa": "sk-svd-km", "plsa": "sk-kl-nmf"}

RECIPES = """
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.decomposition import NMF, TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from bench import clusterer

def tfidf(problem):
    return TfidfTransformer(sublinear_tf=True).fit_transform(problem.X)

def k_means(problem, points):
    return KMeans(problem.n_clusters, n_init=10, random_state=problem.seed).fit_predict(points)

def largest_factor(problem, **settings):
    model = NMF(problem.n_clusters, random_state=problem.seed, max_iter=400, **settings)
    return model.fit_transform(tfidf(problem)).argmax(axis=1)

@clusterer("sk-km")
def km(problem):
    return k_means(problem, tfidf(problem))

@clusterer("sk-nmf")
def nmf(problem):
    return largest_factor(problem)

@clusterer("sk-kl-nmf")
def kl_nmf(problem):
    return largest_factor(problem, solver="mu", beta_loss="kullback-leibler")

@clusterer("sk-svd-km")
def svd_km(problem):
    svd = TruncatedSVD(2 * problem.n_clusters, random_state=problem.seed)
    return k_means(problem, normalize(svd.fit_transform(tfidf(problem))))

@clusterer("sk-spectral")
def spectral(problem):
    settings = {"affinity": "nearest_neighbors", "n_neighbors": 20, "random_state": problem.seed}
    return SpectralClustering(problem.n_clusters, **settings).fit_predict(tfidf(problem))
"""
PEERS = [*MATCHING.values(), "sk-spectral"]


@pytest.fixture
def mean_nmi(benchmark, record, real_data, folder, monkeypatch):
    def measure(datasets):
        monkeypatch.setenv("BENCH_DATA", str(real_data("bbc").parent))
        (folder / "recipes.py").write_text(RECIPES)
        options = {
            "models": THE_TEN + PEERS,
            "datasets": datasets,
            "clusters": "true",
            "plugin": "recipes.py",
        }
        results = benchmark.pedantic(bench.run, kwargs=options)
        assert results.exit_status == 0
        scores = results.per_corpus.pivot(index="dataset", columns="model", values="nmi")
        with pd.option_context("display.width", 200, "display.max_columns", None):
            print(scores.round(3))
        record(**scores.mean(), start=results.results.query("model == 'plsa'")["start_nmi"].mean())
        return scores.mean()

    return measure


def assert_no_weak_baseline(nmi):
    assert all(nmi[ours] >= nmi[peer] - 0.02 for ours, peer in MATCHING.items())
    assert nmi[["itcc", "ecc", "tri-nmf"]].min() > nmi["sk-km"]


@pytest.mark.parametrize(("datasets", "lead"), [(THE_SEVEN, 0.03), (OTHER_TEXTS, 0)], ids=["seven", "others"])
def test_texts(mean_nmi, datasets, lead):
    nmi = mean_nmi(datasets)
    assert nmi["bi-plsas"] >= nmi[PEERS].max() + lead
    assert_no_weak_baseline(nmi)


def test_matrices_which_have_no_sentences(mean_nmi):
    assert_no_weak_baseline(mean_nmi(MATRICES))
