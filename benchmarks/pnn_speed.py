"""PNN prediction.

Simulated Gaussian classes. The peer is scikit-learn's `KernelDensity`, one per class, with the same sigma;
it has one thread, so the PNN is timed on one thread too. "Plain" is a softmax of `cdist` over all queries
at once. The difference is the largest in any probability. The last columns are the largest tensor that the
PNN makes besides its result, for 10,000 and for 100,000 queries.
"""

import numpy as np
import pandas as pd
import torch
from scipy.special import softmax
from sklearn.neighbors import KernelDensity
from threadpoolctl import threadpool_limits

from benchmarks.harness import best_time
from urbanlab.nets.parzen import ProbabilisticNet

CLASSES, PAIRS = 6, 30_000_000


def largest_tensor_mb(net: ProbabilisticNet, queries: int) -> float:
    rows = torch.randn(queries, len(net.centre))
    with torch.profiler.profile(profile_memory=True) as profile:
        result = net(rows)
    sizes = (event.self_cpu_memory_usage for event in profile.events())
    return max(size for size in sizes if size != result.nbytes) / 1e6


def case(patterns: int, features: int) -> dict:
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
    return {
        "patterns x features": f"{patterns:,} x {features}",
        "PNN, queries/s": queries / ours,
        "plain": queries / best_time(plain),
        "KernelDensity": queries / peer,
        "times KernelDensity": peer / ours,
        "difference": np.abs(net(rows[patterns:]).numpy() - softmax(logs[0], axis=0).T).max(),
        "MB, 10,000": largest_tensor_mb(net, 10_000),
        "MB, 100,000": largest_tensor_mb(net, 100_000),
    }


def measure() -> pd.DataFrame:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1):
            return pd.DataFrame([case(600, 5), case(3000, 20), case(1800, 60)])
    finally:
        torch.set_num_threads(threads)
