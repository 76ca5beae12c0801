import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import bench

pytestmark = pytest.mark.in_process

MODELS = """
@clusterer("good", deterministic=True)
def good(problem, wrong=0):
    if wrong < 0:
        raise Skip("no reason") if wrong == -2 else ValueError("broken")
    return np.where(np.arange(36) < wrong, 0, np.arange(36) % 3)

poor = clusterer("poor", deterministic=True)(lambda problem, step=1: np.arange(36) % 3 // 2 // step)
"""


@pytest.fixture
def gate(cli, plugin):
    line = f"--data tickets.csv --plugin {plugin(MODELS)} --clusters true --out out"
    assert cli(f"{line} --models good,poor --set good.wrong=3 --save-baseline base.json").status == 0
    return lambda rest, models="good,poor": cli(f"{line} --models {models} --baseline base.json {rest}")


def test_a_fall_fails_and_is_reported_everywhere(gate, folder, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    before = (folder / "base.json").read_text()
    done = gate("--set good.wrong=18 --save-baseline base.json")
    assert done.status == 3
    assert "1 → 2 fell" in done.words
    assert "**fell**" in (folder / "out/regression.md").read_text()
    assert (folder / "summary.md").read_text() == (folder / "out/regression.md").read_text()
    cases = ElementTree.parse("out/regression.xml").iter("testcase")
    assert {case.get("name"): case.find("failure") is not None for case in cases} == {
        "good": True,
        "poor": False,
    }
    assert (folder / "base.json").read_text() == before


def test_no_change_improvements_and_new_models_pass(gate):
    assert "passed 2 held. A score may fall by 0.02." in gate("--set good.wrong=3").words
    done = gate("", models="good,poor,random")
    assert done.status == 0
    assert "improved" in done.words
    assert "random – 0." in done.words
    assert gate("--set good.wrong=18 --tolerance 0.9").status == 0


@pytest.mark.parametrize(
    ("rest", "models", "verdict"),
    [
        ("", "poor", "missing"),
        ("--set good.wrong=-1", "good,poor", "failed"),
        ("--set good.wrong=-2", "good,poor", "skipped"),
    ],
)
def test_an_entry_without_a_score_fails(gate, rest, models, verdict):
    done = gate(rest, models)
    assert done.status == 3
    assert f"1 {verdict}" in done.words


def test_changed_data_is_not_blamed_on_a_model(gate, folder):
    done = gate("--seeds 2")
    assert (done.status, "seeds was 5 and is now 2" in done.err) == (2, True)
    (folder / "tickets.csv").write_text((folder / "tickets.csv").read_text().replace("cat", "lion"))
    done = gate("")
    assert (done.status, "tickets: changed data" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("edit", "status", "message"),
    [
        (
            lambda base: base["tasks"]["clustering"]["tickets"]["scores"].update(good=float("nan")),
            3,
            "not a number",
        ),
        (lambda base: base["tasks"].clear(), 2, "could never fail"),
        (lambda base: base.update(format=99), 2, "format 99"),
        (lambda base: base.pop("format"), 2, "no format version"),
    ],
)
def test_a_bad_baseline_never_passes(gate, folder, edit, status, message):
    base = json.loads((folder / "base.json").read_text())
    edit(base)
    (folder / "base.json").write_text(json.dumps(base))
    done = gate("")
    assert (done.status, message in done.words) == (status, True)


def test_a_run_with_failures_is_not_saved_as_a_baseline(plugin, folder):
    options = {
        "plugin": plugin(MODELS),
        "models": "good",
        "set": "good.wrong=-1",
        "save_baseline": "base.json",
    }
    assert bench.run(data="tickets.csv", **options).exit_status == 1
    assert not (folder / "base.json").exists()


@pytest.mark.parametrize(
    ("defect", "status"), [pytest.param(None, 0, marks=pytest.mark.slow), ("bi-plsas.max_iter=1", 3)]
)
def test_our_own_baseline_catches_em_stopping_after_one_iteration(folder, defect, status):
    base = json.loads((Path(__file__).parents[3] / "reports/baselines/ci.json").read_text())
    del base["tasks"]["summarization"]
    for corpus in base["tasks"]["clustering"].values():
        corpus["scores"] = {
            name: score for name, score in corpus["scores"].items() if name.startswith("bi-plsas")
        }
    (folder / "base.json").write_text(json.dumps(base))
    corpora = base["tasks"]["clustering"]
    models = list(corpora["planted"]["scores"])
    settings = [defect.replace("bi-plsas", name) for name in models] if defect else []
    assert (
        bench.run("ci", datasets=list(corpora), models=models, set=settings, baseline="base.json").exit_status
        == status
    )


DESTROYABLE = """
from sklearn.cluster import KMeans

@clusterer("mine", uses=["vectors"])
def mine(problem, is_broken=False, shift=0):
    model = KMeans(problem.n_clusters, n_init=3, random_state=problem.seed + shift)
    labels = model.fit_predict(problem.vectors)
    return np.random.default_rng(problem.seed).permutation(labels) if is_broken else labels
"""


@pytest.mark.parametrize("model", ["mine", "mine@static"])
def test_the_ci_suite_catches_a_destroyed_model_and_lets_other_seeds_pass(cli, plugin, model):
    line = f"--suite ci --plugin {plugin(DESTROYABLE)} --models {model}"
    assert cli(f"{line} --save-baseline base.json").status == 0
    assert cli(f"{line} --baseline base.json --set mine.is_broken=true").status == 3
    assert cli(f"{line} --baseline base.json --set mine.shift=100").status == 0


def test_a_given_tolerance_is_exact_and_the_default_allows_for_the_seeds(cli, plugin):
    file = plugin("""
        @clusterer("m")
        def m(problem, shift=0):
            return np.where(np.arange(36) < 3 * (problem.seed + shift), 0, np.arange(36) % 3)
    """)
    options = {"data": "tickets.csv", "plugin": file, "models": "m", "seeds": 2, "clusters": 3}
    scores = bench.run(save_baseline="base.json", **options).results["nmi"]
    stored = json.loads(Path("base.json").read_text())["tasks"]["clustering"]["tickets"]
    assert stored["noise"]["m"] == pytest.approx(3 * scores.std(), abs=1e-4)  # √(2 / 2 seeds) is 1
    statuses = [
        bench.run(baseline="base.json", set="m.shift=1", tolerance=each, **options).exit_status
        for each in (None, 0.02)
    ]
    assert statuses == [0, 3]
    line, allowed = f"--data tickets.csv --plugin {file} --models m --seeds 2", 0.02 + stored["noise"]["m"]
    assert f"may fall by up to {allowed:.3f}" in cli(f"{line} --save-baseline other.json").words
    assert f"{allowed:.4f} 1 → 1 held" in cli(f"{line} --baseline base.json --set m.shift=1").words


def test_a_score_at_chance_is_neither_saved_nor_trusted(cli, plugin):
    file = plugin(MODELS + 'lot = clusterer("lot")(lambda problem: np.arange(36) // 12)')
    line = f"--data tickets.csv --plugin {file} --clusters 3"
    assert "no better than chance: lot" in cli(f"{line} --models good,lot --save-baseline base.json").words
    base = json.loads(Path("base.json").read_text())
    assert list(base["tasks"]["clustering"]["tickets"]["scores"]) == ["good"]
    assert "could never fail" in cli(f"{line} --models lot --save-baseline other.json").words
    base["tasks"]["clustering"]["tickets"]["scores"]["lot"] = 0.0
    Path("base.json").write_text(json.dumps(base))
    done = cli(f"{line} --models good,lot --baseline base.json")
    assert (done.status, "no score above chance for lot" in done.words) == (2, True)
    assert "passed" not in done.words
    assert "another name" in cli(f"{line} --models good --out out --save-baseline out/results.csv").words


def test_our_baselines_guard_the_hybrids():
    guarded = {
        model
        for path in (Path(__file__).parents[3] / "reports/baselines").iterdir()
        for corpus in json.loads(path.read_text())["tasks"]["clustering"].values()
        for model in corpus["scores"]
    }
    assert {"hybrid", "hybrid-auto", "hybrid-static", "hybrid-static-auto", "km@static"} <= guarded
