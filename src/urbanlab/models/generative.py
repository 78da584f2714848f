"""Models that draw new rows of each class."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from urbanlab.core.errors import UserError
from urbanlab.core.files import write_json
from urbanlab.core.spec import DataSpec
from urbanlab.data.base import PlacesDataModule
from urbanlab.methods.generation import fidelity
from urbanlab.methods.thinning import thinned
from urbanlab.models.base import Model
from urbanlab.models.portrait import portrait
from urbanlab.tables.features.decoding import Domain, decode, domains_of, labelled
from urbanlab.tables.features.transform import Transform

log = logging.getLogger(__name__)

_PROBES = 100
_MOST_CELLS = 200_000_000


class GenerativeModel(Model):
    report_section = "generator"

    def __init__(self, spec: DataSpec, fewest_rows: int) -> None:
        super().__init__(spec)
        self.fewest_rows = fewest_rows
        self.domains: dict[str, Domain] = {}
        self.diverged: list[int] = []

    def sample(self, classes: Tensor) -> Tensor:
        """A row of features for each class given."""
        raise NotImplementedError

    def on_train_end(self) -> None:
        data = self.data
        assert data.transform
        columns = [name for name in data.dataset.indicators if name in data.transform.indicators]
        self.domains = domains_of(data.dataset.indicators[columns].iloc[data.split.train])
        classes = torch.arange(len(self.spec.classes)).repeat_interleave(_PROBES)
        probes = self.sample(classes).view(len(self.spec.classes), _PROBES, -1).numpy()
        self.diverged = fidelity.astray(probes, *_arrays(data, data.split.train))

    def get_extra_state(self) -> dict[str, Any]:
        return {"domains": self.domains, "diverged": self.diverged}

    def set_extra_state(self, state: dict[str, Any]) -> None:
        self.domains, self.diverged = state["domains"], state["diverged"]

    @property
    def barren(self) -> dict[int, str]:
        """The classes of which it draws nothing, and why."""
        small = f"it has fewer than {self.fewest_rows} training rows to learn from"
        too_small = {
            code: small for code, rows in enumerate(self.spec.class_counts) if rows < self.fewest_rows
        }
        return dict.fromkeys(self.diverged, "its generator diverged or did not converge") | too_small

    def generate(self, counts: Sequence[int], transform: Transform) -> tuple[pd.DataFrame, np.ndarray]:
        """So many rows of each class that is not barren, in the user's units, and their classes."""
        wanted = [0 if code in self.barren else count for code, count in enumerate(counts)]
        if sum(wanted) * self.spec.features > _MOST_CELLS:
            most = _MOST_CELLS // self.spec.features
            raise UserError(
                f"{sum(wanted):,} rows are too many to draw at once. Ask for up to {most:,} in all."
            )
        codes = np.repeat(np.arange(len(wanted)), wanted)
        return decode(self.sample(torch.from_numpy(codes)).numpy(), transform, self.domains), codes

    def draw(self, rows: int, transform: Transform) -> pd.DataFrame:
        self._name_barren()
        frame, codes = self.generate([rows] * len(self.spec.classes), transform)
        if frame.empty:
            raise UserError(
                "This generator can draw no class. Train it on more rows, or with a lower model.lr."
            )
        return labelled(frame, target=np.array(self.spec.classes, dtype=object)[codes])

    def own_scores(self, data: PlacesDataModule, train: np.ndarray, rows: np.ndarray) -> dict[str, float]:
        real, codes = _arrays(data, thinned(rows, fidelity.SAMPLE))
        made, made_codes = self._like(
            data, np.bincount(codes, minlength=len(self.spec.classes)).clip(_PROBES)
        )
        scores = {"distribution_error": fidelity.class_energy_distance(real, codes, made, made_codes)}
        if len(made) and not np.isin(rows, train).any():
            training = _arrays(data, train)[0]
            distances = (fidelity.nearest_distances(part, training) for part in (made, real))
            scores["distance_ratio"] = fidelity.distance_ratio(*distances)
        return scores

    def write_extras(self, data: PlacesDataModule, train: np.ndarray, folder: Path) -> None:
        made = self._like(data, [_PROBES] * len(self.spec.classes))
        shown = portrait(self.spec, *_arrays(data, train), *made)
        write_json(shown | {"notes": self._name_barren()}, folder / "generator.json")

    def _like(self, data: PlacesDataModule, counts: Any) -> tuple[np.ndarray, np.ndarray]:
        """The features of rows as a user would get them, the same on every call."""
        assert data.transform
        with torch.random.fork_rng([self.device] if self.device.type == "cuda" else []):
            torch.manual_seed(0)
            frame, codes = self.generate(counts, data.transform)
        return data.transform(frame), codes

    def _name_barren(self) -> list[str]:
        lines = barren_sentences(self.barren, self.spec.classes)
        for line in lines:
            log.warning(line)
        return lines


def barren_sentences(reasons: dict[int, str], classes: Sequence[str]) -> list[str]:
    return [f"Class '{classes[code]}' gets no generated rows: {reasons[code]}." for code in sorted(reasons)]


def _arrays(data: PlacesDataModule, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    batch = data.batch(rows)
    return batch.features.cpu().numpy(), batch.target.cpu().numpy()
