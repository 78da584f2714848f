"""A study's tables as CSV files, LaTeX files and one workbook."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from urbanlab.tables.dataset import SIMULATED
from urbanlab.tables.writing import write_csv, write_latex, write_workbook


def write_tables(tables: Mapping[str, pd.DataFrame | None], workbook: Path, notice: str | None) -> None:
    """The files go beside `workbook`. A `notice` says that the data is simulated, and so does every table."""
    sheets = {}
    for name, table in tables.items():
        if table is not None:
            sheets[name] = table.assign(source=SIMULATED) if notice else table
            write_csv(sheets[name], workbook.with_name(f"{name}.csv"))
            write_latex(table, workbook.with_name("latex") / f"{name}.tex", notice)
    write_workbook(sheets, workbook)
