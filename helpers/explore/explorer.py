"""The widget that joins controls, a picture and a read-out."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import ipywidgets as widgets
from matplotlib import font_manager
from PIL import ImageDraw, ImageFont, ImageOps
from traitlets import Unicode

from helpers.explore.controls import play_buttons, reading
from helpers.explore.reruns import close_parts, close_replaced, note_display, present_run
from helpers.explore.stage import Stage
from helpers.plots import new_axes
from helpers.plots.picture import MimeBundle, png_bundle
from helpers.plots.style import PIXELS_PER_SCREEN_PIXEL

_WRAPPING_ROW = {"flex_flow": "row wrap"}
_COLUMNS = {"grid_template_columns": "repeat(auto-fill, minmax(min(340px, 100%), 1fr))"}


class _TitledImage(widgets.Image):
    # The tooltip is the picture's name for a screen reader. The browser's side of ipywidgets
    # reads a description before it sets one, and fails on a plain Image, which has none.
    description = Unicode("").tag(sync=True)


class Explorer(widgets.VBox):
    """A figure that follows its controls at once.

    Parameters
    ----------
    draw
        `draw(axes, **values)` plots one frame with ordinary matplotlib calls, and returns the
        read-out: the frame's numbers, as plain text. It may change limits, scales, axis labels and
        titles, but each such change repaints the whole figure, so keep them rare.
    controls
        A widget for each keyword argument of `draw`.
    setup
        Returns the axes, or a list of them, with everything that never moves: limits, ticks, a key.
    alt
        What the figure shows, for someone who cannot see it.
    presets
        Buttons that set several controls: `{"More data": {"trials": 500}}`.
    at_most
        `{"successes": "trials"}` keeps the first slider from passing the second.
    play
        The name of a whole-number slider that gets play, pause and step buttons.

    Examples
    --------
    >>> from helpers.explore import slider
    >>> def draw(ax, slope):
    ...     ax.plot([0, 1], [0, slope])
    ...     return f"slope {slope}"
    >>> explorer = Explorer(draw, {"slope": slider("slope", 2, 0, 5)}, alt="A line.")
    >>> explorer.move(slope=4)
    >>> explorer.readout
    'slope 4'
    """

    def __init__(
        self,
        draw: Callable[..., str | None],
        controls: Mapping[str, widgets.Widget],
        *,
        setup: Callable[[], Any] = new_axes,
        alt: str = "A figure that follows its controls.",
        presets: Mapping[str, Mapping[str, Any]] | None = None,
        at_most: Mapping[str, str] | None = None,
        play: str | None = None,
    ) -> None:
        super().__init__()
        self.draw, self.setup, self.alt, self.play = draw, setup, alt, play
        self.controls = dict(controls)
        self.presets = dict(presets or {})
        self.readout = ""
        self.error: Exception | None = None
        self._at_most = dict(at_most or {})
        self._own_max = {name: self._control(name).max for name in self._at_most}
        self._moving = False
        self._displayed: dict[str, Any] = {}
        self._made_in = present_run()
        close_replaced(self._made_in)

        self.stage = Stage(setup())
        width = self.stage.figure.bbox.width // PIXELS_PER_SCREEN_PIXEL
        self.layout.max_width = "840px"
        self.picture = _TitledImage(
            format="jpeg",
            tooltip=alt,
            layout={"width": f"{width:.0f}px", "max_width": "100%", "margin": "4px 0"},
        )
        self._text = widgets.HTML()
        self._preset_buttons = {name: self._preset_button(name) for name in self.presets}
        buttons = list(self._preset_buttons.values())
        if play:
            buttons.append(play_buttons(self._control(play)))
        self.children = [
            widgets.Box(buttons, layout=_WRAPPING_ROW),
            widgets.GridBox(list(self.controls.values()), layout=_COLUMNS),
            self.picture,
            self._text,
        ]
        for control in self.controls.values():
            control.observe(self._on_change, "value")
        self.move()

    @property
    def values(self) -> dict[str, Any]:
        """Where each control stands."""
        return {name: reading(control) for name, control in self.controls.items()}

    def move(self, **values: Any) -> None:
        """Set any of the controls, and redraw once."""
        if self._moving or self.comm is None:
            return
        self._moving = True
        try:
            # A capped control moves after its cap, or the old cap would cut it short.
            for name in sorted(values, key=lambda name: name in self._at_most):
                self._control(name).value = values[name]
                self._apply_caps()
            self._apply_caps()
        finally:
            self._moving = False
        self._redraw()

    def close(self) -> None:
        """Remove the explorer from the page, and free its memory."""
        was_open = self.comm is not None
        super().close()
        if was_open and hasattr(self, "picture"):
            close_parts(self)
            # IPython's history keeps this object and what it displayed, so both must be light.
            self._displayed.pop("image/png", None)
            self.children, self.controls, self._preset_buttons = [], {}, {}
            del self.stage, self.picture, self._text, self.draw, self.setup
            self.readout = "Closed. Run the cell that made this explorer to get a new one."

    def _on_change(self, change: object) -> None:
        self.move()

    def _control(self, name: str) -> widgets.Widget:
        if name not in self.controls:
            raise ValueError(f"There is no control {name!r}, only {', '.join(self.controls)}.")
        return self.controls[name]

    def _apply_caps(self) -> None:
        for name, cap in self._at_most.items():
            self.controls[name].max = min(self._own_max[name], self._control(cap).value)

    def _preset_button(self, name: str) -> widgets.Button:
        button = widgets.Button(description=name, layout={"width": "auto"})
        button.on_click(lambda _: self.move(**self.presets[name]))
        return button

    def _redraw(self) -> None:
        values = self.values
        try:
            readout = self.stage.paint(lambda axes: self.draw(axes, **values))
        except Exception as error:
            # Raised from a callback, it would reach only JupyterLab's hidden log.
            self.error, self.readout = error, _describe(error)
            # Empty axes, so that an old picture is not taken for the present one.
            self.stage = Stage(self.setup())
            self.stage.paint(lambda axes: None)
        else:
            self.error, self.readout = None, "" if readout is None else str(readout)
        self.picture.value = self.stage.jpeg()
        self._text.value = (
            '<div role="status" style="line-height: 1.5; white-space: pre-wrap;'
            f' font-variant-numeric: tabular-nums">{escape(self.readout)}</div>'
        )
        for name, button in self._preset_buttons.items():
            active = all(values.get(key) == value for key, value in self.presets[name].items())
            button.button_style = "primary" if active else ""

    def __repr__(self) -> str:
        return f"Explorer: {self.alt}\n{self.readout}"

    def _repr_mimebundle_(self, **kwargs: Any) -> MimeBundle:
        """The live widget, with a still for wherever no kernel runs."""
        note_display(self, self._made_in)
        strip = 44
        still = ImageOps.expand(self.stage.image().convert("RGB"), (0, 0, 0, strip), "#EEEEEE")
        ImageDraw.Draw(still).text(
            (still.width / 2, still.height - strip / 2),
            "A still picture. Run this cell in JupyterLab to move the controls.",
            fill="#444444",
            font=ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 24),
            anchor="mm",
        )
        data, metadata = png_bundle(still, f"{self.alt} {self.readout}")
        self._displayed = {**super()._repr_mimebundle_(**kwargs), **data, "text/plain": repr(self)}
        return self._displayed, metadata


def _describe(error: Exception) -> str:
    if isinstance(error, NotImplementedError):
        return (
            "This explorer calls a function that is not written yet. Write it and run both cells."
        )
    return f"Error: the picture could not be drawn. {type(error).__name__}: {error}"
