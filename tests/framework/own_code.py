"""What a researcher might write, with no import from urbanlab."""

from pathlib import Path

import torch
from lightning import Callback, LightningDataModule, LightningModule
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


class Mine(nn.Module):
    def __init__(self, inputs, outputs, width=16):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(inputs, width), nn.GELU(), nn.Linear(width, outputs))

    def forward(self, rows):
        return self.layers(rows)


class Whole(LightningModule):
    def __init__(self, inputs, outputs, lr=0.05):
        super().__init__()
        self.save_hyperparameters()
        self.net = Mine(inputs, outputs)

    def forward(self, rows):
        return self.net(rows)

    def training_step(self, batch, index):
        x, y = batch
        loss = nn.functional.cross_entropy(self(x), y)
        self.log("train/loss", loss, on_epoch=True)
        return loss

    def configure_optimizers(self):
        return torch.optim.Adam(self.parameters(), self.hparams.lr)


class Templated(Whole):
    """Its hyperparameters are objects, and its schedule reads a validation score."""

    def __init__(self, inputs, outputs, optimizer):
        super().__init__(inputs, outputs)
        self.save_hyperparameters(logger=False)

    def validation_step(self, batch, index):
        x, y = batch
        self.log("val/loss", nn.functional.cross_entropy(self(x), y))

    def on_train_epoch_start(self):
        if self.current_epoch == 2 and Path("stop").exists():
            Path("stop").unlink()
            raise KeyboardInterrupt

    def configure_optimizers(self):
        optimizer = self.hparams.optimizer(self.parameters())
        schedule = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer)
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "monitor": "val/loss"}}


class Blobs(LightningDataModule):
    def __init__(self, rows=150):
        super().__init__()
        self.rows = rows

    def setup(self, stage):
        classes = torch.arange(self.rows) % 3
        self.pairs = (
            torch.randn(self.rows, 3, generator=torch.Generator().manual_seed(0)) + 3 * torch.eye(3)[classes],
            classes - 1,
        )

    def train_dataloader(self):
        return DataLoader(
            TensorDataset(*(each[30:] for each in self.pairs)), 32, shuffle=True, drop_last=True
        )

    def test_dataloader(self):
        return DataLoader(TensorDataset(*(each[:30] for each in self.pairs)), 32)


class Marker(Callback):
    def __init__(self, path):
        self.path = path

    def on_train_end(self, trainer, model):
        with open(self.path, "w") as file:  # noqa: PTH123
            file.write(str(trainer.current_epoch))
