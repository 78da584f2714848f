"""Finding the columns that name places, so that none becomes an indicator or straddles a split."""

import re

import pandas as pd

from urbanlab.core.errors import UserError

_PLACE = re.compile(
    r"^(city|cities|county|town|place|municipality|district|prefecture|commune|country|name)$"
    r"|[ _](name)$|^(城市|地区|县|区县|地级市|도시|시군구)$|(名称|名)$",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"(^|[ _.])([a-z]?id|code|fips|geoid|adcode|no|key)$|(代码|编码|编号|序号|코드)$", re.IGNORECASE
)
_YEAR = re.compile(r"^(year|yr|date|time|period|年|年份|年度|时间|연도|년도)$", re.IGNORECASE)
# Text with more values than this is more likely a list of places than a category.
_MOST_CATEGORIES = 40


def find_place_column(frame: pd.DataFrame, time: pd.Series | None, where: str) -> str | None:
    """The column that names the places, or None where each row is its own place.

    Of several, the one that joins the most rows is taken, which is the safe side for a split.
    """
    time = _years(frame) if time is None else time
    periods = pd.Series(0, index=frame.index) if time is None else time
    panel = periods.nunique() > 1
    labels = [name for name in frame if _may_name_places(frame[name]) and not frame[name].equals(time)]
    naming = [name for name in labels if _distinct_pairs(frame[name], periods) >= 0.7 * len(frame)]
    naming += [name for name in labels if _PLACE.search(name) and frame[name].nunique() >= 10]
    found = min(
        naming, key=lambda name: (frame[name].nunique(), frame[name].dtype == "float64"), default=None
    )
    if found and (not panel or frame[found].nunique() < len(frame)):
        return found
    suspects = [name for name in labels if _MOST_CATEGORIES < frame[name].nunique() < len(frame)]
    if panel:
        suspects += [name for name in frame if _repeats_by_period(frame[name], periods)]
    if suspects or (panel and not found):
        cause = (
            f"column '{suspects[0]}' may name places that repeat"
            if suspects
            else "the rows span several years"
        )
        raise UserError(
            f"{where}: {cause}. Give data.id=<the column that names the places>, "
            "or data.id=false if every row is a place of its own."
        )
    return found


def other_names(frame: pd.DataFrame, ids: pd.Series) -> list[str]:
    """Columns that only name the place or the row again, such as a code beside a name."""
    places = ids.nunique()
    return [
        name
        for name in frame
        if _may_name_places(frame[name])
        and frame[name].nunique() >= max(0.7 * places, 5)
        and (frame[name].nunique() >= 0.7 * len(frame) or _distinct_pairs(frame[name], ids) <= 1.1 * places)
    ]


def _may_name_places(column: pd.Series) -> bool:
    if column.dtype != "float64":
        return True
    name = str(column.name)
    return bool(_CODE.search(name) or _PLACE.search(name)) and bool((column.dropna() % 1 == 0).all())


def _years(frame: pd.DataFrame) -> pd.Series | None:
    return next((frame[name] for name in frame if _YEAR.match(name)), None)


def _distinct_pairs(first: pd.Series, second: pd.Series) -> int:
    return len(
        pd.DataFrame({"first": first.to_numpy(), "second": second.to_numpy()}).dropna().drop_duplicates()
    )


def _repeats_by_period(column: pd.Series, periods: pd.Series) -> bool:
    return column.nunique() <= len(column) / 2 and _distinct_pairs(column, periods) == len(column)
