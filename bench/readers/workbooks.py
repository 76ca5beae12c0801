"""Excel workbooks."""

import warnings
import zipfile
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from bench.contracts import InputError
from bench.readers.decoding import require_size
from bench.readers.messages import Note, first_few
from bench.readers.tables import TOP_ROWS, Expected, Row, Table, cell_text, from_grid


def read_workbook(content: bytes, source: str, expected: Expected, note: Note) -> Table:
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            require_size(sum(member.file_size for member in archive.infolist()), f"{source}, unpacked,")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            book = load_workbook(BytesIO(content), read_only=True, data_only=True)
            grid = dict(_rows(_main_sheet(book, source, expected, note)))
    except InputError:
        raise
    except Exception as error:  # openpyxl raises almost any type for a damaged file
        raise InputError(f"{source} is not a whole xlsx workbook. Save it again as xlsx or CSV.") from error
    return from_grid(source, "row", grid, expected, note, ragged=True)


def _main_sheet(book: Any, source: str, expected: Expected, note: Note) -> Any:
    """The first visible sheet with a header of expected names. A cover sheet has none, or fewer rows."""
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    tops = {sheet: [row for _, row in islice(_rows(sheet), TOP_ROWS)] for sheet in visible}
    used = [sheet for sheet in visible if tops[sheet]]
    if not used:
        raise InputError(f"{source} is empty.")

    def promise(sheet: Any) -> tuple[int, int]:
        return min(2, max(sum(map(expected, row)) for row in tops[sheet])), len(tops[sheet])

    best = max(used, key=promise)
    if others := [repr(sheet.title) for sheet in used if sheet is not best]:
        note(
            f"Read the sheet {best.title!r} of {source}, not {first_few(others)}. "
            "To read another, save it as a file of its own."
        )
    return best


def _rows(sheet: Any) -> Iterator[tuple[int, Row]]:
    sheet.reset_dimensions()  # some programs state a size that is too small
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        # Excel writes a carriage return as _x000D_.
        row = [cell_text(unescape(value) if isinstance(value, str) else value) for value in values]
        if any(row):
            yield number, row
