"""The course's files, as the presenting JupyterLab sees them."""

from typing import Any

from jupyter_server.services.contents.filemanager import AsyncFileContentsManager
from tornado.web import HTTPError

from helpers.course.present.deck import make_deck


class Decks(AsyncFileContentsManager):
    """Serves each notebook as a deck, and saves nothing.

    Unlike a copy elsewhere, this runs a lecture in its own folder, beside any files that it reads.
    """

    async def get(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        model = await super().get(*args, **kwargs)
        if model["type"] == "notebook" and model["content"]:
            model["content"] = make_deck(model["content"])
        # Or JupyterLab would autosave, and leave a checkpoint beside the lecture.
        return model | {"writable": False}

    async def save(self, model: dict[str, Any], path: str = "") -> dict[str, Any]:
        raise HTTPError(403, "Nothing is saved while presenting.")

    async def list_checkpoints(self, path: str) -> list[dict[str, Any]]:
        return []  # even looking for them would make their folder
