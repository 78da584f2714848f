"""Every score on every bootstrap draw at once, from a table of predictions."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from urbanlab.methods.evaluation.resampling import resample_sums

LABELS = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "balanced_accuracy": "Balanced accuracy",
    "mean_level_error": "Mean error in levels",
    "quadratic_kappa": "Quadratic kappa",
    "roc_auc": "ROC AUC",
    "average_precision": "Average precision",
    "f1": "F1 of the predictions",
    "best_f1": "Best F1 at any threshold",
    "brier": "Brier score",
    "calibration_error": "Calibration error",
    "r2": "R²",
    "rmse": "Root mean squared error",
    "mae": "Mean absolute error",
}
# The names that runs of 0.2.0 use.
RENAMED = {"mean_error": "mae"}
CALIBRATION_BINS = 15
_RANK_BINS = 1000

Draws = dict[str, np.ndarray]
Sums = Callable[..., np.ndarray]


def label(score: str) -> str:
    return LABELS.get(RENAMED.get(score, score), score.replace("_", " ").capitalize())


def lower_is_better(score: str) -> bool:
    return score.endswith("error") or score in {"brier", "rmse", "mae"}


def places_of(predictions: pd.DataFrame) -> np.ndarray:
    return predictions["block" if "block" in predictions else "id"].to_numpy()


def codes_of(labels: pd.Series, classes: Sequence[str]) -> np.ndarray:
    return pd.Index(classes).get_indexer(labels)


def point_scores(predictions: pd.DataFrame, classes: Sequence[str], ordered: bool) -> dict[str, float]:
    """Score the columns `target` and `prediction`. With no classes, the target is a number.

    Two classes are also scored by the second one's probability, `p_<class>`. Each `fold` has a model of its
    own, so ROC AUC and average precision rank rows only within their fold. An undefined score is NaN.
    """

    def sums(cells: np.ndarray, size: int, amounts: np.ndarray | float = 1.0) -> np.ndarray:
        return np.bincount(cells, np.broadcast_to(amounts, len(cells)), size)[None]

    scores = _scores(predictions, classes, ordered, sums, len(predictions))
    return {name: float(score[0]) if np.isfinite(score[0]) else np.nan for name, score in scores.items()}


def resampled_scores(predictions: pd.DataFrame, classes: Sequence[str], ordered: bool) -> Draws:
    """Each score as observed, then on each draw of places."""
    sums = partial(resample_sums, places=places_of(predictions))
    draws = _scores(predictions, classes, ordered, sums, _RANK_BINS)
    points = point_scores(predictions, classes, ordered)
    return {name: each + (points[name] - each[0]) for name, each in draws.items()}


def _scores(
    predictions: pd.DataFrame, classes: Sequence[str], ordered: bool, sums: Sums, rank_bins: int
) -> Draws:
    with np.errstate(divide="ignore", invalid="ignore"):
        if not classes:
            return _number_scores(
                *(predictions[name].to_numpy(float) for name in ("target", "prediction")), sums
            )
        size = len(classes)
        truth, predicted = (codes_of(predictions[name], classes) for name in ("target", "prediction"))
        confusion = sums(truth * size + predicted, size**2).reshape(-1, size, size)
        scores = class_scores(confusion, ordered)
        if size == 2 and f"p_{classes[1]}" in predictions:
            chance = predictions[f"p_{classes[1]}"].to_numpy(float).clip(0, 1)
            folds = pd.factorize(predictions.get("fold", np.zeros(len(truth))), use_na_sentinel=False)[0]
            scores |= _ranking_scores(truth, chance, folds, sums, rank_bins)
            scores["f1"] = 2 * confusion[:, 1, 1] / (confusion[:, 1].sum(1) + confusion[:, :, 1].sum(1))
            scores |= _probability_scores(truth, chance, sums, rank_bins)
        return scores


def class_scores(confusion: np.ndarray, ordered: bool) -> Draws:
    """From matrices of [true, predicted] counts. A class that does not occur is left out of a mean."""
    right = np.diagonal(confusion, axis1=1, axis2=2)
    true, predicted, total = confusion.sum(2), confusion.sum(1), confusion.sum((1, 2))
    scores = {
        "accuracy": right.sum(1) / total,
        "macro_f1": np.nanmean(2 * right / (true + predicted), axis=1),
        "balanced_accuracy": np.nanmean(_recalls(right, true)[:, true[0] > 0], axis=1),
    }
    if ordered and right.shape[1] > 2:
        apart = np.abs(np.subtract.outer(*[np.arange(right.shape[1])] * 2))
        by_chance = ((true @ apart**2) * predicted).sum(1) / total
        scores["mean_level_error"] = (confusion * apart).sum((1, 2)) / total
        scores["quadratic_kappa"] = 1 - (confusion * apart**2).sum((1, 2)) / by_chance
    return scores


def _recalls(right: np.ndarray, true: np.ndarray) -> np.ndarray:
    """Resampling finds no doubt about a class of one row, and loses that class in a third of the draws.

    So every other draw adds Jeffreys's prior, half a hit and half a miss, and the interval spans both kinds.
    """
    hits, misses = np.random.default_rng(0).gamma(0.5, size=(2, *right.shape))
    hits[::2] = misses[::2] = 0
    return (right + hits) / (true + hits + misses)


def _ranked_counts(
    truth: np.ndarray, chance: np.ndarray, sums: Sums, bins: int, rows: np.ndarray
) -> np.ndarray:
    """[2, draws, bins]: those rows' negatives and positives, from the highest chance to the lowest."""
    ranks = pd.Series(-chance).where(rows).rank(method="min").fillna(1).to_numpy(np.int64) - 1
    bins = min(bins, rows.sum())
    cells = truth * bins + ranks * bins // rows.sum()
    return sums(cells, 2 * bins, amounts=rows * 1.0).reshape(-1, 2, bins).swapaxes(0, 1)


def _ranking_scores(truth: np.ndarray, chance: np.ndarray, folds: np.ndarray, sums: Sums, bins: int) -> Draws:
    totals = []
    for fold in range(folds.max() + 1):
        misses, hits = _ranked_counts(truth, chance, sums, bins, folds == fold)
        found, flagged = hits.cumsum(1), (hits + misses).cumsum(1)
        in_order, precision = (misses * (found - hits / 2)).sum(1), np.nansum(hits * found / flagged, axis=1)
        totals.append([in_order, hits.sum(1) * misses.sum(1), precision, hits.sum(1)])
    in_order, pairs, precision, positives = np.sum(totals, axis=0)
    return {"roc_auc": in_order / pairs, "average_precision": precision / positives}


def _probability_scores(truth: np.ndarray, chance: np.ndarray, sums: Sums, bins: int) -> Draws:
    misses, hits = _ranked_counts(truth, chance, sums, bins, np.ones(len(truth), bool))
    found, flagged = hits.cumsum(1), (hits + misses).cumsum(1)
    level = np.minimum(chance * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(np.int64)
    gaps = sums(level, CALIBRATION_BINS, amounts=chance - truth)
    return {
        "best_f1": np.nan_to_num(2 * found / (flagged + found[:, -1:])).max(1),
        "brier": _total((chance - truth) ** 2, sums) / flagged[:, -1],
        "calibration_error": np.abs(gaps).sum(1) / flagged[:, -1],
    }


def _number_scores(truth: np.ndarray, predicted: np.ndarray, sums: Sums) -> Draws:
    rows, centred = _total(np.ones(len(truth)), sums), truth - np.median(truth)
    variation = _total(centred**2, sums) - _total(centred, sums) ** 2 / rows
    squares = _total((predicted - truth) ** 2, sums)
    return {
        "r2": 1 - squares / variation,
        "rmse": np.sqrt(squares / rows),
        "mae": _total(np.abs(predicted - truth), sums) / rows,
    }


def _total(amounts: np.ndarray, sums: Sums) -> np.ndarray:
    return sums(np.zeros(len(amounts), dtype=np.int64), 1, amounts=amounts)[:, 0]
