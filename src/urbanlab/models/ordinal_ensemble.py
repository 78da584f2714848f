"""Our own model for tables: small perceptrons of several kinds, weighed on rows that they did not see."""

import math
from typing import NamedTuple

import numpy as np
import torch
from lightning.pytorch.utilities.types import OptimizerLRSchedulerConfig
from torch import Tensor

from urbanlab.core.checks import check_number
from urbanlab.core.spec import DataSpec
from urbanlab.data.batch import Batch
from urbanlab.methods.relevance import tree_relevance
from urbanlab.models.differentiable import DifferentiableClassifier
from urbanlab.models.recipe import one_cycle
from urbanlab.nets.encodings import Logarithms, Ramps
from urbanlab.nets.heads import OrdinalHead
from urbanlab.nets.members import Members
from urbanlab.tables.splits import deal_folds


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
_USUAL_ROWS, _SAMPLE, _WEIGHING_ROWS = 1500, 5000, 20_000
_TEMPERATURES = (0.7, 0.85, 1.0, 1.25, 1.6, 2.0, 3.0, 5.0)
_HEAD_LR = 0.02


class OrdinalEnsemble(DifferentiableClassifier):
    """Each kind is trained `folds` times, each time without one fold of the training places.

    So every training row has a prediction of every kind that never saw it. The kinds' temperatures and
    weights are fitted on those, and nothing is tuned by hand. The sizes are for a table of 1,500 rows,
    and grow with it.
    """

    temperatures: Tensor
    weights: Tensor
    ordinal: Tensor

    def __init__(
        self,
        spec: DataSpec,
        folds: int,
        width: int,
        steps: int,
        batch_size: int,
        lr: float,
        weight_decay: float,
    ) -> None:
        super().__init__(spec)
        for name, count, least in (
            ("folds", folds, 2),
            ("width", width, 1),
            ("steps", steps, 1),
            ("batch_size", batch_size, 2),
        ):
            check_number(f"model.{name}", count, least, whole=True)
        check_number("model.lr", lr, 1e-6)
        size = spec.rows / _USUAL_ROWS
        growth = max(size, 1)
        self.folds, self.lr, self.steps = folds, lr, steps * growth**0.5
        self.batch_size, width = round(batch_size * growth**0.2), 8 * math.ceil(width * growth**0.2 / 8 - 0.5)
        self.weight_decay = weight_decay / (size if size > 1 else size**0.4)
        self.head = OrdinalHead(spec, members=(folds, len(SMOOTH + SHARP))) if spec.ordered else None
        self.logarithms = Logarithms(spec.features, _SHIFTS)
        self.ramps = Ramps(folds, min(spec.features, _RELEVANT), _RAMPS)
        self.smooth, self.sharp = (
            Members(
                folds, [kind[:2] for kind in kinds], encoding.outputs, max(width, 8), 1 + len(spec.classes)
            )
            for kinds, encoding in ((SMOOTH, self.logarithms), (SHARP, self.ramps))
        )
        ordinal = torch.tensor([kind.ordinal for kind in SMOOTH + SHARP])
        self.register_buffer("ordinal", ordinal[:, None], persistent=False)
        self.register_buffer("temperatures", torch.ones(len(ordinal)))
        self.register_buffer("weights", torch.full((len(ordinal),), 1 / len(ordinal)))

    def setup(self, stage: str) -> None:
        """Deal the training places into folds, and fit the encodings."""
        data, rows = self.data, self.data.split.train
        self._fold = torch.full((len(data.dataset),), -1)
        self._fold[rows] = torch.from_numpy(
            deal_folds(data.dataset.groups[rows], data.rows.target[rows].cpu().numpy(), self.folds, data.seed)
        )
        sample = data.batch(_sample(rows, _SAMPLE)).to(torch.device("cpu"))
        target = sample.target if sample.sublevel is None else sample.sublevel
        task = len(self.spec.classes), self.spec.ordered, torch.get_num_threads()
        seen = (self._fold[sample.row] != fold for fold in range(self.folds))
        relevance = [tree_relevance(sample.features[own].numpy(), target[own].numpy(), *task) for own in seen]
        self.logarithms.fit(sample.features)
        self.ramps.fit(sample.features, torch.tensor(np.array(relevance), dtype=torch.float32))

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """Each member's score on the scale of levels, and its log-probabilities of unordered classes."""
        outputs = torch.cat([self.smooth(self.logarithms(features)), self.sharp(self.ramps(features))], dim=1)
        return outputs[..., :1], (2 * outputs[..., 1:].mT.float()).log_softmax(-2).mT

    def training_step(self, batch: Batch) -> Tensor:
        scores, logs = self(batch.features)
        likelihood = logs.mT.gather(2, batch.target.expand(*logs.shape[:2], 1, -1)).squeeze(2)
        if self.head:
            by_level = self.head.log_likelihood(
                scores, batch.target if batch.sublevel is None else batch.sublevel
            )
            likelihood = torch.where(self.ordinal, by_level, likelihood)
        self._fold = self._fold.to(self.device)
        seen = self._fold[batch.row] != torch.arange(self.folds, device=self.device)[:, None, None]
        return -(likelihood * seen).mean() * self.folds / (self.folds - 1)

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        for members in (self.smooth, self.sharp):
            members.decay(optimizer.param_groups[0]["lr"] * self.weight_decay)

    @torch.no_grad()
    def on_train_end(self) -> None:
        """Fit each kind's temperature, then the mixture's weights by EM, on the held-out predictions."""
        parts, truths = [], []
        for batch in self.data.batches(_sample(self.data.split.train, _WEIGHING_ROWS)):
            rows = torch.arange(len(batch.row), device=self.device)
            parts.append(self._member_logs(batch)[self._fold[batch.row], :, rows])
            truths.append(batch.target)
        logs, truth = torch.cat(parts), torch.cat(truths)
        rows = torch.arange(len(truth), device=self.device)
        chances = torch.stack([(logs / heat).softmax(-1)[rows, :, truth] for heat in _TEMPERATURES]) + 1e-4
        best = chances.log().sum(1).argmax(0)
        chances = chances[best, :, torch.arange(len(best))]
        self.temperatures = torch.tensor(_TEMPERATURES, device=self.device)[best]
        for _ in range(200):
            self.weights = (self.weights[:, None] * chances / (self.weights @ chances)).sum(1) + 0.5
            self.weights /= self.weights.sum()

    def infer(self, batch: Batch) -> Tensor:
        by_kind = (self._member_logs(batch) / self.temperatures[:, None, None]).softmax(-1).mean(0)
        return torch.tensordot(self.weights, by_kind, dims=1)

    def _member_logs(self, batch: Batch) -> Tensor:
        scores, logs = self(batch.features)
        return torch.where(self.ordinal[..., None], self.head(scores), logs) if self.head else logs

    def epochs(self, steps_per_epoch: int) -> int:
        return math.ceil(self.steps / steps_per_epoch)

    def configure_optimizers(self) -> OptimizerLRSchedulerConfig:
        groups = [{"params": [*self.smooth.parameters(), *self.sharp.parameters()], "lr": self.lr}]
        groups += [{"params": list(self.head.parameters()), "lr": _HEAD_LR}] if self.head else []
        optimizer = torch.optim.Adam(groups, betas=(0.9, 0.95), eps=1e-10, fused=True)
        return one_cycle(optimizer, int(self.trainer.estimated_stepping_batches))


def _sample(rows: np.ndarray, most: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(rows)[:most]
