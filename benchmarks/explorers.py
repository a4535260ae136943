"""Time from a key press on a slider to the new picture, in Chromium against JupyterLab.

python benchmarks/explorers.py [NAME ...]
"""

import statistics
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import nbformat

from helpers.explore import catalogue

BENCHMARKS = Path(__file__).resolve().parent
sys.path.insert(0, str(BENCHMARKS.parent / "tests"))

from support.course import copy_course  # noqa: E402
from support.lab import end_sessions, lab_page, lab_server, open_notebook, run_all  # noqa: E402

ROUNDS, PRESSES = 2, 6
DRAGS = (120, -100, 100, -90, 80, -110, 130, -70, 40, -100)  # pixels

# The clock runs in the page. A picture has arrived when it has loaded, or for ipympl, when it
# has been put on the canvas.
WATCH = """() => {
    window.keys = []; window.pictures = [];
    const arrived = () => pictures.push(performance.now());
    document.addEventListener("keydown", event => keys.push(event.timeStamp), true);
    document.addEventListener("load", event => event.target.tagName == "IMG" && arrived(), true);
    const drawImage = CanvasRenderingContext2D.prototype.drawImage;
    CanvasRenderingContext2D.prototype.drawImage = function (...given) {
        drawImage.apply(this, given);
        arrived();
    };
}"""
NEXT_PICTURE = """async () => {
    const pressed = keys.at(-1);
    while (performance.now() < pressed + 2000) {
        await new Promise(resolve => setTimeout(resolve, 50));
        const first = pictures.find(time => time > pressed);
        if (first) return first - pressed;
    }
}"""
WATCH_SLIDER = """handle => new MutationObserver(() => window.moved = performance.now())
    .observe(handle, {attributeFilter: ["aria-valuenow"]})"""
# Moved from inside the page: Playwright's own mouse stretches two seconds to nearly four.
DRAG = """async (handle, pixels) => {
    const {x, y} = handle.getBoundingClientRect(), start = performance.now();
    const mouse = (type, gone) => handle.dispatchEvent(new MouseEvent(type,
        {bubbles: true, buttons: 1, clientX: x + 8 + pixels * gone, clientY: y + 8}));
    mouse("mousedown", 0);
    for (let gone = 0; gone < 1; mouse("mousemove", gone)) {
        await new Promise(requestAnimationFrame);
        gone = Math.min((performance.now() - start) / 2000, 1);
    }
    mouse("mouseup", 1);
}"""


@contextmanager
def outputs_of(page, server, names, ways):
    """Run a notebook that shows explorers in each of `ways`; yield the outputs of each by way."""
    cells = [f"import sys; sys.path.insert(0, {str(BENCHMARKS)!r}); import ways"]
    cells += [f"ways.{way}({name!r})" for name in names for way in ways]
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(cell) for cell in cells],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    nbformat.write(notebook, Path(server["root_dir"], f"{names[0]}.ipynb"))
    panel = open_notebook(page, server, f"{names[0]}.ipynb")
    run_all(page, panel)
    page.evaluate(WATCH)
    areas = iter(panel.locator(".jp-Cell-outputArea").all()[1:])
    yield [{way: next(areas) for way in ways} for _ in names]
    end_sessions(page, server)


def out_and_back(handle):
    if handle.get_attribute("role") != "slider":
        return ["ArrowDown", "ArrowUp"]
    low, now, high = (float(handle.get_attribute(f"aria-value{e}")) for e in ("min", "now", "max"))
    return ["ArrowRight", "ArrowLeft"][:: 1 if high - now > now - low else -1]


def press_keys(page, output):
    """Milliseconds for a few presses, out and back, on each slider and menu of the output."""
    output.locator("img, canvas").last.scroll_into_view_if_needed()
    handles, times = output.locator("[role=slider], select").all(), []
    for handle in handles:
        handle.focus()
        for key in out_and_back(handle) * max(1, PRESSES // 2 // len(handles)):
            page.keyboard.press(key)
            times.append(page.evaluate(NEXT_PICTURE))
    return [time for time in times if time is not None]  # None: the picture did not change


def key_to_picture(page, outputs, rounds=ROUNDS):
    """Each way's median milliseconds. They take turns, so a busy machine slows all alike."""
    times = {way: [] for way in outputs}
    for _ in range(rounds):
        for way, output in outputs.items():
            times[way] += press_keys(page, output)
    return {way: statistics.median(values) for way, values in times.items()}


def backlog(page, output, handle, move):
    """Milliseconds from a slider's last move to the last picture, and how many pictures came."""
    handle.evaluate(WATCH_SLIDER)
    page.evaluate("pictures.length = 0")
    move()
    page.wait_for_timeout(1500)
    lag, frames = page.evaluate("[pictures.at(-1) - moved, pictures.length]")
    # Stepping away and back draws the frame that belongs to the slider's last value.
    last = output.locator("img").screenshot()
    for key in ("ArrowLeft", "ArrowRight"):
        handle.press(key)
        page.wait_for_timeout(500)
    return lag, frames, output.locator("img").screenshot() == last


def drags(page, output):
    """Drag the churn explorer's N, which also caps a slider and now and then rescales the axes."""
    output.scroll_into_view_if_needed()
    handle = output.get_by_role("slider").nth(2)
    lags, frames, right = zip(
        *(backlog(page, output, handle, partial(handle.evaluate, DRAG, to)) for to in DRAGS),
        strict=True,
    )
    return (
        f"a frame every {2000 / statistics.mean(frames):.0f} ms, the last after "
        f"{statistics.median(lags):.0f} ms (worst {max(lags):.0f}); all right: {all(right)}"
    )


def churn_explorer(page, server):
    ways = ["explorer", "interact", "ipympl", "floor"]
    with outputs_of(page, server, ["churn_map"], ways) as (outputs,):
        ms = key_to_picture(page, outputs, rounds=6)
        print("The churn explorer (targets: 4x interact, 3x ipympl, within 2x of the floor)")
        for way in ways:
            print(f"  {way:10}{ms[way]:6.1f} ms{ms[way] / ms['explorer']:6.2f}x")
        print(f"{len(DRAGS)} two-second drags (target: the last frame within two frame times)")
        for way in ("explorer", "floor"):
            print(f"  {way:10}{drags(page, outputs[way])}")


def playing(page, server):
    name = next(name for name, build in catalogue().items() if build().play)
    with outputs_of(page, server, [name], ["explorer"]) as (outputs,):
        output = outputs["explorer"]
        frame = key_to_picture(page, outputs)["explorer"]
        button = output.locator(".widget-play button").first

        def play():
            button.click()
            page.wait_for_timeout(3000)
            button.click()

        lag, frames, right = backlog(page, output, output.get_by_role("slider").first, play)
    print(f"Playing {name}, at {frame:.0f} ms a key press (target: no later than two of those)")
    print(f"  {frames} frames, the last after {lag:.0f} ms; it is the right one: {right}")


def each_explorer(page, server, names):
    print("Each explorer beside its figure under interact (targets: median 4x, least 2.5x)")
    ratios = []
    for start in range(0, len(names), 5):  # about as many to a page as a lecture has
        batch = names[start : start + 5]
        with outputs_of(page, server, batch, ["explorer", "interact"]) as shown:
            for name, outputs in zip(batch, shown, strict=True):
                ours, theirs = key_to_picture(page, outputs).values()
                ratios.append(theirs / ours)
                print(f"  {name:34}{ours:6.1f} ms{theirs:7.1f} ms{ratios[-1]:6.1f}x", flush=True)
    print(f"  median {statistics.median(ratios):.1f}x, least {min(ratios):.1f}x")


def main(names=()):
    with tempfile.TemporaryDirectory() as scratch:
        folder = copy_course(Path(scratch) / "course", units=[3])
        with lab_server(folder, Path(scratch)) as server, lab_page(server) as page:
            if not names:
                churn_explorer(page, server)
                playing(page, server)
            each_explorer(page, server, names or list(catalogue()))


if __name__ == "__main__":
    main(sys.argv[1:])
