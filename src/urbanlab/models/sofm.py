"""The self-organising feature map as a model of any table, with no target."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from urbanlab.core.checks import check_number
from urbanlab.core.errors import unknown
from urbanlab.core.files import write_json
from urbanlab.core.spec import DataSpec
from urbanlab.data.base import PlacesDataModule
from urbanlab.data.batch import Batch
from urbanlab.methods.som.lattice import Lattice
from urbanlab.methods.som.schedule import Schedule
from urbanlab.methods.thinning import thinned
from urbanlab.models.base import Model
from urbanlab.nets.som import SelfOrganisingMaps
from urbanlab.tables.writing import write_csv

STARTS = ("pca", "samples")
_LONGEST_USUAL_SIDE = 30
_ROWS_AT_ONCE = 2**15


class SOFMModule(Model):
    """Kohonen's map, by the batch rule (one update an epoch) or the online rule (one a row)."""

    output = "unit"
    judged_by = "quantisation_error"
    report_section = "sofm"
    batch_size = _ROWS_AT_ONCE
    checks = 10

    def __init__(
        self,
        spec: DataSpec,
        size: Sequence[int] | str | None,
        grid: str,
        start: str,
        rule: str,
        epochs: int,
        radius: float | None,
        final_radius: float,
        overshoot: float,
        rate: float,
    ) -> None:
        super().__init__(spec)
        if start not in STARTS:
            raise unknown("model.start", start, STARTS)
        check_number("model.epochs", epochs, 1, whole=True)
        check_number("model.overshoot", overshoot, 1, 2)
        side = int(np.clip(round(math.sqrt(5 * math.sqrt(spec.rows))), 2, _LONGEST_USUAL_SIDE))
        self.lattice = Lattice.of((side, side) if size is None else size, grid)
        usual = max(self.lattice.rows, self.lattice.columns) / 3
        self.schedule = Schedule.of(rule, radius, final_radius, rate, usual)
        self.map = SelfOrganisingMaps(self.lattice, spec.features)
        self.start, self.usual_epochs, self.overshoot = start, epochs, overshoot
        self.automatic_optimization = False

    def epochs(self, steps_per_epoch: int) -> int:
        return self.usual_epochs

    def configure_optimizers(self) -> None:
        return None

    def on_train_epoch_start(self) -> None:
        self._totals: Tensor | float = 0.0
        if self.current_epoch == 0:
            rows = self.data.batch(thinned(self.data.split.train, _ROWS_AT_ONCE)).features.to(self.device)
            (self.map.start_from_pca if self.start == "pca" else self.map.start_from_samples)(rows)

    def training_step(self, batch: Batch, index: int) -> None:
        epochs, batches = self.trainer.max_epochs or 1, self.trainer.num_training_batches
        if self.schedule.online:
            for done, row in enumerate(batch.features[:, None]):
                progress = (self.current_epoch + (index + done / len(batch.row)) / batches) / epochs
                self.map.online_update(
                    row, self.schedule.rate_at(progress), self.schedule.radius_at(progress)
                )
            return
        self._totals = totals = self._totals + self.map.totals(batch.features)
        if index + 1 == batches:
            progress = (self.current_epoch + 1) / epochs
            step = 1 if self.current_epoch == 0 or self.schedule.settling(progress) else self.overshoot
            self.map.batch_update(totals, self.schedule.radius_at(progress), step)

    def validation_step(self, batch: Batch) -> dict[str, Tensor]:
        return {name: torch.tensor(error) for name, error in self._errors(batch).items()}

    def infer(self, batch: Batch) -> Tensor:
        """Each row's unit, and its distance from it."""
        units = self.map(batch.features)[0]
        return torch.stack([units, (batch.features - self.map.codebook[0, units]).norm(dim=1)], dim=1)

    def columns(self, outputs: np.ndarray) -> pd.DataFrame:
        units = outputs[:, 0].astype(int)
        return pd.DataFrame({"prediction": units, **self.lattice.cells(units), "distance": outputs[:, 1]})

    def own_scores(self, data: PlacesDataModule, train: np.ndarray, rows: np.ndarray) -> dict[str, float]:
        parts = _parts(rows)
        errors = pd.DataFrame(self._errors(data.batch(part).to(self.device)) for part in parts)
        return errors.apply(np.average, weights=[len(part) for part in parts]).to_dict()

    def write_extras(self, data: PlacesDataModule, train: np.ndarray, folder: Path) -> None:
        """Each unit's count and U-matrix value, and its mean of each numeric indicator, over all the rows."""
        parts = _parts(np.arange(len(data.dataset)))
        placed = (
            torch.cat([self.map(data.batch(part).features.to(self.device))[0] for part in parts])
            .cpu()
            .numpy()
        )
        every = np.arange(self.lattice.units)
        units = {
            "unit": every,
            **self.lattice.cells(every),
            "rows": np.bincount(placed, minlength=len(every)),
            "u_matrix": self.lattice.u_matrix(self.map.codebook[0].cpu().numpy()),
        }
        means = data.dataset.indicators.select_dtypes("number").groupby(placed).mean().reindex(every)
        table = pd.concat([pd.DataFrame(units), means.add_prefix("mean_")], axis=1)
        write_csv(data.dataset.marked(table), folder / "units.csv")
        write_json(asdict(self.lattice), folder / "lattice.json")

    def _errors(self, batch: Batch) -> dict[str, float]:
        distances, torn = self.map.errors(batch.features)
        return {"quantisation_error": float(distances.mean()), "topographic_error": float(torn.mean())}


def _parts(rows: np.ndarray) -> list[np.ndarray]:
    return np.array_split(rows, math.ceil(len(rows) / _ROWS_AT_ONCE))
