import numpy as np
import pandas as pd
import pytest

from urbanlab.studies.panel.recipe import read_recipe
from urbanlab.studies.panel.study import build


@pytest.fixture
def clean():
    """Simulated: 200 towns in 12 years, with a skewed amount, a share and a signed flow."""
    rng = np.random.default_rng(1)
    size = rng.lognormal(8, 1.2, (200, 1))
    columns = {
        "gdp": size * np.exp(rng.normal(0.08, 0.05, (200, 12)).cumsum(axis=1)),
        "share": rng.uniform(20, 80, (200, 1)) + rng.normal(0, 2, (200, 12)),
        "migration": size * rng.normal(0, 0.01, (200, 12)),
    }
    index = pd.MultiIndex.from_product(
        [[f"T{n}" for n in range(200)], range(2000, 2012)], names=["town", "year"]
    )
    return pd.DataFrame({name: values.ravel() for name, values in columns.items()}, index)


def audit(table, **steps):
    source = {"path": table.reset_index(), "id": "town", "time": "year"}
    return build(read_recipe({"sources": [source], **steps}))


def found(panel):
    return set(panel.suspects[["id", "time", "column", "kind"]].itertuples(index=False, name=None))


def test_clean_data_raises_no_alarm(clean):
    assert found(audit(clean, derive={"growth": "growth(gdp)"})) == set()


def test_each_kind_of_fault_is_found_once(clean):
    clean.loc[("T3", 2005), "gdp"] *= 10
    clean.loc[("T4", 2000), "gdp"] /= 100
    clean.loc[[("T5", year) for year in range(2007, 2012)], "gdp"] *= 3
    clean.loc[("T6", 2003), "share"] = 0
    panel = audit(clean, derive={"twice": "2 * gdp"})
    assert found(panel) == {
        ("T3", 2005, "gdp", "spike"),
        ("T4", 2000, "gdp", "jump"),
        ("T5", 2007, "gdp", "jump"),
        ("T6", 2003, "share", "outlier"),
    }
    assert panel.suspects.set_index("id").loc["T3", "origin"] == "table 1, row 42"


def test_a_change_of_unit_is_one_finding(clean):
    clean.loc[clean.index.get_level_values("year") >= 2006, "gdp"] /= 10_000
    ((_, year, column, kind),) = found(panel := audit(clean))
    assert (year, column, kind) == (2006, "gdp", "unit")
    assert "1/9,300" in panel.suspects["reason"][0]


def test_a_misprint_in_a_single_year(clean):
    table = clean.xs(2005, level="year", drop_level=False).copy()
    assert found(audit(table)) == set()
    table.loc[("T9", 2005), "share"] *= 100
    assert found(audit(table)) == {("T9", 2005, "share", "outlier")}


def test_a_misprint_within_its_column_breaks_with_related_columns(clean):
    table = clean.xs(2005, level="year", drop_level=False)[["gdp"]]
    noise = np.random.default_rng(2).lognormal(0, 0.25, (2, 200))
    table = table.assign(loans=table["gdp"] * noise[0], people=table["gdp"] ** 0.8 * noise[1])
    assert found(audit(table)) == set()
    middle = table["gdp"].sort_values().index[100]
    table.loc[middle, "loans"] *= 10
    assert found(audit(table, derive={"ratio": "loans / gdp"})) == {(*middle, "loans", "misfit")}


def test_a_tiny_place_is_one_finding_and_comes_last(clean):
    table = pd.concat({f"x{n}": clean["share"] + n for n in range(5)}, axis=1).xs(
        2005, level=1, drop_level=False
    )
    table.iloc[1] /= 10_000
    table.loc[("T9", 2005), "x2"] *= 100
    assert list(audit(table).suspects["kind"]) == ["outlier", "place"]


def test_descriptive_statistics_are_those_of_pandas(clean):
    expected = clean.describe().T[["count", "mean", "std", "min", "50%", "max"]]
    np.testing.assert_allclose(audit(clean).descriptives.set_index("Variable"), expected)
