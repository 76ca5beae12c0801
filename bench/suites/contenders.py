"""Which models take part in a task, under which names and with which parameters."""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bench.contracts import InputError, Model, Task
from bench.contracts.errors import unknown
from bench.contracts.model import GRID_PARAMETERS
from bench.registry.catalogue import Catalogue
from bench.registry.source import Source
from bench.store.runs import ORACLE
from bench.suites.suite import ModelSettings, Section


@dataclass(frozen=True, eq=False)
class Contender:
    """A row of the leaderboard: a model with its settings, or ``outputs`` that were made elsewhere."""

    name: str
    title: str
    model: Model
    source: Source | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    outputs: Path | None = None


def default_names(task: Task, section: Section, catalogue: Catalogue) -> list[str]:
    """The suite's models, and always those of plug-ins."""
    entries = catalogue.models[task]
    usual = {name: entry for name, entry in entries.items() if not entry.value.on_request}
    listed = [*usual, *section.model] if section.models is None else section.models
    return list(dict.fromkeys([*listed, *(name for name, entry in usual.items() if entry.plugged_in)]))


def contender(task: Task, wanted: str | Model, section: Section, catalogue: Catalogue) -> Contender:
    if isinstance(wanted, Model):
        return Contender(wanted.name, wanted.title, wanted, Source.of_value(wanted))
    if wanted not in section.model and ":" not in wanted and wanted not in catalogue.models[task]:
        raise unknown(f"{task} model", wanted, [*catalogue.models[task], *section.model])
    settings = section.model.get(wanted, ModelSettings())
    entry = catalogue.model(task, settings.base or wanted)
    title = settings.title or (wanted if settings.base else entry.value.title)
    return _with(Contender(wanted, title, entry.value, entry.source), settings.set)


def made_elsewhere(task: Task, name: str, path: Path) -> Contender:
    model = Model(
        name=name, task=task, function=lambda: None, deterministic=True, citation=f"read from {path.name}"
    )
    return Contender(name, name, model, outputs=path)


def with_parameters(
    contenders: Mapping[Task, list[Contender]], assignments: Mapping[str, Any]
) -> dict[Task, list[Contender]]:
    """Apply ``--set``. A name that two tasks share gets the parameter wherever it has one so called."""
    result = {task: list(listed) for task, listed in contenders.items()}
    for key, value in assignments.items():
        name, _, parameter = key.rpartition(".")
        named = [
            (listed, at)
            for listed in result.values()
            for at, each in enumerate(listed)
            if is_called(each, name)
        ]
        if not named:
            raise unknown(
                "model in --set", name, {each.name for listed in result.values() for each in listed}
            )
        for listed, at in [
            (listed, at) for listed, at in named if _takes(listed[at].model, parameter)
        ] or named:
            listed[at] = _with(listed[at], {parameter: value})
    return result


def is_called(contender: Contender, name: str) -> bool:
    """By its id, or for ``module:Class`` also by the class's name."""
    return name in (contender.name, contender.name.rpartition(":")[2])


def distinct(contenders: Iterable[Contender]) -> list[Contender]:
    """Refuse a name used twice, and let models that share a title go by their names."""
    listed = list(contenders)
    names, titles = [each.name for each in listed], [each.title for each in listed]
    for name in names:
        if names.count(name) > 1 or name == ORACLE:
            raise InputError(f"The model name {name!r} is taken; choose another.")
    return [replace(each, title=each.name) if titles.count(each.title) > 1 else each for each in listed]


def _with(contender: Contender, parameters: Mapping[str, Any]) -> Contender:
    for name in parameters:
        if name in GRID_PARAMETERS and name not in contender.model.defaults:
            raise InputError(f"{contender.name}.{name} is set by --clusters, --topics or --seeds.")
        if not _takes(contender.model, name):
            raise unknown(f"parameter of {contender.name}", name, contender.model.defaults)
    return replace(contender, parameters=contender.parameters | dict(parameters))


def _takes(model: Model, parameter: str) -> bool:
    declared = inspect.signature(model.estimator or model.function).parameters
    is_open = any(each.kind is each.VAR_KEYWORD for each in declared.values())
    names = list(declared) if model.estimator else list(declared)[1:]  # a function's first is the problem
    return is_open or parameter in model.defaults or parameter in names
