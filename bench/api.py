"""Running a suite from start to end, for Python and for the command line."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Console

from bench.contracts.errors import FAILED_RUN, REGRESSION
from bench.gate import outputs
from bench.gate.baseline import (
    TOLERANCE,
    load_baseline,
    require_replaceable,
    require_same_setup,
    save_baseline,
)
from bench.gate.changes import changes, failing
from bench.report import sections, standings
from bench.report.claims.document import claims_of
from bench.report.files import report_files
from bench.report.markdown import markdown
from bench.report.terminal import plain_console, show
from bench.runner.experiment import Experiment
from bench.store import runs
from bench.store.cache import Cache
from bench.store.folders import cache_folder
from bench.suites.options import Options, parse_options
from bench.suites.plan import make_plan


@dataclass(frozen=True, eq=False)
class Results:
    """The tables of a run. ``changes`` needs a baseline, and ``claims`` a suite that states some."""

    results: pd.DataFrame = field(repr=False)
    per_corpus: pd.DataFrame = field(repr=False)
    leaderboard: pd.DataFrame
    significance: pd.DataFrame = field(repr=False)
    predictions: dict[str, pd.DataFrame] = field(repr=False)
    manifest: dict[str, Any] = field(repr=False)
    changes: pd.DataFrame | None = field(repr=False)
    claims: pd.DataFrame | None = field(repr=False)
    exit_status: int


def run(suite: str | Path | None = None, **options: Any) -> Results:
    """Run a suite. The keywords are the command line's options, as in ``models=["km", "lsa"], seeds=3``.

    ``data`` may also be a DataFrame, a ``(texts, labels)`` pair or a dict of named corpora, and ``models``
    may hold decorated functions. Files are written only if ``out`` is given. Bad input raises
    :class:`InputError`; a failed run or a regression shows in ``exit_status``.
    """
    given = {"suite": suite, **options}
    shown = (
        f"{name}={'...' if name == 'data' else repr(value)}"
        for name, value in given.items()
        if value is not None
    )
    progress = plain_console(stderr=True)
    progress.quiet = not (progress.is_terminal or progress.is_jupyter)
    return execute(
        parse_options(Options, given), f"bench.run({', '.join(shown)})", progress, plain_console(quiet=True)
    )


def execute(
    options: Options, command: str, progress: Console, screen: Console, reports: Path | None = None
) -> Results:
    """``reports`` is where the suite gets a folder if ``options`` name none."""
    baseline = load_baseline(options.baseline) if options.baseline else None
    plan = make_plan(options)
    out = options.out or (reports and reports / plan.name)
    if out:
        inputs = [venue.settings.path for task in plan.tasks for venue in task.venues]
        runs.require_room(out, filter(None, [*inputs, *options.outputs.values()]))
    if options.save_baseline:
        require_replaceable(options.save_baseline)
    experiment = Experiment(plan, options, command, progress)
    if baseline:
        require_same_setup(baseline, experiment.manifest)
    stored, files = experiment.run()
    tasks = standings.standings(stored)
    claims = claims_of(stored, tasks)
    status = FAILED_RUN if stored.results["status"].isin(runs.FAILURES).any() else 0
    tolerance = options.tolerance
    if tolerance is None:
        tolerance = baseline.tolerance if baseline else TOLERANCE
    moved, findings = None, []
    if baseline:
        moved = changes(baseline, tasks, tolerance)
        findings = list(outputs.blocks(moved, tolerance))
        outputs.add_to_github_summary(markdown(findings), progress.print)
        files |= {"regression.md": markdown(findings).encode(), "regression.xml": outputs.junit(moved)}
        status = REGRESSION if len(failing(moved)) else status

    # Files come first, since the screen may be a pipe that closes. If they fail, the scores are still shown.
    remarks = []
    try:
        if out:
            # The runner has already warned of a cache that cannot be written.
            cache = Cache(None if options.no_cache else cache_folder(), warn=lambda _: None)
            runs.save(out, stored, files | report_files(stored, tasks, claims, cache))
            remarks.append(
                f"Wrote {out}; open report.html there"
                + ". run.log has tracebacks and models' output" * ("run.log" in files)
            )
        if options.save_baseline and status:  # a model that failed would go unguarded from then on
            remarks.append(f"Because of the failures, did not write {options.save_baseline}")
        elif options.save_baseline:
            unguarded = save_baseline(options.save_baseline, tasks, tolerance)
            remarks.append(
                f"Wrote {options.save_baseline}"
                + f"; skipped, so not in it: {', '.join(unguarded)}" * bool(unguarded)
            )
    finally:
        show([*sections.brief(tasks, claims, screen.width), *findings], screen)
    for remark in remarks:
        progress.print(remark)
    tables = standings.per_corpus(tasks), standings.leaderboard(tasks), standings.significance(tasks)
    return Results(
        stored.results,
        *tables,
        stored.labels,
        stored.manifest,
        moved,
        claims.table() if claims else None,
        status,
    )
