"""Lines over counts, in small multiples."""

from collections.abc import Collection
from math import ceil, log

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bench.report.charts import LinePanel, Lines
from bench.report.drawing.lettering import fitted
from bench.report.drawing.sheet import MARGIN, PAGE, ROW, Sheet, look, names_width

BEFORE, BELOW, AFTER = 0.62, 0.5, 0.18


def draw_lines(chart: Lines) -> Figure:
    marks = list(dict.fromkeys(mark for panel in chart.panels for mark in panel.lines))
    columns = len(chart.panels) if len(chart.panels) < 3 else 2 if len(chart.panels) == 4 else 3
    bands = ceil(len(chart.panels) / columns)
    above = 0.28 if any(panel.title for panel in chart.panels) else MARGIN
    legend = names_width(marks) + MARGIN
    step = min(4.0, max(2.3, (PAGE - legend) / columns))
    across, down = step - BEFORE - AFTER, max(2.1, ROW * len(marks) / bands - BELOW)
    sheet = Sheet(step * columns + legend, (above + down + BELOW) * bands)
    for at, panel in enumerate(chart.panels):
        band, column = divmod(at, columns)
        x, y = BEFORE + step * column, above + (above + down + BELOW) * band
        _panel(sheet.axes(x, y, across, down), panel)
        sheet.text(x + across / 2, y - 0.13, fitted(panel.title, across), ha="center", weight="bold")
        sheet.text(x + across / 2, y + down + 0.33, fitted(panel.x_label, across + 0.2), ha="center")
        sheet.text(x - 0.52, y + down / 2, fitted(panel.y_label), ha="center", va="center", rotation=90)
    sheet.legend(step * columns, above, marks)
    return sheet.figure


def _panel(axes: Axes, panel: LinePanel) -> None:
    places = _places({count for line in panel.lines.values() for count in line})
    for mark, line in reversed(list(panel.lines.items())):  # the first ends up on top
        joined: list[int | str] = sorted(count for count in line if isinstance(count, int))
        for counts in [joined] + [[count] for count in line if count not in joined]:
            axes.plot([places[at] for at in counts], [line[at] for at in counts], linewidth=1.1, **look(mark))
    ticks: dict[float, str] = {}
    for count, place in places.items():
        if not ticks or place - max(ticks) > 0.15:
            ticks[place] = fitted(str(count))
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.margins(x=0.12, y=0.06)
    axes.locator_params(axis="y", nbins=6, steps=[1, 2, 5, 10])
    axes.grid(axis="y")


def _places(counts: Collection[int | str]) -> dict[int | str, float]:
    """Numbers go from 0 to 1, on a log scale if they are far apart, and words follow."""
    numbers = sorted(count for count in counts if isinstance(count, int))
    is_wide = bool(numbers) and 0 < 16 * numbers[0] <= numbers[-1]
    scaled = [log(count) if is_wide else count for count in numbers]
    places: dict[int | str, float] = {
        count: (place - scaled[0]) / (scaled[-1] - scaled[0] or 1)
        for count, place in zip(numbers, scaled, strict=True)
    }
    words = sorted(count for count in counts if isinstance(count, str))
    return places | {word: 1.5 + 0.7 * at for at, word in enumerate(words)}
