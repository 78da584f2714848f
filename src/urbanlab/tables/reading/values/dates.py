"""Dates in one spelling, so that they sort and match."""

import pandas as pd
import pyarrow as pa

from urbanlab.tables.reading.text import matches

_LIKE_A_DATE = r"^(?:[0-9]{1,4}[-/.年 ]|[A-Za-z]{3,9} )\w{1,9}(?:[-/.月 ]|, )[0-9]{1,4}日?$"
_FORMATS = (
    *(
        mark.join(order)
        for mark in "-/."
        for order in (("%Y", "%m", "%d"), ("%d", "%m", "%Y"), ("%m", "%d", "%Y"))
    ),
    *("%Y年%m月%d日", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y"),
)


def iso_dates(cells: pa.Array) -> list[pa.Array]:
    """Each different way in which the whole column can be read as dates, written as 2024-01-31."""
    if not matches(cells.drop_null()[:1], _LIKE_A_DATE).any():
        return []
    coded = cells.dictionary_encode()
    texts = pd.Series(coded.dictionary.to_pylist())
    readings = set()
    for form in _FORMATS:
        if all(
            pd.to_datetime(part, format=form, errors="coerce").notna().all() for part in (texts[:5], texts)
        ):
            readings.add(tuple(pd.to_datetime(texts, format=form).dt.strftime("%Y-%m-%d")))
    return [pa.array(reading).take(coded.indices) for reading in readings]
