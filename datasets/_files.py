"""Naming and reading the files of a published corpus. Archives are read in memory."""

import csv
import gzip
import io
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from posixpath import join
from urllib.parse import quote

from bench.contracts import File, InputError
from bench.readers.archives import read_limited
from bench.readers.decoding import require_size

_FAULTS = (
    ValueError,
    LookupError,
    TypeError,
    EOFError,
    RuntimeError,  # zipfile's answer to damaged flags
    csv.Error,
    gzip.BadGzipFile,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


def on_github(repository: str, commit: str, folder: str, checksums: Mapping[str, str]) -> list[File]:
    """Files in one folder of a repository, from their names and SHA-256."""
    root = f"https://raw.githubusercontent.com/{repository}/{commit}"
    return [File(name, f"{root}/{quote(join(folder, name))}", sha256) for name, sha256 in checksums.items()]


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Report a failure to read or parse ``path`` as bad input that names it."""
    fix = "Delete it and get it again with --download."
    try:
        yield
    except InputError:
        raise
    except _FAULTS as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is damaged or incomplete: {cause}. {fix}") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}. {fix}") from error


def decode(data: bytes) -> str:
    """UTF-8, or the Latin-1 of older corpora, with Unix line ends."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("latin-1")
    return text.replace("\r\n", "\n")


def read_lines(path: Path) -> list[str]:
    """The lines of a text file, with their ends."""
    with reading(path):
        text = decode(path.read_bytes())
        if not text.endswith("\n"):
            raise ValueError("it stops before the end of a line")
    return list(io.StringIO(text))


def read_rows(path: Path, columns: int, *, header: bool = True) -> list[list[str]]:
    """The data rows of a CSV file."""
    with reading(path):
        rows = [row for row in csv.reader(read_lines(path), strict=True) if row]
        for number, row in enumerate(rows, 1):
            if len(row) != columns:
                raise ValueError(f"row {number} has {len(row)} fields, not {columns}")
        if len(rows) <= header:
            raise ValueError("it has no rows")
    return rows[header:]


def read_archive(path: Path, pattern: str) -> dict[str, str]:
    """The text of each file in a zip or tar.gz whose whole name matches ``pattern``, sorted by name."""
    members = _zip_members if path.suffix == ".zip" else _tar_members
    with reading(path):
        texts = {name: decode(data) for name, data in members(path, re.compile(pattern))}
        if not texts:
            raise ValueError("it holds none of the expected files")
    return dict(sorted(texts.items()))


def _zip_members(path: Path, wanted: re.Pattern[str]) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(path) as archive:
        require_size(sum(member.file_size for member in archive.infolist()), f"{path}, unpacked,")
        for name in filter(wanted.fullmatch, archive.namelist()):
            yield name, archive.read(name)


def _tar_members(path: Path, wanted: re.Pattern[str]) -> Iterator[tuple[str, bytes]]:
    # tarfile alone stops before gzip's checksum, so it can take a damaged archive for a short one.
    with gzip.open(path) as packed:
        data = read_limited(packed)
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for member in archive:
            name = member.name.removeprefix("./")
            if member.isfile() and wanted.fullmatch(name):
                yield name, data[member.offset_data : member.offset_data + member.size]
