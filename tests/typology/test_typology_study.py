import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from sklearn.metrics import adjusted_rand_score, silhouette_score

import urbanlab
from urbanlab.core.errors import UserError
from urbanlab.methods.ranking.scaling import min_max
from urbanlab.methods.ranking.weights import entropy_weights
from urbanlab.methods.som.consensus import agreement, consensus
from urbanlab.tables.examples.shrinking_cities import POPULATIONS, SHRINKING_SYSTEM, shrinking_cities

CITIES = shrinking_cities().frame.reset_index(drop=True)
SHRINKS = CITIES["population_2020"] < CITIES["population_2010"]
NAMES = list(SHRINKING_SYSTEM["indicators"])


def study(frame=CITIES, system=SHRINKING_SYSTEM, **changes):
    return urbanlab.typology(frame, system, **POPULATIONS | {"compare_sizes": []} | changes)


def study_all(values, groups="abcdef", **changes):
    frame = pd.DataFrame(values).add_prefix("x")
    indicators = {name: {"group": group} for name, group in zip(frame, groups, strict=False)}
    frame["id"] = [f"p{number}" for number in range(len(frame))]
    return study(frame, {"id": "id", "indicators": indicators}, before=None, after=None, **changes)


@pytest.fixture(scope="module")
def example():
    return study()


def test_the_planted_kinds_are_found_and_numbered_by_score(example):
    types = example.types
    assert_allclose(types["change"], CITIES["population_2020"] / CITIES["population_2010"] - 1, atol=1e-12)
    assert types["shrinking"].tolist() == types["type"].notna().tolist() == SHRINKS.tolist()
    assert adjusted_rand_score(CITIES["simulated_kind"][SHRINKS], types["type"][SHRINKS]) > 0.95
    assert example.summary["score"].is_monotonic_decreasing
    assert types["stability"].min() > 0.9


def test_weights_profiles_regions_and_silhouette_are_those_of_the_shrinking_places():
    example = study(compare_sizes=["1x2", "2x3"], weighting="entropy", outliers="keep")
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
    frame.loc[rows[7], NAMES[1:]] = np.nan
    result = study(frame, starts=40)
    assert result.left_out.iloc[-1]["reason"].startswith("too much is missing")
    assert result.left_out["id"].tolist() == frame["city"][rows[[0, 1, 2, 3, 7]]].tolist()
    assert result.left_out["reason"].str.split().str[-1].tolist()[:4] == [
        "zero",
        "missing",
        "zero",
        "missing",
    ]
    assert (len(result.types), result.types["type"].count()) == (len(frame) - 3, len(rows) - 5)
    assert result.weights.set_index("indicator")["filled"].loc[lambda count: count > 0].to_dict() == {
        "pm25": 3
    }
    overall = result.profiles.set_index("indicator")["all_typed"]
    assert overall["pm25"] == pytest.approx(frame["pm25"][rows[4:]].drop(rows[7]).mean())


def test_a_threshold_leaves_small_losses_untyped(example):
    assert study(threshold=0.1, starts=1).types["type"].count() == (example.types["change"] < -0.1).sum()


def test_a_lone_outlier_is_named_and_takes_a_type_only_if_it_is_kept():
    values = np.random.default_rng(0).random((100, 2))
    values[17, 0] = 1000
    squeezed = study_all(values, starts=200)
    assert squeezed.outliers[["id", "indicator"]].to_numpy().tolist() == [["p17", "x0"]]
    assert squeezed.summary["places"].min() > 10
    assert "type of one or two: p17." in " ".join(study_all(values, starts=200, outliers="keep").notes)


@pytest.mark.parametrize("seed", range(3))
def test_no_direction_and_no_sign_changes_the_groups_even_of_one_cloud(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.lognormal(size=(80, 5)), columns=list("abcde"))

    def groups(signs, directions):
        indicators = {name: {"direction": int(way)} for name, way in zip(frame, directions, strict=True)}
        table = (frame * signs).assign(id=range(80))
        return study(table, {"indicators": indicators}, before=None, after=None, starts=3).types["type"]

    assert adjusted_rand_score(groups(1, [1] * 5), groups(*rng.choice([-1, 1], (2, 5)))) == 1


@pytest.mark.parametrize("seed", range(3))
def test_one_wild_cell_changes_no_other_places_group(example, seed):
    rng, frame = np.random.default_rng(seed), CITIES.copy()
    row, name = rng.choice(CITIES.index[SHRINKS]), rng.choice(NAMES)
    frame.loc[row, name] = frame[name].abs().max() * rng.choice([-500, 32])
    before, after = (each.types["type"].drop(row).dropna() for each in (example, study(frame, starts=200)))
    assert adjusted_rand_score(before, after) == 1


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
