"""The standings on one corpus: each model's mean, its interval, and who is not significantly behind."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from bench.report.comparisons import (
    ALL_PAIRS,
    Difference,
    as_table,
    compare,
    different_pairs,
    wins_ties_losses,
)
from bench.scoring.clustering import METRICS, Floats, Integers, contingency, encode
from bench.stats.bootstrap import RESAMPLES, Bootstrap, Estimate
from bench.stats.topics import intervals, permutation_p_values
from bench.store.runs import FAILURES, RUN_COLUMNS, StoredRun, run_column

K = TypeVar("K")

BATCH_CELLS = 5_000_000  # bounds the memory of a stack of resampled tables


@dataclass(frozen=True)
class CorpusStandings:
    """``scores`` has a row per model whose every headline run succeeded, best first.

    ``missing`` says of each other model whether it was skipped or failed. The mean of only those runs that
    survived would flatter it.
    """

    about: dict[str, Any]
    scores: pd.DataFrame
    missing: dict[str, str]
    tests: pd.DataFrame

    @property
    def is_too_small(self) -> bool:
        """Whether the test of all pairs could not have found any difference."""
        return bool(((self.tests["family"] == ALL_PAIRS) & (self.tests["verdict"] == "too few topics")).any())

    @property
    def tests_all_pairs(self) -> bool:
        return len(self.scores) > 1 and not self.is_too_small

    @property
    def top(self) -> list[str]:
        """The best model, and all that are not significantly worse."""
        return list(self.scores.index[self.scores["top"]])


def corpus_standings(run: StoredRun, task: str, dataset: str, rows: pd.DataFrame) -> CorpusStandings:
    """``rows`` are the corpus's headline rows."""
    about_task = run.manifest["tasks"][task]
    about = about_task["datasets"][dataset]
    metric = about["metric"]
    unfinished = rows[(rows["status"] != "ok") | rows[metric].isna()]
    missing = {
        str(model): "failed" if statuses.isin(FAILURES).any() else "skipped"
        for model, statuses in unfinished.groupby("model", sort=False)["status"]
    }
    rows = rows[~rows["model"].isin(missing)]
    numbers = ["seconds", *(name for name in rows if name not in RUN_COLUMNS)]
    scores = rows.groupby("model")[numbers].mean().astype(float)
    scores = scores.assign(score=scores[metric]).sort_values("score", ascending=False, kind="stable")
    if task == "clustering":
        groups = {model: rows[rows["model"] == model] for model in scores.index}
        found = estimates(groups, run.labels[dataset], metric, about.get("seeds", about_task["seeds"]))
        name, (bounds, compared) = "bootstrap", _by_bootstrap(found, about_task, about["documents"])
    else:
        name, (bounds, compared) = "permutation", _by_topic(rows, metric, about_task, scores.index)
    tests = as_table(compared, task=task, scope="corpus", dataset=dataset, metric=metric, test=name)
    different = different_pairs(tests)
    scores[["low", "high"]] = np.clip(np.reshape(bounds, (-1, 2)), -1 if metric in ("ami", "ari") else 0, 1)
    scores["top"] = np.array(
        [frozenset((scores.index[0], model)) not in different for model in scores.index], dtype=bool
    )
    return CorpusStandings(about, scores, missing, tests)


def estimates(
    groups: Mapping[K, pd.DataFrame], labels: pd.DataFrame, metric: str, n_seeds: int
) -> dict[K, Estimate]:
    """Each group holds the rows of one clusterer at one pair of counts. All get the same resamples."""
    classes = encode(labels["label"].to_numpy(dtype=str))
    bootstrap, found = Bootstrap(len(classes), n_seeds), {}
    ordered = {key: rows.sort_values("seed") for key, rows in groups.items()}
    runs = [
        labels[run_column(*run)].to_numpy()
        for rows in ordered.values()
        for run in rows[["model", "n_clusters", "n_topics", "seed"]].itertuples(index=False)
    ]
    resampled = _resampled(classes, runs, bootstrap, metric)
    for key, rows in ordered.items():
        own, resampled = np.split(resampled, [len(rows)])
        found[key] = bootstrap.estimate(rows[metric].to_numpy(), own)
    return found


def _by_bootstrap(
    found: dict[str, Estimate], about: dict[str, Any], n_documents: int
) -> tuple[Any, list[dict[str, Any]]]:
    def test(a: str, b: str) -> Difference:
        gap = found[a] - found[b]
        return Difference(gap.mean, gap.p_value(), gap.mean)

    return [each.interval() for each in found.values()], compare(list(found), test, about, n_documents)


def _resampled(classes: Integers, runs: list[Integers], bootstrap: Bootstrap, metric: str) -> Floats:
    """Runs × resamples."""
    widest = (classes.max() + 1) * max((len(np.unique(run)) for run in runs), default=1)
    step = max(1, BATCH_CELLS // max(widest, len(classes)))
    scores = np.empty((len(runs), RESAMPLES))
    for start in range(0, RESAMPLES, step):
        weights = bootstrap.weights[:, start : start + step].astype(np.float32, order="C")
        for row, run in zip(scores, runs, strict=True):
            row[start : start + step] = METRICS[metric](contingency(classes, run, weights))
    return scores


def _by_topic(
    rows: pd.DataFrame, metric: str, about: dict[str, Any], models: pd.Index
) -> tuple[Any, list[dict[str, Any]]]:
    if models.empty:
        return [], []
    table = rows.pivot_table(index="item", columns="model", values=metric)[models].to_numpy()
    gaps = table[:, :, None] - table[:, None, :]
    p_values = permutation_p_values(gaps.reshape(len(table), -1)).reshape(gaps.shape[1:])

    def test(a: str, b: str) -> Difference:
        first, second = map(list(models).index, (a, b))
        gap = gaps[:, first, second]
        return Difference(gap.mean(), p_values[first, second], gap.mean(), None, *wins_ties_losses(gap))

    bounds = intervals(table).T if len(table) > 1 else np.full((len(models), 2), np.nan)
    return bounds, compare(list(models), test, about, len(table), "topics")
