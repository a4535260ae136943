"""A student's first minutes, in real JupyterLab."""

import re
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect
from support.course import LECTURES, SOLUTIONS, copy_course
from support.lab import CHROMIUM, end_sessions, lab_page, lab_server, open_notebook, run_all

from helpers.course.notebook import WIDGET_VIEW, read, write
from helpers.course.sync import sync


def test_the_server_is_on_loopback_behind_a_token_whatever_is_configured(tmp_path):
    config = tmp_path / "jupyter_config_dir" / "jupyter_server_config.py"
    config.parent.mkdir()
    config.write_text("c.IdentityProvider.token = ''; c.ServerApp.ip = '127.0.0.2'", "utf-8")
    get = build_opener(ProxyHandler({})).open
    with lab_server(copy_course(tmp_path / "course", units=[3]), tmp_path) as server:
        assert server["hostname"] == "127.0.0.1" and len(server["token"]) >= 32
        with pytest.raises(HTTPError, match="403"):
            get(f"{server['url']}api/contents")
        assert b"lectures" in get(f"{server['url']}api/contents?token={server['token']}").read()
        assert server["token"].encode() in server["log"].read_bytes()


@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on the PATH, and CHROMIUM is not set")
def test_a_slider_moves_the_picture_and_a_mistake_is_named(tmp_path):
    course = copy_course(tmp_path / "course", units=[3])
    sync(course, run=False)
    with lab_server(course, tmp_path) as server, lab_page(server) as page:
        fetched = []
        page.on("request", lambda request: fetched.append(request.url))
        lecture = open_notebook(page, server, "lectures/03_map.ipynb")
        run_all(page, lecture)
        explorer = lecture.locator(".widget-vbox", has_text="Confident owner")
        picture, readout = explorer.locator("img"), explorer.get_by_role("status")
        expect(readout).to_contain_text("MAP 6.82%")
        before = picture.screenshot()
        explorer.locator(".widget-slider", has_text="churners").get_by_role("slider").press(
            "ArrowLeft"
        )
        expect(readout).to_contain_text("MAP 5.68%")  # (4 + 1) / (50 + 38)
        page.wait_for_function("img => img.complete", arg=picture.element_handle())
        assert picture.screenshot() != before
        explorer.get_by_role("button", name="More data").click()
        expect(readout).to_contain_text("MAP 9.48%")
        expect(lecture.locator("mjx-merror, .jupyter-widgets-error-widget")).to_have_count(0)
        with page.expect_response(
            lambda response: response.request.method == "PUT" and "api/contents" in response.url
        ):
            lecture.locator('[data-command="docmanager:save"]').click()
        saved = (course / "lectures" / "03_map.ipynb").read_text("utf-8")
        assert '"version"' in saved and WIDGET_VIEW not in saved  # JupyterLab adds the version

        sheet = open_notebook(page, server, "exercises/03_map.ipynb")
        sheet.locator(".cm-content", has_text='check("beta_map"').press("ControlOrMeta+Enter")
        expect(sheet).to_contain_text("Run All Above Selected Cell")
        run_all(page, sheet)
        feedback = sheet.locator(".jp-CodeCell", has_text='check("gym_map"').locator(
            ".jp-OutputArea"
        )
        expect(feedback).to_contain_text("Not attempted")
        sheet.locator(".cm-content", has_text=re.compile(r"^gym_map = ")).click()
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.type("gym_map = 7 / 55")
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Shift+Enter")
        expect(feedback).to_contain_text("Mistake: mean given for the MAP")
        expect(feedback.locator(".jp-OutputArea-child")).to_have_count(1)
        assert page.outside_requests == []
        assert not [url for url in fetched if "favicon-busy" in url]  # it would slow every frame
        assert b"without encryption" not in server["log"].read_bytes()


@pytest.mark.slow
def test_arrow_keys_work_a_menu_and_do_not_move_to_the_next_cell(tmp_path):
    course = copy_course(tmp_path / "course", units=[3])
    code = "from helpers import explore\nexplore.catalogue()['evidence_in_a_network']()"
    cells = [new_code_cell(code), new_code_cell("1")]
    write(new_notebook(cells=cells, metadata=read(LECTURES[0]).metadata), course / "menu.ipynb")
    with lab_server(course, tmp_path) as server, lab_page(server) as page:
        notebook = open_notebook(page, server, "menu.ipynb")
        run_all(page, notebook)
        menu, readout = (
            notebook.locator(".widget-dropdown select").first,
            notebook.get_by_role("status"),
        )
        before = readout.inner_text()
        menu.press("ArrowDown")
        expect(menu).to_have_value("yes")
        expect(readout).not_to_have_text(before)


# Folded answers are opened first. A formula that is too wide hides its result behind a scroll bar.
TOO_WIDE = """panel => {
    panel.querySelectorAll("details").forEach(fold => fold.open = true);
    return [...panel.querySelectorAll(".jp-RenderedMarkdown")]
        .filter(cell => [...cell.querySelectorAll("mjx-math, table")].some(
            each => each.getBoundingClientRect().right > cell.getBoundingClientRect().right + 1))
        .map(cell => cell.innerText.slice(0, 60));
}"""


@pytest.mark.slow
def test_every_formula_is_typeset_and_fits_a_narrow_window(tmp_path):
    course, faults = copy_course(tmp_path / "course", units=()), {}
    with lab_server(course, tmp_path) as server, lab_page(server, width=850) as page:
        for path in LECTURES + SOLUTIONS:
            name = f"{path.parent.name}/{path.name}"
            notebook = open_notebook(page, server, name)
            texts = notebook.locator(".jp-MarkdownOutput")
            expect(texts).to_have_count(sum(c.cell_type == "markdown" for c in read(path).cells))
            expect(texts.filter(has_text="$")).to_have_count(0)
            expect(notebook.locator("mjx-merror")).to_have_count(0)
            page.evaluate("document.fonts.ready")
            if too_wide := notebook.evaluate(TOO_WIDE):
                faults[name] = too_wide
            end_sessions(page, server)
    assert faults == {}
