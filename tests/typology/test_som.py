import json

import numpy as np
import pandas as pd
import pytest
import torch
from minisom import MiniSom
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA

from urbanlab.methods.som.lattice import Lattice
from urbanlab.methods.som.schedule import Schedule
from urbanlab.nets.som import SelfOrganisingMaps

LATTICES = [Lattice(2, 2), Lattice(1, 3), Lattice(7, 4), Lattice(3, 8, "hexagonal")]


def started(lattice, rows=300, starts=3):
    torch.manual_seed(0)
    maps = SelfOrganisingMaps(lattice, 5, starts)
    maps.codebook.normal_()
    return maps, torch.randn(rows, 5)


def test_neighbours_on_a_hexagonal_grid_that_is_not_square():
    lattice = Lattice(4, 5, "hexagonal")
    apart = cdist(lattice.positions, lattice.positions)
    for unit, neighbours in {6: [1, 2, 5, 7, 11, 12], 12: [6, 7, 11, 13, 16, 17], 4: [3, 8, 9]}.items():
        assert np.flatnonzero(np.isclose(apart[unit], 1)).tolist() == neighbours
        assert np.flatnonzero(lattice.touch(unit, np.arange(20))).tolist() == sorted([unit, *neighbours])


@pytest.mark.parametrize("lattice", LATTICES, ids=str)
@pytest.mark.parametrize("radius", [0.6, 2.5])
def test_the_batch_rule_is_the_plain_formula(lattice, radius, monkeypatch):
    monkeypatch.setattr("urbanlab.nets.som._CPU_SCORES", 1)
    maps, rows = started(lattice)
    kernel = np.exp(-cdist(lattice.positions, lattice.positions, "sqeuclidean") / (2 * radius**2))
    pulls = [kernel[:, cdist(rows, codebook).argmin(1)] for codebook in maps.codebook]
    maps.batch_update(maps.totals(rows), radius)
    assert_allclose(
        maps.codebook, [pull @ rows.numpy() / pull.sum(1, keepdims=True) for pull in pulls], atol=1e-5
    )


def test_a_unit_out_of_reach_stays_put_and_the_winner_overshoots():
    maps = SelfOrganisingMaps(Lattice(1, 2), 1)
    maps.codebook[0, 1] = 10
    maps.batch_update(maps.totals(torch.tensor([[1.0], [3.0]])), radius=0, step=1.5)
    assert maps.codebook.flatten().tolist() == [3, 10]


@pytest.mark.parametrize("lattice", LATTICES, ids=str)
def test_the_online_rule_is_the_published_one(lattice):
    maps, rows = started(lattice, rows=40, starts=1)
    expected, schedule = maps.codebook[0].numpy().astype(float), Schedule("online", 2.1, 0, 0.3)
    for step, row in enumerate(rows):
        winner = cdist([row], expected).argmin()
        near = cdist(lattice.positions, lattice.positions)[winner] < 2.1 * (1 - step / 40)
        expected[near] += 0.3 * (1 - step / 40) * (row.numpy() - expected[near])
        maps.online_update(row[None], schedule.rate_at(step / 40), schedule.radius_at(step / 40))
    assert_allclose(maps.codebook[0], expected, atol=1e-5)


def test_errors_and_u_matrix_match_minisom():
    maps, rows = started(Lattice(7, 4), starts=1)
    peer = MiniSom(7, 4, 5)
    peer.get_weights()[:] = maps.codebook.reshape(7, 4, 5).numpy()
    distances, torn = maps.errors(rows)
    assert distances.mean() == pytest.approx(peer.quantization_error(rows.numpy()))
    assert torn.mean() == pytest.approx(peer.topographic_error(rows.numpy()))
    gaps = maps.lattice.u_matrix(maps.codebook[0].numpy())
    assert_allclose(gaps / gaps.max(), peer.distance_map("mean").ravel(), atol=1e-6)


def test_rows_far_from_zero_find_their_nearest_unit():
    maps, rows = started(Lattice(7, 4), starts=1)
    maps.codebook += 2000
    assert (maps(rows + 2000)[0].numpy() == cdist(rows + 2000, maps.codebook[0]).argmin(1)).mean() > 0.99


@pytest.mark.parametrize("size", [(6, 2), (2, 6)])
def test_the_long_side_starts_along_the_first_component(size):
    maps, rows = started(Lattice(*size), starts=1)
    rows *= torch.tensor([1, 9, 3, 1, 1])
    maps.start_from_pca(rows)
    sheet = PCA(whiten=True).fit(rows).transform(maps.codebook[0]).reshape(*size, 5)
    assert_allclose(sheet[..., 2:], 0, atol=1e-3)
    assert_allclose(sheet[..., 0].std(axis=np.argmax(size)), 1, atol=0.01)


@pytest.fixture
def towns(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"people": rng.uniform(1e6, 9e6, 200), "share": rng.random(200)})
    frame.insert(0, "town", [f"t{number}" for number in range(200)])
    frame.to_csv(tmp_path / "towns.csv", index=False)
    return frame


def train(cli, folder, *options, path="towns.csv"):
    cli("train", "model=sofm", "data=table", f"data.path={path}", f"output_dir={folder}", *options)
    return pd.read_csv(f"{folder}/predictions.csv")


@pytest.mark.parametrize(
    "options", [("model.grid=hexagonal",), ("model.rule=online", "model.start=samples", "model.epochs=8")]
)
def test_a_map_orders_a_table_with_no_target_and_places_new_rows(cli, tmp_path, towns, options):
    trained = train(cli, "run", "model.size=3x5", *options)
    scores = json.loads((tmp_path / "run/metrics.json").read_text())["test"]
    assert scores["quantisation_error"] == pytest.approx(trained.query("split == 'test'")["distance"].mean())
    assert scores["quantisation_error"] < 0.45
    assert scores["topographic_error"] < 0.3
    means = pd.read_csv("run/units.csv").set_index("unit")["mean_people"].dropna()
    assert_allclose(means, towns["people"].groupby(trained["prediction"]).mean())

    towns.iloc[::-1, ::-1].to_csv("new.csv", index=False)
    cli("predict", "run=run", "input=new.csv", "output=placed.csv")
    placed = pd.read_csv("placed.csv")
    assert_array_equal(placed["prediction"], trained["prediction"][::-1])
    assert_array_equal(placed["prediction"], 5 * placed["row"] + placed["column"])


def test_neither_units_nor_the_size_of_a_batch_change_the_map(cli, towns, monkeypatch):
    first = train(cli, "first", "model.size=3x4", "model.epochs=10")
    towns.assign(people=towns["people"] / 1e6, share=towns["share"] * 100).to_csv("other.csv", index=False)
    monkeypatch.setattr("urbanlab.models.sofm._ROWS_AT_ONCE", 50)
    second = train(cli, "second", "model.size=3x4", "model.epochs=10", path="other.csv")
    assert_array_equal(first["prediction"], second["prediction"])
