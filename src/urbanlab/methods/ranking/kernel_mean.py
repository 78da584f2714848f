"""The mean of the patterns' targets under Gaussian windows: a GRNN for numbers, a PNN for one-hot classes.

These are the networks of `nets/parzen.py` for `grade`, whose whole run is shorter than torch's import.
"""

import math
from collections.abc import Iterator

import numpy as np

from urbanlab.methods.sampling import subsample

# A block of this many windows stays in a CPU's cache through all its passes.
_CELLS = 2**17
# Below this logarithm a window is worth nothing, and soon a denormal number, which is slow.
_FLOOR = -69.0
_FARTHEST = 1e15
_TRIAL_ROWS, _NEAR_BEST = 2000, 1e-3
# In units of the patterns' radius.
_TRIAL_WIDTHS = np.logspace(0, -8, 25, base=2)


class KernelMean:
    """Windows exp(-|x - p|² / 2σ²) around patterns p, each counting by its `weights`.

    With no `sigma`, leave-one-out chooses it, and the patterns of one place are left out together.
    """

    def __init__(
        self,
        patterns: np.ndarray,
        targets: np.ndarray,
        sigma: float | None = None,
        places: np.ndarray | None = None,
        weights: np.ndarray | float = 1,
    ) -> None:
        patterns, targets = patterns.astype(np.float32), targets.reshape(len(targets), -1)
        self._centre = patterns.mean(axis=0)
        centred = patterns - self._centre
        self._keys = np.column_stack([centred, (centred**2).sum(axis=1) / -2])
        self._pooled = (np.vstack([targets.T, np.ones(len(targets))]) * weights).astype(np.float32)
        if places is None or (places == places[0]).all():
            places = np.arange(len(patterns))
        self.sigma = sigma or self._leave_one_out(patterns, targets, places)

    def __call__(self, queries: np.ndarray) -> np.ndarray:
        """A row for each query, and a column for each target."""
        keys = self._keys * np.float32(self.sigma**-2)
        means = [self._pool(_from_nearest(logs)) for _, logs in self._log_windows(keys, queries)]
        return np.concatenate(means)

    def _log_windows(self, keys: np.ndarray, queries: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        """-|x - p|² / 2 but for a constant, with a column for each query, in blocks of one memory."""
        size = max(64, _CELLS // len(keys))
        memory, block = np.empty(len(keys) * size, np.float32), np.ones((size, keys.shape[1]), np.float32)
        for start in range(0, len(queries), size):
            count = len(part := queries[start : start + size])
            block[:count, :-1] = part.clip(-_FARTHEST, _FARTHEST) - self._centre
            logs = memory[: len(keys) * count].reshape(len(keys), count)
            yield slice(start, start + size), np.matmul(keys, block[:count].T, out=logs)

    def _pool(self, logs: np.ndarray) -> np.ndarray:
        windows = np.exp(logs.clip(_FLOOR, 0, out=logs), out=logs)
        # BLAS is slow on a product of only two lines.
        sums = (
            self._pooled @ windows
            if len(self._pooled) > 2
            else np.array([line @ windows for line in self._pooled])
        )
        return (sums[:-1] / sums[-1]).T

    def _leave_one_out(self, patterns: np.ndarray, targets: np.ndarray, places: np.ndarray) -> float:
        """The widest window whose squared error is near the least."""
        if (radius := math.sqrt(-2 * self._keys[:, -1].mean())) == 0:
            return 1.0
        trials = subsample(np.arange(len(patterns)), _TRIAL_ROWS)
        sigmas, errors = (radius * _TRIAL_WIDTHS).tolist(), np.zeros(len(_TRIAL_WIDTHS))
        for part, logs in self._log_windows(self._keys, patterns[trials]):
            logs[places[:, None] == places[trials[part]]] = -np.inf
            logs, scaled, truth = _from_nearest(logs), np.empty_like(logs), targets[trials[part]]
            for number, sigma in enumerate(sigmas):
                misses = self._pool(np.multiply(logs, sigma**-2, out=scaled)) - truth
                errors[number] += (misses**2).sum()
        slack = _NEAR_BEST * ((targets[trials] - targets.mean(axis=0)) ** 2).sum()
        return sigmas[int((errors <= errors.min() + slack).argmax())]


def _from_nearest(logs: np.ndarray) -> np.ndarray:
    """In place, so that no distance underflows to 0 / 0."""
    logs -= logs.max(axis=0)
    return logs
