import numpy as np
import pandas as pd
import pytest

from tests.tables.own_tables import dataset
from urbanlab.core.errors import UserError
from urbanlab.tables.columns.target_leakage import find_target_leakage, leaking_columns

FORMULAS = {
    "a + b + c": 1,
    "0.5 * a + 0.3 * b + 0.15 * c + 0.05 * d": 2,
    "a - b": 1,
    "a * b": 0,
    "1000 * a / b": 0,
    "a ** 0.3 * b ** 0.7": 1,
    "(a + b) / c": 2,
    "100 * a / (a + b + c)": 1,
    "100 * (a - b) / b": 1,
    "(a + b) / (a + b + c)": 3,
    "a * (b + c)": 0,
    "log(a / b)": 3,
}


def amounts(rows=240, others=4):
    """Simulated amounts that all grow with a place's size."""
    rng = np.random.default_rng(0)
    values = rng.lognormal(0, 1, (rows, 1)) * rng.lognormal(5, 0.6, (rows, 4 + others))
    return pd.DataFrame(values.round(1), columns=[*"abcd", *(f"x{n}" for n in range(others))])


def parts(formula):
    return sorted(set(formula) & set("abcd"))


@pytest.mark.parametrize(("formula", "decimals"), FORMULAS.items())
def test_the_parts_of_a_formula_are_named_but_not_those_of_a_noisy_one(formula, decimals):
    frame, rng = amounts(), np.random.default_rng(1)
    target = frame.eval(formula).to_numpy()
    with_gaps = frame.mask(rng.random(frame.shape) < 0.05)
    assert find_target_leakage(with_gaps, target.round(decimals), True) == parts(formula)
    assert find_target_leakage(frame, (target * rng.lognormal(0, 0.03, 240)).round(3), True) == []


@pytest.mark.parametrize("formula", ["a + b + c", "a / b", "(a + b) / c"])
def test_a_formula_is_found_among_more_columns_than_rows(formula):
    frame = amounts(150, others=300)
    assert find_target_leakage(frame, frame.eval(formula).round(3).to_numpy(), True) == parts(formula)


def test_a_sum_is_found_though_most_rows_were_revised():
    frame, rng = amounts(), np.random.default_rng(1)
    revised = frame.eval("a + b + c") * np.where(rng.random(240) < 0.7, rng.lognormal(0, 0.05, 240), 1)
    assert find_target_leakage(frame, revised.round(1).to_numpy(), True) == ["a", "b", "c"]


def test_both_breakdowns_of_a_total_and_a_deflated_sum_are_found():
    frame, year = amounts(), np.arange(240) % 8
    total = frame.eval("a + b").to_numpy()
    share = np.random.default_rng(1).random(240)
    both = frame.assign(c=total * share, d=total * (1 - share))
    assert find_target_leakage(both, total, True) == [*"abcd"]
    assert find_target_leakage(frame, total / 1.1**year, True, year) == ["a", "b"]


@pytest.mark.parametrize(("levels", "edits"), [(2, 3), (4, 3), (4, 12), (10, 6)])
@pytest.mark.parametrize("ordered", [True, False])
def test_levels_with_edited_labels_are_found_and_a_strong_predictor_is_not(levels, edits, ordered):
    rng = np.random.default_rng(levels)
    score = rng.normal(50, 15, 300).round()
    level = pd.qcut(score, levels, labels=False)
    level[:edits] = (level[:edits] + rng.integers(1, levels, edits)) % levels
    level = level if ordered else rng.permutation(levels)[level]
    frame = pd.DataFrame({"score": score, "strong": score + rng.normal(0, 2.5, 300)})
    assert find_target_leakage(frame, level.astype(float), ordered) == ["score"]


@pytest.mark.parametrize(("rows", "classes", "apart"), [(45, 3, 7), (150, 3, 5), (400, 2, 6)])
def test_classes_in_humps_of_their_own_are_easy_and_not_cut(rows, classes, apart):
    level = np.arange(rows) % classes * 1.0
    blobs = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 6)) + apart * level[:, None])
    assert find_target_leakage(blobs.add_prefix("x"), level, True) == []


def test_a_rare_level_that_was_cut_from_a_number_is_found():
    frame = amounts(500)
    assert find_target_leakage(frame, (frame["a"] > frame["a"].quantile(0.96)).to_numpy(float), True) == ["a"]


def test_only_training_rows_are_judged_and_kept_parts_do_not_hide_the_rest(caplog):
    frame = amounts().eval("y = a + b")
    frame.loc[120:, "y"] = frame["y"].to_numpy()[:120]
    assert leaking_columns(dataset(frame, levels=3), np.arange(120, 240)) == []
    assert leaking_columns(dataset(frame, levels=3, keep=["a"]), np.arange(120)) == ["b"]
    assert "in disguise: b" in caplog.text
    with pytest.raises(UserError, match=r"every indicator .* data\.keep"):
        leaking_columns(dataset(frame[["a", "b", "y"]]), np.arange(120))


@pytest.mark.parametrize(
    ("path", "target", "leaks"),
    [
        ("china_panel/cities.csv", "gdp", ["primary", "secondary", "tertiary"]),
        ("china_panel/cities.csv", "deposits", []),
        (
            "china_census/population.csv",
            "population_2020",
            ["urban_population_2020", "rural_population_2020"],
        ),
        ("xu2023/counties.csv", "level10", ["level5"]),
        ("california/housing.csv", "median_house_value", []),
    ],
)
def test_real_identities_are_found_and_nothing_else(real_data, path, target, leaks):
    found = dataset(real_data / path, target)
    assert leaking_columns(found, found.usable) == leaks
