import re
from dataclasses import replace
from io import StringIO

import numpy as np
import pytest
from rich.console import Console

import bench
from bench.analysis.findings import Findings
from bench.report import tables
from bench.report.standard import standard_table
from bench.report.terminal import show
from bench.report.verdict import remarks, verdict


def field(n_corpora):
    """A best model, its twin, an erratic one with nearly their mean, and a weak one."""
    random, scores = np.random.default_rng(0), {}
    for at in range(n_corpora):
        base, jitter, noise = (
            random.normal(0.5, 0.05, 30),
            random.normal(0, 1e-4, 30),
            random.normal(0, 0.2, 30),
        )
        scores[f"c{at}"] = {
            "best": base,
            "twin": base - 0.0005 + jitter,
            "erratic": base - 0.004 + noise - noise.mean() + 0.02 * (-1) ** at,
            "weak": base - 0.1 + jitter,
        }
    return scores


def chosen(run):
    """As if the user had named the suite's model with --against."""
    ((task, about),) = run.manifest.tasks.items()
    tasks = {task: about.model_copy(update={"chosen_against": about.against})}
    return Findings(replace(run, manifest=run.manifest.model_copy(update={"tasks": tasks}))).tasks[0]


def test_the_verdict_says_who_won_by_how_much_and_how_surely_in_three_sentences(ranked):
    standings = ranked(field(12), against="weak")
    first, *others = re.split(r"(?<=\.) ", verdict(standings))
    assert re.fullmatch(
        r"Best: best, with ROUGE-2 F 0\.\d+, 0\.0005 ahead of twin \(plausibly 0\.0005 to 0\.0005\)\.", first
    )
    assert others == [
        "On these 12 corpora, it beats weak with 95% confidence; it is within 0.002 of twin; "
        "its lead over erratic may be chance.",
        "On new corpora like these, expect it to beat 1 of the 3 others.",
    ]
    assert list(remarks(standings)) == []


def test_a_model_that_the_user_chose_is_set_against_its_nearest_rival(stored):
    (remark,) = remarks(chosen(stored(field(12), against="weak")))
    assert re.fullmatch(
        r"weak is number 4 of 4, 0\.0960 behind its nearest rival, erratic \(.+\); .+ real\.", remark
    )


def test_two_corpora_decide_these_but_not_new_ones(stored, built):
    run = stored(field(2))
    said = verdict(Findings(run).tasks[0])
    assert "it beats weak" in said
    assert said.endswith("But 2 corpora are too few to show how it would do on other text.")
    assert b"Friedman" not in built(run)["leaderboard.md"]
    tests = Findings(run).significance().query("model_a == 'best' and model_b == 'weak'").set_index("scope")
    assert tests.loc[["these corpora", "across corpora"], "decision"].tolist() == ["better", "undecided"]
    assert tests.loc["across corpora", ["low", "high"]].isna().all()


def test_marks_and_ranks_follow_the_decisions(ranked):
    standings = ranked(field(2))
    table = tables.ranking_table(standings, standings.rankings[0])
    assert [(row[1].text, row[2].text[0], row[3].text) for row in table.rows] == [
        ("best", "†", "1–3"),
        ("twin", "†", "1–3"),
        ("erratic", "‡", "1–3"),
        ("weak", "0", "4"),
    ]
    assert "c0 (9 topics) and c1 (9 topics), with 3 seeds" in table.caption
    assert "paired t tests over topics" in table.full_caption


def test_no_row_contradicts_itself(stored):
    random = np.random.default_rng(0)
    scores = {
        f"c{c}": {f"m{m}": m / 300 + random.exponential(0.02) + random.normal(0, 0.01, 12) for m in range(6)}
        for c in range(18)
    }
    tests = Findings(stored(scores, against="m2")).significance().dropna(subset="low")
    assert set(tests["decision"]) >= {"better", "worse", "undecided"}
    assert tests.eval("low <= difference <= high").all()
    assert ((tests["decision"] == "better") == tests.eval("low > 0 and high > 0.002")).all()
    assert (tests.query("low > 0 or high < 0")["p_holm"] <= 0.05).all()
    assert (tests["more_seeds"].notna() == (tests["decision"] == "undecided")).all()


def test_a_corpus_of_one_topic_does_not_pass_for_certain(ranked):
    standings = ranked({"c": {"a": [0.5], "b": [0.4]}, "d": {"a": [0.5], "b": [0.48]}})
    assert standings.rankings[0].on_these.pairs["a", "b"].decision == "undecided"


def test_a_corpus_of_one_topic_leaves_the_others_their_own_test(ranked):
    random = np.random.default_rng(0)
    gaps = {"c": 0.02, "d": 0.1, "e": 0.3, "f": 0.05}
    scores = {c: {"a": 0.5 + gap + random.normal(0, 0.01, 30), "b": [0.5] * 30} for c, gap in gaps.items()}
    ranking = ranked(scores | {"one": {"a": [0.6], "b": [0.5]}}).rankings[0]
    assert ranking.on_these.pairs["a", "b"].decision == "better"


def test_with_few_topics_a_chosen_model_gets_the_planned_decision(stored):
    scores = {"c": {f"m{m}": 0.9 - m**2 / 50 + np.arange(9) / (1000 + m) for m in range(7)}}
    standings = chosen(stored(scores, against="m2"))
    assert "too few topics to tell its lead from chance" in verdict(standings)
    assert next(remarks(standings)).endswith("that gap is real.")


def test_the_first_screen_gives_a_pair_one_interval_and_the_report_names_the_other(stored, built):
    """The lead of a survives the correction for the planned family, and not that for all pairs."""
    noise = np.resize([0.1, -0.1], 30)
    scores = {"a": 0.528 + noise, "b": np.full(30, 0.5)} | {f"m{m}": np.full(30, 0.1) for m in range(6)}
    standings = chosen(stored(dict.fromkeys("cde", scores), against="b"))
    decisions = standings.rankings[0].on_these
    assert (decisions.planned["a"].decision, decisions.pairs["b", "a"].decision) == ("worse", "undecided")
    first, second = re.findall(r"plausibly .+?\)", " ".join([verdict(standings), *remarks(standings)]))
    assert first == second
    page = built(standings.run)["leaderboard.md"].decode()
    assert re.findall(r"\| Interval[^|]*", page) == ["| Interval, all pairs ", "| Interval, planned "]


def test_the_method_and_the_caveats_name_corpora_with_other_seeds(stored, built):
    run = stored(field(3), c2={"seeds": 1})
    assert b"3 seeds (1 on c2), numbered from 0" in built(run)["leaderboard.md"]
    assert "With one seed on c2," in next(remarks(Findings(run).tasks[0]))


def test_questions_about_one_story_count_as_one(ranked):
    gaps = np.repeat([0.1, 0.12, -0.05, 0.2, 0.01, -0.02], 5)
    scores = {"c": {"a": 0.5 + gaps, "b": np.full(30, 0.5)}}
    stories = [[str(5 * story + at) for at in range(5)] for story in range(6)]
    for about, expected in [({}, ("better", 30)), ({"shared_documents": stories}, ("undecided", 6))]:
        assert tuple(ranked(scores, c=about).corpora["c"].tests.loc[0, ["decision", "n"]]) == expected


def test_identical_models_share_the_lead_and_no_p_value_is_nan(ranked):
    standings = ranked({f"c{c}": dict.fromkeys("abc", [c / 10] * 8) for c in range(8)}, against="a")
    assert {p for each in standings.tests for p in each["p_value"]} == {1}
    assert verdict(standings).startswith("Best: a, b and c, each with ROUGE-2 F 0.350.")


@pytest.mark.parametrize(
    ("scores", "words"),
    [
        ({"c": {"a": ["error"]}}, "nothing to rank"),
        ({"c": {"a": [0.5]}}, "a has ROUGE-2 F 0.500 on c."),
        (
            {"c": {"a": [0.5, 0.6], "b": [0.1, 0.2]}},
            "too few topics to tell its lead from chance. One corpus does not",
        ),
        ({"c": {"a": [0.5], "b": ["crashed"]}}, "1 run failed, of b, on c."),
    ],
)
def test_what_could_not_be_tested_is_said(ranked, scores, words):
    assert words in " ".join([verdict(ranked(scores)), *remarks(ranked(scores))])


NOISY = """
    def noisy(share):
        def cluster(problem):
            random, labels = np.random.default_rng(problem.seed), np.arange(problem.X.shape[0]) % 3
            return np.where(random.random(len(labels)) < share, random.integers(3, size=len(labels)), labels)

        return cluster

    good, bad = clusterer("good", deterministic=True)(noisy(0)), clusterer("bad")(noisy(0.9))

    @metric("wrong", higher_is_better=False)
    def wrong(problem, predicted, truth):
        return float(np.mean(predicted != np.arange(len(predicted)) % 3))
"""


@pytest.mark.parametrize(
    ("options", "decision"),
    [
        ({}, "better"),
        ({"margin": 5}, "equivalent"),
        ({"metric": "wrong"}, "better"),
        ({"seeds": 1}, "undecided"),
    ],
)
def test_the_margin_the_metrics_direction_and_one_seed_reach_the_decision(plugin, options, decision):
    given = {"data": "tickets.csv", "models": "good,bad", "clusters": "true", "seeds": 4, "jobs": 1} | options
    tests = bench.run(plugin=plugin(NOISY), **given).significance.query("scope == 'these corpora'")
    assert tests[["model_a", "decision"]].to_numpy().tolist() == [["good", decision]]
    assert tests["more_seeds"].isna().all()
    assert (tests["difference"] < 0).all() == ("metric" in options)


def test_a_narrow_terminal_drops_minor_columns(ranked):
    standings, shown = ranked(field(10)), {}
    for width in (50, 200):
        console = Console(file=StringIO(), width=width)
        show([tables.ranking_table(standings, standings.rankings[0])], console)
        shown[width] = " ".join(console.file.getvalue().split())
    assert "Best on" in shown[200]
    assert "Best on" not in shown[50]
    assert "Seconds" in shown[50]


def test_no_model_is_bold_or_called_best_below_a_published_figure(ranked):
    standings = ranked({"c": {"mine": [0.05, 0.07]}}, c={"published": {"Theirs": {"rouge2_f": 0.098}}})
    for table, texts in [
        (standard_table(standings, ["c"]), ["6.00", "9.80"]),
        (tables.corpus_table(standings, "c"), ["0.060", "0.098"]),
    ]:
        assert [(row[1].text, row[1].bold) for row in table.rows] == [*zip(texts, [False, True], strict=True)]
        assert "†" not in table.full_caption
    assert "higher than the best here on c (0.098 against 0.060)" in next(remarks(standings))
