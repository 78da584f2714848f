"""Each way of training, scored on the same held-out rows, and what generated rows gain over it."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from urbanlab.data.places import Places
from urbanlab.methods.evaluation.paired import over_seeds, paired_differences
from urbanlab.methods.evaluation.scores import lower_is_better, places_of, point_scores, resampled_scores
from urbanlab.runs.fitted import Fitted
from urbanlab.runs.results.predictions import predict_rows, with_truth

METHODS = {
    "generated": "Generated rows",
    "none": "No augmentation",
    "longer": "Longer training",
    "class_weights": "Class weights",
    "smote": "SMOTE",
    "gaussian": "Gaussian rows",
    "judge": "The judge alone",
    "gan_train": "Generated rows alone",
}
_USUAL = ("accuracy", "macro_f1", "balanced_accuracy", "mean_level_error", "roc_auc", "r2", "rmse", "mae")
# A class is rare if it has under this part of an even share of the rows.
_RARE = 0.5


def possible_scores(classes: Sequence[str], ordered: bool) -> list[str]:
    """The scores that such a target has."""
    labels: Sequence[object] = classes or [0.0, 1.0]
    perfect = pd.DataFrame({"target": labels, "prediction": labels, f"p_{labels[1]}": range(len(labels))})
    return list(point_scores(perfect, list(classes), ordered))


def shown_scores(score: str, classes: Sequence[str], ordered: bool) -> list[str]:
    """The chosen score, and then the usual others."""
    return [score, *(name for name in _USUAL if name != score and name in possible_scores(classes, ordered))]


def held_out_predictions(fits: Mapping[str, Fitted], places: Places, rows: np.ndarray) -> pd.DataFrame:
    """A column for each method. Of two classes, the second's probability is in `<method>_probability`."""
    columns = {}
    for method, fit in fits.items():
        frame = predict_rows([fit], places, rows)
        columns[method] = frame["prediction"]
        if len(classes := fit.task.spec.classes) == 2:
            columns[f"{method}_probability"] = frame[f"p_{classes[1]}"]
    return with_truth(pd.DataFrame(columns), places.dataset)


def gains(
    runs: Sequence[pd.DataFrame], scores: Sequence[str], classes: Sequence[str], ordered: bool
) -> pd.DataFrame:
    """Each method's scores, and what generated rows gain over it, with a paired interval.

    `runs` holds the predictions of each seed, for the same places. A gain in an error is how far it fell.
    Each interval stands for itself.
    """
    places = len(pd.unique(places_of(runs[0])))
    draws = {
        method: [resampled_scores(_own(run, method, classes), list(classes), ordered) for run in runs]
        for method in _compared(runs[0])
    }
    table = []
    for salt, method in enumerate(draws):
        row: dict[str, object] = {"method": method}
        for score in scores:
            row[score] = np.mean([run[score][0] for run in draws[method]])
            if method == "generated":
                continue
            # The difference is taken within a seed, since both models of a seed start from the same weights.
            pairs, sign = zip(draws["generated"], draws[method], strict=True), 1 - 2 * lower_is_better(score)
            gain = over_seeds([sign * (ours[score] - theirs[score]) for ours, theirs in pairs], salt)
            paired = paired_differences({"gain": gain, "nothing": np.zeros_like(gain)}, places).iloc[0]
            ends = {"gain": paired["difference"], "low": paired["low"], "high": paired["high"]}
            row |= {f"{score}_{part}": number for part, number in ends.items()}
        table.append(row)
    return pd.DataFrame(table)


def recalls(predictions: pd.DataFrame, classes: Sequence[str], counts: Sequence[int]) -> pd.DataFrame:
    """For each class, the share of its held-out rows that each method finds. `counts` say which are rare."""
    found = (
        predictions[_compared(predictions)].eq(predictions["target"], axis=0).groupby(predictions["target"])
    )
    about = {
        "class": list(classes),
        "rare": np.array(counts) < _RARE * np.mean(counts),
        "rows": found.size().reindex(classes, fill_value=0).to_numpy(),
    }
    return pd.DataFrame(about).join(found.mean(), on="class")


def _compared(predictions: pd.DataFrame) -> list[str]:
    return [method for method in METHODS if method in predictions and method != "gan_train"]


def _own(predictions: pd.DataFrame, method: str, classes: Sequence[str]) -> pd.DataFrame:
    """One method's predictions, as a run has them."""
    chances = {f"p_{classes[1]}": predictions[f"{method}_probability"]} if len(classes) == 2 else {}
    return predictions.assign(prediction=predictions[method], **chances)
