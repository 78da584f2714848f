"""Simulated places, drawn inside the bands of grade standards."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.data.base import PlacesDataModule
from urbanlab.methods.ranking.bands import Bands
from urbanlab.tables.dataset import SIMULATED, Dataset
from urbanlab.tables.examples.eco_cities import ECO_SYSTEM
from urbanlab.tables.features.transform import Transform
from urbanlab.tables.indicators.system import SystemSource, read_system
from urbanlab.tables.splits import Split, SplitPlan
from urbanlab.tables.target import Target

NOTICE = (
    "Trained on simulated rows that each lie inside one grade of the standards. A score on such rows is "
    "circular: real places mix grades."
)


class StandardsDataModule(PlacesDataModule):
    def __init__(
        self, plan: SplitPlan, indicators: SystemSource | None, rows: int, scale: bool, seed: int
    ) -> None:
        check_number("data.rows", rows, 5, 100_000, whole=True)
        if plan.column:
            raise UserError("split.column names a column of your own table, so it needs data=table.")
        system = read_system(indicators or ECO_SYSTEM)
        self._bands, self._scale = Bands.of(system), scale
        if not self._bands.columns:
            raise UserError(
                f"{indicators}: no indicator has standards, as in 'pm25: {{standards: [35, 75]}}'."
            )
        values, grades = self._bands.sample(rows * len(self._bands.reachable), np.random.default_rng(seed))
        names = [system.names[column] for column in self._bands.columns]
        dataset = Dataset(
            name="draws from the standards",
            indicators=pd.DataFrame(self._bands.positions(values) if scale else values, columns=names),
            ids=np.array([f"draw {number + 1}" for number in range(len(values))], dtype=object),
            source=SIMULATED,
            target=Target.of_codes("grade", grades, range(1, self._bands.grades + 1), ordered=True),
            id_column=system.id,
            time_column=system.time,
            notice=NOTICE,
        )
        super().__init__(plan, dataset)

    def fit_transform(self, split: Split, scaling: str) -> Transform:
        """Positions are on one scale already."""
        return super().fit_transform(split, "none" if self._scale else scaling)

    def describe(self) -> dict[str, Any]:
        return {"edges": self._bands.edges, "columns": self._bands.columns, "scale": self._scale}

    @classmethod
    def unseen(
        cls, request: dict[str, Any], about: dict[str, Any], transforms: list[Transform]
    ) -> PlacesDataModule:
        saved = about["extra"]
        bands = Bands(np.array(saved["edges"]), saved["columns"])
        # The model's own range may be one of positions, which says nothing of the user's units.
        limits = bands.edges[:, 1:-1]
        least = np.minimum(limits.min(axis=1), limits.min(axis=1) / 10)
        in_units = [
            replace(each, least=least, greatest=2 * np.abs(bands.edges).max(axis=1), magnitudes=None)
            for each in transforms
        ]
        dataset = super().unseen(request, about, in_units).dataset
        if len(blank := dataset.ids[dataset.indicators.isna().all(axis=1)]):
            raise UserError(
                f"{dataset.name}: nothing that the standards cover is given for {listing(blank)}."
            )
        values = bands.filled(dataset.indicators.to_numpy())
        frame = pd.DataFrame(
            bands.positions(values) if saved["scale"] else values, columns=dataset.indicators.columns
        )
        notes = dataset.notes
        if missing := int(dataset.indicators.isna().to_numpy().sum()):
            notes = (
                *notes,
                f"Missing values that take the mean position of their row's others: {missing:,}.",
            )
        return PlacesDataModule(None, replace(dataset, indicators=frame, notes=notes))
