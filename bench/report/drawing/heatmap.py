"""A grid of shaded tiles with text in them."""

from math import sqrt

import numpy as np
import seaborn
from matplotlib.figure import Figure

from bench.report.charts import Heatmap, Mark
from bench.report.drawing.lettering import SIZE, width
from bench.report.drawing.sheet import INK, MARGIN, Sheet, label, look, names_width

ROW = 0.215
NARROWEST = 3.4  # leaves room for the note


def draw_heatmap(chart: Heatmap) -> Figure:
    size = SIZE if len(chart.columns) <= 10 else SIZE - 1.5
    texts = {tile.text for tile in chart.tiles.values()}
    step = max(0.3 if size < SIZE else 0.5, *(width(text, size, "bold") + 0.07 for text in texts))
    across, down = step * len(chart.columns), ROW * len(chart.rows)
    headings = [label(name) for name in chart.columns]
    upright = max(map(width, headings)) < step - 0.04
    reach = [0.06 if upright else width(heading) / sqrt(2) for heading in headings]
    markers = 0.16 * isinstance(chart.columns[0], Mark)
    left, top = MARGIN + names_width(chart.rows), MARGIN + max(reach) + markers + 0.12
    right = max(left + across, *(left + step * (at + 0.5) + each + 0.06 for at, each in enumerate(reach)))
    sheet = Sheet(max(NARROWEST, right + MARGIN), top + down + 0.1, chart.note)

    shades = np.full((len(chart.rows), len(chart.columns)), np.nan)
    for (row, column), tile in chart.tiles.items():
        shades[row, column] = tile.shade
        x, y = left + step * (column + 0.5), top + ROW * (row + 0.5)
        sheet.text(x, y, tile.text, ha="center", size=size, weight="bold" if tile.flagged else "normal")
    axes = sheet.axes(left, top, across, down)
    # The ends of the scale stay light enough for dark text.
    palette = seaborn.blend_palette(["#e8907a", "#f5f5f5", "#74aedb"], as_cmap=True)
    plain = {"cbar": False, "xticklabels": False, "yticklabels": False}
    seaborn.heatmap(shades, vmin=-1, vmax=1, cmap=palette, linewidths=0.8, ax=axes, **plain)
    for row, column in (place for place, tile in chart.tiles.items() if tile.flagged):
        x, y = column + 1 - 0.008 / step, row + 0.008 / ROW
        axes.fill([x, x, x - 0.05 / step], [y, y + 0.05 / ROW, y], color=INK, linewidth=0)

    for at, name in enumerate(chart.rows):
        # A row's name stands next to its first tile, which in a triangle is far from the edge.
        first = min(column for row, column in chart.tiles if row == at)
        sheet.name(left + step * first, top + ROW * (at + 0.5), name, side=-1)
    slant = {"ha": "center"} if upright else {"rotation": 45, "rotation_mode": "anchor"}
    for at, (name, heading) in enumerate(zip(chart.columns, headings, strict=True)):
        x = left + step * (at + 0.5)
        if isinstance(name, Mark):
            sheet.line([x], [top - 0.09], **look(name))
        sheet.text(x, top - markers - 0.09, heading, **slant)
    return sheet.figure
