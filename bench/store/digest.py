"""Fingerprints of values. Those of text, numbers and arrays do not depend on any library's version."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path

import joblib
import numpy as np
from scipy.sparse import csr_array


def digest(*values: object) -> str:
    state = hashlib.sha256()
    for piece in _pieces(values):
        state.update(len(piece).to_bytes(8, "little") + piece)
    return state.hexdigest()[:32]


def is_plain(value: object) -> bool:
    """Whether the value is only data, so that its digest sees all of it."""
    if isinstance(value, Mapping | list | tuple):
        return all(map(is_plain, value.values() if isinstance(value, Mapping) else value))
    return value is None or isinstance(value, str | int | float | np.number) or _is_numeric(value)


def files_digest(paths: list[Path]) -> str:
    contents = []
    for path in paths:
        with path.open("rb") as file:
            contents.append((path.name, hashlib.file_digest(file, "sha256").digest()))
    return digest(contents)


def _is_numeric(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "biuf"


def _pieces(value: object) -> Iterator[bytes]:
    if isinstance(value, str):
        yield b"s" + value.encode(errors="surrogatepass")
    elif isinstance(value, bytes):
        yield b"b" + value
    elif value is None or type(value) in (bool, int, float):
        yield b"=" + repr(value).encode()
    elif isinstance(value, list | tuple):
        yield b"[%d" % len(value)
        for item in value:
            yield from _pieces(item)
    elif isinstance(value, Mapping):
        yield from _pieces(sorted(value.items(), key=lambda item: str(item[0])))
    elif isinstance(value, np.ndarray):
        yield from _pieces(
            (value.shape, value.astype("<f8").tobytes() if _is_numeric(value) else value.tolist())
        )
    elif isinstance(value, csr_array):
        yield from _pieces((tuple(map(int, value.shape)), value.indptr, value.indices, value.data))
    elif is_dataclass(value) and type(value).__module__.startswith("bench."):
        yield from _pieces({field.name: getattr(value, field.name) for field in fields(value)})
    else:
        yield b"?" + joblib.hash(value).encode()
