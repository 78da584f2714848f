"""A model's forecast and the simple guesses, weighed by how they did on earlier origins."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import scipy

from urbanlab.methods.evaluation.conformal import conformal_half_width
from urbanlab.methods.forecasting.series import moved
from urbanlab.methods.forecasting.trends import GUESS
from urbanlab.methods.sampling import subsample

MODEL, NONE = "the model", "common trend alone"
_HALFLIFE, _REMEMBERED = 4, 8
_MOST_ROWS, _MOST_ERRORS = 20_000, 2000
# The first weights count as much as this many rows, and an origin as at most that many.
_PRIOR_ROWS, _ROWS_IN_AN_ORIGIN = 10, 100
# At first the model weighs up to half, and less where it had few rows to learn from.
_ROWS_TO_LEARN = 200


@dataclass(frozen=True)
class Blend:
    """Its rows are places at origins: the columns of `trends`, those that restore units, and the `MODEL`."""

    weights: dict[str, float]
    errors: list[float]
    """Of the blend's own earlier forecasts, each in its row's `reach`."""

    @classmethod
    def fit(cls, record: pd.DataFrame, with_model: bool, season: int) -> Self:
        """From rows whose outcome is known, in the order of their origins. `error` is the blend's there."""
        names = [NONE, *(name for name in record if name.startswith(GUESS))]
        prior = np.full(len(names), 1 / len(names))
        record = record[record["step"] > record["step"].max() - _REMEMBERED * season]
        rows = record[record["step"] > 0]  # a first origin has no past to guess from
        alike = _if_any(rows[rows["settled"]], _if_any(rows, record))
        errors = subsample(np.sort(alike["error"].dropna().to_numpy()), _MOST_ERRORS)
        if with_model:
            share = len(record) / (len(record) + _ROWS_TO_LEARN) / 2
            names, prior = [*names, MODEL], np.append(prior * (1 - share), share)
            rows = _if_any(rows[rows[MODEL].notna()], rows)
        rows = rows.iloc[subsample(np.arange(len(rows)), _MOST_ROWS)]
        origins = rows.groupby("step")["spread"]
        recency = 0.5 ** ((rows["step"].max() - rows["step"]) / (_HALFLIFE * season))
        counts = recency * np.minimum(_ROWS_IN_AN_ORIGIN / origins.transform("size"), 1)
        sizes = (rows["spread"] / origins.transform("mean")).to_numpy()
        guesses, truth = _guesses(rows, names) * sizes[:, None], rows["departure"].to_numpy() * sizes
        weights = least_absolute_weights(guesses, truth, counts.to_numpy(), prior)
        return cls(dict(zip(names, weights.tolist(), strict=True)), errors.tolist())

    def change(self, rows: pd.DataFrame) -> np.ndarray:
        departure = _guesses(rows, list(self.weights)) @ list(self.weights.values())
        return np.nan_to_num(rows["common"] + rows["spread"] * departure)

    def forecast(self, rows: pd.DataFrame) -> np.ndarray:
        return in_units(rows, self.change(rows))

    def ranges(self, rows: pd.DataFrame, coverage: float) -> pd.DataFrame:
        """`lower` and `upper`, which are NaN where too few earlier errors are known."""
        width = conformal_half_width(np.array(self.errors), coverage)
        if width == np.inf:
            return pd.DataFrame(np.nan, rows.index, ["lower", "upper"])
        change, reach = self.change(rows), width * rows["reach"].to_numpy()
        # An amount that has fallen to nothing may come back.
        hopeful = rows.assign(
            last_value=rows["last_positive"].where(rows["logged"]).fillna(rows["last_value"])
        )
        ends = {"lower": in_units(rows, change - reach), "upper": in_units(hopeful, change + reach)}
        return pd.DataFrame(ends, index=rows.index)


def in_units(rows: pd.DataFrame, change: np.ndarray) -> np.ndarray:
    last, logged, floor = (rows[name].to_numpy() for name in ("last_value", "logged", "floor"))
    return np.maximum(moved(last, change, logged), floor)


def backtest(
    rows: pd.DataFrame, origins: np.ndarray, horizon: int, season: int, coverage: float
) -> tuple[pd.DataFrame, Blend]:
    """Forecast from each origin in turn, knowing only the outcomes up to it. Also return the last blend.

    The rows are in the order of their origins, and also have the true `change`.
    """
    rows, forecasts = rows.assign(error=np.nan), []
    steps, scored = rows["step"].to_numpy(), rows["departure"].notna().to_numpy()
    for origin in origins:
        own = rows[steps == origin]
        record = rows[scored & (steps >= origins[0]) & (steps + horizon <= origin)]
        blend = Blend.fit(record, bool(own[MODEL].notna().any()), season)
        rows.loc[own.index, "error"] = np.abs(own["change"] - blend.change(own)) / own["reach"]
        forecasts.append(blend.ranges(own, coverage).assign(prediction=blend.forecast(own)))
    return pd.concat(forecasts)[["prediction", "lower", "upper"]], blend


def least_absolute_weights(
    guesses: np.ndarray, truth: np.ndarray, counts: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """Shares of the guesses that err least, drawn towards `prior`, by reweighted least squares.

    Examples
    --------
    >>> guesses = np.random.default_rng(0).normal(size=(5000, 2))
    >>> least_absolute_weights(guesses, guesses @ [0.8, 0.2], np.ones(5000), np.array([0.5, 0.5])).round(2)
    array([0.8, 0.2])
    """
    if not len(truth) or not (size := np.average(np.abs(truth - guesses @ prior), weights=counts)):
        return prior
    guesses, truth, weights = guesses / size, truth / size, prior
    for _ in range(12):
        weighted = guesses.T * counts / np.maximum(np.abs(truth - guesses @ weights), 0.1)
        squares = weighted @ guesses + _PRIOR_ROWS * np.eye(len(prior))
        # A steep penalty makes the shares add up to one.
        steep = 1e3 * np.trace(squares) / len(prior)
        root = scipy.linalg.cholesky(squares + steep)
        wanted = scipy.linalg.solve_triangular(
            root, weighted @ truth + _PRIOR_ROWS * prior + steep, trans="T"
        )
        weights = scipy.optimize.nnls(root, wanted)[0]
    return weights / weights.sum()


def _if_any(rows: pd.DataFrame, otherwise: pd.DataFrame) -> pd.DataFrame:
    return rows if len(rows) else otherwise


def _guesses(rows: pd.DataFrame, names: list[str]) -> np.ndarray:
    """A guess that the rows lack, such as that of neighbours, is no departure."""
    return rows.reindex(columns=names).fillna(0).to_numpy(float)
