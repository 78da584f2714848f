"""Which way each indicator moves the prediction, and along what curve: its partial dependence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy

from urbanlab.data.places import Places
from urbanlab.methods.evaluation.slopes import slope_errors
from urbanlab.methods.sampling import subsample
from urbanlab.runs.fitted import Fitted
from urbanlab.tables.splits import Split
from urbanlab.tasks import Supervised

CURVES = 6
_QUANTILES = (0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 0.98)
# A wider table gets directions for its strongest indicators only.
_WIDE, _STRONGEST = 150, 15
_MOST_CATEGORIES, _TRAINING_ROWS, _HELD_OUT_ROWS = 8, 4000, 1000
# Rows times parameters, which bounds the time that a large network takes.
_WORK, _FEWEST_ROWS, _MOST_ROWS = 4e9, 12, 160


@dataclass(frozen=True)
class Contrast:
    """A move of one indicator, from its value in one training row to its value in another."""

    indicator: str
    rows: tuple[int, int]
    values: tuple[Any, Any]
    feature: int
    """The feature that tells the two apart."""


class Effects:
    """Moves one indicator of some held-out rows at a time, and sees what each fit's prediction does."""

    def __init__(
        self, fits: Sequence[tuple[Split, Fitted]], places: Places, strongest: Sequence[str]
    ) -> None:
        self.fits, self.places, (split, self.first) = fits, places, fits[0]
        assert isinstance(self.first.task, Supervised)
        self.task, self.split = self.first.task, split
        self.train = subsample(split.train, _TRAINING_ROWS)
        self.features = places.features(self.first.transform, self.train)
        self.sources = np.array(self.first.transform.sources)
        self.strongest = [name for name in strongest if name in self.sources]
        self.named = self.strongest[: _STRONGEST if len(self.strongest) > _WIDE else None]
        moves = 2 * len(self.named) + CURVES * len(_QUANTILES)
        rows = np.clip(_WORK / moves / max(self.first.predictor.parameters, 1), _FEWEST_ROWS, _MOST_ROWS)
        self.samples = [subsample(held_out(split), max(int(rows) // len(fits), 3)) for split, _ in fits]

    def directions(self) -> pd.DataFrame:
        """For each indicator and response: the mean effect of a contrast, with a 95% interval.

        The interval allows for the rows that the mean is taken over, and for the sample that was trained on.
        """
        every = [contrast for name in self.strongest for contrast in self._contrasts(name)]
        contrasts = [contrast for contrast in every if contrast.indicator in self.named]
        if not contrasts:
            return pd.DataFrame(
                columns=["indicator", "class", "from", "to", "effect", "low", "high", "direction"]
            )
        moved = self._moved([(each.indicator, row) for each in contrasts for row in each.rows])
        changes = moved[1::2] - moved[::2]
        effect, errors = changes.mean(axis=1), changes.std(axis=1, ddof=1) / np.sqrt(changes.shape[1])
        trained, places = self._training_errors(every)
        margin = scipy.special.stdtrit(max(places - 1, 1), 0.975) * np.hypot(
            errors, trained[: len(contrasts)]
        )
        names = self.task.response_names
        table = pd.DataFrame(
            [(each.indicator, name, *each.values) for each in contrasts for name in names],
            columns=["indicator", "class", "from", "to"],
        ).assign(effect=effect.ravel(), low=(effect - margin).ravel(), high=(effect + margin).ravel())
        direction = np.select([table["low"] > 0, table["high"] < 0], ["raises", "lowers"], "unclear")
        return table.assign(direction=direction)

    def curves(self) -> pd.DataFrame:
        """For the strongest numbers: the mean response at some of their values, less that at the median."""
        table = []
        for name in [name for name in self.strongest if name not in self.first.transform.categories][:CURVES]:
            values = self._values(name)
            rows = list(dict.fromkeys(_at(values, share) for share in _QUANTILES))
            means = self._moved([(name, row) for row in rows]).mean(axis=1)
            means -= means[rows.index(_at(values, 0.5))]
            table += [
                (name, response, values[row], effect)
                for row, own in zip(rows, means, strict=True)
                for response, effect in zip(self.task.response_names, own, strict=True)
            ]
        return pd.DataFrame(table, columns=["indicator", "class", "value", "effect"]).drop_duplicates()

    def _values(self, name: str) -> pd.Series:
        """The indicator in the sampled training rows, in the user's units where the table has it."""
        indicators = self.places.dataset.indicators
        own = (
            indicators[name].iloc[self.train] if name in indicators else self.features[:, self._feature(name)]
        )
        if (around := self.first.transform.neighbourhood) and name in around.names:
            own = around.in_units(name, own)
        values = pd.Series(np.asarray(own))
        return values.dropna() if values.notna().any() else values.fillna(0)

    def _feature(self, name: str) -> int:
        return int(np.argmax(self.sources == name))

    def _contrasts(self, name: str) -> Iterator[Contrast]:
        """From the lower to the upper quartile, or from the commonest category to each other one."""
        values = self._values(name)
        if (known := self.first.transform.categories.get(name)) is not None:
            labels = [label for label in values.value_counts().index if label in known][:_MOST_CATEGORIES]
            for label in labels[1:]:
                first, second = (int((values == each).idxmax()) for each in (labels[0], label))
                yield Contrast(
                    name, (first, second), (labels[0], label), self._feature(name) + known.index(label)
                )
            return
        for tail in (0.25, 0.05, 0):
            low, high = _at(values, tail), _at(values, 1 - tail)
            if values[low] < values[high]:
                yield Contrast(name, (low, high), (values[low], values[high]), self._feature(name))
                return

    def _moved(self, moves: Sequence[tuple[str, int]]) -> np.ndarray:
        """[moves, rows, responses]: with the named indicator set to its value in that training row."""
        responses = []
        for (_, fitted), rows in zip(self.fits, self.samples, strict=True):
            sources = np.array(fitted.transform.sources)
            donors = self.places.features(fitted.transform, self.train[[row for _, row in moves]])
            taken = np.array([sources == name for name, _ in moves])[:, None]
            features = np.where(taken, donors[:, None], self.places.features(fitted.transform, rows))
            outputs = fitted.task.calibrated(
                fitted.predictor(features.reshape(-1, len(sources))), fitted.calibration
            )
            responses.append(self.task.responses(outputs).reshape(len(moves), len(rows), -1))
        return np.concatenate(responses, axis=1)

    def _training_errors(self, contrasts: Sequence[Contrast]) -> tuple[np.ndarray, int]:
        """Each contrast's standard error as a slope on ranks, and the number of places that measure it."""
        dataset, columns = self.places.dataset, [contrast.feature for contrast in contrasts]
        assert dataset.target
        groups, rows = dataset.groups, held_out(self.split)
        rows = rows[np.isin(groups[rows], subsample(np.unique(groups[rows]), _HELD_OUT_ROWS))]
        both = np.concatenate([self.features, self.places.features(self.first.transform, rows)])
        training, held = np.split(pd.DataFrame(both[:, columns]).rank(pct=True).to_numpy(), [len(self.train)])
        truth = self.task.certain(self.task.truth(dataset.target)[rows])
        residuals = self.task.responses(truth) - self.task.responses(self.first.outputs(self.places, rows))
        steps = [np.diff(training[list(each.rows), column]) for column, each in enumerate(contrasts)]
        errors = slope_errors(training, held, residuals, groups[rows]) * np.abs(steps)
        return errors / np.sqrt(len(self.split.train)), len(np.unique(groups[rows]))


def held_out(split: Split) -> np.ndarray:
    """The rows on which a fit is explained."""
    return next(side for side in (split.val, split.test, split.train) if len(side))


def _at(values: pd.Series, share: float) -> int:
    """The row that holds that quantile."""
    numbers = values.to_numpy()
    return int(values.index[(numbers == np.quantile(numbers, share, method="nearest")).argmax()])
