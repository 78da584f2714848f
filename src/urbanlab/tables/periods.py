"""The order of a table's periods, and the last of them."""

import re

import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing


def in_order(labels: pd.Series, where: str) -> pd.Series:
    """Periods that sort by time. Text goes by its year and then its other numbers, as in `Q4 2019`."""
    if (numbers := pd.to_numeric(labels, errors="coerce")).notna().all():
        return numbers
    keys = {label: _numbers_in(label) for label in labels.unique()}
    order = sorted(keys, key=keys.__getitem__)
    told_apart = all(keys.values()) and len(set(keys.values())) == len(keys)
    if len(keys) > 1 and not (told_apart and order == sorted(keys, key=_day_first)):
        raise UserError(
            f"{where}: the order of the periods {listing(keys)} is not clear. "
            "Write them as numbers, such as years, or as dates such as 2020-01-31."
        )
    return labels.astype(pd.CategoricalDtype(order, ordered=True))


def latest(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["time"] == table["time"].max()] if "time" in table else table


def in_year(table: pd.DataFrame) -> str:
    return f" in {table['time'].max()}" if "time" in table else ""


def _numbers_in(label: str) -> tuple[int, ...]:
    return tuple(map(int, sorted(re.findall(r"\d+", label), key=lambda digits: len(digits) < 4)))


def _day_first(label: str) -> tuple[int, ...]:
    """The other reading of a date such as 01/02/2020."""
    return _numbers_in(re.sub(r"^(\d\d?)([-./])(\d\d?)(?=\2\d{4})", r"\3\2\1", label))
