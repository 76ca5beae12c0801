"""Figures as files. A chart that was drawn before comes from the cache, without importing matplotlib."""

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from bench.registry.imports import version
from bench.report.blocks import Figure
from bench.report.charts import Chart, Room
from bench.report.latex import figure_file
from bench.report.paper import COLUMN, HEIGHT, INCH, PAGE, Width, caption_height
from bench.report.tex_text import as_printed
from bench.store.cache import Cache
from bench.store.digest import digest, files_digest

ENLARGED = 1.07  # an article's lines are this much longer than ours, and a figure grows with them
LOWEST = 4.0  # inches that a figure may take, however long its caption is


def images(figures: Iterable[Figure], cache: Cache) -> dict[str, bytes]:
    """Each figure's PNG, and its PDF and LaTeX in both widths, by their paths in the output folder."""
    code = files_digest(sorted((Path(__file__).parent / "drawing").glob("*.py")))
    painter = digest(code, version("matplotlib"))
    files = {}
    for figure in figures:
        drawing = figure.chart, room(figure, PAGE), room(figure, COLUMN)
        content = repr(drawing)
        # How other scripts are drawn depends on the fonts that are installed. Our own signs are in ours.
        key = digest(painter, content) if re.sub("[−–†‡±]", "", content).isascii() else None
        png, page, column = cache.remember(key, partial(_render, *drawing))
        files[figure.file(".png")] = png
        for width, path, pdf in (
            (PAGE, figure.file(".pdf"), page),
            (COLUMN, figure.file("-column.pdf"), column),
        ):
            pages = len(re.findall(rb"/Type /Page\b", pdf))
            files[path] = pdf
            files[figure.file(f"-{width.name}.tex")] = figure_file(figure, path, pages, width).encode()
    return files


def room(figure: Figure, width: Width) -> Room:
    down = (HEIGHT - caption_height(as_printed(figure.caption), width)) / INCH / ENLARGED
    return Room(round(width.points / INCH, 2), max(LOWEST, round(down, 2)))


def _render(chart: Chart, page: Room, column: Room) -> tuple[bytes, bytes, bytes]:
    from bench.report.drawing.render import render

    return render(chart, page, column)
