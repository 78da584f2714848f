"""Excel and OpenDocument workbooks."""

import datetime
import zipfile
import zlib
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
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from urbanlab.core.errors import UserError
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.formats.archives import check_archive
from urbanlab.tables.reading.grid import Grid, Sheets
from urbanlab.tables.reading.text import numbers_as_text

_type_of = np.frompyfunc(type, 1, 1)
_kind_of = np.frompyfunc({float: "number", int: "number", str: "text", type(None): "text"}.get, 1, 1)


def read_workbook(path: Path, name: str) -> Sheets:
    with _reading(name):
        notes = check_archive(path, name) if zipfile.is_zipfile(path) else ()
        # From an open file, calamine goes by the content and not by the extension.
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return Sheets(
        {sheet.name: partial(_read_sheet, workbook, sheet.name, name, len(sheets) > 1) for sheet in sheets},
        hidden=frozenset(sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible),
        notes=notes,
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


def _read_sheet(workbook: CalamineWorkbook, title: str, file: str, several: bool) -> Grid:
    name = f"{file}, sheet '{title}'" if several else file
    with _reading(name):
        try:
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=True)
            merges = sheet.merged_cell_ranges
        except MergedCellsNotSupported:
            sheet, merges = workbook.get_sheet_by_name(title, load_merged_cells=False), []
        if sheet.start is None:
            return Grid.of(name, [], 0)
        rows = sheet.to_python(empty_as_none=True)
    limits.check_sheet(name, sheet.height, sheet.width, sum(len(row) - row.count(None) for row in rows))
    cells = np.array(rows, object)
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
    kinds = np.asarray(_kind_of(_type_of(cells)))
    is_number, is_other = kinds == "number", np.equal(kinds, np.array(None))
    texts = cells.copy()
    texts[is_number] = None
    texts[is_other] = [_spelled(cell) for cell in cells[is_other]]
    numbers = numbers_as_text(cells[is_number].astype(float))
    # The added zero keeps the number 1.234 from being read as a text with a thousands point.
    numbers = pc.replace_substring_regex(numbers, r"^(-?[1-9][0-9]{0,2}\.[0-9]{3})$", r"\10")
    return pc.replace_with_mask(pa.array(texts, pa.string()), pa.array(is_number), numbers)


def _spelled(cell: object) -> str:
    midnight = isinstance(cell, datetime.datetime) and cell.time() == datetime.time()
    return str(cell).removesuffix(" 00:00:00") if midnight else str(cell)
