"""The `Explorer` frame, as someone who builds a new one meets it."""

import base64
import io
from types import SimpleNamespace

import ipywidgets as widgets
import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib.lines import Line2D
from PIL import Image

from helpers import Explorer
from helpers.course.notebook import WIDGET_VIEW
from helpers.explore import reruns, slider
from helpers.explore.unit03_map import churn_map
from helpers.plots import MLE, legend, new_axes


def descendants(widget, kind):
    found = [widget] if isinstance(widget, kind) else []
    return found + [
        w for child in getattr(widget, "children", []) for w in descendants(child, kind)
    ]


def fixed_axes():
    ax = new_axes("A line", xlim=(0, 1), ylim=(0, 9))
    legend(ax, {"beside the axes": MLE})
    ax.figure.legend([Line2D([], [])], ["on the grid"], loc=(0.12, 0.72), frameon=False)
    ax.grid()
    ax.set_axisbelow(True)
    return ax


def line_explorer(draw, **options):
    return Explorer(draw, {"slope": slider("slope", 2, 0, 9)}, setup=fixed_axes, **options)


def draw_line(ax, slope):
    ax.plot([0.1, 0.9], [1, slope])
    ax.bar([0.5], [slope / 2], width=0.1, bottom=0.5)
    return f"slope {slope}"


def retitle(ax, slope):
    ax.set(title=f"slope {slope}", ylim=(0, 9 - slope % 2))
    return draw_line(ax, slope)


@pytest.mark.parametrize("draw", [draw_line, retitle])
def test_a_fast_frame_is_the_picture_that_matplotlib_would_draw(draw):
    explorer = line_explorer(draw)
    for slope in (7, 4, 5):
        explorer.controls["slope"].value = slope
    fast = np.array(explorer.stage.image())
    (ax,) = explorer.stage.figure.axes
    assert (len(ax.lines), len(ax.patches), len(ax.containers)) == (1, 1, 1)
    explorer.stage.figure.canvas.draw()
    assert np.array_equal(fast, np.array(explorer.stage.image()))
    sent = np.array(Image.open(io.BytesIO(explorer.picture.value)), dtype=float)
    assert np.abs(sent - fast[..., :3]).mean() < 1


def test_axes_are_not_repainted_while_they_hold_still():
    explorer = line_explorer(draw_line)
    repaints = []
    explorer.stage.figure.canvas.mpl_connect("draw_event", repaints.append)
    explorer.move(slope=5)
    assert repaints == [] and explorer.readout == "slope 5"


def test_an_error_shows_as_text_and_the_next_move_recovers():
    def draw(ax, slope):
        ax.set_title("$\\nonsense$" if slope == 8 else "")
        if slope == 9:
            raise ZeroDivisionError("<b>too steep</b>")
        return draw_line(ax, slope)

    explorer = line_explorer(draw)
    explorer.move(slope=9)
    (text,) = descendants(explorer, widgets.HTML)
    assert isinstance(explorer.error, ZeroDivisionError)
    assert "&lt;b&gt;too steep" in text.value and "too steep" in repr(explorer)
    explorer.move(slope=8)
    assert isinstance(explorer.error, ValueError)
    explorer.move(slope=3)
    assert explorer.error is None and "slope 3" in text.value


def test_an_unwritten_function_is_said_to_be_unwritten():
    def stub(ax, slope):
        raise NotImplementedError

    assert "not written yet" in line_explorer(stub).readout


def test_churners_never_outnumber_customers():
    explorer = churn_map()
    explorer.controls["successes"].value = 400
    assert explorer.values["successes"] == 50
    explorer.controls["trials"].value = 7
    assert (explorer.values["successes"], explorer.error) == (7, None)


def test_a_preset_sets_every_control_in_one_frame_and_lights_up():
    explorer = churn_map()
    explorer.move(trials=3)
    frames = []
    explorer.picture.observe(frames.append, "value")
    buttons = {button.description: button for button in descendants(explorer, widgets.Button)}
    buttons["More data"].click()
    assert explorer.values == {"alpha": 2, "beta": 38, "trials": 500, "successes": 50}
    assert len(frames) == 1
    assert [name for name, button in buttons.items() if button.button_style] == ["More data"]


def test_a_sliders_rounding_error_reaches_neither_the_drawing_nor_the_presets():
    controls = {"slope": slider("slope", 0.5, -1, 1, 0.1)}
    explorer = Explorer(draw_line, controls, presets={"Gentle": {"slope": 0.3}})
    controls["slope"].value = 0.1 + 0.2
    (button,) = descendants(explorer, widgets.Button)
    assert (explorer.readout, button.button_style) == ("slope 0.3", "primary")


def test_step_buttons_stop_at_the_ends():
    explorer = line_explorer(draw_line, play="slope")
    back, forward = descendants(explorer, widgets.Button)
    for _ in range(3):
        back.click()
    forward.click()
    assert explorer.readout == "slope 1"


def test_a_display_holds_the_widget_a_still_and_stable_text():
    data, metadata = line_explorer(draw_line, alt="A line.")._repr_mimebundle_()
    assert WIDGET_VIEW in data and data["text/plain"] == "Explorer: A line.\nslope 2"
    assert Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).width == 1440
    assert metadata["image/png"] == {"alt": "A line. slope 2", "width": 720}


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="no control 'slop', only slope"):
        line_explorer(draw_line).move(slop=1)
    with pytest.raises(ValueError, match="starts at 12, outside 0 to 9"):
        slider("slope", 12, 0, 9)


def test_what_ipython_remembers_of_a_closed_explorer_holds_no_picture():
    explorer = line_explorer(draw_line)
    remembered, _ = DisplayFormatter().format(explorer)
    assert "image/png" in remembered
    explorer.close()
    assert "image/png" not in remembered


def test_rerunning_a_cell_closes_only_the_explorer_that_it_replaces(monkeypatch):
    def run_cell(cell, execution, explorer=None):
        monkeypatch.setattr(reruns, "get_ipython", lambda: shell)
        shell.parent_header = {"metadata": {"cellId": cell}, "header": {"msg_id": execution}}
        explorer = explorer or line_explorer(draw_line)
        explorer._repr_mimebundle_()
        return explorer

    shell = SimpleNamespace()
    replaced, neighbour, shown_twice = run_cell("a", "1"), run_cell("b", "2"), run_cell("c", "3")
    old_slider = replaced.controls["slope"]
    run_cell("d", "4", shown_twice)
    first, second, _ = run_cell("a", "5"), run_cell("a", "5"), run_cell("c", "6")
    assert old_slider.comm is None and "Closed" in repr(replaced)
    for explorer in (neighbour, shown_twice, first, second):
        explorer.move(slope=6)
        assert explorer.readout == "slope 6"
