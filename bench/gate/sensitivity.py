"""What a baseline's scores can show: how far the seeds move them, and whether they are above chance."""

from collections.abc import Iterable
from math import sqrt
from statistics import fmean

import numpy as np

from bench.analysis.standings import Standings
from bench.scoring.truth import Truth
from bench.store.columns import BUILT_IN

STANDARD_ERRORS = 3
DRAWS = 50


def seed_noise(standings: Standings) -> dict[str, dict[str, float]]:
    """By corpus and model: how far apart the means of two runs may be that differ only in their seeds.

    A few seeds can agree by luck, so a model's variance on a corpus is at least its mean over the corpora.
    """
    rows = standings.rows[standings.rows["headline"] & (standings.rows["status"] == "ok")]
    variances: dict[str, dict[str, float]] = {}
    for (name, model), runs in rows.groupby(["dataset", "model"]):
        means = runs.groupby("seed")[standings.about.datasets[str(name)].metric].mean().dropna()
        if len(means) > 1:
            variances.setdefault(str(model), {})[str(name)] = 2 * float(np.var(means, ddof=1)) / len(means)
    noise: dict[str, dict[str, float]] = {name: {} for name in standings.corpora}
    for model, by_corpus in variances.items():
        for name, variance in by_corpus.items():
            if amount := round(STANDARD_ERRORS * sqrt(max(variance, fmean(by_corpus.values()))), 4):
                noise[name][model] = amount
    return noise


def allowance(limits: Iterable[float], tolerance: float) -> str:
    """In words, since a model that varies between seeds may fall far more than the tolerance."""
    if (most := max(limits, default=tolerance)) <= tolerance:
        return f"A score may fall by {tolerance:g}."
    return (
        f"A score may fall by up to {most:.3f}: {tolerance:g}, plus what other seeds could change. "
        "To narrow that, save the baseline with more --seeds, or give an exact --tolerance."
    )


def chance(standings: Standings, corpus: str) -> float:
    """The score that random labels stay below nine times in ten; −∞ for a metric where that is not known."""
    about = standings.about.datasets[corpus]
    metric = BUILT_IN[standings.task].get(about.metric)
    if not (about.classes and metric and metric.of_tables):
        return -np.inf
    table, random = standings.run.labels[corpus], np.random.RandomState(0)
    truth, count = Truth(table), about.sentence_classes or about.n_clusters
    draws = (random.permutation(len(table)) % count for _ in range(DRAWS))
    return float(np.quantile([truth.score(metric, labels) for labels in draws], 0.9))
