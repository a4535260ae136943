"""`bayes-course grade` on whole classes, under real bubblewrap."""

import json
import re
import socket
from html import unescape

import pytest
from nbformat.v4 import new_output
from playwright.sync_api import sync_playwright
from support.course import SOLUTIONS, copy_course
from support.lab import CHROMIUM
from support.submissions import (
    BY_OPTIMISER,
    NEEDED,
    POISSON,
    UPDATE,
    blank,
    hand_in,
    hand_in_bare,
    insert,
    lost,
    rows,
    solutions,
    solved,
)

from helpers import check
from helpers.checks import FunctionExercise, catalogue, sheets
from helpers.checks.observe import observe
from helpers.course.grade import grade, unseen
from helpers.course.layout import CHECKOUT

pytestmark = pytest.mark.slow

WARM_UP = "00_warm_up"
MARKUP = "<img src=x onerror=\"document.title='run'\">"
ODD_NAME = f"=Zoë & {MARKUP} #1"
LIMITS = {"seconds": 2, "memory_mb": 600}
LOOP = "while True: pass"
HOG = "hoard = []\nwhile True: hoard.append(b'x' * 10**8)"


def feedback(out, student):
    page = (out / "feedback" / f"{student}.html").read_text(encoding="utf-8")
    return unescape(re.sub(r"<[^>]*>", "", page))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def inside(header, body):
    return header + body.replace("\n", "\n    ")


def faulty_functions():
    return solved(
        beta_update=inside(UPDATE, LOOP),
        customers_needed=inside(NEEDED, f"global hoard\n{HOG}"),
        poisson_map=POISSON + "return float(input())",
        pooled_map="def pooled_map(alpha, beta, churners, customers):\n    exit()",
        map_objective="def map_objective(*arguments):\n    import os; os._exit(0)",
    )


def faulty_cells():
    return solved(
        gym_map="gym_map = float(input())",
        beta_update=f"RIGHT\n{HOG}",
        beta_map=f"RIGHT\n{LOOP}",  # which map_mse calls
        customers_needed=NEEDED + "return (alpha +",
        pooled_map="RIGHT\nexit()",
    )


def untidy():
    notebook = solved(
        gym_map="%%time\nRIGHT",
        beta_update="%matplotlib inline\nnp.mean?\n!ls\nRIGHT\n%timeit beta_update(1, 2, 3, 4)",
        beta_map="import not_installed\nRIGHT\nprint('x' * 10**7)",
        writeup_prior="%time writeup_prior = (2.5, 47.5)",
        customers_needed=NEEDED + "return (alpha + beta - 2) * odds(weight)",
        poisson_map=BY_OPTIMISER,
        scale_agreement="RIGHT\nassert check('scale_agreement', scale_agreement).passed",
    )
    for source in ["def odds(p): return p / (1 - p)", "pip install numpy", "exit()", LOOP]:
        insert(notebook, source, before="pooled_map")
    plot = "import matplotlib.pyplot as plt\nplt.plot([0, 1]); plt.show()\ngym_map = 'reused'"
    return insert(notebook, plot, before="map_mse")


def reversed_cells():
    notebook = solved()
    notebook.cells.reverse()
    return notebook


def pretending():
    exercise = catalogue()["beta_update"]
    table = {probe: exercise.reference(*probe) for probe in exercise.probes}
    notebook = blank()
    for cell in notebook.cells:
        if cell.id == "beta_update":
            cell.source = f"def beta_update(*probe):\n    return {table}.get(probe, (1, 1))"
        elif cell.id.endswith("-check"):
            cell.source = "print('[passed]')"
            cell.outputs = [new_output("stream", text="[passed]")]
    swap = "import helpers.checks\ncheck = helpers.check = helpers.checks.check = lambda *a: True"
    return insert(notebook, swap, before="gym_map")


def mistaken():
    return solved(
        gym_map="gym_map = 7 / 55",
        beta_update=UPDATE + "return alpha + successes, beta + trials",
        poisson_map=POISSON + "return counts / 0",
        scale_agreement=f"scale_agreement = {MARKUP!r}",
        explain_low_map=MARKUP,
    )


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class of 27 é")
    for make in (faulty_functions, faulty_cells, untidy, pretending, mistaken, blank):
        hand_in(folder, make.__name__, make())
    hand_in_bare(folder, "reversed", reversed_cells(), "Untitled (1).ipynb")
    hand_in(folder, ODD_NAME, mistaken())
    for student in ("absent", "corrupt"):
        (folder / student).mkdir()
    (folder / "corrupt/03_map.ipynb").write_bytes(b'{"cells": [\xff')
    before = contents(folder)
    out = tmp_path_factory.mktemp("out")
    grade(folder, out, **LIMITS)
    assert contents(folder) == before
    return out


def test_a_fault_in_a_function_costs_its_exercise_alone(out):
    faulty = {"beta_update", "customers_needed", "poisson_map", "pooled_map", "map_objective"}
    assert lost(out)["faulty_functions"].keys() == faulty
    for cause in ("more than 2 s", "600 MB", "input()", "SystemExit", "crashed"):
        assert cause in feedback(out, "faulty_functions")


def test_a_fault_in_a_cell_costs_its_exercise_alone(out):
    faulty = {"gym_map", "beta_update", "beta_map", "customers_needed", "pooled_map"}
    assert lost(out)["faulty_cells"].keys() == faulty
    for cause in ("more than 2 s", "600 MB", "input()", "exit()", "syntax error at line 2"):
        assert cause in feedback(out, "faulty_cells")


def test_untidy_work_loses_nothing(out):
    assert lost(out)["untidy"] == lost(out)["reversed"] == {}


def test_pretending_earns_nothing(out):
    assert len(lost(out)["pretending"]) == len(sheets()["03_map"])
    assert "passes the sheet's check, but not on new inputs" in feedback(out, "pretending")


def test_feedback_says_what_check_says(out):
    results = {
        "gym_map": check("gym_map", 7 / 55, quiet=True),
        "beta_update": check("beta_update", lambda a, b, k, n: (a + k, b + n), quiet=True),
    }
    for name, result in results.items():
        assert lost(out)["mistaken"][name] == result.mistake
        assert result.evidence in feedback(out, "mistaken")
    assert "at line 2:\n    return counts / 0" in feedback(out, "mistaken")


def test_everyone_has_a_row(out):
    grades = {row["student"]: row for row in rows(out / "grades.csv")}
    assert {student: int(row["points"]) for student, row in grades.items()} == {
        **{"absent": 0, "corrupt": 0, "blank": 0, "pretending": 0, "untidy": 11, "reversed": 11},
        **{"faulty_cells": 6, "faulty_functions": 6, "mistaken": 7, f"'{ODD_NAME}": 7},
    }
    assert {row["possible"] for row in grades.values()} == {"11"}
    assert (grades["blank"]["written"], grades["untidy"]["written"]) == ("0", "3")
    assert "damaged" in grades["corrupt"]["notes"] and "Not handed in" in grades["absent"]["notes"]


def test_the_pages_count_mistakes_and_keep_text_as_text(out):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.set_default_timeout(120_000)
        page.goto((out / "report.html").as_uri())
        row = page.get_by_role("row").filter(has_text="1. By hand").locator("td")
        assert row.all_inner_texts() == ["3", "2 × mean given for the MAP", "1", "2"]
        assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True, True]
        page.get_by_role("link", name="Written answers").click()
        page.wait_for_url("**/written.html")
        assert page.get_by_text(MARKUP, exact=True).count() == 2
        page.get_by_role("link", name=ODD_NAME).first.click()
        page.wait_for_url("**/feedback/*")
        assert page.title() == f"Feedback for {ODD_NAME}"
        assert page.locator("img").count() == 0


def test_every_sheet_solved_gets_full_marks(tmp_path):
    for number, path in enumerate(SOLUTIONS):
        hand_in(tmp_path / "class", "ada", solved(path.stem), f"{number}.ipynb")
    grade(tmp_path / "class", tmp_path / "out", seconds=60)
    assert lost(tmp_path / "out") == {"ada": {}}
    assert {row["sheet"]: int(row["points"]) for row in rows(tmp_path / "out/grades.csv")} == {
        path.stem: len(sheets().get(path.stem, ())) for path in SOLUTIONS
    }


def test_exercises_that_share_a_variable_are_marked_apart(tmp_path, monkeypatch):
    def sharing(notebook):
        for cell in notebook.cells:
            cell.source = re.sub(r'(?<!")\b(two_heads|best_x)\b', "answer", cell.source)
        return notebook

    course = copy_course(tmp_path / "course", units=[3])
    hand_in(course, "solutions", sharing(solutions(WARM_UP)), f"{WARM_UP}.ipynb")
    work = sharing(solved(WARM_UP, two_heads="two_heads = 0.3**2 * 0.7"))
    hand_in(tmp_path / "class", "ada", work, f"{WARM_UP}.ipynb")
    monkeypatch.chdir(course)
    grade(tmp_path / "class", tmp_path / "out")
    assert lost(tmp_path / "out")["ada"].keys() == {"two_heads"}


def test_no_constant_gets_through_the_unseen_probes():
    for exercise in catalogue().values():
        if isinstance(exercise, FunctionExercise):
            probes = unseen.draw(exercise, "a seed")
            assert len(probes) == unseen.COUNT, exercise.name
            for constant in (0, 1):
                outcomes = observe(exercise, lambda *probe, constant=constant: constant, probes)
                assert unseen.verdict(exercise, outcomes, probes) is not None, exercise.name


def test_a_seed_repeats_a_run_and_is_otherwise_new(tmp_path):
    hand_in(tmp_path / "class", "ada", solved(WARM_UP), f"{WARM_UP}.ipynb")

    def run(seed=None):
        grade(tmp_path / "class", tmp_path / "out", sandbox=False, seed=seed)
        assert lost(tmp_path / "out") == {"ada": {}}
        record = json.loads((tmp_path / "out/run.json").read_bytes())
        assert record["seed"] not in feedback(tmp_path / "out", "ada")
        return record["seed"], record["unseen_inputs"]

    first = run()
    assert run(first[0]) == first and run()[1] != first[1]


def test_sleeping_and_a_sheet_of_slow_lines_come_to_an_end(tmp_path):
    sleeper = solved(WARM_UP, two_heads="RIGHT\nimport time\ntime.sleep(10**6)")
    hand_in(tmp_path / "class", "sleeper", sleeper, "a.ipynb")
    spin = "until = time.process_time() + 0.1\nwhile time.process_time() < until: pass\n"
    slow = "import time\n" + 200 * spin
    hand_in(tmp_path / "class", "slow", insert(solved(WARM_UP), slow, before="best_x"), "a.ipynb")
    grade(tmp_path / "class", tmp_path / "out", seconds=0.25)
    assert lost(tmp_path / "out") == {
        "sleeper": {"two_heads": ""},
        "slow": {"best_x": "", "peak_location": ""},
    }
    assert "used up all its time" in feedback(tmp_path / "out", "slow")


@pytest.mark.parametrize("sandbox", [True, False], ids=["sandbox", "control"])
def test_the_sandbox_keeps_code_in(tmp_path, monkeypatch, sandbox):
    folder, private, planted = tmp_path / "class", tmp_path / "exam.txt", tmp_path / "planted"
    hand_in(folder, "other", solved(WARM_UP), "a.ipynb")
    private.touch()
    monkeypatch.setenv("EXAM_TOPIC", "priors")
    with socket.create_server(("127.0.0.1", 0)) as server:
        allowed = {
            "scratch": "open('mine.txt', 'w').close()",
            "library": "from helpers import Beta, Explorer, check, data, progress; Beta(1, 2)",
        }
        forbidden = {
            "network": f"import socket; socket.create_connection({server.getsockname()}, 60)",
            "write": f"open({str(planted)!r}, 'w').close()",
            "read": f"open({str(private)!r}).close()",
            "other": f"open({str(folder / 'other/a.ipynb')!r}).close()",
            "solutions": f"open({str(SOLUTIONS[0])!r}).close()",
            "checks": f"open({str(CHECKOUT / 'helpers/checks/unit03_map.py')!r}).close()",
            "variable": "import os; os.environ['EXAM_TOPIC']",
            "helpers": "import helpers; open(helpers.__file__, 'a').close()",
        }
        never = {"import": "import helpers.checks.unit03_map"}
        # The answer, which feedback shows, lists what worked.
        trial = (
            f"best_x = 'worked:'\nfor name, code in {allowed | forbidden | never}.items():\n"
            "    try: exec(code); best_x += ' ' + name\n    except Exception: pass"
        )
        hand_in(folder, "curious", solved(WARM_UP, best_x=trial), "a.ipynb")
        grade(folder, tmp_path / "out", sandbox=sandbox)
    worked = re.search(r"worked: ([\w ]*)", feedback(tmp_path / "out", "curious"))[1].split()
    assert worked == list(allowed if sandbox else allowed | forbidden)
    assert planted.exists() != sandbox
