"""A user's own file: as people save it, where it is ambiguous, and at its limits."""

import csv
import io
import re
import time
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import data
from helpers.data import read_outcomes, tables

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "id,plan,churn\n1,Monthly,Yes\n2,One year,No\n3,Monthly,No\n4,Monthly,Yes\n"
HEADER, BODY = CLEAN.split("\n", 1)
PLANS, OUTCOMES = ["Monthly", "One year", "Monthly", "Monthly"], [1, 0, 0, 1]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in cells(rows) if isinstance(rows, str) else rows:
            page.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def cells(text):
    return [[cell or None for cell in row] for row in csv.reader(io.StringIO(text))]


def rezipped(content, change):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(out := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "worksheets" in name else old.read(name))
    return out.getvalue()


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, column="churn", **options):
        path = tmp_path / "Kundenliste (copy 2)"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_outcomes(path, column, **options)

    return save_and_read


@pytest.fixture(params=["csv", "xlsx"])
def read_either(request, read):
    """The same cells, from a CSV file and from a workbook."""
    if request.param == "csv":
        return read
    return lambda text, *names, **options: read(workbook(Data=text), *names, **options)


def assert_clean(read, content):
    expected = pd.Series(OUTCOMES, name="churn", dtype="int64")
    pd.testing.assert_series_equal(read(content), expected)
    by_plan = expected.set_axis(pd.Index(PLANS, name="plan"))
    pd.testing.assert_series_equal(read(content, by="plan"), by_plan)


def each(cases):
    return pytest.mark.parametrize("case", cases.values(), ids=list(cases))


@each(
    {
        "clean": CLEAN,
        "title": "Customers in May\n\n" + CLEAN,
        "title that is the column's name": "Churn\n" + CLEAN,
        "title that starts with the name": "Churn, May\n" + CLEAN,
        "title of two lines": '"Customers\nin May",,\n' + CLEAN,
        "export details": "Exported,2024-05-01\nFiltered,Yes\n\n" + CLEAN,
        "group names above the header": ",Account,Result\n" + CLEAN,
        "empty rows": "\n" + CLEAN.replace("No\n", "No\n\n,,\n  \n") + ",,\n\n",
        "case and spaces in names": " ID ,PLAN\u00a0, Churn \n" + BODY,
        "case and spaces in outcomes": CLEAN.replace("Yes", " yES ", 1).replace("No", "NO\u00a0"),
        "case and spaces in a segment": CLEAN.replace("1,Monthly", "1, monthly\u200b "),
        "full-width letters": CLEAN.replace("Yes", "Ｙｅｓ", 1),
        "initials": CLEAN.replace("Yes", "Y", 1).replace("No", "n"),
        "true and false": CLEAN.replace("Yes", "TRUE").replace("No", "False"),
        "ones and zeros": CLEAN.replace("Yes", "1.0", 1).replace("Yes", "1").replace("No", "0"),
        "unnamed first column": CLEAN.removeprefix("id"),
        "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
        "separator ends each line": CLEAN.replace("\n", ",\n"),
        "separator ends each line but the header": f"{HEADER}\n" + BODY.replace("\n", ",\n"),
        "empty last cells left out": f"{HEADER},notes\n{BODY}",
        "line break in a name": CLEAN.replace("id", '"customer\nnumber"'),
        "line break and separator in a cell": CLEAN.replace("2,", '"2,\n""two""",'),
        "the name as a value elsewhere": CLEAN.replace("3,", "churn,"),
    }
)
def test_a_layout_gives_the_clean_result(read_either, case):
    assert_clean(read_either, case)


@each(
    {
        "semicolons": CLEAN.replace(",", ";"),
        "tabs": CLEAN.replace(",", "\t"),
        "bars": CLEAN.replace(",", "|"),
        "spaces after separators": CLEAN.replace(",", ", "),
        "all quoted": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
        "all quoted, with spaces": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN).replace(",", ", "),
        "decimal commas": re.sub(r"\d", r"\g<0>,5", CLEAN.replace(",", ";")),
        "comma in a name": CLEAN.replace(",", ";").replace("id", "Fee, EUR"),
        "semicolon in a cell": CLEAN.replace("2,", "may churn; call; write; visit,"),
        "commas in the title only": "Churn, May\n" + CLEAN.replace(",", ";"),
        "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
        "Windows line ends": CLEAN.replace("\n", "\r\n"),
        "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
        "old Mac line ends": ("Title\n" + CLEAN).replace("\n", "\r"),
        "no last line end": CLEAN.rstrip(),
        "line of a tab": CLEAN + "\t\n",
        "NUL padding": CLEAN.replace("One year", "One year\0\0"),
        "inch mark": CLEAN.replace("2,", '2" pipe,'),
        **{
            encoding: ("Clients résiliés\n" + CLEAN).encode(encoding)
            for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252", "mac-roman")
        },
        "Shift JIS in another column": CLEAN.replace("2,", "東京、大阪,").encode("cp932"),
        "mark before the wanted name": "\ufeff" + re.sub(r"(.*),(.*),(.*)", r"\3,\2,\1", CLEAN),
    }
)
def test_a_way_of_saving_text_gives_the_clean_result(read, case):
    assert_clean(read, case)


@pytest.mark.parametrize("pair", [(True, False), (1, 0), (1.0, 0.0), ("1", 0)])
def test_a_workbooks_own_types(read, pair):
    rows = [[plan, pair[1 - left]] for plan, left in zip(PLANS, OUTCOMES, strict=True)]
    assert_clean(read, workbook(Notes="Read me", Data=[["plan", "churn"], *rows], Empty=[]))


def test_a_workbook_that_understates_its_size_is_read_whole(read):
    content = rezipped(workbook(Data=CLEAN), lambda xml: xml.replace(b"A1:C5", b"A1:A2"))
    assert_clean(read, content)


def test_several_sheets_with_the_column_need_a_choice(read):
    content = workbook(April=CLEAN.replace("Yes", "No"), May=CLEAN)
    with pytest.raises(ValueError, match=r"'April', 'May' each have .* sheet='April'"):
        read(content)
    with pytest.raises(ValueError, match=r"no sheet called 'June'. The sheets are 'April', 'May'"):
        read(content, sheet="June")
    assert read(content, sheet="may").tolist() == OUTCOMES


def test_segments_stay_text(read_either):
    labels = ["NA", "None", "007", "7", "1.10", "1.1", "$5 to $10", "Année", "東京"]
    text = "plan,churn\n" + "".join(f"{label},No\n" for label in [*labels, "Anne\u0301e"])
    assert read_either(text, by="plan").index.tolist() == [*labels, "Année"]


@pytest.mark.parametrize("label", ["Soë Vümä-Teçnügü", "Łódź", "Москва", "14 ℃, № 81", "✅"])
def test_a_lone_foreign_label_in_utf8(read, label):
    assert read(CLEAN.replace("One year", f'"{label}"'), by="plan").index[1] == label


def test_a_workbooks_numbers_and_dates_as_segments(read):
    rows = [["plan", "churn"], [12, "No"], [12.0, "No"], [datetime(2024, 5, 1), "Yes"]]
    assert read(workbook(Data=rows), by="plan").index.tolist() == ["12", "12", "2024-05-01"]


def plans(labels, encoding):
    return ("plan;churn\n" + "".join(f"{label};No\n" for label in labels * 20)).encode(encoding)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1252", ["Année", "Mensuel"]),
        ("cp1252", ["Süd", "Köln"]),
        ("cp1252", ["São Paulo", "Padrão"]),
        ("utf-8", ["€5", "Basic"]),
        ("utf-8", ["Łódź", "Москва", "東京"]),
    ],
)
def test_unicode_and_western_labels_need_no_encoding(read, encoding, labels):
    assert read(plans(labels, encoding), by="plan").index.tolist() == labels * 20


def test_labels_that_read_as_well_in_two_code_pages_are_western_and_show_both(read):
    with pytest.warns(UnicodeWarning, match=r"'Espa.a'.*'cp1252', 'España'"):
        assert read(plans(["España"], "cp1252"), by="plan").index[0] == "España"


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1250", ["Łódź", "Wrocław"]),
        ("cp1250", ["Měsíční", "Roční"]),
        ("cp1251", ["Москва", "Казань"]),
        ("cp1253", ["Αθήνα", "Πάτρα"]),
        ("cp932", ["月額プラン", "年間契約"]),
        ("mac-roman", ["Année", "Isère"]),
    ],
)
def test_labels_that_would_be_garbled_are_refused_with_an_encoding_that_works(
    read, encoding, labels
):
    content = plans(labels, encoding)
    assert read(content).tolist() == [0] * 40
    with pytest.raises(ValueError, match=labels[0]) as refusal:
        read(content, by="plan")
    advised = re.search(r"encoding='(.+?)'", str(refusal.value))[1]
    assert read(content, by="plan", encoding=advised).index.tolist() == labels * 20


@pytest.mark.parametrize("column", ["Отток", "churn"])
def test_a_name_or_an_event_lost_to_the_encoding_says_so(read, column):
    content = f"{column}\nОстался\nУволился\nОстался".encode("cp1251")
    with pytest.raises(ValueError, match=r"encoding='\S*1251'.*Уволился"):
        read(content, column, event="уволился")
    assert read(content, column, event="уволился", encoding="cp1251").tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("labels", "event", "expected"),
    [
        (["Left", "stayed", " left"], "LEFT", [1, 0, 1]),
        (["churn", "stay", "churn"], "churn", [1, 0, 1]),
        (["Yes", "No", "No"], "no", [0, 1, 1]),
        (["Oui", "Non", "Non"], "oui", [1, 0, 0]),
        (["1", "2", "2"], 2, [0, 1, 1]),
        (["1", "0", "0"], 0, [0, 1, 1]),
        (["TRUE", "FALSE"], False, [0, 1]),
        (["No", "No"], None, [0, 0]),
        (["No", "No"], "Yes", [0, 0]),
        (["Left"], "Left", [1]),
    ],
)
def test_the_event_in_a_table_of_one_column(read_either, labels, event, expected):
    assert read_either("\n".join(["churn", *labels]), event=event).tolist() == expected


# Above the fault stand a title, an empty row and a cell of two lines, so it is in row 8.
TOP = "Title\n\n" + CLEAN.replace("2,", '"2\nb",')


@each(
    {
        "third label": (TOP + "5,Monthly,Maybe", {}, "Row 8 has 'Maybe' .* 'Yes' nor 'No'"),
        "another pair": (TOP + "5,Monthly,1", {}, "Row 8 has '1'"),
        "not available": (TOP + "5,Monthly,N/A\n6,Monthly,?", {}, "Row 8 .* first of 2 such"),
        "blank outcome": (TOP + "5,Monthly,", {}, "Row 8 has nothing in the column 'churn'"),
        "only an id": (TOP + "\t5,,", {"by": "plan"}, "Row 8 has nothing in the column 'churn'"),
        "short row": (TOP + "5,Yes", {}, "Row 8 has nothing"),
        "blank segment": (TOP + "5, ,No", {"by": "plan"}, "Row 8 has nothing in the column 'plan'"),
        "total": (TOP + "Total,,2", {}, "Row 8 has '2'"),
        "second table": (TOP + CLEAN, {}, "Row 8 has 'churn'"),
        "units row": (f"{HEADER}\n,,(yes/no)\n{BODY}", {}, "Row 2 has '\\(yes/no\\)'"),
        "header sorted down": ("0,Monthly,No\n" + CLEAN, {}, "Row 1 .* above the header in row 2"),
        "third label with an event": (
            "churn\nIn\nOut\nIn\nOff",
            {"event": "out"},
            "Row 5 has 'Off'",
        ),
        "no event": ("churn\nLeft\nStayed", {}, "holds 'Left', 'Stayed'.* event="),
        "ones and twos": ("churn\n1\n2\n1", {}, "Row 3 has '2'.* event="),
        "misspelt event": ("churn\nLeft\nStayed", {"event": "lfet"}, "never the event 'lfet'"),
        "missing column": (TOP, {"column": "left"}, "'left'.* row 3, are 'id', 'plan', 'churn'"),
        "missing segment": (TOP, {"by": "region"}, "called 'region'.* 'id', 'plan', 'churn'"),
        "two of a name": ("Churn,churn\nYes,No", {}, "Row 1 has more than one .* 'Churn', 'churn'"),
        "header only": (HEADER, {}, "no rows under the header in row 1"),
        "header and empty rows": (HEADER + "\n,,\n\n", {"by": "plan"}, "no rows under the header"),
        "empty": ("", {}, "no table"),
    }
)
def test_what_is_ambiguous_is_refused_by_row_or_column(read_either, case):
    text, options, message = case
    with pytest.raises(ValueError, match=rf"^Kundenliste \(copy 2\): .*{message}"):
        read_either(text, **options)


@each(
    {
        "unquoted separator": (TOP + "5,Monthly,No,Yes", {}, "Row 8 has more cells"),
        "in the first row": (f"{HEADER}\n0,Monthly,No,Yes\n{BODY}", {}, "Row 2 has more cells"),
        "in every row": ("paid,churn\n1,No,Yes\n2,Yes,No", {}, "Row 2 has more cells"),
        "before an empty cell": ("id,paid,churn,note\n1,No,No,\n2,b,No,Yes,", {}, "Row 3 has more"),
        "unclosed quote": (TOP + '5,"Monthly,No\n6,Monthly,No\n', {}, "Row 8 .* quotation mark"),
        "two stray quotes": (TOP + '5,"Big,No\n6,"Small,Yes\n', {}, "Row 8 .* quotation mark"),
        "missing column": ("id;left\n1,5;No", {}, "are 'id', 'left'"),
        "sheet of a CSV file": (CLEAN, {"sheet": "May"}, "no sheets"),
        "unknown encoding": (CLEAN, {"encoding": "western"}, "encoding='western'"),
        "wrong encoding": (CLEAN.encode("utf-16"), {"encoding": "utf-8"}, "encoding='utf-8'"),
        "binary": (np.random.default_rng(0).bytes(2001), {}, "neither a workbook nor text"),
        "old workbook": (b"\xd0\xcf\x11\xe0" + bytes(60), {}, r"old \.xls"),
        "cut-off workbook": (workbook(Data=CLEAN)[:900], {}, "not a readable"),
        "broken sheet": (
            rezipped(workbook(Data=CLEAN), lambda xml: xml[:-90]),
            {},
            "not a readable",
        ),
        "uncalculated formula": (workbook(Data=CLEAN + "5,Monthly,=C2"), {}, "Row 6 has nothing"),
        "column by number": (CLEAN, {"column": 2}, "by its name"),
        "outcome as segment": (CLEAN, {"by": "Churn"}, "the outcome itself"),
    }
)
def test_a_broken_file_or_call_is_refused(read, case):
    content, options, message = case
    with pytest.raises(ValueError, match=message):
        read(content, **options)


@pytest.mark.parametrize("rows", [2**18 - 1, 2**18])
def test_a_fault_far_down_is_found(read, rows):
    with pytest.raises(ValueError, match=f"Row {rows + 2} has more cells"):
        read(f"{HEADER}\n" + "1,a,No\n" * rows + "1,a,No,Yes\n" + BODY)


def test_a_missing_file_is_named_in_full(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match=re.escape(str(tmp_path / "mine.csv"))):
        read_outcomes("mine.csv", "churn")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.truncate(tables.MAX_FILE_BYTES + 1)
    start = time.process_time()
    with pytest.raises(ValueError, match="501 MB, and the limit is 500 MB"):
        read_outcomes(path, "churn")
    assert time.process_time() - start < 0.1


def test_a_workbook_is_limited_by_its_unpacked_size(read, monkeypatch):
    content = workbook(Data=CLEAN + BODY * 100)
    monkeypatch.setattr(tables, "MAX_UNPACKED_BYTES", 2 * len(content))
    with pytest.raises(ValueError, match="Unpacked, the workbook takes"):
        read(content)


@given(
    rows=st.lists(st.tuples(st.text("ab ,;|\t\"'\n"), st.booleans()), min_size=1, max_size=8),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_saves_comes_back(tmp_path_factory, rows, separator, quoting):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator, quoting=quoting).writerows([("note", "churn"), *rows])
    assert read_outcomes(path, "churn").tolist() == [left for _, left in rows]


def test_the_sample_is_the_seeded_draw_and_the_rest_is_the_rest():
    telco = data.load("telco_churn_fictional")
    drawn = np.sort(np.random.default_rng(13).choice(len(telco), size=50, replace=False))
    expected = telco.iloc[drawn].assign(
        account=drawn + 1, churn=lambda rows: np.where(rows["churned"], "Yes", "No")
    )
    stored = pd.read_csv(data.CHURN_SAMPLE)
    assert stored.to_dict("list") == expected[stored.columns].to_dict("list")

    sample = read_outcomes(data.CHURN_SAMPLE, "churn", by="contract")
    together = pd.concat([sample, data.rest_of_telco()]).groupby(level=0).agg(["sum", "size"])
    assert together.equals(telco.groupby("contract")["churned"].agg(["sum", "size"]))
