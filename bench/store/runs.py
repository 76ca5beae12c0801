"""A finished run on disk: all that its tables and tests are built from."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd

from bench.contracts import InputError
from bench.scoring import METRIC_NAMES
from bench.store.folders import require_writable, write_files

FORMAT = 1

RUN_COLUMNS: dict[str, Any] = {
    "task": str,
    "dataset": str,
    "item": str,
    "model": str,
    "n_clusters": "Int64",
    "n_topics": "Int64",
    "seed": "int64",
    "headline": bool,
    "status": str,
    "reason": str,
    "seconds": "float64",
    "cached": bool,
}
_EXTRA_COLUMNS: dict[str, dict[str, Any]] = {
    "clustering": {"start_nmi": "float64", "clusters_found": "Int64"},
    "summarization": {},
}
ORACLE = "oracle"  # the model in rows that hold the extractive ceiling
_OWN_NAMES = (
    *("results.csv", "significance.csv", "examples.json", "manifest.json", "predictions"),
    *("report.html", "leaderboard.md", "leaderboard.tex", "figures"),
)
_FORMULA = re.compile(r"(?![-+]?[\d.]+(e[-+]?\d+)?$)'*(\s*[-=+@]|[\t\r])")  # a plain number is none
_UNSAFE = re.compile(r'[\0-\x1f/\\:*?"<>|%]')  # in a file name, on some system
FAILURES = ("error", "timeout", "crashed")


@dataclass(frozen=True)
class StoredRun:
    """``labels`` has a table per clustering corpus: ``id``, ``label`` and a column per run.

    ``examples`` shows, by task and corpus, what the first seed's clusters or summaries look like.
    """

    manifest: dict[str, Any]
    results: pd.DataFrame
    labels: dict[str, pd.DataFrame]
    examples: dict[str, Any]


def run_column(model: str, n_clusters: Any, n_topics: Any, seed: int) -> str:
    """A run's column in the table of predicted labels."""
    topics = "" if pd.isna(n_topics) else f" topics={n_topics}"
    return f"{model} clusters={n_clusters}{topics} seed={seed}"


def prediction_file(dataset: str, suffix: str) -> str:
    return f"predictions/{_UNSAFE.sub(lambda found: quote(found[0], safe=''), dataset)}{suffix}"


def results_table(rows: list[dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(rows)
    types = _column_types(table["task"].unique())
    return table.reindex(columns=list(types)).astype(types)


def require_room(folder: Path, inputs: Iterable[Path]) -> None:
    """The folder must be writable, and no input may be where a file of the run will go."""
    require_writable(folder)
    taken = [(folder / name).resolve() for name in {*_earlier_files(folder), *_OWN_NAMES}]
    for path in inputs:
        if any(map(path.resolve().is_relative_to, taken)):
            raise InputError(f"The output would overwrite the input {path}. Give another --out.")


def save(folder: Path, run: StoredRun, others: Mapping[str, bytes]) -> None:
    """Replace the run in the folder. Of other files there, only those of the earlier run are removed."""
    files = {"results.csv": csv_bytes(run.results), "examples.json": json_bytes(run.examples), **others}
    files |= {prediction_file(name, ".csv"): csv_bytes(table) for name, table in run.labels.items()}
    _replace(folder, run, files, kept=set())


def save_report(folder: Path, run: StoredRun, files: Mapping[str, bytes]) -> None:
    """Replace the report of the run that is in the folder, and remove the figures that it no longer has."""
    _replace(folder, run, files, {name for name in _earlier_files(folder) if not name.startswith("figures/")})


def _replace(folder: Path, run: StoredRun, files: Mapping[str, bytes], kept: set[str]) -> None:
    stale = _earlier_files(folder) - {*files, *kept}
    manifest = json_bytes({"format": FORMAT, **run.manifest, "files": sorted({*files, *kept})})
    write_files({folder / name: content for name, content in {**files, "manifest.json": manifest}.items()})
    for name in stale:
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink(missing_ok=True)


def load(folder: Path) -> StoredRun:
    path = folder / "manifest.json"
    manifest = read_versioned(path, FORMAT, "a stored run")
    try:
        tasks, n_runs = manifest["tasks"], manifest["runs"]
        path = folder / "results.csv"
        types = _column_types(tasks)
        numbers = [name for name, kind in types.items() if kind in ("float64", "Int64")]
        # Read as text first, because older pandas rounds the last digit of a float.
        results = _read_csv(path, types | dict.fromkeys(numbers, object), n_runs)
        results[numbers] = results[numbers].map(lambda text: float(text or "nan"))
        results = results.astype(types)
        path = folder / "examples.json"
        examples, labels = json.loads(path.read_bytes()), {}
        scored = results[(results["task"] == "clustering") & (results["status"] == "ok")]
        for name, about in tasks.get("clustering", {}).get("datasets", {}).items():
            path = folder / prediction_file(name, ".csv")
            runs = scored.loc[scored["dataset"] == name, ["model", "n_clusters", "n_topics", "seed"]]
            types = {"id": str, "label": str} | {
                run_column(*run): "int32" for run in runs.itertuples(index=False)
            }
            labels[name] = _read_csv(path, types, about["documents"])
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"The run in {folder} is damaged: {path.name}: {error}.") from error
    return StoredRun(manifest, results, labels, examples)


def read_versioned(path: Path, newest: int, kind: str) -> dict[str, Any]:
    """A JSON file of ours, in a format that this release knows."""
    try:
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {kind} from {path}: {error.strerror}.") from error
    except ValueError as error:
        raise InputError(f"{path} is not the JSON of {kind}: {error}.") from error
    if not isinstance(content, dict) or not isinstance(content.get("format"), int):
        raise InputError(f"{path} is not the JSON of {kind}: it has no format version.")
    if content["format"] > newest:
        raise InputError(
            f"{path} has format {content['format']}; this release reads up to {newest}. Upgrade it."
        )
    return content


def json_bytes(value: object) -> bytes:
    return (json.dumps(value, indent=2, default=str, ensure_ascii=False) + "\n").encode(errors="replace")


def csv_bytes(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    return _with_text(table, _defuse).to_csv(index=False, lineterminator="\r\n").encode(errors="replace")


def as_typed(text: str) -> str:
    """A cell of ours, without the apostrophe that :func:`csv_bytes` gave it."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _defuse(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def _with_text(table: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    def changed(cell: object) -> object:
        return change(cell) if isinstance(cell, str) else cell

    texts = {str(name): table[name].map(changed) for name, kind in table.dtypes.items() if kind.kind in "OU"}
    return table.assign(**texts).rename(columns=change)


def _column_types(tasks: Iterable[str]) -> dict[str, Any]:
    types = dict(RUN_COLUMNS)
    for task in tasks:
        types |= dict.fromkeys(METRIC_NAMES[task], "float64") | _EXTRA_COLUMNS[task]
    return types


def _read_csv(path: Path, types: dict[str, Any], n_rows: int) -> pd.DataFrame:
    stored = {_defuse(name): kind for name, kind in types.items()}
    table = _with_text(pd.read_csv(path, usecols=list(stored), dtype=stored, keep_default_na=False), as_typed)
    if len(table) != n_rows:
        raise ValueError(f"expected {n_rows} rows, found {len(table)}")
    return table


def _earlier_files(folder: Path) -> set[str]:
    try:
        return set(read_versioned(folder / "manifest.json", FORMAT, "a stored run").get("files", ()))
    except InputError:
        return set()
