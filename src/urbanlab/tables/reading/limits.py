"""How large a table may be."""

from urbanlab.core.errors import UserError

ROWS = 10_000_000
COLUMNS = 20_000
CELLS = {"text": 150_000_000, "workbook": 60_000_000, "html": 5_000_000, "typed": 500_000_000}
BYTES = {"text": 1_500_000_000, "workbook": 3_000_000_000, "html": 100_000_000, "typed": 6_000_000_000}


def check(name: str, kind: str, rows: int = 0, columns: int = 0, size: int = 0) -> None:
    counts = {"rows": rows, "columns": columns, "cells": rows * columns, "bytes": size}
    for (what, count), most in zip(counts.items(), (ROWS, COLUMNS, CELLS[kind], BYTES[kind]), strict=True):
        if count > most:
            raise UserError(f"{name} has at least {count:,} {what}, over the limit of {most:,}.")
