import numpy as np
import pytest

from bench.report.verdict import verdict


def ladder(n_corpora, n_models):
    """m0 beats m1 beats m2… on every corpus."""
    return {
        f"c{c}": {f"m{m}": [0.9 - m * (0.05 + c / 1000)] for m in range(n_models)} for c in range(n_corpora)
    }


@pytest.mark.parametrize(
    ("n", "planned", "all_pairs"),
    [(8, "too few corpora", "too few corpora"), (9, "better", "too few corpora"), (11, "better", "better")],
)
def test_a_test_that_cannot_succeed_says_so(ranked, n, planned, all_pairs):
    tests = ranked(ladder(n, 10), against="m0").rankings[0].tests
    verdicts = tests.groupby("family")["verdict"].agg(set).to_dict()
    assert verdicts == {"omnibus": {"significant"}, "planned": {planned}, "all pairs": {all_pairs}}
    assert tests.loc[tests["family"] == "planned", "p_holm"].tolist() == pytest.approx([9 * 2 / 2**n] * 9)


def test_a_losing_subject_is_called_worse(ranked):
    assert "m2 is significantly worse than m0 and m1." in verdict(ranked(ladder(8, 3), against="m2"))


def test_related_and_synthetic_corpora_are_left_out_and_named(ranked):
    (ranking,) = ranked(
        ladder(4, 2), c1={"related": "c0"}, c2={"aside": "synthetic"}, c3={"related": "absent"}
    ).rankings
    assert ranking.datasets == ["c0", "c3"]
    assert ranking.left_out == {"c1": "shares documents with a ranked corpus", "c2": "synthetic"}
    assert ranked(ladder(1, 2), c0={"aside": "synthetic"}).rankings[0].datasets == ["c0"]


def test_ranks_use_only_shared_cells(ranked):
    scores = ladder(5, 4)
    scores["c4"]["m0"] = ["skipped"]
    main, wide = ranked(scores).rankings
    assert (list(main.table.index), main.left_out) == (
        ["m0", "m1", "m2", "m3"],
        {"c4": "not every model has a result"},
    )
    assert (wide.table["mean_rank"].to_dict(), len(wide.datasets)) == ({"m1": 1, "m2": 2, "m3": 3}, 5)


def test_a_model_that_fails_almost_everywhere_does_not_shrink_the_main_ranking(ranked):
    scores = ladder(5, 3)
    for name in list(scores)[1:]:
        scores[name]["m0"] = ["error"]
    main, narrow = ranked(scores).rankings
    assert (len(main.datasets), narrow.datasets) == (5, ["c0"])


def test_the_model_under_test_is_in_the_main_ranking(ranked):
    scores = ladder(5, 3)
    for name in list(scores)[1:]:
        scores[name]["m0"] = ["skipped"]
    assert ranked(scores, against="m0").rankings[0].datasets == ["c0"]
    assert "for lack of results: m0" in verdict(ranked(scores))


def test_a_model_is_not_ranked_on_just_the_runs_that_survived(ranked):
    corpus = ranked({"c": {"lucky": [0.9, "crashed"], "steady": [0.5, 0.1]}}).corpora["c"]
    assert (list(corpus.scores.index), corpus.missing) == (["steady"], {"lucky": "failed"})


def test_marks_on_one_corpus(ranked):
    noise = np.random.default_rng(0).normal(0.5, 0.02, (3, 30))
    standings = ranked({"c": {"a": noise[0] + 0.002, "b": noise[1], "c": noise[2] - 0.1}})
    scores = standings.corpora["c"].scores
    assert scores["top"].to_dict() == {"a": True, "b": True, "c": False}
    assert ((scores["low"] < scores["score"]) & (scores["score"] < scores["high"])).all()
    assert "One corpus allows no test across corpora" in verdict(standings)


def test_identical_models_share_the_lead_and_no_p_value_is_nan(ranked):
    standings = ranked({f"c{c}": dict.fromkeys("abc", [c / 10] * 8) for c in range(8)}, against="a")
    for each in (standings.rankings[0], standings.corpora["c1"]):
        assert set(each.tests["p_value"]) == {1}
    assert verdict(standings).startswith("a, b and c share the lead")


@pytest.mark.parametrize(
    ("scores", "words"),
    [({"c": {"a": ["error"]}}, "nothing to rank"), ({"c": {"a": [0.5]}}, "One model allows no comparison")],
)
def test_what_could_not_be_tested_is_said(ranked, scores, words):
    assert words in verdict(ranked(scores))


def test_corpora_too_small_to_test_are_not_reported_as_showing_no_difference(ranked):
    assert "Never significantly behind" not in verdict(ranked(ladder(3, 3)))
    noise = np.random.default_rng(0).normal(0.5, 0.02, 20)
    scores = dict.fromkeys("abcdef", noise) | {"weak": noise - 0.2}
    assert "on any one of them: every model but weak." in verdict(ranked({"c0": scores, "c1": scores}))
