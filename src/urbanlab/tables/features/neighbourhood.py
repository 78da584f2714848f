"""What the nearest training places say of a row: their targets, residuals and indicators."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from urbanlab.methods.ridge import ridge
from urbanlab.methods.sampling import subsample
from urbanlab.methods.target_scale import TargetScale
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.decoding import unscaled
from urbanlab.tables.features.scaling import CLIP
from urbanlab.tables.features.transform import Transform
from urbanlab.tables.location.known import NEAREST, KnownPlaces
from urbanlab.tables.target import Target

_COUNTS = (3, 8, NEAREST)
_WEIGHTS = (np.arange(NEAREST, dtype=np.float32) + 2) ** -1.2
_MOST_INDICATORS, _MOST_CLASSES, _FOLDS = 8, 8, 5
_MOST_CELLS, _FEWEST_ROWS, _SAMPLE = 1_000_000, 2000, 20_000
# How much of its neighbours' values a place's own lose before the regression, as in a spatial error model.
_SHARED = 0.8
_LIKENESS = 2.0
_RESIDUAL, _DISTANCES = "residual", ["distance to neighbour 1", "distance to neighbour 8"]


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """A feature for each of `names`, in standard deviations of the training rows.

    No feature is a function of the row's own place's target. A residual is what a ridge regression on the
    indicators leaves of a neighbour's target, and each fifth of the places has a regression without it.
    """

    known: KnownPlaces
    names: list[str]
    scaling: Transform
    """Of the strongest indicators, by which neighbours are alike."""
    strength: np.ndarray
    indicators: np.ndarray
    targets: np.ndarray
    """[entries, 1], or each of the commonest classes where they have no order."""
    residuals: np.ndarray
    """[entries, a column for each fifth and one for new places], or empty for such classes."""
    scale: np.ndarray
    """The fields of the targets' `TargetScale`."""
    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def fit(cls, dataset: Dataset, train: np.ndarray, usable: list[str]) -> "Neighbourhood":
        """From the training rows that have a location, and the `usable` indicators."""
        assert dataset.location
        assert dataset.target
        frame = dataset.indicators[usable].iloc[train]
        few = subsample(np.arange(len(train)), max(_MOST_CELLS // len(usable), _FEWEST_ROWS))
        logs = Transform.fit(frame.iloc[few], "log")
        targets, scale, words = _targets(dataset.target, train)
        features = logs(frame)

        slopes = sum(np.abs(ridge(features[few], target[few])[0]) for target in targets.T)
        strength = pd.Series(slopes * features[few].std(axis=0))[: len(logs.numbers)].set_axis(logs.numbers)
        strength = strength.drop(list(dataset.location.columns), errors="ignore")
        strength = strength[strength > 0].nlargest(_MOST_INDICATORS)
        scaling = Transform.fit(frame[strength.index].iloc[few], "log")

        known, entries = KnownPlaces.of(dataset, train, scaling.numbers)
        features, targets, indicators = (
            pd.DataFrame(each).groupby(entries).mean().to_numpy(np.float32)
            for each in (features, targets, _scaled(scaling, frame))
        )
        residuals = np.empty((len(targets), 0), np.float32)
        if len(words) == 1:
            rows = train[np.unique(entries, return_index=True)[1]]
            residuals = _residuals(known, dataset, rows, features, targets[:, 0])
        names = _names(words, scaling.numbers, dataset)
        shares = (strength / strength.sum()).to_numpy(np.float32)
        raw = cls(
            known,
            names,
            scaling,
            shares,
            indicators,
            targets,
            residuals,
            np.array(scale),
            np.zeros(1),
            np.zeros(1),
        )
        sample = pd.DataFrame(raw._measure(dataset, subsample(train, _SAMPLE)))
        return replace(
            raw, centre=sample.mean().fillna(0).to_numpy(), spread=sample.std().fillna(0).to_numpy()
        )

    def __call__(self, dataset: Dataset) -> np.ndarray:
        """Every row's features. A row with no location or no neighbour gets zeros."""
        features = self._measure(dataset, np.arange(len(dataset)))
        features -= self.centre
        features /= np.where(self.spread > 0, self.spread, np.inf)
        return np.nan_to_num(features, copy=False).clip(-CLIP, CLIP, out=features)

    def in_units(self, name: str, feature: np.ndarray) -> np.ndarray:
        """One feature in the units of the target, the indicator or the map. A residual stays as it is."""
        at, distances = self.names.index(name), self.names.index(_DISTANCES[0])
        values, first = feature * self.spread[at] + self.centre[at], distances - len(self.scaling.numbers)
        if at >= distances:
            return np.exp(values) - self._step if name in _DISTANCES else values
        if at >= first:
            return unscaled(values[:, None], self.scaling.scalers[0])[:, at - first]
        return values if name.endswith(_RESIDUAL) else TargetScale(*self.scale).decode(values)

    def _measure(self, dataset: Dataset, rows: np.ndarray) -> np.ndarray:
        assert dataset.location
        own = self.known.owner(dataset, self.scaling.numbers)[rows]
        features = np.full((len(rows), len(self.names)), np.nan, np.float32)
        for part, distances, entries in self.known.near(dataset, rows, own):
            found, indicators = entries >= 0, self.indicators[entries]
            gaps = indicators - _scaled(self.scaling, dataset.indicators.iloc[rows[part]])[:, None]
            near = found * _WEIGHTS
            alike = near * (np.exp(-_LIKENESS * gaps**2 @ self.strength) + 1e-9)
            if self.residuals.size:
                fifth = np.where(own[part] < 0, _FOLDS, own[part] % _FOLDS)
                values = np.dstack([self.targets[entries], self.residuals[entries, fifth[:, None]]])
                weights = [*(found & (np.arange(NEAREST) < count) for count in _COUNTS), alike]
            else:
                values, weights = self.targets[entries], [near, alike]
            columns = [_mean(values, each) for each in weights]
            columns += [
                _mean(indicators, near),
                np.log(np.where(found, distances, np.nan)[:, [0, 7]] + self._step),
            ]
            if len(self.names) > sum(each.shape[1] for each in columns):
                columns.append(dataset.location.coordinates[rows[part]])
            features[part] = np.concatenate(columns, axis=1)
        return features

    @property
    def _step(self) -> float:
        """A distance too small to matter, which keeps the logarithm of zero finite."""
        return float(np.ptp(self.known.points, axis=0).max()) / len(self.known.points) ** 0.5 / 20 + 1e-12


def _mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """[rows, neighbours, columns] to [rows, columns]."""
    with np.errstate(invalid="ignore"):
        return np.einsum("rnc,rn->rc", values, weights.astype(np.float32)) / weights.sum(axis=1)[:, None]


def _scaled(scaling: Transform, frame: pd.DataFrame) -> np.ndarray:
    return (
        scaling(frame)[:, : len(scaling.numbers)]
        if scaling.numbers
        else np.empty((len(frame), 0), np.float32)
    )


def _targets(target: Target, rows: np.ndarray) -> tuple[np.ndarray, TargetScale, list[str]]:
    """The rows' targets as numbers that can be averaged, and what to call them."""
    if target.ordered or len(target.classes) <= 2:
        scale = TargetScale.fit(target.values[rows])
        return scale.encode(target.values[rows])[:, None], scale, [target.name]
    common = np.argsort(-np.array(target.counts(rows)), kind="stable")[:_MOST_CLASSES]
    return (
        (target.codes[rows, None] == common) * 1.0,
        TargetScale(),
        [f"share of {target.classes[code]}" for code in common],
    )


def _residuals(
    known: KnownPlaces, dataset: Dataset, rows: np.ndarray, features: np.ndarray, target: np.ndarray
) -> np.ndarray:
    """`rows` has a row of each entry. The regression is on contrasts with neighbours, not on levels."""
    few = subsample(np.arange(len(rows)), max(_MOST_CELLS // features.shape[1], _FEWEST_ROWS))
    both, fifths, residuals = np.column_stack([features, target]), known.places % _FOLDS, []
    parts, _, entries = map(
        np.concatenate, zip(*known.near(dataset, rows[few], known.places[few]), strict=True)
    )
    for fifth in range(_FOLDS):
        kept = fifths[few[parts]] != fifth
        kept |= not kept.any()
        weights = ((entries >= 0) & (fifths[entries] != fifth))[kept] * _WEIGHTS
        weights /= weights.sum(axis=1, keepdims=True).clip(1e-9)
        around = sum(weights[:, [rank]] * both[entries[kept, rank]] for rank in range(NEAREST))
        contrasts = both[few[parts[kept]]] - _SHARED * around
        left = target - features @ ridge(contrasts[:, :-1], contrasts[:, -1])[0].astype(np.float32)
        residuals.append(left - left[few[parts[kept]]].mean())
    return np.column_stack([*residuals, np.mean(residuals, axis=0)])


def _names(targets: list[str], indicators: list[str], dataset: Dataset) -> list[str]:
    assert dataset.location
    whose = ["neighbours'", "similar neighbours'"]
    if len(targets) == 1:
        whose, targets = [*(f"{count} neighbours'" for count in _COUNTS), whose[1]], [*targets, _RESIDUAL]
    names = [f"{who} {target}" for who in whose for target in targets]
    names += [f"neighbours' {name}" for name in indicators]
    names += _DISTANCES
    return names if dataset.location.columns else [*names, "position east", "position north"]
