"""`bayes-course present`: a lecture as slides, drawn over a hidden JupyterLab that runs it."""

from helpers.course.present.server import present

__all__ = ["present"]
