"""The progress bar."""

from typing import Any

from lightning import Callback, LightningModule, Trainer
from rich.markup import escape
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn


class ProgressBar(Callback):
    def __init__(self, label: str) -> None:
        self.label = label
        self._bar: Progress | None = None

    def on_train_start(self, trainer: Trainer, _: LightningModule) -> None:
        if not trainer.is_global_zero:
            return
        self._bar = Progress(
            TextColumn(escape(self.label).replace("{", "{{").replace("}", "}}")),
            BarColumn(bar_width=24),
            TextColumn("epoch {task.fields[epoch]}"),
            TimeRemainingColumn(elapsed_when_finished=True),
            refresh_per_second=2,
        )
        steps = trainer.num_training_batches
        total = steps * (trainer.max_epochs or 1)
        if trainer.max_steps > 0:
            total = min(total, trainer.max_steps * trainer.accumulate_grad_batches)
        self._task = self._bar.add_task(
            "", total=total, completed=int(steps * trainer.current_epoch), epoch=""
        )
        self._bar.start()

    def on_train_batch_end(self, trainer: Trainer, *_: Any) -> None:
        if self._bar:
            self._bar.update(self._task, advance=1, epoch=f"{trainer.current_epoch + 1}/{trainer.max_epochs}")

    def on_train_end(self, *_: Any) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def on_exception(self, *_: Any) -> None:
        self.on_train_end()
