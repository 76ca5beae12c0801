import re

import numpy as np
import pandas as pd
import pytest

import bench
from bench.analysis.standings import standings
from bench.report.standard import standard_tables
from bench.store import runs

pytestmark = pytest.mark.in_process

# Right but for the classes that it merges, with a few errors that depend on the seed.
MODELS = """
    def labels(problem, merge):
        found = np.arange(problem.X.shape[0]) % 3
        found[: problem.seed] += 1
        return np.minimum(found % 3, 2 - merge)

    good = clusterer("good")(lambda problem: labels(problem, 0))
    merges = clusterer("merges")(lambda problem: labels(problem, 1))
    fixed = clusterer("fixed", deterministic=True)(lambda problem: np.arange(problem.X.shape[0]) // 12)
"""


@pytest.fixture
def run(cli, plugin, folder):
    assert (
        cli(f"--data tickets.csv --plugin {plugin(MODELS)} --models good,merges,fixed --out run").status == 0
    )
    return folder / "run"


def test_cells_are_the_mean_and_the_deviation_over_seeds(run):
    (table,) = standard_tables(standings(runs.load(run))[0])
    assert table.titles == ["Model", "tickets: Accuracy", "tickets: NMI", "tickets: ARI"]
    results = pd.read_csv(run / "results.csv")
    for title, *cells in table.rows:
        for cell, metric in zip(cells, ["accuracy", "nmi", "ari"], strict=True):
            scores = 100 * results.loc[results["model"] == title.text, metric].to_numpy()
            spread = f" ±{np.std(scores, ddof=1):.1f}" if len(scores) > 1 else ""
            assert cell.text.lstrip("†‡") == f"{scores.mean():z.1f}{spread}"


def test_each_column_has_the_marks_of_a_run_that_is_ranked_by_its_metric(run):
    (table,) = standard_tables(standings(runs.load(run))[0])
    for at, metric in enumerate(["accuracy", "nmi", "ari"], start=1):
        tests = bench.run(data="tickets.csv", plugin="mine.py", models="good,merges,fixed", metric=metric)
        tests = tests.significance.query("scope == 'corpus' and model_a == 'good'")
        marks = {"equivalent": "†", "undecided": "‡", "better": ""}
        expected = {"good": "†"} | dict(zip(tests["model_b"], tests["decision"].map(marks), strict=True))
        assert {row[0].text: re.match("[†‡]?", row[at].text)[0] for row in table.rows} == expected


def test_chosen_columns_are_the_standard_tables_too(cli, run):
    assert cli("report run --columns purity,seconds").status == 0
    source = (run / "tables/clustering-corpora-1-page.tex").read_text()
    assert ("Mean Purity" in source, "multicolumn" in source) == (True, False)


def test_report_ranks_again_as_a_run_with_that_metric_would(cli, run, folder):
    options = "--metric ari --against merges --models good,merges"
    assert "with ARI" in cli(f"report run {options} --out again").words
    assert cli(f"--data tickets.csv --plugin mine.py {options} --out direct").status == 0
    again, direct = (pd.read_csv(folder / name / "significance.csv") for name in ("again", "direct"))
    pd.testing.assert_frame_equal(again, direct)
    assert "gave the stored scores" in cli("repeat again --trust").words


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--metric silhouette", "Unknown stored metric 'silhouette'"),
        ("--models god", "Did you mean 'good'"),
        ("--datasets other", "Unknown stored corpus"),
        ("--models good --against merges", "Unknown model in --against"),
    ],
)
def test_report_refuses_what_the_run_lacks(cli, run, options, message):
    done = cli(f"report run {options}")
    assert (done.status, message in done.words) == (2, True)


def test_a_tuned_run_is_not_ranked_by_another_metric(cli):
    assert cli("--data tickets.csv --models km --tune 2 --seeds 1 --out run").status == 0
    assert "Tuning chose its settings by nmi" in cli("report run --metric ari").words


def test_the_report_says_which_classes_the_rival_mixes_and_quotes_documents(cli, run, tickets):
    assert (
        cli("--data tickets.csv --plugin mine.py --models good,merges --against good --out run").status == 0
    )
    for command in ("report run", "report run --out copy", "report copy --out run"):
        text, page = ((run / name).read_text() for name in ("leaderboard.md", "report.html"))
        assert "## Where good wins and loses" in text
        assert re.search(r"\| cars \| 12 \| \S+ \| whole \| \S+ \| mixed with food \|", text)
        quoted = [label for document, label in zip(*tickets, strict=True) if document in page]
        assert len(quoted) == 4
        assert set(quoted) <= {"cars", "food"}
        assert not any(document in text for document in tickets[0])
        assert cli(command).status == 0


def test_a_restricted_corpus_is_not_quoted(cli, plugin, folder, tickets):
    corpus = f"""
    secret = dataset("secret", restricted=True)(lambda: Corpus(texts={tickets[0]!r}, labels={tickets[1]!r}))
    """
    assert (
        cli(f"--plugin {plugin(corpus)} --datasets secret --models km,random --against km --out run").status
        == 0
    )
    assert "The run stored none of their text" in (folder / "run/report.html").read_text()
    written = b"".join(file.read_bytes() for file in (folder / "run").glob("*.*"))
    assert not any(text[:30].encode() in written for text in tickets[0])


def test_a_narrowed_run_keeps_no_text_of_what_was_left_out_and_repeats(cli, folder):
    line = "--suite summarization --models lead,random --sample 2 --seeds 1"
    for name in ("planted-summaries", "planted-queries"):
        assert cli(f"{line} --datasets {name} --out {name}").status == 0
    options = "--models lead --datasets planted-queries --metric rouge1_f --out few"
    assert cli(f"report planted-summaries planted-queries {options}").status == 0
    (file,) = (folder / "few/predictions").iterdir()
    assert '"random"' not in file.read_text() + (folder / "few/examples.json").read_text()
    assert "those within 0.2 points of it" in (folder / "planted-queries/leaderboard.md").read_text()
    assert "gave the stored scores" in cli("repeat few").words


def test_the_table_has_the_corpora_in_the_order_given_and_each_ones_seeds(cli, folder):
    for name, seeds in ("planted-short", 2), ("planted-skewed", 3):
        assert cli(f"--datasets {name} --models km,random --seeds {seeds} --out {name}").status == 0
    line = "report planted-short planted-skewed --datasets planted-skewed,planted-short --out both"
    assert cli(line).status == 0
    source = (folder / "both/tables/clustering-corpora-1-page.tex").read_text()
    assert re.findall(r"(planted-\w+)[^(&]*\([^)]*(\d) seeds\)", source) == [
        ("planted-skewed", "3"),
        ("planted-short", "2"),
    ]
