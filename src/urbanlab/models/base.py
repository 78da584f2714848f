"""What every model is to Lightning, and to the rest of the program."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import torch
from lightning import LightningModule
from torch import Tensor, nn

from urbanlab.core.errors import UserError
from urbanlab.core.spec import DataSpec
from urbanlab.data.base import Feed
from urbanlab.data.batch import Batch, Inputs
from urbanlab.data.hyperparameters import save_plain_hyperparameters
from urbanlab.predictors.base import Predictor
from urbanlab.tables.dataset import Dataset
from urbanlab.tasks import Supervised, Task, task_of

if TYPE_CHECKING:
    from lightning.pytorch.utilities.types import STEP_OUTPUT

Spec = DataSpec | Mapping[str, Any]
"""A DataModule's `spec`, or the plain values that a checkpoint keeps of it."""
_STEPS_AT_ONCE = 50

# The checkpoints of a subclass from elsewhere hold the spec itself.
torch.serialization.add_safe_globals([DataSpec])


class Model(LightningModule):
    """A LightningModule that is built from a `DataSpec`, and holds all that it learns in its state dict.

    It logs `train_loss`, and on held-out rows `val_loss` or `test_loss` and its task's scores, such as
    `val_accuracy`. A subclass gives `infer` and the way it is trained.
    """

    view: ClassVar[str] = "table"
    """What it reads: one of the `views` of its data."""
    uses_gpu: ClassVar[bool] = True
    """Whether a GPU is of any use to it."""
    supports_ddp: ClassVar[bool] = False
    skips_parameters: ClassVar[bool] = False
    """Whether a step may leave some parameters without a gradient, which DDP must be told."""
    predicts: ClassVar[bool] = True
    """Whether it predicts a target."""
    uses_neighbours: ClassVar[bool] = True
    """Whether it gets features of a located place's neighbours. What describes or imitates rows does not."""
    resumes: ClassVar[bool] = True
    """Whether it trains in epochs, from which a run can go on."""
    differentiable: ClassVar[bool] = False
    """Whether `infer` has gradients, by which its predictions are explained."""
    report_section: ClassVar[str | None] = None
    """A module of `runs.extras` that saves more results, and one of `reports.sections` that shows them."""
    checks: ClassVar[int] = 15
    """How often in a run the validation rows are scored for the learning curves."""

    trained_on: str | None = None
    """The name of the device on which urbanlab's own Trainer has fitted it."""
    bf16 = False
    """Train in mixed precision where the hardware is fast at it."""
    keep_best = False
    """End with the weights of the best validation score, and not the last."""
    stratify = False
    """Give each batch its share of every class, or of every range of a number."""
    calibrate = False
    """Fit a temperature on the validation rows."""

    def __init__(self, spec: Spec, scaling: str, batch_size: int) -> None:
        super().__init__()
        save_plain_hyperparameters(self, logger=True)
        # Our constructors take plain values back from a checkpoint. Another's may read `spec.features`.
        if not self.built_in:
            self.hparams["spec"] = DataSpec.of(spec)
        self.spec = DataSpec.of(spec).scaled(scaling)
        self.spec = self.spec if self.uses_neighbours else self.spec.without_neighbours()
        self.task = self.task_for(self.spec)
        self.scaling, self.batch_size = scaling, batch_size
        self._unlogged: list[tuple[Tensor, int]] = []
        self.metrics = nn.ModuleDict(
            {
                f"{side}_{name}": metric
                for side in ("val", "test")
                for name, metric in (self.task.metrics() if isinstance(self.task, Supervised) else {}).items()
            }
        )

    @classmethod
    def check(cls, name: str, dataset: Dataset) -> None:
        """Say in one sentence why this model cannot use the data."""
        if dataset.target is None:
            raise UserError(f"model={name} needs data.target, the column of {dataset.name} to predict.")

    @classmethod
    def scaling_for(cls, given: str | None, classes: bool) -> str:
        """The scaling that its option of that name asks for."""
        return given or Feed.scaling

    def task_for(self, spec: DataSpec) -> Task:
        return task_of(spec)

    @property
    def built_in(self) -> bool:
        """Whether its class is one of ours, and not a subclass from elsewhere."""
        return type(self).__module__.startswith("urbanlab.")

    @property
    def trained(self) -> LightningModule:
        """What a Trainer fits."""
        return self

    @property
    def feed(self) -> Feed:
        return Feed(self.view, self.scaling, self.batch_size, self.uses_neighbours, self.stratify)

    @property
    def recordable(self) -> bool:
        """Whether `loss` runs the same kernels in every step, and never waits for their results."""
        return False

    def epochs(self, steps_per_epoch: int) -> int:
        """Number of epochs, where `trainer.max_epochs` does not say."""
        return 1

    def infer(self, batch: Batch) -> Tensor:
        """Each row's probabilities, or its number."""
        raise NotImplementedError

    def predictor(self) -> Predictor:
        """The fitted model as it predicts. Ours give one that needs no Lightning, where they can."""
        from urbanlab.models.whole import WholeModel

        return WholeModel(self)

    def forward(self, inputs: Inputs) -> Tensor:
        """For a tensor of features or a batch: the classes' log-probabilities, or else what `infer` gives."""
        outputs = self.infer(Batch.of(inputs, self.spec))
        classifies = isinstance(self.task, Supervised) and self.spec.classes
        return outputs.clamp_min(torch.finfo(outputs.dtype).tiny).log() if classifies else outputs

    def loss(self, batch: Batch) -> Tensor:
        """The mean loss that a step of training lowers."""
        raise NotImplementedError

    def training_step(self, inputs: Inputs, index: int = 0) -> "STEP_OUTPUT":
        batch = Batch.of(inputs, self.spec)
        loss = self.loss(batch)
        self.log_training({"loss": loss}, batch, index)
        return loss

    def validation_step(self, inputs: Inputs, index: int = 0) -> None:
        self.evaluate(Batch.of(inputs, self.spec), "val")

    def test_step(self, inputs: Inputs, index: int = 0) -> None:
        self.evaluate(Batch.of(inputs, self.spec), "test")

    def predict_step(self, inputs: Inputs, index: int = 0) -> Tensor:
        return self.infer(Batch.of(inputs, self.spec))

    def evaluate(self, batch: Batch, side: str) -> None:
        """Log the scores of held-out rows."""
        assert isinstance(self.task, Supervised)
        predicted = self.infer(batch).float()
        self.log_means(side, {"loss": self.task.loss(predicted, batch.target)}, len(batch.row))
        for name, metric in self.metrics.items():
            if name.startswith(side):
                metric.update(predicted, batch.target)  # type: ignore[operator]
                self.log(name, metric, batch_size=len(batch.row))  # type: ignore[arg-type]

    def log_training(self, means: Mapping[str, Tensor], batch: Batch, index: int) -> None:
        """Log a step's means, several steps at once: `self.log` costs as much as a small network's step."""
        self._unlogged = self._unlogged if index else []
        self._unlogged.append((torch.stack([mean.detach() for mean in means.values()]), len(batch.row)))
        last = (
            index + 1 == self.trainer.num_training_batches or self.global_step + 1 == self.trainer.max_steps
        )
        if last or len(self._unlogged) == _STEPS_AT_ONCE:
            rows = sum(size for _, size in self._unlogged)
            mean = torch.stack([step * (size / rows) for step, size in self._unlogged]).sum(0)
            self.log_means("train", dict(zip(means, mean, strict=True)), rows)
            self._unlogged = []

    def log_means(self, side: str, means: Mapping[str, Tensor | float], rows: int) -> None:
        """Log means over so many rows, which become means over the epoch."""
        for name, mean in means.items():
            self.log(
                f"{side}_{name}",
                mean,
                prog_bar=True,
                on_step=False,
                on_epoch=True,
                sync_dist=True,
                batch_size=rows,
            )

    def training_rows(self) -> Batch:
        """Every row of the training loader, for what is fitted on all of them at once."""
        return Batch.joined(self.trainer.train_dataloader, self.spec).to(self.device)  # type: ignore[arg-type]
