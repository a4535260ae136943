"""ipywidgets controls in one size. Labels are plain Unicode: LaTeX does not render in them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import ipywidgets as widgets


def slider(
    label: str, value: float, low: float, high: float, step: float = 1, *, shown_as: str = ""
) -> widgets.Widget:
    """A slider, of whole numbers if all four numbers are ints. `shown_as=".1%"` shows percent."""
    if not low <= value <= high:
        raise ValueError(f"The slider {label!r} starts at {value}, outside {low} to {high}.")
    whole = all(isinstance(number, int) for number in (value, low, high, step))
    kind = widgets.IntSlider if whole else widgets.FloatSlider
    shown = {"readout_format": shown_as} if shown_as else {}
    return kind(value=value, min=low, max=high, step=step, **shown, **_look(label))


def steps(label: str, value: float, stops: Sequence[float]) -> widgets.Widget:
    """A slider over chosen numbers, for a quantity that spans several powers of ten."""
    options = [(f"{stop:,.10g}", stop) for stop in stops]
    return widgets.SelectionSlider(options=options, value=value, **_look(label))


def choice(label: str, options: Sequence[str] | Mapping[str, Any]) -> widgets.Widget:
    """A drop-down list that starts at its first option. A mapping gives each name a value."""
    return widgets.Dropdown(options=options, **_look(label))


def switch(label: str, value: bool = False) -> widgets.Widget:
    """A tick box."""
    return widgets.Checkbox(value=value, indent=False, **_look(label))


def reading(control: widgets.Widget) -> Any:
    """The control's value, without the browser's rounding error: 0.3, not 0.30000000000000004."""
    if isinstance(control, widgets.FloatSlider):
        return round(control.value, 9 - math.floor(math.log10(control.step or 1)))
    return control.value


def play_buttons(position: widgets.IntSlider) -> widgets.Widget:
    """Play, pause, rewind and single-step buttons that drive the slider `position`."""
    play = widgets.Play(
        value=position.value,
        min=position.min,
        max=position.max,
        step=position.step,
        # About twenty seconds from end to end, but no faster than frames are drawn.
        interval=min(max(20_000 * position.step // (position.max - position.min or 1), 50), 400),
        tooltip="Play or pause, and rewind",
        show_repeat=False,
    )
    # Linked in the browser, which drops frames that the kernel is too busy to draw.
    widgets.jslink((position, "value"), (play, "value"))
    widgets.dlink((position, "max"), (play, "max"))

    def step_button(text: str, direction: int) -> widgets.Button:
        button = widgets.Button(description=text, layout={"width": "auto"})
        button.on_click(
            lambda _: setattr(position, "value", position.value + direction * position.step)
        )
        return button

    return widgets.HBox([play, step_button("Step back", -1), step_button("Step forward", 1)])


def _look(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "136px"},
        "layout": {"width": "auto"},
    }
