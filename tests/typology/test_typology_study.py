import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from sklearn.metrics import adjusted_rand_score, silhouette_score

from urbanlab.core.errors import UserError
from urbanlab.core.settings import defaults
from urbanlab.methods.ranking.entropy import entropy_weights, min_max
from urbanlab.methods.som.consensus import agreement, consensus
from urbanlab.studies.typology.options import TypologyOptions
from urbanlab.studies.typology.study import typology
from urbanlab.tables.examples.shrinking_cities import POPULATIONS, SHRINKING_SYSTEM, shrinking_cities
from urbanlab.tables.indicators.system import read_system
from urbanlab.tables.reading.table import Table

CITIES = shrinking_cities().frame.reset_index(drop=True)
SHRINKS = CITIES["population_2020"] < CITIES["population_2010"]
NAMES = list(SHRINKING_SYSTEM["indicators"])


def study(frame=CITIES, system=SHRINKING_SYSTEM, **changes):
    settings = defaults("typology") | POPULATIONS | {"compare_sizes": []} | changes
    return typology(Table.of(frame), read_system(system), TypologyOptions.of(settings))


def study_all(values, groups="abcdef", **changes):
    frame = pd.DataFrame(values).add_prefix("x")
    indicators = {name: {"group": group} for name, group in zip(frame, groups, strict=False)}
    frame["id"] = [f"p{number}" for number in range(len(frame))]
    return study(frame, {"id": "id", "indicators": indicators}, before=None, after=None, **changes)


@pytest.fixture(scope="module")
def example():
    return study(compare_sizes=["1x2", "2x3"])


def test_the_planted_kinds_are_found_and_numbered_by_score(example):
    types = example.types
    assert_allclose(types["change"], CITIES["population_2020"] / CITIES["population_2010"] - 1, atol=1e-12)
    assert types["shrinking"].tolist() == types["type"].notna().tolist() == SHRINKS.tolist()
    assert adjusted_rand_score(CITIES["simulated_kind"][SHRINKS], types["type"][SHRINKS]) > 0.95
    assert example.summary["score"].is_monotonic_decreasing
    assert types["stability"].min() > 0.9


def test_weights_profiles_regions_and_silhouette_are_those_of_the_shrinking_places(example):
    shrunk, types = CITIES[SHRINKS], example.types["type"][SHRINKS].astype(int)
    scaled = min_max(shrunk[NAMES].to_numpy(), example.system.benefit)
    weights = entropy_weights(scaled)
    assert_allclose(example.weights["weight"], weights)
    assert_allclose(example.profiles.filter(like="type_"), shrunk[NAMES].groupby(types).mean().T)
    counts = pd.crosstab(shrunk["region"], types, margins=True)
    assert_array_equal(example.regions.filter(regex=r"^type_\d$|^shrinking$"), np.roll(counts, 1, axis=1))
    sizes = example.sizes.set_index("map")
    assert sizes["silhouette"].idxmax() == "2 × 2"
    assert sizes["silhouette"].max() == pytest.approx(
        silhouette_score(scaled * weights**0.5, types), abs=1e-5
    )


def test_seed_row_order_and_units_change_nothing(example):
    other = CITIES.sample(frac=1, random_state=0).assign(density=lambda frame: frame["density"] * 1e6)
    again = study(other, seed=7).types.sort_values("id", ignore_index=True)
    assert_frame_equal(again.drop(columns="stability"), example.types.drop(columns="stability"))


def test_uneven_clusters_along_a_line_are_found():
    kinds = np.repeat([3, 2, 1, 0], [10, 90, 20, 60])
    values = kinds[:, None] + np.random.default_rng(0).normal(0, 0.08, (180, 3))
    assert_array_equal(study_all(values).types["type"], 4 - kinds)


def test_places_that_move_between_seeds_have_low_stability():
    angles = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    first, second = (study_all(ring, size="1x3", seed=seed).types for seed in (0, 1))
    assert first["stability"].mean() < 0.9
    assert not first["stability"].equals(second["stability"])


def test_a_type_is_described_by_what_sets_it_apart():
    values = np.repeat([[100, 0], [0, 0], [50, 30]], [10, 10, 5], axis=0)
    result = study_all(values, size="1x3")
    apart = f"type_{result.types['type'].iloc[-1]}"
    assert_allclose(result.contributions[apart], [0, 1], atol=1e-9)
    assert "Set apart by high x1 (30 against 6)." in result.summary["description"].tolist()
    assert result.types["shrinking"].isna().all()


def test_the_vote_sees_through_numbering_and_favours_the_better_fit():
    labels = np.array([[0, 0, 0, 1, 1, 1], [1, 1, 0, 0, 0, 0], [0, 0, 1, 1, 1, 1]])
    assert consensus(labels, np.array([1, 1.001, 1.001]), 2).tolist() == labels[2].tolist()
    assert consensus(labels, np.array([1, 1.1, 1.1]), 2).tolist() == labels[0].tolist()
    assert_allclose(agreement(labels, labels[0], 2), [1, 1, 1 / 3, 1, 1, 1])


def test_unusable_places_are_listed_and_gaps_are_filled_and_counted():
    frame, rows = CITIES.copy(), CITIES.index[SHRINKS]
    frame.loc[rows[:2], "population_2010"] = [0, np.nan]
    frame.loc[rows[2], "population_2020"] = 0
    frame.loc[rows[3], NAMES] = np.nan
    frame.loc[rows[4:7], "pm25"] = np.nan
    result = study(frame, starts=40)
    assert result.left_out["id"].tolist() == frame["city"][rows[:4]].tolist()
    assert result.left_out["reason"].str.split().str[-1].tolist() == ["zero", "missing", "zero", "missing"]
    assert (len(result.types), result.types["type"].count()) == (len(frame) - 3, len(rows) - 4)
    assert result.weights.set_index("indicator")["filled"].loc[lambda count: count > 0].to_dict() == {
        "pm25": 3
    }
    overall = result.profiles.set_index("indicator")["all_typed"]
    assert overall["pm25"] == pytest.approx(frame["pm25"][rows[4:]].mean())


def test_a_threshold_leaves_small_losses_untyped(example):
    assert study(threshold=0.1, starts=1).types["type"].count() == (example.types["change"] < -0.1).sum()


def test_a_lone_outlier_is_named():
    values = np.random.default_rng(0).random((100, 2))
    values[17, 0] = 1000
    assert "type of one or two: p17." in " ".join(study_all(values, starts=200).notes)


def test_a_table_larger_than_the_samples_is_typed_in_full():
    kinds = np.arange(60_000) % 2
    values = kinds[:, None] + np.random.default_rng(0).normal(0, 0.05, (len(kinds), 2))
    assert_array_equal(study_all(values, size="1x2", starts=8).types["type"], 2 - kinds)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"frame": CITIES[~SHRINKS]}, "0 of .* places can be typed, fewer than the 4 types"),
        ({"frame": CITIES.assign(**dict.fromkeys(NAMES, 1))}, "1 places differ"),
        ({"size": [12, 12]}, "fewer than the 144 types"),
        ({"size": 4}, "such as 2x3"),
        ({"size": "30x30"}, "train model=sofm"),
        ({"grid": "hexagon"}, "Did you mean 'hexagonal'"),
        ({"rule": "onlin"}, "Did you mean 'online'"),
        ({"after": None}, "both before= and after="),
        ({"after": "POPULATION_2010"}, "both name the column"),
        ({"after": "population2020"}, "Did you mean 'population_2020'"),
        ({"starts": 0}, "starts must be a whole number"),
    ],
)
def test_what_cannot_be_typed_is_explained(changes, message):
    with pytest.raises(UserError, match=message):
        study(**changes)


def test_census_cities_keep_their_types(real_data):
    cities = pd.read_csv(real_data / "china_census/population.csv").query("is_city == 1")
    system = {"id": "code", "region": "region", "indicators": list(cities.filter(like="_2020"))}
    first, *others = (study(cities, system, seed=seed) for seed in range(3))
    assert (first.types["shrinking"].sum(), len(first.types)) == (136, 296)
    assert first.regions["shrinking"].tolist() == [46, 14, 31, 45, 136]
    for other in others:
        assert (first.types["type"] == other.types["type"]).mean() >= 0.95
