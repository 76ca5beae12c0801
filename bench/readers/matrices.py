"""Documents × terms matrices: CLUTO, MATLAB, NumPy and Matrix Market files."""

import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import io, sparse

from bench.contracts import Corpus, InputError
from bench.contracts.errors import unknown
from bench.readers.decoding import read_bytes, text_of
from bench.readers.tables import cell_text

MAX_BYTES = 4 * 2**30
MAX_SIDE = 50_000_000

# Customary names, which settle the choice when several variables would fit.
_MATRIX_NAMES = ("x", "a", "fea", "dtm", "counts", "matrix", "data")
_LABEL_NAMES = ("y", "gnd", "label", "labels", "class", "classes", "classid", "target", "targets")
_SPARSE_PARTS = (
    "format",
    "shape",
    "data",
    "indices",
    "indptr",
    "row",
    "col",
    "coords",
    "offsets",
    "_is_array",
)

Variables = dict[str, Any]


def read_matrix(path: Path, label_column: str | None = None, *, labelled: bool = True) -> Corpus:
    """The matrix in a file, with its labels and terms if it or a file beside it has them.

    Beside ``x.mat``, labels are in ``x.mat.rclass``, ``x.rclass`` or the same with ``.labels``, and terms in
    ``.clabel`` or ``.terms``, one a line. ``label_column`` names a variable in a MATLAB or NumPy file.
    Unless the corpus is to be ``labelled``, labels serve only to tell rows from columns.
    """
    with _blaming(path):
        _require_size(path.stat().st_size)
        corpus = _corpus(_reader(path)(path), label_column, labelled)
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


def _require_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"it holds {size:,} bytes and the limit is {MAX_BYTES:,}. Use a sample.")


def _reader(path: Path) -> Callable[[Path], Variables]:
    """Chosen by content, since both CLUTO and MATLAB call their files .mat."""
    with path.open("rb") as file:
        start = file.read(128)
    if start.startswith(b"PK"):
        return _numpy
    if start.lower().startswith(b"%%matrixmarket"):
        return _matrix_market
    if start.startswith(b"MATLAB 7.3"):
        raise InputError("MATLAB 7.3 files are not supported. Save it again with the option -v7.")
    if start.startswith(b"MATLAB") or b"\0" in start[:4]:  # version 4 has no signature
        return _matlab
    return _cluto


# The formats. Each gives the file's variables by name.


def _matrix_market(path: Path) -> Variables:
    return {"matrix": io.mmread(path, spmatrix=False)}


def _matlab(path: Path) -> Variables:
    variables = io.loadmat(path, appendmat=False, spmatrix=False)
    return {name: value for name, value in variables.items() if not name.startswith("__")}


def _numpy(path: Path) -> Variables:
    with zipfile.ZipFile(path) as archive:
        _require_size(sum(member.file_size for member in archive.infolist()))
    with np.load(path, allow_pickle=False) as arrays:
        variables: Variables = {name: _plain_array(arrays, name) for name in arrays}
    if "format" in variables and "shape" in variables:
        matrix = sparse.load_npz(path)
    elif "indptr" in variables:  # a CSR matrix saved part by part, which leaves room for labels
        parts = variables["data"], variables["indices"], variables["indptr"]
        matrix = sparse.csr_array(parts, shape=tuple(variables["shape"]))
    else:
        return variables
    return {name: value for name, value in variables.items() if name not in _SPARSE_PARTS} | {
        "matrix": matrix
    }


def _plain_array(arrays: Mapping[str, Any], name: str) -> NDArray[Any]:
    try:
        return np.asarray(arrays[name])
    except ValueError as error:
        if "pickle" not in str(error):
            raise
        raise InputError(
            f"{name!r} holds Python objects, which are never unpickled. Save labels as "
            "np.array(labels, dtype=str) and a sparse matrix with scipy.sparse.save_npz."
        ) from error


def _cluto(path: Path) -> Variables:
    """CLUTO's sparse and dense formats, and a variant whose rows give their length and count terms from 0."""
    header, *lines = path.read_text("utf-8-sig", errors="replace").splitlines() or [""]
    if len(header.split()) not in (2, 3) or not all(map(str.isdecimal, header.split())):
        raise InputError(
            "it is not a MATLAB, NumPy (.npz) or Matrix Market file, and its first line is not CLUTO's "
            '"documents terms [entries]". Save the matrix in one of these formats.'
        )
    documents, terms, *entries = map(int, header.split())
    _require_shape((documents, terms))
    # A blank line is an empty document, unless it comes after the last.
    while len(lines) > documents and not lines[-1].strip():
        lines.pop()
    if len(lines) != documents:
        raise InputError(
            f"line 1 promises {documents:,} documents but {len(lines):,} follow. Is it cut short?"
        )
    rows = [_numbers(line, number) for number, line in enumerate(lines, 2)]
    if not entries:
        return {"matrix": _dense_or_counted(rows, terms)}
    matrix = _from_pairs(rows, terms, first_term=1)
    if matrix.nnz != entries[0]:
        raise InputError(
            f"line 1 promises {entries[0]:,} entries but {matrix.nnz:,} follow. Is it cut short?"
        )
    return {"matrix": matrix}


def _dense_or_counted(rows: Sequence[NDArray[np.float64]], terms: int) -> sparse.csr_array:
    """The two formats have the same first line, so the rows decide."""
    dense = [len(row) == terms for row in rows]
    if all(dense):
        return sparse.csr_array(np.array(rows))
    counted = [len(row) > 0 and len(row) == 1 + 2 * row[0] for row in rows]
    if all(counted):
        return _from_pairs([row[1:] for row in rows], terms, first_term=0)
    number = 2 + max(dense.index(False), counted.index(False))
    raise InputError(
        f"line {number} has neither {terms:,} values nor a count and its pairs. Is it cut short?"
    )


def _numbers(line: str, number: int) -> NDArray[np.float64]:
    try:
        return np.array(line.split(), dtype=np.float64)
    except ValueError as error:
        raise InputError(f"line {number} must hold only numbers ({error}).") from error


def _from_pairs(rows: Sequence[NDArray[np.float64]], terms: int, first_term: int) -> sparse.csr_array:
    last_term = first_term + terms - 1
    for number, row in enumerate(rows, 2):
        named = row[::2]
        if len(row) % 2 or not np.all(
            (named >= first_term) & (named <= last_term) & (named == named.round())
        ):
            raise InputError(
                f"line {number} must hold pairs of a term from {first_term} to {last_term} and a value."
            )
    pairs = np.concatenate(rows)
    starts = np.cumsum([0, *(len(row) // 2 for row in rows)])
    return sparse.csr_array(
        (pairs[1::2], pairs[::2].astype(np.int64) - first_term, starts), shape=(len(rows), terms)
    )


# From variables to a corpus.


def _corpus(variables: Variables, label_column: str | None, labelled: bool) -> Corpus:
    matrices = {name: value for name, value in variables.items() if _is_matrix(value)}
    if not matrices:
        raise InputError(
            f"it has no numeric matrix of documents × terms. It has: {', '.join(variables) or 'nothing'}."
        )
    counts = _counts(
        matrices[_choose(matrices, _MATRIX_NAMES, "matrix", "Save a file with only one, or name it X.")]
    )
    vectors = {
        name: _strings(value)
        for name, value in variables.items()
        if isinstance(value, np.ndarray) and value.ndim > 0 and value.size == max(value.shape)
    }
    labels, notes = None, []
    fitting = _label_variables(vectors, counts.shape, label_column)
    if labelled and fitting:
        fitting = [name := _choose(fitting, _LABEL_NAMES, "labels", "Choose one with --label-column.")]
        labels = vectors[name]
        notes.append(f"The labels are the variable {name!r}.")
    if {len(vectors.pop(each)) for each in fitting} == {counts.shape[1]} != {counts.shape[0]}:
        counts = _counts(counts.T)
        notes.append("The matrix was transposed, because it has a column for each label.")
    if labels is not None:
        _require_each(labels, counts.shape[0], f"documents in {name!r}")
    return Corpus(counts=counts, labels=labels, terms=_terms(vectors, counts.shape), notes=tuple(notes))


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


def _terms(vectors: Mapping[str, list[str]], shape: tuple[int, int]) -> list[str] | None:
    documents, terms = shape
    fitting = [
        values
        for values in vectors.values()
        if len(values) == len(set(values)) == terms != documents and any(map(str.isalpha, values))
    ]
    return fitting[0] if len(fitting) == 1 else None


def _strings(vector: NDArray[Any]) -> list[str]:
    """Values as a person would type them. A missing one is blank."""
    return [cell_text(value) for value in vector.ravel().tolist()]


def _counts(matrix: Any) -> sparse.csr_array:
    _require_shape(matrix.shape)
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


def _require_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or not all(0 < side <= MAX_SIDE for side in shape):
        raise InputError(f"the matrix has shape {shape}. It needs from 1 to {MAX_SIDE:,} rows and columns.")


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
