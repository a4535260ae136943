"""Other ways to put an explorer's figure behind its controls. These run inside the kernel."""

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display

from helpers.explore import catalogue
from helpers.explore.stage import Stage


def explorer(name):
    return catalogue()[name]()


def plain_axes(source):
    """The figure at the inline defaults, which favour it: a third of the pixels, no layout pass."""
    axes = source.setup()
    figure = np.ravel(axes)[0].figure
    figure.set(dpi=100, layout_engine="none")
    return axes, figure


def taken_over(name, callback):
    """A new explorer whose controls call `callback` in place of drawing."""
    source = explorer(name)
    for control in source.controls.values():
        control.unobserve(source._on_change, "value")
        control.observe(lambda change: callback(), "value")
    return source


def interact(name):
    """The usual way: a new inline figure at each move."""
    plt.close(plt.figure())  # starts the inline backend
    source = taken_over(name, lambda: None)

    def redraw(**values):
        axes, figure = plain_axes(source)
        readout = source.draw(axes, **values)
        display(figure)
        print(readout)

    return widgets.interactive(redraw, **source.controls)


def ipympl(name):
    """One live canvas, whose curves are replaced in place."""
    from ipympl.backend_nbagg import Canvas, FigureManager

    def redraw():
        stage._clear()
        source.draw(axes, **source.values)
        canvas.draw_idle()

    source = taken_over(name, redraw)
    axes, figure = plain_axes(source)
    stage = Stage(axes)
    canvas = Canvas(figure)
    FigureManager(canvas, 0)
    redraw()
    return widgets.VBox([*source.controls.values(), canvas])


def floor(name):
    """No drawing at all: two ready pictures, sent by turns."""

    def swap():
        frames.reverse()
        picture.value = frames[0]

    source = taken_over(name, swap)
    frames = [source.picture.value, bytes(source.picture.value) + b"\0"]
    picture = widgets.Image(value=frames[0], format="jpeg", width=720)
    return widgets.VBox([*source.controls.values(), picture])
