from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from urbanlab.config import node
from urbanlab.core.errors import UserError
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.splits import SplitPlan, make_splits
from urbanlab.tables.target import Target


def panel(places, years=3, seed=0):
    rng, rows = np.random.default_rng(seed), places * years
    levels = np.tile(np.arange(places) % 3, years) + (rng.random(rows) < 0.1)
    return Dataset(
        name="panel",
        source="simulated",
        indicators=pd.DataFrame({"x": rng.random(rows)}),
        ids=np.tile([f"p{n}" for n in range(places)], years).astype(object),
        target=Target.of_codes("level", levels, range(4), ordered=True),
        time=np.repeat(np.arange(8, 8 + years), places).astype(str).astype(object),
    )


def split(dataset, kind, **options):
    return make_splits(dataset, SplitPlan(**node("split", kind) | options))


@given(
    st.integers(10, 90), st.integers(1, 4), st.integers(0, 99), st.sampled_from(["holdout", "kfold", "all"])
)
def test_every_row_is_on_one_side_with_the_rest_of_its_place(places, years, seed, kind):
    dataset = panel(places, years, seed)
    splits = split(dataset, kind, seed=seed, val=0.2)
    for each in splits:
        sides = each.train, each.val, each.test
        assert sorted(np.concatenate(sides)) == list(range(len(dataset)))
        assert sum(len(set(dataset.ids[rows])) for rows in sides) == places
        assert len(each.val)
        assert bool(len(each.test)) == (kind != "all")
    if kind == "kfold":
        assert sorted(np.concatenate([each.test for each in splits])) == list(range(len(dataset)))


def test_the_order_of_rows_does_not_change_which_places_are_tested():
    dataset = panel(60)
    order = np.random.default_rng(1).permutation(len(dataset))
    target = Target.of_codes("level", dataset.target.codes[order], range(4), ordered=True)
    shuffled = replace(dataset, ids=dataset.ids[order], target=target)
    tested = [set(each.ids[split(each, "holdout")[0].test]) for each in (dataset, shuffled)]
    assert tested[0] == tested[1]
    assert tested[0] != set(dataset.ids[split(dataset, "holdout", seed=1)[0].test])


def test_classes_keep_their_shares():
    dataset = panel(300, years=1)
    tested = dataset.target.counts(split(dataset, "holdout")[0].test)
    assert tested == pytest.approx(np.bincount(dataset.target.codes) * 0.2, abs=1)


def test_future_tests_the_last_years_in_numeric_order():
    dataset = panel(20, years=4)
    (future,) = split(dataset, "future")
    assert set(dataset.time[future.test]) == {"10", "11"}
    assert set(dataset.time[np.r_[future.train, future.val]]) == {"8", "9"}


def test_folds_that_cut_a_place_in_two_are_refused():
    dataset = panel(20)
    with pytest.raises(UserError, match="several folds"):
        split(replace(dataset, folds=dataset.time), "kfold", column="year")


def test_too_few_places_say_how_many_are_needed():
    with pytest.raises(UserError, match="at least 10 places"):
        split(panel(6), "holdout")


def with_sides(*sides):
    dataset = panel(40, years=1)
    return replace(dataset, folds=np.array(["train"] * 28 + [*sides] * 4, dtype=object))


def test_dev_rows_validate_and_unused_rows_are_named(caplog):
    (given,) = split(with_sides("Dev", "test", "unused"), "holdout", column="side")
    assert (list(given.val), list(given.test)) == ([28, 31, 34, 37], [29, 32, 35, 38])
    assert "unused: 4 rows" in caplog.text


@pytest.mark.parametrize("kind", ["holdout", "paper"])
def test_an_unknown_side_is_refused(kind):
    with pytest.raises(UserError, match=r"column 'side'.*it has calib"):
        split(with_sides("val", "test", "calib"), kind, column="side")
