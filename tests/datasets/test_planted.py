import re
from collections import Counter
from hashlib import sha256

import pytest
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from bench.datasets.planted import planted, planted_short, planted_skewed


@pytest.mark.parametrize(
    ("dataset", "sizes", "digest"),
    [
        (planted, [75] * 4, "7958ea5fbf5164de5f124053ed545581d76aa189316c575ae8a62bde73fc014b"),
        (planted_short, [70] * 6, "550cafaf86b023accecac506c78d015fbbc3603c8f4608646b5ba97cc0c432a4"),
        (
            planted_skewed,
            [120, 70, 45, 30, 20, 15],
            "cc847d1bde38e7c00a29c92e78da534bcd9a6f19387237040a692d25b48981ab",
        ),
    ],
)
def test_the_text_never_changes(dataset, sizes, digest, tmp_path):
    corpus = dataset.load(tmp_path)
    assert dataset.synthetic
    assert list(Counter(corpus.labels).values()) == sizes
    assert sha256("\n".join(corpus.texts).encode()).hexdigest() == digest
    assert all(re.fullmatch(r"([A-Z][a-z]+( [a-z]+)+\. ?){2,}", text) for text in corpus.texts)


def lsa_score(corpus):
    k = len(set(corpus.labels))
    steps = TfidfVectorizer(sublinear_tf=True, min_df=2), TruncatedSVD(2 * k, random_state=0), Normalizer()
    found = make_pipeline(*steps, KMeans(k, n_init=10, random_state=0)).fit_predict(corpus.texts)
    return normalized_mutual_info_score(corpus.labels, found)


def test_the_clusters_can_be_found_but_not_perfectly(tmp_path):
    plain, *harder = (lsa_score(each.load(tmp_path)) for each in (planted, planted_short, planted_skewed))
    assert 0.5 < plain < 0.8
    assert all(0.3 < score < plain for score in harder)
