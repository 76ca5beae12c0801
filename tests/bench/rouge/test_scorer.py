import os
import subprocess
import sys
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from bench import InputError
from bench.rouge import MODES, Scorer, score, tokenize

WORDS = ["the", "mill", "Mills", "went", "go", "news", "days", "river,", "co-op", "42", "closed."]
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=9).map(" ".join)
texts = st.lists(sentences, min_size=1, max_size=4)
reference_sets = st.lists(texts, min_size=1, max_size=3)
limits = st.dictionaries(st.sampled_from(["word_limit", "byte_limit"]), st.integers(1, 40), max_size=1)

THEIR_NAMES = {"ROUGE-1": "rouge1", "ROUGE-2": "rouge2", "ROUGE-L": "rougeLsum"}
OTHER_SCRIPTS = [
    "河水淹没了老磨坊。",
    "Река затопила старую мельницу.",
    "川が古い水車小屋を浸した。",
    "नदी में बाढ़ आ गई।",
]


def table(scores):
    return np.array(list(scores.values()))


def assert_is_the_librarys(ours, candidate, references, stem):
    library = RougeScorer(list(THEIR_NAMES.values()), use_stemmer=stem)
    theirs = library.score_multi(["\n".join(each) for each in references], "\n".join(candidate))
    for metric, name in THEIR_NAMES.items():
        assert ours[metric]._asdict() == pytest.approx(theirs[name]._asdict())


@given(texts, texts)
def test_perl_mode_agrees_with_rouge_score_on_one_unstemmed_reference(candidate, reference):
    assert_is_the_librarys(score(candidate, [reference], stem=False), candidate, [reference], stem=False)


@given(texts, reference_sets, st.booleans())
def test_rouge_score_mode_is_that_librarys_scoring(candidate, references, stem):
    ours = score(candidate, references, stem=stem, mode="rouge-score")
    assert list(ours) == list(THEIR_NAMES)
    assert_is_the_librarys(ours, candidate, references, stem)


@pytest.mark.parametrize("limit", [{"word_limit": 2}, {"byte_limit": 6}])
def test_rouge_score_mode_cuts_both_texts(limit):
    scores = score(["red", "fox", "ran"], [["red", "fox", "hid"]], mode="rouge-score", **limit)
    assert (table(scores) == 1).all()


def test_perl_pools_references_where_rouge_score_takes_the_best():
    references = [["red fox"], ["old grey owl in a barn"]]
    assert score(["red fox"], references)["ROUGE-1"][:2] == (2 / 8, 2 / 4)
    assert score(["red fox"], references, mode="rouge-score")["ROUGE-1"][:2] == (1, 1)


@given(texts, reference_sets, limits)
def test_order_and_duplication_of_the_whole_reference_set_do_not_matter(candidate, references, limit):
    once = table(score(candidate, references, **limit))
    assert table(score(candidate, references[::-1] * 2, **limit)) == pytest.approx(once)


@given(texts, texts)
def test_swapping_the_texts_swaps_recall_and_precision(first, second):
    forth, back = score(first, [second]), score(second, [first])
    for metric in ("ROUGE-1", "ROUGE-2", "ROUGE-SU4"):
        assert forth[metric].recall == back[metric].precision


@given(texts, reference_sets, limits)
def test_unicode_mode_is_perl_mode_on_ascii(candidate, references, limit):
    assert score(candidate, references, mode="unicode", **limit) == score(candidate, references, **limit)


@given(st.lists(texts, min_size=2, max_size=3), reference_sets, limits, st.sampled_from(MODES))
def test_a_scorer_gives_the_same_numbers_whatever_it_scored_before(candidates, references, limit, mode):
    scorer = Scorer(references, mode=mode, **limit)
    for candidate in candidates:
        assert scorer.score(candidate) == score(candidate, references, mode=mode, **limit)


@pytest.mark.filterwarnings("ignore:ROUGE's")
@given(st.lists(st.text(st.characters()) | sentences), reference_sets, limits, st.sampled_from(MODES))
def test_any_text_scores_between_zero_and_one(candidate, references, limit, mode):
    values = table(score([*candidate, "\ud800"], references, mode=mode, **limit))
    assert ((values >= 0) & (values <= 1 + 1e-12)).all()


def test_a_line_break_ends_a_sentence():
    reference = [["old owl sleeps red fox runs"]]
    assert score(["red fox runs\nold owl sleeps"], reference)["ROUGE-L"].recall == 1
    assert score(["red fox runs old owl sleeps"], reference)["ROUGE-L"].recall == 0.5


@pytest.mark.parametrize("text", OTHER_SCRIPTS)
def test_unicode_mode_scores_identical_texts_one_in_any_script(text):
    scores = score([text], [[text]], mode="unicode")
    del scores["ROUGE-W-1.2"]  # its recall never reaches 1
    assert (table(scores) == 1).all()


@pytest.mark.parametrize("mode", ["perl", "rouge-score"])
@pytest.mark.parametrize("text", OTHER_SCRIPTS)
def test_ascii_modes_warn_when_they_drop_most_of_either_text(text, mode):
    for candidate, reference in [(text, "mill"), ("mill", text)]:
        with pytest.warns(UserWarning, match='drops most of a text.*"unicode"'):
            assert (table(score([candidate], [[reference]], mode=mode)) == 0).all()


def test_a_few_accents_are_no_cause_for_a_warning():
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert score(["Zoë’s café — São Paulo"], [["Paulo"]])["ROUGE-1"].recall == 1


@pytest.mark.parametrize(
    ("text", "options", "tokens"),
    [
        ("Children studied the NEWS", {}, "child study the new"),
        ("Children studied the NEWS", {"stem": False}, "children studied the news"),
        ("Children studied the NEWS", {"mode": "rouge-score"}, "children studi the news"),
        ("environmental agreement comics", {}, "environ agreem comic_strip"),
        ("Cafe\u0301s, STRASSE Straße ｍｉｌｌｓ", {"mode": "unicode"}, "cafés strass strass mill"),
        ("GPU在2006年のデータ 한국", {"mode": "unicode"}, "gpu 在 2006 年 の デ ー タ 한 국"),
        ("नदी में", {"mode": "unicode"}, "नदी में"),
    ],
)
def test_tokens(text, options, tokens):
    assert tokenize(text, **options) == tokens.split()


@pytest.mark.parametrize(
    ("candidate", "references", "options", "message"),
    [
        ("A mill.", [["A mill."]], {}, "candidate must be a list of sentences.*bare str"),
        ([["A mill."]], [["A mill."]], {}, "candidate must be a list of sentences.*type list"),
        (["A mill."], "A mill.", {}, "list of lists of sentences"),
        (["A mill."], ["A mill."], {}, "Reference 1 must be a list of sentences"),
        (["A mill."], [], {}, "at least one reference"),
        (["A mill."], [["A mill."], [" "]], {}, "Reference 2 is empty"),
        (["A mill."], [["A mill."]], {"byte_limit": 665, "word_limit": 100}, "not both"),
        (["A mill."], [["A mill."]], {"word_limit": 0}, "positive whole number"),
        (["A mill."], [["A mill."]], {"byte_limit": 2.5}, "positive whole number"),
        (["A mill."], [["A mill."]], {"mode": "rouge_score"}, "Did you mean 'rouge-score'"),
    ],
)
def test_misuse_is_explained(candidate, references, options, message):
    with pytest.raises(InputError, match=message):
        score(candidate, references, **options)


def test_imports_lightly_and_scores_with_no_writable_cache_folder(tmp_path):
    (tmp_path / "file").touch()
    # Leave numba one place for its cache, below a file, where not even root can write.
    environment = os.environ | {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache"),
    }
    program = (
        "import sys; from bench.rouge import score;"
        "print(sorted({'numba', 'nltk'} & set(sys.modules)));"
        "print(score(['a c b'], [['a b c d']], stem=False)['ROUGE-L'].recall)"
    )
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert done.stdout.split() == ["[]", "0.5"], done.stderr
