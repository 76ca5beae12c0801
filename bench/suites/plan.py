"""A suite and its options, resolved into who runs on what. Every mistyped name is found here."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from bench.contracts import Budget, InputError, Model, Task
from bench.contracts.errors import unknown
from bench.registry.catalogue import Catalogue
from bench.scoring import METRIC_NAMES
from bench.suites import contenders as entrants
from bench.suites import corpora
from bench.suites.contenders import Contender
from bench.suites.corpora import Venue
from bench.suites.options import Options, TextOptions
from bench.suites.study import Study
from bench.suites.study_checks import check_study
from bench.suites.suite import ClusterCount, Section, Suite, load_suite
from bench.text.settings import TextSettings

T = TypeVar("T")


@dataclass(frozen=True)
class TaskPlan:
    """``clusters`` and ``topics`` are counts that the user asked for; they replace the suite's sweep."""

    task: Task
    section: Section
    contenders: list[Contender]
    venues: list[Venue]
    named: Collection[str]
    against: str | None
    family: list[str]
    clusters: Sequence[ClusterCount] = ()
    topics: Sequence[int] = ()
    budget: Budget | None = None


@dataclass(frozen=True)
class Plan:
    name: str
    title: str
    tasks: list[TaskPlan]
    study: Study | None = None


def make_plan(options: Options) -> Plan:
    own = {name: corpora.task_of(source) for name, source in options.data.items()}
    name = options.suite or next(iter(own.values()), "clustering")
    suite = load_suite(name)
    if len(set(own.values())) > len(suite.sections):
        kinds = ", ".join(f"{name} is for {task}" for name, task in own.items())
        raise InputError(f"Run each task's data by itself: {kinds}.")
    catalogue = Catalogue([*suite.plugins, *options.plugin])
    if suite.study:
        check_study(suite.study, suite, catalogue, options)
    venues = {task: found for task, found in _venues(suite, catalogue, options, own).items() if found}
    contenders = entrants.with_parameters(_contenders(suite, list(venues), catalogue, options), options.set)
    tasks = [
        _task_plan(task, suite.sections[task], listed, venues[task], options)
        for task, listed in contenders.items()
        if listed
    ]
    if not (tasks := [each for each in tasks if each.venues]):
        raise InputError("Nothing to run: no task of this suite has both a model and a corpus.")
    if options.against and not any(each.against for each in tasks):
        raise unknown(
            "model in --against", options.against, [c.name for each in tasks for c in each.contenders]
        )
    metrics = [metric for each in tasks for metric in METRIC_NAMES[each.task]]
    if options.metric and options.metric not in metrics:
        raise unknown("metric", options.metric, metrics)
    return Plan(Path(name).stem, suite.title, tasks, suite.study)


def text_settings(section: Section, options: TextOptions) -> TextSettings:
    return replace(
        section.text, **options.model_dump(include={"language", "stem", "max_terms"}, exclude_none=True)
    )


def _venues(
    suite: Suite, catalogue: Catalogue, options: Options, own: dict[str, Task]
) -> dict[Task, list[Venue]]:
    def find(task: Task, name: str) -> Venue:
        return corpora.registered(task, name, suite.sections[task], catalogue, options)

    if options.datasets or own:
        venues = _wherever_known(options.datasets or [], list(suite.sections), find)
    else:
        venues = {
            task: [find(task, name) for name in corpora.default_names(task, section, catalogue)]
            for task, section in suite.sections.items()
        }
    for name, task in own.items():
        if name in (options.datasets or ()):
            raise InputError(f"Your data has the same name as the corpus {name}; rename the file.")
        # A suite with one task reads the data as its own kind, so that the reader can say what is missing.
        fitting = task if task in venues else next(iter(venues))
        venues[fitting].append(corpora.own_data(fitting, name, suite.sections[fitting], catalogue, options))
    return venues


def _contenders(
    suite: Suite, tasks: list[Task], catalogue: Catalogue, options: Options
) -> dict[Task, list[Contender]]:
    def find(task: Task, wanted: str | Model) -> Contender:
        if isinstance(wanted, Model) and wanted.task != task:
            raise InputError(f"{wanted.name} is a {wanted.task} model, but this run is about {task}.")
        return entrants.contender(task, wanted, suite.sections[task], catalogue)

    for task in tasks:  # a mistake in a part of the file that is not used now would otherwise go unseen
        section = suite.sections[task]
        per_corpus = [name for each in section.corpus.values() for name in each.models or ()]
        for name in filter(None, [section.against, *section.references, *section.model, *per_corpus]):
            if name not in options.outputs:
                find(task, name)
        if section.against and section.against not in [
            *entrants.default_names(task, section, catalogue),
            *options.outputs,
        ]:
            raise InputError(
                f"The suite tests {section.against} against the others, but it is not among its models."
            )
    if options.models:
        found = _wherever_known(options.models, tasks, find)
    else:
        found = {
            task: [find(task, name) for name in entrants.default_names(task, suite.sections[task], catalogue)]
            for task in tasks
        }
    for task, listed in found.items():
        listed += [entrants.made_elsewhere(task, name, path) for name, path in options.outputs.items()]
    return {task: entrants.distinct(listed) for task, listed in found.items()}


def _wherever_known(
    names: Sequence[Any], tasks: list[Task], find: Callable[[Task, Any], T]
) -> dict[Task, list[T]]:
    """Each name goes to the tasks that know it, and must be known to one."""
    found: dict[Task, list[T]] = {task: [] for task in tasks}
    for name in names:
        errors = []
        for task in tasks:
            try:
                found[task].append(find(task, name))
            except InputError as error:
                errors.append(str(error))
        if len(errors) == len(tasks):
            raise InputError("\n".join(dict.fromkeys(errors)))
    return found


def _task_plan(
    task: Task, section: Section, contenders: list[Contender], venues: list[Venue], options: Options
) -> TaskPlan:
    metric = options.metric if options.metric in METRIC_NAMES[task] else None
    text = text_settings(section, options)
    rouge = options.rouge or section.rouge or ("perl" if text.language == "en" else "unicode")
    changes = {
        "text": text,
        "seeds": options.seeds,
        "rouge": rouge,
        "drop_duplicates": options.drop_duplicates,
    }
    section = section.model_copy(update={key: value for key, value in changes.items() if value})
    settled = []
    for venue in venues:
        settings = venue.settings
        chosen = metric or settings.metric or section.metric
        if chosen not in METRIC_NAMES[task]:
            raise unknown("metric", chosen, METRIC_NAMES[task])
        entered = [each.name for each in contenders]
        admitted = [
            each.name for each in contenders if each.outputs or each.name in (settings.models or entered)
        ]
        if not admitted and venue.dataset.name not in (options.datasets or ()):
            continue
        update = {
            "models": admitted or entered,
            "metric": chosen,
            "seeds": options.seeds or settings.seeds or section.seeds,
            "sweep": settings.sweep or section.sweep,
            "sample": options.sample or settings.sample,
            "clusters": settings.clusters or section.clusters,
            "topics": settings.topics or section.topics,
        }
        settled.append(replace(venue, settings=settings.model_copy(update=update)))
    wanted = options.against or section.against or ""
    against = next((each.name for each in contenders if entrants.is_called(each, wanted)), None)
    left_out = [against] if options.against else [against, *section.references]
    return TaskPlan(
        task=task,
        section=section,
        contenders=contenders,
        venues=settled,
        named=options.datasets or section.datasets or (),
        against=against,
        family=[each.name for each in contenders if against and each.name not in left_out],
        clusters=options.clusters or (),
        topics=options.topics or (),
        budget=options.budget,
    )
