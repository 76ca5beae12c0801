"""One pass through a plan: corpora, prepared problems, predictions, and the table of scores."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from bench.contracts import Dataset, InputError, Prediction
from bench.runner import grid, manifest
from bench.runner.cluster_book import ClusterBook
from bench.runner.fitting import outcomes
from bench.runner.grid import Run
from bench.runner.messages import Outcome
from bench.runner.prepared import prepare
from bench.runner.summary_book import SummaryBook
from bench.store.cache import Cache
from bench.store.folders import cache_folder, data_folder
from bench.store.runs import FAILURES, ORACLE, StoredRun, prediction_file, results_table
from bench.suites.corpora import Venue, how_to_get
from bench.suites.options import Options
from bench.suites.plan import Plan, TaskPlan

_ORACLE_ROW = {"model": ORACLE, "seed": 0, "headline": False, "status": "ok", "reason": "", "cached": False}


@dataclass
class _Stage:
    """One corpus of one task: its runs, and the book that scores them."""

    dataset: Dataset
    book: ClusterBook | SummaryBook
    runs: list[Run]
    about: dict[str, Any]
    given: dict[str, dict[str, Prediction]]  # outputs made elsewhere, by model and item


class Experiment:
    """Creating one prepares the corpora, so that bad data is found before any model runs."""

    def __init__(self, plan: Plan, options: Options, command: str, console: Console) -> None:
        self._options, self._console = options, console
        self._cache = Cache(None if options.no_cache else cache_folder(), console.print)
        self._stages: list[_Stage] = []
        self._log: list[str] = []
        self.manifest = manifest.describe_run(plan, command)
        for task in plan.tasks:
            present, absent = self._locate(task)
            about = self.manifest["tasks"][task.task] = manifest.describe_task(task, absent, plan.study)
            with self._progress() as progress:
                for venue in progress.track(present, description="Preparing corpora"):
                    self._stages.append(self._stage(task, venue))
                    about["datasets"][venue.dataset.name] = self._stages[-1].about
        if options.outputs and len(self._stages) > 1:
            raise InputError("--outputs belongs to one corpus; choose it with --datasets or --data.")

    def run(self) -> tuple[StoredRun, dict[str, bytes]]:
        """The finished run, and its other files: summaries and the log."""
        places = [(stage, run) for stage in self._stages for run in stage.runs]
        rows: list[dict[str, Any]] = [{}] * len(places)
        with self._progress() as progress, closing(self._outcomes(places)) as finished:
            for at, outcome, cached in progress.track(finished, total=len(places), description="Fitting"):
                rows[at] = self._row(*places[at], outcome, cached)
        labels, files = {}, {}
        examples: dict[str, Any] = {task: {} for task in self.manifest["tasks"]}
        for stage in self._stages:
            dataset, book = stage.dataset, stage.book
            examples[dataset.task][dataset.name] = book.examples
            if isinstance(book, ClusterBook):
                labels[dataset.name] = book.table()
                continue
            for item, scores in book.ceilings():
                rows.append(
                    _ORACLE_ROW | {"task": dataset.task, "dataset": dataset.name, "item": item, **scores}
                )
            stage.about["notes"] += sorted(book.notes)
            files[prediction_file(dataset.name, ".jsonl")] = book.json_lines()
        if self._log:
            files["run.log"] = "\n".join(self._log).encode(errors="replace")
        return StoredRun(self.manifest | {"runs": len(rows)}, results_table(rows), labels, examples), files

    def _locate(self, plan: TaskPlan) -> tuple[list[Venue], dict[str, str]]:
        """The corpora that are present, and for each other its instructions, unless it can be downloaded."""
        root, absent = data_folder(), {}
        for dataset in (venue.dataset for venue in plan.venues if not venue.dataset.is_present(root)):
            if self._options.download and dataset.files:
                from bench.store.download import download

                download(dataset, root, self._console)
            else:
                absent[dataset.name] = dataset
        present = [venue for venue in plan.venues if venue.dataset.name not in absent]
        for name, dataset in absent.items():
            if name in plan.named or not present:
                raise InputError(f"The corpus {name} is not in {root}. {how_to_get(dataset, root)}")
        return present, {name: dataset.obtain for name, dataset in absent.items()}

    def _stage(self, plan: TaskPlan, venue: Venue) -> _Stage:
        prepared = prepare(venue, plan, data_folder(), self._cache)
        about = manifest.describe_corpus(plan, venue, prepared)
        show_text = self._options.show_restricted or not venue.dataset.restricted
        book: ClusterBook | SummaryBook
        if plan.task == "clustering":
            book = ClusterBook(prepared.items[0], show_text=show_text, keeps_order=venue.entry is None)
        else:
            book = SummaryBook(prepared.items, plan.section, show_text=show_text)
        given = {
            each.name: book.read(each.outputs, about["notes"].append)
            for each in plan.contenders
            if each.outputs
        }
        if venue.entry is None:  # users should learn of trouble with their own data before the wait
            for note in about["notes"]:
                self._console.print(f"{venue.dataset.name}: {note}")
        runs = grid.runs(plan, venue, prepared, sum(len(stage.runs) for stage in self._stages))
        return _Stage(venue.dataset, book, list(runs), about, given)

    def _outcomes(self, places: list[tuple[_Stage, Run]]) -> Generator[tuple[int, Outcome, bool], None, None]:
        fitted = []
        for at, (stage, run) in enumerate(places):
            if run.contender.outputs:
                yield at, Outcome("ok", prediction=stage.given[run.contender.name][run.item.id]), False
            else:
                fitted.append(at)
        where = self._options.model_dump(include={"jobs", "timeout", "scheduler"})
        with closing(outcomes([places[at][1] for at in fitted], self._cache, **where)) as finished:
            for at, outcome, cached in finished:
                yield fitted[at], outcome, cached

    def _row(self, stage: _Stage, run: Run, outcome: Outcome, cached: bool) -> dict[str, Any]:
        n_clusters, n_topics = run.counts
        row: dict[str, Any] = {
            "task": stage.dataset.task,
            "dataset": stage.dataset.name,
            "item": run.item.id,
            "model": run.contender.name,
            "n_clusters": n_clusters,
            "n_topics": n_topics,
            "seed": run.seed,
        }
        if outcome.log or outcome.status in FAILURES:
            name = " ".join(f"{key}={value}" for key, value in row.items() if value not in ("", None))
            self._log.append(f"== {name}: {outcome.status} {outcome.reason}\n{outcome.log}")
        row |= {"headline": run.headline, "status": outcome.status, "reason": outcome.reason}
        row |= {"seconds": round(outcome.seconds, 6), "cached": cached}
        return row | (stage.book.record(run, outcome.prediction) if outcome.prediction else {})

    def _progress(self) -> Progress:
        columns = *Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn()
        return Progress(*columns, console=self._console, refresh_per_second=2)
