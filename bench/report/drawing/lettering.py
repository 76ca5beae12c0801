"""Any name as text that the fonts at hand can draw, in the room there is."""

import atexit
import string
from functools import cache
from itertools import groupby
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp

from fontTools import subset
from matplotlib import rcParams
from matplotlib.font_manager import FontEntry, FontProperties, findfont, fontManager, get_font
from matplotlib.textpath import text_to_path

from bench.report.blocks import code_points, printable

FONT = "DejaVu Sans"  # comes with matplotlib
LATIN = string.printable + "−–†‡±…"
SIZE, SMALL = 8.0, 7.0  # no text is smaller, so that it can be read in print


def families(text: str) -> list[str]:
    """Our font, and then installed ones for the characters that it lacks."""
    if set(text) <= set(LATIN):
        return [_latin_font()]
    found, lacking = [FONT], set(text) - _characters(FONT)
    regular = {each.name for each in fontManager.ttflist if each.style == "normal" and each.weight == 400}
    for family in sorted(regular, key=lambda name: ("Sans" not in name, name)):
        # A last resort has every character, as a box.
        if lacking and "lastresort" not in family.replace(" ", "").lower() and lacking & _characters(family):
            found.append(family)
            lacking -= _characters(family)
    return found


@cache
def _latin_font() -> str:
    """The name of a copy of our font that has only the usual characters.

    Each PDF reads all the glyphs of its fonts, and with the whole font that takes as long as drawing.
    """
    family, folder = f"{FONT} Latin", Path(mkdtemp())
    atexit.register(rmtree, folder, ignore_errors=True)
    for weight in ("normal", "bold"):
        options = subset.Options(legacy_kern=True, hinting=False, notdef_outline=True)
        options.drop_tables += ["FFTM", "GDEF", "GPOS", "GSUB", "MATH"]
        cutter, path = subset.Subsetter(options), folder / f"{weight}.ttf"
        cutter.populate(text=LATIN)
        with subset.load_font(findfont(FontProperties(family=[FONT], weight=weight)), options) as font:
            cutter.subset(font)
            font.save(path)
        fontManager.ttflist.append(FontEntry(str(path), name=family, weight=weight, size="scalable"))
    return family


def fitted(name: str, room: float, size: float | None = None, weight: str = "normal") -> str:
    """A long name loses its middle, since the names of variants differ at the end."""
    fonts = [_characters(family) for family in rcParams["font.family"]]
    runs = groupby(printable(name), lambda each: any(each in font for font in fonts))
    text = whole = "".join("".join(run) if known else code_points("".join(run)) for known, run in runs)
    kept = len(whole)
    while kept > 2 and (needed := width(text, size, weight)) > room:
        kept = max(2, min(kept - 1, int(kept * room / needed)))
        text = f"{whole[: kept - kept // 2]}…{whole[-(kept // 2) :]}"
    return text


def width(text: str, size: float | None = None, weight: str = "normal") -> float:
    """In inches."""
    return _ems(text, weight, tuple(rcParams["font.family"])) * (size or rcParams["font.size"]) / 72


def wrapped(text: str, room: float, size: float | None = None, weight: str = "normal") -> list[str]:
    lines: list[str] = []
    for word in (fitted(each, room, size, weight) for each in text.split()):
        if lines and width(f"{lines[-1]} {word}", size, weight) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


@cache
def _ems(text: str, weight: str, fonts: tuple[str, ...]) -> float:
    font = FontProperties(family=list(fonts), size=1, weight=weight)
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])


@cache
def _characters(family: str) -> frozenset[str]:
    try:
        font = get_font(findfont(FontProperties(family=[family]), fallback_to_default=False))
    except (OSError, RuntimeError, ValueError):  # removed since matplotlib listed it, or unreadable
        return frozenset()
    return frozenset(map(chr, font.get_charmap())) if font.scalable else frozenset()
