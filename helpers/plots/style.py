"""The course's look. Each role has its own dash or marker, so colour never works alone."""

from typing import Any

import matplotlib
from cycler import cycler

Style = dict[str, Any]

_BLUE, _VERMILION, _GREEN, _PURPLE = "#0072B2", "#C85200", "#00795A", "#A23B8F"
_GREY, _INK = "#767676", "#222222"

# Curves: ax.plot(theta, density, **PRIOR)
PRIOR: Style = {"color": _BLUE, "linestyle": (0, (4, 1.6))}
LIKELIHOOD: Style = {"color": _VERMILION, "linestyle": (0, (1.2, 1))}
POSTERIOR: Style = {"color": _GREEN, "linestyle": "solid"}
PREDICTIVE: Style = {"color": _PURPLE, "linestyle": (0, (5, 1.2, 1.2, 1.2))}
TRUTH: Style = {"color": _INK, "linestyle": (0, (6, 4)), "linewidth": 1.3}

# Points: ax.plot(x, y, **DATA)
DATA: Style = {"color": _GREY, "marker": "o", "linestyle": "none", "markersize": 5}
MLE: Style = {"color": _VERMILION, "marker": "^", "linestyle": "none", "markersize": 10}
MAP: Style = {"color": _GREEN, "marker": "D", "linestyle": "none", "markersize": 8}
MEAN: Style = {"color": _INK, "marker": "s", "linestyle": "none", "markersize": 7}

# Curves that have none of the roles above.
SERIES: tuple[Style, ...] = (
    {"color": _INK, "linestyle": "solid"},
    {"color": "#A87400", "linestyle": (0, (2.5, 1))},
    {"color": "#5B4FCF", "linestyle": (0, (3, 1, 1, 1, 1, 1))},
    {"color": _GREY, "linestyle": (0, (8, 1.5))},
)

# Pictures hold two pixels for each screen pixel, to stay sharp on dense screens and projectors.
WIDTH_INCHES = 8
PIXELS_PER_INCH = 180
PIXELS_PER_SCREEN_PIXEL = 2

# Set globally, so that a student's own plots match the course's.
matplotlib.rcParams.update(
    {
        "axes.edgecolor": _GREY,
        "axes.formatter.useoffset": False,
        "axes.prop_cycle": cycler(color=[_BLUE, _VERMILION, _GREEN, _PURPLE, _GREY]),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 12,
        "figure.titlesize": 13,
        "figure.titleweight": "bold",
        "font.size": 12,
        "legend.frameon": False,
        "lines.linewidth": 2.5,
        "text.color": _INK,
        "xtick.labelsize": 11,
        "xtick.major.pad": 5,
        "ytick.labelsize": 11,
    }
)
