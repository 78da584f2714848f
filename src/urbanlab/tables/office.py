"""Office Open XML: the package that Word and Excel files share, and workbooks.

Rows are joined from each column's distinct cells. XlsxWriter and python-docx handle one cell at a time, and
take longer over a study's tables than the study does.
"""

import logging
import math
import re
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
import pandas as pd

from urbanlab.core.files import atomic
from urbanlab.tables.writing import each_cell, printable

log = logging.getLogger(__name__)

SCHEMAS = "http://schemas.openxmlformats.org"
LONGEST_CELL = 32_767
_RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
_SHEET = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
_STYLES = (
    f'<styleSheet {_SHEET}><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2"><fill>'
    '<patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>'
    '<cellXfs count="2"><xf xfId="0"/><xf fontId="1" xfId="0" applyFont="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
_FROZEN_HEADER = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
)
# Excel would read _x0041_ as A.
_CODE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_NUMBER_WIDTH, _WIDEST, _ROWS_MEASURED = 12, 60, 200


def write_package(language: str, parts: Mapping[str, tuple[str, str]], path: Path) -> None:
    """Zip `parts`, which map a file to its kind and XML. The first is the main one, above the rest."""
    main, *others = parts
    folder, _, name = main.partition("/")
    prefix = f"application/vnd.openxmlformats-officedocument.{language}"
    types = "".join(
        f'<Override PartName="/{part}" ContentType="{prefix}.{kind}+xml"/>'
        for part, (kind, _) in parts.items()
    )
    files = {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _relations({main: "officeDocument"}),
        f"{folder}/_rels/{name}.rels": _relations(
            {part.partition("/")[2]: parts[part][0] for part in others}
        ),
    } | {part: xml for part, (_, xml) in parts.items()}
    with atomic(path) as partial, ZipFile(partial, "w") as package:
        for part, xml in files.items():
            declared = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}'
            package.writestr(ZipInfo(part), declared, ZIP_DEFLATED, 1)


def xml_text(text: str) -> str:
    return escape(printable(text), quote=False)


def write_workbook(sheets: Mapping[str, pd.DataFrame], path: Path) -> None:
    """A sheet for each table, in which no text is a formula or a link."""
    listed = "".join(
        f'<sheet name="{escape(name)}" sheetId="{number}" r:id="rId{number}"/>'
        for number, name in enumerate(sheets, 1)
    )
    book = f'<workbook {_SHEET} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews><sheets>{listed}'
    parts = {"xl/workbook.xml": ("sheet.main", f"{book}</sheets></workbook>")}
    for number, frame in enumerate(sheets.values(), 1):
        parts[f"xl/worksheets/sheet{number}.xml"] = "worksheet", _sheet(frame)
    write_package("spreadsheetml", parts | {"xl/styles.xml": ("styles", _STYLES)}, path)


def _relations(kinds: Mapping[str, str]) -> str:
    each = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{part}"/>'
        for number, (part, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{each}</Relationships>'


def _sheet(frame: pd.DataFrame) -> str:
    header, cells, widths = "", [], ""
    for number, (name, column) in enumerate(frame.items(), 1):
        header += _cell(str(name)).replace("<c", '<c s="1"', 1)
        cells.append(each_cell(column, _cell, "<c/>"))
        texts = [cell for cell in [name, *column.iloc[:_ROWS_MEASURED].tolist()] if isinstance(cell, str)]
        width = max([_NUMBER_WIDTH, *(len(printable(text).encode()) + 2 for text in texts)])
        widths += f'<col min="{number}" max="{number}" width="{min(width, _WIDEST)}" customWidth="1"/>'
    rows = "</row><row>".join([header, *map("".join, zip(*cells, strict=True))])
    columns = f"<cols>{widths}</cols>" * bool(widths)
    return (
        f"<worksheet {_SHEET}>{_FROZEN_HEADER}{columns}<sheetData><row>{rows}</row></sheetData></worksheet>"
    )


def _cell(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return f'<c t="b"><v>{int(value)}</v></c>'
    if isinstance(value, float | int | np.number):
        return f"<c><v>{value}</v></c>" if math.isfinite(value) else '<c t="e"><v>#NUM!</v></c>'
    if not (text := printable(str(value))):
        return "<c/>"
    if len(units := text.encode("utf-16-le")) > 2 * LONGEST_CELL:
        log.warning(f"Excel holds {LONGEST_CELL:,} characters in a cell. The CSV has all of “{text[:30]}…”.")
        text = units[: 2 * LONGEST_CELL - 2].decode("utf-16-le", "ignore") + "…"
    return f'<c t="inlineStr"><is><t xml:space="preserve">{_CODE.sub("_x005F_", xml_text(text))}</t></is></c>'
