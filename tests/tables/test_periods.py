import pandas as pd
import pytest

from urbanlab.core.errors import UserError
from urbanlab.tables.periods import in_order


def ordered(periods):
    return in_order(pd.Series(periods.split()[::-1] * 2, dtype="str"), "here")


@pytest.mark.parametrize(
    "periods",
    [
        "98 99 00 01",
        "98 99 0 1",
        "90 00",
        "70 80 90 00 10 20",
        "82 90 00 10",
        "FY98 FY99 FY00",
        "95/96 05/06",
        "10.2019 11.2019 12.2019 01.2020 2.2020",
        "11.2019 12.2019 1.202 2.202",
        "112019 122019 12020",
        "2019.1 2019.2 2019.9 2019.10 2019.11 2020.1",
        "2019.9 2019.11",
        "2019.09 2019.10 2019.11 2020.01",
        "2019.09 2019.1 2019.11 2020.01",
        "20199 201910 20201",
        "201909 201910 202001",
        "2019.1 2019.2 2019.3 2019.4 2020.1",
        "2019 2019.25 2019.5 2019.75",
        "1 2 3 10 11",
        "0 30 60 90",
        "113 114 115",
        "1.25 1.5 2.25",
        "Q4-2019 Q1-2020",
        "31.12.2019 01.01.2020",
    ],
)
def test_periods_sort_by_time(periods):
    count = len(periods.split())
    assert list(pd.factorize(ordered(periods), sort=True)[0]) == list(range(count))[::-1] * 2


def test_years_get_their_century_and_months_one_spelling():
    assert sorted(set(ordered("99 00 01"))) == [1999, 2000, 2001]
    assert list(ordered("12.2019 1.202").cat.categories) == ["2019-12", "2020-01"]
    assert sorted(set(ordered("2019 2020"))) == [2019, 2020]


@pytest.mark.parametrize(
    "periods",
    [
        "80 10",
        "2019.8 2019.9 2019.1",
        "2019.1 2019.2 2019.11",
        "11.19 12.19 01.20",
        "Q4-19 Q1-20",
        "Jan Feb",
        "1119 1219 0120",
    ],
)
def test_an_order_that_is_not_clear_is_refused(periods):
    with pytest.raises(UserError, match=r"order of the periods .* is not clear"):
        ordered(periods)
