"""What happens around the training steps: seeding, the learning curves, and checkpoints."""

import math
import re
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from lightning import Callback, LightningModule, Trainer
from lightning.pytorch.callbacks import Checkpoint, ModelCheckpoint
from lightning.pytorch.plugins.io import TorchCheckpointIO

from urbanlab.core.arguments import plain_arguments
from urbanlab.core.errors import UserError
from urbanlab.core.files import write_json
from urbanlab.data.batch import Batch
from urbanlab.methods.evaluation.scores import lower_is_better
from urbanlab.predictors.devices import device_name
from urbanlab.predictors.tensors import load_tensors, save_tensors
from urbanlab.runs.migration import checkpoint_from_1

CHECKPOINT, BEST = "last.ckpt", "best.ckpt"


class Reseed(Callback):
    """Each epoch has its own random stream, so a resumed run needs no saved generator."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def on_train_epoch_start(self, trainer: Trainer, model: LightningModule) -> None:
        entropy = np.random.SeedSequence([self.seed, trainer.current_epoch, trainer.global_rank])
        seed = int(entropy.generate_state(1)[0])
        # torch.manual_seed takes milliseconds, for the kinds of device that are not in use.
        torch.default_generator.manual_seed(seed)
        if model.device.type in ("cuda", "mps"):
            torch.get_device_module(model.device).manual_seed(seed)


class History(Callback):
    """Writes what the model logged in each epoch, and what training cost."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.epochs: list[dict[str, float]] = []
        self.seconds = 0.0
        self.rows_per_epoch = 0
        self.resumed_from_epoch = 0
        self._validated: dict[str, float] = {}

    def state_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("epochs", "seconds", "rows_per_epoch")}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.epochs, self.seconds, self.rows_per_epoch = (state[name] for name in self.state_dict())
        self.resumed_from_epoch = len(self.epochs)

    def on_train_epoch_start(self, *_: Any) -> None:
        self._rows, self._validated, self._started = 0, {}, time.perf_counter()

    def on_train_batch_end(self, _: Trainer, __: LightningModule, ___: Any, batch: Any, *____: Any) -> None:
        self._rows += len(batch.row if isinstance(batch, Batch) else batch[0])

    def on_validation_end(self, trainer: Trainer, _: LightningModule) -> None:
        self._validated = _logged(trainer, "val")

    def on_train_epoch_end(self, trainer: Trainer, model: LightningModule) -> None:
        means = _logged(trainer, "train") | self._validated
        if not math.isfinite(means.get("train_loss", 0)):
            raise UserError(f"Training diverged in epoch {trainer.current_epoch + 1}. Try a lower model.lr.")
        self.epochs.append({"epoch": trainer.current_epoch + 1, **means})
        self.seconds += time.perf_counter() - self._started
        rows = torch.tensor(self._rows, device=model.device)
        self.rows_per_epoch = int(trainer.strategy.reduce(rows, reduce_op="sum"))

    def on_train_end(self, trainer: Trainer, _: LightningModule) -> None:
        if self.path and trainer.is_global_zero:
            costs = {"resumed_from_epoch": self.resumed_from_epoch, "devices": trainer.world_size}
            ending = {"device": device_name(trainer.strategy.root_device), "stopped": trainer.should_stop}
            write_json(self.state_dict() | costs | ending, self.path)


def _logged(trainer: Trainer, side: str) -> dict[str, float]:
    """That side's means over the epoch. Another's module may call them `val/loss` or `train_loss_epoch`."""
    found = {name: re.fullmatch(rf"{side}[_/](.+?)(_epoch)?", name) for name in trainer.callback_metrics}
    return {
        f"{side}_{match[1]}": float(trainer.callback_metrics[name])
        for name, match in found.items()
        if match and not name.endswith("_step")
    }


class Checkpoints(Checkpoint):
    """Saves at the end of an epoch, as often as costs a few percent of the time."""

    _PATIENCE, _SOONEST = 30, 1.0

    def __init__(self, path: Path) -> None:
        self.path = path

    def on_train_start(self, *_: Any) -> None:
        self._due = time.perf_counter() + self._SOONEST

    def on_train_epoch_end(self, trainer: Trainer, _: LightningModule) -> None:
        start = time.perf_counter()
        last = trainer.current_epoch + 1 == trainer.max_epochs or trainer.global_step == trainer.max_steps
        if not (last or trainer.should_stop) and trainer.strategy.broadcast(start >= self._due):
            trainer.save_checkpoint(self.path, weights_only=False)
            self._due = start + max(self._PATIENCE * (time.perf_counter() - start), self._SOONEST)


class BestWeights(ModelCheckpoint):
    """Keeps the weights of the best validation score. Unlike its base, it goes on in a folder that moved."""

    def __init__(self, folder: Path, score: str) -> None:
        mode = "min" if lower_is_better(score) else "max"
        super().__init__(
            folder,
            Path(BEST).stem,
            monitor=f"val_{score}",
            mode=mode,
            save_weights_only=True,
            save_on_train_epoch_end=False,
            enable_version_counter=False,
        )

    @property
    def state_key(self) -> str:
        return type(self).__name__

    def state_dict(self) -> dict[str, Any]:
        return {"score": None if self.best_model_score is None else float(self.best_model_score)}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        if state["score"] is not None:
            self.best_model_path = self.kth_best_model_path = str(Path(str(self.dirpath), BEST))
            self.best_model_score = self.kth_value = torch.tensor(state["score"])
            self.best_k_models = {self.best_model_path: self.kth_value}


class SafeCheckpoints(TorchCheckpointIO):
    """Checkpoints that are written whole, and run no code when they are read."""

    def __init__(self, folder: Path | None) -> None:
        super().__init__()
        self.resumed = folder and folder.resolve() / CHECKPOINT

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        # Another's hyperparameters may be objects, which would not load. Resuming does not need them.
        if Path(path).resolve() == self.resumed:
            held = (name for name in checkpoint if name.endswith("hyper_parameters"))
            checkpoint = checkpoint | {name: plain_arguments(checkpoint[name]) for name in held}
        save_tensors(checkpoint, Path(path))

    def load_checkpoint(self, path: Any, *_: Any, **__: Any) -> dict[str, Any]:
        checkpoint = load_tensors(Path(path))
        return (
            checkpoint_from_1(checkpoint, Path(path).with_name(BEST)) if "loops" in checkpoint else checkpoint
        )
