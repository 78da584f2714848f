"""Excel and OpenDocument workbooks."""

import datetime
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from urbanlab.core.errors import UserError
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.formats.archives import Findings, check_archive
from urbanlab.tables.reading.grid import Grid, Sheets
from urbanlab.tables.reading.text import numbers_as_text

_NUMBER, _TEXT = 1, 2
_KINDS = defaultdict(int, {float: _NUMBER, int: _NUMBER, str: _TEXT, type(None): _TEXT})
_UNCALCULATED = (
    "Formulas with no saved value are read as missing. Open the workbook in a spreadsheet and save it."
)


def read_workbook(path: Path, name: str) -> Sheets:
    with _reading(name):
        found = check_archive(path, name) if zipfile.is_zipfile(path) else Findings(merged=True)
        # From an open file, calamine goes by the content and not by the extension.
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    read = partial(_read_sheet, workbook, name, len(sheets) > 1, found.merged)
    return Sheets(
        {sheet.name: partial(read, sheet.name) for sheet in sheets},
        hidden=frozenset(sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible),
        notes=(_UNCALCULATED,) * found.uncalculated,
    )


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise UserError(f"{name} is protected by a password. Save a copy without one.") from None
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
        OverflowError,
    ) as error:
        raise UserError(f"{name} cannot be read as a workbook: {error}") from None
    except BaseException as error:
        # A panic in calamine arrives as a BaseException of a class that cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise UserError(f"{name} is a damaged workbook: {error}") from None


def _read_sheet(workbook: CalamineWorkbook, file: str, several: bool, merged: bool, title: str) -> Grid:
    name = f"{file}, sheet '{title}'" if several else file
    with _reading(name):
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=merged)  # merges cost a second pass
        merges = sheet.merged_cell_ranges if merged else []
        if sheet.start is None:
            return Grid.of(name, [], 0)
        rows = sheet.to_python(empty_as_none=True)
    cells = np.array(rows, object)
    if cells.size > limits.SMALL_SHEET:
        limits.check_sheet(name, sheet.height, sheet.width, sum(len(row) - row.count(None) for row in rows))
    top, left = sheet.start
    spans = {}
    for (first_row, first_column), (last_row, last_column) in merges:
        row, column = first_row - top, first_column - left
        if 0 <= row < cells.shape[0] and 0 <= column < cells.shape[1]:
            cells[row : last_row - top + 1, column] = cells[row, column]
            if last_column > first_column:
                spans[first_row + 1, column] = last_column - first_column + 1
    return replace(Grid.of(name, map(_as_text, cells.T), len(cells), first_row=top + 1), spans=spans)


def _as_text(cells: np.ndarray) -> pa.Array:
    kinds = np.frombuffer(bytes(map(_KINDS.__getitem__, map(type, cells.tolist()))), np.uint8)
    texts = np.where(kinds == _TEXT, cells, np.array(None))
    texts[kinds == 0] = [_spelled(cell) for cell in cells[kinds == 0]]
    values = np.where(kinds == _NUMBER, cells, np.nan).astype(float)
    # An added zero keeps the number 1.234 from being read as a text with a thousands point.
    small = np.where((np.abs(values) >= 1) & (np.abs(values) < 1000), values, 0)
    zero = pc.if_else((small == small.round(3)) & (small != small.round(2)), "0", "")
    numbers = pc.binary_join_element_wise(numbers_as_text(values), zero, "")
    return pc.coalesce(numbers, pa.array(texts, pa.string()))


def _spelled(cell: object) -> str:
    midnight = isinstance(cell, datetime.datetime) and cell.time() == datetime.time()
    return str(cell).removesuffix(" 00:00:00") if midnight else str(cell)
