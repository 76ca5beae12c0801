"""The runs to make on one corpus: items × models × counts × seeds."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from bench.contracts import InputError, Model, Problem
from bench.runner.prepared import Item, Prepared
from bench.suites.contenders import Contender
from bench.suites.corpora import Venue
from bench.suites.plan import TaskPlan
from bench.suites.suite import ClusterCount

MAX_RUNS = 500_000


@dataclass(frozen=True, slots=True)
class Run:
    """A model that does not use a count is given its headline value, and is not swept over it."""

    item: Item
    contender: Contender
    n_clusters: int
    n_topics: int
    seed: int
    headline: bool
    skipped: str = ""

    @property
    def counts(self) -> tuple[int | None, int | None]:
        """``n_clusters`` and ``n_topics``, each None if the model does not use it."""
        uses = self.contender.model.uses
        return (
            self.n_clusters if "n_clusters" in uses else None,
            self.n_topics if "n_topics" in uses else None,
        )


def headline_counts(plan: TaskPlan, venue: Venue, prepared: Prepared) -> tuple[int, int]:
    """The counts that are ranked, fixed in advance: the suite's if they are run at all, or else the first."""
    assert venue.settings.clusters
    assert venue.settings.topics
    clusters, topics = _number(venue.settings.clusters, prepared), venue.settings.topics
    asked = [_number(each, prepared) for each in plan.clusters]
    return (
        asked[0] if asked and clusters not in asked else clusters,
        plan.topics[0] if plan.topics and topics not in plan.topics else topics,
    )


def runs(plan: TaskPlan, venue: Venue, prepared: Prepared, planned: int) -> Iterator[Run]:
    """``planned`` counts the runs on the corpora before this one."""
    headline = clusters, topics = headline_counts(plan, venue, prepared)
    asked = list(
        product([_number(each, prepared) for each in plan.clusters] or [clusters], plan.topics or [topics])
    )
    n_documents = prepared.facts["documents"] if plan.task == "clustering" else float("inf")
    if (most := max(count for count, _ in asked)) > n_documents:
        raise InputError(f"{venue.dataset.name} has {n_documents} documents, too few for {most} clusters.")
    sweep, grids = venue.settings.sweep, {}
    assert sweep
    assert venue.settings.seeds
    swept = [
        (k, t)
        for t in [topics, *sweep.topics]
        for k in [clusters, *(_number(each, prepared) for each in sweep.clusters)]
        if sweep.crossed or k == clusters or t == topics
    ]
    for contender in (each for each in plan.contenders if each.name in (venue.settings.models or ())):
        model = contender.model
        is_swept = not (plan.clusters or plan.topics or contender.name in plan.section.references)
        counts = dict.fromkeys(
            (k if "n_clusters" in model.uses else clusters, t if "n_topics" in model.uses else topics)
            for k, t in ([headline] if contender.outputs else asked + swept * is_swept)
        )
        grids[contender] = counts, 1 if model.deterministic else venue.settings.seeds
    if (
        planned + len(prepared.items) * sum(len(counts) * seeds for counts, seeds in grids.values())
        > MAX_RUNS
    ):
        raise InputError(
            f"The grid has more than {MAX_RUNS:,} runs. Use fewer seeds, counts, models or corpora."
        )
    for item, (contender, (counts, seeds)) in product(prepared.items, grids.items()):
        lacking = obstacle(contender.model, item.whole.problem)
        for (k, t), seed in product(counts, range(seeds)):
            too_many = f"{k} clusters are more than the {n_documents} documents" if k > n_documents else ""
            yield Run(item, contender, k, t, seed, (k, t) == headline, lacking or too_many)


def obstacle(model: Model, problem: Problem) -> str:
    """Why the model cannot run on this problem, if it cannot."""
    if model.requires and (missing := model.requires.missing()):
        return f"needs {', '.join(missing)}: {model.requires.install}"
    for name in ("sentences", "texts"):
        if name in model.uses and getattr(problem, name) is None:
            return f"needs {name}, and this corpus is only a matrix"
    return "needs a query" if "query" in model.uses and not problem.query else ""


def _number(count: ClusterCount, prepared: Prepared) -> int:
    if count != "true":
        return count
    if "classes" not in prepared.facts:
        raise InputError("Summarization topics have no classes, so --clusters takes only numbers.")
    return int(prepared.facts["classes"])
