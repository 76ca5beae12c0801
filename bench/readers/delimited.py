"""CSV, TSV and their relatives."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from bench.contracts import InputError
from bench.readers.decoding import MAX_BYTES
from bench.readers.messages import Note
from bench.readers.tables import TOP_ROWS, Expected, Row, Table, from_grid

_SEPARATORS = "\t;,|"
_ONE_COLUMN = "\x1f"  # a separator that does not occur
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t ]*$', re.IGNORECASE)


def read_delimited(text: str, source: str, expected: Expected, note: Note) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    lines = [f"{line}\n" for line in text.split("\n")]
    if hint := _EXCEL_HINT.match(lines[0]):
        separator, lines[0] = hint[1], "\n"
    else:
        separator = _separator(lines, expected)
    if separator == "\t" and '"' in text and (grid := _with_plain_quotes(lines, source)):
        note(f"The quotes in {source} do not enclose cells, so they were read as part of the text.")
    else:
        grid = _parse(lines, separator, source)
    return from_grid(source, "line", grid, expected, note)


def _separator(lines: Sequence[str], expected: Expected) -> str:
    """The one that shows the most expected names, or else the most even rows."""
    samples = {separator: _sample(lines, separator) for separator in _SEPARATORS}
    scores = {each: (_most_names(rows, expected), _evenness(rows)) for each, rows in samples.items()}
    best = max(scores, key=scores.__getitem__)
    names, evenness = scores[best]
    if names:
        return best
    starts_with_lone_name = any(len(row) == 1 and expected(row[0]) for row in samples[best][:1])
    return best if evenness > 0.6 and not starts_with_lone_name else _ONE_COLUMN


def _sample(lines: Sequence[str], separator: str) -> list[Row]:
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return list(islice(filter(any, rows), TOP_ROWS))


def _most_names(rows: Sequence[Row], expected: Expected) -> int:
    """Prose that is cut at its commas may show a name too, so one alone counts only in a full first row."""
    counts = [sum(map(expected, row)) if len(row) > 1 else 0 for row in rows]
    if (most := max(counts, default=0)) > 1:
        return most
    split = [count for count, row in zip(counts, rows, strict=True) if len(row) > 1]
    return int(split[:1] == [1] and (counts[0] == 1 or _evenness(rows) > 0.9))


def _evenness(rows: Sequence[Row]) -> float:
    """The share of rows that have the usual number of cells, leaving out titles."""
    titles = next((n for n, row in enumerate(rows) if len(row) > 1), len(rows))
    if 2 * titles >= len(rows) + 1 or not rows:
        return 0
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    return max(lengths.values()) / (len(rows) - titles)


def _parse(lines: Sequence[str], separator: str, source: str) -> dict[int, Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    grid: dict[int, Row] = {}
    line = 1
    try:
        for cells in reader:
            row = [cell.strip() for cell in cells]
            # In a single column, "" is how programs tell an empty text from a blank line.
            if any(row) or (grid and separator == _ONE_COLUMN and lines[line - 1] == '""\n'):
                grid[line] = row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{source}, line {line}: a cell starts with a quote that is not closed at the cell's end. "
            'Close it, and write each quote inside the cell twice ("").'
        ) from error
    return grid


def _with_plain_quotes(lines: Sequence[str], source: str) -> dict[int, Row] | None:
    """Many programs write TSV without quoting. Then each line is a whole row, which quotes would spoil."""
    filled = {number: line for number, line in enumerate(lines, 1) if line.strip()}
    if len({line.count("\t") for line in filled.values()}) > 1:
        return None
    try:
        if len(_parse(lines, "\t", source)) == len(filled):
            return None
    except InputError:
        pass
    return {number: [cell.strip() for cell in line.split("\t")] for number, line in filled.items()}
