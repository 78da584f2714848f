"""Two ways for a small network to see a number: as logarithms, or as a staircase of ramps."""

import torch
from torch import Tensor, nn

from urbanlab.tables.features.scaling import CLIP

_RIDGE = 1e-4
_WHITENED_GAIN = 3.0


class Logarithms(nn.Module):
    """Standardised log(x / median + shift) for each shift, with x counted from 0 or a lower minimum."""

    floor: Tensor
    shifts: Tensor
    centre: Tensor
    factor: Tensor

    def __init__(self, features: int, shifts: list[float]) -> None:
        super().__init__()
        self.outputs, self._medians_above = features * len(shifts), shifts
        self.register_buffer("floor", torch.zeros(features))
        self.register_buffer("shifts", torch.tensor(shifts)[:, None].repeat(1, features))
        self.register_buffer("centre", torch.zeros(len(shifts), features))
        self.register_buffer("factor", torch.ones(len(shifts), features))

    def fit(self, features: Tensor) -> None:
        self.floor = features.amin(0).clamp_max(0)
        median, mean = (features - self.floor).median(0).values, (features - self.floor).mean(0)
        typical = torch.where(median > 0, median, mean).clamp_min(1e-12)
        self.shifts = torch.tensor(self._medians_above)[:, None] * typical
        spread, self.centre = torch.std_mean(self._logs(features), 0)
        self.factor = torch.where(features.amax(0) > features.amin(0), 1 / spread.clamp_min(1e-9), 0)

    def forward(self, features: Tensor) -> Tensor:
        return ((self._logs(features) - self.centre) * self.factor).clamp(-CLIP, CLIP).flatten(-2)

    def _logs(self, features: Tensor) -> Tensor:
        return ((features - self.floor).clamp_min(0)[..., None, :] / self.shifts).add_(1).log_()


class Ramps(nn.Module):
    """A few chosen features of each fold, as ramps between their quantiles (Gorishniy et al., 2022).

    A threshold, which is hard to learn from a plain number, is then a single weight. The same features also
    enter whitened, which brings out small differences between features that move together.
    """

    chosen: Tensor
    edges: Tensor
    gain: Tensor
    mean: Tensor
    whitening: Tensor

    def __init__(self, folds: int, features: int, ramps: int) -> None:
        super().__init__()
        self.outputs = features * (ramps + 1)
        self.register_buffer("chosen", torch.zeros(folds, features, dtype=torch.int64))
        self.register_buffer("edges", torch.zeros(folds, features, ramps + 1, 1))
        self.register_buffer("gain", torch.ones(folds, features, 1, 1))
        self.register_buffer("mean", torch.zeros(folds, features, 1))
        self.register_buffer("whitening", torch.zeros(folds, features, features))

    def fit(self, features: Tensor, relevance: Tensor) -> None:
        """`relevance` is [folds, features]. A feature enters more faintly the less it has."""
        largest, self.chosen = relevance.topk(self.chosen.shape[1])
        self.gain = (largest / largest[:, :1].clamp_min(1e-12)).sqrt()[..., None, None]
        steps = torch.linspace(0, 1, self.edges.shape[2], device=features.device)
        values = features.T[self.chosen]
        self.edges = values.quantile(steps, dim=-1).permute(1, 2, 0)[..., None].contiguous()
        self.mean = values.mean(-1, keepdim=True)
        spread = values.std(-1, keepdim=True).clamp_min(1e-6)
        standard = (values - self.mean) / spread
        variances, axes = torch.linalg.eigh(standard @ standard.mT / len(features))
        self.whitening = (
            self.gain[..., 0] * (axes * (variances[:, None] + _RIDGE).rsqrt() @ axes.mT) / spread.mT
        )

    def forward(self, features: Tensor) -> Tensor:
        """[rows, features], or [folds, rows, features], to [folds, rows, outputs]."""
        columns, widths = features.mT.expand(len(self.chosen), -1, -1), self.edges.diff(dim=2)
        values = columns.gather(1, self.chosen[..., None].expand(-1, -1, columns.shape[2]))
        height = self.gain * (widths > 0)
        climbed = (values[:, :, None] - self.edges[:, :, :-1]).div_(widths.clamp_min(1e-12)).clamp_(0, 1)
        ramps = torch.addcmul(-height, climbed, height, value=2)
        whitened = (self.whitening @ (values - self.mean)).clamp(-CLIP, CLIP)
        return torch.cat([ramps.flatten(1, 2), _WHITENED_GAIN * whitened], dim=1).mT
