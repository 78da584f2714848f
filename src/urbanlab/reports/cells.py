"""A table as the plain HTML that `templates/scripts/table.js` reads."""

import re
from collections.abc import Mapping
from html import escape
from typing import Any
from urllib.parse import quote

import pandas as pd
from pandas.api.types import is_bool_dtype, is_float_dtype, is_numeric_dtype

from urbanlab.tables.writing import cell_text, each_cell

# More rows than this take a browser many seconds to open.
MOST_ROWS = 100_000
_FEW_ROWS = 20
_SHARE = re.compile(r"[+\-−]?[\d,]*\.?\d+(?:%| \(\d+%\))")


def table_block(frame: pd.DataFrame, caption: str | None, links: Mapping[str, str]) -> dict[str, Any]:
    if len(frame) > MOST_ROWS:
        caption = (
            f"{caption or ''} Only the first {MOST_ROWS:,} of {len(frame):,} rows fit on a page.".strip()
        )
        frame = frame.head(MOST_ROWS)
    columns = [column_texts(column) for _, column in frame.items()]
    numeric = [is_amount(column) for _, column in frame.items()]
    of_places = frame.index.name == "id"
    starts = ["<tr>"] * len(frame)
    if of_places:
        starts = [f'<tr data-place="{escape(place)}">' for place in map(str, frame.index.tolist())]
    return {
        "kind": "table",
        "caption": caption,
        "columns": [str(name) for name in frame.columns],
        "numeric": numeric,
        "names": _name_column([str(name).casefold() for name in frame.columns], numeric, of_places),
        "rows": list(map("".join, zip(starts, *(_cells(texts, links) for texts in columns), strict=True))),
        "labels": columns[0] if columns and not of_places and len(frame) < _FEW_ROWS else [],
    }


def column_texts(column: pd.Series) -> list[str]:
    """Among thousands, only a number under 100 keeps its decimals.

    >>> column_texts(pd.Series([-5298.2, -965.411, 12207.0, 0.25, 3000.0]))
    ['-5,298', '-965', '12,207', '0.250', '3,000']
    """
    if is_float_dtype(column) and (column.dropna().abs() >= 1000).sum() > column.count() / 2:
        return each_cell(column, lambda value: cell_text(value) if 0 < abs(value) < 100 else f"{value:z,.0f}")
    return each_cell(column, cell_text)


def _name_column(headers: list[str], numeric: list[bool], of_places: bool) -> int:
    """The column that stays in view. Names may follow a rank."""
    named = [headers.index(word) for word in ("name", "place", "id") if of_places and word in headers]
    return named[0] if named else int(numeric[:2] == [True, False])


def is_amount(column: pd.Series) -> bool:
    if is_numeric_dtype(column):
        return not is_bool_dtype(column)
    return any(_SHARE.fullmatch(str(cell)) for cell in column.head(_FEW_ROWS).tolist())


def _cells(texts: list[str], links: Mapping[str, str]) -> list[str]:
    """HTML lets a cell go without its end tag, which takes a third off a long table."""
    cells = {text: f"<td>{escape(text)}" for text in set(texts)}
    cells |= {text: f'<td><a href="{quote(file)}">{escape(text)}</a>' for text, file in links.items()}
    return [cells[text] for text in texts]
