"""Yearbook tables that go on over pages and sheets, in two languages."""

import pandas as pd
import pytest

from urbanlab.core.errors import UserError
from urbanlab.tables.place_names import match_places
from urbanlab.tables.reading.table import read_table

HEADER = ["城  市", "产值", "人口"]
FIRST = [
    ["2-9 产值"],
    HEADER,
    ["河 北 省 Hebei"],
    ["唐 山 市 Tangshan", 512, 75],
    ["邯 郸 市 Handan", 331, 93],
]
SECOND = [HEADER, ["山 西 省 Shanxi"], ["太 原 市 Taiyuan", 298, 41], ["大 同 市 Datong", 107, 32]]
MORE = [["城  市", "学校", "医院"], ["唐山市 Tangshan", 12, 7], ["邯郸市 Handan", 15, 9]]


@pytest.fixture
def workbook(tmp_path):
    def read(*sheets):
        with pd.ExcelWriter(tmp_path / "table.xlsx") as writer:
            for number, rows in enumerate(sheets):
                frame = pd.DataFrame([dict(enumerate(row)) for row in rows])
                frame.to_excel(writer, sheet_name=f"s{number}", header=False, index=False)
        return read_table(tmp_path / "table.xlsx")

    return read


def test_a_continuation_sheet_adds_rows_and_bilingual_provinces_are_headings(workbook):
    frame = workbook(FIRST, [["2-9 续表 continued"], *SECOND]).frame
    assert frame["产值"].tolist() == [512, 331, 298, 107]
    assert match_places(["唐山", "太原市"], frame["城市"]) == {
        "唐山": "唐山市 Tangshan",
        "太原市": "太原市 Taiyuan",
    }
    with pytest.raises(UserError, match="several sheets"):
        workbook(FIRST, SECOND)


def test_a_continuation_with_other_columns_goes_beside_the_same_places(workbook):
    frame = workbook([*FIRST, ["2-9 续表"], *MORE]).frame
    assert frame[["产值", "医院"]].to_numpy().tolist() == [[512, 7], [331, 9]]
    with pytest.raises(UserError, match="second table"):
        workbook([*FIRST, ["2-9 续表"], MORE[0], MORE[2], MORE[1]])


def test_a_name_that_runs_on_over_several_rows(workbook):
    header = [["城市", "地区生产", "人口"], ["", "总值", "(万人)"], ["", "(万元)", ""]]
    assert workbook([*header, *FIRST[3:]]).numbers("地区生产总值").tolist() == [512, 331]


@pytest.mark.parametrize("days", [(43538, 43904), ("14/03/2019", "14/03/2020")])
def test_dates_have_one_spelling_also_as_keys(tmp_path, days):
    (tmp_path / "t.csv").write_text("town,date,x\nAyr,{},1.5\nAyr,{},43538\n".format(*days))
    assert read_table(tmp_path / "t.csv", text=["date"]).frame["date"].tolist() == [
        "2019-03-14",
        "2020-03-14",
    ]
