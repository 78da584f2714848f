from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.stats import ks_2samp

from urbanlab.geo.buildings.frontage import along_the_street, facing
from urbanlab.models.facade_trees import FacadeTrees, strangeness
from urbanlab.models.muon import Muon, orthogonalised


@pytest.mark.parametrize(("angle", "mirror"), [(0.0, 1), (2.2, -1)])
def test_shops_are_counted_along_each_side_of_the_street_at_any_turn(angle, mirror):
    own_side, across, behind = [[-4, 5], [-6, 20], [-3, -10]], [[15, 30]], [[-40, 0]]
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    shops = (np.array(own_side + across + behind) * [1, mirror]) @ turn + 500
    wall, normal = np.full((1, 2), 500.0), np.array([angle], np.float32)
    counts = (along_the_street(shops, wall, normal).reshape(2, 3, 2) / 16) ** 2
    fades = np.array([5, 15, 50])
    assert counts[0, :, 0] == pytest.approx(np.exp(-5 / fades) + np.exp(-20 / fades), abs=0.08)
    assert counts[0, :, 1] == pytest.approx(np.exp(-10 / fades), abs=0.08)
    assert counts[1] == pytest.approx(np.column_stack([np.exp(-30 / fades), 0 * fades]), abs=0.08)
    assert facing(shops[-1:], wall, normal).item() == 0


def test_muon_keeps_a_gradients_axes_and_fits_a_line():
    torch.manual_seed(0)
    gradient = torch.randn(40, 20) * torch.linspace(0.1, 3, 20)
    left, _, right = torch.linalg.svd(gradient, full_matrices=False)
    torch.testing.assert_close(left.T @ orthogonalised(gradient) @ right.T, torch.eye(20), atol=0.35, rtol=0)
    layer, x, truth = torch.nn.Linear(16, 16), torch.randn(64, 16), torch.randn(16, 16) / 4
    optimizer = Muon(layer.parameters(), lr=0.02, weight_decay=0)
    for _ in range(250):
        optimizer.zero_grad()
        (loss := (layer(x) - x @ truth - 0.5).square().mean()).backward()
        optimizer.step()
        optimizer.load_state_dict(optimizer.state_dict())
    assert loss < 0.01


def test_strangeness_follows_the_distance_between_two_cities_sizes():
    home = torch.linspace(50, 250, 100)
    assert strangeness(home * 1.05, home) == 0
    assert strangeness(home + 80, home) == pytest.approx(
        (ks_2samp(home + 80, home).statistic - 0.1) / 0.6, abs=0.02
    )
    assert strangeness(home * 9, home) == 1


def test_in_a_city_of_other_footprints_two_halves_hold_as_many_venues_as_the_whole(load):
    data = load()
    batch = data.places.view("map", data.transform).scenes.facades_of(data.split.train)
    trees = FacadeTrees(data.spec)
    trees.learn(batch)

    def venues(times, city_times):
        extents = (batch.extents + torch.tensor([0, 3])) * times - torch.tensor([0, 3])
        changed = replace(batch, extents=extents, city_areas=batch.city_areas * city_times)
        return -trees.averaged(torch.full((len(batch.row), 2), 0.5), changed)[:, 0].log()

    torch.testing.assert_close(venues(2, 9), 2 * venues(1, 9), rtol=1e-3, atol=1e-5)
    assert torch.equal(venues(2, 1), venues(1, 1))
    assert venues(1, 9).sum().item() == pytest.approx(batch.target.sum().item(), rel=0.3)
