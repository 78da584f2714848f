"""From indicators to a model's features, by rules that are fitted on training rows only."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from urbanlab.tables.columns.units import magnitudes_of
from urbanlab.tables.features.scaling import Scaler
from urbanlab.tables.spellings import commonest

if TYPE_CHECKING:
    from urbanlab.tables.features.neighbourhood import Neighbourhood

MOST_CATEGORIES = 64
_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class Transform:
    """Features are the numbers, a flag for each number that is often missing, then one-hot categories.

    A missing number takes the training median. A missing, rare or new category is all zeros.
    """

    numbers: list[str]
    medians: np.ndarray
    least: np.ndarray
    greatest: np.ndarray
    scalers: list[Scaler]
    flagged: list[str]
    categories: dict[str, list[str]]
    magnitudes: dict[str, list[float]] | None = None
    """For the check of units in new rows. Runs of 0.2.0 have none."""
    neighbourhood: "Neighbourhood | None" = None
    """Its features come last. They are zeros here, and `Located.features` fills them in."""

    @classmethod
    def fit(cls, training: pd.DataFrame, scaling: str) -> "Transform":
        """`scaling` is one of `scaling.KINDS`, or several joined by `+` for a copy under each."""
        numbers = training.select_dtypes("number")
        values = numbers.to_numpy(dtype=np.float64)
        missing = np.isnan(values)
        medians = numbers.median().fillna(0).to_numpy(dtype=np.float64)
        filled = np.where(missing, medians, values) if missing.any() else values
        often = (missing.mean(axis=0) >= 0.02) & ~missing.all(axis=0)
        return cls(
            numbers=list(numbers.columns),
            medians=medians,
            least=filled.min(axis=0),
            greatest=filled.max(axis=0),
            scalers=[Scaler.fit(filled, kind) for kind in scaling.split("+")],
            flagged=list(numbers.columns[often]),
            categories={
                name: sorted(commonest(training[name])[:MOST_CATEGORIES])
                for name in training
                if name not in numbers
            },
            magnitudes=magnitudes_of(numbers),
        )

    @property
    def indicators(self) -> list[str]:
        return [*self.numbers, *self.categories]

    @property
    def sources(self) -> list[str]:
        """The indicator behind each feature."""
        one_hots = [name for name, labels in self.categories.items() for _ in labels]
        return [*self.numbers * len(self.scalers), *self.flagged, *one_hots, *self.of_neighbours]

    @property
    def of_neighbours(self) -> list[str]:
        return self.neighbourhood.names if self.neighbourhood else []

    def __call__(self, frame: pd.DataFrame) -> np.ndarray:
        features = np.empty((len(frame), len(self.sources)), dtype=np.float32)
        step = max(_CELLS_AT_ONCE // features.shape[1], 1)
        for start in range(0, len(frame), step):
            np.concatenate(
                self._parts(frame.iloc[start : start + step]), axis=1, out=features[start : start + step]
            )
        return features

    def _parts(self, frame: pd.DataFrame) -> list[np.ndarray]:
        values = frame[self.numbers].to_numpy(dtype=np.float64)
        filled = np.where(np.isnan(values), self.medians, values)
        one_hots = [
            pd.Index(labels).get_indexer(frame[name])[:, None] == np.arange(len(labels))
            for name, labels in self.categories.items()
        ]
        return [
            *(scaler(filled) for scaler in self.scalers),
            frame[self.flagged].isna().to_numpy(bool),
            *one_hots,
            np.zeros((len(frame), len(self.of_neighbours)), np.float32),
        ]

    def to_json(self) -> dict[str, Any]:
        return asdict(replace(self, neighbourhood=None))

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Transform":
        scalers = [
            Scaler(
                scaler["kind"], *(np.array(scaler[name]) for name in ("centre", "spread", "floor", "shift"))
            )
            for scaler in saved["scalers"]
        ]
        arrays = {name: np.array(saved[name]) for name in ("medians", "least", "greatest")}
        fields: dict[str, Any] = {**saved, **arrays, "scalers": scalers}
        return cls(**fields)


def known_categories(transforms: Sequence[Transform]) -> dict[str, list[str]]:
    """The labels that any of the folds has learned, by column."""
    known: dict[str, list[str]] = {}
    for transform in transforms:
        for name, labels in transform.categories.items():
            known[name] = sorted({*labels, *known.get(name, [])})
    return known
