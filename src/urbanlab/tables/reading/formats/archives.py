"""A look inside a zipped workbook, to refuse what calamine would spend gigabytes on."""

import re
import string
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from urbanlab.core.errors import UserError
from urbanlab.tables.reading import limits

_DIGITS, _LETTERS = string.digits.encode(), string.ascii_uppercase.encode()
_XLSX_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_XLSX_FILLED = re.compile(
    rb"""<(?:\w+:)?c (?:[^<>]*? )??r=["']([A-Z]{1,7}\d{1,10})["'][^<>]*+(?<!/)>(?!</)"""
)
_XLSX_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)( [^<>]*|/)?>")
_ODS_REPEATED = re.compile(rb"""repeated=["'](\d{1,18})""")


@dataclass
class Findings:
    merged: bool = False
    uncalculated: bool = False  # some formula has no saved value


def check_archive(path: Path, name: str) -> Findings:
    """Check the unpacked size and each sheet's extent."""
    found = Findings()
    with zipfile.ZipFile(path) as archive:
        limits.check_bytes(
            name, sum(part.file_size for part in archive.infolist()), limits.WORKBOOK_BYTES, "unpacks to"
        )
        parts = archive.namelist()
        if "content.xml" in parts:
            _check_ods(_blocks(archive, "content.xml"), name)
        elif "xl/workbook.xml" not in parts:
            raise UserError(
                f"{name} is an archive, but not an .xlsx or .ods workbook. Unpack it, or save it as one."
            )
        for part in filter(_XLSX_SHEET.fullmatch, parts):
            # Only a sheet with a cell beyond a rectangle that its own size pays for is measured cell by cell.
            area = min(max(archive.getinfo(part).file_size, limits.SMALL_SHEET), limits.SHEET_CELLS)
            beyond = re.compile(rb"""r=["'](?:[A-Z]{3}|[A-Z][A-Z]?[0-9]{%d})""" % len(str(area // 26**2)))
            reaches_far = False
            for block in _blocks(archive, part):
                found.merged |= b"mergeCell" in block
                found.uncalculated |= b"f>" in block and bool(_XLSX_UNCALCULATED.search(block))
                reaches_far = reaches_far or bool(beyond.search(block))
            if reaches_far:
                _check_xlsx(_blocks(archive, part), name)
    return found


def _blocks(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    """XML in pieces that end between tags."""
    rest = b""
    with archive.open(part) as file:
        while block := file.read(1 << 22):
            block = rest + block
            cut = max(block.rfind(b"<"), len(block) - 1000)
            yield block[:cut]
            rest = block[cut:]


def _check_xlsx(blocks: Iterator[bytes], name: str) -> None:
    """Check the rectangle that the filled cells span."""
    rows = columns = filled = 0
    for block in blocks:
        if cells := _XLSX_FILLED.findall(block):
            joined = b" ".join(cells)
            letters, numbers = (set(joined.translate(None, others).split()) for others in (_DIGITS, _LETTERS))
            rows, columns = max(rows, *map(int, numbers)), max(columns, *map(_column_number, letters))
            filled += len(cells)
    limits.check_sheet(name, rows, columns, filled)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _check_ods(blocks: Iterator[bytes], name: str) -> None:
    """OpenDocument gives no positions, only how often each row and cell is repeated."""
    row = column = height = rows = columns = filled = 0
    for tag, attributes in (found for block in blocks for found in _ODS_TAG.findall(block)):
        count = int(repeated[1]) if (repeated := _ODS_REPEATED.search(attributes)) else 1
        if tag == b"table":
            limits.check_sheet(name, rows, columns, filled)
            row = rows = columns = filled = 0
        elif tag == b"table-row":
            row, column, height = row + count, 0, count
        else:
            column += count
            if b"value-type" in attributes:
                rows, columns, filled = row, max(columns, column), filled + count * height
    limits.check_sheet(name, rows, columns, filled)
