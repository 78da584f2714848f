"""Simulated places, drawn inside the bands of grade standards."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.data.base import PlacesDataModule
from urbanlab.data.places import Places, Request
from urbanlab.methods.ranking.bands import Bands
from urbanlab.tables.dataset import SIMULATED, Dataset
from urbanlab.tables.examples.eco_cities import ECO_SYSTEM
from urbanlab.tables.features.transform import Transform
from urbanlab.tables.indicators.system import SystemSource, read_system
from urbanlab.tables.plans import plan_of
from urbanlab.tables.splits import SplitPlan
from urbanlab.tables.target import Target

NOTICE = (
    "Trained on simulated rows that each lie inside one grade of the standards. A score on such rows is "
    "circular: real places mix grades."
)


class Draws(Places):
    """Rows inside the bands, as values or, with `scale`, as positions among the limits."""

    def __init__(self, dataset: Dataset, bands: Bands, scale: bool) -> None:
        super().__init__(dataset)
        self._bands, self._scale = bands, scale

    def fit_transform(self, train: np.ndarray, scaling: str) -> Transform:
        """Positions are on one scale already."""
        return super().fit_transform(train, "none" if self._scale else scaling)

    def saved(self) -> dict[str, Any]:
        return {"edges": self._bands.edges, "columns": self._bands.columns, "scale": self._scale}

    @classmethod
    def new(cls, request: Request, about: Mapping[str, Any], transforms: Sequence[Transform]) -> Places:
        saved = about["extra"]
        bands = Bands(np.array(saved["edges"]), saved["columns"])
        # The model's own range may be one of positions, which says nothing of the user's units.
        limits = bands.edges[:, 1:-1]
        least = np.minimum(limits.min(axis=1), limits.min(axis=1) / 10)
        in_units = [
            replace(each, least=least, greatest=2 * np.abs(bands.edges).max(axis=1), magnitudes=None)
            for each in transforms
        ]
        dataset = super().new(request, about, in_units).dataset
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
        return Places(replace(dataset, indicators=frame, notes=notes))


class StandardsDataModule(PlacesDataModule):
    """Serve simulated places, each drawn inside one grade of some standards.

    Parameters
    ----------
    indicators : str, Path or dict, optional
        An indicator system with standards. By default China's classes of river water.
    rows : int
        Rows drawn inside each grade.
    scale : bool
        Give the model each value's position among its limits. False gives it the value.
    seed : int
        Varies the draws.
    plan : str or SplitPlan, optional
        The split: a name such as `kfold`, or a plan from `urbanlab.tables.plans`. By default `holdout`.

    Examples
    --------
    >>> StandardsDataModule({"indicators": {"parks": {"standards": [12, 8]}}}).spec.classes
    ('1', '2', '3')
    """

    def __init__(
        self,
        indicators: SystemSource | None = None,
        *,
        rows: int = 200,
        scale: bool = True,
        seed: int = 0,
        plan: SplitPlan | str | None = None,
    ) -> None:
        plan = plan_of(plan)
        check_number("data.rows", rows, 5, 100_000, whole=True)
        if plan.column:
            raise UserError("split.column names a column of your own table, so it needs data=table.")
        system = read_system(indicators or ECO_SYSTEM)
        bands = Bands.of(system)
        if not bands.columns:
            raise UserError(
                f"{indicators}: no indicator has standards, as in 'pm25: {{standards: [35, 75]}}'."
            )
        values, grades = bands.sample(rows * len(bands.reachable), np.random.default_rng(seed))
        names = [system.names[column] for column in bands.columns]
        dataset = Dataset(
            name="draws from the standards",
            indicators=pd.DataFrame(bands.positions(values) if scale else values, columns=names),
            ids=np.array([f"draw {number + 1}" for number in range(len(values))], dtype=object),
            source=SIMULATED,
            target=Target.of_codes("grade", grades, range(1, bands.grades + 1), ordered=True),
            id_column=system.id,
            time_column=system.time,
            notice=NOTICE,
        )
        super().__init__(plan, Draws(dataset, bands, scale))
