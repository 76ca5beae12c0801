"""Fetching a corpus's files."""

from dataclasses import dataclass
from pathlib import Path

import pooch
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TaskID, TextColumn, TransferSpeedColumn
from rich.text import Text

from bench.contracts import Dataset, File, InputError


def download(dataset: Dataset, root: Path, console: Console) -> None:
    """Show the credit and terms, and fetch the files that are not yet under ``root``.

    A file that is already there is neither checked nor replaced.
    """
    console.print(Text.assemble((dataset.name, "bold"), f": {dataset.title}"))
    for heading, text in (("Credit", dataset.credit), ("Terms", dataset.terms)):
        if text:
            console.print(Text(f"  {heading}: {text}"))
    folder = dataset.location(root)
    pooch.get_logger().setLevel("WARNING")  # its notices would break up the bar
    name = TextColumn("  {task.description}", markup=False)
    with Progress(name, BarColumn(), DownloadColumn(), TransferSpeedColumn(), console=console) as progress:
        for file in dataset.files:
            _fetch_if_missing(file, folder / file.path, progress)


def _fetch_if_missing(file: File, target: Path, progress: Progress) -> None:
    try:
        if target.is_file():
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        bar = _Bar(progress, progress.add_task(file.path, total=None))
        # pooch writes to a temporary file, which gets the real name only if its checksum is right.
        downloader = pooch.HTTPDownloader(progressbar=bar, chunk_size=2**16)
        pooch.retrieve(file.url, f"sha256:{file.sha256}", target.name, target.parent, downloader=downloader)
        target.chmod(target.parent.stat().st_mode & 0o666)  # a temporary file is private to its owner
    except OSError as error:
        if error.errno is None and not isinstance(error, PermissionError):  # raised by requests, not the disk
            raise InputError(
                f"Could not download {file.url}: {_first_cause(error)}. "
                f"Check the connection and try again, or save a copy as {target}."
            ) from error
        raise InputError(
            f"Cannot write {target}: {_first_cause(error)}. Set BENCH_DATA to a folder that you can write to."
        ) from error
    except ValueError as error:
        raise InputError(
            f"{file.url} does not have the expected SHA-256 checksum {file.sha256}, so it was not kept. "
            f"Try again, or save a copy that you trust as {target}."
        ) from error


def _first_cause(error: BaseException) -> str:
    """The fault under the layers of wrapping, such as "Connection refused"."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return str(getattr(error, "strerror", None) or error)


@dataclass
class _Bar:
    """A rich task with the interface that pooch expects, which is tqdm's."""

    progress: Progress
    task: TaskID
    total: int = 0

    def update(self, size: int) -> None:
        self.progress.update(self.task, total=self.total or None, advance=size)

    def reset(self) -> None:
        self.progress.update(self.task, completed=0)

    def close(self) -> None:
        self.progress.refresh()
