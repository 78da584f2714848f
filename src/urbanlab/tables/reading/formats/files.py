"""The kind of a file, from its content: extensions lie."""

import bz2
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from urbanlab.core.errors import UserError, absent
from urbanlab.core.wording import listing
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.formats import delimited, markup, plain, typed, workbook
from urbanlab.tables.reading.formats.decoding import decode
from urbanlab.tables.reading.grid import Columns, Sheets
from urbanlab.tables.reading.layout.sheets import gather, named_sheet
from urbanlab.tables.reading.options import ReadOptions

_COMPRESSED: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd": lambda file: pa.CompressedInputStream(file, "zstd"),
}
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DAMAGED = OSError, EOFError, RuntimeError, pa.ArrowException, lzma.LZMAError, zipfile.BadZipFile, zlib.error
_MARKUP = r"(?i)\s*<(?:[!?]|(?:html|head|meta|body|table|style|div|link|script|title|h\d|p)[\s>])"


def read_file(path: Path, options: ReadOptions, as_typed: Callable[[str], bool]) -> Columns:
    if not path.is_file():
        raise UserError(f"{path} is a folder or device. Name a file.") if path.exists() else absent(path)
    try:
        with pa.OSFile(str(path)) as file:
            return _read(*_unpacked(file, options), path, as_typed)
    except MemoryError:
        raise UserError(f"{path} does not fit in the memory that is free.") from None
    except _DAMAGED as error:
        raise UserError(f"{path} cannot be read: {error}") from None


def sheet_names(path: Path) -> list[str]:
    """The visible sheets of a workbook. Other files have none."""
    data = path.read_bytes() if path.is_file() else b""
    sheets = workbook.read_workbook(data, path.name) if data.startswith(_WORKBOOK) else Sheets({})
    return [title for title in sheets.grids if title not in sheets.hidden]


def _unpacked(file: pa.NativeFile, options: ReadOptions) -> tuple[pa.NativeFile, ReadOptions]:
    """The file inside a compressed one. Those of a zip are chosen as sheets are."""
    start = file.read(8)
    file.seek(0)
    stream = next((opened(file) for magic, opened in _COMPRESSED.items() if re.match(magic, start)), None)
    if start.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(file)
        parts = [part for part in archive.namelist() if not re.search(r"/$|^__MACOSX|(^|/)\.", part)]
        if "[Content_Types].xml" in parts or "content.xml" in parts:
            limits.check("The unpacked workbook", "workbook", size=sum(p.file_size for p in archive.filelist))
        elif len(parts) == 1:
            stream = archive.open(parts[0])
        elif options.sheet is None:
            raise UserError(f"The archive holds {listing(parts)}. Choose one with the option sheet.")
        else:
            stream = archive.open(named_sheet(parts, options.sheet, "The archive"))
            options = replace(options, sheet=None)
    if stream is None:
        return file, options
    unpacked = pa.BufferOutputStream()
    while block := stream.read(1 << 24):
        unpacked.write(block)
        limits.check("The unpacked file", "text", size=unpacked.tell())
    return pa.BufferReader(unpacked.getvalue()), options


def _read(file: pa.NativeFile, options: ReadOptions, path: Path, as_typed: Callable[[str], bool]) -> Columns:
    name, start = path.name, file.read_at(64, 0)
    file.seek(0)
    limits.check(name, "typed", size=file.size())
    if start.startswith(b"PAR1") and path.suffix.lower() != ".csv":
        return typed.from_parquet(file, name)
    for reader, signature in typed.SIGNATURES.items():
        if re.match(signature, start):
            return typed.from_statistics(file, reader, path, options.encoding)
    if start.startswith(_WORKBOOK):
        return replace(gather(workbook.read_workbook(file.read(), name), name, options), separator=None)
    limits.check(name, "text", size=file.size())
    if not options.encoding and (columns := plain.read_plain(file, name, options, as_typed)):
        return columns
    text, notes = decode(file.read_at(file.size(), 0), name, options.encoding)
    if re.match(r'\s*(?:\[\s*[\[{]|\{\s*")', text):
        raise UserError(f"{name} holds JSON. Save the table as CSV, Excel or Parquet.")
    if re.match(_MARKUP, text):
        sheets, separator = markup.read_html(text, name), None
    else:
        grid, separator = delimited.read_delimited(text, name, options.separator)
        sheets = Sheets({name: lambda: grid})
    columns = gather(sheets, name, options)
    return replace(columns, notes=(*notes, *columns.notes), separator=separator)
