"""One style for every figure, and one module of figures for each unit."""

from helpers.plots.axes import headroom, new_axes, new_panels, percent
from helpers.plots.marks import bars, label, legend, mark
from helpers.plots.picture import Picture
from helpers.plots.style import (
    DATA,
    LIKELIHOOD,
    MAP,
    MEAN,
    MLE,
    POSTERIOR,
    PREDICTIVE,
    PRIOR,
    SERIES,
    TRUTH,
    Style,
)

__all__ = [
    "DATA",
    "LIKELIHOOD",
    "MAP",
    "MEAN",
    "MLE",
    "POSTERIOR",
    "PREDICTIVE",
    "PRIOR",
    "SERIES",
    "TRUTH",
    "Picture",
    "Style",
    "bars",
    "headroom",
    "label",
    "legend",
    "mark",
    "new_axes",
    "new_panels",
    "percent",
]
