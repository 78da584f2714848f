"""What a model must know of its data to be built."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self


# Not frozen, since Lightning cannot log a frozen dataclass among a module's hyperparameters.
@dataclass(unsafe_hash=True)
class DataSpec:
    """The shape of a data set, from which a model sizes its layers. A DataModule has one as `spec`.

    Parameters
    ----------
    features : int
        Width of a row of features.
    rows : int
        Number of training rows.
    classes : tuple of str
        The labels, lowest level first. Empty where the target is a number, or there is none.
    class_counts : tuple of int
        Training rows in each class. By default they are taken as equal.
    ordered : bool
        Whether the classes are levels.
    sublevels : int
        Steps within each level, where the number behind the levels is known.
    rare_event : bool
        Whether the second of two classes is a rare event, which is to be detected.
    scale : tuple of float
        For a number: the fields of the `TargetScale` on which it is fitted.
    themes : tuple of int
        Each feature's theme, where themes are given.
    image_shape : tuple of int
        Channels, height and width of a row's picture, where it has one.
    layer_shape : tuple of int
        For a map with further layers: their channels, and their readings at a facade point.
    numbers, copies : int
        The features start with `copies` scaled copies of `numbers` indicators.
    neighbours : int
        This many of the features, the last, describe a place's neighbours.

    Examples
    --------
    >>> DataSpec(features=4, rows=90, classes=("low", "mid", "high"), ordered=True).class_counts
    (30, 30, 30)
    """

    features: int
    rows: int
    classes: tuple[str, ...] = ()
    class_counts: tuple[int, ...] = ()
    ordered: bool = False
    sublevels: int = 1
    rare_event: bool = False
    scale: tuple[float, ...] = ()
    themes: tuple[int, ...] = ()
    image_shape: tuple[int, ...] = ()
    numbers: int = 0
    copies: int = 1
    layer_shape: tuple[int, ...] = (0, 0)
    neighbours: int = 0

    def __post_init__(self) -> None:
        if self.classes and not self.class_counts:
            self.class_counts = (self.rows // len(self.classes),) * len(self.classes)

    @classmethod
    def of(cls, spec: "DataSpec | Mapping[str, Any]") -> "DataSpec":
        """The spec itself, or the one that was saved as plain values."""
        if isinstance(spec, DataSpec):
            return spec
        if not isinstance(spec, Mapping):
            raise TypeError(f"A model is built from a DataModule's spec, not from a {type(spec).__name__}.")
        saved: dict[str, Any] = {n: tuple(v) if isinstance(v, list) else v for n, v in spec.items()}
        return cls(**saved)

    def without_neighbours(self) -> Self:
        own = self.features - self.neighbours
        return replace(self, features=own, themes=self.themes[:own], neighbours=0)

    def scaled(self, scaling: str) -> Self:
        """The spec under that scaling, of which one such as `log+standard` repeats the numbers."""
        copies, numbers = scaling.count("+") + 1, self.numbers
        return replace(
            self,
            features=self.features + (copies - self.copies) * numbers,
            themes=self.themes[:numbers] * copies + self.themes[numbers * self.copies :],
            copies=copies,
        )
