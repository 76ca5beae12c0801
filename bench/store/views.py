"""A stored run as it would be with fewer models or corpora, or with another way to rank them."""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

import pandas as pd

from bench.contracts import InputError, TaskName
from bench.contracts.errors import unknown
from bench.store.keys import ORACLE, RunKey
from bench.store.manifest import PipelineInfo, TaskInfo
from bench.store.runs import Examples, StoredRun, prediction_file
from bench.wording import first_few

_RUN_AGAIN = "Run it again with that option; the fits come from the cache."


def narrowed(
    run: StoredRun,
    keeps: Callable[[TaskName, str, PipelineInfo], bool],
    corpora: Collection[str] | None = None,
) -> StoredRun:
    """With only some pipelines and their untuned twins, on these corpora in their order, or on all.

    ``keeps`` is given a task, an id and its pipeline.
    """
    rows, tasks = run.results, {}
    for task, about in run.manifest.tasks.items():
        names = {name for name, pipeline in about.models.items() if keeps(task, name, pipeline)}
        names |= {about.models[name].untuned for name in names}
        asked = about.datasets if corpora is None else corpora
        wanted = about.datasets.keys() & asked
        if about.trials and wanted and wanted != about.datasets.keys():
            lacking = first_few(sorted(about.datasets.keys() - wanted))
            raise InputError(
                f"The stored run was tuned on all its corpora, so it needs these too: {lacking}."
            )
        wanted &= set(rows.loc[(rows["task"] == task) & rows["model"].isin(names), "dataset"])
        is_wanted = rows["model"].isin([*names, ORACLE]) & rows["dataset"].isin(wanted)
        rows = rows[(rows["task"] != task) | is_wanted]
        if wanted:
            tasks[task] = _only(about, names, [name for name in asked if name in wanted])
    labels = {}
    for name, table in run.labels.items():
        if columns := {key.column for key in RunKey.of(rows[rows["dataset"] == name])}:
            labels[name] = table.drop(columns=table.select_dtypes("number").columns.difference([*columns]))
    left, examples = _models_by_corpus(rows), Examples()
    for name, models in left.items():
        if words := run.examples.clustering.get(name):
            examples.clustering[name] = {model: top for model, top in words.items() if model in models}
        if topic := run.examples.summarization.get(name):
            summaries = {model: text for model, text in topic.summaries.items() if model in models}
            examples.summarization[name] = topic.model_copy(update={"summaries": summaries})
        if quoted := run.examples.documents.get(name):
            examples.documents[name] = quoted
    run = replace(run, results=rows.reset_index(drop=True), labels=labels, examples=examples)
    return run.with_manifest(tasks=tasks, runs=len(rows))


def files_of(run: StoredRun, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Without the summaries of models and corpora that the run no longer has."""
    kept = {name: text for name, text in files.items() if not name.startswith("predictions/")}
    for corpus, models in _models_by_corpus(run.results).items():
        if text := files.get(name := prediction_file(corpus, ".jsonl")):
            lines = text.splitlines(keepends=True)
            kept[name] = b"".join(line for line in lines if json.loads(line)["model"] in models)
    return kept


def _models_by_corpus(rows: pd.DataFrame) -> dict[str, set[str]]:
    return {str(name): set(models) for name, models in rows.groupby("dataset", sort=False)["model"]}


def _only(about: TaskInfo, models: Collection[str], corpora: Collection[str]) -> TaskInfo:
    pipelines = {name: pipeline for name, pipeline in about.models.items() if name in models}
    used = {pipeline.features for pipeline in pipelines.values()}
    changes = {
        "models": pipelines,
        "datasets": {name: about.datasets[name] for name in corpora},
        "features": {name: kind for name, kind in about.features.items() if name in used},
    }
    lost = {key: None for key in ("against", "chosen_against") if getattr(about, key) not in models}
    return about.model_copy(update=changes | lost)


def fitted_here(run: StoredRun) -> StoredRun:
    """Without the published field."""
    has_field = any(
        model.published for about in run.manifest.tasks.values() for model in about.models.values()
    )
    return narrowed(run, lambda _task, _id, pipeline: not pipeline.published) if has_field else run


def ranked_by(run: StoredRun, metric: str) -> StoredRun:
    """Each task that has values of the metric is ranked by it."""
    rows, tasks = run.results, dict(run.manifest.tasks)
    known = {
        task: [name for name in about.metrics if rows.loc[rows["task"] == task, name].notna().any()]
        for task, about in tasks.items()
    }
    if not (having := [task for task, names in known.items() if metric in names]):
        raise unknown("stored metric", metric, {name for names in known.values() for name in names})
    for task in having:
        about, corpora = tasks[task], {}
        if about.trials and about.measure != metric:
            raise InputError(
                f"Tuning chose its settings by {about.measure}, and not by {metric}. {_RUN_AGAIN}"
            )
        for name, corpus in about.datasets.items():
            # ROUGE's recall cannot stand beside a published F.
            is_standard = corpus.is_standard and metric.partition("_")[2] == corpus.metric.partition("_")[2]
            corpora[name] = corpus.model_copy(update={"metric": metric, "is_standard": is_standard})
        tasks[task] = about.model_copy(update={"datasets": corpora})
    return run.with_manifest(tasks=tasks)


def tested_against(run: StoredRun, model: str) -> StoredRun:
    """As with ``--against``, in each task that has the model."""
    tasks, chosen = run.manifest.tasks, {"against": model, "chosen_against": model}
    if not any(model in about.models for about in tasks.values()):
        raise unknown(
            "model in --against", model, {name for about in tasks.values() for name in about.models}
        )
    return run.with_manifest(
        tasks={
            task: about.model_copy(update=chosen if model in about.models else {})
            for task, about in tasks.items()
        }
    )


def with_tasks(run: StoredRun, **changes: object) -> StoredRun:
    """With these keys changed in every task."""
    tasks = {task: about.model_copy(update=changes) for task, about in run.manifest.tasks.items()}
    return run.with_manifest(tasks=tasks)


def with_margin(run: StoredRun, margin: float | None) -> StoredRun:
    return run if margin is None else with_tasks(run, margin=margin)
