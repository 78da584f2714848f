"""Small perceptrons of several kinds, as one network."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from urbanlab.core.spec import DataSpec
from urbanlab.methods.relevance import tree_relevance
from urbanlab.nets.encodings import Logarithms, Ramps
from urbanlab.nets.heads import OrdinalHead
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
RELEVANT, _RAMPS = 20, 12
_TEMPERATURES = (0.7, 0.85, 1.0, 1.25, 1.6, 2.0, 3.0, 5.0)


class Ensemble(nn.Module):
    """`folds` members of each kind, each without one fold of the rows. It outputs the kinds' weighted mean.

    It is prepared, then its `smooth` and `sharp` perceptrons are trained, and then it is finished.
    """

    smooth: Members
    sharp: Members
    weights: Tensor

    @staticmethod
    def of(spec: DataSpec, folds: int, width: int) -> "Ensemble":
        from urbanlab.nets.number_ensemble import NumberEnsemble

        return (ClassEnsemble if spec.classes else NumberEnsemble)(spec, folds, width)

    def prepare(self, features: Tensor, target: Tensor, folds: Tensor) -> None:
        """Fit the encodings, on the CPU. `target` is in the finest steps that are known."""
        raise NotImplementedError

    def log_likelihood(self, features: Tensor, target: Tensor, sublevel: Tensor | None) -> Tensor:
        """Each perceptron's as [folds, kinds, rows], from [folds, rows, features] and [folds, 1, rows]."""
        raise NotImplementedError

    def opinions(self, features: Tensor) -> Tensor:
        """What each perceptron says, as [folds, kinds, rows, ...]."""
        raise NotImplementedError

    def finish(self, features: Tensor, target: Tensor, folds: Tensor) -> None:
        """Weigh the kinds, each row by the members that did not see it."""
        raise NotImplementedError

    def unseen_opinions(self, features: Tensor, folds: Tensor) -> Tensor:
        """[rows, kinds, ...], each from the member that left the row out."""
        parts = zip(features.split(512), folds.split(512), strict=True)
        return torch.cat(
            [self.opinions(rows)[own, :, torch.arange(len(own), device=own.device)] for rows, own in parts]
        )


def seen_by(folds: Tensor, count: int) -> Tensor:
    """[count, rows]: whether each fold's members learn from the row."""
    return folds != torch.arange(count, device=folds.device)[:, None]


def relevance_by_fold(features: Tensor, target: Tensor, seen: Tensor, unordered: bool = False) -> Tensor:
    return torch.from_numpy(tree_relevance(features.numpy(), target.numpy(), seen.numpy(), unordered)).float()


class ClassEnsemble(Ensemble):
    """A mixture of the kinds' probabilities, each at a temperature of its own."""

    temperatures: Tensor
    ordinal: Tensor

    def __init__(self, spec: DataSpec, folds: int, width: int) -> None:
        super().__init__()
        self._unordered = not spec.ordered
        self.logarithms = Logarithms(spec.features, _SHIFTS)
        self.ramps = Ramps(folds, min(spec.features, RELEVANT), _RAMPS)
        self.smooth, self.sharp = (
            Members(folds, [kind[:2] for kind in kinds], encoding.outputs, width, 1 + len(spec.classes))
            for kinds, encoding in ((SMOOTH, self.logarithms), (SHARP, self.ramps))
        )
        self.register_buffer("weights", torch.full((len(SMOOTH + SHARP),), 1 / len(SMOOTH + SHARP)))
        ordinal = torch.tensor([kind.ordinal for kind in SMOOTH + SHARP])
        self.head = OrdinalHead(spec, members=(folds, len(ordinal))) if spec.ordered else None
        self.register_buffer("ordinal", ordinal[:, None], persistent=False)
        self.register_buffer("temperatures", torch.ones(len(ordinal)))

    def forward(self, features: Tensor) -> Tensor:
        by_kind = (self.opinions(features) / self.temperatures[:, None, None]).softmax(-1).mean(0)
        return torch.tensordot(self.weights, by_kind, dims=1)

    def prepare(self, features: Tensor, target: Tensor, folds: Tensor) -> None:
        self.logarithms.cpu().fit(features)
        seen = seen_by(folds, self.sharp.folds)
        self.ramps.cpu().fit(features, relevance_by_fold(features, target, seen, self._unordered))

    def log_likelihood(self, features: Tensor, target: Tensor, sublevel: Tensor | None) -> Tensor:
        scores, logs = self._scores_and_logs(features)
        by_class = logs.mT.gather(2, target.expand(logs.shape[:3])[:, :, None]).squeeze(2)
        if not self.head:
            return by_class
        return torch.where(self.ordinal, self.head.log_likelihood(scores, target, sublevel), by_class)

    def opinions(self, features: Tensor) -> Tensor:
        scores, logs = self._scores_and_logs(features)
        return torch.where(self.ordinal[..., None], self.head(scores), logs) if self.head else logs

    def finish(self, features: Tensor, target: Tensor, folds: Tensor) -> None:
        """Each kind's temperature, then the mixture's weights by EM."""
        opinions = self.unseen_opinions(features, folds)
        rows = torch.arange(len(target), device=target.device)
        chances = torch.stack([(opinions / heat).softmax(-1)[rows, :, target] for heat in _TEMPERATURES])
        best = (chances + 1e-4).log().sum(1).argmax(0)
        chances = chances[best, :, torch.arange(len(best))] + 1e-4
        self.temperatures = torch.tensor(_TEMPERATURES, device=target.device)[best]
        self.weights.fill_(1 / len(self.weights))
        for _ in range(200):
            self.weights = (self.weights[:, None] * chances / (self.weights @ chances)).sum(1) + 0.5
            self.weights /= self.weights.sum()

    def _scores_and_logs(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """A member gives one score, and then a logit for each class."""
        outputs = torch.cat([self.smooth(self.logarithms(features)), self.sharp(self.ramps(features))], dim=1)
        return outputs[..., :1], (2 * outputs[..., 1:].mT.float()).log_softmax(-2).mT
