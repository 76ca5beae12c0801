"""The published results are whole and current, and the script that renews them keeps only what it should."""

import json
import re
import runpy
from pathlib import Path
from zipfile import ZipFile

import pytest
from PIL import Image

import bench
from bench.plan.options import Options
from bench.plan.plan import make_plan
from bench.store import published, runs
from bench.store.differences import score_gaps
from bench.store.encoding import as_json
from bench.store.views import fitted_here

REPORTS = Path(__file__).parents[1] / "reports"
SCRIPT = runpy.run_path(str(REPORTS / "publish.py"))
STALE = "The published runs are stale. Renew them: python reports/publish.py"


@pytest.mark.parametrize("suite", SCRIPT["PAGES"])
def test_each_suite_has_its_pages_and_exactly_the_figures_that_they_link(suite):
    folder = REPORTS / "published" / suite
    text = "".join((folder / name).read_text("utf-8") for name in SCRIPT["PAGES"][suite])
    assert {folder / name for name in re.findall(r"\]\((figures/.+?)\)", text)} == set(
        folder.glob("figures/*")
    )
    assert "Absent corpora" not in text


@pytest.mark.parametrize("name", SCRIPT["PAGES"])
def test_each_stored_run_is_of_this_release_has_todays_models_and_holds_no_text(name):
    with ZipFile(published.FOLDER / f"{name}.zip") as archive:
        manifest = json.loads(archive.read("manifest.json"))
        assert json.loads(archive.read("examples.json")) == {}
        assert {Path(file).suffix for file in archive.namelist()} == {".csv", ".json"}
    assert manifest["versions"]["biplsas-bench"] == bench.__version__, STALE
    for task in make_plan(Options(suite=SCRIPT["SUITES"].get(name, name))).tasks:
        stored = manifest["tasks"][task.task.name]
        then = {
            name: model.get("parameters", {})
            for name, model in stored["models"].items()
            if not model.get("untuned")
        }
        assert then == {model.name: json.loads(as_json(model.parameters)) for model in task.pipelines}, STALE
        assert stored["datasets"].keys() == {corpus.name for corpus in task.corpora}, STALE


@pytest.mark.in_process
@pytest.mark.parametrize("corpus", ["planted", "cstr"])
def test_refitting_gives_the_stored_scores(corpus, real_data, folder, monkeypatch):
    """Another processor can send a seed to another optimum, so most runs must agree, and not all."""
    if corpus != "planted":
        monkeypatch.setenv("BENCH_DATA", str(real_data(corpus).parent))
    models = ["km", "lsa", "sib", "graph", "bi-plsas", "hybrid-static"]
    assert bench.run(models=models, datasets=corpus, with_published=True, out="run").exit_status == 0
    gaps = score_gaps(fitted_here(runs.load(folder / "run")), published.load("clustering"))
    assert set(gaps["model"]) == set(models)
    assert gaps.groupby("model")["gap"].median().max() < 0.01, STALE


def test_the_stored_runs_take_a_few_megabytes():
    assert sum(path.stat().st_size for path in published.FOLDER.iterdir()) < 8e6


def test_the_readmes_rows_are_those_of_the_published_leaderboard():
    page = (REPORTS / "published/clustering/leaderboard.md").read_text("utf-8").replace("**", "")
    rows = re.findall(
        r"^\| \d+ \| [^|]+ \| [\d.]+ \|", (REPORTS.parent / "README.md").read_text("utf-8"), re.M
    )
    assert len(rows) >= 5
    assert [row for row in rows if row not in page] == []


def test_a_figure_that_is_not_kept_takes_its_caption_with_it(tmp_path):
    (tmp_path / "figures").mkdir()
    Image.new("RGBA", (2200, 100), "red").save(tmp_path / "figures/kept.png")
    page, kept = tmp_path / "page.md", "![A](figures/kept.png)\n\nOf A.\n\n"
    page.write_text(f"Before.\n\n![B](figures/other.png)\n\nOf B.\n\n{kept}After.\n")
    SCRIPT["copy_page"](page, "kept", tmp_path / "out")
    assert (tmp_path / "out/page.md").read_text() == f"Before.\n\n{kept}After.\n"
    with Image.open(tmp_path / "out/figures/kept.png") as image:
        assert image.size == (1100, 50)


def test_a_section_of_figures_that_are_not_kept_loses_its_heading(tmp_path):
    figure, page = "![B](figures/other.png)\n\nOf B.\n\n", tmp_path / "page.md"
    page.write_text(
        f"## One\n\n### Gone\n\n{figure}### Stays\n\nText.\n\n### Gone\n\n{figure}## Two\n\nText.\n"
    )
    SCRIPT["copy_page"](page, None, tmp_path / "out")
    assert (tmp_path / "out/page.md").read_text() == "## One\n\n### Stays\n\nText.\n\n## Two\n\nText.\n"
