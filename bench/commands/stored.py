"""The ``report`` and ``repeat`` commands, which begin from a run's folder."""

import ast
import platform
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import typer
from rich.console import Console

from bench.analysis.findings import Findings
from bench.commands.archive import CIRCUMSTANCES, digest_of, path_from
from bench.commands.compare import brief, findings_of, write_run
from bench.contracts import InputError
from bench.contracts.errors import FAILED_RUN, REGRESSION, unknown
from bench.documents.files import report_files
from bench.gate.baseline import TOLERANCE, baseline_of, is_from_another_release
from bench.gate.changes import changes
from bench.plan.options import Options, ReportOptions, parse_options
from bench.plan.plan import make_plan
from bench.readers.parts import relocated
from bench.registry.imports import version
from bench.report.blocks import printable
from bench.report.display import with_display
from bench.report.terminal import show
from bench.runner.benchmark import Benchmark
from bench.store import runs, views
from bench.store.cache import Cache
from bench.store.differences import SAME, of_corpora, of_features, score_gaps
from bench.store.folders import cache_folder
from bench.store.manifest import Invocation, Manifest
from bench.store.merging import Whole, merged, version_notes
from bench.wording import counted, first_few, without_folders


def report(
    folders: Sequence[Path], options: ReportOptions, command: str, progress: Console, screen: Console
) -> None:
    """In a run's own folder the options hold for this report only. A new folder stores them."""
    (first, *others), out = dict.fromkeys(folders), options.out
    if not others and (out is None or out.resolve() == first.resolve()):
        stored = _as_asked(runs.load(first), options)
        if stored.renamed:
            changed = first_few([f"{then} is now {now}" for then, now in stored.renamed.items()], 2)
            progress.print(f"results.csv and predictions/ keep the ids of an earlier release: {changed}.")
        findings, cache = findings_of(stored), Cache(cache_folder(), progress.print)
        try:
            runs.save_report(first, report_files(findings, cache), options.force)
        finally:
            show(brief(findings, progress), screen)
        progress.print(f"Rebuilt the report in {first}; open report.html there")
        return
    if out is None or out.resolve() in [place.resolve() for place in folders]:
        raise InputError("Merged runs go in a folder of their own: give --out DIR.")
    runs.require_room(out, folders, options.force)
    named = {
        str(place): _moved(views.with_margin(runs.load(place), options.margin), place, out)
        for place in (first, *others)
    }
    if options.against:  # then it does not matter which model each run had chosen
        named = {
            name: Whole(views.with_tasks(run, chosen_against=None), files)
            for name, (run, files) in named.items()
        }
    stored, files = merged(named, without_folders(command))
    for note in version_notes(named):
        progress.print(note)
    stored = _as_asked(stored, options)
    files = views.files_of(stored, files) if options.models or options.datasets else files
    _write(out, Whole(stored, files), options.force, progress, screen)


def repeat(folder: Path, given: Mapping[str, Any], progress: Console, screen: Console) -> int:
    """Run it again from the copies in its folder and with no cache. Return the exit status."""
    out = given["out"] or folder / "repeated"
    if out.resolve() == folder.resolve():
        raise InputError("The repeat would replace the run that it is compared with. Give another --out.")
    runs.require_room(out, [], force := bool(given["force"]))
    earlier, files = _moved(stored := runs.load(folder), folder, out)
    if not earlier.manifest.can_be_repeated:
        raise InputError(
            f"The run in {folder} cannot be repeated from its folder: it had data or models in memory, or is "
            f"from a release that kept no copies. It was made by: {earlier.manifest.command}"
        )
    for note in _version_changes(earlier.manifest, folder):
        progress.print(note)
    own = views.fitted_here(earlier)
    if not own.manifest.tasks:
        raise InputError(f"The run in {folder} has only published results, so there is nothing to fit again.")
    named, consent = {}, _consent(folder, files, is_given=bool(given["trust"]))
    for number, invocation in enumerate(stored.manifest.invocations, start=1):
        progress.print(f"Repeating: {invocation.command}")
        if benchmark := _benchmark(invocation, folder, own.manifest, given, consent, progress):
            named[f"part {number}"] = Whole(*benchmark.run())
    if (field := views.narrowed(earlier, lambda _task, _id, model: bool(model.published))).manifest.tasks:
        named["the published results"] = Whole(field, {})
    again, made = merged(named, earlier.manifest.command)
    again = views.narrowed(again, lambda task, name, _: name in earlier.manifest.tasks[task].models)
    tasks = {
        task: about.model_copy(
            update=earlier.manifest.tasks[task].model_dump(include={"against", "chosen_against"})
        )
        for task, about in again.manifest.tasks.items()
    }
    again = again.with_manifest(
        tasks=tasks, invocations=earlier.manifest.invocations, display=earlier.manifest.display
    )
    copies = {name: text for name, text in files.items() if name.startswith(f"{runs.COPIES}/")}
    _write(out, Whole(again, copies | made), force, progress, screen)
    return _compare(own, views.fitted_here(again), screen)


def _consent(folder: Path, files: Mapping[str, bytes], *, is_given: bool) -> Callable[[str], None]:
    """What is called before any plug-in is imported. A run's folder may have come from anyone."""

    def ask(place: str) -> None:
        nonlocal is_given
        if is_given:
            return
        copies = [printable(str(folder / name)) for name in files if not name.endswith((".toml", ".txt"))]
        warning = "Repeating this run executes code that it names, which can do anything that you can:"
        warning += "".join(f"\n  {name}" for name in dict.fromkeys([printable(place), *copies]))
        if not (sys.stdin.isatty() and typer.confirm(f"{warning}\nRun it?", err=True)):
            raise InputError(f"{warning}\nRead it, and add --trust to run it.")
        is_given = True

    return ask


def _moved(stored: runs.StoredRun, folder: Path, out: Path) -> Whole:
    """With its other files, and the paths to users' files made relative to ``out``."""
    invocations = [
        invocation.model_copy(
            update={"data": {typed: path_from(out, folder / path) for typed, path in invocation.data.items()}}
        )
        for invocation in stored.manifest.invocations
    ]
    return Whole(stored.with_manifest(invocations=invocations), runs.other_files(folder))


def _as_asked(stored: runs.StoredRun, options: ReportOptions) -> runs.StoredRun:
    stored = replace(stored, manifest=with_display(stored.manifest, options.columns, options.name))
    if options.models or options.datasets:
        tasks = stored.manifest.tasks.values()
        for kind, asked, known in [
            ("model", options.models, {name for about in tasks for name in about.models}),
            ("corpus", options.datasets, {name for about in tasks for name in about.datasets}),
        ]:
            if strange := set(asked or ()) - known:
                raise unknown(f"stored {kind}", min(strange), known)
        stored = views.narrowed(
            stored, lambda _task, name, _: name in (options.models or [name]), options.datasets
        )
        if not stored.manifest.tasks:
            raise InputError("None of those models ran on those corpora.")
    stored = views.ranked_by(stored, options.metric) if options.metric else stored
    stored = views.tested_against(stored, options.against) if options.against else stored
    return views.with_margin(stored, options.margin)


def _write(out: Path, whole: Whole, force: bool, progress: Console, screen: Console) -> None:
    findings, cache = findings_of(whole.run), Cache(cache_folder(), progress.print)
    try:
        remark = write_run(out, whole.run, whole.files, findings, cache, force)
    finally:
        show(brief(findings, progress), screen)
    progress.print(remark)


def _benchmark(
    invocation: Invocation,
    folder: Path,
    earlier: Manifest,
    given: Mapping[str, Any],
    consent: Callable[[str], None],
    progress: Console,
) -> Benchmark | None:
    """None if ``report`` has left out all that this command ran."""
    data = {
        typed: _located(typed, path, folder, invocation.digests.get(typed))
        for typed, path in invocation.data.items()
    }
    try:
        stored = {
            name: value
            for name, value in ast.literal_eval(invocation.options or "").items()
            if name not in CIRCUMSTANCES
        }
    except (ValueError, SyntaxError, AttributeError) as error:
        raise InputError(f"The run in {folder} is damaged: its options cannot be read.") from error
    if "data" in stored:
        stored["data"] = {name: relocated(path, data) for name, path in stored["data"].items()}
    for name, paths in stored.get("outputs", {}).items():
        stored["outputs"][name] = [
            relocated(path, data) for path in ([paths] if isinstance(paths, str) else paths)
        ]
    circumstances = {name: given[name] for name in ("jobs", "download", "send_restricted")}
    options = parse_options(Options, {**stored, **circumstances, "no_cache": True})
    plan = make_plan(
        options, data | {typed: runs.inside(folder, path) for typed, path in invocation.code.items()}, consent
    )
    # Other corpora and models may be present here, and would change what is ranked and what tuning chooses.
    tasks = [
        replace(
            task,
            pipelines=[pipeline for pipeline in task.pipelines if pipeline.name in ran.models],
            corpora=[
                replace(corpus, metric=ran.datasets[corpus.name].metric)  # `report` may have changed it
                for corpus in task.corpora
                if corpus.name in ran.datasets
            ],
            against=None,
            chosen_against=None,
            named=ran.datasets,
            margin=ran.margin,
        )
        for task in plan.tasks
        if (ran := earlier.tasks.get(task.task.name))
    ]
    if not (tasks := [task for task in tasks if task.pipelines and task.corpora]):
        return None
    benchmark = Benchmark(replace(plan, tasks=tasks), options, invocation.command, progress)
    for task, about in benchmark.manifest.tasks.items():
        if reasons := list(of_corpora(earlier.tasks[task], about)):
            raise InputError("\n  ".join(["This would not be the same run.", *reasons]))
        for reason in of_features(earlier.tasks[task], about):
            progress.print(f"Warning: {reason}")
    return benchmark


def _located(typed: str, from_folder: str, folder: Path, stored_digest: str | None) -> Path:
    """Where a user's file is now. Of several candidates, the one with the stored digest is taken."""
    name = Path(from_folder).name
    places = [place for place in (folder / from_folder, Path(typed).expanduser()) if place.exists()]
    if (folder / name).exists() and name not in (*runs.OWN_FILES, *runs.OWN_FOLDERS):
        places.insert(0, folder / name)
    if places:
        return next((place for place in places if digest_of(place) == stored_digest), places[0])
    raise InputError(
        f"The run read {typed}, and a run's folder holds no data. Put {name} into {folder.resolve()}."
    )


def _version_changes(manifest: Manifest, folder: Path) -> Iterator[str]:
    here = {
        name: platform.python_version() if name == "python" else version(name) for name in manifest.versions
    }
    if changed := [
        f"{name} {here[name]} (was {then})" for name, then in manifest.versions.items() if here[name] != then
    ]:
        yield f"Other versions may give other scores: {', '.join(changed)}."
        yield f"To install those of the run: pip install -r {folder / runs.REQUIREMENTS}"


def _compare(earlier: runs.StoredRun, again: runs.StoredRun, screen: Console) -> int:
    gaps, total = score_gaps(earlier, again), int((earlier.results["status"] == "ok").sum())
    if lost := total - len(gaps):
        screen.print(f"{lost:,} of the {counted(total, 'stored run')} had no result this time.")
    moved = gaps[gaps["gap"] > SAME]
    if moved.empty:
        screen.print(f"{'The other' if lost else 'All'} {counted(len(gaps), 'run')} gave the stored scores.")
        return FAILED_RUN if lost else 0
    baseline, tasks = baseline_of(Findings(earlier).tasks), Findings(again).tasks
    most = changes(baseline, tasks, TOLERANCE)["change"].abs().max()
    screen.print(
        f"{len(moved):,} of {counted(len(gaps), 'run')} gave other scores, those of "
        f"{first_few(list(moved['model'].unique()))}. A model's mean on a corpus moved by up to {most:.4f}."
    )
    if most > TOLERANCE and is_from_another_release(baseline, tasks):
        raise InputError(
            f"The run was made by release {baseline.release}, so the cause may be ours; see the changelog. "
            "Repeat it with that release."
        )
    return REGRESSION if most > TOLERANCE else FAILED_RUN if lost else 0
