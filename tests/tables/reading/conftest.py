import openpyxl
import pandas as pd
import pytest

from urbanlab.tables.reading.table import ReadOptions, read_table


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as if they were a user's file."""

    def read(content, name="t.csv", text=(), **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, ReadOptions(**options), text)

    return read


@pytest.fixture
def book(tmp_path):
    """Save sheets of rows with openpyxl and read them."""

    def book(sheets, merges=(), hidden=(), text=(), **options):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for title, rows in (sheets if isinstance(sheets, dict) else {"Sheet1": sheets}).items():
            sheet = workbook.create_sheet(title)
            sheet.sheet_state = "hidden" if title in hidden else "visible"
            for row in rows:
                sheet.append(row)
            for cells in merges:
                sheet.merge_cells(cells)
        workbook.save(tmp_path / "t.xlsx")
        return read_table(tmp_path / "t.xlsx", ReadOptions(**options), text)

    return book


@pytest.fixture(scope="session")
def cells():
    """A table's names and rows as plain lists, with None for a missing value."""

    def cells(table):
        rows = table.frame.to_numpy(object).tolist()
        return [list(table.frame), *([None if pd.isna(cell) else cell for cell in row] for row in rows)]

    return cells
