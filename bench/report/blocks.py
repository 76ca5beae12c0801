"""A document as plain values. Text in them is only ever text: each form escapes it in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan

BLANK = "–"


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Command:
    text: str


@dataclass(frozen=True)
class Cell:
    """``value`` is the number that the cell sorts by, and makes it align to the right."""

    text: str
    value: float | None = None
    bold: bool = False


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""

    def is_numeric(self, column: int) -> bool:
        return any(row[column].value is not None for row in self.rows)


Block = Heading | Paragraph | Bullets | Command | Table


def number(value: float, form: str = ".3f", *, bold: bool = False) -> Cell:
    return Cell(BLANK) if isnan(value) else Cell(format(value, form), float(value), bold)


def p_value(value: float) -> Cell:
    return Cell("<0.001" if value < 0.001 else f"{value:.3f}", float(value))


def printable(text: str) -> str:
    """On one line, with no control characters, which a terminal would obey."""
    return "".join(
        each if each.isprintable() else " " if each.isspace() else "\N{REPLACEMENT CHARACTER}"
        for each in text
    )


def listed(names: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
