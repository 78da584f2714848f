"""The order of a table's periods, and the last of them."""

import re

import pandas as pd

from urbanlab.core.errors import UserError, listing


def in_order(labels: pd.Series, where: str) -> pd.Series:
    """Periods that sort by time. Text goes by its year and then its other numbers, as in `Q4 2019`."""
    if (numbers := pd.to_numeric(labels, errors="coerce")).notna().all():
        return numbers
    keys = {label: _numbers_in(label) for label in labels.unique()}
    if len(keys) > 1 and not (all(keys.values()) and len(set(keys.values())) == len(keys)):
        raise UserError(
            f"{where}: the order of the periods {listing(keys)} is not clear. "
            "Write them as numbers, such as years, or as dates such as 2020-01-31."
        )
    return labels.astype(pd.CategoricalDtype(sorted(keys, key=keys.__getitem__), ordered=True))


def latest(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["time"] == table["time"].max()] if "time" in table else table


def in_year(table: pd.DataFrame) -> str:
    return f" in {table['time'].max()}" if "time" in table else ""


def _numbers_in(label: str) -> tuple[int, ...]:
    return tuple(map(int, sorted(re.findall(r"\d+", label), key=lambda digits: len(digits) < 4)))
