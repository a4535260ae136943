"""`bayes-course site`: what it publishes, what it leaves alone, and how the pages come out."""

import json
import re
import shutil
import sys
from base64 import b64encode
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from threading import Thread
from urllib.parse import unquote, urlsplit

import pytest
from nbformat import v4
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader
from support.course import LECTURES, SOLUTIONS, copy_course, run
from support.lab import COMMAND, lab_page

from helpers.course.layout import CourseError
from helpers.course.notebook import read, write
from helpers.course.site import build_site
from helpers.course.site.chromium import find_chromium
from helpers.course.site.handouts import PRINTED_WIDTH, lay_out_for_paper
from helpers.course.site.pages import write_pages
from helpers.course.site.publish import publish

slow = pytest.mark.slow
ANSWER = "gym_map = (4 + 3 - 1) / (25 + 3 + 27 - 2)"  # in the solutions to sheet 3


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def staged(course, *, solutions=False):
    """The text of each page that Sphinx is given."""
    source = course.with_name("source")
    write_pages(course, source, solutions=solutions, pdf=False)
    return {name: content.decode() for name, content in contents(source).items()}


@pytest.fixture
def course(tmp_path):
    return copy_course(tmp_path / "course", [3])


def test_sheets_are_made_afresh(course):
    worked = v4.new_notebook(cells=[v4.new_code_cell("my_own_answer = 1")])
    write(worked, course / "exercises" / "03_map.ipynb")
    pages = staged(course)
    assert "gym_map = ..." in pages["exercises/03_map.ipynb"]
    assert not re.search(r"my_own_answer|quiet=True|\*\*Why\.", "".join(pages.values()))
    assert ANSWER not in "".join(pages.values())


def test_solutions_show_answers_but_no_hidden_tests(course):
    page = staged(course, solutions=True)["solutions/03_map.ipynb"]
    assert ANSWER in page and "# Solutions 3: Maximum" in page
    assert not re.search("quiet=True|HIDDEN|BEGIN SOLUTION", page)


def test_a_copy_without_solutions_has_sheets_and_cannot_publish_solutions(course, capsys):
    (course / "solutions").rename(course / "exercises")
    write(v4.new_notebook(), course / "exercises" / "77_my_own.ipynb")
    pages = staged(course)
    assert [name for name in pages if "exercises" in name] == ["exercises/03_map.ipynb"]
    assert "gym_map = ..." in pages["exercises/03_map.ipynb"] and "docs/formulas.md" in pages
    assert "Left out exercises/77_my_own.ipynb" in capsys.readouterr().out
    with pytest.raises(CourseError, match="has no solutions"):
        staged(course, solutions=True)


def test_a_mistyped_marker_stops_the_build(course):
    path = course / "solutions" / "03_map.ipynb"
    path.write_bytes(path.read_bytes().replace(b"### END SOLUTION", b"## END SOLUTION", 1))
    with pytest.raises(CourseError, match=r"03_map\.ipynb.*needs matching"):
        staged(course)


@pytest.mark.parametrize("name", ["index.html", ".profile", "notes/thesis.tex"])
def test_someone_elses_folder_is_left_alone(course, tmp_path, name):
    target = fill(tmp_path / "site", {name: "mine"})
    with pytest.raises(CourseError, match="did not write"):
        build_site(course, target, solutions=False, pdf=False)
    with pytest.raises(CourseError, match="is a file"):
        build_site(course, target / name, solutions=False, pdf=False)
    assert contents(target) == {name: b"mine"}


@pytest.mark.parametrize("name", ["index.html", "lectures/added.html"])
def test_a_site_that_someone_has_changed_is_left_alone(tmp_path, name):
    site, target = fill(tmp_path / "new", {"index.html": "home"}), tmp_path / "site"
    publish(site, target)
    before = contents(fill(target, {name: "mine"}))
    with pytest.raises(CourseError, match="edited since"):
        publish(site, target)
    assert contents(target) == before


def test_a_rebuild_finishes_an_interrupted_one_and_keeps_the_hosts_files(tmp_path, monkeypatch):
    target = fill(tmp_path / "site", {".git/HEAD": "ref", "CNAME": "example.org"})
    publish(fill(tmp_path / "old", {"a.html": "old", "solutions/b.html": "old"}), target)
    new = fill(tmp_path / "new", {"a.html": "new", "c.html": "new"})
    copy = shutil.copyfile

    def interrupt(source, destination):
        copied = copy(source, destination)
        if source.name == "c.html":
            raise KeyboardInterrupt
        return copied

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "copyfile", interrupt)
        publish(new, target)
    publish(new, target)
    after = contents(target)
    assert b"solutions" not in after.pop(".bayes-course-site")
    assert after == contents(new) | {".git/HEAD": b"ref", "CNAME": b"example.org"}
    assert not (target / "solutions").exists()


def test_a_missing_extra_gets_the_install_command(course, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "myst_nb", None)
    with pytest.raises(CourseError, match=r"(?s)myst_nb.* not found.*pip install"):
        build_site(course, tmp_path / "site", solutions=False, pdf=False)


def test_chromium_is_the_named_one_or_else_on_the_path(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CHROMIUM", raising=False)
    assert find_chromium() is None
    for name in ("chromium.exe", "chromium"):
        (tmp_path / name).touch(0o755)
    assert find_chromium().startswith(str(tmp_path / "chromium"))
    monkeypatch.setenv("CHROMIUM", "elsewhere")
    assert find_chromium() == "elsewhere"


@slow
def test_without_chromium_the_message_offers_no_pdf(course):
    done = run([*COMMAND, "site", "site"], course, CHROMIUM=str(course / "absent"))
    assert done.returncode == 1 and "--no-pdf" in done.stdout and "absent" in done.stdout
    assert "Traceback" not in done.stdout and not (course / "site").exists()


@slow
@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")  # the theme's, of Sphinx
def test_no_pdf_needs_no_playwright(course, monkeypatch):
    for name in ("playwright", "playwright.sync_api"):
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.delitem(sys.modules, "helpers.course.site.handouts")
    build_site(course, course / "site", solutions=False, pdf=False)
    assert (course / "site" / "lectures" / "03_map.html").exists()


@slow
def test_a_rebuild_leaves_no_trace_of_the_solutions(course):
    path = course / "solutions" / "03_map.ipynb"
    solutions = read(path)
    Image.new("RGB", (9, 9)).save(course / "solutions" / "quokka.png")
    secret = "Quokka ![](quokka.png)"
    solutions.cells.append(v4.new_markdown_cell(secret, metadata={"tags": ["explanation"]}))
    write(solutions, path)

    def traces(*options):
        done = run([*COMMAND, "site", "site", "--no-pdf", *options], course)
        assert done.returncode == 0, done.stdout
        files = contents(course / "site").items()
        trace = re.compile(rb"quokka|solutions/", re.IGNORECASE)
        return {name for name, content in files if trace.search(name.encode() + content)}

    shown = {"searchindex.js", "solutions/03_map.html", "_images/quokka.png", "index.html"}
    assert traces("--solutions") >= shown
    assert traces() == set()
    assert b".pdf" not in (course / "site" / "index.html").read_bytes()


# The pages, in a browser.

_FAULTS = r"""() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const prose = document.querySelector("article").cloneNode(true);
    prose.querySelectorAll("script, style, pre, code, .MathJax_SVG").forEach((x) => x.remove());
    return [
        ...all(".math:not(:has(svg)), .math:has(merror)").map((each) => each.textContent),
        ...prose.textContent.match(/.{0,30}(\\[a-zA-Z(\[]|\$).{0,30}/g) ?? [],
        ...all("article img").filter((img) => !img.naturalWidth).map((img) => img.src),
    ];
}"""
_TOO_WIDE = """(width) => [...document.querySelectorAll("article *:not(svg *)")]
    .filter((each) => each.checkVisibility() && (each.getBoundingClientRect().right > width + 1
        || (each.matches("pre, p, div") && each.scrollWidth > each.clientWidth + 2)))
    .map((each) => each.outerHTML.slice(0, 200))"""
_LINKS = "[...document.querySelectorAll('a[href]')].map((link) => link.href)"
_STILLS = """[...document.querySelectorAll(".cell_output img")]
    .map((img) => ({alt: img.alt, width: img.width}))"""


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    """The folder that `tab` is served. Sites are in subfolders, as they are on most hosts."""
    return tmp_path_factory.mktemp("web")


@pytest.fixture(scope="module")
def tab(web):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=web)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        with lab_page(None) as page:
            page.base, page.errors = f"http://127.0.0.1:{server.server_port}/", []
            page.on("pageerror", lambda error: page.errors.append(str(error)))
            page.on("response", lambda got: got.status < 400 or page.errors.append(got.url))
            yield page
        server.shutdown()


def built(course, target, *options):
    done = run([*COMMAND, "site", target, *options], course)
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def site(web):
    log = built(copy_course(web / "source", []), web / "course", "--solutions")
    (web / "log").write_text(log, encoding="utf-8")
    return web / "course"


def visit(tab, address):
    tab.errors.clear()
    tab.outside_requests.clear()
    tab.emulate_media(media="screen")
    tab.set_viewport_size({"width": 1400, "height": 1000})
    tab.goto(tab.base + address)
    tab.wait_for_function("isTypeset()")


def check_page(tab, web, address, notebook=None):
    """Check the page on a screen and on paper. Return its handout, if it links to one."""
    visit(tab, address)
    assert tab.evaluate(_FAULTS) == []
    for link in {link for link in tab.evaluate(_LINKS) if link.startswith(tab.base)}:
        parts = urlsplit(link)
        content = (web / unquote(parts.path[1:])).read_bytes()
        assert not parts.fragment or f'id="{parts.fragment}"'.encode() in content, link
    if notebook:
        outputs = [output for cell in read(notebook).cells for output in cell.get("outputs", [])]
        stills = [each.metadata["image/png"] for each in outputs if each.get("metadata")]
        stills = [still | {"alt": still["alt"].replace("\n", " ")} for still in stills]
        assert tab.evaluate(_STILLS) == stills
    assert not re.search(r"HIDDEN TESTS|assert check\(", tab.inner_text("article"))
    links = tab.get_by_role("link", name="This page as a PDF").all()
    handouts = [web / urlsplit(link.evaluate("a => a.href")).path[1:] for link in links]

    tab.set_viewport_size({"width": 375, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    lay_out_for_paper(tab)
    assert tab.evaluate(_TOO_WIDE, PRINTED_WIDTH) == []
    expect(tab.locator("article h1")).to_be_visible()
    assert tab.locator("article details:not([open])").count() == 0
    assert tab.errors == tab.outside_requests == []
    return PdfReader(handouts[0]) if handouts else None


def letters(text):
    return re.sub(r"[^a-z0-9]", "", text.replace("ﬁ", "fi").replace("ﬂ", "fl").lower())


def text_of(pdf):
    return letters("".join(page.extract_text() for page in pdf.pages))


NOTEBOOK_PAGES = [f"{path.parent.name}/{path.stem}" for path in LECTURES + SOLUTIONS]
NOTEBOOK_PAGES += [f"exercises/{path.stem}" for path in SOLUTIONS]


@slow
def test_the_course_builds_with_progress_and_no_warning(site, web):
    log = (web / "log").read_text("utf-8")
    assert "Reading page 1/" in log and "Printing 1/" in log
    assert "WARNING" not in log and "ERROR" not in log


@slow
@pytest.mark.parametrize("name", NOTEBOOK_PAGES)
def test_a_notebooks_page_and_handout(site, web, tab, name):
    notebook = None if name.startswith("exercises") else web / "source" / f"{name}.ipynb"
    handout = check_page(tab, web, f"course/{name}.html", notebook)
    assert handout.metadata.title == tab.title()
    assert sum(len(page.images) for page in handout.pages) >= min(1, len(tab.evaluate(_STILLS)))
    links = [link.get_object() for page in handout.pages for link in page.annotations or []]
    assert not [link for link in links if link.get("/A", {}).get("/URI", "").startswith("file:")]


@slow
@pytest.mark.parametrize("name", ["index", "helpers/data/SOURCES"])
def test_the_other_pages(site, web, tab, name):
    assert check_page(tab, web, f"course/{name}.html") is None


@slow
def test_the_formulas_print_on_one_page(site, web, tab):
    assert len(check_page(tab, web, "course/docs/formulas.html").pages) == 1


@slow
def test_the_home_page_and_the_notebooks_link_up(site, tab):
    visit(tab, "course/index.html")
    assert tab.locator("article tbody tr").count() == len({p.stem for p in LECTURES + SOLUTIONS})
    for link, title in [("Lecture 3", "Unit"), ("sheet 3", "Sheet"), ("solutions", "Solutions")]:
        tab.locator("article").get_by_role("link", name=link, exact=True).first.click()
        expect(tab.locator("article h1")).to_contain_text(f"{title} 3: Maximum a posteriori")


@slow
def test_the_menu_opens_on_a_phone(site, tab):
    visit(tab, "course/index.html")
    tab.set_viewport_size({"width": 375, "height": 700})
    tab.locator(".primary-toggle:visible").click()
    tab.get_by_role("dialog").get_by_role("link", name="Unit 3").click()
    expect(tab.locator("article h1")).to_contain_text("Unit 3")


@slow
def test_search_finds_a_word(site, tab):
    visit(tab, "course/index.html")
    tab.locator(".search-button-field:visible").first.click()
    tab.keyboard.type("regulariser\n")
    results = tab.locator("#search-results")
    expect(results.locator("a[href*='lectures/03_map.html']").first).to_be_visible()
    expect(results.locator(".context").first).to_contain_text("regularis", ignore_case=True)
    assert "\\" not in results.inner_text()
    assert tab.errors == tab.outside_requests == []


@slow
def test_an_instructors_awkward_lecture_is_printed_whole(web, tab, tmp_path):
    def png(colour):
        Image.new("RGB", (600, 60), colour).save(file := BytesIO(), "png")
        return {"image/png": b64encode(file.getvalue()).decode()}

    def still(colour):
        metadata = {"image/png": {"alt": f'<b>"{colour}" & more', "width": 300}}
        return v4.new_output("display_data", png(colour), metadata=metadata)

    ran = tmp_path / "ran"
    printed = v4.new_output("stream", text="<script>" + "y" * 300 + "endofoutput")
    cells = [
        v4.new_markdown_cell("No title. [On](#The-end), and [to a file](absent.csv)."),
        v4.new_code_cell(f"open({json.dumps(str(ran))}, 'w')  # {'x' * 300} endofcode"),
        v4.new_code_cell("show()", outputs=[still("red"), printed, still("blue")]),
        v4.new_markdown_cell("$$" + " + ".join([r"\theta"] * 90) + "$$"),
        v4.new_markdown_cell(f"|{'heading|' * 25}endoftable|\n|{'-|' * 26}\n|{'$x^2$|' * 26}"),
        v4.new_markdown_cell("<details><summary>Is $x$?</summary>\n\nFolded $y$\n\n</details>"),
        v4.new_markdown_cell("## The end\n\n![Pasted](attachment:a%20b.png)"),
    ]
    cells[-1].attachments = {"a b.png": png("green")}
    path = tmp_path / "course é" / "lectures" / "03_map.ipynb"
    write(v4.new_notebook(cells=cells, metadata={"mystnb": {"execution_mode": "force"}}), path)

    assert "absent.csv is not in the site" in built(path.parents[1], web / "awkward")
    handout = check_page(tab, web, "awkward/lectures/03_map.html", path)
    assert tab.locator("article img").count() == 3 and not ran.exists()
    for word in ("unit3map", "endofcode", "endofoutput", "endoftable", "folded"):
        assert word in text_of(handout)
