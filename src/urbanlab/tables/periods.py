"""The order of a table's periods, and the last of them."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing

_FIRST_YEAR, _LAST_YEAR = 1900, 2100


def in_order(labels: pd.Series, where: str) -> pd.Series:
    """Return the periods as numbers, or as ordered categories, which sort by time.

    Two-digit years that pass a century get four digits. Months such as `11.2019` and `2019.10` become
    `2019-11` and `2019-10`. Other text goes by its year and then its other numbers, as in `Q4 2019`.
    """
    distinct = labels.unique()
    texts = [str(label) for label in distinct]
    # A year that was saved with a decimal comma, as 2019,0, is still a year.
    plain = [re.sub(r"^(\d{4}),0+$", r"\1", one) if isinstance(one, str) else one for one in distinct]
    numbers = np.asarray(pd.to_numeric(np.array(plain, dtype=object), errors="coerce"))
    order: list[str] | None = None
    if pd.isna(numbers).any():
        order = _text_in_order(texts)
    elif months := _as_months(texts, numbers):
        labels, order = labels.map(dict(zip(distinct, months, strict=True))), sorted(set(months))
    elif not _may_be_months(numbers) and (years := _with_centuries(numbers)) is not None:
        return labels.map(dict(zip(distinct, years, strict=True))).astype(years.dtype)
    if order is None:
        raise UserError(
            f"{where}: the order of the periods {listing(distinct)} is not clear. "
            "Write them as years of four digits, or as dates such as 2020-01 or 2020-01-31."
        )
    return labels.astype(pd.CategoricalDtype(order, ordered=True))


def period_ranks(labels: Sequence[str] | np.ndarray) -> np.ndarray:
    """Each period's rank in time, or as text where its order is not clear, which `split=future` refuses."""
    periods = pd.Series(labels, dtype=object)
    with suppress(UserError):
        periods = in_order(periods, "")
    return pd.factorize(periods, sort=True)[0]


def latest(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["time"] == table["time"].max()] if "time" in table else table


def in_year(table: pd.DataFrame) -> str:
    return f" in {table['time'].max()}" if "time" in table else ""


def _with_centuries(numbers: np.ndarray) -> np.ndarray | None:
    """The numbers, with 98, 99, 0, 1 as 1998 to 2001. None where they may or may not pass a century."""
    rising = np.unique(numbers)
    if len(rising) < 2 or rising[0] < 0 or rising[-1] > 99 or (rising % 1).any():
        return numbers
    *steps, gap = np.sort(np.diff(rising))
    last = rising[np.diff(rising).argmax()]
    if gap >= 3 * max([*steps, 100 - np.ptp(rising)]):
        return numbers + np.where(numbers <= last, 2000, 1900)
    return None if gap > 100 - np.ptp(rising) and gap > 1.5 * max(steps, default=0) else numbers


def _as_months(texts: Sequence[str], numbers: np.ndarray) -> list[str] | None:
    """`2019-11` for each of 11.2019, 112019, 2019.11 or 201911, where the numbers do not sort by time."""
    readings = [np.divmod((numbers * 10_000).round(), 10_000)[::-1], np.divmod(numbers, 10_000)[::-1]]
    if (numbers.round(2) == numbers).all():  # 11.19 and 1.2 are hardly months of 1900 and 2000
        del readings[0]
    parts = [re.fullmatch(r"(\d{4})\.?(\d\d?)", text) for text in texts]
    if all(parts):
        year, month = np.array([part.groups() for part in parts if part], dtype=int).T
        # A spreadsheet shortens October, 2019.10, to 2019.1. Where .10 is still written, it has not.
        certain = "." not in texts[0] or 10 in month or 1 not in month
        if certain and month.max() >= 10 and len(set(map(len, texts))) + ("." in texts[0]) > 1:
            readings.append((year, month))
    for year, month in readings:
        if ((year >= _FIRST_YEAR) & (year <= _LAST_YEAR) & (month >= 1) & (month <= 12)).all():
            return [f"{one:.0f}-{other:02.0f}" for one, other in zip(year, month, strict=True)]
    return None


def _may_be_months(numbers: np.ndarray) -> bool:
    """Whether 2020.1 may be October, after 2020.9; or 1.20 and 0120 January, after 12.19 and 1219."""
    whole, hundredths = np.divmod((numbers * 100).round(), 100)
    seen = set(hundredths)
    for month, year in ((whole, hundredths), np.divmod(numbers, 100)):
        if set(month) <= set(range(1, 13)) and 1 < len(set(year)) == np.ptp(year) + 1:
            return bool(year.min() > 12 and (month is whole or np.ptp(month) > 0))
    if seen & {11, 12} and seen & set(range(20, 100, 10)):
        return True
    return any({10, 90} <= (year := set(hundredths[whole == each])) and 20 not in year for each in set(whole))


def _text_in_order(labels: list[str]) -> list[str] | None:
    """`Q3-19` and `01/02/2020` can be read from either end, so both readings must agree."""
    if len(labels) == 1:
        return labels
    orders = []
    for backwards in (False, True):
        keys = [_numbers_in(label, backwards and not re.match(r"\D*\d{4}", label)) for label in labels]
        if not all(keys) or len(set(keys)) < len(keys):
            return None
        if (years := _with_centuries(np.array([key[0] for key in keys]))) is None:
            return None
        orders.append([label for *_, label in sorted(zip(years, keys, labels, strict=True))])
    return orders[0] if orders[0] == orders[1] else None


def _numbers_in(label: str, backwards: bool) -> tuple[int, ...]:
    found = re.findall(r"\d+", label)[:: -1 if backwards else 1]
    return tuple(map(int, sorted(found, key=lambda digits: len(digits) < 4)))
