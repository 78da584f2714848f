"""From a network's last numbers to log-probabilities of classes. Leading dimensions are free."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from urbanlab.core.spec import DataSpec

_FAR = 1e4


class SoftmaxHead(nn.Module):
    def __init__(self, spec: DataSpec) -> None:
        super().__init__()
        self.inputs = len(spec.classes)
        self.sublevels = 1

    def forward(self, logits: Tensor) -> Tensor:
        return logits.float().log_softmax(-1)

    def log_likelihood(self, logits: Tensor, target: Tensor) -> Tensor:
        return self(logits).gather(-1, target.expand(logits.shape[:-1]).unsqueeze(-1)).squeeze(-1)


class OrdinalHead(nn.Module):
    """One score s and learned cut points c: P(level <= k) = sigmoid(c_k - s) (McCullagh, 1980).

    The cuts start at the normal quantiles of the levels' shares, so the score is about standard normal.
    Where the number behind the levels is known, it is trained on finer steps and predicts their sums.
    `members` is the shape of an ensemble, each of which has its own cuts.
    """

    def __init__(self, spec: DataSpec, sharpness: float = 4.0, members: tuple[int, ...] = ()) -> None:
        super().__init__()
        self.inputs = 1
        self.sublevels = spec.sublevels
        counts = (torch.tensor(spec.class_counts) + 0.5).repeat_interleave(spec.sublevels)
        cuts = torch.special.ndtri(counts.cumsum(0)[:-1] / counts.sum())
        self.first_cut = nn.Parameter(cuts[:1].repeat(*members, 1))
        self.log_gaps = nn.Parameter(cuts.diff().log().repeat(*members, 1))
        self.log_sharpness = nn.Parameter(torch.tensor([sharpness]).log().repeat(*members, 1))

    def forward(self, score: Tensor) -> Tensor:
        margins = (self._cuts()[..., None, :: self.sublevels] - score.float()) * self.log_sharpness.exp()[
            ..., None
        ]
        return _log_between(margins[..., :-1], margins[..., 1:])

    def log_likelihood(self, score: Tensor, target: Tensor) -> Tensor:
        cuts, score, sharpness = self._cuts(), score.float().squeeze(-1), self.log_sharpness.exp()
        lower, upper = (cuts.index_select(-1, index) for index in (target, target + 1))
        return _log_between((lower - score) * sharpness, (upper - score) * sharpness)

    def _cuts(self) -> Tensor:
        inner = torch.cat([self.first_cut, self.log_gaps.exp()], -1).cumsum(-1)
        return functional.pad(functional.pad(inner, (1, 0), value=-_FAR), (0, 1), value=_FAR)


def _log_between(lower: Tensor, upper: Tensor) -> Tensor:
    """log(sigmoid(upper) - sigmoid(lower)), in a form that cannot underflow."""
    width = (upper - lower).clamp(1e-6, 30)
    return functional.logsigmoid(upper) + functional.logsigmoid(-lower) + torch.log(-torch.expm1(-width))
