"""Freeing a cell's widgets when it runs again. ipywidgets keeps every widget until it is closed."""

import gc

import ipywidgets as widgets
from IPython import get_ipython

Run = tuple[str, str]  # a cell, and one execution of it

_shown_only_where_made: dict[widgets.Widget, Run] = {}


def present_run() -> Run | None:
    """The execution in progress, if a notebook asked for it."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    cell = request.get("metadata", {}).get("cellId")
    return (cell, request["header"]["msg_id"]) if cell else None


def note_display(widget: widgets.Widget, made_in: Run | None) -> None:
    """Record that `widget` is being shown. One that is shown in a second output is never closed."""
    if made_in is not None and made_in == present_run():
        _shown_only_where_made[widget] = made_in
    else:
        _shown_only_where_made.pop(widget, None)


def close_replaced(run: Run | None) -> None:
    """Close what earlier runs of this cell made and showed, since their output is gone."""
    replaced = [
        widget
        for widget, then in _shown_only_where_made.items()
        if run and then[0] == run[0] and then != run
    ]
    for widget in replaced:
        del _shown_only_where_made[widget]
        widget.close()
    if replaced:
        gc.collect()  # a figure is a web of cycles, and holds megabytes that Python cannot see


def close_parts(widget: widgets.Widget) -> None:
    """Close every widget that `widget` is made of."""
    own = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in filter(None, [*getattr(widget, "children", ()), *own]):
        close_parts(part)
        part.close()
