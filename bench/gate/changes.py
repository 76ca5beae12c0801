"""What moved between a baseline and a run."""

from collections.abc import Iterator
from math import isfinite, nan

import pandas as pd

from bench.analysis.per_corpus import CorpusStandings
from bench.analysis.standings import Standings
from bench.gate.baseline import Baseline, rounded_scores

FAILING = ("fell", "failed", "skipped", "missing", "not a number")
COLUMNS = [
    *("task", "dataset", "model", "baseline", "score", "change"),
    *("baseline_rank", "rank", "verdict", "allowed"),
]


def changes(
    baseline: Baseline, tasks: list[Standings], tolerance: float, *, allows_noise: bool = False
) -> pd.DataFrame:
    """A row for each model and corpus that is in either."""
    now: dict[tuple[str, str], CorpusStandings] = {
        (task.task, name): corpus for task in tasks for name, corpus in task.corpora.items()
    }
    then = {
        (task, name): corpus for task, corpora in baseline.tasks.items() for name, corpus in corpora.items()
    }

    def rows() -> Iterator[tuple[object, ...]]:
        for key in dict.fromkeys([*then, *now]):
            before = then[key].scores if key in then else {}
            after = rounded_scores(now[key]) if key in now else {}
            absent, sign = (now[key].missing, now[key].sign) if key in now else ({}, 1)
            for model in dict.fromkeys([*before, *after]):
                old, new = before.get(model, nan), after.get(model, nan)
                change = round(new - old, 4)
                limit = tolerance + allows_noise * then[key].noise.get(model, 0) if model in before else nan
                if model not in after:
                    verdict = absent.get(model, "missing")
                elif model not in before:
                    verdict = "new"
                elif not isfinite(change):
                    verdict = "not a number"
                else:
                    gain = sign * change
                    verdict = "fell" if gain < -limit else "improved" if gain > limit else "held"
                ranks = _rank(before, model, sign), _rank(after, model, sign)
                yield *key, model, old, new, change, *ranks, verdict, limit

    return pd.DataFrame(rows(), columns=COLUMNS)


def failing(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["verdict"].isin(FAILING)]


def _rank(scores: dict[str, float], model: str, sign: int) -> float:
    return (
        1 + sum(sign * (other - scores[model]) > 0 for other in scores.values()) if model in scores else nan
    )
