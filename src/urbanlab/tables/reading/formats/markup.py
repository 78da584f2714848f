"""Tables in HTML, which many statistics portals save with the extension .xls."""

from dataclasses import replace
from functools import partial

import pyarrow as pa
from lxml import etree, html

from urbanlab.core.errors import UserError
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.grid import Grid, Sheets


def read_html(data: bytes, name: str) -> Sheets:
    """Each innermost `<table>` of UTF-8 markup as a sheet."""
    limits.check_bytes(name, len(data), limits.HTML_BYTES)
    if b"urn:schemas-microsoft-com:office:spreadsheet" in data[:2000] and b"<Workbook" in data[:2000]:
        raise UserError(f"{name} is an Excel 2003 XML spreadsheet. Save it as .xlsx or CSV.")
    page = etree.fromstring(data, html.HTMLParser(encoding="utf-8", remove_comments=True))
    tables = [] if page is None else page.xpath("//table[not(.//table)]")
    if not tables:
        raise UserError(f"{name} is a web page or XML with no table in it.")
    etree.strip_elements(page, "script", "style", with_tail=False)
    for line_break in page.iter("br", "p", "div"):
        line_break.tail = " " + (line_break.tail or "")
    for mark in page.iter("sup"):
        # Run together, 12<sup>1</sup> would be 121.
        mark.text = "".join(mark.itertext()).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
        del mark[:]
    names = [f"{name}, table {at + 1}" for at in range(len(tables))] if len(tables) > 1 else [name]
    return Sheets({str(at + 1): partial(_read_table, table, names[at]) for at, table in enumerate(tables)})


def _read_table(table: html.HtmlElement, name: str) -> Grid:
    # A footer may be written before the body that it is shown after.
    rows = sorted(table.iter("tr"), key=lambda row: row.getparent().tag == "tfoot")
    columns: list[list[str | None]] = []
    spans = {}
    for at, row in enumerate(rows):
        left = 0
        for cell in row.iterchildren("td", "th"):
            while left < len(columns) and columns[left][at] is not None:
                left += 1
            width, height = _span(cell, "colspan"), min(_span(cell, "rowspan"), len(rows) - at)
            if left + width > len(columns):
                limits.check_shape(name, len(rows), left + width, limits.HTML_CELLS)
                columns += [[None] * len(rows) for _ in range(left + width - len(columns))]
            text = " ".join(cell.text_content().split())
            for offset in range(width):
                columns[left + offset][at : at + height] = ["" if offset else text] * height
            if width > 1:
                spans[at + 1, left] = width
            left += width
    return replace(
        Grid.of(name, (pa.array(column, pa.string()) for column in columns), len(rows)), spans=spans
    )


def _span(cell: html.HtmlElement, attribute: str) -> int:
    value = cell.get(attribute, "").strip()
    return max(int(value[:9]), 1) if value.isdecimal() else 1
