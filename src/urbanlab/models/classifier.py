"""A network with its task's head, trained by gradient descent."""

import math
from collections.abc import Callable
from typing import Any, Literal

import torch
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor, nn

from urbanlab.core.checks import check_choice, check_number
from urbanlab.core.errors import UserError
from urbanlab.data.batch import Batch
from urbanlab.models.base import Model, Spec
from urbanlab.models.optimising import HEAD_LR, can_fuse, one_cycle
from urbanlab.predictors.base import Predictor
from urbanlab.predictors.network import Headed, Network
from urbanlab.tasks import Supervised

# `steps` suits a table of this many rows. Ten times the rows get about three times the steps.
_USUAL_ROWS = 2000


class GradientClassifier(Model):
    """Train a network by AdamW, to predict classes, ordered levels or a number.

    A subclass sets `self.net`, with `self.head.inputs` outputs. These parameters are its recipe.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    scaling : str
        Of the indicators: log, standard, minmax or none.
    lr : float
        The highest learning rate.
    weight_decay : float
        AdamW's.
    decay_rows : int, optional
        With more training rows than this, the weight decay falls in proportion.
    batch_size : int
        Rows in a step, over all devices.
    stratify : bool
        Give each batch its share of every class, or of every range of a number. Batch norm then adds less
        noise to a row's score.
    steps : int
        Updates for up to 2,000 training rows. They grow with the square root of more.
    epochs : int, optional
        If given, in place of steps. A Trainer of your own has its `max_epochs` for both.
    schedule : {"one_cycle", "constant"}
        Of the learning rate.
    head : {"ordinal", "softmax"}
        For ordered levels. Classes with no order always get softmax.
    class_weights : {"none", "balanced"}
        Balanced makes each class count as much in the loss.
    calibrate : bool
        Undo the class weights, and fit a temperature on validation rows.
    keep : {"last", "best"}
        Best keeps the epoch of the best validation score.
    bf16 : bool
        Mixed precision, where the hardware is fast at it.

    Examples
    --------
    >>> from urbanlab.data import DataSpec
    >>> class Narrow(GradientClassifier):
    ...     def __init__(self, spec, width=4, **recipe):
    ...         super().__init__(spec, **recipe)
    ...         layers = nn.Linear(spec.features, width), nn.Tanh(), nn.Linear(width, self.head.inputs)
    ...         self.net = nn.Sequential(*layers)
    >>> model = Narrow(DataSpec(features=6, rows=100, classes=("a", "b", "c")), lr=0.01)
    >>> model(torch.zeros(5, 6)).shape, model.hparams.width
    (torch.Size([5, 3]), 4)
    """

    supports_ddp = True
    differentiable = True
    task: Supervised
    net: nn.Module
    class_weights: Tensor | None

    def __init__(
        self,
        spec: Spec,
        *,
        scaling: str = "log",
        lr: float = 0.001,
        weight_decay: float = 0.01,
        decay_rows: int | None = None,
        batch_size: int = 128,
        stratify: bool = False,
        steps: int = 400,
        epochs: int | None = None,
        schedule: Literal["one_cycle", "constant"] = "one_cycle",
        head: Literal["ordinal", "softmax"] = "ordinal",
        class_weights: Literal["none", "balanced"] = "none",
        calibrate: bool = True,
        keep: Literal["last", "best"] = "last",
        bf16: bool = True,
    ) -> None:
        super().__init__(spec, scaling, batch_size)
        check_choice("model.schedule", schedule, ("one_cycle", "constant"))
        check_choice("model.head", head, ("ordinal", "softmax"))
        check_choice("model.class_weights", class_weights, ("none", "balanced"))
        check_choice("model.keep", keep, ("last", "best"))
        for name, count in {"batch_size": batch_size, "steps": steps, "epochs": epochs}.items():
            check_number(f"model.{name}", 1 if count is None else count, 1, whole=True)
        check_number("model.lr", lr, 1e-12)
        check_number("model.weight_decay", weight_decay, 0)
        if class_weights == "balanced" and not self.spec.classes:
            raise UserError("model.class_weights=balanced needs classes, and the target is a number.")
        rows = self.spec.rows
        self.lr, self.weight_decay = lr, weight_decay * min((decay_rows or rows) / rows, 1)
        self.steps, self.given_epochs = steps * max(rows / _USUAL_ROWS, 1) ** 0.5, epochs
        self.schedule, self.ordinal, self.stratify = schedule, head == "ordinal", stratify
        self.bf16, self.calibrate, self.keep_best = bf16, calibrate, keep == "best"
        self.head = self.task.head(self.ordinal)
        counts = torch.tensor(self.spec.class_counts)
        balanced = counts.sum() / counts.count_nonzero() / counts.clamp_min(1)
        self.register_buffer("class_weights", balanced if class_weights == "balanced" else None)
        self._architecture: dict[str, Any] | None = None

    def build(self, architecture: Callable[..., nn.Module], **options: Any) -> None:
        """Set `self.net` to one of `nets.architectures`, which then predicts without Lightning."""
        self.net = architecture(self.spec, self.head.inputs, **options)
        self._architecture = {"architecture": architecture.__name__, "options": options}

    @property
    def recordable(self) -> bool:
        return self._architecture is not None and self.built_in

    def outputs(self, batch: Batch) -> Tensor:
        """What the network gives the head. A model of pictures overrides this."""
        return self.net(batch.features).reshape(len(batch.features), -1)

    def loss(self, batch: Batch) -> Tensor:
        outputs = self.outputs(batch)
        likelihood = self.head.log_likelihood(outputs, batch.target, batch.sublevel)
        if batch.soft is not None:
            likelihood = likelihood.where(~batch.soft.any(1), (batch.soft * self.head(outputs)).sum(1))
        return self.weighted_mean(-likelihood, batch)

    def weighted_mean(self, losses: Tensor, batch: Batch) -> Tensor:
        return (losses if self.class_weights is None else losses * self.class_weights[batch.target]).mean()

    def infer(self, batch: Batch) -> Tensor:
        return self.head.predict(self.outputs(batch), self._weights_to_undo)

    def predictor(self) -> Predictor:
        # A subclass from elsewhere may have changed the network, or the way it is read.
        if self._architecture is None or not self.built_in:
            return super().predictor()
        undone = self._weights_to_undo
        arguments = self._architecture | {"ordinal": self.ordinal, "weighted": undone is not None}
        return Network(
            self.task, Headed(self.net, self.head, undone), {"net": "headed", "arguments": arguments}
        )

    def epochs(self, steps_per_epoch: int) -> int:
        return self.given_epochs or math.ceil(self.steps / steps_per_epoch)

    def parameter_groups(self) -> list[dict[str, Any]]:
        """The optimiser's groups, but for the head's."""
        return [{"params": [each for name, each in self.named_parameters() if not name.startswith("head.")]}]

    def configure_optimizers(self) -> OptimizerLRScheduler:
        groups = self.parameter_groups()
        if head := list(self.head.parameters()):
            groups.append({"params": head, "lr": HEAD_LR, "weight_decay": 0.0})
        optimizer = self.optimizer_for(groups)
        return one_cycle(optimizer, self.trainer) if self.schedule == "one_cycle" else optimizer

    def optimizer_for(self, groups: list[dict[str, Any]]) -> torch.optim.Optimizer:
        return torch.optim.AdamW(
            groups, lr=self.lr, weight_decay=self.weight_decay, fused=can_fuse(self.trainer)
        )

    @property
    def _weights_to_undo(self) -> Tensor | None:
        return self.class_weights if self.calibrate else None
