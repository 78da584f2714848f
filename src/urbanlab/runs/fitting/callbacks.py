"""What happens around the training steps: seeding, the learning curves, and checkpoints."""

import math
import time
from collections import defaultdict
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
import torch
from lightning import Callback, LightningModule, Trainer

from urbanlab.core.errors import UserError
from urbanlab.core.files import write_json
from urbanlab.data.batch import Batch


class Reseed(Callback):
    """Each epoch has its own random stream, so a resumed run needs no saved generator."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def on_train_epoch_start(self, trainer: Trainer, _: LightningModule) -> None:
        entropy = np.random.SeedSequence([self.seed, trainer.current_epoch, trainer.global_rank])
        torch.manual_seed(int(entropy.generate_state(1)[0]))


class History(Callback):
    """The epoch's mean of each number that the steps return, and the best weights if the model keeps them."""

    def __init__(self, path: Path, keep_best: bool, label: str) -> None:
        self.path, self.keep_best, self.label = path, keep_best, label
        self.epochs: list[dict[str, float]] = []
        self.best: dict[str, Any] = {}
        self.seconds = 0.0
        self.rows_per_epoch = 0
        self.resumed_from_epoch = 0

    def state_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("epochs", "best", "seconds", "rows_per_epoch")}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.epochs, self.best, self.seconds, self.rows_per_epoch = (
            state[name] for name in self.state_dict()
        )
        self.resumed_from_epoch = len(self.epochs)

    def on_train_epoch_start(self, *_: Any) -> None:
        self._sums: dict[tuple[str, str], Any] = defaultdict(float)
        self._rows: dict[str, int] = defaultdict(int)
        self._started = time.perf_counter()

    def on_train_batch_end(
        self, _: Trainer, __: LightningModule, outputs: Any, batch: Batch, *___: Any
    ) -> None:
        self._add("train", outputs, batch)

    def on_validation_batch_end(
        self, _: Trainer, __: LightningModule, outputs: Any, batch: Batch, *___: Any
    ) -> None:
        self._add("val", outputs, batch)

    def _add(self, side: str, outputs: Any, batch: Batch) -> None:
        self._rows[side] += len(batch.row)
        for name, mean in (outputs or {}).items():
            self._sums[side, name] += (mean.detach() if torch.is_tensor(mean) else mean) * len(batch.row)

    def on_train_epoch_end(self, trainer: Trainer, model: LightningModule) -> None:
        means = {
            f"{side}_{name}": float(total) / self._rows[side] for (side, name), total in self._sums.items()
        }
        if model.automatic_optimization and not math.isfinite(means.get("train_loss", 0)):
            raise UserError(f"Training diverged in epoch {trainer.current_epoch + 1}. Try a lower model.lr.")
        self.epochs.append({"epoch": trainer.current_epoch + 1, **means})
        self.seconds += time.perf_counter() - self._started
        rows = torch.tensor(self._rows["train"], device=model.device)
        self.rows_per_epoch = int(trainer.strategy.reduce(rows, reduce_op="sum"))
        if self.keep_best and means.get("val_accuracy", -1) > self.best.get("accuracy", -1):
            self.best = {"accuracy": means["val_accuracy"], "weights": deepcopy(model.state_dict())}
        for logger in trainer.loggers:
            logger.log_metrics({f"{self.label}/{name}": value for name, value in self.epochs[-1].items()})

    def on_train_end(self, trainer: Trainer, model: LightningModule) -> None:
        if self.best:
            model.load_state_dict(self.best["weights"])
        if trainer.is_global_zero:
            names = ("epochs", "seconds", "rows_per_epoch", "resumed_from_epoch")
            write_json(
                {name: getattr(self, name) for name in names} | {"devices": trainer.world_size}, self.path
            )


class Checkpoints(Callback):
    """Saves at the end of an epoch, as often as costs a few percent of the time."""

    _PATIENCE, _SOONEST = 30, 1.0

    def __init__(self, path: Path) -> None:
        self.path = path

    def on_train_start(self, *_: Any) -> None:
        self._due = time.perf_counter() + self._SOONEST

    def on_train_epoch_end(self, trainer: Trainer, _: LightningModule) -> None:
        start = time.perf_counter()
        last = trainer.current_epoch + 1 == trainer.max_epochs or trainer.global_step == trainer.max_steps
        if not last and trainer.strategy.broadcast(start >= self._due):
            trainer.save_checkpoint(self.path, weights_only=False)
            self._due = start + max(self._PATIENCE * (time.perf_counter() - start), self._SOONEST)
