"""What a single column holds: names or codes of places, periods, or amounts.

The data decides where it can. The names of columns only add to what it finds.
"""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

_REGION = re.compile(r"province|state|region|省|^州$|시도", re.IGNORECASE)
PLACE = re.compile(
    r"^(city|cities|county|town|place|municipality|district|prefecture|commune|country)$|name$"
    r"|^(城市|地区|县|区县|地级市|도시|시군구)$|(名称|(?<!排)名)$",
    re.IGNORECASE,
)
CODE = re.compile(
    r"((^|[ _.])([a-z]?id|no|key|ags)|(?-i:[a-z]I[Dd])|(city|county|town|place|geo)id|code|fips)\d*$"
    r"|(代码|编码|编号|序号|코드)$",
    re.IGNORECASE,
)
_YEAR = re.compile(r"^(year|yr|date|time|period|wave|年|年份|年度|时间|연도|년도)$", re.IGNORECASE)
_GLANCE, _FEWEST_CODES = 1000, 20
_CENTURY = r"(?:19|20)\d\d"
_DATE = rf"{_CENTURY}(?:\W?[A-Z]?\d\d?){{0,2}}"
_DATED_KEYS = (
    rf"^(?P<place>.+)(?P<period>{_CENTURY})$",
    rf"^(?P<place>.+?)(?P<period>{_DATE})$",
    rf"^(?P<period>{_DATE})(?P<place>\D.*)$",
    rf"^(?P<period>{_CENTURY})(?P<place>.+)$",
)
_JOINED_KEYS = (r"^(?P<place>.+)[\W_](?P<period>.+)$", r"^(?P<period>.+?)[\W_](?P<place>.+)$")


def is_whole(column: pd.Series) -> bool:
    if column.dtype != "float64":
        return False
    values = column.to_numpy()
    return not any(((part > np.floor(part)) | np.isinf(part)).any() for part in (values[:_GLANCE], values))


def may_name_places(column: pd.Series) -> bool:
    """Text, or whole numbers that are called codes or look like them."""
    if column.dtype != "float64":
        return True
    name = str(column.name)
    return is_whole(column) and bool(CODE.search(name) or PLACE.search(name) or are_codes(column.to_numpy()))


def holds_labels(column: pd.Series) -> bool:
    """Like `may_name_places`, for a column whose values repeat."""
    return may_name_places(column) or (is_whole(column) and are_codes(column.unique()))


def is_called_place(name: str) -> bool:
    return bool(PLACE.search(name) and not _REGION.search(name))


def are_codes(numbers: np.ndarray) -> bool:
    """Whether all differ and most are one step apart, unlike amounts. Ranks and years are no codes."""
    if len(numbers) < _FEWEST_CODES or len(np.unique(numbers[:_GLANCE])) < len(numbers[:_GLANCE]):
        return False
    steps, counts = np.unique(np.diff(np.sort(numbers)), return_counts=True)
    if steps[0] == 0 or np.isnan(steps[-1]) or counts.max() < 0.4 * len(numbers):
        return False
    # 1000, 1050, 1100 and so on measure something. Codes in such steps have a prefix, and so are far larger.
    if steps[0] > 2 and numbers.min() <= 200 * steps[0]:
        return False
    if numbers.min() >= 1900 and numbers.max() <= 2100:
        return False
    return bool(numbers.min() > 2 * len(numbers) or (np.diff(numbers) > 0).mean() >= 0.9)


def sole_number(frame: pd.DataFrame) -> list[str]:
    """The one number of a table that has at most a name besides, an indicator though it only counts."""
    numbers = list(frame.select_dtypes("number"))
    return numbers if len(numbers) == 1 and frame.shape[1] <= 2 and not CODE.search(numbers[0]) else []


def is_serial(column: pd.Series) -> bool:
    """Whether it only counts the rows, which says nothing of places."""
    return column.dtype == "float64" and column.max() - column.min() < 1.1 * len(column)


def find_years(frame: pd.DataFrame) -> pd.Series | None:
    named = (name for name in frame if _YEAR.match(name))
    by_content = (name for name in frame if holds_years(frame[name]))
    name = next(named, None) or next(by_content, None)
    return frame[name] if name else None


def holds_years(column: pd.Series) -> bool:
    """A few years or dates, each with about as many rows, which a year of founding would not have."""
    if column.dtype == "float64" and not 1900 <= column.min() < column.max() <= 2100:
        return False
    counts = column.value_counts()
    if not 2 <= len(counts) <= len(column) / 8 or counts.median() < counts.max() / 2:
        return False
    return bool(counts.index.astype(str).str.match(r"(FY ?)?(19|20)\d\d(\.0$|[^\d.]|$)").all())


def parts_of_key(key: pd.Series) -> Iterator[pd.DataFrame]:
    """The `place` and the `period` of a key such as `Leeds_2019`, in each way that it can be parted."""

    def as_text(cells: pd.Series) -> pd.Series:
        return (cells.astype("int64") if cells.dtype == "float64" else cells).astype("str")

    def fits(pattern: str) -> bool:
        period = as_text(key.head(_GLANCE)).str.extract(pattern)["period"]
        return not period.hasnans and period.nunique() <= len(period) / 3

    if not key.hasnans:
        for pattern in [*filter(fits, _DATED_KEYS)][:1] or filter(fits, _JOINED_KEYS):
            yield (text := as_text(key)).str.extract(pattern).fillna({"place": text, "period": ""})


def distinct_pairs(first: pd.Series, second: pd.Series) -> int:
    (one, _), (other, values) = pd.factorize(first), pd.factorize(second)
    return len(pd.unique((one * len(values) + other)[(one >= 0) & (other >= 0)]))
