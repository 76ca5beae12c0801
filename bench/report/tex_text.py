"""Any text as LaTeX that the default fonts can set."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

from bench.report.blocks import code_points, printable

_LIGATURE = re.compile("(?<=-)(?=-)|(?<=')(?=')")  # where two would join into a dash or a quotation mark
_LATIN = dict(zip("ßøØæÆœŒłŁı", ["ss", "o", "O", "ae", "AE", "oe", "OE", "l", "L", "i"], strict=True))
_SYMBOLS = {
    **{each: "\\" + each for each in "#%&_{}"},
    # Braces keep these from being read as part of the command that ends the line above.
    **{each: f"{{{each}}}" for each in "[]*"},
    **{each: f"${each}$" for each in "<>|"},
    **{each: f"\\{name}{{}}" for each, name in _LATIN.items()},
    **{each: f"$\\{unicodedata.name(each).split()[-1].lower()}$" for each in "αβγδεζηθικμνξπρστυφχψω"},
    "λ": r"$\lambda$",  # Unicode spells it lamda
    "\\": r"$\backslash$",
    "$": r"{\char36}",  # \$ would need a font that small installations have only as a bitmap
    "^": r"\^{}",
    "~": r"\~{}",
    "`": r"\`{}",
    '"': r"\texttt{\char34}",
    "†": r"$\dagger$",  # as a superscript it would be under 7 pt
    "‡": r"$\ddagger$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "≈": r"$\approx$",
    "±": r"$\pm$",
    "×": r"$\times$",
    "−": "$-$",
    "…": r"\dots{}",
    "–": "--",
    "—": "---",
    "‘": "{`}",
    "’": "'",
    "“": "{``}",
    "”": "''",
}
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327"
_ACCENTS = dict(zip(_COMBINING, "`'^~=u.\"rHvdc", strict=True))


def escaped(text: str) -> str:
    parts = []
    for is_known, run in _runs(text):
        if is_known:
            parts.append("{}".join("".join(map(_letter, piece)) for piece in _LIGATURE.split(run)))
        else:
            parts.append(rf"\leaderboardscript{{{run}}}{{{{{code_points(run)}}}}}")
    return "".join(parts)


def as_printed(text: str) -> str:
    """What the reader sees, which is what takes room."""
    return "".join(run if is_known else code_points(run) for is_known, run in _runs(text))


def _runs(text: str) -> Iterator[tuple[bool, str]]:
    composed = unicodedata.normalize("NFC", printable(text))
    for is_known, group in groupby(composed, lambda each: bool(_letter(each))):
        yield is_known, "".join(group)


def _letter(character: str) -> str:
    """Empty if LaTeX's default fonts cannot set it."""
    if character in _SYMBOLS or character.isascii():
        return _SYMBOLS.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    letter, accent = parts[0], _ACCENTS.get(parts[1:])
    return f"\\{accent}{{{letter}}}" if accent and letter.isascii() and letter.isalpha() else ""
