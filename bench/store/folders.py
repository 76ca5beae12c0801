"""Where things are kept, and how to write there without leaving half a file."""

import os
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path

from bench.contracts import InputError

PROBE_BYTES = 2**16


def data_folder() -> Path:
    return _folder("BENCH_DATA", "data")


def cache_folder() -> Path:
    return _folder("BENCH_CACHE", "cache")


def _folder(variable: str, default: str) -> Path:
    given = os.environ.get(variable)
    return Path(given).expanduser().absolute() if given else user_cache_path("biplsas-bench") / default


def require_writable(folder: Path) -> None:
    """Find an unwritable folder or a full disk before the work, and leave no trace."""
    existing = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
    try:
        with tempfile.TemporaryFile(dir=existing) as probe:
            probe.write(bytes(PROBE_BYTES))
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error


def require_writable_file(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    require_writable(path.parent)


def write_files(files: Mapping[Path, bytes]) -> None:
    """Write all the files under other names, then rename them, so that a failure changes none."""
    staged = {path: path.with_name(f".{uuid4().hex}.part") for path in files}
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            staged[path].write_bytes(content)
        for path, part in staged.items():
            part.replace(path)
    except BaseException as error:
        for part in staged.values():
            with suppress(OSError):
                part.unlink()
        if isinstance(error, OSError):
            raise InputError(f"Cannot write {path}: {error.strerror}.") from error
        raise
