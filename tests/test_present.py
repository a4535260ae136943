"""`bayes-course present`: how a lecture divides into slides, and the slides in real Chromium."""

import json
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell
from playwright.sync_api import expect
from support.course import LECTURES, copy_course, each
from support.lab import CHROMIUM, COMMAND, lab_page, lab_server, open_notebook

from helpers.course.layout import CHECKOUT, CourseError
from helpers.course.notebook import read, write
from helpers.course.present import present
from helpers.course.present.deck import make_deck

SCREENS = [{"width": 1920, "height": 1080}, {"width": 1280, "height": 720}]

needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on the PATH")


def cell(make, source, slide_type=None, **fields):
    metadata = {"slideshow": {"slide_type": slide_type}} if slide_type else {}
    return make(source, metadata=metadata, **fields)


def prose(source, slide_type=None, **fields):
    return cell(new_markdown_cell, source, slide_type, **fields)


def code(source, slide_type=None, **fields):
    return cell(new_code_cell, source, slide_type, **fields)


def deck_of(*cells):
    return make_deck(new_notebook(cells=list(cells)))


def course_of(folder, *cells):
    lecture = new_notebook(cells=list(cells), metadata=read(LECTURES[0]).metadata)
    write(lecture, folder / "lectures" / "03_map.ipynb")
    return folder


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def presenting(course, scratch, unit=3, **options):
    return lab_server(course, scratch, command=(*COMMAND, "present", str(unit)), **options)


@contextmanager
def slides_page(server):
    """The page that the printed link opens, once it has run. It lists its `errors`."""
    with lab_page(server, **SCREENS[0]) as page:
        page.errors = []
        page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.goto(f"{server['url']}lab?token={server['token']}")
        page.wait_for_selector("#show[aria-busy=false]")
        yield page


def press(page, *keys):
    """Press the keys, and return the number of the slide that is then showing."""
    for key in keys:
        page.keyboard.press(key)
    return int(page.locator("#position").inner_text().partition("/")[0])


def test_slide_types_divide_a_lecture():
    deck = deck_of(
        prose("untyped opening"),
        prose("a", "slide"),
        prose("skipped", "skip"),
        prose("b"),
        prose("c", "fragment"),
        prose("a note", "notes"),
        prose("d", "-"),
        prose("e", "subslide"),
    )
    texts = [[[part["prose"] for part in step] for step in slide] for slide in deck.metadata.slides]
    assert texts == [[["untyped opening"]], [["a", "b"], ["c", "d"]], [["e"]]]


def test_empty_and_raw_cells_make_no_blank_slide_or_step():
    deck = deck_of(
        prose(" ", "slide"),
        cell(new_raw_cell, "raw", "slide"),
        prose("a", "fragment"),
        code("", "fragment"),
    )
    assert deck.metadata.slides == [[[{"prose": "a"}]]]


def test_unseen_code_still_runs_and_no_stored_output_is_shown():
    stale = [new_output("stream", text="stale")]
    deck = deck_of(code("a", "skip"), code("b", "notes"), code("c", "slide", outputs=stale))
    assert [(cell.source, cell.outputs) for cell in deck.cells] == [("a", []), ("b", []), ("c", [])]
    assert deck.metadata.slides == [[[{"code": "```python\nc\n```"}, {"output": 2}]]]


def test_a_pasted_picture_stays_with_its_text():
    pasted = {"a b.png": {"image/png": "AAAA\n"}}
    deck = deck_of(prose("![A](attachment:a%20b.png)", attachments=pasted))
    assert deck.metadata.slides == [[[{"prose": "![A](data:image/png;base64,AAAA)"}]]]


def test_a_lecture_that_cannot_be_shown_is_refused_with_the_cause(tmp_path):
    with pytest.raises(CourseError, match="no lecture 3 in"):
        present(tmp_path, 3, [])
    course_of(tmp_path, prose("a", "skip"))
    with pytest.raises(CourseError, match=r"no lecture 0 in .* Choose from 3\."):
        present(tmp_path, 0, [])
    with pytest.raises(CourseError, match="has no slides"):
        present(tmp_path, 3, [])
    (tmp_path / "lectures" / "03_map.ipynb").write_text("{", encoding="utf-8")
    with pytest.raises(CourseError, match="not a readable notebook"):
        present(tmp_path, 3, [])


def test_the_server_wants_its_token_and_will_not_save_over_the_lecture(tmp_path):
    course = copy_course(tmp_path / "course", units=[3])
    before = files_in(course)
    send = build_opener(ProxyHandler({})).open
    with presenting(course, tmp_path) as server:
        lecture = f"{server['url']}api/contents/lectures/03_map.ipynb"
        with pytest.raises(HTTPError, match="403"):
            send(lecture)
        model = send(f"{lecture}?token={server['token']}").read()
        assert json.loads(model)["content"]["metadata"]["slides"]
        with pytest.raises(HTTPError, match="403") as refusal:
            send(Request(f"{lecture}?token={server['token']}", data=model, method="PUT"))
        assert b"Nothing is saved" in refusal.value.read()
    assert files_in(course) == before


@pytest.mark.slow
@needs_chromium
def test_a_lecturer_clicks_drags_and_reloads_and_leaves_no_trace(tmp_path):
    course = course_of(
        tmp_path / "a {{ course }} é",
        code("from helpers.explore import unit03_map as explore", "skip"),
        prose("# Title", "slide"),
        prose("For the speaker", "notes"),
        code('# ``` <b>$1$</b>\n"""\n```\n"""\nprint(open("beside.txt").read())', "fragment"),
        code("1 / 0", "skip"),
        code("explore.loss_and_regulariser()", "subslide"),
        prose("<details><summary>Answer</summary>\n\nBecause.\n\n</details>", "subslide"),
        prose("The end of [unit 3](03_map.ipynb), [a source](https://example.org)", "slide"),
    )
    (course / "lectures" / "beside.txt").write_text("read in place", encoding="utf-8")
    before = files_in(course)
    dark = {"@jupyterlab/apputils-extension/themes": {"theme": "JupyterLab Dark"}}
    with presenting(course, tmp_path, settings=dark) as server, slides_page(server) as page:
        settings = files_in(tmp_path / "jupyter_config_dir")
        slide = page.locator("section.current")
        expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "true")
        expect(page.locator("#notice")).to_contain_text("A cell failed. ZeroDivisionError")

        assert slide.inner_text().strip() == "Title"
        assert press(page, "PageUp", "PageDown") == 1
        expect(slide.get_by_text("read in place")).to_be_visible()
        assert slide.locator(".listing").inner_text().startswith('# ``` <b>$1$</b>\n"""\n```\n')
        assert "For the speaker" not in page.locator("#show").text_content()

        # The handle lands under the pointer, although the slide is scaled.
        assert press(page, "Space") == 2
        handle, readout = slide.get_by_role("slider").first, slide.get_by_role("status")
        expect(readout).to_contain_text("5 of 50 left")
        track = slide.locator(".noUi-base").first.bounding_box()
        for key, reached in [("PageDown", 3), ("ArrowRight", 3), ("PageUp", 1), ("ArrowLeft", 1)]:
            target = track["x"] + track["width"] * (1 if reached == 3 else 0)
            handle.hover()
            page.mouse.down()
            page.mouse.move(target, track["y"], steps=3)
            page.mouse.up()
            expect(handle).to_be_focused()
            page.wait_for_function(_IS_AT, arg=[handle.element_handle(), target])
            value = handle.get_attribute("aria-valuenow")
            assert press(page, key) == reached
            assert press(page, "2", "Enter") == 2
            assert handle.get_attribute("aria-valuenow") == value

        # From the keyboard the arrows belong to the slider, until Escape or a page key.
        assert press(page, "Tab", "End") == 2
        expect(readout).to_contain_text("of 2000 left")
        assert press(page, "ArrowLeft") == 2
        expect(readout).not_to_contain_text("of 2000 left")
        assert press(page, "Escape", "ArrowRight") == 3
        assert press(page, "ArrowUp", "Tab", "PageDown") == 3

        answer = slide.get_by_text("Because.")
        expect(answer).to_be_hidden()
        assert press(page, "ArrowDown") == 3
        expect(answer).to_be_visible()
        assert press(page, "PageUp") == 3
        expect(answer).to_be_hidden()
        slide.get_by_text("Answer").click()
        expect(answer).to_be_visible()
        assert press(page, "PageDown", "PageDown") == 4
        assert slide.inner_text().strip() == "The end of unit 3, a source"
        assert slide.get_by_role("link").all_inner_texts() == ["a source"]

        press(page, "b")
        expect(page.locator("#stage")).to_have_css("opacity", "0")
        assert press(page, "PageUp", "ControlOrMeta+s") == 4
        expect(page.locator("#stage")).to_have_css("opacity", "1")
        press(page, "F5")
        page.wait_for_function("document.fullscreenElement")

        assert press(page, "Home", "2", "Enter") == 2
        page.reload()
        page.wait_for_selector("#show[aria-busy=false]")
        expect(readout).to_contain_text("5 of 50 left")
        assert press(page, "Tab", "End") == 2
        expect(readout).to_contain_text("of 2000 left")
        assert page.errors == []

    assert files_in(course) == before
    assert files_in(tmp_path / "jupyter_config_dir") == settings
    assert not (tmp_path / "jupyter_config_dir" / "lab" / "workspaces").exists()
    with lab_server(course, tmp_path) as server, lab_page(server) as page:
        notebook = open_notebook(page, server, "lectures/03_map.ipynb")
        expect(notebook.get_by_role("paragraph").get_by_text("For the speaker")).to_be_visible()
        expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
        expect(page.locator("#show")).to_have_count(0)


_IS_AT = """([handle, x]) => {
    const { left, right } = handle.getBoundingClientRect();
    return left < x && x < right;
}"""


def walk(page):
    """Click through the lecture. Return the number of slides, and each (slide, fault)."""
    press(page, "Home")
    faults = []
    total = page.locator("#slides > section").count()
    for number in range(1, total + 1):
        seen = page.evaluate(_INSPECT)
        if steps := seen["steps"]:
            press(page, *["PageDown"] * steps)
            seen = page.evaluate(_INSPECT)
        assert (seen["steps"], seen["position"]) == (0, f"{number} / {total}")
        faults += [(f"{number} ({seen['words']})", fault) for fault in seen["faults"]]
        page.keyboard.press("PageDown")
    return total, faults


@pytest.mark.slow
@needs_chromium
@each(LECTURES)
def test_every_slide_fits_and_can_be_read(path, tmp_path, capsys):
    cells = read(path).cells
    types = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells]
    explorers = sum(
        output.get("data", {}).get("text/plain", "").startswith("Explorer:")
        for cell, slide_type in zip(cells, types, strict=True)
        if slide_type not in ("skip", "notes")
        for output in cell.get("outputs", [])
    )
    faults = []
    with presenting(CHECKOUT, tmp_path, path.name[:2]) as server, slides_page(server) as page:
        expect(page.locator("#slides .jupyter-widgets [role=status]")).to_have_count(explorers)
        for screen in SCREENS:
            page.set_viewport_size(screen)
            walked, found = walk(page)
            assert walked == types.count("slide") + types.count("subslide")
            faults += [f"{screen['height']}p, slide {slide}: {fault}" for slide, fault in found]
        faults += [*page.errors, *page.outside_requests, page.locator("#notice").text_content()]
    overflows = sum("overflows" in fault for fault in faults)
    with capsys.disabled():
        print(
            f"\n{path.stem}: {walked} slides walked at {len(SCREENS)} sizes, {overflows} overflows"
        )
    assert not any(faults), "\n".join(faults)


@pytest.mark.slow
@needs_chromium
def test_the_walk_finds_each_kind_of_fault(tmp_path):
    faulty = {
        "overflows": prose("line\n\n" * 200, "slide"),
        "small text": prose(f"<details><summary>A</summary>\n\n{'word ' * 900}</details>", "slide"),
        "blank": prose("<!-- nothing -->", "slide"),
        "bad maths": prose(r"$\frac{1}$", "slide"),
        "raw maths": prose(r"$\theta", "slide"),
        "error": code("1 / 0", "slide"),
    }
    course = course_of(tmp_path / "course", *faulty.values())
    with presenting(course, tmp_path) as server, slides_page(server) as page:
        _, faults = walk(page)
    found = {(int(slide.split()[0]), fault.partition(":")[0]) for slide, fault in faults}
    assert found >= set(enumerate(faulty, start=1))


# Judges by what is on the screen, not by the presenter's own measurements.
_INSPECT = r"""async () => {
    const SMALLEST_TEXT = 18;  // pixels on a screen 720 high
    const SMALLEST_PICTURE = 1;  // times its size in a notebook, on that screen
    const slide = document.querySelector("section.current");
    await new Promise(requestAnimationFrame);
    await document.fonts.ready;

    const faults = new Set();
    const unit = innerHeight / 720;
    const scale = slide.getBoundingClientRect().width / slide.offsetWidth;
    const floor = document.querySelector("#position").getBoundingClientRect().top;
    let shown = 0;
    const place = (box, name) => {
        shown += 1;
        if (box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > floor)
            faults.add(`overflows: ${name.slice(0, 30)}`);
    };

    let smallest = Infinity;
    const texts = document.createTreeWalker(slide, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const { parentElement: parent, data: text } = texts.currentNode;
        if (!text.trim() || parent.closest("mjx-container, option")) continue;
        if (!parent.checkVisibility({ visibilityProperty: true })) continue;
        const range = new Range();
        range.selectNode(texts.currentNode);
        place(range.getBoundingClientRect(), text);
        const size = parseFloat(getComputedStyle(parent).fontSize) * scale / unit;
        if (!parent.closest("sub, sup")) smallest = Math.min(smallest, size);
        if (!parent.closest("pre, code") && /\$[^\d\s]|\\[a-z]{2}/.test(text))
            faults.add(`raw maths: ${text}`);
    }
    if (smallest < SMALLEST_TEXT - 0.05) faults.add(`small text: ${smallest.toFixed(1)} px`);

    for (const maths of slide.querySelectorAll("mjx-math")) {
        const box = maths.getBoundingClientRect();
        place(box, "maths");
        // MathJax prints an unknown command in red.
        if (!box.width || maths.querySelector("mjx-merror, [style*='color: red']"))
            faults.add(`bad maths: ${maths.textContent}`);
    }
    for (const picture of slide.querySelectorAll("img")) {
        await picture.decode().catch(() => faults.add("blank: a picture"));
        const box = picture.getBoundingClientRect();
        place(box, "a picture");
        const fit = Math.min(box.width / picture.naturalWidth, box.height / picture.naturalHeight);
        const size = 2 * fit / unit;
        if (size < SMALLEST_PICTURE) faults.add(`small picture: ${size.toFixed(2)}`);
    }
    for (const part of slide.querySelectorAll(":not(mjx-container *, select)")) {
        const cut = part.scrollWidth > part.clientWidth + 1 && part.textContent.trim();
        if (cut && getComputedStyle(part).overflowX !== "visible")
            faults.add(`overflows: its box, ${part.textContent.slice(0, 30)}`);
    }

    if (!shown) faults.add("blank");
    const failed = slide.querySelector(".jupyter-widgets-error-widget, [data-mime-type$=stderr]");
    if (failed || /Error: |Loading widget|model not found/.test(slide.innerText))
        faults.add("error");
    return {
        steps: slide.querySelectorAll(".waiting, details:not([open])").length,
        position: document.querySelector("#position").textContent,
        words: slide.innerText.trim().split(/\s+/).slice(0, 6).join(" "),
        faults: [...faults],
    };
}"""
