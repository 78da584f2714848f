import numpy as np
import pandas as pd
import pytest

from urbanlab.core.errors import UserError
from urbanlab.runs.migration import about_from_1
from urbanlab.tables.columns.percentages import percentages_as_trained
from urbanlab.tables.columns.unseen import unseen_dataset
from urbanlab.tables.features.transform import Transform
from urbanlab.tables.reading.options import ReadOptions
from urbanlab.tables.source import open_table


def cities(rows=200, seed=0):
    rng = np.random.default_rng(seed)
    people = rng.lognormal(12, 1, rows)
    gdp, loans = (people * rng.lognormal(3, 0.4, rows) for _ in range(2))
    others = {"share": rng.uniform(30, 70, rows), "change": rng.normal(0, 2, rows)}
    return pd.DataFrame({"people": people, "gdp": gdp, "loans": loans, **others})


def read(new, training=None, check_units=True, periods=()):
    transform = Transform.fit(cities() if training is None else training, "standard")
    return unseen_dataset(
        open_table(new, ReadOptions()), ReadOptions(), None, None, "year", [transform], check_units, periods
    )


@pytest.mark.parametrize(
    ("column", "factor", "rows"),
    [("gdp", 10, 200), ("people", 0.1, 200), ("change", 10, 50), ("share", 0.01, 1), ("gdp", 10_000, 3)],
)
def test_other_units_stop_and_name_the_column_unless_told_to_go_on(column, factor, rows):
    new = cities(rows, seed=1)
    new[column] *= factor
    with pytest.raises(UserError, match=rf"other units.*: column '{column}' is [^']*check_units=false"):
        read(new)
    assert len(read(new, check_units=False)) == rows


def test_growth_big_places_and_a_few_rows_are_no_error():
    new = cities(400, seed=1)
    grown = new.assign(people=new["people"] * 3, gdp=new["gdp"] * 10, loans=new["loans"] * 17)
    subsets = new.nlargest(25, "gdp"), new.nlargest(2, "gdp"), new.nsmallest(12, "people")
    for rows in (grown, *subsets, *(new.iloc[[n]] for n in range(20))):
        assert len(read(rows)) == len(rows)


def test_a_value_near_zero_is_no_error_but_a_few_rates_as_fractions_are():
    assert len(read(cities(1).assign(change=1e-5), cities(40))) == 1
    with pytest.raises(UserError, match=r"other units.*'change'"):
        read(cities(5).assign(change=[0.012, -0.008, 0.021, 0.004, -0.015]))


def test_years_since_training_allow_for_growth():
    new = cities(seed=1).assign(gdp=lambda frame: frame["gdp"] * 10)
    assert len(read(new.assign(year=2022), periods=["2000", "2001"])) == 200
    with pytest.raises(UserError, match="other units"):
        read(new.assign(year=2002), periods=["2000", "2001"])


def test_a_column_that_was_empty_in_training_is_not_demanded():
    assert len(read(cities(5), cities().assign(blank=np.nan))) == 5
    with pytest.raises(UserError, match=r"lacks columns .*: gdp"):
        read(cities(5).drop(columns="gdp"))


def test_real_growth_is_no_error_but_other_units_are(real_data):
    table = pd.read_csv(real_data / "china_panel/cities.csv")
    early, late = (table.query(years).iloc[:, 4:] for years in ("year <= 2005", "year == 2023"))
    for new in (late, late.nlargest(5, "gdp"), late.head(3)):
        assert len(read(new, early)) == len(new)
    with pytest.raises(UserError, match="column 'gdp'"):
        read(late.assign(gdp=late["gdp"] * 10), table.query("year == 2020").iloc[:, 4:])


def test_a_code_in_a_few_new_rows_is_missing(caplog):
    new = cities(2, seed=1).assign(change=[-999, 1.5], share=[9999, 9999])
    found = read(new).indicators
    assert (list(found["change"].isna()), list(found["share"].isna())) == ([True, False], [True, True])
    assert "change (-999 in 1 row)" in caplog.text


@pytest.mark.parametrize(
    ("size", "about", "expected"),
    [
        (70, {}, 2),
        (0.7, {}, 0.02),
        (2.5, {"percentages": ["share"]}, 0.02),  # debts of up to 250%
        (1.2, about_from_1({"extra": {}, "lines": ["Read without the unit '%': share."]}), 2),
    ],
)
def test_percentages_are_read_in_the_unit_of_training(size, about, expected):
    table = open_table(pd.DataFrame({"town": ["Ayr"], "share": ["2%"]}), ReadOptions())
    assert percentages_as_trained(table, {"share": size}, about).frame["share"].item() == expected
