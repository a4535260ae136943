"""Maths and links work in JupyterLab, on the site and on GitHub.

GitHub has two renderers. A notebook goes through nbconvert, which sets maths aside before it reads
the Markdown. A page is read as Markdown first, so its maths must hold nothing that Markdown takes.
"""

import re
from html import unescape
from urllib.parse import unquote, urlsplit

import mistune
import pytest
from nbconvert.filters import markdown2html_mistune
from support.course import LECTURES, SOLUTIONS, each

from helpers.course.layout import CHECKOUT
from helpers.course.notebook import read

PAGES = sorted(
    path for name in ("*", "docs/*", "helpers/**/*") for path in CHECKOUT.glob(f"{name}.md")
)
CODE = re.compile(r"^ *```.*?^ *```|`[^`]+`", re.DOTALL | re.MULTILINE)
MATHS = re.compile(r"(?<!\\)(\$\$?)(.+?)(?<!\\)\1", re.DOTALL)
# Rules are matched against a formula's TeX, or the text with ⟨⟩ for each inline formula and ⟦⟧ for
# each displayed one.
IN_ANY_FORMULA = {
    "GitHub refuses this macro": r"\\(operatorname|[hv]?phantom|(re)?newcommand|def|require|href)\b"
    r"|\\Declare",
    "< before a letter opens an HTML tag": r"<[a-zA-Z/]",
    "a line that Markdown reads as a new block": r"\n *(\n|[-+*>#] |\d+\. |=+\n)",
}
IN_ANY_TEXT = {
    "a dollar sign with no partner": r"(?<!\\)\$",
    "only dollar signs mark maths": r"\\[(\[]|\\begin\{",
    "displayed maths needs a paragraph to itself": r"\S *\n? *⟦|⟧ *\n? *\S",
    "maths stays raw in a summary": r"<summary>[^<]*⟨",
    "a summary needs a blank line after it": r"</summary>(?!\n\n)",
}
IN_A_PAGE_FORMULA = {
    "Markdown drops a backslash before punctuation": r"\\[^a-zA-Z ]",
    "Markdown may read this as emphasis or a link": r"[*~]|(?<![a-zA-Z\d])_|\]\(",
    r"write \lt, \gt or \mid": r"[<>|]",
    "a space just inside the dollar signs": r"\A | \Z",
}
IN_A_PAGE_TEXT = {
    "inline maths must follow a space or a bracket, and end a word": r"[^\s(]⟨|⟩\w",
    "maths stays raw in a link": r"\[[^\]]*⟨[^\]]*\]\(",
}


def texts(path):
    if path.suffix == ".md":
        return [path.read_text("utf-8")]
    return [cell.source for cell in read(path).cells if cell.cell_type == "markdown"]


def broken(rules, text):
    for rule, pattern in rules.items():
        for match in re.finditer(pattern, text):
            yield f"{rule}: {text[max(match.start() - 30, 0) : match.end() + 30]!r}"


def faults(text, *, page):
    prose = CODE.sub("code", text)
    outline = MATHS.sub(lambda maths: "⟨⟩" if maths[1] == "$" else "⟦⟧", prose)
    yield from broken(IN_ANY_TEXT | (IN_A_PAGE_TEXT if page else {}), outline)
    if prose.count("<details>") != prose.count("</details>"):
        yield "a <details> with no partner"
    rendered = unescape(markdown2html_mistune(prose))
    for maths in MATHS.finditer(prose):
        yield from broken(IN_ANY_FORMULA | (IN_A_PAGE_FORMULA if page else {}), maths[2])
        if " ".join(maths[0].split()) not in " ".join(rendered.split()):
            yield f"Markdown breaks up {maths[0]!r}"
    for row in re.findall(r"^\|.*", prose, re.MULTILINE):
        if any("|" in maths[2] for maths in MATHS.finditer(row)):
            yield rf"a bar in maths ends the table's cell, so write \mid or \vert: {row!r}"


def anchors(path):
    """The names of a file's headings: GitHub's for a page, and JupyterLab's for a notebook."""
    prose = CODE.sub(lambda code: "" if "```" in code[0] else code[0][1:-1], "\n".join(texts(path)))
    headings = re.findall(r"^#+ +(.+)", prose, re.MULTILINE)
    if path.suffix == ".md":
        headings = [re.sub(r"[^\w -]", "", heading.lower()) for heading in headings]
    return {heading.replace(" ", "-") for heading in headings}


def dead_links(path):
    for text in texts(path):
        for link in re.findall(r'(?:href|src)="([^"]*)"', mistune.html(text)):
            scheme, _, name, _, anchor = map(unquote, urlsplit(link))
            if scheme:
                continue
            target = path.parent / name if name else path
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield link


@each(LECTURES + SOLUTIONS + PAGES)
def test_maths_and_folded_text_render(path):
    page = path.suffix == ".md"
    assert [fault for text in texts(path) for fault in faults(text, page=page)] == []


@each(LECTURES + SOLUTIONS + PAGES)
def test_links_lead_somewhere(path):
    assert list(dead_links(path)) == []


@pytest.mark.parametrize(
    "text",
    [
        r"$\operatorname{Var}(x)$",
        "$a<b$",
        "$$a\n+ b$$",
        "It costs $5.",
        r"\(x\)",
        "So\n$$x$$",
        "<details><summary>Why $x$?</summary>\n\nSo.\n\n</details>",
        "<details><summary>Why?</summary>\nSo.\n\n</details>",
        "<details><summary>Why?</summary>\n\nSo.",
        "| a |\n|---|\n| $|x|$ |",
    ],
)
def test_what_breaks_anywhere_is_caught(text):
    assert list(faults(text, page=False))


@pytest.mark.parametrize(
    "text", [r"$a\,b$", "$a^* b^*$", r"$\hat{x}_i$", "$a < b$", "$ x $", "$n$th", "[$x$](a.md)"]
)
def test_what_breaks_only_in_a_page_is_caught_only_there(text):
    assert list(faults(text, page=True)) and not list(faults(text, page=False))


def test_a_missing_file_or_heading_is_caught(tmp_path):
    page = tmp_path / "a.md"
    links = "[1](a.md#the-sync-command) [2](#the-sync-command) [3](#sync) [4](b.md) `[5](c.md)`"
    page.write_text(f"# The `sync` command\n\n{links}", encoding="utf-8")
    assert list(dead_links(page)) == ["#sync", "b.md"]
