"""Starts and metrics as axes, added from outside the package."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bench
from bench import InputError
from bench.contracts.problem import topics_for
from bench.plan.options import Options, parse_options
from bench.plan.plan import make_plan

pytestmark = pytest.mark.in_process

QUICK = {"data": "tickets.csv", "seeds": 2, "clusters": "true"}
OUTSIDE = """
@clusterer("stripes")
def stripes(problem, fail=False):
    with open("starts.log", "a") as log:
        print(problem.seed, file=log)
    time.sleep(0.05)
    assert not fail
    return np.where(np.arange(36) < 9, 0, np.arange(36) % 3)

@clusterer("mends", uses=["start"], description="It knows the answer.")
def mends(problem):
    return (np.arange(36) + 1) % 3

@clusterer("echo", uses=["start", "vectors"], deterministic=True)
def echo(problem):
    assert np.allclose((problem.vectors**2).sum(axis=1), 1)
    return np.zeros(36) if problem.start is None else problem.start

@metric("largest", title="Largest", higher_is_better=False)
def largest(problem, predicted, truth):
    assert (problem.n_clusters in (3, 7), truth[0]) == (True, "pets")
    share = np.bincount(predicted).max() / len(predicted)
    predicted[:] = 0
    return share
"""


@pytest.fixture
def outside(plugin):
    return plugin(OUTSIDE)


def titles(**options):
    return {each.name: each.title for each in make_plan(parse_options(Options, options)).tasks[0].pipelines}


def test_a_start_and_a_metric_from_outside_need_no_edit_to_the_harness(outside, cli, folder):
    models = "stripes,mends+stripes,echo+stripes,echo+own,km+stripes"
    done = bench.run(plugin=outside, models=models, jobs=2, no_cache=True, out="out", **QUICK)
    means = done.leaderboard.set_index("model")
    assert sorted((folder / "starts.log").read_text().split()) == ["0", "1"]  # once a seed, for all four
    assert means["moved"][["mends+stripes", "echo+stripes"]].tolist() == pytest.approx([6 / 36, 0])
    assert means["start_nmi"]["km+stripes"] == means["nmi"]["echo+stripes"] == means["nmi"]["stripes"]
    assert means["largest"][["stripes", "mends+stripes", "echo"]].tolist() == pytest.approx([0.5, 1 / 3, 1])
    rows = done.results.set_index(["model", "seed"])
    assert rows["seconds"]["echo+stripes", 1] > rows["seconds"]["stripes", 1]
    assert (rows["start"]["echo", 0], rows["start"]["km+stripes", 0]) == ("own", "stripes")
    assert list(done.results)[-7:] == [
        "start",
        "features",
        "parameters",
        "moved",
        "noise",
        "peak_mb",
        "largest",
    ]
    (folder / outside).unlink()
    shown = cli("report out").words
    assert "KM + stripes start" in shown
    assert all(
        words in Path("out/leaderboard.md").read_text("utf-8") for words in ("stripes start adds", "Largest")
    )


def test_a_metric_where_lower_is_better_ranks_tests_and_gates_that_way(outside, folder):
    options = {"plugin": outside, "models": "echo+own,stripes,mends+own", "metric": "largest", **QUICK}
    done = bench.run(save_baseline="base.json", **options)
    assert done.leaderboard["model"].tolist() == ["mends", "stripes", "echo"]
    assert set(done.significance.query("scope == 'corpus'")["verdict"]) == {"better"}
    base = json.loads((folder / "base.json").read_text())
    base["tasks"]["clustering"]["tickets"]["scores"] |= {"stripes": 0.4, "mends": 0.9}
    (folder / "base.json").write_text(json.dumps(base))
    changes = bench.run(baseline="base.json", **options).changes.set_index("model")
    assert changes["verdict"].to_dict() == {"echo": "held", "mends": "improved", "stripes": "fell"}
    tests = bench.run(**options | {"seeds": 1}).significance
    assert set(tests.query("scope == 'corpus'")["verdict"]) == {"too few seeds"}


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ('m = metric("nmi")(len)', "'nmi' is taken"),
        ('m = metric("seconds")(len)', "'seconds' is taken"),
    ],
)
def test_a_bad_metric_is_named(plugin, code, message):
    with pytest.raises(InputError, match=message):
        bench.run(plugin=plugin(code), models="random", **QUICK)


def test_a_metric_that_raises_costs_only_its_own_cells(plugin, cli):
    name = plugin('m = metric("m")(lambda problem, *_: 1 / problem.seed)')
    done = cli(f"--data tickets.csv --plugin {name} --models random --seeds 2 --out out")
    assert re.search(r"The metric m, on a run of random, failed at .*mine\.py, line 2", done.err)
    assert (done.status, pd.read_csv("out/results.csv")["m"].fillna(-1).tolist()) == (0, [-1, 1])


def test_any_clusterer_can_be_a_start(outside, plugin, tickets):
    other = plugin(
        'a = clusterer("high")(lambda _: np.arange(36) % 3 + 1)\nb = clusterer("wordy", uses=["texts"])(len)',
        "more.py",
    )
    np.savez("counts.npz", X=np.eye(3)[np.arange(36) % 3], labels=tickets[1])
    models = "echo+high,echo+wordy,echo+sklearn.cluster:KMeans"
    done = bench.run(data="counts.npz", plugin=[outside, other], models=models, seeds=1, clusters=3, jobs=1)
    assert done.results["status"].tolist() == ["ok", "skipped", "ok"]
    assert done.predictions["counts"]["echo+high clusters=3 seed=0"][:3].tolist() == [0, 1, 2]


def test_a_summary_metric_gets_sentences(plugin):
    name = plugin(
        'm = metric("gap", task="summarization")(lambda _, ours, theirs: len(theirs[0]) - len(ours))'
    )
    topic = {
        "id": "x",
        "documents": ["Storms closed the port. Ships left."],
        "references": [["One.", "Two.", "Three."]],
    }
    rows = bench.run(data=[topic], plugin=name, models="lead", words=4).results
    assert rows.query("model == 'lead'")["gap"].tolist() == [2]


def test_a_cached_start_serves_a_new_model_and_a_changed_one_is_noticed(outside, folder):
    def cached(models, **options):
        return bench.run(plugin=outside, models=models, **QUICK | options).results["cached"].tolist()

    assert cached("mends+stripes") == cached("echo+stripes") == [False, False]
    assert cached("stripes,echo+stripes") == [True] * 4
    assert len((folder / "starts.log").read_text().split()) == 2
    rows = bench.run(plugin=outside, models="echo+stripes", set="stripes.fail=true", **QUICK).results
    assert set(rows["status"] + " " + rows["reason"]) == {"error its start, stripes: AssertionError:"}


def test_bare_ids_give_what_the_estimators_give_alone(outside, tickets):
    from bench.models.kmeans import KM
    from bench.models.plsa import BiPLSA
    from bench.text.counts import problem_from_texts
    from bench.text.settings import TextSettings
    from bench.text.weights import weighted

    done = bench.run(plugin=outside, models="bi-plsa,km,graph,echo+graph", **QUICK | {"clusters": 7})
    labels, X = done.predictions["tickets"], problem_from_texts(tickets[0], TextSettings()).X
    for column, estimator, weighting in [
        (f"bi-plsa clusters=7 topics={topics_for(7)}", BiPLSA, "log"),
        ("km clusters=7", KM, "tfidf"),
    ]:
        alone = estimator(7, random_state=1).fit_predict(weighted(X, weighting))
        assert np.array_equal(labels[f"{column} seed=1"], alone)
    assert labels["echo+graph clusters=7 seed=1"].equals(labels["graph clusters=7 seed=1"])


def test_the_topics_follow_each_number_of_clusters(plugin):
    file = plugin('m = clusterer("m", uses=["n_topics"])(lambda problem: np.arange(36) % problem.n_topics)')
    rows = bench.run(plugin=file, models="m", data="tickets.csv", seeds=1, clusters="3,5,15").results
    assert rows["n_topics"].tolist() == [topics_for(count) for count in (3, 5, 15)]
    assert rows["clusters_found"].tolist() == rows["n_topics"].tolist()
    assert all(topics_for(count) >= count for count in range(1, 1000))


def test_a_model_that_fails_for_want_of_a_start_is_told_how_to_get_one(plugin):
    file = plugin('m = clusterer("m", uses=["start"])(lambda problem: problem.start + 0)')
    assert "as in m+graph" in bench.run(plugin=file, models="m", **QUICK).results["reason"][0]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"models": "km,km+graph,graph"}, {"km": "KM", "km+graph": "KM + graph start", "graph": "Graph"}),
        ({"models": "km+own,km"}, {"km": "KM"}),
        (
            {"models": "km,lda", "starts": "own,graph"},
            {"km": "KM", "km+graph": "KM + graph start", "lda": "LDA"},
        ),
        ({"models": "km+own,nmf", "starts": "lda"}, {"km": "KM", "nmf+lda": "NMF + lda start"}),
        (
            {"models": "plsa", "set": "plsa.init=random", "starts": "own,graph"},
            {"plsa": "PLSA + random start"},
        ),
        ({"models": "hybrid@static,hybrid-static"}, {"hybrid-static": "Hybrid on static vectors"}),
    ],
)
def test_a_title_tells_the_start(options, expected):
    assert titles(**options) == expected


def test_a_setting_reaches_a_models_pipelines_or_just_one(folder):
    (folder / "s.toml").write_text(
        'format = 3\n[clustering]\nmodels = ["km", "x"]\nstarts = ["own", "graph"]\n'
        "model.km.set = {max_iter = 7}\n"
        'model."km+own".set = {max_iter = 8}\nmodel.x = {base = "km+own", set = {n_init = 2}}'
    )
    options = {"suite": "s.toml", "set": ["km+own.n_init=5", "km.n_init=4"]}
    pipelines = make_plan(parse_options(Options, options)).tasks[0].pipelines
    assert {each.name: {key: each.passed[key] for key in each.given} for each in pipelines} == {
        "km": {"max_iter": 8, "n_init": 5},
        "km+graph": {"max_iter": 7, "n_init": 4},
        "x": {"n_init": 2},
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": "km+onw"}, "Did you mean 'own'"),
        ({"models": "km", "starts": "onw"}, "Did you mean 'own'"),
        ({"models": "km+nmf+own"}, "names two starts"),
        ({"models": "lda+graph"}, "lda has no choice of start"),
        ({"models": "km", "set": "km+graph.n_init=1"}, "Unknown model in --set"),
        ({"models": "km+graph", "set": "km.init=random"}, "names its start"),
    ],
)
def test_a_pipeline_that_makes_no_sense_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        titles(**options)


def test_both_starts_stand_in_one_ranking_and_are_set_side_by_side(cli, folder):
    (folder / "theirs.csv").write_text("cluster\n" + "0\n1\n" * 18)
    line = "--data tickets.csv --models bi-plsas,km,graph,random --starts own,graph --seeds 2 --out out"
    done = cli(f"{line} --outputs theirs=theirs.csv")
    assert done.status == 0
    assert re.search(r"KM[ |]+1.000[ |]+1.000[ |]+1.000", Path("out/leaderboard.md").read_text("utf-8"))
    tests = pd.read_csv("out/significance.csv").query("family == 'planned' and scope == 'corpus'")
    assert set(tests["model_a"]) == {"bi-plsas"}
    assert set(tests["model_b"]) == {"bi-plsas+graph", "km", "km+graph", "theirs"}
    assert "KM + graph start &" in Path("out/leaderboard.tex").read_text()
    method = Path("out/leaderboard.md").read_text().partition("## Method")[2]
    assert "No model that ran here sees labels" in method
    assert "theirs: Made elsewhere" in method


@pytest.mark.parametrize("name", ["sib", "graph", "lsa", "km+own"])
def test_a_users_model_takes_the_place_of_a_built_in_one(cli, plugin, name):
    file = plugin(f'm = clusterer("{name}")(lambda problem, step=1: np.arange(36) % step)')
    done = cli(
        f"--data tickets.csv --plugin {file} --models {name},km --set {name}.step=2 --clusters 3 --out out"
    )
    found = pd.read_csv("out/results.csv").groupby("model")["clusters_found"].max()
    assert (done.status, found.to_dict()) == (0, {name: 2, "km": 3})
    assert ("not the built-in one" in done.err) == (name != "km+own")
    assert titles(plugin=file)[name] == name


def test_a_suite_entry_and_outputs_keep_such_a_name_too(folder):
    (folder / "s.toml").write_text('[clustering]\nmodel.graph = {base = "random", title = "Mine"}')
    plan = make_plan(parse_options(Options, {"suite": "s.toml", "outputs": "sib=theirs.csv"}))
    pipelines = {each.name: each for each in plan.tasks[0].pipelines}
    assert pipelines["graph"].title == pipelines["km+graph"].first.title == "Mine"
    assert pipelines["sib"].outputs == [(Path("theirs.csv"), "")]
    assert " ".join(plan.notes).count("not the built-in one") == 2


def test_several_outputs_under_one_name_are_its_seeds(cli, folder):
    (folder / "x.csv").write_text("cluster\n" + "0\n1\n2\n" * 12)
    (folder / "y.csv").write_text("cluster\n" + "0\n" * 36)
    assert (
        cli(
            "--data tickets.csv --models km --outputs a=x.csv --outputs a=y.csv --clusters 3 --out out"
        ).status
        == 0
    )
    rows = pd.read_csv("out/results.csv").query("model == 'a'")
    assert rows[["seed", "nmi"]].to_numpy().tolist() == [[0, 1], [1, 0]]
    assert "0.500" in cli("report out").out


def test_the_name_of_a_recipe_points_to_its_model(cli):
    done = cli("--models BERTopic")
    assert (done.status, "You may mean umap-hdbscan" in done.words) == (2, True)
