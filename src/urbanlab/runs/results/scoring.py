"""A table of predictions, scored by torchmetrics, with intervals over places and the majority's score."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
import torch
from scipy.stats import binomtest
from torchmetrics import functional as metric
from torchmetrics.functional import classification

from urbanlab.methods.evaluation.resampling import interval
from urbanlab.methods.evaluation.scores import CALIBRATION_BINS, codes_of, places_of, resampled_scores


def point_scores(predictions: pd.DataFrame, classes: list[str], ordered: bool) -> dict[str, float]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        scores = _class_scores(predictions, classes, ordered) if classes else _number_scores(predictions)
    return {name: float(score) for name, score in scores.items()}


def scored(side: str, predictions: pd.DataFrame, classes: list[str], ordered: bool) -> dict[str, Any]:
    """The entries of `metrics.json` for one side. A score that these rows do not define is NaN."""
    draws, places = resampled_scores(predictions, classes, ordered), len(pd.unique(places_of(predictions)))
    points = point_scores(predictions, classes, ordered)
    intervals = {name: interval(draws[name], places) for name in points}
    # With every row right or every row wrong, all draws agree, which is no certainty.
    intervals |= {name: (np.nan, np.nan) for name, (low, high) in intervals.items() if low == high}
    if points.get("accuracy") in (0, 1):
        intervals["accuracy"] = tuple(binomtest(round(points["accuracy"]) * places, places).proportion_ci())
    return {
        side: {name: score if np.isfinite(draws[name][0]) else np.nan for name, score in points.items()},
        f"{side}_intervals": intervals,
        f"{side}_size": {"rows": len(predictions), "places": places},
    }


def _class_scores(predictions: pd.DataFrame, classes: list[str], ordered: bool) -> dict[str, torch.Tensor]:
    predicted, truth = (
        torch.tensor(codes_of(predictions[name], classes)) for name in ("prediction", "target")
    )
    size = len(classes)
    scores = {
        "accuracy": classification.multiclass_accuracy(predicted, truth, size, average="micro"),
        "macro_f1": classification.multiclass_f1_score(predicted, truth, size, average="macro"),
        "balanced_accuracy": classification.multiclass_recall(predicted, truth, size, None)[
            truth.unique()
        ].mean(),
    }
    if ordered and size > 2:
        scores["mean_level_error"] = metric.mean_absolute_error(predicted.float(), truth.float())
        scores["quadratic_kappa"] = classification.multiclass_cohen_kappa(predicted, truth, size, "quadratic")
    if size == 2 and f"p_{classes[1]}" in predictions:
        chance = torch.tensor(predictions[f"p_{classes[1]}"].to_numpy(float)).clamp(0, 1)
        precision, recall, _ = classification.binary_precision_recall_curve(chance, truth)
        scores |= {
            "roc_auc": classification.binary_auroc(chance, truth),
            "average_precision": classification.binary_average_precision(chance, truth),
            "f1": classification.binary_f1_score(predicted, truth),
            "best_f1": (2 * precision * recall / (precision + recall)).nan_to_num().max(),
            "brier": metric.mean_squared_error(chance, truth.double()),
            "calibration_error": classification.binary_calibration_error(chance, truth, CALIBRATION_BINS),
        }
    return scores


def _number_scores(predictions: pd.DataFrame) -> dict[str, torch.Tensor]:
    predicted, truth = (torch.tensor(predictions[name].to_numpy(float)) for name in ("prediction", "target"))
    r2 = metric.r2_score(predicted, truth) if len(truth) > 1 else torch.tensor(torch.nan)
    return {"mean_error": metric.mean_absolute_error(predicted, truth), "r2": r2}
