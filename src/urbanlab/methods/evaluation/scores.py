"""Every score on every bootstrap draw at once, from a table of predictions."""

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
    "mean_error": "Mean absolute error",
    "r2": "R²",
}
CALIBRATION_BINS = 15
_RANK_BINS = 1000

Draws = dict[str, np.ndarray]


def label(score: str) -> str:
    return LABELS.get(score, score.replace("_", " ").capitalize())


def lower_is_better(score: str) -> bool:
    return score.endswith("error") or score == "brier"


def places_of(predictions: pd.DataFrame) -> np.ndarray:
    return predictions["block" if "block" in predictions else "id"].to_numpy()


def codes_of(labels: pd.Series, classes: list[str]) -> np.ndarray:
    return pd.Index(classes).get_indexer(labels)


def resampled_scores(predictions: pd.DataFrame, classes: list[str], ordered: bool) -> Draws:
    """Each score as observed, then on each draw of places. With no classes, the target is a number."""
    places = places_of(predictions)
    with np.errstate(divide="ignore", invalid="ignore"):
        if not classes:
            return _number_scores(
                predictions["target"].to_numpy(float), predictions["prediction"].to_numpy(float), places
            )
        size = len(classes)
        truth, predicted = (codes_of(predictions[name], classes) for name in ("target", "prediction"))
        confusion = resample_sums(truth * size + predicted, size**2, places).reshape(-1, size, size)
        scores = class_scores(confusion, ordered)
        if size == 2 and f"p_{classes[1]}" in predictions:
            scores |= _detection_scores(truth, predictions[f"p_{classes[1]}"].to_numpy(float), places)
            scores["f1"] = 2 * confusion[:, 1, 1] / (confusion[:, 1].sum(1) + confusion[:, :, 1].sum(1))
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


def _detection_scores(truth: np.ndarray, chance: np.ndarray, places: np.ndarray) -> Draws:
    ranks = pd.Series(-chance).rank(method="min").to_numpy(np.int64) - 1
    bins = ranks * _RANK_BINS // max(len(ranks), _RANK_BINS)
    misses, hits = (
        resample_sums(truth * _RANK_BINS + bins, 2 * _RANK_BINS, places)
        .reshape(-1, 2, _RANK_BINS)
        .swapaxes(0, 1)
    )
    found, flagged = hits.cumsum(1), (hits + misses).cumsum(1)
    positives, total = found[:, -1], flagged[:, -1]
    level = np.minimum(chance * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(np.int64)
    return {
        "roc_auc": (misses * (found - hits / 2)).sum(1) / (positives * (total - positives)),
        "average_precision": np.nansum(hits * found / flagged, axis=1) / positives,
        "best_f1": (2 * found / (flagged + positives[:, None])).max(1),
        "brier": _sums((chance - truth) ** 2, places) / total,
        "calibration_error": np.abs(resample_sums(level, CALIBRATION_BINS, places, chance - truth)).sum(1)
        / total,
    }


def _number_scores(truth: np.ndarray, predicted: np.ndarray, places: np.ndarray) -> Draws:
    total, centred = _sums(np.ones(len(truth)), places), truth - truth.mean()
    variation = _sums(centred**2, places) - _sums(centred, places) ** 2 / total
    return {
        "mean_error": _sums(np.abs(predicted - truth), places) / total,
        "r2": 1 - _sums((predicted - truth) ** 2, places) / variation,
    }


def _sums(amounts: np.ndarray, places: np.ndarray) -> np.ndarray:
    return resample_sums(np.zeros(len(amounts), dtype=np.int64), 1, places, amounts)[:, 0]
