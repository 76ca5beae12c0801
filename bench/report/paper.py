"""The room in a two-column paper, and how much of it a text takes. Lengths are in TeX's points."""

import unicodedata
from math import ceil
from typing import NamedTuple

INCH = 72.27
HEIGHT = 540  # of the text in an 11 pt article, which is less than in most conferences' styles
CAPTION_SIZE, CAPTION_LINE = 9, 11


class Width(NamedTuple):
    """``star`` ends the name of a float's environment, and ``length`` is LaTeX's name for the width."""

    name: str
    points: float
    star: str
    length: str


# The narrowest that are common, which are ACL's.
COLUMN = Width("column", 3.0 * INCH, "", r"\columnwidth")
PAGE = Width("page", 6.29 * INCH, "*", r"\textwidth")
WIDTHS = COLUMN, PAGE

# In ems, rounded up from 8 pt Computer Modern, which is wider than Times and than its own larger sizes.
_EMS = {
    0.30: "il.,:;!'[]|‘’",
    0.36: " fj-",
    0.42: "rst()I",
    0.48: "cez†‡",
    0.535: '0123456789ago/*$_{}^~`\\"“”–',
    0.60: "bdhknpquvxyJS?",
    0.73: "EFLPZ",
    0.84: "ABCDGHKNTOQRUVXYw+=<>&@−±×",
    0.98: "mM%#",
}
_EM_OF = {each: ems for ems, characters in _EMS.items() for each in characters}
_WIDEST, _BOLD = 1.1, 1.17


def text_width(text: str, size: float, *, bold: bool = False) -> float:
    letters = (each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))
    return sum(_EM_OF.get(each, _WIDEST) for each in letters) * size * (_BOLD if bold else 1)


def caption_height(text: str, width: Width) -> float:
    """With its number and the space around it. One line is spare, since lines do not break evenly."""
    lines = ceil(text_width(f"Figure 100: {text}", CAPTION_SIZE) / width.points)
    return CAPTION_LINE * (lines + 1) + 16
