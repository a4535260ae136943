"""A student who does not run the cells once each, from the top, in the folder where they came."""

import os
from importlib.resources import files

import pytest
from jupyter_client.manager import start_new_kernel
from support.course import LECTURES, SOLUTIONS, each

from helpers.course.notebook import read
from helpers.course.sheet import make_sheet

FOR_EVER = "print('looping', flush=True)\n    while True: pass"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Run a cell in a real kernel, far from the course, and press stop if it starts to loop."""
    startup = {"PYTHONSTARTUP": str(files("helpers.course") / "kernel_startup.py")}
    manager, client = start_new_kernel(cwd=tmp_path_factory.mktemp("far"), env=os.environ | startup)

    def run_cell(code):
        shown = []

        def collect(message):
            content = message["content"]
            shown.append(content.get("text") or content.get("data", {}).get("text/plain", ""))
            if "looping" in shown[-1]:
                manager.interrupt_kernel()

        client.execute_interactive(code, output_hook=collect, timeout=120, stop_on_error=False)
        return "".join(shown)

    yield run_cell
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_a_cell_run_before_the_ones_above_it_says_so(run):
    assert "Run All Above" in run("progress('03_map')")


def test_an_endless_answer_can_be_stopped_and_then_mended(run):
    run(f"from helpers import check\ndef share(outcomes):\n    {FOR_EVER}")
    assert "You interrupted your function at line" in run("check('share_of_ones', share)")
    assert "nothing is lost" in run("share([1])")
    assert run("check('share_of_ones', lambda x: sum(x) / len(x))").count("[passed]") == 1


@pytest.mark.slow
@each(LECTURES + SOLUTIONS)
def test_cells_can_be_run_again_in_any_order_from_any_folder(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook = read(path) if path in LECTURES else make_sheet(read(path))
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    namespace, failed = {}, []
    for source in cells + cells[::-1]:
        try:
            exec(source, namespace)
        except Exception as error:
            failed.append(f"{error!r} in {source[:80]!r}")
    assert failed == []
