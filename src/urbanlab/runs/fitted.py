"""A trained model with everything that was fitted beside it."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json, write_json
from urbanlab.core.settings import Settings
from urbanlab.core.spec import DataSpec
from urbanlab.data.base import PlacesDataModule
from urbanlab.methods.evaluation.calibration import tempered
from urbanlab.models.base import Model
from urbanlab.runs.catalogue import build_model
from urbanlab.runs.tensors import load_tensors, save_tensors
from urbanlab.tables.features.transform import Transform

FITTED, WEIGHTS, HISTORY = "fitted.json", "weights.pt", "history.json"


@dataclass
class Fitted:
    model: Model
    settings: Settings
    transform: Transform
    typical: list[float]
    """The median training row's features, from which a prediction is explained."""
    temperature: float
    folder: Path
    reused: bool = False
    """It was already in its folder."""

    @property
    def history(self) -> dict[str, Any]:
        return read_json(self.folder / HISTORY)

    def prepare(self, data: PlacesDataModule) -> None:
        if data.transform is not self.transform:
            data.use(self.transform, self.model.view)

    @torch.no_grad()
    def outputs(self, data: PlacesDataModule, rows: np.ndarray) -> np.ndarray:
        """What the model infers for those rows, in their order."""
        if self.model.output == "rows":
            return np.empty((len(rows), 0))
        self.prepare(data)
        self.model.eval()
        parts = [
            (batch.row.cpu(), self.model.infer(batch.to(self.model.device)).cpu())
            for batch in data.batches(rows)
        ]
        seen, outputs = (torch.cat(part).numpy() for part in zip(*parts, strict=True))
        position = np.zeros(len(data.dataset), dtype=np.int64)
        position[seen] = np.arange(len(seen))
        if not np.isfinite(outputs).all():
            raise UserError(f"model={self.settings['name']} gives no finite result on {data.dataset.name}.")
        return tempered(outputs[position[rows]], self.temperature)

    def save(self) -> None:
        """The JSON comes last: it marks the fit as finished."""
        state = {
            name: item.cpu() if torch.is_tensor(item) else item
            for name, item in self.model.state_dict().items()
        }
        save_tensors(state, self.folder / WEIGHTS)
        fitted = {
            "transform": self.transform.to_json(),
            "typical": self.typical,
            "temperature": self.temperature,
        }
        write_json({"model": self.settings, "spec": asdict(self.model.spec), **fitted}, self.folder / FITTED)

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> "Fitted":
        saved = read_json(folder / FITTED)
        try:
            fields: dict[str, Any] = {
                n: tuple(v) if isinstance(v, list) else v for n, v in saved["spec"].items()
            }
            with torch.random.fork_rng([]):
                model = build_model(saved["model"], DataSpec(**fields))
            model.load_state_dict(load_tensors(folder / WEIGHTS))
            transform = Transform.from_json(saved["transform"])
        except (KeyError, TypeError, RuntimeError) as error:
            raise UserError(
                f"{folder}: its {FITTED} and {WEIGHTS} are damaged or do not belong together."
            ) from error
        return cls(
            model.to(device).eval(),
            saved["model"],
            transform,
            saved["typical"],
            saved["temperature"],
            folder,
            True,
        )
