import csv

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from urbanlab.reports.page import Page
from urbanlab.tables.office import write_workbook
from urbanlab.tables.writing import read_csv, write_csv

NAMES = ["=1+1", "@x", "{=A1}", "'=quoted", "<b>x</b>", "01001", "NA", "-1", "北京", r"50% \input{x}_&"]
FRAME = pd.DataFrame({"id": NAMES, "=value": -1.5})


def test_csv_holds_no_formula_and_reads_back(tmp_path):
    write_csv(FRAME, tmp_path / "t.csv")
    text = (tmp_path / "t.csv").read_text("utf-8")
    assert text.startswith("\ufeffid,'=value\n'=1+1,-1.5\n'@x,")
    pd.testing.assert_frame_equal(read_csv(tmp_path / "t.csv"), FRAME)


def test_whole_numbers_are_written_in_full(tmp_path):
    write_csv(pd.DataFrame({"id": ["a", "b"], "gdp": [12345678901.0, None]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == "id,gdp\na,12345678901\nb,\n"


def test_workbook_cells_are_text(tmp_path):
    write_workbook({"sheet": FRAME}, tmp_path / "t.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx")["sheet"]["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in NAMES]


def test_latex_and_html_are_escaped(tmp_path):
    page = Page("<b>x</b>", "<b>x</b>")
    page.table(FRAME, name="t")
    page.save(tmp_path / "t.html")
    assert r"50\% \textbackslash{}input\{x\}\_\&" in (tmp_path / "latex/t.tex").read_text("utf-8")
    assert "<b>" not in (tmp_path / "t.html").read_text("utf-8")


@given(
    st.lists(
        st.tuples(st.text("ab,\"\n='-1 é", max_size=6), st.floats(allow_infinity=False)),
        min_size=1,
        max_size=5,
    )
)
def test_any_text_and_number_come_back_through_the_standard_csv_module(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("csv") / "t.csv"
    write_csv(pd.DataFrame(rows, columns=['a "name", long', "value"]), path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *written = csv.reader(file)
    assert header == ['a "name", long', "value"]
    for (text, number), (their_text, their_number) in zip(rows, written, strict=True):
        assert their_text in (text, f"'{text}")
        assert not their_text.startswith("=")
        assert float(their_number or "nan") == pytest.approx(number, rel=0, abs=0, nan_ok=True)


def test_a_workbook_keeps_numbers_truth_values_and_gaps(tmp_path):
    columns = {"a": [1.5, None], "b": pd.array([None, 2], "Int64"), "c": pd.array([True, None], "boolean")}
    write_workbook({"sheet": pd.DataFrame(columns)}, tmp_path / "t.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "t.xlsx")["sheet"].values)
    assert rows == [("a", "b", "c"), (1.5, None, True), (None, 2, None)]
    assert rows[1][2] is True


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_a_cell_too_long_for_excel_is_cut_and_costs_no_other_cell(tmp_path, caplog):
    texts = ["first", "x" * 40_000, "😀" * 20_000, " _x0041_ & <b> ", "last"]
    write_workbook({"sheet": pd.DataFrame({"text": texts, "n": range(5)})}, tmp_path / "t.xlsx")
    read = pd.read_excel(tmp_path / "t.xlsx", engine="calamine")
    assert read["text"].tolist() == ["first", "x" * 32_766 + "…", "😀" * 16_383 + "…", *texts[3:]]
    assert read["n"].tolist() == list(range(5))
    assert "32,767 characters" in caplog.text
