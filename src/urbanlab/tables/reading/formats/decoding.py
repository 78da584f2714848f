"""Bytes to text."""

import codecs
import re
from importlib.util import find_spec
from itertools import islice

import numpy as np

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.tables.reading.text import shortened

# Python's names for what browsers, and so the detector, mean by these.
_CODECS = {
    "shift_jis": "cp932",
    "euc-kr": "cp949",
    "big5": "big5hkscs",
    "iso-8859-1": "cp1252",
    "ascii": "utf-8",
}


def detect_encoding(data: bytes) -> str:
    """Firefox's guess, from the 128 kB where the text stops being ASCII."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    start = max(int((np.frombuffer(data or b" ", np.int8) < 0).argmax()) - 100, 0)
    found = _guess(data[start : data.find(b"\n", start + (1 << 17)) + 1 or None]).lower()
    return _CODECS.get(found, found)


def _guess(data: bytes) -> str:
    """chardetng guesses better, but has no wheels for Python 3.14 on macOS and Windows."""
    if find_spec("chardetng_py"):
        import chardetng_py

        return chardetng_py.detect(data, allow_utf8=True)
    import cchardet

    return cchardet.detect(data)["encoding"] or "utf-8"


def decode(data: bytes, name: str, encoding: str | None) -> tuple[str, tuple[str, ...]]:
    """The text, and a note with a few of its names if the encoding is a guess."""
    codec = str(encoding or detect_encoding(data)).lower()
    advice = "name its encoding with the option encoding (utf-8, gbk, cp932, cp949, cp1252, utf-16-le, ...)"
    try:
        text = data.decode(codec).removeprefix("\ufeff")
    except LookupError:
        raise UserError(f"{name}: encoding={codec} is not known. Please {advice}.") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text[:1000].rstrip("\0") or text == "\0":
        raise UserError(f"{name} is not {codec} text, or a table of a known format. If it is text, {advice}.")
    if encoding or codec.startswith("utf"):
        return text, ()
    names = islice(re.finditer(r"[A-Za-z]{0,20}[^\0-\x7f][^\0-@]*", text), 3)
    shown = listing(shortened(found[0], 20) for found in names)
    return text, (f"Decoded as {codec}: {shown}. If these look wrong, set the option encoding.",)
