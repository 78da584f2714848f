"""A table as a Word document: three rules, and a header that is repeated on every page."""

from collections.abc import Sequence
from pathlib import Path

from urbanlab.reports.paper.fitting import Column, Paper, fit
from urbanlab.tables.office import SCHEMAS, write_package, xml_text

# A4, in points. The text also fits US Letter.
_SHORT, _LONG, _MARGIN, _GAP = 595, 842, 57, 8
_UPRIGHT, _ON_ITS_SIDE = _SHORT - 2 * _MARGIN - _GAP, 670
# The header is bold.
_PAPERS = [Paper(room, size, _GAP, 1.06) for room in (_UPRIGHT, _ON_ITS_SIDE) for size in (10, 9, 8)]
_TWIPS = 20
_W = f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main"'
_RULE = 'w:val="single" w:sz="{}" w:space="0" w:color="000000"'


def write_word(columns: Sequence[Column], path: Path, title: str, notes: Sequence[str | None] = ()) -> None:
    """The title stands above the table, and the notes under it."""
    paper, parts = fit(columns, _PAPERS)
    body = ""
    for number, part in enumerate(parts):
        body += _paragraph(title + " (continued)" * bool(number), "Caption") + _table(part, paper)
        body += "".join(_paragraph(note, "TableNote") for note in notes if note) or "<w:p/>"
    sides, turn = ((_LONG, _SHORT), "landscape") if paper.room > _UPRIGHT else ((_SHORT, _LONG), "portrait")
    margins = "".join(f'w:{side}="{_MARGIN * _TWIPS}" ' for side in ("top", "right", "bottom", "left"))
    page = (
        f'<w:sectPr><w:pgSz w:w="{sides[0] * _TWIPS}" w:h="{sides[1] * _TWIPS}" w:orient="{turn}"/>'
        f'<w:pgMar {margins}w:header="600" w:footer="600" w:gutter="0"/></w:sectPr>'
    )
    # Without this Word opens the file in its compatibility mode.
    current = '<w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word"'
    files = {
        "word/document.xml": (
            "document.main",
            f"<w:document {_W}><w:body>{body}{page}</w:body></w:document>",
        ),
        "word/styles.xml": ("styles", _styles(paper.size)),
        "word/settings.xml": (
            "settings",
            f'<w:settings {_W}><w:compat>{current} w:val="15"/></w:compat></w:settings>',
        ),
    }
    write_package("wordprocessingml", files, path)


def _table(part: Sequence[Column], paper: Paper) -> str:
    widths = [round((points + _GAP) * _TWIPS) for points in paper.widths(part)]
    header, cells = "", []
    for column, twips in zip(part, widths, strict=True):
        style = "TableNumber" if column.numeric else "TableText"
        header += (
            f'<w:tc><w:tcPr><w:tcW w:w="{twips}" w:type="dxa"/><w:tcBorders><w:bottom {_RULE.format(4)}/>'
            '</w:tcBorders><w:vAlign w:val="bottom"/></w:tcPr>'
            f"{_paragraph(column.header, style, '<w:rPr><w:b/></w:rPr>')}</w:tc>"
        )
        forms = {cell: f"<w:tc>{_paragraph(cell, style)}</w:tc>" for cell in set(column.cells)}
        cells.append([forms[cell] for cell in column.cells])
    padding = f'w:w="{_GAP * _TWIPS // 2}" w:type="dxa"'
    grid = "".join(f'<w:gridCol w:w="{twips}"/>' for twips in widths)
    rows = "".join(
        f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{''.join(row)}</w:tr>" for row in zip(*cells, strict=True)
    )
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:tblBorders><w:top {_RULE.format(8)}/>'
        f'<w:bottom {_RULE.format(8)}/></w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar>'
        f"<w:left {padding}/><w:right {padding}/></w:tblCellMar></w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
        f"<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>{header}</w:tr>{rows}</w:tbl>"
    )


def _paragraph(text: str, style: str, look: str = "") -> str:
    return (
        f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r>{look}<w:t>{xml_text(text)}</w:t></w:r></w:p>'
    )


def _styles(size: float) -> str:
    tight = '<w:spacing w:before="20" w:after="20" w:line="240" w:lineRule="auto"/>'
    styles = {
        "Caption": ("caption", '<w:keepNext/><w:spacing w:before="240" w:after="120"/>', 11),
        "TableText": ("Table Text", tight, size),
        "TableNumber": ("Table Number", f'{tight}<w:jc w:val="right"/>', size),
        "TableNote": ("Table Note", '<w:spacing w:before="80"/>', 9),
    }
    font = "Times New Roman"
    return (
        f'<w:styles {_W}><w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="{font}" w:hAnsi="{font}" '
        f'w:cs="{font}"/></w:rPr></w:rPrDefault><w:pPrDefault/></w:docDefaults>'
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/></w:style>'
        + "".join(
            f'<w:style w:type="paragraph" w:styleId="{key}"><w:name w:val="{name}"/>'
            f'<w:basedOn w:val="Normal"/><w:pPr>{layout}</w:pPr>'
            f'<w:rPr><w:sz w:val="{round(2 * points)}"/></w:rPr></w:style>'
            for key, (name, layout, points) in styles.items()
        )
        + "</w:styles>"
    )
