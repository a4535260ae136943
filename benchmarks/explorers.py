"""Time from a key press on a slider to the new picture, in Chromium against JupyterLab.

Each explorer is timed beside the same figure redrawn under `interact`, in alternating rounds.

python benchmarks/explorers.py [NAME ...]
"""

import statistics
import sys
import tempfile
from pathlib import Path

import ipywidgets as widgets
import nbformat

from helpers.explore import catalogue

BENCHMARKS = Path(__file__).resolve().parent
sys.path.insert(0, str(BENCHMARKS.parent / "tests"))

from support.lab import lab_page, lab_server, open_notebook, run_all  # noqa: E402

ROUNDS, PRESSES = 3, 10

# The clock runs in the page, from the key's event until a new picture has loaded in that output.
ARM_STOPWATCH = """output => {
    window.stopwatch = new Promise(resolve => {
        let start;
        document.addEventListener("keydown", e => start = e.timeStamp, {capture: true, once: true});
        output.addEventListener(
            "load", () => resolve(performance.now() - start), {capture: true, once: true});
        setTimeout(() => resolve(null), 5000);
    });
}"""

END_SESSIONS = """async ({url, token}) => {
    const headers = {Authorization: `token ${token}`};
    for (const {id} of await (await fetch(`${url}api/sessions`, {headers})).json())
        await fetch(`${url}api/sessions/${id}`, {method: "DELETE", headers});
}"""


def under_interact(explorer):
    """The explorer's own drawing code the usual way: a new inline figure at each move."""
    import matplotlib.pyplot as plt
    import numpy as np
    from IPython.display import display

    plt.close(plt.figure())  # starts the inline backend

    def redraw(**values):
        axes = explorer.setup()
        figure = np.ravel(axes)[0].figure
        # The inline defaults, which favour `interact`: a third of our pixels, and no layout pass.
        figure.set(dpi=100, layout_engine="none")
        readout = explorer.draw(axes, **values)
        display(figure)
        print(readout)

    return widgets.interactive(redraw, **explorer.controls)


def ready_pictures(explorer):
    """The floor: the same controls, sending two of the explorer's frames by turns."""
    frames = [explorer.picture.value, catalogue()["coin_tosses"]().picture.value]
    picture = widgets.Image(value=frames[0], format="jpeg", width=720)

    def swap(change):
        frames.reverse()
        picture.value = frames[0]

    for control in explorer.controls.values():
        control.unobserve_all("value")
        control.observe(swap, "value")
    return widgets.VBox([*explorer.controls.values(), picture])


def press_keys(page, output):
    """Milliseconds for each of a few presses, out and back, on each of the output's sliders."""
    times = []
    handles = output.get_by_role("slider").all()
    for handle in handles:
        handle.focus()
        low, now, high = (
            float(handle.get_attribute(f"aria-value{e}")) for e in ("min", "now", "max")
        )
        keys = (
            ["ArrowRight", "ArrowLeft"] if high - now > now - low else ["ArrowLeft", "ArrowRight"]
        )
        for key in keys * max(1, PRESSES // 2 // len(handles)):
            output.evaluate(ARM_STOPWATCH)
            page.keyboard.press(key)
            times.append(page.evaluate("window.stopwatch"))
            page.wait_for_timeout(60)
    return [time for time in times if time is not None]  # None: the picture did not change


def measure(page, server, folder, name):
    """The median milliseconds of each way of drawing one explorer."""
    ways = {"explorer": "{}", "interact": "under_interact({})", "floor": "ready_pictures({})"}
    imports = f"import sys; sys.path.insert(0, {str(BENCHMARKS)!r}); from explorers import *"
    cells = [imports, *(way.format(f"catalogue()[{name!r}]()") for way in ways.values())]
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(cell) for cell in cells],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    nbformat.write(notebook, folder / f"{name}.ipynb")
    panel = open_notebook(page, server, f"{name}.ipynb")
    run_all(page, panel)
    times = {way: [] for way in ways}
    for _ in range(ROUNDS):
        for index, way in enumerate(ways, start=1):
            output = panel.locator(".jp-Cell-outputArea").nth(index)
            output.locator("img").scroll_into_view_if_needed()
            times[way] += press_keys(page, output)
    page.evaluate(END_SESSIONS, {key: server[key] for key in ("url", "token")})
    return {way: statistics.median(values) for way, values in times.items()}


def main(names):
    from support.course import copy_course

    with tempfile.TemporaryDirectory() as scratch:
        folder = copy_course(Path(scratch) / "course", units=[3])
        with lab_server(folder, Path(scratch)) as server, lab_page(server) as page:
            print(f"{'explorer':34}{'ms':>6}{'interact':>10}{'floor':>7}{'speed-up':>10}")
            ratios = []
            for name in names or catalogue():
                ms = measure(page, server, folder, name)
                ratios.append(ms["interact"] / ms["explorer"])
                print(
                    f"{name:34}{ms['explorer']:6.1f}{ms['interact']:10.1f}{ms['floor']:7.1f}"
                    f"{ratios[-1]:9.1f}x",
                    flush=True,
                )
    print(f"median speed-up {statistics.median(ratios):.1f}x, least {min(ratios):.1f}x")


if __name__ == "__main__":
    main(sys.argv[1:])
