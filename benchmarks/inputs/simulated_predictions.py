"""Simulated test rows with the predictions of several models, whose true scores can be known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtri


def _noise(rng: np.random.Generator, ids: np.ndarray, of_place: float) -> np.ndarray:
    """Standard normal, with that share of its variance common to a place's rows."""
    return np.sqrt(of_place) * rng.normal(size=ids[-1] + 1)[ids] + np.sqrt(1 - of_place) * rng.normal(
        size=len(ids)
    )


@dataclass(frozen=True)
class Levels:
    """Each model is right with its class's recall, and else one or two levels off."""

    shares: Sequence[float]
    recalls: Sequence[float]
    years: int = 1

    @property
    def classes(self) -> list[str]:
        return [str(code) for code in range(len(self.shares))]

    def draw(self, rng: np.random.Generator, places: int, errors: Sequence[float]) -> list[pd.DataFrame]:
        """A frame for each model, which errs that many times as often."""
        size, frames = len(self.shares), []
        truth = rng.choice(size, places, p=np.divide(self.shares, sum(self.shares)))
        for error in errors:
            wrong = rng.random(places) < error * (1 - np.array(self.recalls)[truth])
            step = rng.choice([-2, -1, 1, 2], places, p=[0.1, 0.4, 0.4, 0.1])
            other = np.where((truth + step >= 0) & (truth + step < size), truth + step, truth - step)
            columns = {"target": truth, "prediction": np.where(wrong, other.clip(0, size - 1), truth)}
            frame = pd.DataFrame({name: np.array(self.classes)[codes] for name, codes in columns.items()})
            frames.append(frame.assign(id=frame.index).loc[frame.index.repeat(self.years)])
        return frames


@dataclass(frozen=True)
class Events:
    """Each model gives calibrated probabilities, from a reading that is `apart` higher for an event.

    With `rows`, places are blocks of uneven size, which differ in their share of events and in how well each
    model reads them.
    """

    share: float
    apart: float
    folds: int = 1
    rows: int = 0
    classes = ("0", "1")

    def draw(self, rng: np.random.Generator, places: int, errors: Sequence[float]) -> list[pd.DataFrame]:
        ids = np.repeat(np.arange(places), 1 + rng.exponential(self.rows, places).astype(int))
        truth, common = _noise(rng, ids, 0.2) < ndtri(self.share), _noise(rng, ids, 0.2)
        frames = []
        for apart in self.apart / np.array(errors):
            reading = apart * truth + 0.6 * common + 0.8 * _noise(rng, ids, 0.1)
            chance = expit(logit(self.share) + apart * reading - apart**2 / 2)
            called = chance > np.sqrt(self.share / 2)
            labels = {"target": np.where(truth, "1", "0"), "prediction": np.where(called, "1", "0")}
            frames.append(pd.DataFrame({"id": ids, **labels, "p_1": chance, "fold": ids % self.folds}))
        return frames


@dataclass(frozen=True)
class Numbers:
    """Normal, or lognormal with that `skew` as its sigma. With `rows`, places are regions of uneven size."""

    skew: float = 0
    rows: int = 0
    classes = ()

    def draw(self, rng: np.random.Generator, places: int, errors: Sequence[float]) -> list[pd.DataFrame]:
        ids = np.repeat(np.arange(places), 1 + rng.exponential(self.rows, places).astype(int))
        known, unknown, frames = 0.9 * _noise(rng, ids, 0.3), 0.44 * _noise(rng, ids, 0.3), []
        for error in errors:
            values = np.array([known + unknown, known + 0.25 * error**2 * _noise(rng, ids, 0.3)])
            target, prediction = np.exp(self.skew * values) if self.skew else values
            frames.append(pd.DataFrame({"id": ids, "target": target, "prediction": prediction}))
        return frames
