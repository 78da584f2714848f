import logging

import numpy as np
import pandas as pd
import pytest

from tests.tables.own_tables import dataset, panel
from urbanlab.core.errors import UserError
from urbanlab.tables.columns.near_copies import exact_copies, near_copies
from urbanlab.tables.splits import SplitPlan, make_splits

MONTHS = np.array(["", "janv", "févr", "mars", "avr", "mai", "juin", "juil", "août"])
FORMS = {
    "numbers": lambda f: f,
    "words": lambda f: f.assign(ort="Ort " + f["ort"].astype(str), t=MONTHS[f["t"]]),
    "random ids": lambda f: f.assign(ort=np.random.default_rng(0).permutation(10**5)[f["ort"]]),
    "no period": lambda f: f.drop(columns="t"),
    "serial beside": lambda f: f.assign(zeile=np.arange(len(f))),
    "row key beside": lambda f: f.assign(key=[f"r{n}" for n in range(len(f))]),
    "two period columns": lambda f: f.assign(t=(f["t"] - 1) // 4, q=(f["t"] - 1) % 4),
    "joined key": lambda f: f.assign(ort="A" + f["ort"].astype(str) + "/" + MONTHS[f["t"]]).drop(columns="t"),
    "numeric key": lambda f: f.assign(ort=(f["ort"] + 100) * 10_000 + 2000 + f["t"]).drop(columns="t"),
    "a number as target": lambda f: f.assign(y=np.sin(f["ort"] ** 2) + 0.3 * np.sin(np.arange(len(f)) ** 2)),
}


def same_groups(found, places):
    return len(set(found)) == len(set(places)) == len(set(zip(found, places, strict=True)))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("noise", "share"), [(0.15, 1), (1.0, 0.6)])
def test_the_places_of_a_panel_are_found_whatever_its_columns(form, noise, share):
    frame = panel(noise=noise).sample(frac=share, random_state=0)
    assert same_groups(dataset(FORMS[form](frame)).groups, frame["ort"])


@pytest.mark.parametrize("order", ["ort", "t"])
def test_the_order_of_rows_shows_the_places_of_a_noisy_panel_with_no_id(order):
    frame = panel(noise=0.8).sort_values(order, kind="stable")
    assert same_groups(dataset(frame.drop(columns="ort")).groups, frame["ort"])


def test_a_panel_of_too_few_places_is_refused():
    frame = panel(places=6, periods=40)
    with pytest.raises(UserError, match="too few places, 6"):
        make_splits(dataset(frame), SplitPlan("holdout", 0, 0.1, 0.2))


def test_a_grid_has_its_places_though_their_rows_have_nothing_in_common():
    rng = np.random.default_rng(0)
    keys = pd.MultiIndex.from_product([["A"], ["F", "M", "T"], [f"DE{n}" for n in range(11, 31)]])
    frame = keys.to_frame(index=False, name=["freq", "sex", "geo"])
    found = dataset(frame.assign(x=rng.random(60), y=rng.random(60)))
    assert (found.id_column, len(set(found.groups))) == ("geo", 20)


@pytest.mark.parametrize(("periods", "noise", "gaps"), [(2, 0, 0), (2, 0.05, 0), (3, 0.1, 0.03), (8, 0.2, 0)])
@pytest.mark.parametrize("id_column", [None, "nr"])
def test_near_copies_score_chance_behind_a_serial_id(periods, noise, gaps, id_column):
    from sklearn.neighbors import KNeighborsClassifier

    frame = panel(400 // periods, periods, noise).sample(frac=1, random_state=0).drop(columns=["ort", "t"])
    columns = frame.columns.drop("y")
    frame[columns] = frame[columns].mask(np.random.default_rng(0).random((len(frame), 10)) < gaps)
    found = dataset(frame.assign(nr=np.arange(len(frame)) + 1), id=id_column)
    assert "nr" not in found.indicators
    x, y = found.indicators.fillna(0).to_numpy(), found.target.codes
    right = [
        KNeighborsClassifier(1).fit(x[each.train], y[each.train]).score(x[each.test], y[each.test])
        for each in make_splits(found, SplitPlan("kfold", 0, 0, folds=5))
    ]
    assert np.mean(right) < 0.5


def test_near_copies_are_found_in_a_table_too_large_to_compare_all_rows():
    frame = panel(places=1000, periods=4, noise=0.05)
    found = near_copies(frame.filter(like="x"))
    assert (pd.Series(found).groupby(frame["ort"]).nunique() == 1).mean() > 0.98
    assert len(set(found)) > 980


@pytest.mark.parametrize("columns", [3, 6, 40])
def test_distinct_places_are_not_merged(columns):
    rng = np.random.default_rng(columns)
    normal = rng.normal(size=(300, columns))
    for values in (normal, np.exp(0.2 * normal + rng.normal(size=(300, 1))), (2 * normal).round()):
        assert len(set(near_copies(pd.DataFrame(values)))) == 300
    assert len(set(exact_copies(pd.DataFrame(rng.integers(4, size=(300, 4)))))) == 300


def test_regions_and_well_separated_classes_are_not_places():
    cities = panel(places=30, periods=10, noise=1.0).drop(columns="t")
    named = cities.assign(ort="Land " + cities["ort"].astype(str), stadt=[f"S{n}" for n in range(300)])
    assert len(set(dataset(named.assign(y=named["x0"] + named["x1"] ** 2)).groups)) == 300
    blobs = panel(places=12, periods=25, noise=0.1)
    assert len(set(dataset(blobs.assign(y=blobs["ort"]).drop(columns=["ort", "t"])).groups)) == 300


def test_a_district_of_towns_and_a_line_of_a_raster_are_indicators_though_they_tell_of_the_target():
    towns, row = panel(240, 1).drop(columns=["ort", "t"]), np.arange(240)
    towns["y"] = towns["x0"] + np.random.default_rng(0).normal(size=12)[row // 20]
    for columns in (
        {"town": [f"T{n}" for n in row], "district": [f"D{n}" for n in row // 20]},
        {"u": 100.05 + row // 20 / 10, "v": 30.05 + row % 20 / 10},
    ):
        found = dataset(towns.assign(**columns))
        assert len(set(found.groups)) == 240
        assert list(columns)[1] in found.indicators


@pytest.mark.parametrize(("name", "code"), [("County", "FIPS"), ("Gemeinde", "Schlüssel")])
@pytest.mark.parametrize("periods", [1, 3])
def test_a_unique_code_tells_apart_places_that_share_a_name(name, code, periods):
    rng = np.random.default_rng(0)
    names = np.concatenate([rng.choice(90, 30, replace=False) for _ in range(8)])
    frame = panel(240, periods).drop(columns="ort")
    place = np.repeat(np.arange(240), periods)
    columns = {code: 1001 + place // 30 * 1000 + place % 30 * 2, name: [f"N{n}" for n in names[place]]}
    found = dataset(frame.assign(**columns, state=[f"S{n}" for n in place // 30], t=frame["t"] + 2000))
    assert (found.id_column, len(set(found.groups))) == (code, 240)
    assert name not in found.indicators


def test_the_cells_of_a_raster_are_places_and_a_sole_number_is_an_indicator():
    cells = panel(300, 1).drop(columns=["ort", "t"]).assign(row=np.arange(300) // 20, col=np.arange(300) % 20)
    assert len(set(dataset(cells).groups)) == 300
    assert list(dataset(cells[["y"]].assign(x=range(300))).indicators) == ["x"]


def test_an_amount_in_even_steps_is_no_code():
    towns = panel(60, 1).drop(columns=["ort", "t"]).assign(people=5000 + 250 * np.arange(60))
    for table in (towns, towns.assign(town=[f"T{n}" for n in range(60)])):
        assert "people" in dataset(table).indicators


def test_id_false_is_obeyed_with_a_warning(caplog):
    assert len(set(dataset(panel(), id=False).groups)) == 320
    assert "scores may be too high" in caplog.text


def test_given_folds_do_not_part_near_copies(caplog):
    frame = (
        panel(places=100, periods=1).drop(columns=["ort", "t"]).assign(side=["train"] * 80 + ["test"] * 20)
    )
    some = pd.concat([frame, frame.tail(5).assign(side="train", x0=frame["x0"] + 0.01)])
    (split,) = make_splits(dataset(some, fold_column="side"), SplitPlan("holdout", 0, 0, column="side"))
    assert (list(split.train), list(split.test)) == (list(range(80)), list(range(80, 100)))
    assert "near copies of held-out rows: 5 rows" in caplog.text
    every = pd.concat([frame.assign(side="a"), frame.assign(side="b")])
    with pytest.raises(UserError, match="near copies in other folds"):
        make_splits(dataset(every, fold_column="side"), SplitPlan("kfold", 0, 0, folds=2, column="side"))


def test_what_is_left_out_is_a_warning(caplog):
    frame = panel(60, 1).drop(columns="t").assign(name=[f"N{n}" for n in range(60)], blank=np.nan, same=7)
    found = dataset(frame.assign(y=frame["y"].mask(frame.index < 2), flag=[1, None] * 30))
    assert list(found.indicators) == [*frame.filter(like="x"), "flag"]
    warned = " ".join(record.getMessage() for record in caplog.records if record.levelno == logging.WARNING)
    for words in (
        "as names: ort",
        "as empty: blank",
        "in every row: same",
        "not trained on or scored: 2 rows",
    ):
        assert words in warned


@pytest.mark.parametrize(
    ("path", "target", "places"),
    [
        ("china_panel/cities.csv", "co2", 298),
        ("china_census/indicators_2020.csv", "region", 297),
        ("china_census/population.csv", "population_2020", 369),
        ("xu2023/counties.csv", "level10", 2076),
        ("california/housing.csv", "median_house_value", 20_640),
    ],
)
def test_real_places_stay_distinct(real_data, path, target, places):
    assert len(set(dataset(real_data / path, target).groups)) == places
