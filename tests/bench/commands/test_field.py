"""--with-published, against a small field that each test publishes for itself."""

import json
from zipfile import ZipFile

import pandas as pd
import pytest

import bench
from bench.store import published, runs

pytestmark = pytest.mark.in_process

SUITE = """
format = 3
[clustering]
datasets = ["planted", "planted-short"]
models = ["km", "lsa", "random"]
seeds = 2
corpus = { planted.sample = 200, planted-short.sample = 60 }
"""
MINE = """
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA

    @clusterer("mine", uses=["vectors"])
    def mine(problem, broken=False):
        points = PCA(4, random_state=0).fit_transform(problem.vectors.toarray())
        labels = KMeans(problem.n_clusters, random_state=problem.seed).fit_predict(points)
        return np.sort(labels) if broken else labels
"""
RUN = "--suite suite.toml --plugin mine.py"


@pytest.fixture(autouse=True)
def publish(cli, folder, plugin, monkeypatch):
    (folder / "suite.toml").write_text(SUITE)
    plugin(MINE)
    assert cli("--suite suite.toml --out field").status == 0
    monkeypatch.setattr(published, "FOLDER", folder)

    def write(change=lambda run: run):
        (folder / "clustering.zip").write_bytes(published.packed(change(runs.load(folder / "field"))))

    write()
    return write


def sorted_tests(name):
    table = pd.read_csv(f"{name}/significance.csv").query("family == 'all pairs'")
    return table.sort_values(["scope", "dataset", "model_a", "model_b"], ignore_index=True)


def test_only_the_plug_in_is_fitted_and_the_decisions_are_those_of_fitting_all(cli, folder):
    done = cli(f"{RUN} --with-published --no-cache --out with")
    assert (done.status, "mine is number" in done.words) == (0, True)
    results = pd.read_csv("with/results.csv")
    theirs = results[results["model"] != "mine"]
    assert (set(theirs["model"]), set(theirs["published"])) == ({"km", "lsa", "random"}, {bench.__version__})
    assert results["seconds"].notna().tolist() == (results["model"] == "mine").tolist()
    assert cli(f"{RUN} --out all").status == 0
    pd.testing.assert_frame_equal(sorted_tests("with"), sorted_tests("all"))
    assert (
        f"published runs of biplsas-bench {bench.__version__}"
        in (folder / "with/leaderboard.tex").read_text()
    )


def test_a_named_or_changed_model_is_fitted_and_takes_the_published_ones_place(cli):
    assert (
        "km was fitted here, and its scores are the published ones"
        in cli("--suite suite.toml --with-published --models km --out run").words
    )
    done = cli("--suite suite.toml --with-published --set lsa.dimensions=1 --out run")
    assert "lsa was fitted here, and its scores differ" in done.words
    here = pd.read_csv("run/results.csv").query("published.isna()")
    assert (set(here["model"]), len(here)) == ({"lsa"}, 4)


def test_only_an_experiment_of_ones_own_is_remarked_on(cli, folder, publish):
    (folder / "suite.toml").write_text(SUITE.replace('"random"', '"km+graph"'))
    assert "The graph start" in cli("--suite suite.toml --out field").words
    publish()
    assert "The graph start" not in cli(f"{RUN} --with-published --out run").words


def test_without_a_model_of_ones_own_the_field_is_shown(cli):
    done = cli(
        "--suite suite.toml --with-published --datasets planted --metric ari --name km=Lloyd --out run"
    )
    assert (done.status, "3 models on planted" in done.words, "Lloyd" in done.words) == (0, True, True)
    assert "with ARI" in cli("report run").words


def test_a_published_model_can_be_the_one_that_is_tested(cli):
    assert "LSA is number" in cli(f"{RUN} --models mine --with-published --against lsa").words
    assert "Did you mean 'lsa'" in cli(f"{RUN} --models mine --with-published --against lsi").words


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--sample 50", "planted-short: the data differ"),
        ("--seeds 3", "planted: the number of seeds is 3"),
        ("--datasets planted-skewed", "no published results on planted-skewed"),
        ("--data tickets.csv", "no published results on tickets"),
        ("--metric silhouette", "Unknown stored metric"),
    ],
)
def test_what_cannot_stand_beside_the_field_is_refused_before_any_fit(cli, plugin, options, message):
    plugin('mine = clusterer("mine")(lambda problem: open("fitted", "w"))', "other.py")
    done = cli(f"--suite suite.toml --plugin other.py --with-published {options}")
    assert (done.status, message in done.words) == (2, True)
    assert not (published.FOLDER / "fitted").exists()


def test_a_corpus_that_changed_with_its_package_is_left_out_unless_it_is_named(cli, folder, publish):
    (folder / "suite.toml").write_text(SUITE.replace("planted-short", "nltk-docs"))
    assert cli("--suite suite.toml --out field").status == 0
    manifest = json.loads((folder / "field/manifest.json").read_text())
    manifest["versions"]["nltk"] = "0.1"
    manifest["tasks"]["clustering"]["datasets"]["nltk-docs"]["fingerprint"] = "other"
    (folder / "field/manifest.json").write_text(json.dumps(manifest))
    publish()
    done = cli(f"{RUN} --with-published")
    assert (done.status, "Left out nltk-docs" in done.words, "nltk==0.1" in done.words) == (0, True, True)
    assert cli(f"{RUN} --with-published --datasets nltk-docs").status == 2


def test_the_gate_guards_only_what_was_fitted(cli, folder):
    assert cli(f"{RUN} --with-published --save-baseline baseline.json --out run").status == 0
    assert "lsa" not in (folder / "baseline.json").read_text()
    for baseline in ("baseline.json", "run"):
        assert cli(f"{RUN} --with-published --baseline {baseline}").status == 0
        assert cli(f"{RUN} --models mine --baseline {baseline}").status == 0
        assert cli(f"{RUN} --with-published --baseline {baseline} --set mine.broken=true").status == 3


def test_a_repeat_fits_only_what_was_fitted_and_keeps_the_field(cli, folder):
    assert cli(f"{RUN} --with-published --out run").status == 0
    (folder / "clustering.zip").unlink()
    assert "All 4 runs gave the stored scores" in cli("repeat run --trust").words
    pd.testing.assert_frame_equal(
        *(pd.read_csv(f"{name}/significance.csv") for name in ("run", "run/repeated"))
    )


def test_no_word_of_a_corpus_is_published(folder):
    words = json.loads((folder / "field/examples.json").read_text())["clustering"]["planted"]["km"][
        "0"
    ].split()
    with ZipFile(folder / "clustering.zip") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert words
    assert not any(word.encode() in content for word in words)


def test_a_changed_start_is_fitted_and_an_exact_id_is_the_one_tested(cli, folder, publish):
    (folder / "suite.toml").write_text(SUITE.replace('"lsa"', '"km+lsa", "lsa"'))
    assert cli("--suite suite.toml --out field").status == 0
    publish()
    assert "km+lsa was fitted here" in cli("--suite suite.toml --with-published --set lsa.n_init=1").words
    assert "KM is number" in cli("--suite suite.toml --with-published --models km+lsa --against km").words


def test_two_runs_against_the_field_merge_and_the_field_alone_is_no_baseline(cli):
    for name, models in [("a", "--models mine"), ("b", "--models km")]:
        assert cli(f"{RUN} {models} --with-published --out {name}").status == 0
    assert "Choose one with --against" in cli("report a b --out both").words
    assert "mine is number" in cli("report a b --against mine --out both").words
    assert cli("--suite suite.toml --with-published --out bare").status == 0
    assert "only published results" in cli(f"{RUN} --baseline bare").words
