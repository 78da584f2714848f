import numpy as np
import pandas as pd
import pytest

import urbanlab
from urbanlab import UserError

A = "{path: a.csv, id: town, time: year}"
B = "{path: b.csv, id: town, time: year}"


def test_the_join_is_the_outer_merge_of_pandas():
    rng = np.random.default_rng(0)
    cells = pd.MultiIndex.from_product(
        [[f"Town {n}" for n in range(40)], range(2000, 2008)], names=["id", "time"]
    )
    tables = [cells.to_frame(index=False).assign(**{name: rng.normal(size=320)}) for name in "xyz"]
    tables = [table.sample(200, random_state=at) for at, table in enumerate(tables)]
    expected = tables[0].merge(tables[1], how="outer").merge(tables[2], how="outer")
    tables[1]["id"] = tables[1]["id"].str.upper()
    found = urbanlab.panel({"sources": [{"path": table, "id": "id", "time": "time"} for table in tables]})
    pd.testing.assert_frame_equal(found.sort_values(["id", "time"], ignore_index=True), expected)


def test_every_shape_of_source(made, rows):
    panel = made(
        """
sources:
  - {path: one.csv, id: 城市, time: 2017, columns: {gdp: 产值}}
  - {path: two.csv, id: 1, time: 2018, columns: {gdp: 2}, scale: {gdp: 10}}
  - {path: wide.csv, id: city, years: so2}
  - {path: long.csv, id: area, time: year, pivot: {names: measure, values: value}, columns: {jobs: job}}
  - {path: fixed.csv, id: name}
  - {path: nation.csv, time: year}
  - {path: provinces.csv, id: province, by: region, time: year}
""",
        one="城市,产值|七台河,10|吉林,20",
        two="city,gdp|吉林市,3|七台河市,4",
        wide="city,2017年,2018年|七台河市,1,2|吉林市,5,",
        long="area,year,measure,value|吉林,2017,jobs,7|吉林,2017,parks,8|吉林,2018,Jobs,9",
        fixed="name,region|七台河市,黑龙江省|吉林市,吉林省|延边州,吉林省",
        nation="year,cpi|2016,90|2017,100|2018,102",
        provinces="province,year,rate|吉林,2017,5|吉林,2018,6|黑龙江,2018,7",
    )
    assert list(panel.frame) == ["id", "time", "gdp", "so2", "jobs", "region", "cpi", "rate"]
    assert rows(panel.frame) == [
        ["七台河", 2017, 10, 1, None, "黑龙江省", 100, None],
        ["七台河", 2018, 40, 2, None, "黑龙江省", 102, 7],
        ["吉林", 2017, 20, 5, 7, "吉林省", 100, 5],
        ["吉林", 2018, 30, None, 9, "吉林省", 102, 6],
    ]
    assert list(panel.unmatched["id"]) == ["七台河", "延边州"]
    assert ["two.csv", "吉林市", "吉林"] in rows(panel.respelled)


def test_files_are_stacked_by_the_year_in_their_names(made, rows):
    recipe = "sources: [{path: 'gdp_*.csv', id: town, time: filename}]"
    panel = made(recipe, gdp_2019="town,gdp|Ayr,1|Bath,5", gdp_2020="town,gdp|Bath,6|Ayr,2")
    assert rows(panel.frame) == [["Ayr", 2019, 1], ["Ayr", 2020, 2], ["Bath", 2019, 5], ["Bath", 2020, 6]]


def test_a_source_with_no_time_sets_the_places_only_if_it_comes_first(made):
    fixed, files = (
        "{path: b.csv, id: town}",
        {"a": "town,year,x|Ayr,2019,1|Ayr,2020,2", "b": "town,y|Ayr,3|Ely,4"},
    )
    assert list(made(f"sources: [{A}, {fixed}]", **files).frame["y"]) == [3, 3]
    assert list(made(f"sources: [{fixed}, {A}]").frame["y"]) == [3, 3, 4, 4]


def test_positions_are_those_of_the_sheet(made, rows):
    panel = made(
        "sources: [{path: a.csv, id: 2, columns: {y: 4}}]", a=",town,x,y|0,Ayr,5,7|1,Ely,6,9|2,Rye,4,1"
    )
    assert rows(panel.frame) == [["Ayr", 7], ["Ely", 9], ["Rye", 1]]


def test_sources_of_different_years_are_named(made):
    panel = made(
        f"sources: [{A}, {B}]\nderive: {{z: x / y}}", a="town,year,x|Ayr,2017,1", b="town,year,y|Ayr,2020,2"
    )
    assert "No row has a value for z" in panel.cautions[0]
    assert "No period has both x and y" in panel.cautions[1]


def test_years_in_the_names_of_columns(made, rows):
    panel = made(
        "sources: [{path: a.csv, id: town, years: {people: pop, urban: pop_urban}, columns: [coast]}]",
        a="town,coast,pop_2010,pop_2020,pop_urban_2010,pop_urban_2020|Ayr,yes,5,6,1,2|Bath,no,7,9,3,4",
    )
    assert rows(panel.frame)[:2] == [["Ayr", 2010, 5, 1, "yes"], ["Ayr", 2020, 6, 2, "yes"]]


def test_measures_down_and_years_across(made, rows):
    panel = made(
        """sources: [{path: a.csv, id: geo, years: value, pivot: {names: item}, where: sex == "T"}]""",
        a="sex,item,geo,2020,2021|T,pop,NO,1,2|M,pop,NO,8,8|T,jobs,NO,3,4|T,pop,SE,5,6",
    )
    assert rows(panel.frame) == [
        ["NO", 2020, 1, 3],
        ["NO", 2021, 2, 4],
        ["SE", 2020, 5, None],
        ["SE", 2021, 6, None],
    ]


@pytest.mark.parametrize(
    ("first", "second", "times"),
    [
        (("2019", "2020"), ("2019年", "2020年"), [2019, 2020]),
        (("2019", "2020"), ("2019-12-31", "2020-12-31"), [2019, 2020]),
        (("2019", "2020"), ("2019 [YR2019]", "2020p"), [2019, 2020]),
        (("2020-05", "2020-09"), ("May 2020", "2020 September"), ["2020-05", "2020-09"]),
        (("1999", "2000"), ("99", "00"), [1999, 2000]),
        (("2019Q4", "2020Q1"), ("Q4 2019", "2020-Q1"), ["2019Q4", "2020Q1"]),
        (("2011-12", "2012-01"), ("2011M12", "201201"), ["2011-12", "2012-01"]),
        (("2011-12", "2012-13"), ("2011/2012", "2012 - 2013"), ["2011-2012", "2012-2013"]),
        (("wave 2", "wave 10"), ("wave 2", "wave 10"), ["wave 2", "wave 10"]),
    ],
)
def test_periods_match_however_they_are_written(made, rows, first, second, times):
    a, b = "town,year,x|Ayr,{1},2|Ayr,{0},1".format(*first), "town,year,y|Ayr,{},3|Ayr,{},4".format(*second)
    panel = made(f"sources: [{A}, {B}]", a=a, b=b)
    assert rows(panel.frame) == [["Ayr", times[0], 1, 3], ["Ayr", times[1], 2, 4]]


def test_a_near_match_is_proposed_and_made_only_on_request(made, rows):
    files = {"a": "town,year,x|Hangzhou,2020,1|Hefei,2020,2", "b": "town,year,y|Hangzou,2020,3|Hefei,2020,4"}
    panel = made(f"sources: [{A}, {B}]", **files)
    assert rows(panel.unmatched) == [
        ["Hangzhou", "a.csv", "b.csv", "Hangzou"],
        ["Hangzou", "b.csv", "a.csv", "Hangzhou"],
    ]
    panel = made(f"sources: [{A}, {B}]\nplaces: {{Hangzou: Hangzhou, Nowhere: Hefei}}", **files)
    assert rows(panel.frame) == [["Hangzhou", 2020, 1, 3], ["Hefei", 2020, 2, 4]]
    assert "Nowhere" in panel.cautions[0]


def test_a_name_that_changes_within_a_source(made):
    a = "town,year,x|七台河,2009,1|七台河市,2010,2|襄樊市,2009,3|襄阳市,2010,4|朝阳,2009,5|朝阳市,2009,6"
    panel = made(f"sources: [{A}]", a=a)
    assert list(panel.frame["id"]) == ["七台河", "七台河", "襄樊市", "襄阳市", "朝阳", "朝阳市"]
    assert ("襄樊市", "襄阳市") in zip(panel.unmatched["id"], panel.unmatched["perhaps"], strict=True)


def test_two_places_with_one_name_stay_apart(made, rows):
    panel = made(
        "sources: [{path: a.csv, id: code, aliases: name, columns: [x]}, {path: b.csv, id: name}]",
        a="code,name,x|01,Fuzhou,1|02,Fuzhou,2|03,Hefei,3",
        b="name,y|Fuzhou,8|hefei,9",
    )
    assert rows(panel.frame) == [["01", 1, None], ["02", 2, None], ["03", 3, 9], ["Fuzhou", None, 8]]
    assert panel.unmatched["perhaps"].iloc[0] == "01, 02"
    panel = made(
        "sources: [{path: a.csv, id: [state, county]}, {path: b.csv, id: [state, county]}]",
        a="state,county,x|Ohio,Adams,1|Iowa,Adams,2",
        b="state,county,y|IOWA,Adams County,4|OHIO,Adams County,3",
    )
    assert rows(panel.frame) == [["Ohio / Adams", 1, 3], ["Iowa / Adams", 2, 4]]


TWO = """sources:
  - {path: a.csv, id: town, time: 2010, columns: [x]}
  - {path: b.csv, id: town, time: %s, columns: [y]}"""
OREGON = "%s,town,x|Oregon,Portland,1|Oregon,Bend,2|Oregon,Salem,3"


@pytest.mark.parametrize(
    ("header", "year", "other"),
    [
        ("state", 2020, "State name,town,y|Maine,Portland,1|OREGON,Bend,2|Oregon,Salem,3"),
        ("state", 2020, "state,town,y|Maine,Portland,1|Maine,Bangor,2|Maine,Augusta,3"),
        ("canton", 2010, "canton,town,y|Maine,Portland,1|Oregon,Bend,2|Oregon,Salem,3"),
    ],
)
def test_namesakes_in_different_sources_are_not_merged(made, header, year, other):
    with pytest.raises(UserError, match=r"Portland is Oregon in a\.csv, row 2, but Maine in b\.csv, row 2"):
        made(TWO % year, a=OREGON % header, b=other)
    assert len(made(f"{TWO % year}\nmay_differ: [{header}]").frame) >= 3


@pytest.mark.parametrize(
    ("header", "other"),
    [
        ("state", "state,town,y|OR,Portland,1|OR,Bend,2|OR,Salem,3"),
        ("rival", "rival,town,y|Maine,Portland,1|Oregon,Bend,2|Oregon,Salem,3"),
    ],
)
def test_other_codes_and_changes_over_time_are_no_namesakes(made, header, other):
    assert made(TWO % 2020, a=OREGON % header, b=other).frame["id"].nunique() == 3


def test_the_period_may_stand_in_two_columns(made):
    recipe = "sources: [{path: a.csv, id: town, time: [year, quarter]}]"
    assert list(made(recipe, a="town,year,quarter,x|Ayr,2020,1,5|Ayr,2019,4,6").frame["time"]) == [
        "2019Q4",
        "2020Q1",
    ]


def test_a_bare_name_does_not_bridge_two_places(made, rows):
    sources = ", ".join(f"{{path: {name}.csv, id: town}}" for name in "abc")
    panel = made(
        f"sources: [{sources}]",
        a="town,x|朝阳,1|大连,2",
        b="town,y|朝阳市,3|大连,4",
        c="town,z|朝阳区,5|大连,6",
    )
    assert rows(panel.frame) == [["朝阳", 1, 3, None], ["大连", 2, 4, 6], ["朝阳区", None, None, 5]]


def test_revised_figures_need_a_choice_and_are_listed(made, rows):
    files = {"a": "town,year,x|Ayr,2019,1|Ayr,2020,2", "b": "town,year,x|Ayr,2019,1|Ayr,2020,3|Ayr,2021,4"}
    with pytest.raises(UserError, match=r"Ayr in 2020 is repeated.* a.csv, row 3, but .* b.csv, row 3"):
        made(f"sources: [{A}, {B}]", **files)
    assert list(made(f"sources: [{A}, {B}]\noverlap: first").frame["x"]) == [1, 2, 4]
    panel = made(f"sources: [{A}, {B}]\noverlap: last")
    assert list(panel.frame["x"]) == [1, 3, 4]
    assert rows(panel.overlaps) == [["Ayr", 2020, "x", 3, 2, "a.csv, row 3"]]


def test_regions_with_the_same_columns_are_stacked(made):
    panel = made(
        f"sources: [{A}, {B}]", a="town,year,x|Ayr,2020,1|Oban,2020,3", b="town,year,x|Bath,2020,2|Ely,2020,4"
    )
    assert list(panel.frame["x"]) == [1, 3, 2, 4]


@pytest.mark.parametrize(
    ("recipe", "b", "message"),
    [
        (
            f"sources: [{B}]",
            "town,year,y|Ayr,2020,1|Ely,2020,1|AYR,2020,2",
            r"b.csv, rows 2, 4: .*'Ayr' is repeated in 2020",
        ),
        (f"sources: [{B}]", "state,town,year,y|Ohio,Ayr,2020,1|Iowa,Ayr,2020,2", r"id: \[state, town\]"),
        ("sources: [{path: b.csv, id: town}]", "town,year,y|Ayr,2019,1|Ayr,2020,2", "add time: year"),
        (
            f"sources: [{A}, {B}]",
            "town,year,y|Lyon,2020,1|Metz,2020,2",
            r"b.csv has no place in common with a.csv.*'Lyon' \(row 2\)",
        ),
        (f"sources: [{A}, {B}]", "town,en,year,y|艾尔,Ayr,2020,1|巴斯,Bath,2020,2", "give it id: en"),
        (
            f"sources: [{A}, {B}]",
            "town,year,y|Ayr,2020Q1,1|Ayr,2020Q2,1",
            "b.csv has quarters.*a.csv has years",
        ),
        (
            f"sources: [{B}]",
            "town,year,y|Ayr,2020,1|Ely,,7|Oban,2020,2",
            "b.csv, column 'year': has no value in row 3",
        ),
        ("sources: [{path: a.csv, id: town, columns: {x: gpd}}]", "", "a.csv: unknown column 'gpd'"),
        ("sources: [{path: a.csv, id: 9}]", "", r"unknown column 9. It has 1 \(town\)"),
        (
            "sources: [{path: a.csv, id: town, colums: [x]}]",
            "",
            "source 1: unknown key 'colums'. Did you mean 'columns'",
        ),
        (f"sources: [{B}]", "town,year|Ayr,2020|Ely,2020", "no column beside"),
        (f"sources: [{A}]\nplaces: {{Ayr: Bath}}", "", "make one place of Ayr, Bath"),
        ("sources: [{path: a.csv}]", "", "needs id"),
        ("sources: [{path: c.csv, id: town}]", "", "c.csv"),
        (f"sources: [{A}]\nfill: yes please", "", "fill: unknown value"),
        (f"sources: [{A}]\nderive: {{z: max(x, 1)}}", "", "quotes around text that holds a comma"),
        (f"sources: [{A}]\nwhere: x > 1\nwhere: x > 0", "", "line 3: 'where' is given twice"),
        ("sources: [{path: a.csv", "", "panel.yaml, line 1"),
        ("town,year\nAyr,2020", "", "not a recipe"),
    ],
)
def test_bad_input_is_named(made, recipe, b, message):
    with pytest.raises(UserError, match=message):
        made(recipe, a="town,year,x|Ayr,2020,1|Bath,2020,2", b=b)


def test_yaml_does_not_reinterpret_names(made, rows):
    recipe = "sources: [{path: a.csv, id: code, columns: {no: NO, on: 3}}]\nplaces: {01001: 01002}"
    panel = made(recipe, a="code,NO,x|01001,5,1|01003,6,2")
    assert (list(panel.frame), rows(panel.frame)[0]) == (["id", "no", "on"], ["01002", 5, 1])


def test_a_category_has_one_spelling(made):
    panel = made("sources: [{path: a.csv, id: town}]", a="town,kind,x|A,port,1|B,PORT,2|C,port,3|D,port,7")
    assert set(panel.frame["kind"]) == {"port"}
    assert "'PORT' as 'port'" in panel.cautions[0]


@pytest.mark.parametrize(
    ("written", "labels"),
    [
        ("2020-S1,2019-S2", ["2019S2", "2020S1"]),
        ("2021-W01,2020-W53", ["2020-W53", "2021-W01"]),
        ("2020年第一季度,2019年第四季度", ["2019Q4", "2020Q1"]),
    ],
)
def test_publishers_periods_across_the_columns(made, written, labels):
    recipe = "sources: [{path: a.csv, id: geo, years: x}]\nderive: {rise: diff(x)}"
    frame = made(recipe, a=f"geo,{written}|AT,5.5,4|BE,7,3").frame
    assert (frame["time"][:2].tolist(), frame["rise"][1]) == (labels, 1.5)
