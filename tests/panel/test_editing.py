import numpy as np
import pandas as pd
import pytest

import urbanlab
from urbanlab import UserError

SOURCE = "sources: [{path: a.csv, id: town, time: year}]\n"
TOWNS = "town,year,gdp,yield,land use,65岁|Ayr,2018,10,0,farm,1|Ayr,2019,20,4,farm,1|"
TOWNS += "Ayr,2021,40,,town,1|Bath,2019,8,2,town,1"
NAN = np.nan


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("2 * gdp ^ 2 - 65岁", [199, 799, 3199, 127]),
        ("gdp / yield if yield != 0 else missing", [NAN, 5, NAN, 4]),
        ("log(exp(1)) + sqrt(abs(-4)) + round(0.26, 1)", [3.3] * 4),
        ("max(gdp, yield, 15)", [15, 20, NAN, 15]),
        ("coalesce(yield, gdp)", [0, 4, 40, 2]),
        ("lag(gdp)", [NAN, 10, NAN, NAN]),
        ("lead(gdp, 2)", [NAN, 40, NAN, NAN]),
        ("growth(gdp) + diff(gdp)", [NAN, 11, NAN, NAN]),
        ("gdp / at(gdp, 2019)", [0.5, 1, 2, 1]),
        ("chain(90 + gdp, 2018)", [1, 1.1, NAN, 0.98]),
        ("count(yield) + mean(yield)", [4, 4, 4, 3]),
        ("yield > 1", [0, 1, NAN, 1]),
        ("yield > 1 or gdp > 30", [0, 1, 1, 1]),
        ("not known(yield)", [0, 0, 1, 0]),
        ("yield == missing", [0, 0, 1, 0]),
        ("yield > 0 and gdp / yield > 4", [0, 1, NAN, 0]),
        ("id = 'AYR' & 2019 <= time < 2021", [0, 1, 0, 0]),
        ("1 * (`land use` in ['farm', 'sea']) + startswith(id, 'B')", [1, 1, 0, 1]),
    ],
)
def test_formulas(made, formula, expected):
    panel = made(f'{SOURCE}derive:\n  new: "{formula}"', a=TOWNS)
    np.testing.assert_allclose(panel.frame["new"], expected)


@pytest.mark.parametrize(
    "formula",
    [
        "__import__('os').system('touch ran')",
        "open('ran', 'w')",
        "gdp.to_csv('ran')",
        "gdp.__class__",
        "@pd.read_csv('a.csv')",
        "[x for x in gdp]",
        "(lambda: 1)()",
        "f'{gdp}'",
        "gdp[0]",
        "log(x=gdp)",
        "(gdp := 1)",
        "id * 1000000000000",
        "9 ** 9 ** 9",
        "gdp # half",
        "-" * 1500 + "1",
        "(" * 900 + "1" + ")" * 900,
        "1+" * 2000 + "1",
    ],
    ids=lambda formula: formula[:30],
)
def test_a_formula_runs_no_code(formula, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sources = [{"path": pd.DataFrame({"town": ["Ayr", "Ely"], "gdp": [1, 2]}), "id": "town"}]
    for step in ({"derive": {"new": formula}}, {"where": formula}):
        with pytest.raises(UserError):
            urbanlab.panel({"sources": sources, **step})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (
            "derive: {r: gdp / yield}",
            r"derive, r: division by zero.*Ayr in 2018 \(yield is 0 in a.csv, row 2\)",
        ),
        ("derive: {r: growth(yield)}", r"division by zero.*Ayr in 2019 \(yield is 0 in a.csv, row 2\)"),
        ("derive: {d: gdp - 8, r: 1 / d}", r"Bath in 2019 \(d is 0 in a.csv, row 5\)"),
        ("derive: {r: gdp / yield}\nwhere: r > 1", "division by zero"),
        ("derive: {r: log(yield)}", r"log\(yield\) is undefined.*row 2"),
        ("derive: {r: gpd / 2}", "unknown column 'gpd'. Did you mean 'gdp'"),
        ("derive: {gdp: gdp / 2}", "already a column 'gdp'"),
        ("where: time > 2030", "keeps none of the 4 rows"),
        ("where: gdp", "not a condition"),
        ("corrections: [{id: Ayr, gdp: 1}]", "needs a time"),
        ("corrections: [{id: Air, time: 2019, gdp: 1}]", "Did you mean 'Ayr'"),
        ("deflate: {columns: gdp, index: yield, base: 2019}", "division by zero.*a.csv, row 2"),
    ],
)
def test_a_step_that_cannot_be_done_names_the_cause(made, steps, message):
    with pytest.raises(UserError, match=message):
        made(SOURCE + steps, a=TOWNS)


def test_rows_that_are_left_out_may_divide_by_zero(made):
    panel = made(SOURCE + "derive: {r: gdp / yield}\nwhere: [time >= 2019, id != 'Bth']", a=TOWNS)
    np.testing.assert_allclose(panel.frame["r"], [5, NAN, 4])
    assert "never 'Bth'" in panel.cautions[0]


@pytest.mark.parametrize(
    ("condition", "kept"), [("time >= 2020", [3]), ("year < 2020", [1, 2]), ("time <= 2019-06", [1])]
)
def test_months_are_compared_with_years_and_months(made, condition, kept):
    panel = made(f"{SOURCE}where: {condition}", a="town,year,x|Ayr,2019-06,1|Ayr,2019-12,2|Ayr,2020-01,3")
    assert list(panel.frame["x"]) == kept


def test_interpolation_is_that_of_pandas_within_each_place():
    rng = np.random.default_rng(0)
    wide = pd.DataFrame(rng.lognormal(size=(6, 30)), [2000, 2001, 2002, 2005, 2010, 2011]).add_prefix("Town ")
    wide = wide.mask(rng.random(wide.shape) < 0.4)
    table = wide.unstack().dropna().rename_axis(["town", "year"]).reset_index(name="x")
    recipe = {"sources": [{"path": table, "id": "town", "time": "year"}]}
    assert len(urbanlab.panel(recipe)) == len(table)
    for method, expected in {
        "interpolate": wide.interpolate("index", limit_area="inside"),
        "geometric": np.exp(np.log(wide).interpolate("index", limit_area="inside")),
    }.items():
        found = urbanlab.panel(recipe | {"fill": method}).set_index(["id", "time"])["x"]
        assert found.to_dict() == pytest.approx(expected.unstack().dropna().to_dict())


def test_a_flag_is_never_filled_with_a_half(made):
    a = "town,year,port|Ayr,2018,true|Ayr,2019,|Ayr,2020,true|Ayr,2021,|Ayr,2022,false"
    np.testing.assert_allclose(made(SOURCE + "fill: interpolate", a=a).frame["port"], [1, 1, 1, NAN, 0])


def test_each_filled_and_corrected_cell_is_listed(made, rows):
    panel = made(
        SOURCE
        + "corrections: [{id: ayr, time: 2019, x: missing}]\nfill: {x: interpolate, y: carry, z: zero}",
        a="town,year,x,y,z|Ayr,2018,1,5,|Ayr,2019,99,6,2|Ayr,2020,3,,4",
    )
    assert rows(panel.corrected) == [["Ayr", 2019, "x", 99, None, "a.csv, row 3"]]
    assert rows(panel.filled) == [
        ["Ayr", 2019, "x", 2, "interpolate"],
        ["Ayr", 2020, "y", 6, "carry"],
        ["Ayr", 2018, "z", 0, "zero"],
    ]
    assert rows(panel.coverage)[1] == ["x", 2019, 1, 1]


def test_deflation_by_a_level_and_by_a_chained_index(made):
    files = {
        "a": "town,year,gdp|Ayr,2018,100|Ayr,2019,110|Ayr,2020,115.5",
        "b": "year,level,rate|2018,200,103|2019,220,110|2020,231,105",
    }
    recipe = "sources: [{path: a.csv, id: town, time: year}, {path: b.csv, time: year}]\ndeflate: "
    for index in ("level", "rate, chained: true"):
        panel = made(recipe + f"{{columns: [gdp], base: 2019, index: {index}}}", **files)
        np.testing.assert_allclose(panel.frame["real_gdp"], 110)
    with pytest.raises(UserError, match="chained: true"):
        made(recipe + "{columns: [gdp], base: 2019, index: rate}")
