"""Small perceptrons of several kinds, as one network."""

from typing import NamedTuple

import torch
from scipy import optimize
from torch import Tensor, nn

from urbanlab.core.spec import DataSpec
from urbanlab.methods.target_scale import TargetScale
from urbanlab.nets.encodings import Logarithms, Ramps
from urbanlab.nets.heads import NumberHead, OrdinalHead
from urbanlab.nets.members import Members


class Kind(NamedTuple):
    hidden_decay: float
    linear_decay: float
    ordinal: bool = True


# Those that see every feature as logarithms, from nearly linear to nearly free.
SMOOTH = (Kind(30, 0.1), Kind(6, 0.1), Kind(6, 6), Kind(2.5, 0.2), Kind(1, 1, ordinal=False))
# Those that see the most relevant features as ramps, and so can do what trees do.
SHARP = (Kind(3, 3), Kind(0.5, 1), Kind(0.5, 1, ordinal=False))
_SHIFTS = [0.003, 0.05, 3.0]
_RELEVANT, _RAMPS = 20, 12
_TEMPERATURES = (0.7, 0.85, 1.0, 1.25, 1.6, 2.0, 3.0, 5.0)


class Ensemble(nn.Module):
    """`folds` members of each kind. Its output is the kinds' weighted mean.

    A subclass says what a member's outputs mean: one score, and then a logit for each class.
    """

    weights: Tensor

    def __init__(self, spec: DataSpec, folds: int, width: int) -> None:
        super().__init__()
        self.logarithms = Logarithms(spec.features, _SHIFTS)
        self.ramps = Ramps(folds, min(spec.features, _RELEVANT), _RAMPS)
        self.smooth, self.sharp = (
            Members(folds, [kind[:2] for kind in kinds], encoding.outputs, width, 1 + len(spec.classes))
            for kinds, encoding in ((SMOOTH, self.logarithms), (SHARP, self.ramps))
        )
        self.register_buffer("weights", torch.full((len(SMOOTH + SHARP),), 1 / len(SMOOTH + SHARP)))

    @staticmethod
    def of(spec: DataSpec, folds: int, width: int) -> "Ensemble":
        return (ClassEnsemble if spec.classes else NumberEnsemble)(spec, folds, width)

    def members(self, features: Tensor) -> Tensor:
        """Each member's outputs, as [folds, kinds, rows, outputs]."""
        return torch.cat([self.smooth(self.logarithms(features)), self.sharp(self.ramps(features))], dim=1)

    def log_likelihood(self, features: Tensor, target: Tensor, sublevel: Tensor | None) -> Tensor:
        """As [folds, kinds, rows]."""
        raise NotImplementedError

    def opinions(self, features: Tensor) -> Tensor:
        """What each member says, as [folds, kinds, rows, ...]."""
        raise NotImplementedError

    def weigh(self, opinions: Tensor, target: Tensor) -> None:
        """Fit the weights on [rows, kinds, ...] opinions, each from a member that did not see that row."""
        raise NotImplementedError


class ClassEnsemble(Ensemble):
    """A mixture of the kinds' probabilities, each at a temperature of its own."""

    temperatures: Tensor
    ordinal: Tensor

    def __init__(self, spec: DataSpec, folds: int, width: int) -> None:
        super().__init__(spec, folds, width)
        ordinal = torch.tensor([kind.ordinal for kind in SMOOTH + SHARP])
        self.head = OrdinalHead(spec, members=(folds, len(ordinal))) if spec.ordered else None
        self.register_buffer("ordinal", ordinal[:, None], persistent=False)
        self.register_buffer("temperatures", torch.ones(len(ordinal)))

    def forward(self, features: Tensor) -> Tensor:
        by_kind = (self.opinions(features) / self.temperatures[:, None, None]).softmax(-1).mean(0)
        return torch.tensordot(self.weights, by_kind, dims=1)

    def log_likelihood(self, features: Tensor, target: Tensor, sublevel: Tensor | None) -> Tensor:
        scores, logs = self._scores_and_logs(features)
        by_class = logs.mT.gather(2, target.expand(*logs.shape[:2], 1, -1)).squeeze(2)
        if not self.head:
            return by_class
        return torch.where(self.ordinal, self.head.log_likelihood(scores, target, sublevel), by_class)

    def opinions(self, features: Tensor) -> Tensor:
        scores, logs = self._scores_and_logs(features)
        return torch.where(self.ordinal[..., None], self.head(scores), logs) if self.head else logs

    def weigh(self, opinions: Tensor, target: Tensor) -> None:
        """Each kind's temperature, then the mixture's weights by EM."""
        rows = torch.arange(len(target), device=target.device)
        chances = torch.stack([(opinions / heat).softmax(-1)[rows, :, target] for heat in _TEMPERATURES])
        best = (chances + 1e-4).log().sum(1).argmax(0)
        chances = chances[best, :, torch.arange(len(best))] + 1e-4
        self.temperatures = torch.tensor(_TEMPERATURES, device=target.device)[best]
        for _ in range(200):
            self.weights = (self.weights[:, None] * chances / (self.weights @ chances)).sum(1) + 0.5
            self.weights /= self.weights.sum()

    def _scores_and_logs(self, features: Tensor) -> tuple[Tensor, Tensor]:
        outputs = self.members(features)
        return outputs[..., :1], (2 * outputs[..., 1:].mT.float()).log_softmax(-2).mT


class NumberEnsemble(Ensemble):
    """A weighted mean of the kinds' scores, on the fitting scale."""

    def __init__(self, spec: DataSpec, folds: int, width: int) -> None:
        super().__init__(spec, folds, width)
        self.head = NumberHead(TargetScale(*spec.scale))

    def forward(self, features: Tensor) -> Tensor:
        return self.head(torch.tensordot(self.weights, self.opinions(features).mean(0), dims=1))

    def log_likelihood(self, features: Tensor, target: Tensor, sublevel: Tensor | None) -> Tensor:
        return self.head.log_likelihood(self.members(features), target)

    def opinions(self, features: Tensor) -> Tensor:
        return self.members(features).float()

    def weigh(self, opinions: Tensor, target: Tensor) -> None:
        """The weights of least squared error that are positive and add up to 1 (Breiman, 1996)."""
        errors = (opinions[..., 0] - self.head.scale.encode(target, torch)[:, None]).cpu().double()
        products = errors.T @ errors
        # As much doubt as a few more rows would raise, which evens the weights where rows are few.
        products += torch.eye(len(products)) * (4 * products.diag().mean() / len(errors) + 1e-12)
        root = torch.linalg.cholesky(products)
        wanted = torch.linalg.solve_triangular(root, torch.ones_like(root[:, :1]), upper=False)
        weights = torch.from_numpy(optimize.nnls(root.T.numpy(), wanted[:, 0].numpy())[0])
        self.weights = (weights / weights.sum()).to(self.weights)
