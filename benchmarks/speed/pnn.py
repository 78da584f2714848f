"""Predictions for simulated Gaussian classes. One peer is scikit-learn's `KernelDensity`, one for each class
with the same sigma; it has one thread, so all are timed on one. The other is a softmax of torch's `cdist`
over all queries at once. The probabilities must equal `KernelDensity`'s to 1e-5.
"""

from collections.abc import Iterator

import numpy as np
import torch
from scipy.special import softmax
from sklearn.neighbors import KernelDensity
from threadpoolctl import threadpool_limits

from benchmarks.harness import Timing, best_time
from urbanlab.nets.parzen import ProbabilisticNet

CLASSES, PAIRS = 6, 30_000_000


def case(patterns: int, features: int) -> Iterator[Timing]:
    rng, queries = np.random.default_rng(0), PAIRS // patterns
    classes = np.arange(patterns + queries) % CLASSES
    values = rng.normal(size=(len(classes), features)) + rng.normal(0, 0.7, (CLASSES, features))[classes]
    rows, labels = torch.from_numpy(values).float(), torch.from_numpy(classes[:patterns])
    net = ProbabilisticNet(patterns, features, CLASSES, sigma=None, prior="equal", unit_length=False)
    sigma = float(net.fit(rows[:patterns], labels).sigma)
    densities = [KernelDensity(bandwidth=sigma).fit(values[k:patterns:CLASSES]) for k in range(CLASSES)]
    logs = []

    def plain() -> torch.Tensor:
        windows = (torch.cdist(rows[patterns:], rows[:patterns]) ** 2 / (-2 * sigma**2)).softmax(1)
        return windows @ torch.eye(CLASSES)[labels]

    peer = best_time(lambda: logs.append([each.score_samples(values[patterns:]) for each in densities]), 2)
    ours = best_time(lambda: net(rows[patterns:]), 5)
    np.testing.assert_allclose(net(rows[patterns:]).numpy(), softmax(logs[0], axis=0).T, atol=1e-5)
    task = f"{queries:,} queries of {patterns:,} x {features} patterns"
    yield Timing(task, ours, None, "KernelDensity", peer)
    yield Timing(task, ours, None, "Plain torch", best_time(plain))


def measure() -> Iterator[Timing]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1):
            for size in ((600, 5), (1800, 60)):
                yield from case(*size)
    finally:
        torch.set_num_threads(threads)
