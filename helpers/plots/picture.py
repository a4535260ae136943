"""A finished figure with its alt text, as a notebook shows and stores it."""

from base64 import b64encode
from io import BytesIO
from typing import Any, cast

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from helpers.plots.style import PIXELS_PER_SCREEN_PIXEL

MimeBundle = tuple[dict[str, Any], dict[str, Any]]


class Picture:
    """The figure that holds `ax`. `alt` says what it shows to someone who cannot see it."""

    def __init__(self, ax: Axes, alt: str) -> None:
        self.figure = cast(Figure, ax.figure)
        self.alt = alt

    def __repr__(self) -> str:
        return f"Figure: {self.alt}"

    def _repr_mimebundle_(self, **_: Any) -> MimeBundle:
        canvas = FigureCanvasAgg(self.figure)
        canvas.draw()
        return png_bundle(pixels(canvas), self.alt)


def pixels(canvas: FigureCanvasAgg) -> Image.Image:
    """What is on the canvas now, without a copy."""
    buffer: Any = canvas.buffer_rgba()
    return Image.frombuffer("RGBX", canvas.get_width_height(), buffer, "raw", "RGBX", 0, 1)


def png_bundle(image: Image.Image, alt: str) -> MimeBundle:
    """The data and metadata with which a notebook shows `image` at its size on screen."""
    png = BytesIO()
    image.convert("RGB").save(png, "png")
    return (
        {"image/png": b64encode(png.getvalue()).decode("ascii")},
        {"image/png": {"alt": alt, "width": image.width // PIXELS_PER_SCREEN_PIXEL}},
    )
