"""A corpus from a matrix file: which variables, or files beside it, hold the counts, labels and terms."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from bench.contracts import Corpus, InputError
from bench.contracts.errors import unknown
from bench.readers.decoding import read_bytes, text_of
from bench.readers.matrix_formats import Variables, read_variables, require_shape
from bench.readers.tables import cell_text

# Customary names, which settle the choice when several variables would fit.
_MATRIX_NAMES = ("x", "a", "fea", "dtm", "counts", "matrix", "data")
_LABEL_NAMES = ("y", "gnd", "label", "labels", "class", "classes", "classid", "target", "targets")


def read_matrix(path: Path, label_column: str | None = None, *, labelled: bool = True) -> Corpus:
    """The matrix in a file, with its labels and terms if it or a file beside it has them.

    Beside ``x.mat``, labels are in ``x.mat.rclass``, ``x.rclass`` or the same with ``.labels``, and terms in
    ``.clabel`` or ``.terms``, one a line. ``label_column`` names a variable in a MATLAB or NumPy file.
    Unless the corpus is to be ``labelled``, labels serve only to tell rows from columns.
    """
    with _blaming(path):
        corpus = _corpus(read_variables(path), label_column, labelled)
    return _with_side_files(corpus, path, labelled)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except Exception as error:  # SciPy's readers raise almost any type for a damaged file
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"{path} cannot be read: {cause}. Check that it is a whole, undamaged file."
        ) from error


def _corpus(variables: Variables, label_column: str | None, labelled: bool) -> Corpus:
    counts = _counts(_matrix(variables))
    vectors = {
        name: _strings(value)
        for name, value in variables.items()
        if isinstance(value, np.ndarray) and value.ndim > 0 and value.size == max(value.shape)
    }
    labels, notes = None, []
    fitting = _label_variables(vectors, counts.shape, label_column)
    if labelled and fitting:
        name = _choose(fitting, _LABEL_NAMES, "labels", "Choose one with --label-column.")
        fitting, labels = [name], vectors[name]
        notes.append(f"The labels are the variable {name!r}.")
    rows, columns = counts.shape
    if rows != columns and {len(vectors[each]) for each in fitting} == {columns}:
        counts = _counts(counts.T)
        notes.append("The matrix was transposed, because it has a column for each label.")
    if labels is not None:
        _require_each(labels, counts.shape[0], f"documents in {name!r}")
    terms = _terms([values for each, values in vectors.items() if each not in fitting], counts.shape)
    return Corpus(counts=counts, labels=labels, terms=terms, notes=tuple(notes))


def _matrix(variables: Variables) -> Any:
    names = [name for name, value in variables.items() if _is_matrix(value)]
    if not names:
        found = ", ".join(variables) or "nothing"
        raise InputError(f"it has no numeric matrix of documents × terms. It has: {found}.")
    return variables[_choose(names, _MATRIX_NAMES, "matrix", "Save a file with only one, or name it X.")]


def _is_matrix(value: Any) -> bool:
    return bool(
        sparse.issparse(value) or (value.ndim == 2 and min(value.shape) > 1 and value.dtype.kind in "biufc")
    )


def _choose(names: Collection[str], customary: Collection[str], role: str, fix: str) -> str:
    best = [name for name in names if name.lower() in customary] or list(names)
    if len(best) > 1:
        raise InputError(f"several variables could be the {role}: {', '.join(best)}. {fix}")
    return best[0]


def _label_variables(
    vectors: Mapping[str, list[str]], shape: tuple[int, int], asked: str | None
) -> list[str]:
    if asked is not None:
        if asked not in vectors:
            raise unknown("label variable", asked, vectors)
        return [asked]
    fitting = [
        name
        for name, values in vectors.items()
        if (name.lower() in _LABEL_NAMES and len(values) > 1) or len(set(values)) < len(values) == shape[0]
    ]
    return [name for name in fitting if len(vectors[name]) in shape] or fitting


def _terms(vectors: Sequence[list[str]], shape: tuple[int, int]) -> list[str] | None:
    documents, terms = shape
    fitting = [
        values
        for values in vectors
        if len(values) == len(set(values)) == terms != documents and any(map(str.isalpha, values))
    ]
    return fitting[0] if len(fitting) == 1 else None


def _strings(vector: NDArray[Any]) -> list[str]:
    """Values as a person would type them. A missing one is blank."""
    return [cell_text(value) for value in vector.ravel().tolist()]


def _counts(matrix: Any) -> sparse.csr_array:
    require_shape(matrix.shape)
    if matrix.dtype.kind == "c":
        raise InputError("its values are complex. Use counts or other real weights.")
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)  # converting with an index out of range would corrupt memory
    counts = sparse.csr_array(matrix.astype(np.float64))
    for entry in np.flatnonzero(~np.isfinite(counts.data) | (counts.data < 0))[:1]:
        row, column = np.searchsorted(counts.indptr, entry, side="right"), counts.indices[entry] + 1
        raise InputError(
            f"row {row}, column {column} is {counts.data[entry]:g}. Values must be finite and 0 or more."
        )
    counts.sum_duplicates()
    counts.eliminate_zeros()
    return counts


def _require_each(names: Sequence[str], count: int, things: str) -> None:
    if len(names) != count:
        raise InputError(f"there are {len(names):,} entries for {count:,} {things}. Give one for each.")
    if "" in names:
        raise InputError(f"entry {names.index('') + 1} is blank. Give one for each of the {things}.")


# Files beside the matrix.


def _with_side_files(corpus: Corpus, path: Path, labelled: bool) -> Corpus:
    assert corpus.counts is not None
    documents, terms = corpus.counts.shape
    notes = list(corpus.notes)

    def read(side: Path, parse: Callable[[str], list[str]], count: int, things: str) -> list[str]:
        text = text_of(read_bytes(side), str(side), notes.append)
        with _blaming(side):
            names = parse(text)
            _require_each(names, count, things)
        return names

    if labelled and corpus.labels is None:
        one_hot = path.with_name(f"{path.stem.removeprefix('sparse_')}_correct.txt")
        if side := _beside(path, ".rclass", ".labels"):
            corpus = replace(corpus, labels=read(side, _lines, documents, "documents"))
        elif one_hot.is_file():
            corpus = replace(corpus, labels=read(one_hot, _one_hot, documents, "documents"))
    if side := _beside(path, ".clabel", ".terms"):
        corpus = replace(corpus, terms=read(side, _lines, terms, "terms"))
    return replace(corpus, notes=tuple(notes))


def _beside(path: Path, *suffixes: str) -> Path | None:
    sides = (path.with_name(name + suffix) for suffix in suffixes for name in (path.name, path.stem))
    return next(filter(Path.is_file, sides), None)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.rstrip().splitlines()]


def _one_hot(text: str) -> list[str]:
    """Class numbers from a line of zeros and ones for each class, with a column for each document."""
    rows = [line.split() for line in _lines(text)]
    if len(set(map(len, rows))) != 1:
        raise InputError("its lines differ in length. Is it cut short?")
    member = np.array(rows, dtype=np.float64) != 0
    for column in np.flatnonzero(member.sum(axis=0) != 1)[:1]:
        raise InputError(f"column {column + 1} must mark exactly one class. Is the file cut short?")
    return [str(row + 1) for row in member.argmax(axis=0)]
