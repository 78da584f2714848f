import numpy as np
import pytest
from scipy.spatial.distance import cdist

from urbanlab.core.errors import UserError
from urbanlab.geo.buildings.blocks import deal, fitting_side


@pytest.mark.parametrize("kind", ["holdout", "kfold"])
def test_sides_share_no_block_and_are_a_buffer_apart(load, kind):
    data = load(kind, buffer=25.0, measures=False)
    places, blocks = data.places.area.survey.city.places, data.dataset.blocks
    for split in data.splits:
        for one, other in ((split.train, split.test), (split.val, split.test), (split.train, split.val)):
            assert not set(blocks[one]) & set(blocks[other])
            assert cdist(places[one], places[other]).min() >= 25
        assert len(split.test) == np.isin(blocks, blocks[split.test]).sum()


def test_cross_validation_tests_each_building_once(load):
    data = load("kfold", measures=False)
    assert sorted(np.concatenate([split.test for split in data.splits])) == list(range(len(data.dataset)))


def test_the_split_follows_its_seed_and_not_the_order_of_rows(town, load):
    def tested(**options):
        data = load(measures=False, **options)
        return set(data.dataset.ids[data.splits[0].test])

    assert tested() == tested(buildings=town["buildings"].iloc[::-1]) != tested(plan={"seed": 1})


def test_the_users_own_sides_get_the_buffer_too(town, load):
    x = town["buildings"].centroid.x
    layer = town["buildings"].assign(side=np.where(x > x.quantile(0.7), "test", "train"))
    (split,) = load(buildings=layer, plan={"column": "side"}, buffer=30.0, measures=False).splits
    assert split.test.tolist() == np.flatnonzero(layer["side"] == "test").tolist()
    assert (
        cdist(*(layer.centroid.get_coordinates().iloc[rows] for rows in (split.train, split.test))).min()
        >= 30
    )


def test_a_fifth_of_the_lots_holds_a_fifth_of_the_busy_blocks():
    busy = (np.arange(100) % 5 == 0).astype(int)
    assert all(busy[deal(np.arange(100), busy, seed) < 0.2].sum() == 4 for seed in range(5))


@pytest.mark.parametrize(("width", "side"), [(1500, 250), (5000, 500), (11_000, 1000), (40_000, 2000)])
def test_blocks_are_sized_to_the_city(width, side):
    assert fitting_side(np.random.default_rng(0).uniform(0, width, (3000, 2))) == side


def test_too_few_blocks_or_venues_are_errors(town, load):
    with pytest.raises(UserError, match="too small for spatial blocks"):
        load(block=1000, measures=False).folds()
    with pytest.raises(UserError, match="blocks lack positive"):
        load(venues=town["venues"].head(1), measures=False).folds()
