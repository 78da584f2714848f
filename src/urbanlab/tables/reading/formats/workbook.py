"""Excel and OpenDocument workbooks."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from urbanlab.core.errors import UserError
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.grid import Cells, Grid, Sheets

_BUILT_IN_KEY = "VelvetSweatshop"  # Excel tries it before it asks for a password


def read_workbook(data: bytes, name: str) -> Sheets:
    with _reading(name):
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data if data[:2] == b"PK" else _decrypted(data)))
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = {sheet.name: f"{name}, sheet '{sheet.name}'" if len(sheets) > 1 else name for sheet in sheets}
    return Sheets(
        {title: partial(_read_sheet, workbook, title, names[title], data) for title in names},
        frozenset(sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible),
    )


def _decrypted(data: bytes) -> bytes:
    import msoffcrypto

    # msoffcrypto logs through the root logger, which then gives itself a handler unless it has one.
    logging.root.addHandler(silent := logging.NullHandler())
    try:
        if (office := msoffcrypto.OfficeFile(file := io.BytesIO(data))).is_encrypted():
            office.load_key(password=_BUILT_IN_KEY)
            office.decrypt(file := io.BytesIO())
    finally:
        logging.root.removeHandler(silent)
    return file.getvalue()


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine is no Exception
        if type(error).__name__ in ("InvalidKeyError", "PasswordError"):
            raise UserError(f"{name} is protected by a password. Save a copy without one.") from None
        raise UserError(f"{name} cannot be read as a workbook: {error}") from None


def _read_sheet(workbook: CalamineWorkbook, title: str, name: str, data: bytes) -> Grid:
    is_ods = b"application/vnd.oasis" in data[:200] or b"content.xml" in data[-2000:]
    with _reading(name):
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=not is_ods)
    if sheet.height * sheet.width > max(2_000_000, 20 * len(data)):  # more than the file can fill
        raise UserError(f"{name} is nearly empty. Delete the cells that lie far from the table.")
    limits.check(name, "workbook", sheet.height, sheet.width)
    with _reading(name):
        cells = np.array(sheet.to_python(empty_as_none=True), object).reshape(sheet.height, sheet.width)
    (top, left), spans = sheet.start or (0, 0), {}
    for (first_row, first_column), (last_row, last_column) in [] if is_ods else sheet.merged_cell_ranges:
        row, column = first_row - top, first_column - left
        if 0 <= row < cells.shape[0] and 0 <= column < cells.shape[1]:
            cells[row : last_row - top + 1, column] = cells[row, column]
            if last_column > first_column:
                spans[first_row + 1, first_column] = last_column - first_column + 1
    columns = [Cells(pa.nulls(len(cells), pa.string()))] * left + [_cells(column) for column in cells.T]
    return Grid.of(name, columns, top + 1, spans)


def _cells(values: np.ndarray) -> Cells:
    is_number = np.fromiter(map({float, int}.__contains__, map(type, values)), bool, len(values))
    numbers, text = np.full(len(values), np.nan), np.full(len(values), None)
    numbers[is_number] = values[is_number]
    text[~is_number] = [v if v is None else str(v).removesuffix(" 00:00:00") for v in values[~is_number]]
    return Cells(pa.array(text, pa.string()), numbers)
