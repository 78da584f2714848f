"""A study's tables as CSV files and one workbook."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from urbanlab.reports.paper.saving import MOST_ROWS
from urbanlab.tables.dataset import SIMULATED
from urbanlab.tables.office import write_workbook
from urbanlab.tables.writing import write_csv


def write_tables(tables: Mapping[str, pd.DataFrame | None], workbook: Path, notice: str | None) -> None:
    """The files go beside `workbook`. A `notice` says that the data is simulated, and so does every table."""
    sheets = {}
    for name, table in tables.items():
        if table is None:
            continue
        marked = table.assign(source=SIMULATED) if notice else table
        write_csv(marked, workbook.with_name(f"{name}.csv"))
        if len(table) <= MOST_ROWS:
            sheets[name] = marked
    if sheets:
        write_workbook(sheets, workbook)
