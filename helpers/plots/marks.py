"""The marks that recur in figures, each cheap enough to redraw at every move of a slider."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from helpers.plots.style import Style


def label(
    ax: Axes,
    x: float,
    y: float,
    text: str,
    style: Style | None = None,
    offset: tuple[float, float] = (0, 6),
) -> None:
    """Write `text` in the colour of `style`, `offset` points from (x, y), facing away from it."""
    right, up = offset
    ax.annotate(
        text,
        (x, y),
        xytext=offset,
        textcoords="offset points",
        color=style["color"] if style else None,
        horizontalalignment="left" if right > 0 else "right" if right < 0 else "center",
        verticalalignment="bottom" if up > 0 else "top" if up < 0 else "center",
    )


def mark(ax: Axes, x: float, style: Style, height: float | None = None) -> None:
    """Put an estimate's marker on the horizontal axis, with a thin stem up to `height`."""
    low, high = sorted(ax.get_xlim())
    if not low <= x <= high:
        return
    floor = ax.get_ylim()[0]
    if height is not None:
        ax.add_line(Line2D([x, x], [floor, height], color=style["color"], linewidth=1.2))
    ax.add_line(Line2D([x], [floor], clip_on=False, zorder=5, **style))


def bars(ax: Axes, x: ArrayLike, heights: ArrayLike, width: float = 0.8, **look: Any) -> None:
    """A bar chart as one artist; `Axes.bar` makes one for each bar, which is too slow to animate.

    `look` goes to `PolyCollection`. Set the axis limits yourself.
    """
    corner_x = np.asarray(x, dtype=float)[:, None] + width * np.array([-0.5, -0.5, 0.5, 0.5])
    corner_y = np.asarray(heights, dtype=float)[:, None] * np.array([0, 1, 1, 0])
    corners: Any = np.stack([corner_x, corner_y], axis=-1)
    ax.add_collection(PolyCollection(corners, **look), autolim=False)


def legend(ax: Axes, entries: Mapping[str, Style], columns: int | None = None) -> None:
    """A key below the figure, where no curve can run into it.

    A style with a `facecolor` is shown as a filled patch, any other as a line or marker.
    """
    handles = [
        Patch(**style) if "facecolor" in style else Line2D([], [], **style)
        for style in entries.values()
    ]
    ax.figure.legend(
        handles,
        list(entries),
        loc="outside lower center",
        ncols=columns or len(entries),
        fontsize=11,
        handlelength=2.2,
        handletextpad=0.5,
        columnspacing=1.3,
        borderpad=0,
    )
