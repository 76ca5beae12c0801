"""``PATH#PART``: a data set's split, one of MTEB's rows, a workbook's sheet or a column of predictions."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from bench.readers.decoding import data_name, user_path


def path_and_part(path: Path) -> tuple[Path, str]:
    """A # may also be in a file's name, so the longest path that exists is taken."""
    found = (cut for cut in _cuts(str(path)) if os.path.exists(user_path(cut[0])))  # noqa: PTH110
    return next(found, (path, ""))


def file_of(source: object) -> Path | None:
    """The file or folder that is read, unless the data is in memory."""
    return path_and_part(source)[0] if isinstance(source, Path) else None


def corpus_name(path: Path) -> str:
    """As in news-test. Files are named after it."""
    whole, part = path_and_part(path)
    return data_name(whole) + (part and "-" + re.sub(r"[^\w+]+", "-", part))


def relocated(typed: str, moved: Mapping[str, Path]) -> str:
    """The path as it is now, with the #PART or #COLUMN that may follow it."""
    places = {Path(then): now for then, now in moved.items()}
    return next(
        (f"{places[path]}{part and '#'}{part}" for path, part in _cuts(typed) if path in places), typed
    )


def _cuts(typed: str) -> Iterator[tuple[Path, str]]:
    for at in reversed([at for at, character in enumerate(f"{typed}#") if character == "#"]):
        yield Path(typed[:at]), typed[at + 1 :]
