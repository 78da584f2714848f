"""Bytes to UTF-8."""

import codecs
import re
from itertools import filterfalse

import chardet

from urbanlab.core.errors import UserError

_SAMPLE_BYTES = 2_000_000
_SAMPLE_CELLS = 100_000
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SEPARATORS_TO_NEWLINES = bytes.maketrans(b",;\t\r", b"\n" * 4)


def as_utf8(data: bytes, name: str, encoding: str | None) -> tuple[bytes, tuple[str, ...]]:
    """The text in UTF-8, and a note if its encoding had to be guessed."""
    codec = str(encoding) if encoding else detect_encoding(data)
    if codec is None:
        raise UserError(
            f"{name} is not a CSV, Excel, OpenDocument, HTML or Parquet table. "
            "If it is text, set the option encoding."
        )
    try:
        codec = codecs.lookup(codec).name
        text = data.decode(codec)
        data = data if codec in ("utf-8", "ascii") else text.encode()
    except LookupError:
        raise UserError(
            f"encoding={codec} is not a text encoding. Try utf-8, gbk, cp949 or cp1252."
        ) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise UserError(
            f"{name}, line {line}: this is not {codec} text. "
            "Name the file's encoding with the option encoding (utf-8, gbk, cp949, cp1252, ...)."
        ) from None
    certain = encoding or codec.startswith(("utf", "ascii"))
    notes = () if certain else (f"Decoded as {codec}. If names look wrong, set the option encoding.",)
    return data.removeprefix(codecs.BOM_UTF8), notes


def detect_encoding(data: bytes) -> str | None:
    """None if the bytes are not text."""
    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(_sample(data), encoding_era=era, exclude_encodings=["utf-7"])["encoding"]


def _sample(data: bytes) -> bytes:
    """The cells that are not ASCII. A few names among many numbers mislead a detector that expects prose."""
    start = data[:1000]
    if data.isascii() or b"\0" in start or start.startswith(_MARKS) or b"charset=" in start:
        return data
    first = next(re.finditer(rb"[\x80-\xff]", data)).start()
    lines = data[data.rfind(b"\n", 0, first) + 1 : first + _SAMPLE_BYTES]
    cells = lines.translate(_SEPARATORS_TO_NEWLINES).split(b"\n", _SAMPLE_CELLS)
    foreign = dict.fromkeys(filterfalse(bytes.isascii, cells[:-1]))
    return b" ".join(foreign) or lines
