"""What a researcher might write, with no import from urbanlab."""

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


class Blobs(LightningDataModule):
    def __init__(self, rows=150):
        super().__init__()
        self.rows = rows

    def setup(self, stage):
        classes = torch.arange(self.rows) % 3
        self.pairs = (
            torch.randn(self.rows, 3, generator=torch.Generator().manual_seed(0)) + 3 * torch.eye(3)[classes],
            classes,
        )

    def train_dataloader(self):
        return DataLoader(TensorDataset(*(each[30:] for each in self.pairs)), 32, shuffle=True)

    def test_dataloader(self):
        return DataLoader(TensorDataset(*(each[:30] for each in self.pairs)), 32)


class Marker(Callback):
    def __init__(self, path):
        self.path = path

    def on_train_end(self, trainer, model):
        with open(self.path, "w") as file:  # noqa: PTH123
            file.write(str(trainer.current_epoch))
