import numpy as np
import pandas as pd
import pytest

from urbanlab.core.errors import UserError
from urbanlab.core.settings import defaults
from urbanlab.runs.catalogue import build_data
from urbanlab.tables.disguises import find_disguises


def dataset(frame, **options):
    settings = defaults("data", "table") | {"path": frame, "target": "gdp", "levels": 4} | options
    return build_data(settings, defaults("split", "holdout")).dataset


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


def test_a_panel_whose_places_are_unnamed_numbers_stops_and_asks(towns):
    numbered = towns.assign(town=pd.factorize(towns["town"])[0]).rename(columns={"town": "n"})
    with pytest.raises(UserError, match=r"'n' may name places.*data\.id"):
        dataset(numbered)
    assert len(set(dataset(numbered, id="n").groups)) == 80
    assert len(set(dataset(numbered, id=False).groups)) == 240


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
        ({"wage": np.inf}, {}, "column 'wage', row"),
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
        assert find_disguises(indicators, target.to_numpy(float), ordered=True) == list(disguised)


def test_classes_that_are_merely_far_apart_are_no_disguise():
    classes = np.repeat([0.0, 1.0, 2.0], 50)
    blobs = pd.DataFrame({"x": 20 * classes + np.random.default_rng(0).normal(size=150)})
    assert find_disguises(blobs, classes, ordered=False) == []
