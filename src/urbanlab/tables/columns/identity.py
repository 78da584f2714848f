"""Finding the columns that name places, so that none becomes an indicator or straddles a split."""

import re

import pandas as pd

from urbanlab.core.errors import UserError

_REGION = re.compile(r"province|state|region|省|^州$|시도", re.IGNORECASE)
_PLACE = re.compile(
    r"^(city|cities|county|town|place|municipality|district|prefecture|commune|country)$|name$"
    r"|^(城市|地区|县|区县|地级市|도시|시군구)$|(名称|(?<!排)名)$",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"((^|[ _.])([a-z]?id|no|key|ags)|(?-i:[a-z]I[Dd])|(city|county|town|place|geo)id|code|fips)\d*$"
    r"|(代码|编码|编号|序号|코드)$",
    re.IGNORECASE,
)
_YEAR = re.compile(r"^(year|yr|date|time|period|wave|年|年份|年度|时间|연도|년도)$", re.IGNORECASE)
# Text with more values than this is more likely a list of places than a category.
_MOST_CATEGORIES = 40


def find_place_column(frame: pd.DataFrame, time: pd.Series | None, where: str) -> str | None:
    """The column that names the places, or None where each row is its own place.

    Of several, the one that joins the most rows is taken, which is the safe side for a split.
    """
    time = find_years(frame) if time is None else time
    periods = pd.Series(0, index=frame.index) if time is None else time
    panel = periods.nunique() > 1
    sizes = {
        name: frame[name].nunique()
        for name in frame
        if _may_name_places(frame[name]) and name != periods.name
    }
    naming = [name for name in sizes if _distinct_pairs(frame[name], periods) >= 0.7 * len(frame)]
    # A key for each row says nothing of places, so a column's name may decide.
    if not any(_PLACE.search(name) for name in naming):
        named = [name for name, size in sizes.items() if size >= 10 and _PLACE.search(name)]
        naming += [name for name in named if not (naming and _REGION.search(name))]
    found = min(naming, key=lambda name: (sizes[name], frame[name].dtype == "float64"), default=None)
    if found and (not panel or sizes[found] < len(frame)):
        return found
    suspects = [name for name, size in sizes.items() if _MOST_CATEGORIES < size < len(frame)]
    if panel:
        suspects += [name for name in frame if _repeats_by_period(frame[name], periods)]
    if suspects or (panel and not found):
        cause = f"column '{suspects[0]}' may name places that repeat" if suspects else "the rows span years"
        raise UserError(
            f"{where}: {cause}. Give data.id=<the column that names the places>, "
            "or data.id=false if every row is a place of its own."
        )
    return found


def other_names(frame: pd.DataFrame, ids: pd.Series) -> list[str]:
    """Columns that only name the place, a part of it or the row, such as a code beside a name."""
    places = ids.nunique()
    sizes = {name: frame[name].nunique() for name in frame if _may_name_places(frame[name])}
    return [
        name
        for name, size in sizes.items()
        if (size >= max(0.7 * places, 5) and _distinct_pairs(frame[name], ids) <= 1.1 * max(places, size))
        or (size >= max(0.3 * places, _MOST_CATEGORIES) and _distinct_pairs(frame[name], ids) == places)
    ]


def renamed_places(names: pd.DataFrame, ids: pd.Series) -> pd.Series | None:
    """In a panel, a code that joins ids which are one place under several names."""
    for name in names:
        code = names[name]
        joins = code.nunique() < ids.nunique() == _distinct_pairs(code, ids) < len(ids)
        if joins and _CODE.search(name) and not code.hasnans:
            return code
    return None


def _may_name_places(column: pd.Series) -> bool:
    if column.dtype != "float64":
        return True
    name = str(column.name)
    return bool(_CODE.search(name) or _PLACE.search(name)) and bool((column.dropna() % 1 == 0).all())


def find_years(frame: pd.DataFrame) -> pd.Series | None:
    named = (name for name in frame if _YEAR.match(name))
    by_content = (name for name in frame if _holds_years(frame[name]))
    name = next(named, None) or next(by_content, None)
    return frame[name] if name else None


def _holds_years(column: pd.Series) -> bool:
    """A few years or dates, each with about as many rows, which a year of founding would not have."""
    if column.dtype == "float64" and not 1900 <= column.min() < column.max() <= 2100:
        return False
    counts = column.value_counts()
    if not 2 <= len(counts) <= len(column) / 8 or counts.median() < counts.max() / 2:
        return False
    return bool(counts.index.astype(str).str.match(r"(FY ?)?(19|20)\d\d(\.0$|[^\d.]|$)").all())


def _distinct_pairs(first: pd.Series, second: pd.Series) -> int:
    pairs = pd.DataFrame({"first": first.to_numpy(), "second": second.to_numpy()})
    return len(pairs.dropna().drop_duplicates())


def _repeats_by_period(column: pd.Series, periods: pd.Series) -> bool:
    return column.nunique() <= len(column) / 2 and _distinct_pairs(column, periods) >= 0.98 * len(column)
