"""Tables in HTML, which many statistics portals save with the extension .xls."""

from functools import partial
from typing import Any

import pyarrow as pa

from urbanlab.core.errors import UserError
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.grid import Cells, Grid, Sheets


def read_html(text: str, name: str) -> Sheets:
    """Each innermost `<table>` as a sheet. pandas would make 121 of 12¹, and 1 of the code 01."""
    from lxml import etree, html

    limits.check(name, "html", size=len(text))
    page = etree.fromstring(text.encode(), html.HTMLParser(encoding="utf-8", remove_comments=True))
    if page is None or not (tables := page.xpath("//table[not(.//table)][tr|*/tr]")):
        raise UserError(f"{name} is a web page or XML with no table in it. Save it as .xlsx or CSV.")
    etree.strip_elements(page, "script", "style", with_tail=False)
    for line_break in page.iter("br", "p", "div"):
        line_break.tail = " " + (line_break.tail or "")
    for mark in page.iter("sup"):
        mark.text = "".join(mark.itertext()).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
        del mark[:]
    names = [f"{name}, table {at + 1}" for at in range(len(tables))] if len(tables) > 1 else [name]
    return Sheets({str(at + 1): partial(_read_table, table, names[at]) for at, table in enumerate(tables)})


def _read_table(table: Any, name: str) -> Grid:
    # A footer may be written before the body that it is shown after.
    rows = sorted(table.iter("tr"), key=lambda row: row.getparent().tag == "tfoot")
    columns: list[list[str | None]] = []
    spans = {}
    for at, row in enumerate(rows):
        left = 0
        for cell in row.iterchildren("td", "th"):
            while left < len(columns) and columns[left][at] is not None:
                left += 1
            given = (cell.get(key, "").strip()[:9] for key in ("colspan", "rowspan"))
            width, height = (max(int(span), 1) if span.isdecimal() else 1 for span in given)
            limits.check(name, "html", len(rows), left + width)
            columns += [[None] * len(rows) for _ in range(left + width - len(columns))]
            text, height = " ".join(cell.text_content().split()), min(height, len(rows) - at)
            for offset in range(width):
                columns[left + offset][at : at + height] = ["" if offset else text] * height
            if width > 1:
                spans[at + 1, left] = width
            left += width
    return Grid.of(name, [Cells(pa.array(c, pa.string())) for c in columns], 1, spans)
