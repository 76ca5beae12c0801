"""A table of strings, and finding one in a grid of cells that may have a title, a header or neither."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest
from statistics import fmean, median_low

from bench.contracts import InputError
from bench.readers.decoding import encodable
from bench.readers.messages import Note, counted, first_few, places

Row = list[str]
# Whether a cell is a column name that is customary or that the user gave.
Expected = Callable[[str], bool]

TOP_ROWS = 100  # these decide the layout

_NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?(e[-+]?\d+)?", re.IGNORECASE)
# Thai, Japanese and Chinese have no spaces, so two characters count as a word.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{2}|(?<!\S)[^\w\s]{0,3}[^\W\d_]")


@dataclass(frozen=True)
class Table:
    """Columns, with a name each or "". ``unit`` and ``places`` say where the rows are, as in line 7."""

    source: str
    names: Sequence[str]
    columns: Sequence[Sequence[str]]
    unit: str
    places: Sequence[object]

    def __post_init__(self) -> None:
        if not self.places or not self.columns:
            raise InputError(f"{self.source} has no rows of data.")

    def where(self, rows: Sequence[int]) -> str:
        return places(self.unit, [self.places[row] for row in rows])

    def title(self, column: int) -> str:
        name = self.names[column]
        return repr(name if len(name) <= 60 else f"{name[:60]}…") if name else str(column + 1)


def cell_text(value: object) -> str:
    """A value as a person would type it. A missing one is blank, and a list has a line for each item."""
    if isinstance(value, str):
        return encodable(value).replace("\r\n", "\n").replace("\0", "").strip()
    if isinstance(value, bytes):
        return cell_text(value.decode(errors="replace"))
    if isinstance(value, list | tuple):
        return "\n".join(map(cell_text, value))
    if value is None or type(value).__name__ in ("NAType", "NaTType"):  # pandas' blanks, without the import
        return ""
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        return cell_text(value.tolist())
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)


def mean_words(cells: Sequence[str]) -> float:
    sample = cells[:: len(cells) // 500 + 1]
    return fmean(len(_WORD.findall(cell[:300])) for cell in sample) if sample else 0


def from_grid(
    source: str, unit: str, grid: dict[int, Row], expected: Expected, note: Note, *, ragged: bool = False
) -> Table:
    """The table in rows keyed by their number. Only a ``ragged`` grid's rows may differ in length."""
    numbers, rows = list(grid), list(grid.values())
    if not rows:
        raise InputError(f"{source} is empty.")
    start, has_header = _find_start(rows[:TOP_ROWS], expected)
    if start:
        note(f"Skipped what is above the table in {source}: {places(unit, numbers[:start])}.")
    header = rows[start] if has_header else []
    body = {number: grid[number] for number in numbers[start + has_header :]}
    if len(header) > 1 and (again := [number for number, row in body.items() if row == header]):
        note(f"Skipped a repeat of the header in {source}: {places(unit, again)}.")
        body = {number: row for number, row in body.items() if row != header}
    if body and not ragged:
        _check_lengths(source, header, body, note)
    if not header and len(rows[start]) > 1:
        note(f"{source} seems to have no header, so its columns go by their numbers.")
    padded = zip_longest(header, *body.values(), fillvalue="")
    used = [column for column in padded if any(column)]
    return Table(source, [column[0] for column in used], [column[1:] for column in used], unit, list(body))


def _find_start(rows: list[Row], expected: Expected) -> tuple[int, bool]:
    """The table's first row, and whether that is a header."""
    filled = [sum(map(bool, row)) for row in rows]
    if rows[-1][0]:  # pandas and R leave the first column unnamed
        filled = [count + (not row[0] and any(row[1:2])) for count, row in zip(filled, rows, strict=True)]
    usual = median_low(filled[len(rows) // 2 :])
    first = next(n for n, count in enumerate(filled) if count >= 0.7 * usual)

    def names_in(n: int) -> int:
        count = sum(expected(cell) and not _recurs(rows, n, at) for at, cell in enumerate(rows[n]))
        # A single name may be chance: a title such as "Feedback", or a short text further down.
        return count if count > 1 or (n <= first + 3 and filled[n] >= min(usual, 2)) else 0

    if names_in(best := max(range(len(rows)), key=names_in)):
        return best, True
    if _looks_like_header(rows[first:]):
        return first, True
    # A header with too few cells must not pass for a title.
    return (first - 1, True) if first and filled[first - 1] > 1 else (first, False)


def _below(rows: list[Row], n: int, column: int) -> list[str]:
    return [row[column] for row in rows[n + 1 :] if row != rows[n] and any(row[column : column + 1])]


def _recurs(rows: list[Row], n: int, column: int) -> bool:
    return rows[n][column] in _below(rows, n, column)


def _looks_like_header(rows: list[Row]) -> bool:
    """Whether the first row differs in kind from the rest, when none of its cells is an expected name."""
    cells = {at: cell for at, cell in enumerate(rows[0]) if cell}
    below = [_below(rows, 0, at) for at in cells]
    has_prose = any(mean_words(column) >= 3 for column in below)
    if list(cells.values()) == [str(n) for n in range(len(cells))] and (has_prose or not rows[0][0]):
        return True  # what pandas writes for columns without names
    if any(_NUMBER.fullmatch(cell) or _recurs(rows, 0, at) for at, cell in cells.items()):
        return False
    if any(column and all(map(_NUMBER.fullmatch, column)) for column in below):
        return True
    is_one_of_several = len(rows[0]) > 1
    # A survey has questions for names.
    short = (mean_words([cell]) < 4 or (is_one_of_several and cell[-1] in "?:") for cell in cells.values())
    return all(short) and (is_one_of_several or has_prose)


def _check_lengths(source: str, header: Row, body: dict[int, Row], note: Note) -> None:
    usual = Counter(map(len, body.values())).most_common(1)[0][0]
    width = len(header) or usual
    for line, row in body.items():
        # Even an empty extra cell shows that the others have moved, unless most rows end in one.
        if len(row) > width and (len(row) > usual or any(row[width:])):
            raise InputError(
                f"{source}, line {line} has {len(row)} cells where {width} are expected"
                f"{f' ({first_few(header)})' if header else ''}. "
                "Put double quotes around a cell that holds the separator."
            )
    if short := [line for line, row in body.items() if len(row) < min(width, usual)]:
        note(
            f"Filled up {counted(len(short), 'short row')} of {source} with empty cells: "
            f"{places('line', short)}."
        )
