"""Rows of places, ready to be split."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from urbanlab.core.wording import counted
from urbanlab.tables.location.points import Location
from urbanlab.tables.target import Target

SIMULATED = "simulated"


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    indicators: pd.DataFrame
    """Numbers or categories in the user's units, indexed from 0."""
    ids: np.ndarray
    """Each row's place, as text."""
    source: str
    """`simulated`, or where the real rows came from."""
    target: Target | None = None
    time: np.ndarray | None = None
    blocks: np.ndarray | None = None
    """Where places are not independent of their neighbours: the block that holds each row."""
    copies: np.ndarray | None = None
    """Equal for rows that are one place though their ids differ. Not even given folds may part them."""
    folds: np.ndarray | None = None
    """The user's own folds, or the published `train`, `val` and `test`."""
    twins: np.ndarray | None = None
    """Equal for a row and its mirror image, where the published protocol has made them."""
    location: Location | None = None
    regions: np.ndarray | None = None
    """Each row's larger area, as text: the user's, or a spatial block where only the location is known."""
    region_column: str | None = None
    regional: bool = False
    """Whether it is tested in whole regions, so that intervals resample those."""
    themes: dict[str, str] = field(default_factory=dict)
    trusted: tuple[str, ...] | None = None
    """Indicators that are never suspected of being the target in disguise. None trusts all."""
    id_column: str | None = None
    time_column: str | None = None
    names: pd.Series | None = None
    """Where the ids are codes: the column that names the places, by id."""
    percentages: frozenset[str] = frozenset()
    """The table's columns where 0.05 was typed as 5%."""
    notes: tuple[str, ...] = ()
    notice: str | None = None
    """What every result must say, such as that the rows are simulated."""

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def groups(self) -> np.ndarray:
        """The units that are split and resampled, numbered whatever the order of the rows."""
        return pd.factorize(self.ids if self.blocks is None else self.blocks, sort=True)[0]

    @cached_property
    def usable(self) -> np.ndarray:
        """The rows that can be trained on or scored."""
        return np.flatnonzero(self.target.known) if self.target else np.arange(len(self))

    @cached_property
    def digest(self) -> str:
        parts = [self.indicators, pd.Series(self.indicators.columns), pd.Series(self.ids)]
        if self.target:
            parts += [pd.Series(self.target.codes), pd.Series(self.target.values)]
        digest = hashlib.sha256()
        for part in parts:
            digest.update(pd.util.hash_pandas_object(part, index=False).to_numpy().tobytes())
        return digest.hexdigest()

    def describe(self) -> list[str]:
        counts = [counted(len(self), "row"), counted(len(pd.unique(self.ids)), "place")]
        if self.time is not None:
            counts.append(counted(pd.Series(self.time).nunique(), "period"))
        counts.append(counted(self.indicators.shape[1], "indicator"))
        counts.append(counted(self.indicators.isna().to_numpy().sum(), "missing value"))
        return [f"{self.name}: {', '.join(counts)}.", *self.notes]

    def marked(self, results: pd.DataFrame) -> pd.DataFrame:
        return marked(results, self.source, self.notice)


def marked(results: pd.DataFrame, source: str, notice: str | None) -> pd.DataFrame:
    """Every row that comes of simulated data says so."""
    return results.assign(note=notice) if source == SIMULATED else results
