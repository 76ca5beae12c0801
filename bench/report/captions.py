"""What captions say of the samples, the seeds and the tests."""

from collections.abc import Sequence

from bench.analysis.across import Ranking
from bench.analysis.resampling import resamples_documents
from bench.analysis.standings import Standings
from bench.stats.decisions import EQUIVALENT, UNDECIDED
from bench.store.manifest import TaskInfo
from bench.wording import corpora, counted, listed

MARKS = {EQUIVALENT: "†", UNDECIDED: "‡"}
NEW_TEST = (
    "Decisions for new corpora take each corpus as one observation. A t test and a sign test must both "
    "reject, at 1% with Holm's correction."
)
MOST_NAMED = 6


def basis(standings: Standings, datasets: Sequence[str], seeds: int | None = None) -> str:
    """As in "13 corpora of 210 to 1,000 documents, 5 of them sampled, with 5 seeds"."""
    abouts = [standings.about.datasets[name] for name in datasets]
    unit = "topic" if abouts[0].topics else "document"
    sizes = [about.topics or about.documents for about in abouts]
    draws = [seeds or about.seeds for about in abouts]
    if len(datasets) > MOST_NAMED:
        samples = sum(about.is_sample for about in abouts)
        sampled = f", {samples} of them sampled" if samples else ""
        return f"{corpora(len(datasets))} of {_range(sizes, unit)}{sampled}, with {_range(draws, 'seed')}"
    differ = len(set(draws)) > 1
    where = [
        f"{standings.corpus_name(name)} ({'a sample of ' * about.is_sample}{counted(size, unit)}"
        + (f", {counted(count, 'seed')})" if differ else ")")
        for name, about, size, count in zip(datasets, abouts, sizes, draws, strict=True)
    ]
    return listed(where) + ("" if differ else f", with {counted(draws[0], 'seed')}")


def whose_runs(about: TaskInfo) -> str:
    """Empty unless the run has the published field."""
    if not (releases := sorted({model.published for model in about.models.values()} - {""})):
        return ""
    theirs = f"the published runs of biplsas-bench {listed(releases)}, on the same samples and seeds"
    own = [model.title for model in about.models.values() if not model.published]
    return f"All rows{f' but {listed(own)}' if own else ''} are {theirs}."


def means(standings: Standings, ranking: Ranking) -> str:
    lower = "" if ranking.metric.higher_is_better else " Lower is better."
    return f"Mean {ranking.metric.title} on {basis(standings, ranking.datasets)}.{lower}"


def what_was_seen(about: TaskInfo) -> str:
    """Empty unless the run was guided."""
    if not (given := about.examples):
        return ""
    amount = f"{given.documents:.0%}" if isinstance(given.documents, float) else f"up to {given.documents:,}"
    return (
        "Every model saw the texts of a training part and a test part. Those with examples also saw the "
        f"labels of {amount} of the training texts in {given.classes:.0%} of the classes. "
        "Only the test part is scored."
    )


def decided_by(standings: Standings) -> str:
    if standings.about.rouge:
        test = "paired t tests over topics (permutation tests on a single corpus)"
    else:
        has_documents = resamples_documents(standings.task, standings.about.measure)
        drawn = "documents and seeds" if has_documents else "seeds"
        test = f"a paired bootstrap of {drawn}"
    return f"Decisions on these corpora come from {test}, at 5% with Holm's correction."


def marks_meaning(standings: Standings, scale: float = 1) -> str:
    margin = f"{scale * standings.about.equivalent_within:g}"
    if scale == 100:
        margin += " point" if margin == "1" else " points"
    return (
        f"Among the models that ran, {MARKS[EQUIVALENT]} marks the best and those within {margin} of it, and "
        f"{MARKS[UNDECIDED]} those whose gap may be chance."
    )


def digits(standings: Standings) -> int:
    """For a difference, a digit more than the margin has."""
    return 4 if standings.about.equivalent_within < 0.01 else 3


def difference_form(standings: Standings) -> str:
    return f"+z.{digits(standings)}f"


def _range(counts: Sequence[int], unit: str) -> str:
    most = counted(max(counts), unit)
    return most if min(counts) == max(counts) else f"{min(counts):,} to {most}"
