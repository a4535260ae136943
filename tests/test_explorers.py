"""Every explorer of the course, with every control at both ends."""

import ipywidgets as widgets
import numpy as np
import pytest
from matplotlib.text import Text
from support.course import LECTURES, SOLUTIONS
from support.explorers import extremes, positions

from helpers._units import unit_modules
from helpers.course.notebook import read
from helpers.explore import catalogue

ALL = [(unit, b) for unit, module in unit_modules("helpers.explore") for b in module.EXPLORERS]
each_explorer = pytest.mark.parametrize(
    "build", [pytest.param(build, id=f"{unit}/{build.__name__}") for unit, build in ALL]
)


def assert_sound(explorer):
    if explorer.error:
        raise explorer.error
    where = explorer.values
    assert explorer.readout and "nan" not in explorer.readout.split(), where
    assert "nan%" not in explorer.readout, where
    page = explorer.stage.figure.bbox.padded(1)
    figure = explorer.stage.figure
    labels = [actor for actor in explorer.stage.actors() if isinstance(actor, Text)]
    for ax in figure.axes:
        labels += [
            text for text in (ax.xaxis.label, ax.yaxis.label) if ax.axison and text.get_text()
        ]
    for artist in [*figure.texts, *figure.legends, *labels]:
        box = artist.get_window_extent()
        assert page.contains(*box.min) and page.contains(*box.max), f"{artist} is clipped: {where}"


def test_names_are_unique_and_each_explorer_is_used():
    assert len(catalogue()) == len(ALL)
    code = "\n".join(cell.source for path in LECTURES + SOLUTIONS for cell in read(path).cells)
    assert [name for name in catalogue() if f"explore.{name}(" not in code] == []


@each_explorer
@pytest.mark.filterwarnings("error")
def test_every_control_works_at_both_ends_and_in_between(build):
    explorer = build()
    defaults, first_frame = explorer.values, explorer.picture.value
    assert sum(isinstance(child, widgets.Image) for child in explorer.children) == 1
    stops = {name: positions(control) for name, control in explorer.controls.items()}
    seen = {}
    for name, values in extremes(explorer).items():
        explorer.move(**defaults | values)
        assert_sound(explorer)
        seen[name] = explorer.picture.value
    for name in explorer.controls:
        frames = [frame for setting, frame in seen.items() if setting.startswith(f"{name}=")]
        assert any(frame != first_frame for frame in frames), f"{name} changes nothing"

    rng = np.random.default_rng(0)
    for _ in range(5):
        explorer.move(**{name: values[rng.integers(len(values))] for name, values in stops.items()})
        assert_sound(explorer)

    readout = explorer.readout
    twin = build()
    assert twin.values == defaults and twin.picture.value == first_frame
    assert explorer.readout == readout
    explorer.move(**defaults)
    assert explorer.picture.value == first_frame, "a frame depends on the frames before it"


@each_explorer
def test_the_first_step_of_a_control_does_not_repaint_the_axes(build):
    explorer = build()
    defaults, repaints = explorer.values, []
    explorer.stage.figure.canvas.mpl_connect("draw_event", repaints.append)
    for name, control in explorer.controls.items():
        stops = positions(control)
        here = stops.index(defaults[name])
        for value in stops[max(here - 1, 0) : here + 2]:
            explorer.move(**defaults | {name: value})
            assert not repaints, f"{name}={value}"
