import contextlib

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from urbanlab.core.errors import UserError
from urbanlab.tables.indicators.places import read_places
from urbanlab.tables.indicators.system import Indicator, IndicatorSystem, read_system
from urbanlab.tables.reading.table import Table

SYSTEM = IndicatorSystem(
    (Indicator("合计", "economy", weight=0.25), Indicator("NO", "air", False, standards=(35, 75.5, 1000))),
    id="city",
)
YAML = """id: city
indicators:
  合计: {group: economy, weight: 0.25}
  NO: {group: air, direction: Cost, standards: [035, 75.5, 1e3]}  # 一氧化氮的浓度，越低越好
"""


def written(folder, name, text, encoding="utf-8"):
    (folder / name).write_text(text, encoding=encoding)
    return folder / name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_yaml_keeps_names_and_numbers_as_typed(tmp_path, encoding):
    assert read_system(written(tmp_path, "system.yaml", YAML, encoding)) == SYSTEM


@pytest.mark.parametrize(
    ("header", "limits"),
    [
        ("standards", '"35, 75.5, 1,000"'),
        ("standards", '"35,75.5,1000"'),
        ("standards", "35; 75.5; 1000"),
        ("standard 1,standard 2,standard 3", "35,75.5,1000"),
    ],
)
def test_a_sheet_gives_the_same_system(tmp_path, header, limits):
    empty = "," * header.count(",")
    rows = f"city,,id,,{empty}\n合计,economy,,0.25,{empty}\nNO,air,cost,,{limits}\n"
    assert (
        read_system(written(tmp_path, "s.csv", f"Indicator,group,direction,weight,{header}\n{rows}"))
        == SYSTEM
    )


def test_a_list_of_names_takes_the_defaults():
    system = read_system({"indicators": ["a", {"b": {"direction": "cost"}}]})
    assert system.indicators == (Indicator("a"), Indicator("b", benefit=False))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must hold"),
        ("id: city", "names no indicators"),
        ("indicator: [a]", "Did you mean 'indicators'"),
        ("indicators: {a: {directon: cost}}", "indicator 'a'.*Did you mean 'direction'"),
        ("indicators: {a: {direction: kost}}", "Did you mean 'cost'"),
        ("indicators: {a: cost}", "direction: cost"),
        ("indicators:\n  a:\n  a:", "line 3.*'a' is given twice"),
        ("indicators: [a, A]", "'A' is already named"),
        ("id: a\nindicators: [a]", "already named as the id"),
        ("indicators: {a: {weight: -1}}", "negative"),
        ("indicators: {a: {weight: nan}}", "not a finite number"),
        ("indicators: {a: {weight: 0}}", "every weight is 0"),
        ("indicators: {a: {weight: 2}, b: }", "no share for b"),
        ("indicators: {a: {standards: [1, 2]}}", "out of order.*benefit fall"),
        ("indicators: {a: {standards: [2, 1]}, b: {standards: [1]}}", "'a' has 2, 'b' has 1"),
        ("indicators: {a: {direction: 0}}", "unknown direction"),
        ("indicators:\n  a:\n    direction: -", "needs quotes"),
        ("indicators: {a: {best: [9, 6]}}", "rising range"),
        ("indicators: {a: {direction: range}}", "rising range"),
        ("indicators: {a: {best: 7, direction: cost}}", "takes no direction"),
        ("groups: {econmy: 1}\nindicators: {a: {group: economy}}", "Did you mean 'economy'"),
        ("groups: {g: 1}\nindicators: {a: {group: g}, b: {group: h}}", "none for h"),
        ("groups: {g: 0}\nindicators: {a: {group: g}}", "every group's weight is 0"),
        ("indicators: {a: [", "not valid YAML"),
        ("indicators: !!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
)
def test_a_wrong_system_is_explained(tmp_path, text, message):
    with pytest.raises(UserError, match=f"system.yaml.*{message}"):
        read_system(written(tmp_path, "system.yaml", text))


def test_a_misspelt_column_of_a_sheet_is_not_ignored(tmp_path):
    with pytest.raises(UserError, match="Did you mean 'weight'"):
        read_system(
            written(tmp_path, "system.csv", "indicator,direction,wieght\npm25,cost,2\ngdp,benefit,1\n")
        )


WORDS = st.sampled_from(
    ["id", "time", "indicators", "group", "direction", "weight", "standards", "cost", "a", "groups", "best"]
)
ANYTHING = st.recursive(
    WORDS | st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)


@given(ANYTHING, st.binary(max_size=12))
def test_any_content_is_a_system_or_a_user_error(tmp_path_factory, content, noise):
    path = tmp_path_factory.getbasetemp() / "fuzzed.yaml"
    for source in (content, {"indicators": content}, {"indicators": {"a": content}}):
        for tail in (b"", noise):
            path.write_bytes(yaml.safe_dump(source).encode() + tail)
            with contextlib.suppress(UserError):
                assert read_system(path).indicators


def places_of(columns, **roles):
    return read_places(Table.of(pd.DataFrame(columns)), read_system({"indicators": ["x"], **roles}))


def test_a_gap_takes_the_median_of_its_year_or_else_of_all_years():
    columns = {"c": list("abcdaba"), "y": [1, 1, 1, 1, 2, 2, 3], "x": [1, 2, 9, None, 20, None, None]}
    places = places_of(columns, id="c", time="y").filled()
    np.testing.assert_array_equal(places.values[:, 0], [1, 2, 9, 2, 20, 20, 5.5])


def test_a_gap_in_a_series_lies_on_the_line_between_its_neighbours_in_time():
    columns = {"c": list("aaaaabb"), "y": [2004, 2000, 2001, 1990, 2010, 2000, 2001]}
    places = places_of(columns | {"x": [50, 10, None, None, None, None, None]}, id="c", time="y")
    np.testing.assert_array_equal(places.interpolated().values[:, 0], [50, 10, 20, 10, 50, np.nan, np.nan])


def test_spellings_of_an_id_are_one_place_unless_they_share_a_period():
    columns = {"c": ["Ayr", "AYR", "Ayr", "01", "1"], "y": [2000, 2001, 2002, 2000, 2000], "x": range(5)}
    places = places_of(columns, id="c", time="y")
    assert places.keys["id"].tolist() == ["Ayr", "Ayr", "Ayr", "01", "1"]
    assert "'AYR' as 'Ayr'" in places.notes[-1]


def test_without_an_id_the_first_text_column_is_used_and_named():
    places = places_of({"r": ["n", "n"], "town": ["a", "b"], "x": [1, 2]}, region="r")
    assert places.keys["id"].tolist() == ["a", "b"]
    assert "'town'" in places.notes[-1]


@pytest.mark.parametrize(
    ("columns", "roles", "message"),
    [
        ({"c": ["a", "a "], "x": [1, 2]}, {"id": "c"}, "'a' is repeated, in rows"),
        ({"c": ["a", "a"], "y": [2020, 2020], "x": [1, 2]}, {"id": "c", "time": "y"}, "repeated within 2020"),
        ({"c": ["a", None], "x": [1, 2]}, {"id": "c"}, "'c': has no value in row"),
        ({"city": ["a", "b"], "x": [1, 2]}, {"id": "cty"}, "Did you mean 'city'"),
        ({"c": ["a", "b"], "x": [1, np.inf]}, {"id": "c"}, "finite"),
        ({"c": ["a", "b"], "x": [np.nan, np.nan]}, {"id": "c"}, "has a value for x"),
        ({"x": [1, 2]}, {}, "which column names the places"),
    ],
)
def test_a_table_that_does_not_fit_is_explained(columns, roles, message):
    with pytest.raises(UserError, match=message):
        places_of(columns, **roles).filled()


def test_two_spellings_of_one_column_are_an_error():
    with pytest.raises(UserError, match="already named"):
        read_system({"indicators": ["pm25", "PM 25"]})


def test_a_sheet_may_end_in_the_total_of_its_weights(tmp_path):
    rows = (
        "indicator,direction,weight",
        "gdp,Ｂｅｎｅｆｉｔ,50%",
        "pm25,cost,30%",
        "Total area,benefit,20%",
        "合计,,100%",
    )
    (tmp_path / "s.csv").write_text("\n".join(rows), "utf-8")
    assert read_system(tmp_path / "s.csv").names == ["gdp", "pm25", "Total area"]


def test_a_last_indicator_that_weighs_as_much_as_the_others_is_no_total(tmp_path):
    rows = "indicator,direction,weight\ncity,id,\npm25,cost,0.25\nso2,cost,0.25\ngdp,,0.5\n"
    assert read_system(written(tmp_path, "s.csv", rows)).names == ["pm25", "so2", "gdp"]


@pytest.mark.parametrize(
    "pair",
    [
        "1 -1",
        "+1 −1",
        "+ -",
        "＋ －",
        "Max MIN",
        "positive negative",
        "正向 负向",
        "正向指标 逆向指标",
        "正(+) 负(-)",
    ],
)
@pytest.mark.parametrize("header", ["indicator,direction", "指标,属性"])
def test_directions_are_understood_as_people_write_them(tmp_path, header, pair):
    more, less = pair.split()
    sheet = written(tmp_path, "s.csv", f"{header}\ngdp,{more}\npm25,{less}\n")
    assert read_system(sheet).benefit.tolist() == [True, False]


def test_a_dash_is_a_cost_only_among_directions_and_a_group_has_one_spelling(tmp_path):
    rows = "indicator,group,direction,weight,limit 1\ngdp,Air,+,0.4,-\npm25,air,-,-,35\nso2,AIR,-,n/a,20\n"
    assert read_system(written(tmp_path, "s.csv", rows)).indicators == (
        Indicator("gdp", "Air", weight=0.4),
        Indicator("pm25", "Air", False, standards=(35,)),
        Indicator("so2", "Air", False, standards=(20,)),
    )


def test_a_sheet_gives_ranges_and_the_weights_of_groups(tmp_path):
    rows = "indicator,group,best,group weight\nph,water,6.5-8.5,2\nt,water,-5 to -1,\nratio,people,100,1\n"
    system = read_system(written(tmp_path, "s.csv", rows))
    assert [each.best for each in system.indicators] == [(6.5, 8.5), (-5, -1), (100, 100)]
    assert system.group_weights == {"water": 2, "people": 1}


@pytest.mark.parametrize("value", ["!!timestamp gdp", "!!bool maybe", "[" * 2000 + "]" * 2000], ids=range(3))
def test_what_fuzzing_found_is_an_error_that_names_the_file(tmp_path, value):
    (tmp_path / "s.yaml").write_text(f"indicators: {value}")
    with pytest.raises(UserError, match=r"s\.yaml: is not a YAML text"):
        read_system(tmp_path / "s.yaml")
