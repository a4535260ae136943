"""Real JupyterLab, started as a student starts it, in real Chromium."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from helpers.course.site.chromium import find_chromium

CHROMIUM = find_chromium()
PATIENCE_MS = 120_000
COMMAND = [sys.executable, "-m", "helpers.course"]


@contextmanager
def lab_server(course, scratch, command=(*COMMAND, "start"), settings=None):
    """Serve `course`, with all of Jupyter's own files in `scratch`; yield the server's details."""
    names = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    folders = {name: scratch / name.lower() for name in names}
    # Every cell stays in the page, so that a test can find the ones that are out of view.
    whole_notebook = {"@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"}}
    for plugin, values in (whole_notebook | (settings or {})).items():
        path = folders["JUPYTER_CONFIG_DIR"] / f"lab/user-settings/{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    log = scratch / "server.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            [*command, "--no-browser", "--port=0"],
            cwd=course,
            env=os.environ | {name: str(folder) for name, folder in folders.items()},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        deadline = time.monotonic() + 900  # the command may have to install the course first
        while b"is running at" not in log.read_bytes():
            assert server.poll() is None and time.monotonic() < deadline, log.read_bytes().decode()
            time.sleep(0.1)
        (details,) = folders["JUPYTER_RUNTIME_DIR"].glob("jpserver-*.json")
        yield json.loads(details.read_bytes()) | {"log": log}
    finally:
        server.terminate()
        server.wait(60)


@contextmanager
def lab_page(server, width=1400, height=1000, scale=1):
    """A browser page for `server`. Requests for any other host are stopped and listed."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(
            viewport={"width": width, "height": height}, device_scale_factor=scale
        )
        page.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        page.outside_requests = []

        def refuse(route):
            page.outside_requests.append(route.request.url)
            route.abort()

        page.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", None), refuse)
        try:
            yield page
        finally:
            browser.close()


def open_notebook(page, server, path):
    """Open one notebook alone, and wait for its kernel."""
    page.goto(f"{server['url']}lab/tree/{path}?reset&token={server['token']}")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
    return page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)")


def run_all(page, notebook):
    """Choose Run > Run All Cells, and wait until the last cell has run."""
    page.evaluate(_WATCH_LAST_PROMPT)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text("Run All Cells", exact=True).click()
    page.wait_for_function("window.lastCellRan")
    expect(notebook.locator(".jp-InputPrompt", has_text="[*]")).to_have_count(0)


def end_sessions(page, server):
    """Shut down every kernel."""
    page.evaluate(_END_SESSIONS, {key: server[key] for key in ("url", "token")})


_END_SESSIONS = """async ({url, token}) => {
    const headers = {Authorization: `token ${token}`};
    for (const {id} of await (await fetch(`${url}api/sessions`, {headers})).json())
        await fetch(`${url}api/sessions/${id}`, {method: "DELETE", headers});
}"""

# A stored notebook has numbered prompts before it runs, so only a change in one shows a run.
_WATCH_LAST_PROMPT = """() => {
    window.lastCellRan = false;
    const prompts = ".jp-NotebookPanel:not(.lm-mod-hidden) .jp-CodeCell .jp-InputPrompt";
    const last = [...document.querySelectorAll(prompts)].pop();
    new MutationObserver(() => { window.lastCellRan ||= /\\d/.test(last.textContent); })
        .observe(last, {childList: true, characterData: true, subtree: true});
}"""
