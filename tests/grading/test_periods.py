"""Periods that are written as text run in the order of time, not of the alphabet."""

import pandas as pd
import pytest

import urbanlab
from urbanlab.core.errors import UserError

SYSTEM = {"id": "city", "time": "period", "indicators": ["gdp"]}


def doubling(early, late):
    """The later period stands first."""
    columns = {"city": [*"abcabc"], "period": [late] * 3 + [early] * 3, "gdp": [2, 4, 8, 1, 2, 4]}
    return pd.DataFrame(columns).assign(labour=1)


@pytest.mark.parametrize(
    ("early", "late"),
    [
        ("wave 9", "wave 10"),
        ("Q4 2019", "Q1 2020"),
        ("2019-12-31", "2020-01-01"),
        ("2019/20", "2020/21"),
        ("19/20", "20/21"),
    ],
)
def test_growth_is_progress(early, late):
    table = doubling(early, late)
    change = urbanlab.efficiency(table, ["labour"], ["gdp"], id="city", time="period").by_period
    assert change[["from", "to", "malmquist"]].to_numpy().tolist() == [[early, late, pytest.approx(2)]]
    paths = urbanlab.grade(table, SYSTEM, screening=False).paths
    assert list(paths) == ["id", early, late, "change"]
    assert paths["change"].gt(0).all()


@pytest.mark.parametrize(
    ("early", "late"),
    [
        ("before", "after"),
        ("Jan 2020", "Feb 2020"),
        ("02/01/2020", "01/02/2020"),
        ("Q4-19", "Q1-20"),
    ],
)
def test_periods_of_no_clear_order_are_an_error(early, late):
    with pytest.raises(UserError, match="column 'period': the order of the periods"):
        urbanlab.grade(doubling(early, late), SYSTEM)


def test_reports_show_the_last_period(cli, tmp_path):
    doubling("Q4 2019", "Q1 2020").to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "s.yaml").write_text(str(SYSTEM))
    for words in (
        ["grade", "indicators=s.yaml"],
        ["efficiency", "id=city", "time=period", "inputs=[labour]", "outputs=[gdp]"],
    ):
        said = cli(*words, "table=t.csv").output
        assert "t.csv: 6 rows, 4 columns" in said
        assert "Of 3 places in Q1 2020" in said
