"""Training steps as CUDA graphs. Our networks are so small that a GPU would mostly wait for Python."""

from typing import Any

import torch
from lightning import Callback, LightningModule, Trainer
from lightning.pytorch.callbacks import Checkpoint, EarlyStopping, LearningRateMonitor
from torch import Tensor

from urbanlab.data.batch import Batch
from urbanlab.models.base import Model

# Any other callback may freeze or hook a layer, which a recorded step would not notice.
_ONLOOKERS = (Checkpoint, EarlyStopping, LearningRateMonitor)
_WARM_UPS = 2


class CUDAGraphs(Callback):
    """Records the model's loss and gradients once for each size of batch, and replays them in every step.

    It stands aside unless the model is `recordable`, and each step's gradients go unchanged from one GPU
    to the optimiser.
    """

    device_type = "cuda"

    def __init__(self, others: list[Callback]) -> None:
        self.watched_only = all(isinstance(each, _ONLOOKERS) for each in others)
        self._step: _RecordedStep | None = None

    def on_train_start(self, trainer: Trainer, model: LightningModule) -> None:
        alone = trainer.world_size == trainer.accumulate_grad_batches == 1 and self.watched_only
        unscaled = getattr(trainer.precision_plugin, "scaler", None) is None
        suited = (
            alone and unscaled and model.device.type == self.device_type and not torch.is_anomaly_enabled()
        )
        if not (suited and isinstance(model, Model) and model.recordable):
            return
        steps: dict[int, _RecordedStep] = {}

        def training_step(batch: Batch, batch_idx: int) -> None:
            """It returns no loss, so Lightning goes straight to the optimiser."""
            if len(batch.row) not in steps:
                steps[len(batch.row)] = _RecordedStep(model, batch)
            self._step = steps[len(batch.row)]
            model.log_training({"loss": self._step.replay(batch)}, batch, batch_idx)

        vars(model)["training_step"] = training_step

    def on_before_optimizer_step(self, *_: Any) -> None:
        for parameter, gradient in self._step.gradients if self._step else ():
            parameter.grad = gradient

    def on_train_end(self, _: Trainer, model: LightningModule) -> None:
        if vars(model).pop("training_step", None):
            model.zero_grad()
        self._step = None

    def on_exception(self, trainer: Trainer, model: LightningModule, _: BaseException) -> None:
        self.on_train_end(trainer, model)


class _RecordedStep:
    def __init__(self, model: Model, batch: Batch) -> None:
        self.batch, self.graph = batch.take(range(len(batch.row))), torch.cuda.CUDAGraph()
        mixed = torch.get_autocast_dtype("cuda"), torch.is_autocast_enabled("cuda")

        def step() -> Tensor:
            model.zero_grad()
            # A cached cast of a weight would be replayed long after the weight has moved.
            with torch.autocast("cuda", *mixed, cache_enabled=False):
                loss = model.loss(self.batch)
            with torch.autocast("cuda", enabled=False):
                loss.backward()
            return loss.detach()

        # Libraries set themselves up in their first calls, which must leave no trace in the model.
        buffers, stream = [buffer.clone() for buffer in model.buffers()], torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.random.fork_rng([model.device]), torch.cuda.stream(stream):
            for _ in range(_WARM_UPS):
                step()
            for buffer, before in zip(model.buffers(), buffers, strict=True):
                buffer.copy_(before)
        with torch.cuda.graph(self.graph, stream=stream):
            self.loss = step()
        self.gradients = [(parameter, parameter.grad) for parameter in model.parameters()]
        model.zero_grad()

    def replay(self, batch: Batch) -> Tensor:
        """Return the batch's loss, and leave its gradients in `gradients`."""
        for recorded, given in zip(vars(self.batch).values(), vars(batch).values(), strict=True):
            if recorded is not None:
                recorded.copy_(given)
        self.graph.replay()
        return self.loss
