import openpyxl
import pandas as pd

from urbanlab.reports.page import Page
from urbanlab.tables.writing import read_csv, write_csv, write_latex, write_workbook

NAMES = ["=1+1", "@x", "{=A1}", "'=quoted", "<b>x</b>", "01001", "NA", "-1", "北京", r"50% \input{x}_&"]
FRAME = pd.DataFrame({"id": NAMES, "=value": -1.5})


def test_csv_holds_no_formula_and_reads_back(tmp_path):
    write_csv(FRAME, tmp_path / "t.csv")
    text = (tmp_path / "t.csv").read_text("utf-8")
    assert text.startswith("\ufeffid,'=value\n'=1+1,-1.5\n'@x,")
    pd.testing.assert_frame_equal(read_csv(tmp_path / "t.csv"), FRAME)


def test_workbook_cells_are_text(tmp_path):
    write_workbook({"sheet": FRAME}, tmp_path / "t.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx")["sheet"]["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in NAMES]


def test_latex_and_html_are_escaped(tmp_path):
    write_latex(FRAME, tmp_path / "t.tex")
    assert r"50\% \textbackslash{}input\{x\}\_\&" in (tmp_path / "t.tex").read_text("utf-8")
    page = Page("<b>x</b>", "<b>x</b>")
    page.table(FRAME)
    page.save(tmp_path / "t.html")
    assert "<b>" not in (tmp_path / "t.html").read_text("utf-8")
