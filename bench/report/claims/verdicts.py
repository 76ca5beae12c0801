"""From the evidence to a verdict on each claim."""

from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from scipy.stats import binomtest

from bench.readers.messages import counted
from bench.report.blocks import listed
from bench.report.claims.evidence import Evidence
from bench.stats import ALPHA
from bench.stats.holm import holm
from bench.stats.ranks import units_needed
from bench.stats.topics import TopicScores
from bench.suites.study import Claim

HOLDS, NOT_SIGNIFICANT, REVERSED, NOT_TESTABLE = "holds", "not significant", "reversed", "not testable"


@dataclass(frozen=True)
class Comparison:
    """The claim needs ``effect`` to be above ``null``. ``detail`` breaks the effect down."""

    subject: str
    metric: str
    test: str
    effect: float
    low: float
    high: float
    null: float
    p_value: float
    detail: str
    p_holm: float = 1.0

    @property
    def verdict(self) -> str:
        return NOT_SIGNIFICANT if self.p_holm > ALPHA else HOLDS if self.effect > self.null else REVERSED


@dataclass(frozen=True)
class Finding:
    """``remark`` says what was missing."""

    reading: str
    verdict: str
    remark: str = ""
    comparisons: list[Comparison] = field(default_factory=list)


def judge(claim: Claim, evidence: Evidence) -> Finding:
    if claim.untestable:
        return Finding(evidence.reading, NOT_TESTABLE, claim.untestable)
    wanted = claim.datasets or evidence.experiment.datasets
    datasets = evidence.present(wanted)
    absent = [name for name in wanted if name not in datasets]
    remarks = [f"Not in this run: {listed(absent)}."] * bool(absent)
    if not datasets:
        return Finding(evidence.reading, NOT_TESTABLE, remarks[0])
    found, lacking = _differences(claim, evidence, datasets) if claim.beats else _share(claim, evidence)
    corrected = holm([each.p_value for each in found])
    found = [replace(each, p_holm=float(p)) for each, p in zip(found, corrected, strict=True)]
    verdict = _overall([each.verdict for each in found], claim.most) if found else NOT_TESTABLE
    return Finding(evidence.reading, verdict, " ".join(remarks + lacking), found)


def _overall(verdicts: list[str], most: bool) -> str:
    """A claim about all of its comparisons falls with one of them; one about most needs a majority."""
    majority = len(verdicts) // 2 + 1
    if verdicts.count(REVERSED) >= (majority if most else 1):
        return REVERSED
    return HOLDS if verdicts.count(HOLDS) >= (majority if most else len(verdicts)) else NOT_SIGNIFICANT


def _share(claim: Claim, evidence: Evidence) -> tuple[list[Comparison], list[str]]:
    (name,), (dataset,) = claim.models, evidence.experiment.datasets
    perfect, n = evidence.perfect_starts(name, dataset)
    if n < units_needed(1):
        return [], [f"{evidence.title(name)} has {counted(n, 'start')}; a test needs {units_needed(1)}."]
    count, outcome = (perfect, "right") if claim.finds else (n - perfect, "wrong")
    test = binomtest(count, n)
    low, high = test.proportion_ci(1 - ALPHA)
    names = evidence.title(name), f"share {outcome}", "exact binomial test against one half"
    return [Comparison(*names, count / n, low, high, 0.5, float(test.pvalue), f"{count} of {n} starts")], []


def _differences(claim: Claim, evidence: Evidence, datasets: list[str]) -> tuple[list[Comparison], list[str]]:
    """The corpora are fixed and not a sample, so the pooled test speaks of these corpora only."""
    planned = list(product(claim.pairs, claim.metrics or evidence.experiment.metrics))
    found, lacking = [], []
    for pair, metric in planned:
        subject = " − ".join(map(evidence.title, pair))
        gaps = {name: _gaps(evidence, pair, name, metric) for name in datasets}
        if not all(gaps.values()):
            lacking.append(f"Runs are missing for {subject}.")
            continue
        kind = type(gaps[datasets[0]][0])
        by_corpus = {name: kind.averaged(each) for name, each in gaps.items()}
        pooled = kind.pooled(list(by_corpus.values()))
        is_by_topic = isinstance(pooled, TopicScores)
        if is_by_topic and len(pooled) < (needed := units_needed(len(planned))):
            return [], [f"The data has {counted(len(pooled), 'topic')}; the test needs {needed}."]
        detail = ", ".join(f"{name} {each.mean:+.3f}" for name, each in by_corpus.items())
        if len(cells := [gap.mean for each in gaps.values() for gap in each]) > len(datasets):
            detail += f"; ahead at {sum(gap > 0 for gap in cells)} of {len(cells)} counts"
        test = (
            f"paired permutation test over {len(pooled)} topics"
            if is_by_topic
            else "paired bootstrap of documents and seeds, averaged over the corpora"
        )
        names = subject, evidence.metric_name(metric, *datasets), test
        (low, high), p_value = pooled.interval(), pooled.p_value(null=-claim.margin)
        found.append(Comparison(*names, pooled.mean, low, high, -claim.margin, p_value, detail))
    return found, list(dict.fromkeys(lacking))


def _gaps(evidence: Evidence, pair: tuple[str, str], dataset: str, metric: str) -> list[Any]:
    """The first model less the second, at each count that both have."""
    first, second = (evidence.curve(name, dataset, metric, for_test=True) for name in pair)
    counts = [count for count in first | second if count is not None]
    if not counts:
        return [first[None] - second[None]] if first and second else []
    sides = [[curve.get(count, curve.get(None)) for curve in (first, second)] for count in counts]
    gaps = [a - b for a, b in sides if a is not None and b is not None]
    return gaps if len(gaps) > 1 else []  # one count says nothing of a sweep
