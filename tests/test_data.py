"""The bundled data, against the totals that their sources publish."""

from pathlib import Path

import pytest

from helpers import data

PUBLISHED = {
    "arbuthnot_christenings": (82, "boys", 484_382),
    "basketball_shots": (133, "hit", 58),
    "challenger_orings": (23, "distressed", 9),
    "coal_disasters": (112, "disasters", 191),
    "diabetes": (442, "progression", 442 * 152.13),
    "efron_morris_batting": (18, "hits", 215),
    "horse_kicks": (280, "deaths", 196),
    "mendel_peas": (4, "plants", 639),
    "michelson_light": (100, "speed_km_s", 100 * 299_852.4),
    "newcomb_light": (66, "deviation_ns", 66 * 26.21),
    "nile_flow": (100, "volume", 91_935),
    "old_faithful": (299, "waiting_min", 299 * 72.31),
    "resume_callbacks": (2, "callbacks", 235 + 157),
    "telco_churn_fictional": (7043, "churned", 1869),
}


@pytest.mark.parametrize("name", data.names())
def test_each_table_is_whole_and_credited(name):
    rows, column, total = PUBLISHED[name]
    table = data.load(name)
    assert len(table) == rows
    # A total that comes from a mean of two decimals is known only that well.
    assert table[column].sum() == pytest.approx(total, abs=0.005 * rows * isinstance(total, float))
    credits = (Path(data.__file__).parent / "SOURCES.md").read_text(encoding="utf-8")
    assert f"| `{name}` | {rows:,} |" in credits


def test_changing_a_table_does_not_change_the_next_load():
    table = data.load("mendel_peas")
    table["plants"] = 0
    assert data.load("mendel_peas")["plants"].sum() == 639


@pytest.mark.parametrize("name", ["horsekicks", "../data/horse_kicks", None])
def test_an_unknown_name_lists_the_known_ones(name):
    with pytest.raises(ValueError, match=r"no data set called .* horse_kicks"):
        data.load(name)
