"""The order of a table's periods, and the last of them."""

import re

import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing


def in_order(labels: pd.Series, where: str) -> pd.Series:
    """Periods that sort by time. Text goes by its year and then its other numbers, as in `Q4 2019`."""
    distinct = labels.unique()
    if (numbers := pd.to_numeric(labels, errors="coerce")).notna().all():
        if not _months_as_decimals(numbers):
            return numbers
    elif len(distinct) == 1 or _have_one_order(list(distinct)):
        return labels.astype(pd.CategoricalDtype(sorted(distinct, key=_numbers_in), ordered=True))
    raise UserError(
        f"{where}: the order of the periods {listing(distinct)} is not clear. "
        "Write them as numbers, such as years, or as dates such as 2020-01-31."
    )


def latest(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["time"] == table["time"].max()] if "time" in table else table


def in_year(table: pd.DataFrame) -> str:
    return f" in {table['time'].max()}" if "time" in table else ""


def _months_as_decimals(numbers: pd.Series) -> bool:
    """2020.9 is September, and so earlier than 2020.11."""
    hundredths = set((numbers * 100).round() % 100)
    return bool(hundredths & {11, 12} and hundredths & set(range(20, 100, 10)))


def _have_one_order(labels: list[str]) -> bool:
    """`Q3-19` and `01/02/2020` can be read from either end, so both readings must agree."""
    keys = list(map(_numbers_in, labels))
    backwards = sorted(
        labels, key=lambda label: _numbers_in(label, backwards=not re.match(r"\D*\d{4}", label))
    )
    return all(keys) and len(set(keys)) == len(keys) and backwards == sorted(labels, key=_numbers_in)


def _numbers_in(label: str, backwards: bool = False) -> tuple[int, ...]:
    found = re.findall(r"\d+", label)[:: -1 if backwards else 1]
    return tuple(map(int, sorted(found, key=lambda digits: len(digits) < 4)))
