"""Every score on every bootstrap draw at once, from a table of predictions."""

import zlib
from collections.abc import Sequence

import numpy as np
import pandas as pd

from urbanlab.methods.evaluation.resampling import Resamples, Sample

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
    "percentage_error": "Mean error in %",
}
# The names that runs of 0.2.0 use.
RENAMED = {"mean_error": "mae"}
CALIBRATION_BINS = 15
_RANK_BINS = 500

Draws = dict[str, np.ndarray]


def label(score: str) -> str:
    return LABELS.get(RENAMED.get(score, score), score.replace("_", " ").capitalize())


def in_a_sentence(score: str) -> str:
    """The label without its capital, unless that belongs to a name or an abbreviation."""
    name = label(score)
    return name[0].lower() + name[1:] if name[1].islower() and score != "brier" else name


def lower_is_better(score: str) -> bool:
    return score.endswith("error") or score in {"brier", "rmse", "mae"}


def places_of(predictions: pd.DataFrame) -> np.ndarray:
    return predictions["block" if "block" in predictions else "id"].to_numpy()


def codes_of(labels: pd.Series, classes: Sequence[str]) -> np.ndarray:
    return pd.Index(classes).get_indexer(labels)


def salt_of(predictions: pd.DataFrame) -> int:
    """A seed that differs between models whose predictions differ."""
    return zlib.crc32(pd.factorize(predictions["prediction"], sort=True)[0].tobytes())


def point_scores(predictions: pd.DataFrame, classes: Sequence[str], ordered: bool) -> dict[str, float]:
    """Score the columns `target` and `prediction`. With no classes, the target is a number.

    Two classes are also scored by the second one's probability, `p_<class>`. Each `fold` has a model of its
    own, so ROC AUC and average precision rank rows only within their fold. An undefined score is NaN.
    """
    scores = _scores(predictions, classes, ordered, Sample(), 2 * len(predictions) + 1, False)
    return {name: float(score[0]) if np.isfinite(score[0]) else np.nan for name, score in scores.items()}


def resampled_scores(
    predictions: pd.DataFrame,
    classes: Sequence[str],
    ordered: bool,
    salt: int | None = None,
    paired: bool = True,
) -> Draws:
    """Each score as observed, then on each draw of places.

    Runs to be averaged, such as seeds, take the same `salt`. By default it is their own.
    `paired` draws serve differences between models, and leave out doubts that all models share.
    """
    truth = codes_of(predictions["target"], classes) if classes else np.zeros(len(predictions), np.int64)
    salt = salt_of(predictions) if salt is None else salt
    resamples = Resamples(places_of(predictions), truth, max(len(classes), 1), salt)
    draws = _scores(predictions, classes, ordered, resamples, _RANK_BINS, paired)
    # The draws rank rows in bins, which can miss the exact score by a hair.
    points = point_scores(predictions, classes, ordered)
    return {name: np.r_[points[name], each[1:] + (points[name] - each[0])] for name, each in draws.items()}


def _scores(
    predictions: pd.DataFrame,
    classes: Sequence[str],
    ordered: bool,
    sample: Sample,
    rank_bins: int,
    paired: bool,
) -> Draws:
    columns = predictions["target"], predictions["prediction"]
    with np.errstate(divide="ignore", invalid="ignore"):
        if not classes:
            truth, predicted = (column.to_numpy(float) for column in columns)
            scores = _number_scores(truth, predicted, sample, paired)
            # R² flatters any forecast, since large places stay large.
            if "origin" in predictions and (truth > 0).all():
                errors = 100 * np.abs(predicted / truth - 1)
                total = sample.total(errors) if paired else sample.unbounded_total(errors, errors)
                scores["percentage_error"] = total / sample.total(np.ones(len(truth)))
            return scores
        truth, predicted = (codes_of(column, classes) for column in columns)
        scores, f1 = _class_scores(truth, predicted, len(classes), sample)
        if ordered and len(classes) > 2:
            scores |= _level_scores(truth, predicted, len(classes), sample)
        if len(classes) == 2 and f"p_{classes[1]}" in predictions:
            chance = predictions[f"p_{classes[1]}"].to_numpy(float).clip(0, 1)
            folds = pd.factorize(predictions.get("fold", np.zeros(len(truth))), use_na_sentinel=False)[0]
            scores |= _ranking_scores(truth, chance, folds, sample, rank_bins) | {"f1": f1[:, 1]}
            scores |= _probability_scores(truth, chance, sample, rank_bins)
        return scores


def _class_scores(
    truth: np.ndarray, predicted: np.ndarray, size: int, sample: Sample
) -> tuple[Draws, np.ndarray]:
    """Also each class's F1. A class that does not occur is left out of a mean."""
    right = sample.sums(truth, size, (truth == predicted) * 1.0)
    true, called, every = sample.sums(truth, size), sample.sums(predicted, size), np.arange(size)
    jaccard = sample.share(right, true + called - right, every)
    f1 = 2 * jaccard / (1 + jaccard)
    return {
        "accuracy": sample.share(right.sum(1), true.sum(1)),
        "macro_f1": np.nanmean(f1, axis=1),
        "balanced_accuracy": np.nanmean(sample.share(right, true, every), axis=1),
    }, f1


def _level_scores(truth: np.ndarray, predicted: np.ndarray, size: int, sample: Sample) -> Draws:
    true, called, apart = sample.sums(truth, size), sample.sums(predicted, size), np.abs(truth - predicted)
    rows, worst = true.sum(1), max(apart.max(), 1)
    by_chance = ((true @ np.subtract.outer(range(size), range(size)) ** 2) * called).sum(1) / rows**2
    return {
        "mean_level_error": worst * sample.share(sample.total(apart / worst), rows),
        "quadratic_kappa": 1 - worst**2 * sample.share(sample.total((apart / worst) ** 2), rows) / by_chance,
    }


def _ranked_counts(
    truth: np.ndarray, chance: np.ndarray, sample: Sample, bins: int, rows: np.ndarray
) -> np.ndarray:
    """[2, draws, bins]: those rows' negatives and positives, from the highest chance to the lowest."""
    # The negatives between two positives can share a rank.
    steps = np.unique(-chance[rows & (truth == 1)])
    ranks, size = steps.searchsorted(-chance) + steps.searchsorted(-chance, "right"), 2 * len(steps) + 1
    bins = min(bins, size)
    cells = truth * bins + ranks * bins // size
    return sample.sums(cells, 2 * bins, rows * 1.0).reshape(-1, 2, bins).swapaxes(0, 1)


def _ranking_scores(
    truth: np.ndarray, chance: np.ndarray, folds: np.ndarray, sample: Sample, bins: int
) -> Draws:
    totals = []
    for fold in range(folds.max() + 1):
        misses, hits = _ranked_counts(truth, chance, sample, bins, folds == fold)
        found, flagged = hits.cumsum(1), (hits + misses).cumsum(1)
        # A positive counts towards its own precision, which flatters a few. Unlucky draws leave it out.
        own = sample.unlucky[:, None] * hits / np.maximum(hits[0], 1)
        precision = np.nansum(hits * (found - own) / (flagged - own), axis=1)
        in_order = (misses * (found - hits / 2)).sum(1)
        totals.append([in_order, hits.sum(1) * misses.sum(1), precision, misses.sum(1), hits.sum(1)])
    in_order, pairs, precision, *counts = np.sum(totals, axis=0)
    rarer = int(truth.mean() <= 0.5)
    return {
        "roc_auc": sample.share(in_order / pairs * counts[rarer], counts[rarer], rarer, unseen=0.5),
        "average_precision": sample.share(precision, counts[1], 1),
    }


def _probability_scores(truth: np.ndarray, chance: np.ndarray, sample: Sample, bins: int) -> Draws:
    misses, hits = _ranked_counts(truth, chance, sample, bins, np.ones(len(truth), bool))
    found, flagged = hits.cumsum(1), (hits + misses).cumsum(1)
    level = np.minimum(chance * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(np.int64)
    return {
        "best_f1": np.nan_to_num(2 * found / (flagged + found[:, -1:])).max(1),
        "brier": sample.share(sample.total((chance - truth) ** 2), flagged[:, -1], unseen=0.5),
        "calibration_error": np.abs(sample.sums(level, CALIBRATION_BINS, chance - truth)).sum(1)
        / flagged[:, -1],
    }


def _number_scores(truth: np.ndarray, predicted: np.ndarray, sample: Sample, paired: bool) -> Draws:
    errors, centred = np.abs(predicted - truth), truth - np.median(truth)
    rows = sample.total(np.ones(len(truth)))
    variance = sample.total(centred**2) / rows - (sample.total(centred) / rows) ** 2
    # A rare huge error and the target's variance are in doubt for all models alike.
    absolute, squares = (
        sample.total(errors**power)
        if paired
        else sample.unbounded_total(errors**power, np.abs(centred) ** power)
        for power in (1, 2)
    )
    # A place with an unseen error adds to the variance too: half as much, or less for a model that is
    # worse than the mean.
    unseen = (squares - sample.total(errors**2)).clip(min=0) / rows
    variance = (
        variance[0] if paired else variance + unseen / 2 * np.fmin(variance[0] * rows[0] / squares[0], 1)
    )
    return {
        "r2": 1 - squares / rows / variance,
        "rmse": np.sqrt(squares.clip(min=0) / rows),
        "mae": absolute / rows,
    }
