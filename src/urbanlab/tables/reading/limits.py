"""How large a table may be. Each limit is checked before the memory is spent."""

from urbanlab.core.errors import UserError
from urbanlab.core.wording import counted

ROWS = 10_000_000
COLUMNS = 20_000
PARQUET_CELLS = 500_000_000
TEXT_CELLS = 150_000_000
SHEET_CELLS = 60_000_000
HTML_CELLS = 5_000_000

PARQUET_BYTES = 6_000_000_000
TEXT_BYTES = 1_500_000_000
WORKBOOK_BYTES = 3_000_000_000
HTML_BYTES = 100_000_000

# A large sheet must have a value in one cell out of this many.
SPARSEST = 100
SMALL_SHEET = 2_000_000


def check_bytes(name: str, size: int, most: int, what: str = "is") -> None:
    if size > most:
        raise UserError(f"{name} {what} {size / 1e6:,.0f} MB, over the limit of {most / 1e6:,.0f} MB.")


def check_shape(name: str, rows: int, columns: int, most_cells: int) -> None:
    limits = {"rows": (rows, ROWS), "columns": (columns, COLUMNS), "cells": (rows * columns, most_cells)}
    for what, (count, most) in limits.items():
        if count > most:
            raise UserError(f"{name} has at least {count:,} {what}, over the limit of {most:,}.")


def check_sheet(name: str, rows: int, columns: int, filled: int) -> None:
    """A sheet is held as a full rectangle, so one far-away cell costs as much as a full sheet."""
    if rows * columns > max(SMALL_SHEET, SPARSEST * filled):
        raise UserError(
            f"{name} reaches to row {rows:,} and column {columns:,}, "
            f"but has only {counted(filled, 'value')}. Delete the cells that lie far from the table."
        )
    check_shape(name, rows, columns, SHEET_CELLS)
