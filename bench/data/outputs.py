"""Finding each corpus's part of the labels or summaries that were made elsewhere."""

from collections.abc import Iterable
from pathlib import Path

from bench.contracts import InputError, Prediction
from bench.plan.pipeline import Pipeline
from bench.tasks.task import CorpusScorer, Prepared
from bench.wording import Note, first_few

Outputs = dict[tuple[str, int], dict[str, Prediction]]  # by pipeline and seed, and then by item


def read_outputs(
    pipelines: Iterable[Pipeline],
    corpus: str,
    prepared: Prepared,
    scorer: CorpusScorer,
    note: Note,
    *,
    is_only: bool,
) -> Outputs:
    """For several corpora, a folder holds a file or a folder for each, under the corpus's id."""
    found, is_topic = {}, any(item.id == corpus for item in prepared.items)
    for pipeline in pipelines:
        for seed, (path, column) in enumerate(pipeline.outputs):
            named = [] if is_only and is_topic else entries(path, corpus)
            if len(named) > 1:
                raise InputError(f"{path} has several outputs for {corpus}: {first_few(named)}. Keep one.")
            if named or is_only:
                found[pipeline.name, seed] = scorer.read(named[0] if named else path, column or None, note)
    return found


def require_outputs(paths: Iterable[Path], names: list[str]) -> None:
    """In a run on several corpora, each path must be a folder with outputs for at least one of them."""
    for path in paths:
        if not any(entries(path, name) for name in names):
            raise InputError(
                "This run has several corpora, so --outputs needs a folder with a file or a folder for each, "
                f"named {first_few(names)}. {path} is not that. "
                "If it belongs to one corpus, choose that with --datasets or --data."
            )


def entries(folder: Path, corpus: str) -> list[Path]:
    folder = folder.expanduser()
    inside = sorted(folder.iterdir()) if folder.is_dir() else []
    return [file for file in inside if corpus in (file.name, file.stem if file.is_file() else None)]
