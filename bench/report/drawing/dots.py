"""Dots with intervals, in small multiples."""

from collections.abc import Sequence
from math import ceil

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bench.report.charts import DotPanel, Dots, Mark
from bench.report.drawing.lettering import SIZE, fitted, width
from bench.report.drawing.sheet import MARGIN, PAGE, QUIET, WASH, Sheet, colour, look, names_width

ROW = 0.145
MOST_COLUMNS = 4
GAP, ABOVE, BELOW = 0.16, 0.3, 0.42


def draw_dots(chart: Dots) -> Figure:
    bands = ceil(len(chart.panels) / MOST_COLUMNS)
    columns = ceil(len(chart.panels) / bands)
    left = MARGIN + names_width([mark.label for mark in chart.rows])
    step = min(3.2, max(1.45, (PAGE - left) / columns))
    down = ROW * len(chart.rows)
    sheet = Sheet(left + step * columns, (ABOVE + down + BELOW) * bands)
    for at, panel in enumerate(chart.panels):
        band, column = divmod(at, columns)
        x, y, across = left + step * column, ABOVE + (ABOVE + down + BELOW) * band, step - GAP
        _panel(sheet.axes(x, y, across, down), panel, chart.rows, ticks=round(across * 3))
        title = fitted(panel.title, across * 1.35)
        size = min(SIZE, SIZE * (step - 0.1) / max(width(title, weight="bold"), 0.1))
        sheet.text(x + across / 2, y - 0.11, title, ha="center", weight="bold", size=size)
        sheet.text(x + across / 2, y + down + 0.3, fitted(panel.axis, step), ha="center", size=SIZE - 1)
        for row, mark in enumerate([] if column else chart.rows):
            sheet.name(x, y + ROW * (row + 0.5), mark.label, side=-1)  # a marker here would pass for a dot
    return sheet.figure


def _panel(axes: Axes, panel: DotPanel, rows: Sequence[Mark], ticks: int) -> None:
    dots = {rows.index(dot.mark): dot for dot in panel.dots}
    across = axes.get_yaxis_transform()
    for row in (row for row, dot in dots.items() if dot.shaded):
        axes.axhspan(row - 0.5, row + 0.5, color=WASH, linewidth=0, zorder=0, antialiased=False)
    axes.axvline(panel.rule, color=QUIET, linewidth=0.6, dashes=(4, 3))
    for row, dot in dots.items():
        axes.plot([dot.low, dot.high], [row, row], linewidth=1.2, color=colour(dot.mark))
        axes.plot(dot.value, row, **look(dot.mark))
    for row, mark in enumerate(rows):
        if gap := panel.gaps.get(mark):
            axes.text(0.04, row, gap, transform=across, va="center_baseline", size=SIZE - 2, color=QUIET)
    axes.margins(x=0.08)
    axes.set(ylim=(len(rows) - 0.5, -0.5), yticks=[])
    axes.locator_params(axis="x", nbins=min(ticks, 6), steps=[1, 2, 5, 10])
    axes.grid(axis="x")
    axes.spines["left"].set_visible(False)
