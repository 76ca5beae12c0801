"""The first screen in the terminal."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bench.analysis.findings import Findings
from bench.documents.screen import first_screen
from bench.report.terminal import plain_console, show


def crowd(stored, n_corpora, n_models):
    """Built-in models, each a little worse than the last, with a user's model last and one that fails."""
    random, names = np.random.default_rng(0), [f"a model with a long name {at}" for at in range(n_models)]
    scores = {
        f"c{corpus}": {name: random.normal(0.5 - at / 200, 0.03, 3) for at, name in enumerate(names)}
        | {"mine": [0.1] * 3, "broken": ["error"] * 3}
        for corpus in range(n_corpora)
    }
    run = stored(scores)
    about = run.manifest.tasks["summarization"]
    about.models.update({name: about.models[name].model_copy(update={"is_built_in": True}) for name in names})
    about.absent.update(dict.fromkeys("xyz", ""))
    return Findings(run)


@pytest.mark.parametrize(("n_corpora", "n_models", "n_tasks"), [(29, 9, 1), (2, 36, 1), (2, 21, 2)])
def test_it_fits_35_lines_of_80_columns_and_keeps_what_matters(stored, capsys, n_corpora, n_models, n_tasks):
    findings = crowd(stored, n_corpora, n_models)
    findings.tasks *= n_tasks
    show(first_screen(findings), plain_console())
    text = capsys.readouterr().out
    lines = text.splitlines()
    assert len(lines) <= 35
    assert max(map(len, lines)) <= 80
    assert sum(line.split()[:2] == [str(n_models + 1), "mine"] for line in lines) == n_tasks
    assert ("the report has all" in text) == (n_models > 9)
    assert all(words in text for words in ("Best: a model", "runs failed, of broken", "--download fetches"))


@pytest.mark.in_process
def test_a_model_that_finds_the_count_is_named_if_it_is_the_best_of_all(cli, plugin):
    name = plugin('free = clusterer("free", finds_count=True)(lambda problem: np.arange(36) % 3)')
    done = cli(f"--data tickets.csv --plugin {name} --models random,free --seeds 2 --jobs 1")
    assert "But free, which chose its own clusters, is ahead by AMI (NMI less chance): 1.000" in done.words


@pytest.mark.in_process
def test_what_was_asked_for_gets_a_sentence_and_all_pipelines_one_table(cli, plugin):
    name = plugin("""
        @clusterer("m", space={"k": [1, 3]})
        def m(problem, k=1):
            return np.arange(problem.X.shape[0]) % k
    """)
    line = f"--data tickets.csv --plugin {name} --seeds 2 --clusters true --jobs 1 --out out --models"
    done = cli(f"{line} m,random --grid m.k=1,3 --sizes 18,36")
    assert "In the grid of m, NMI goes from 0.000 (k=1) to 1.000 (k=3)" in done.words
    assert "Seconds per fit, from 18 to 36 documents of tickets:" in done.words
    assert "m: Parameters: k=1." in Path("out/leaderboard.md").read_text("utf-8")
    done = cli(f"{line} m --tune 2")
    assert "Clustering: 2 models on tickets" in done.words
    assert "Tuning with 2 trials" in done.words
    done = cli(f"{line} km,plsa --starts own,graph")
    assert "Clustering: 4 models on tickets" in done.words
    assert "The graph start clearly helps" in done.words
    assert set(pd.read_csv("out/significance.csv")["scope"]) == {"corpus", "these corpora", "across corpora"}
    assert "## What the graph start adds" in Path("out/leaderboard.md").read_text("utf-8")
