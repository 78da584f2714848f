import logging

import numpy as np
import pandas as pd
import pytest

import urbanlab
from urbanlab.tables.reading.table import ReadOptions, Table, read_table


def places(count=30, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "name": [f"Town {n}" for n in range(count)],
            "people": rng.lognormal(10, 1, count).round(),
            "jobs": rng.lognormal(9, 1, count).round(),
            "rate": rng.normal(50, 10, count).round(1),
        }
    )


def whole(parts, name, **others):
    sums = parts[["people", "jobs"]].sum()
    rate = np.average(parts["rate"], weights=parts["people"]).round(1)
    return pd.DataFrame([{"name": name, **sums, "rate": rate, **others}])


def states(count=6, size=9):
    """Each state's row, and then its counties."""
    for state in range(1, count + 1):
        counties = places(size, state).assign(code=[f"{state:02}{2 * n + 1:03}" for n in range(size)])
        counties["name"] += f" {'ABCDEFGHIJ'[state]}"
        yield whole(counties, f"Land {state}", code=f"{state:02}000"), counties


def names(frame, **options):
    return set(Table.of(frame, options=ReadOptions(**options)).labels("name"))


@pytest.mark.parametrize("position", [0, 11, 30])
def test_the_sum_of_all_rows_is_left_out_whatever_its_name(position):
    towns = places()
    frame = pd.concat([towns[:position], whole(towns, "Arnor"), towns[position:]])
    assert names(frame) == set(towns["name"])
    assert "Arnor" in names(frame, keep_rows=True)


@pytest.mark.parametrize("order", ["year", "name"])
@pytest.mark.parametrize("periods", [[2019, 2020], ["2019Q4", "2020Q1", "2020Q2"], list(range(1, 41))])
def test_each_periods_sum_in_a_panel(order, periods):
    years = [places(seed=at) for at in range(len(periods))]
    parts = [pd.concat([y, whole(y, "Arnor")]).assign(year=p) for y, p in zip(years, periods, strict=True)]
    assert names(pd.concat(parts).sort_values(order)) == set(years[0]["name"])


@pytest.mark.parametrize("name", ["Average", "Mean of all towns", "Moyenne", "全省平均", "Arnor"])
def test_a_mean(name):
    towns = places()
    mean = towns.iloc[:, 1:].mean().round(1) * (1 if name == "Arnor" else 1.03)
    assert names(pd.concat([towns, pd.DataFrame([{"name": name, **mean}])])) == set(towns["name"])


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("columns", [["name", "people", "jobs", "rate"], ["name", "people"]])
def test_subtotals_before_or_after_their_parts_and_their_total(step, columns):
    counties = pd.concat(parts for _, parts in states())
    frame = pd.concat([whole(counties, "Arnor"), *(part for state in states() for part in state[::step])])
    assert names(frame[columns]) == set(counties["name"])


def test_subtotals_anywhere_in_their_group():
    frame = pd.concat(part.assign(state=f"S{n}") for n, state in enumerate(states()) for part in state)
    assert len(names(frame.drop(columns="code").sort_values("rate"))) == 6 * 9


@pytest.mark.parametrize("kind", [str, int])
def test_states_among_their_counties_by_rates_alone(kind):
    parts = [part for state in states(9, 40) for part in state]
    frame = pd.concat(parts).astype({"code": kind})[["code", "name", "rate"]].sort_values("rate")
    assert len(names(frame)) == 9 * 40


def test_the_tenth_city_of_a_province_has_a_round_code_and_stays():
    parts = []
    for state, (head, cities) in enumerate(states(9, 14), 11):
        parts += [
            head.assign(code=state * 10_000),
            cities.assign(code=state * 10_000 + 100 * np.arange(1, 15)),
        ]
    frame = pd.concat(parts)[["code", "name", "rate"]]
    frame.loc[frame["code"] % 10_000 == 0, "rate"] = (
        frame.groupby(frame["code"] // 10_000)["rate"].mean().array
    )
    assert len(names(frame)) == 9 * 14


def test_regions_whose_codes_start_those_of_their_parts():
    rows = []
    for country, (_, counties) in zip(["AA", "BB", "CC", "DD"], states(4), strict=True):
        rows += [whole(counties, country), counties.assign(name=[f"{country}{n}" for n in range(1, 10)])]
    frame = pd.concat(rows)[["name", "people"]].sort_values("people")
    assert {len(name) for name in names(frame)} == {3}


def test_provinces_among_their_cities_by_name():
    cities = places(12).assign(name=[f"{letter}城市" for letter in "甲乙丙丁戊己庚辛壬癸子丑"])
    provinces = places(3, seed=1).assign(name=["河北省", "山西省", "西藏自治区"])
    assert names(pd.concat([provinces, cities])) == set(cities["name"])
    assert len(names(pd.concat([provinces, cities[:1]]))) == 4


@pytest.mark.parametrize("seed", range(12))
def test_no_place_is_lost_by_chance(seed):
    rng, count = np.random.default_rng(seed), [8, 60, 400][seed % 3]
    size = rng.lognormal(4, 1, (count, 1))
    kinds = {
        "small counts": rng.poisson(2, (count, 6)),
        "one series over the years": (size * rng.normal(1, 0.01, (count, 10))).round(),
        "round figures": (size * rng.lognormal(3, 0.3, (count, 3))).round(-2),
        "steps": np.arange(count)[:, None] * [1, 2, 5] + [3, 1, 7],
        "twins": np.repeat(rng.lognormal(5, 1, (count // 2, 3)).round(1), 2, axis=0),
    }
    for kind, values in kinds.items():
        for ids in (np.arange(count) + 1000, [f"C{n}" for n in range(count)]):
            frame = pd.DataFrame(values).add_prefix("x").set_index(pd.Index(ids, name="name"))
            assert len(names(frame)) == count, kind


@pytest.mark.parametrize("step", [1, 25, 50, 100])
def test_an_even_progression_raises_no_doubt(step):
    frame = places(120).assign(people=1000 + step * np.arange(120))
    assert Table.of(frame).notes == ()


def test_a_capital_with_a_round_code_is_no_state():
    parts = []
    for head, counties in states(9):
        parts += [
            head.assign(people=counties["people"].max() * 1.1, jobs=counties["jobs"].max() * 1.1),
            counties,
        ]
    assert len(names(pd.concat(parts))) == 90


def test_average_as_a_class_is_no_mean():
    rng = np.random.default_rng(0)
    level = rng.integers(0, 5, 100)
    labels = np.array(["very low", "low", "average", "high", "very high"])[level]
    frame = pd.DataFrame({"name": labels, "x": level + rng.random(100), "rooms": rng.integers(0, 12, 100)})
    assert len(Table.of(frame).frame) == 100


def test_python_warns_of_what_was_left_out(caplog):
    with caplog.at_level(logging.WARNING, "urbanlab"):
        assert len(urbanlab.read(pd.concat([places(), whole(places(), "Arnor")]))) == 30
    assert "row 31 (Arnor)" in caplog.text


@pytest.mark.parametrize(
    "name", ["china_panel/cities.csv", "california/housing.csv", "china_provinces/provinces.dta"]
)
def test_real_tables_lose_nothing(real_data, name):
    assert read_table(real_data / name).notes == ()


def test_one_column_that_adds_up_by_chance_loses_no_place():
    frame = pd.DataFrame({"firm": list("ABC"), "k": [1, 4, 2], "l": [4, 1, 3], "y": [1.2345, 2.0123, 3.2468]})
    assert len(urbanlab.read(frame)) == 3


def test_regions_that_are_listed_above_all_their_places():
    values = np.random.default_rng(0).lognormal(9, 1, (8, 2)).round(1)
    frame = pd.DataFrame([values[::2].sum(axis=0), values[1::2].sum(axis=0), *values], columns=["a", "b"])
    frame.insert(0, "地区", ["东部地区", "西部地区", *(f"{name}省" for name in "冀晋辽吉苏浙皖闽")])
    assert urbanlab.read(frame)["地区"].tolist() == frame["地区"][2:].tolist()


@pytest.mark.parametrize(("header", "rows"), [("geo", 3), ("enumeration area", 5)])
def test_eurostats_unions_of_countries(header, rows):
    frame = pd.DataFrame({header: ["AT", "BE", "EA19", "EU28", "FR"], "rate": [4.5, 6.1, 7.6, 6.3, 8.4]})
    assert len(urbanlab.read(frame)) == rows
