"""What all charts share. Places are computed in inches, because a layout pass costs as much as drawing."""

from collections.abc import Sequence
from typing import Any

import seaborn
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D

from bench.report.charts import Mark
from bench.report.drawing.lettering import SIZE, fitted, width, wrapped

INK, QUIET, GRID, WASH = "#1f2429", "#59636e", "#e4e7eb", "#e6eef6"
PAGE = 7.0  # the width of two columns of a paper
MARGIN = 0.08
ROW = 0.165
NOTE_SIZE, NOTE_LINE = SIZE - 1, 0.14

# Ten colours and eleven markers give 110 models a pair of their own. Indigo replaces a faint yellow.
_PALETTE = seaborn.color_palette("colorblind").as_hex()
_COLOURS = [*_PALETTE[:5], "#4b3b96", _PALETTE[9], *_PALETTE[5:8]]
_MARKERS = list(zip("os^DvPX<*>d", [5.2, 4.7, 5.6, 4.3, 5.6, 5.8, 5.8, 5.6, 7.5, 5.6, 5.2], strict=True))


def colour(mark: Mark) -> str:
    return str(_COLOURS[mark.look % len(_COLOURS)])


def look(mark: Mark) -> dict[str, Any]:
    """The keywords that give a line the mark's colour and marker."""
    marker, size = _MARKERS[mark.look % len(_MARKERS)]
    return {"color": colour(mark), "marker": marker, "markersize": size, "mec": INK, "mew": 0.35}


def label(name: Mark | str) -> str:
    return fitted(name.label if isinstance(name, Mark) else name)


def names_width(names: Sequence[Mark | str]) -> float:
    """The room that :meth:`Sheet.name` needs for the longest."""
    return max((width(label(name)) + 0.17 * isinstance(name, Mark) for name in names), default=0) + 0.08


class Sheet:
    """A figure measured in inches from its top left corner. A ``note`` adds to its height, at the foot."""

    def __init__(self, across: float, down: float, note: str = "") -> None:
        lines = wrapped(note, across - 2 * MARGIN - 0.05, NOTE_SIZE)
        self._size = across, down + NOTE_LINE * len(lines) + MARGIN
        self.figure = Figure(self._size)
        self._inches = Affine2D().scale(1, -1).translate(0, self._size[1]) + self.figure.dpi_scale_trans
        for at, line in enumerate(lines):
            self.text(MARGIN, down + NOTE_LINE * (at + 0.5), line, size=NOTE_SIZE, color=QUIET)

    def axes(self, left: float, top: float, across: float, down: float) -> Axes:
        x, y = self._size
        axes = self.figure.add_axes((left / x, 1 - (top + down) / y, across / x, down / y))
        axes.spines[["top", "right"]].set_visible(False)
        return axes

    def text(self, x: float, y: float, text: str, va: str = "center_baseline", **style: Any) -> None:
        self.figure.text(x, y, text, transform=self._inches, va=va, **style)

    def line(self, xs: Sequence[float], ys: Sequence[float], **style: Any) -> None:
        self.figure.add_artist(Line2D(xs, ys, transform=self._inches, **style))

    def name(self, x: float, y: float, name: Mark | str, *, side: int, **style: Any) -> None:
        """A name and its marker, to the left (−1) or the right (1) of a point."""
        if isinstance(name, Mark):
            self.line([x + side * 0.1], [y], **look(name))
            x += side * 0.17
        self.text(x + side * 0.05, y, label(name), ha="left" if side > 0 else "right", **style)

    def legend(self, left: float, top: float, marks: Sequence[Mark]) -> None:
        for at, mark in enumerate(marks):
            self.name(left, top + ROW * (at + 0.5), mark, side=1)
