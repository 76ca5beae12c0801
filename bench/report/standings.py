"""All that is computed from a stored run. It needs neither the corpora nor the models."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from bench.report.across import Ranking, rankings
from bench.report.per_corpus import CorpusStandings, corpus_standings
from bench.scoring import METRIC_NAMES
from bench.store.runs import StoredRun


@dataclass(frozen=True)
class Standings:
    """One task's standings. ``about`` is its part of the manifest, and ``rows`` its part of the results."""

    task: str
    about: dict[str, Any]
    rows: pd.DataFrame
    corpora: dict[str, CorpusStandings]
    rankings: list[Ranking]

    def title(self, model: str) -> str:
        return str(self.about["models"].get(model, {}).get("title", model))

    def corpus_title(self, name: str) -> str:
        return name + " (synthetic)" if self.corpora[name].about["synthetic"] else name

    @property
    def models(self) -> list[str]:
        """All of them: first the ranked ones, best first."""
        ranked = [model for ranking in self.rankings for model in ranking.table.index]
        return list(dict.fromkeys([*ranked, *self.about["models"]]))

    def tests_of(self, ranking: Ranking) -> pd.DataFrame:
        """On a single corpus, that corpus's own tests stand in for the tests across corpora."""
        return ranking.tests if len(ranking.datasets) > 1 else self.corpora[ranking.datasets[0]].tests

    def metric_name(self, *datasets: str) -> str:
        """The name of the score on these corpora, such as "NMI" or "ROUGE-2 F or recall"."""
        first, *others = sorted(
            {METRIC_NAMES[self.task][self.corpora[name].about["metric"]] for name in datasets}
        )
        return " or ".join([first, *(name.removeprefix(first.split()[0] + " ") for name in others)])


def standings(run: StoredRun) -> list[Standings]:
    found = []
    for task, about in run.manifest["tasks"].items():
        rows = run.results[run.results["task"] == task]
        headline = rows[rows["headline"]]
        corpora = {
            name: corpus_standings(run, task, name, headline[headline["dataset"] == name])
            for name in about["datasets"]
        }
        found.append(Standings(task, about, rows, corpora, rankings(task, about, corpora)))
    return found


def significance(tasks: list[Standings]) -> pd.DataFrame:
    parts: list[pd.DataFrame] = []
    for task in tasks:
        parts += [each.tests for each in task.rankings] + [each.tests for each in task.corpora.values()]
    return pd.concat([part for part in parts if not part.empty] or parts, ignore_index=True)


def leaderboard(tasks: list[Standings]) -> pd.DataFrame:
    """Each task's main ranking."""
    return _stacked({(each.task,): each.rankings[0].table for each in tasks if each.rankings}, ["task"])


def per_corpus(tasks: list[Standings]) -> pd.DataFrame:
    tables = {(task.task, name): each.scores for task in tasks for name, each in task.corpora.items()}
    return _stacked(tables, ["task", "dataset"])


def _stacked(tables: dict[Any, pd.DataFrame], keys: list[str]) -> pd.DataFrame:
    if not tables:
        return pd.DataFrame(columns=[*keys, "model", "score"])
    stacked: pd.DataFrame = pd.concat(tables, names=[*keys, "model"])
    return stacked.dropna(axis=1, how="all").reset_index()
