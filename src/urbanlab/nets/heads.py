"""From a network's last numbers to what it predicts. Leading dimensions are free."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from urbanlab.core.spec import DataSpec
from urbanlab.methods.target_scale import TargetScale

_FAR = 1e4
# In standard deviations. A larger error counts in proportion, so that one misprint cannot steer a fit.
_OUTLYING = 1.0


class Head(nn.Module):
    """Maps `inputs` numbers to the log-probabilities of classes, or to a number."""

    inputs: int

    def log_likelihood(self, outputs: Tensor, target: Tensor, sublevel: Tensor | None = None) -> Tensor:
        """For each row. Training raises its mean."""
        raise NotImplementedError

    def predict(self, outputs: Tensor, class_weights: Tensor | None = None) -> Tensor:
        """Probabilities, with any weights that the classes had in training undone."""
        logs = self(outputs)
        return (logs if class_weights is None else logs - class_weights.log()).softmax(-1)


class SoftmaxHead(Head):
    """A logit for each class."""

    def __init__(self, spec: DataSpec) -> None:
        super().__init__()
        self.inputs = len(spec.classes)

    def forward(self, logits: Tensor) -> Tensor:
        return logits.float().log_softmax(-1)

    def log_likelihood(self, outputs: Tensor, target: Tensor, sublevel: Tensor | None = None) -> Tensor:
        return self(outputs).gather(-1, target.expand(outputs.shape[:-1]).unsqueeze(-1)).squeeze(-1)


class OrdinalHead(Head):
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

    def log_likelihood(self, outputs: Tensor, target: Tensor, sublevel: Tensor | None = None) -> Tensor:
        cuts, score, sharpness = self._cuts(), outputs.float().squeeze(-1), self.log_sharpness.exp()
        if sublevel is None or self.sublevels == 1:
            cuts, sublevel = cuts[..., :: self.sublevels], target
        cuts = cuts.expand(*score.shape[:-1], -1)
        lower, upper = (cuts.gather(-1, index.expand_as(score)) for index in (sublevel, sublevel + 1))
        return _log_between((lower - score) * sharpness, (upper - score) * sharpness)

    def _cuts(self) -> Tensor:
        inner = torch.cat([self.first_cut, self.log_gaps.exp()], -1).cumsum(-1)
        return functional.pad(functional.pad(inner, (1, 0), value=-_FAR), (0, 1), value=_FAR)


class NumberHead(Head):
    """One output on the fitting scale, trained by Huber's loss, and read in the user's units."""

    def __init__(self, scale: TargetScale) -> None:
        super().__init__()
        self.inputs, self.scale = 1, scale

    def forward(self, outputs: Tensor) -> Tensor:
        return self.scale.decode(outputs.float().squeeze(-1), torch)

    def log_likelihood(self, outputs: Tensor, target: Tensor, sublevel: Tensor | None = None) -> Tensor:
        fitted = outputs.float().squeeze(-1)
        wanted = self.scale.encode(target.float(), torch).expand_as(fitted)
        return -functional.huber_loss(fitted, wanted, reduction="none", delta=_OUTLYING)

    def predict(self, outputs: Tensor, class_weights: Tensor | None = None) -> Tensor:
        return self(outputs)


def _log_between(lower: Tensor, upper: Tensor) -> Tensor:
    """log(sigmoid(upper) - sigmoid(lower)), in a form that cannot underflow."""
    width = (upper - lower).clamp(1e-6, 30)
    return functional.logsigmoid(upper) + functional.logsigmoid(-lower) + torch.log(-torch.expm1(-width))
