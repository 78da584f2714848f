import pandas as pd
from openpyxl import load_workbook

from urbanlab.reports.table_files import MOST_IN_WORKBOOK, write_tables
from urbanlab.tables.writing import read_csv


def test_a_very_long_table_is_written_whole_but_only_as_csv(tmp_path):
    long = pd.DataFrame({"x": range(MOST_IN_WORKBOOK + 1)})
    write_tables({"long": long, "short": long.head(), "absent": None}, tmp_path / "all.xlsx", "Simulated.")
    assert read_csv(tmp_path / "long.csv").equals(long.assign(source="simulated"))
    assert load_workbook(tmp_path / "all.xlsx").sheetnames == ["short"]
    assert [path.name for path in tmp_path.glob("latex/*")] == ["short.tex"]
