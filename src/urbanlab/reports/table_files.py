"""A study's tables as CSV files, LaTeX files and one workbook."""

import logging
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from urbanlab.tables.dataset import SIMULATED
from urbanlab.tables.writing import write_csv, write_latex, write_workbook

log = logging.getLogger(__name__)

# Beyond this, a workbook takes longer to write than the study to run, and no paper prints the table.
MOST_IN_WORKBOOK = 20_000


def write_tables(tables: Mapping[str, pd.DataFrame | None], workbook: Path, notice: str | None) -> None:
    """The files go beside `workbook`. A `notice` says that the data is simulated, and so does every table."""
    sheets = {}
    for name, table in tables.items():
        if table is None:
            continue
        marked = table.assign(source=SIMULATED) if notice else table
        write_csv(marked, workbook.with_name(f"{name}.csv"))
        if len(table) > MOST_IN_WORKBOOK:
            log.info(f"{name}.csv has over {MOST_IN_WORKBOOK:,} rows, too many for the workbook and LaTeX.")
        else:
            sheets[name] = marked
            write_latex(table, workbook.with_name("latex") / f"{name}.tex", notice)
    if sheets:
        write_workbook(sheets, workbook)
