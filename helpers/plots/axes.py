"""Empty axes in the course's size, made outside pyplot so that nothing keeps them alive."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import FuncFormatter

from helpers.plots.style import PIXELS_PER_INCH, WIDTH_INCHES


def new_axes(title: str = "", *, height: float = 4, **settings: Any) -> Axes:
    """One panel under a title that states its message. `settings` go to `Axes.set`."""
    (ax,) = new_panels(title, columns=1, height=height)
    ax.set(**settings)
    return ax


def new_panels(
    title: str = "", *, rows: int = 1, columns: int = 2, height: float = 4, **options: Any
) -> Sequence[Axes]:
    """Several panels, row by row, under one title. `options` go to `Figure.subplots`."""
    figure = Figure(
        figsize=(WIDTH_INCHES, height),
        dpi=PIXELS_PER_INCH,
        layout=ConstrainedLayoutEngine(w_pad=0.14, h_pad=0.06),
    )
    FigureCanvasAgg(figure)
    if title:
        figure.suptitle(title, x=0.012, horizontalalignment="left")
    return list(figure.subplots(rows, columns, squeeze=False, **options).flat)


def percent(axis: Axis) -> None:
    """Label an axis of proportions in percent: `percent(ax.xaxis)`."""
    axis.set_major_formatter(FuncFormatter(lambda value, _: _as_percent(value)))


def _as_percent(value: float) -> str:
    return f"{round(100 * value, 9):zg}%".replace("-", "−")


def headroom(peak: float, least: float, factor: float = 2) -> float:
    """The first of least, least × factor, least × factor², ... that clears `peak`.

    An explorer's axis that takes this as its top changes in rare steps, not at every move.

    >>> headroom(3, least=20), headroom(39, least=20)
    (20, 80)
    """
    return least * factor ** math.ceil(math.log(max(1.08 * peak / least, 1), factor))
