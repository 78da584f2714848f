"""The NumPy steps of `typology`, against torch, scikit-learn and SciPy."""

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from threadpoolctl import threadpool_limits

import urbanlab
from urbanlab.methods.som import codebooks
from urbanlab.methods.som.k_means import k_means, silhouette, squared_distances
from urbanlab.methods.som.lattice import Lattice
from urbanlab.methods.som.matching import best_matching
from urbanlab.methods.twister import Twister
from urbanlab.nets.som import SelfOrganisingMaps

ROWS = np.random.default_rng(0).normal(size=(90, 4)).astype(np.float32)


def test_the_draws_are_torchs():
    torch.manual_seed(7)
    draws = Twister(7)
    assert draws.permutations(9, 501, 4).tolist() == [torch.randperm(9)[:4].tolist() for _ in range(501)]
    assert draws.integers(11, 5).tolist() == torch.randint(11, (5,)).tolist()
    assert draws.uniform(0.3, 2, 3) == pytest.approx(torch.empty(2, 3).uniform_(-0.3, 0.3).numpy(), abs=1e-7)


@pytest.mark.parametrize("lattice", [Lattice(1, 3), Lattice(5, 4, "hexagonal")])
@pytest.mark.parametrize("radius", [0, 1.2])
def test_every_step_is_that_of_the_network(lattice, radius, monkeypatch):
    monkeypatch.setattr(codebooks, "_ROWS", 50)
    monkeypatch.setattr(codebooks, "_SCORES", 300)
    net, rows = SelfOrganisingMaps(lattice, 4, starts=3), torch.from_numpy(ROWS)
    maps = ROWS[: 3 * lattice.units].reshape(3, -1, 4).copy()
    maps[1, 2] = maps[1, 0]  # a tie goes to the first
    net.codebook.copy_(torch.from_numpy(maps))
    assert codebooks.nearest(maps, ROWS).tolist() == net(rows).tolist()
    distances, torn = net.errors(rows)
    assert codebooks.map_errors(maps[0], ROWS, lattice) == pytest.approx(
        (distances[0].mean(), torn[0].mean())
    )
    net.batch_update(net.totals(rows), radius)
    maps = codebooks.batch_update(maps, ROWS, lattice, radius)
    assert maps == pytest.approx(net.codebook.numpy(), abs=1e-5)
    net.online_update(rows[:3], 0.4, radius)
    maps = codebooks.online_update(maps, ROWS[:3], lattice, 0.4, radius)
    assert maps == pytest.approx(net.codebook.numpy(), abs=1e-5)


@pytest.mark.parametrize("clusters", [2, 9, 30])
def test_k_means_and_its_silhouette_are_scikit_learns(clusters):
    gaps = squared_distances(ROWS)
    labels = k_means(ROWS, gaps, clusters, starts=5, seed=3)
    assert adjusted_rand_score(labels, KMeans(clusters, n_init=5, random_state=3).fit_predict(ROWS)) == 1
    assert silhouette(np.sqrt(gaps), labels) == pytest.approx(silhouette_score(ROWS, labels), abs=1e-5)


def test_the_matching_is_scipys_ties_included():
    rng = np.random.default_rng(0)
    for size in rng.integers(1, 15, 300):
        gains = rng.integers(rng.choice([2, 4, 50]), size=(size, size))
        assert best_matching(gains).tolist() == linear_sum_assignment(gains, maximize=True)[1].tolist()


def test_the_number_of_threads_changes_no_result():
    frame = pd.DataFrame(ROWS + 9, columns=list("abcd")).assign(id=range(len(ROWS)))
    system, results = {"id": "id", "indicators": list("abcd")}, []
    for threads in (1, 2):
        with threadpool_limits(threads, "blas"):
            typed = urbanlab.typology(frame, system, starts=80, compare_sizes=[])
            results.append((typed.types, typed.units, urbanlab.grade(frame, system).screening.impacts))
    for one, two in zip(*results, strict=True):
        pd.testing.assert_frame_equal(one, two, atol=1e-6)
