"""Choosing one model and running it in this process."""

import sys
from contextlib import redirect_stdout
from functools import cache

from bench.contracts import InputError, Model, Prediction, Problem, Skip, Task
from bench.contracts.errors import ModelFailed
from bench.registry.catalogue import Catalogue
from bench.registry.plugins import blamed, neighbours_first
from bench.runner.calling import fit
from bench.runner.grid import obstacle
from bench.suites.contenders import Contender, contender, with_parameters
from bench.suites.options import UseOptions
from bench.suites.suite import Section, load_suite


def choose(task: Task, options: UseOptions) -> tuple[Contender, Section]:
    """The model, by default the one that the task's suite is built around, and that suite's settings."""
    section = load_suite(task).sections[task]
    with redirect_stdout(sys.stderr):
        chosen = contender(task, options.model or section.against or "", section, Catalogue(options.plugin))
    return with_parameters({task: [chosen]}, options.set)[task][0], section


@cache
def _set_up(model: Model) -> None:
    if model.setup:
        model.setup()


def predict(chosen: Contender, problem: Problem) -> Prediction:
    if reason := obstacle(chosen.model, problem):
        raise InputError(f"{chosen.name} {reason}. --model chooses another.")
    plugin = chosen.source.path if chosen.source else None
    try:
        with blamed(f"The model {chosen.name}"), redirect_stdout(sys.stderr), neighbours_first(plugin):
            _set_up(chosen.model)
            return fit(chosen.model, problem, chosen.parameters)[0]
    except InputError as error:
        if isinstance(error.__cause__, Skip):
            raise InputError(f"{chosen.name} cannot run on this input: {error.__cause__}") from error
        raise ModelFailed(str(error)) from error
