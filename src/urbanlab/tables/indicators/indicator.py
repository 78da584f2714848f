"""An indicator system: which columns count, in which direction, and by which standards."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

ONE_GROUP = "all"


@dataclass(frozen=True)
class Indicator:
    name: str
    group: str = ONE_GROUP
    benefit: bool = True
    weight: float | None = None
    standards: tuple[float, ...] = ()
    """The grades' limits, best grade first."""
    best: tuple[float, float] | None = None
    """The range that is best. The indicator then counts as its distance from that range, which is a cost."""
    percent: bool = False
    """Whether the limits were typed with a percent sign. They hold 40 for 40%."""

    @property
    def direction(self) -> str:
        return "range" if self.best else "benefit" if self.benefit else "cost"


@dataclass(frozen=True)
class IndicatorSystem:
    """`id`, `time`, `region` and `name` are columns of the table. `name` is what reports call a place."""

    indicators: tuple[Indicator, ...]
    id: str | None = None
    time: str | None = None
    region: str | None = None
    name: str | None = None
    group_weights: Mapping[str, float] = field(default_factory=dict, hash=False)
    """Of every group, or of none."""

    @property
    def names(self) -> list[str]:
        return [indicator.name for indicator in self.indicators]

    @property
    def benefit(self) -> np.ndarray:
        return np.array([indicator.benefit for indicator in self.indicators])

    @property
    def given_weights(self) -> np.ndarray:
        """NaN where none is given."""
        return np.array([indicator.weight for indicator in self.indicators], dtype=float)

    @property
    def groups(self) -> dict[str, np.ndarray]:
        """Each group, in the order of first mention, with a mask of its indicators."""
        groups = [indicator.group for indicator in self.indicators]
        return {group: np.array(groups) == group for group in groups}

    @property
    def text_columns(self) -> list[str]:
        """The columns to pass to `read_table` as text, so that codes keep their zeros."""
        return [column for column in (self.id, self.time, self.region, self.name) if column]
