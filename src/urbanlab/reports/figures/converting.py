"""From SVG to PDF, and from PDF to PNG. Together they take a tenth of the time of matplotlib's own."""

import logging
import struct
import threading
from functools import cache
from typing import Final

import numpy as np
import pypdfium2
import typst
from isal import isal_zlib

from urbanlab.reports.figures import fonts
from urbanlab.reports.figures.drawing import DPI

log = logging.getLogger(__name__)

_PAGE = b"""
#set document(date: none)
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg")
"""
# pdfLaTeX warns about anything newer.
_VERSION: Final = "1.5"
_INCH = 0.0254
_ONE_PDFIUM = threading.Lock()


def to_pdf(svg: str) -> bytes:
    """Vector, with the glyphs that it uses embedded, and text that can be searched."""
    not_latin = "" if svg.isascii() else fonts.lacking("".join(sorted(set(svg))))
    if rare := not_latin and fonts.lacking(not_latin, fonts.cjk_file()):
        log.warning(f"The PDF and PNG of a figure show {rare} only if this machine has a font for that.")
    chosen = _fonts(cjk=bool(not_latin), system=bool(rare))
    return typst.compile(
        _PAGE,
        format="pdf",
        font_paths=chosen,
        sys_inputs={"svg": svg},
        pdf_standards=_VERSION,
        pdf_tags=False,
    )


def to_png(pdf: bytes) -> bytes:
    """At 300 dpi, which the file also states."""
    with _ONE_PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        # Rounded down, since PDFium rounds the size up and would add a row of pixels.
        bitmap = document[0].render(scale=DPI / 72 - 1e-6, rev_byteorder=True)
        rows = np.zeros((bitmap.height, 1 + 3 * bitmap.width), np.uint8)
        rows[:, 1:] = bitmap.to_numpy().reshape(bitmap.height, -1)
        size = bitmap.width, bitmap.height
        bitmap.close()
    # Pillow tries five filters on each row, which takes 25 times as long and saves nothing on flat colours.
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", *size, 8, 2, 0, 0, 0),
        b"pHYs" + struct.pack(">IIB", round(DPI / _INCH), round(DPI / _INCH), 1),
        b"IDAT" + isal_zlib.compress(rows.data, 2),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", isal_zlib.crc32(chunk))
        for chunk in chunks
    )


@cache
def _fonts(cjk: bool, system: bool) -> typst.Fonts:
    folders = [fonts.LATIN_FILE.parent] + [fonts.cjk_file().parent] * cjk
    return typst.Fonts(include_system_fonts=system, include_embedded_fonts=False, font_paths=folders)
