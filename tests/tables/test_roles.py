import numpy as np
import pandas as pd
import pytest

from tests.tables import own_tables
from urbanlab.core.errors import UserError
from urbanlab.tables.columns.target_leakage import find_target_leakage


def dataset(frame, **options):
    return own_tables.dataset(frame, **{"target": "gdp", "levels": 4} | options)


@pytest.mark.parametrize("name", ["town", "城市", "where"])
def test_the_place_column_of_a_panel_is_found_and_is_no_indicator(towns, name):
    found = dataset(towns.rename(columns={"town": name}))
    assert found.id_column == name
    assert name not in found.indicators
    assert len(set(found.groups)) == 80


def test_a_row_key_and_a_code_beside_the_name_are_left_out(towns):
    codes = pd.factorize(towns["town"])[0] + 1000
    found = dataset(towns.assign(key=towns["town"] + towns["year"].astype(str), city_code=codes))
    assert found.id_column == "town"
    assert list(found.indicators) == ["year", "people", "wage", "noise", "coast"]


def test_years_with_no_sign_of_the_places_stop_and_ask(towns):
    nameless = towns.drop(columns="town").sample(200, random_state=0)
    with pytest.raises(UserError, match=r"rows span years.*data\.id"):
        dataset(nameless)
    assert len(set(dataset(nameless, id=False).groups)) == 200


@pytest.mark.parametrize(
    ("place", "year"), [("citycode", "survey_year"), ("CityID", "Jahr"), ("GEOID10", "统计年度")]
)
def test_a_panel_is_known_by_its_years_whatever_they_are_called(towns, place, year):
    coded = towns.assign(town=pd.factorize(towns["town"])[0], id=range(240))
    assert dataset(coded.rename(columns={"town": place, "year": year})).id_column == place


def test_a_region_or_a_rank_is_not_taken_for_the_place(towns):
    extra = {"province_name": [f"P{n % 12}" for n in range(80)], "人口排名": np.arange(80) // 2}
    found = dataset(towns.head(80).assign(**extra))
    assert found.id_column == "town"
    assert set(extra) < set(found.indicators)


def test_a_stray_word_among_numbers_is_an_error_and_no_name(towns):
    with pytest.raises(UserError, match="column 'wage', row 1"):
        dataset(towns.head(80).assign(wage=["about 5", *towns["wage"][1:80].astype(str)]))


def test_one_place_under_two_names_or_in_two_rows_stays_together(towns):
    later = towns["year"] == 2020
    upper = towns.assign(town=towns["town"].mask(later, towns["town"].str.upper()))
    renamed = towns.assign(town=towns["town"].mask(later, towns["town"] + "市"), code=list(range(80)) * 3)
    copies = pd.concat([towns.head(80)] * 2).drop(columns="town")
    for frame, id_column in ((upper, "town"), (renamed, "town"), (copies, None)):
        found = dataset(frame, id=id_column)
        assert len(set(found.groups)) == 80
        assert "code" not in found.indicators


@pytest.mark.parametrize("cut", [pd.cut, pd.qcut])
def test_the_number_that_the_levels_were_cut_from_is_found(cut):
    tables = [pd.DataFrame({"x": np.random.default_rng(seed).lognormal(size=120)}) for seed in range(20)]
    found = [
        find_target_leakage(table, cut(table["x"], 10, labels=False).to_numpy(float), True)
        for table in tables
    ]
    assert found.count(["x"]) >= 19


def test_a_copy_with_a_typo_and_a_yearly_rank_are_found(towns):
    disguised = {"copy": towns["gdp"].mask(towns.index == 3, 0), "rank": towns.groupby("year")["gdp"].rank()}
    frame = towns[["wage"]].assign(**disguised)
    assert find_target_leakage(frame, towns["gdp"].to_numpy(), True, towns["year"].to_numpy()) == list(
        disguised
    )


def test_levels_are_those_of_pandas(towns):
    gdp = towns["gdp"]
    assert list(dataset(towns).target.codes) == list(pd.qcut(gdp, 4, labels=False))
    assert list(dataset(towns, binning="width").target.codes) == list(pd.cut(gdp, 4, labels=False))
    assert list(dataset(towns, binning="log").target.codes) == list(pd.cut(np.log(gdp), 4, labels=False))


def test_whole_numbers_are_levels_in_numeric_order_and_the_run_says_so(towns):
    found = dataset(towns.assign(gdp=np.tile([10, 2, 1], 80)), levels=None)
    assert (found.target.classes, found.target.ordered) == (("1", "2", "10"), True)
    assert any("data.ordered=false" in note for note in found.notes)


def test_text_has_an_order_only_when_it_is_listed(towns):
    words = towns.assign(gdp=np.tile(["low", "mid", "high"], 80))
    assert not dataset(words, levels=None).target.ordered
    listed = dataset(words, levels=None, ordered=["low", "mid", "high"]).target
    assert (listed.classes, listed.ordered) == (("low", "mid", "high"), True)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"target": "gpd"}, "Did you mean 'gdp'"),
        ({"gdp": 1}, {"levels": None}, "column 'gdp'.*only one class"),
        ({"wage": [np.inf, *range(239)]}, {}, "column 'wage', row"),
        ({"gdp": np.arange(240.0)}, {"binning": "log"}, "above zero"),
        ({"town": [None, *"abc" * 79, "a", "b"]}, {"id": "town"}, "column 'town', row .*missing"),
    ],
)
def test_bad_tables_name_the_column_and_the_cause(towns, change, options, message):
    with pytest.raises(UserError, match=message):
        dataset(towns.assign(**change), **options)


def test_the_target_in_disguise_is_found_and_honest_indicators_are_not(towns):
    gdp = towns["gdp"]
    disguised = {
        "in_thousands": (gdp / 1000).round(1),
        "rank": gdp.rank(ascending=False),
        "tier": pd.qcut(gdp, 3, labels=["small", "big", "huge"]).astype(str),
        "with_gaps": np.log(gdp).mask(towns.index % 7 == 0),
    }
    honest = {"product": towns["people"] * towns["wage"], "capital": (gdp == gdp.max()) * 1.0}
    indicators = towns[["people", "wage", "noise", "coast"]].assign(**disguised, **honest)
    for target in (gdp, pd.qcut(gdp, 6, labels=False)):
        assert find_target_leakage(indicators, target.to_numpy(float), ordered=True) == list(disguised)


def test_classes_that_are_merely_far_apart_are_no_disguise():
    classes = np.repeat([0.0, 1.0, 2.0], 50)
    blobs = pd.DataFrame({"x": 20 * classes + np.random.default_rng(0).normal(size=150)})
    assert find_target_leakage(blobs, classes, ordered=False) == []
