"""Specht's two kernel networks: a Gaussian window on every training row, pooled by class or by value."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from urbanlab.core.checks import check_number
from urbanlab.core.errors import unknown
from urbanlab.methods.sampling import subsample

PRIORS = ("counts", "equal")
# A block of this many windows stays in a CPU's cache through all its passes.
_CPU_CELLS, _GPU_CELLS = 2**18, 2**26
# Below this power of two a window is worth nothing, and soon a denormal number, which is slow.
_FLOOR = -100.0
_FARTHEST = 1e15
_TRIAL_ROWS = 2000
_NEAR_BEST = 1e-3


class Parzen(nn.Module):
    """Windows exp(-|x - p|² / 2σ²) around patterns p. With no `sigma`, leave-one-out chooses it."""

    patterns: Tensor
    centre: Tensor
    sigma: Tensor

    def __init__(self, rows: int, features: int, sigma: float | None) -> None:
        super().__init__()
        if sigma is not None:
            check_number("sigma", sigma, 1e-6)
        self._choose_sigma = sigma is None
        self.register_buffer("patterns", torch.zeros(rows, features))
        self.register_buffer("centre", torch.zeros(features))
        self.register_buffer("sigma", torch.tensor(float(sigma or 1)))

    def fit(self, features: Tensor, target: Tensor, places: Tensor | None = None) -> Self:
        """Rows of one place are left out together while sigma is chosen."""
        raise NotImplementedError

    def pool(self, windows: Tensor) -> Tensor:
        """The output for each row of windows."""
        raise NotImplementedError

    def forward(self, queries: Tensor) -> Tensor:
        sigma = float(self.sigma)
        blocks = (
            self._scaled(block).clamp(-_FARTHEST, _FARTHEST) - self.centre for block in self._blocks(queries)
        )
        return torch.cat([self.pool(_windows(logs, sigma)) for logs in self._log_windows(blocks)])

    def _load_from_state_dict(self, state: dict[str, Any], prefix: str, *rest: Any) -> None:
        """It holds as many patterns as it was fitted on, whatever it was built for."""
        for name in ("patterns", "values"):
            if prefix + name in state:
                setattr(self, name, self.centre.new_empty(state[prefix + name].shape))
        super()._load_from_state_dict(state, prefix, *rest)

    def _scaled(self, features: Tensor) -> Tensor:
        return features

    def _blocks(self, rows: Tensor) -> tuple[Tensor, ...]:
        return rows.split(max(32, (_CPU_CELLS if rows.is_cpu else _GPU_CELLS) // len(self.patterns)))

    def _remember(self, patterns: Tensor, truth: Tensor, places: Tensor | None) -> None:
        patterns = self._scaled(patterns)
        self.centre = patterns.mean(dim=0)
        self.patterns = patterns - self.centre
        if self._choose_sigma:
            if places is None or (places == places[0]).all():
                places = torch.arange(len(patterns), device=patterns.device)
            self.sigma.fill_(self._leave_one_out(truth, places))

    def _log_windows(self, blocks: Iterable[Tensor]) -> Iterator[Tensor]:
        """-|x - p|² / 2 but for a constant in each row, block by block, all in one piece of memory."""
        keys = torch.cat([self.patterns, self.patterns.square().sum(1, keepdim=True) / -2], 1).T.contiguous()
        memory = keys.new_empty(0)
        for block in blocks:
            yield torch.mm(functional.pad(block, (0, 1), value=1.0), keys, out=memory.resize_(0))

    def _leave_one_out(self, truth: Tensor, places: Tensor) -> float:
        """The widest window whose squared error, with each row's own place left out, is near the least.

        Well separated classes have no error over a range of widths, and the widest is least overconfident.
        """
        radius = float(self.patterns.square().sum(1).mean().sqrt())
        if radius == 0:
            return 1.0
        sigmas = (radius * torch.logspace(0, -8, 25, base=2)).tolist()
        trials = torch.from_numpy(subsample(np.arange(len(truth)), _TRIAL_ROWS)).to(truth.device)
        errors, blocks = truth.new_zeros(len(sigmas)), self._blocks(trials)
        for rows, logs in zip(blocks, self._log_windows(self.patterns[rows] for rows in blocks), strict=True):
            logs.masked_fill_(places[rows, None] == places, -math.inf)
            for i, sigma in enumerate(sigmas):
                errors[i] += (self.pool(_windows(logs.clone(), sigma)) - truth[rows]).square().sum()
        slack = _NEAR_BEST * (truth[trials] - truth.mean(dim=0)).square().sum()
        return sigmas[int((errors <= errors.min() + slack).int().argmax())]


class ProbabilisticNet(Parzen):
    """Class probabilities (Specht 1990). The prior `counts` sums a class's windows, and `equal` averages."""

    counts: Tensor

    def __init__(
        self, rows: int, features: int, classes: int, *, sigma: float | None, prior: str, unit_length: bool
    ) -> None:
        super().__init__(rows, features, sigma)
        if prior not in PRIORS:
            raise unknown("prior", prior, PRIORS)
        self._average, self._unit_length = prior == "equal", unit_length
        self.register_buffer("counts", torch.zeros(classes, dtype=torch.long))

    def fit(self, features: Tensor, target: Tensor, places: Tensor | None = None) -> Self:
        classes, order = target.sort(stable=True)
        self.counts = classes.bincount(minlength=len(self.counts))
        truth = functional.one_hot(classes, len(self.counts)).float()
        self._remember(features[order], truth, None if places is None else places[order])
        return self

    def pool(self, windows: Tensor) -> Tensor:
        sums = torch.stack([part.sum(1) for part in windows.split(self.counts.tolist(), 1)], 1)
        if self._average:
            sums /= self.counts.clamp(min=1)
        return sums / sums.sum(1, keepdim=True)

    def _scaled(self, features: Tensor) -> Tensor:
        return functional.normalize(features) if self._unit_length else features


class RegressionNet(Parzen):
    """The windows' weighted mean of the training values (Specht 1991; Nadaraya and Watson)."""

    values: Tensor

    def __init__(self, rows: int, features: int, *, sigma: float | None) -> None:
        super().__init__(rows, features, sigma)
        self.register_buffer("values", torch.zeros(rows))

    def fit(self, features: Tensor, target: Tensor, places: Tensor | None = None) -> Self:
        self.values = target.float()
        self._remember(features, self.values, places)
        return self

    def pool(self, windows: Tensor) -> Tensor:
        return windows @ self.values / windows.sum(1)


def _windows(logs: Tensor, sigma: float) -> Tensor:
    """In place, and relative to the nearest pattern, so that no distance underflows to 0 / 0."""
    logs.sub_(logs.amax(1, keepdim=True)).mul_(math.log2(math.e) / sigma**2)
    return logs.clamp_(min=_FLOOR).exp2_()
