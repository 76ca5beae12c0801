"""A finished run on disk: all that its tables and tests are built from."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd

from bench.contracts import InputError
from bench.scoring import METRIC_NAMES
from bench.store.folders import write_files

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
    return f"predictions/{quote(dataset, safe=' ') if '/' in dataset else dataset}{suffix}"


def results_table(rows: list[dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(rows)
    types = dict(RUN_COLUMNS)
    for task in table["task"].unique():
        types |= dict.fromkeys(METRIC_NAMES[task], "float64") | _EXTRA_COLUMNS[task]
    return table.reindex(columns=list(types)).astype(types)


def save(folder: Path, run: StoredRun, others: Mapping[str, bytes]) -> None:
    """Replace the run in the folder. Of other files there, only those of the earlier run are removed."""
    files = {"results.csv": csv_bytes(run.results), "examples.json": json_bytes(run.examples), **others}
    files |= {prediction_file(name, ".csv"): csv_bytes(table) for name, table in run.labels.items()}
    stale = _earlier_files(folder) - set(files)
    manifest = {"format": FORMAT, **run.manifest, "files": sorted(files)}
    files["manifest.json"] = json_bytes(manifest)
    write_files({folder / name: content for name, content in files.items()})
    for name in stale:
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink(missing_ok=True)


def load(folder: Path) -> StoredRun:
    manifest = read_versioned(folder / "manifest.json", FORMAT, "a stored run")
    path = folder / "results.csv"
    try:
        header = pd.read_csv(path, nrows=0).columns
        numbers = {name: [""] for name in header if RUN_COLUMNS.get(name) is not str}
        results = _read_csv(
            path,
            dtype=RUN_COLUMNS | _EXTRA_COLUMNS["clustering"],
            na_values=numbers,
            float_precision="round_trip",
        )
        if list(header[: len(RUN_COLUMNS)]) != list(RUN_COLUMNS) or len(results) != manifest["runs"]:
            raise ValueError(f"expected the standard columns and {manifest['runs']} rows")
        path = folder / "examples.json"
        examples, labels = json.loads(path.read_bytes()), {}
        for name, about in manifest["tasks"].get("clustering", {}).get("datasets", {}).items():
            path = folder / prediction_file(name, ".csv")
            labels[name] = _read_csv(path, dtype={"id": str, "label": str})
            if len(labels[name]) != about["documents"]:
                raise ValueError(f"expected {about['documents']} rows")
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
    return table.to_csv(index=False, lineterminator="\r\n").encode(errors="replace")


def _read_csv(path: Path, **options: Any) -> pd.DataFrame:
    table: pd.DataFrame = pd.read_csv(path, keep_default_na=False, **options)
    return table


def _earlier_files(folder: Path) -> set[str]:
    try:
        return set(read_versioned(folder / "manifest.json", FORMAT, "a stored run").get("files", ()))
    except InputError:
        return set()
