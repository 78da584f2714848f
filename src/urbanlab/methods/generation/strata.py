"""The groups by which rows are drawn and measured."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

_BANDS = 5


@dataclass(frozen=True, eq=False)
class Strata:
    """The classes, or for a number the fifths of its training values. Ties may make those fewer.

    Examples
    --------
    >>> strata = Strata(numbers=np.array([0, 0, 0, 0, 0, 0, 1, 2, 3, 4.0]))
    >>> strata.names, strata.codes(np.array([-1, 1.5, 9])).tolist()
    (('0', '1 to 2', '3 to 4'), [0, 1, 2])
    """

    classes: Sequence[str] = ()
    numbers: Sequence[float] | np.ndarray = ()

    @property
    def names(self) -> tuple[str, ...]:
        ends = (dict.fromkeys(_short(end) for end in (band.min(), band.max())) for band in self._bands)
        return tuple(self.classes) or tuple(map(" to ".join, ends))

    def called(self, code: int) -> str:
        """A stratum, as the subject of a sentence."""
        return f"Class '{self.names[code]}'" if self.classes else f"The range {self.names[code]}"

    def codes(self, target: np.ndarray) -> np.ndarray:
        """Each row's stratum, from its class's position or its number."""
        # Models hold a number in single precision.
        return target if self.classes else self._cuts.searchsorted(target.astype(np.float32))

    def labels(self, target: np.ndarray) -> np.ndarray:
        """The targets as the user wrote them."""
        return np.array(self.classes, dtype=object)[target] if self.classes else target

    def counts(self, target: np.ndarray) -> np.ndarray:
        return np.bincount(self.codes(target), minlength=len(self.names))

    def targets(self, counts: Sequence[int] | np.ndarray, seed: int) -> np.ndarray:
        """So many targets of each stratum. Numbers are drawn from the training values."""
        if self.classes:
            return np.repeat(np.arange(len(counts)), counts)
        rng = np.random.default_rng(seed)
        return np.concatenate([rng.choice(band, n) for band, n in zip(self._bands, counts, strict=True)])

    @cached_property
    def _cuts(self) -> np.ndarray:
        numbers = np.asarray(self.numbers, np.float32)
        cuts = np.unique(np.quantile(numbers, np.arange(1, _BANDS) / _BANDS, method="lower"))
        return cuts[cuts < numbers.max()]

    @cached_property
    def _bands(self) -> list[np.ndarray]:
        if self.classes:
            return []
        numbers = np.asarray(self.numbers)
        return [numbers[self.codes(numbers) == code] for code in range(len(self._cuts) + 1)]


def _short(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"
