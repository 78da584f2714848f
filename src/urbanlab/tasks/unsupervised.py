"""Tasks that predict no target."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from urbanlab.core.spec import DataSpec
from urbanlab.methods.som.lattice import Lattice
from urbanlab.tasks.base import Task


class Mapping(Task):
    """A model's output is each row's unit on a self-organising map, and its distance from that unit."""

    judged_by = "quantisation_error"

    def __init__(self, spec: DataSpec, lattice: Lattice) -> None:
        super().__init__(spec)
        self.lattice = lattice

    def combined(self, outputs: Sequence[np.ndarray]) -> np.ndarray:
        """Units of different maps have no mean, so the first map serves."""
        return outputs[0]

    def columns(self, outputs: np.ndarray, threshold: float | None = None) -> pd.DataFrame:
        units = outputs[:, 0].astype(int)
        return pd.DataFrame({"prediction": units, **self.lattice.cells(units), "distance": outputs[:, 1]})


class Generation(Task):
    """A model draws new rows, and says nothing of real ones."""

    judged_by = "distribution_error"

    def columns(self, outputs: np.ndarray, threshold: float | None = None) -> pd.DataFrame:
        return pd.DataFrame(index=range(len(outputs)))
