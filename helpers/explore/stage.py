"""The fast drawing path: axes and ticks are painted once, and only the rest at each move."""

from collections.abc import Callable
from io import BytesIO
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from helpers.plots.picture import pixels

_MARKER_OVERHANG_INCHES = 0.05


class Stage:
    """A figure whose present contents are scenery. Whatever is drawn later lasts one frame."""

    def __init__(self, axes: Any) -> None:
        self.axes = axes
        self.figure = np.ravel(axes)[0].figure
        self._canvas = FigureCanvasAgg(self.figure)
        self._scenery = set(self._artists())
        self._backdrop: Any = None
        self._backdrop_key: object = None
        self._cutouts: dict[Artist, Any] = {}

    def paint(self, draw: Callable[[Any], str | None]) -> str | None:
        """Replace the last frame by what `draw(axes)` adds, and return what it returns."""
        self._clear()
        readout = draw(self.axes)
        actors = self.actors()
        if self._key() == self._backdrop_key:
            self._canvas.restore_region(self._backdrop)
        else:
            self._paint_backdrop(actors)
        renderer = self._canvas.get_renderer()
        for actor in sorted(actors, key=Artist.get_zorder):
            actor.draw(renderer)
        return readout

    def actors(self) -> list[Artist]:
        """The artists that belong to the present frame."""
        return [artist for artist in self._artists() if artist not in self._scenery]

    def image(self) -> Image.Image:
        """The present frame."""
        return pixels(self._canvas)

    def jpeg(self) -> bytes:
        """The present frame, encoded several times faster than a PNG and as sharp on screen."""
        encoded = BytesIO()
        # Colour at half resolution halves the time, and is still one sample a screen pixel.
        self.image().save(encoded, "jpeg", quality=90, subsampling="4:2:0")
        return encoded.getvalue()

    def _artists(self) -> list[Artist]:
        return [artist for ax in self.figure.axes for artist in ax.get_children()]

    def _clear(self) -> None:
        for actor in self.actors():
            actor.remove()
        for ax in self.figure.axes:
            ax.containers.clear()
            ax.set_prop_cycle(None)

    def _key(self) -> object:
        """Everything about the scenery that `draw` may change."""
        titles = [text.get_text() for text in self.figure.texts]
        return titles, [
            (
                *(ax.get_xlim(), ax.get_xscale(), ax.get_xlabel()),
                *(ax.get_ylim(), ax.get_yscale(), ax.get_ylabel()),
                *(ax.get_title(side) for side in ("left", "center", "right")),
            )
            for ax in self.figure.axes
        ]

    def _paint_backdrop(self, actors: list[Artist]) -> None:
        canvas = cast(Any, self._canvas)
        shown = [artist for artist in [*actors, *self._cutouts] if artist.get_visible()]
        for artist in shown:
            artist.set_visible(False)
        canvas.draw()
        for artist in shown:
            artist.set_visible(True)
        for cutout in self._cutouts.values():
            canvas.restore_region(cutout)
        if self._backdrop is None:
            # Laid out once, so that the axes hold still when their tick labels change.
            self.figure.set_layout_engine("none")
            self._cut_out_legends()
        self._backdrop = canvas.copy_from_bbox(self.figure.bbox)
        self._backdrop_key = self._key()

    def _cut_out_legends(self) -> None:
        """Save each legend that is clear of the axes. Drawing one takes a third of a repaint."""
        for legend in self.figure.legends:
            box = legend.get_window_extent().padded(_MARKER_OVERHANG_INCHES * self.figure.dpi)
            if not box.count_overlaps(
                [ax.get_tightbbox() for ax in self.figure.axes if ax.get_visible()]
            ):
                self._cutouts[legend] = cast(Any, self._canvas).copy_from_bbox(box)
