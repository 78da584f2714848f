"""A LightningModule as its own predictor, for models whose prediction is more than one network's."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor

from urbanlab.data.batch import Batch
from urbanlab.data.places import Places
from urbanlab.predictors.base import falls_back
from urbanlab.predictors.network import Network
from urbanlab.predictors.tensors import save_weights
from urbanlab.tables.features.transform import Transform

if TYPE_CHECKING:
    from urbanlab.models.base import Model


class WholeModel(Network):
    """It is opened again by building the model from its config, and loading the weights."""

    def __init__(self, model: "Model") -> None:
        super().__init__(model.task, model, {}, model.differentiable)
        self.model, self.view = model, model.view

    def save(self, folder: Path) -> dict[str, Any]:
        save_weights(self.model, folder)
        return {"kind": "model"}

    def infer(self, features: Tensor) -> Tensor:
        return self.model.infer(Batch.of(features))

    @property
    def explains(self) -> bool:
        return super().explains and self.view == "table"

    @falls_back
    @torch.no_grad()
    def predict(self, places: Places, transform: Transform, rows: np.ndarray) -> np.ndarray:
        batches = places.view(self.view, transform).scoring(rows, self.device)
        parts = [(batch.row, self.model.infer(batch.to(self.device)).cpu()) for batch in batches]
        seen, outputs = (torch.cat(part).numpy() for part in zip(*parts, strict=True))
        position = np.zeros(len(places.dataset), dtype=np.int64)
        position[seen] = np.arange(len(seen))
        return outputs[position[rows]]
