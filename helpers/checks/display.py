"""Showing feedback once, in a notebook or in a terminal."""

import sys
from abc import ABC, abstractmethod
from typing import Any


class Shown(ABC):
    """Feedback that a call both displays and returns."""

    @abstractmethod
    def html(self) -> str:
        """The feedback for a notebook; `repr` gives it as plain text."""

    def show(self) -> None:
        """Display the feedback."""
        if (shell := _shell()) is None:
            # A console that lacks Greek letters still gets the rest of the message.
            encoding = sys.stdout.encoding or "utf-8"
            print(repr(self).encode(encoding, "replace").decode(encoding))
            return
        shell.display_pub.publish({"text/plain": repr(self), "text/html": self.html()})
        self.__dict__["_shown_in_cell"] = shell.execution_count

    def _ipython_display_(self) -> None:
        # As the last line of a cell, the call has shown its result already.
        if self.__dict__.get("_shown_in_cell") != _shell().execution_count:
            self.show()


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None
