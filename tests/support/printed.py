"""What a stored notebook prints. nbval holds these outputs to what the code gives today."""

from helpers.course.layout import CHECKOUT
from helpers.course.notebook import read


def printed(name):
    """All the text output of a notebook, such as "lectures/03_map"."""
    return "\n".join(
        output.get("text") or output.get("data", {}).get("text/plain", "")
        for cell in read(CHECKOUT / f"{name}.ipynb").cells
        for output in cell.get("outputs", [])
    )
