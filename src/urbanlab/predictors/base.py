"""What a fitted model is to prediction."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from urbanlab.data.places import Places
from urbanlab.predictors.devices import GPU_ERRORS, warn_of_failure
from urbanlab.tables.features.transform import Transform
from urbanlab.tasks import Supervised, Task

Result = TypeVar("Result")
_ROWS_AT_ONCE = 65_536


class Predictor:
    """Maps rows of features to the outputs that its task turns into columns."""

    parameters = 0
    """The number of weights that were trained by gradient."""
    device: Any = "cpu"
    view = "table"
    """What it reads: one of the `views` of its data."""

    def __init__(self, task: Task) -> None:
        self.task = task

    def __call__(self, features: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def save(self, folder: Path) -> dict[str, Any] | None:
        """Write its files, and return what opens them again. None means that only a pickle can hold it."""
        return None

    def to(self, device: str) -> None:
        """Predict there from now on, if it is a network and the device can be used."""

    def safely(self, work: Callable[[], Result]) -> Result:
        """Do the work, and again on the CPU if it fails on a GPU."""
        try:
            return work()
        except GPU_ERRORS as error:
            if str(self.device) == "cpu":
                raise
            warn_of_failure(self.device, error)
        self.to("cpu")
        return work()

    def predict(self, places: Places, transform: Transform, rows: np.ndarray) -> np.ndarray:
        """The outputs for those rows, in their order."""
        parts = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
        return np.concatenate([self(places.features(transform, part)) for part in parts])

    @property
    def explains(self) -> bool:
        return isinstance(self.task, Supervised)

    @property
    def attribution(self) -> str:
        """How `effects` works, for a report's methods."""
        return "occlusion"

    def effects(self, features: np.ndarray, typical: np.ndarray) -> np.ndarray:
        """Each feature's part in each row's outcome: here, what is lost when it takes its `typical` value."""
        assert isinstance(self.task, Supervised)
        reference, width = self(features), features.shape[1]
        effects = np.repeat(self.task.outcome(reference, reference)[:, None], width, axis=1)
        step = max(_ROWS_AT_ONCE * 16 // features.size, 1)
        for columns in np.split(np.arange(width), range(step, width, step)):
            changed = np.repeat(features[None], len(columns), axis=0)
            changed[np.arange(len(columns)), :, columns] = typical[columns, None]
            outcomes = self.task.outcome(
                self(changed.reshape(-1, width)), np.concatenate([reference] * len(columns))
            )
            effects[:, columns] -= outcomes.reshape(len(columns), -1).T
        return effects


def falls_back(method: Callable[..., Result]) -> Callable[..., Result]:
    """Make a Predictor's method work `safely`."""
    return wraps(method)(lambda self, *arguments: self.safely(lambda: method(self, *arguments)))


def between_levels(positions: np.ndarray, levels: int) -> np.ndarray:
    """A regression's positions among ordered levels, as shares of the two levels on either side."""
    return (1 - np.abs(positions.clip(0, levels - 1)[:, None] - np.arange(levels))).clip(0).astype(np.float32)
