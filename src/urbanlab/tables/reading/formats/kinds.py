"""The kind of a file, from its content: extensions lie."""

import re
from pathlib import Path

from urbanlab.core.errors import UserError, absent
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.grid import Sheets

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_COMPRESSED = (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd")
_MARKUP = re.compile(
    rb"\s*<(?:[!?]|(?:html|head|meta|body|table|style|div|link|script|title|h\d|p)[\s>])", re.I
)
_JSON = re.compile(rb'\s*(?:\[\s*[\[{]|\{\s*")')


def is_parquet(path: Path) -> bool:
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name the table's file.")
    if not path.exists():
        raise absent(path)
    if not path.is_file():
        raise UserError(f"{path} is not an ordinary file. Save the table to one.")
    return _start(path).startswith(b"PAR1") and path.suffix.lower() != ".csv"


def read_sheets(path: Path, name: str, encoding: str | None) -> tuple[Sheets, str | None]:
    """The sheets of a workbook, a web page or a text file; and the separator of a text file."""
    # Each reader brings its own library, which the others should not have to load.
    if _start(path).startswith(_COMPRESSED):
        raise UserError(f"{name} is compressed. Unpack it first.")
    if _start(path).startswith(_WORKBOOK):
        from urbanlab.tables.reading.formats.workbook import read_workbook

        limits.check_bytes(name, path.stat().st_size, limits.WORKBOOK_BYTES)
        return read_workbook(path, name), None

    from urbanlab.tables.reading.formats.decoding import as_utf8
    from urbanlab.tables.reading.formats.delimited import read_delimited

    limits.check_bytes(name, path.stat().st_size, limits.TEXT_BYTES)
    data, notes = as_utf8(path.read_bytes(), name, encoding)
    if _JSON.match(data):
        raise UserError(f"{name} holds JSON. Save the table as CSV, Excel or Parquet.")
    if _MARKUP.match(data):
        from urbanlab.tables.reading.formats.markup import read_html

        return Sheets(read_html(data, name).grids, notes=notes), None
    grid = read_delimited(data, name)
    return Sheets({name: lambda: grid}, notes=notes), grid.separator


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8)
