"""An outcome for every run: from the cache where it is there, and from a worker where it is not."""

from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from typing import Any

from bench.plan.pipeline import Pipeline
from bench.runner.features import FeatureStage
from bench.runner.grid import Run
from bench.scoring.contingency import encode
from bench.store.cache import Cache
from bench.store.digest import digest, is_plain
from bench.tasks.task import View
from bench.workers.dispatch import dispatcher
from bench.workers.messages import Dispatch, Inputs, Job, Outcome
from bench.workers.opened import are_unchanged

# Raise it when a change to the harness alters what a model is given or what is kept of its answer.
CACHE_VERSION = 4

Finished = tuple[int, Outcome, bool]


@dataclass(eq=False)
class _Work:
    """One fit, which serves the runs at ``positions`` and all that start from it."""

    run: Run
    view: View
    cache_key: str | None
    start: "_Work | None"
    outcome: Outcome | None
    positions: list[int] = field(default_factory=list)

    @property
    def needs_texts(self) -> bool:
        """A plug-in might read them without saying so. For the others, the worker is spared a copy."""
        return "texts" in self.run.pipeline.registered.uses or not self.run.pipeline.is_built_in

    @property
    def problem_key(self) -> str:
        return self.view.key + " with texts" * self.needs_texts


class Fitter(ExitStack):
    """Its workers are started when they are first needed, and end with it."""

    def __init__(self, cache: Cache, inputs: Inputs, jobs: int, scheduler: str | None = None) -> None:
        super().__init__()
        self._cache, self._inputs = cache, inputs
        self._workers = dispatcher(inputs, jobs, scheduler)
        self._dispatch: Dispatch | None = None
        self.features = FeatureStage(cache, jobs)

    def outcomes(
        self, runs: Sequence[Run], started: Callable[[Run], object] = id, ended: Callable[[Run], object] = id
    ) -> Generator[Finished, None, None]:
        """Each run's position, its outcome and whether that was cached, in the order that they come."""
        known: dict[Hashable, _Work] = {}
        for position, run in enumerate(runs):
            if run.skipped:
                yield position, Outcome("skipped", run.skipped), False
            elif (work := self._work(run, known)).outcome:
                yield position, work.outcome, work.outcome.status == "ok"
            else:
                work.positions.append(position)
        wanted = [work for work in known.values() if work.positions]
        starts = {work.start: None for work in wanted if work.start and not work.start.outcome}
        for work in [*starts, *wanted]:
            self._supply(work)
        # Every start is fitted once, before all the runs that share it.
        for round_ in (list(starts), [work for work in wanted if work not in starts]):
            for work, outcome in self._fitted(round_, started):
                ended(work.run)
                work.outcome = outcome if work in starts else None
                yield from ((position, outcome, False) for position in work.positions)

    def forget_problems(self) -> None:
        self.features.forget()
        self._inputs.problems.clear()

    def _work(self, run: Run, known: dict[Hashable, _Work]) -> _Work:
        view = self.features.view(run)
        start = self._work(first, known) if (first := run.start) else None
        key = _cache_key(run, view, start)
        identity = key or (run.pipeline, view.key, run.key._replace(purpose=""))
        if identity not in known:
            cached = self._cache.get(key)
            is_current = cached and are_unchanged(cached.opened)
            known[identity] = _Work(run, view, key, start, cached if is_current else None)
        return known[identity]

    def _supply(self, work: _Work) -> None:
        pipeline = work.run.pipeline
        assert pipeline.code
        self._inputs.models.setdefault(_name(work.run), (pipeline.code, pipeline.passed))
        if work.problem_key not in (problems := self._inputs.problems):
            whole = work.view.problem
            problems[work.problem_key] = whole if work.needs_texts else replace(whole, texts=None)

    def _fitted(
        self, round_: list[_Work], started: Callable[[Run], object]
    ) -> Iterator[tuple[_Work, Outcome]]:
        ready = []
        for work in round_:
            if work.start and (start := work.start.outcome) and start.status != "ok":
                reason = f"its start, {work.start.run.pipeline.name}: {start.reason}"
                yield work, replace(start, reason=reason, seconds=float("nan"))
            else:
                ready.append(work)
        if not ready:
            return
        self._dispatch = self._dispatch or self.enter_context(self._workers)
        with closing(self._dispatch([*map(_job, ready)], lambda at: started(ready[at].run))) as finished:
            for at, outcome in finished:
                work = ready[at]
                if outcome.status == "ok":
                    outcome = _with_earlier_stages(work, outcome)
                    self._cache.put(work.cache_key, replace(outcome, log=""))
                elif outcome.status == "error" and _may_lack_start(pipeline := work.run.pipeline):
                    hint = f"problem.start was None; for a start, name one, as in {pipeline.model}+graph"
                    outcome = replace(outcome, reason=f"{outcome.reason} ({hint})")
                yield work, outcome


def _may_lack_start(pipeline: Pipeline) -> bool:
    return pipeline.has_free_start and not (pipeline.first or pipeline.is_built_in)


def _cache_key(run: Run, view: View, start: _Work | None) -> str | None:
    """None where a change could go unseen, as in a function that is given as a parameter."""
    source, model, parameters = run.pipeline.code, run.pipeline.registered, run.pipeline.passed
    if source is None or source.digest is None or not is_plain(parameters) or (start and not start.cache_key):
        return None
    # A plug-in might read a count that it does not declare.
    counts = [count for name, count in run.counts.items() if name in {*run.pipeline.uses, *source.mentions}]
    stages = view.key, start and start.cache_key, run.pipeline.of_sentences, run.examples
    return digest(CACHE_VERSION, source.digest, model.task, model.name, parameters, stages, counts, run.seed)


def _name(run: Run) -> str:
    """One clusterer may be the start of several pipelines, with other parameters for each."""
    return f"{run.pipeline.name} {id(run.pipeline)}"


def _job(work: _Work) -> Job:
    run = work.run
    fields: dict[str, Any] = {**run.counts, "seed": run.seed}
    if (examples := run.examples) is not None:
        fields["examples"] = examples
    of_sentences: dict[str, Any] | None = {} if run.pipeline.of_sentences else None
    if work.start and work.start.outcome and (start := work.start.outcome.prediction):
        first, *others = (
            _from_zero(labels, run.n_clusters) for labels in (start.values, *start.alternatives)
        )
        fields |= {"start": first, "other_starts": tuple(others)}
        if run.pipeline.of_sentences:
            of_sentences = {"start": _from_zero(start.sentence_labels, run.n_topics), "other_starts": ()}
    return Job(_name(run), work.problem_key, fields, of_sentences)


def _from_zero(labels: Any, n_clusters: int) -> Any:
    return labels if 0 <= labels.min() <= labels.max() < n_clusters else encode(labels)


def _with_earlier_stages(work: _Work, outcome: Outcome) -> Outcome:
    """A shared stage's time and memory are charged to each pipeline that uses it."""
    if not (work.start and (start := work.start.outcome)):
        return replace(outcome, seconds=outcome.seconds + work.view.seconds)
    features = 0 if work.view is work.start.view else work.view.seconds
    seconds = outcome.seconds + start.seconds + features
    peak_mb = max(outcome.peak_mb, start.peak_mb)
    return replace(outcome, seconds=seconds, peak_mb=peak_mb, opened=outcome.opened | start.opened)
