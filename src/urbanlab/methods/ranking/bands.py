"""Grade standards as bands, and the two rules that grade a place by them.

Grades count from 0 here. A position is a value on its standard's own scale: grade k spans k to k + 1.
"""

from dataclasses import dataclass

import numpy as np

from urbanlab.tables.indicators.system import IndicatorSystem


@dataclass(frozen=True)
class Bands:
    edges: np.ndarray
    """A row per indicator, from the best end of the first band to the worst end of the last."""
    columns: list[int]
    """Which of the indicators have standards. The methods take values of these alone."""

    @classmethod
    def of(cls, system: IndicatorSystem) -> "Bands":
        """n limits per indicator, best grade first, make n + 1 bands.

        An open band is as wide as the nearest band that has a width, or failing that as its limit is
        large (1 for a limit of 0). It stops at zero where all the limits are positive.
        """
        rated = {column: each for column, each in enumerate(system.indicators) if each.standards}
        rows = []
        for indicator in rated.values():
            row, worse = np.array(indicator.standards, dtype=float), -1 if indicator.benefit else 1
            widths = [width for width in np.abs(np.diff(row)) if width] or [abs(row[0]) or 1.0]
            edges = np.array([row[0] - worse * widths[0], *row, row[-1] + worse * widths[-1]])
            rows.append(edges.clip(min=0) if (row > 0).all() else edges)
        return cls(np.array(rows), list(rated))

    @property
    def grades(self) -> int:
        return self.edges.shape[1] - 1

    @property
    def reachable(self) -> np.ndarray:
        """All grades but those whose two limits are equal for every indicator."""
        return np.flatnonzero(np.diff(self.edges).any(axis=0))

    def indicator_grades(self, values: np.ndarray) -> np.ndarray:
        """How many limits each value fails. A value on a limit meets it, and a missing one fails none."""
        worse = np.sign(self.edges[:, -1] - self.edges[:, 0])
        oriented = values * worse
        failed = np.zeros(values.shape, dtype=np.int16)
        for limit in self.edges[:, 1:-1].T:
            failed += oriented > limit * worse
        return failed

    def positions(self, values: np.ndarray) -> np.ndarray:
        """The grade plus the share of its band that lies on the better side. The scale's ends clip."""
        grades = self.indicator_grades(values)
        start, width = self._band(grades)
        return grades + ((values - start) / width).clip(0, 1)

    def draw(self, grades: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Values uniform inside the bands: `grades` has a column per indicator, or one for all."""
        start, width = self._band(grades)
        return start + width * (1 - rng.random(start.shape))

    def sample(self, rows: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Values and grades of `rows` places, each wholly inside one grade, the grades taken in turn."""
        grades = self.reachable[np.arange(rows) % len(self.reachable)]
        return self.draw(grades[:, None], rng), grades

    def patterns(self, per_grade: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Like `sample`, but every grade has the same random shares of its bands, and their mirror images.

        Neighbouring grades then mirror each other in their common limits, so chance does not move the border.
        """
        shares = rng.random((-(-per_grade // 2), len(self.edges)))
        shares = np.tile(np.vstack([shares, 1 - shares])[:per_grade], (len(self.reachable), 1))
        grades = self.reachable.repeat(per_grade)
        start, width = self._band(grades[:, None])
        return start + width * shares, grades

    def filled(self, values: np.ndarray) -> np.ndarray:
        """A missing value takes the mean position of its row's other values."""
        positions = np.nanmean(self.positions(values), axis=1, keepdims=True)
        grades = positions.astype(int).clip(max=self.grades - 1)
        start, width = self._band(grades)
        return np.where(np.isnan(values), start + width * (positions - grades), values)

    def worst_grade(self, values: np.ndarray) -> np.ndarray:
        """The single-factor rule: a place is as bad as its worst indicator."""
        return self.indicator_grades(values).max(axis=1)

    def set_pair_grade(self, values: np.ndarray, weights: np.ndarray, confidence: float) -> np.ndarray:
        """The best grade at which the weighted memberships, summed from the top, reach `confidence`.

        Membership is 1 in the middle of a band and falls linearly to 0 in the middle of the next.
        Missing values have no weight, and where all the others weigh 0 they count equally.
        """
        positions = self.positions(values)
        present = np.where(np.isnan(positions), 0, weights + 1e-15)
        needed = (confidence - 1e-12) * present.sum(axis=1)
        reached = [
            np.nansum(present * (grade + 1.5 - positions).clip(0, 1), axis=1)
            for grade in range(self.grades - 1)
        ]
        return (np.array(reached) < needed).sum(axis=0)

    def _band(self, grades: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        cells = grades + self.grades * np.arange(len(self.edges))
        return self.edges[:, :-1].take(cells), np.diff(self.edges).take(cells)
