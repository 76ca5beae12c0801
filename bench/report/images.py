"""Figures as files. A chart that was drawn before comes from the cache, without importing matplotlib."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from bench.registry.imports import version
from bench.report.blocks import Figure
from bench.report.charts import Chart
from bench.store.cache import Cache
from bench.store.digest import digest, files_digest


def images(figures: Iterable[Figure], cache: Cache) -> dict[str, bytes]:
    """Each figure's PNG and PDF, by their paths in the output folder."""
    code = files_digest(sorted((Path(__file__).parent / "drawing").glob("*.py")))
    painter = digest(code, version("matplotlib"), version("seaborn"))
    files = {}
    for figure in figures:
        content = repr(figure.chart)
        # How other scripts are drawn depends on the fonts that are installed.
        key = digest(painter, content) if content.isascii() else None
        for suffix, image in cache.remember(key, partial(_render, figure.chart)).items():
            files[figure.file(suffix)] = image
    return files


def _render(chart: Chart) -> dict[str, bytes]:
    from bench.report.drawing.render import render

    return render(chart)
