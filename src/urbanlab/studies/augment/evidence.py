"""What the stages made, measured against rows that none of them saw."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from urbanlab.methods.evaluation.paired import over_seeds, paired_differences
from urbanlab.methods.evaluation.scores import places_of, resampled_scores
from urbanlab.methods.generation import fidelity
from urbanlab.methods.generation.mixing import DROPPED
from urbanlab.methods.sampling import subsample
from urbanlab.runs.results.predictions import predict_rows, with_truth
from urbanlab.studies.augment.rows import target_of
from urbanlab.studies.augment.stages import Stages

SCORES = ("macro_f1", "accuracy")


def held_out(stages: Stages) -> np.ndarray:
    return stages.split.test if len(stages.split.test) else stages.split.val


def predictions_by_method(stages: Stages) -> pd.DataFrame:
    """A row for each held-out row, with a column of predicted classes for each way of training."""
    rows = held_out(stages)
    columns = {
        name: predict_rows([fit], stages.data.places, rows)["prediction"]
        for name, fit in stages.methods().items()
    }
    return with_truth(pd.DataFrame(columns), stages.data.dataset)


def gains(runs: Sequence[pd.DataFrame], methods: Sequence[str], classes: Sequence[str]) -> pd.DataFrame:
    """Each method's scores, and what generated rows gain over it, with a paired interval.

    `runs` holds the predictions of each seed, for the same places. Each interval stands for itself.
    """
    places = len(pd.unique(places_of(runs[0])))
    draws = {
        method: [resampled_scores(run.assign(prediction=run[method]), list(classes), False) for run in runs]
        for method in methods
    }
    table = []
    for salt, method in enumerate(methods):
        row: dict[str, object] = {"method": method}
        for score in SCORES:
            # The difference is taken within a seed, since both models of a seed start from the same weights.
            pairs = zip(draws["generated"], draws[method], strict=True)
            gain = over_seeds([ours[score] - theirs[score] for ours, theirs in pairs], salt)
            paired = paired_differences({"gain": gain, "nothing": np.zeros_like(gain)}, places).iloc[0]
            row[score] = np.mean([run[score][0] for run in draws[method]])
            if method != "generated":
                row |= {
                    f"{score}_gain": paired["difference"],
                    f"{score}_low": paired["low"],
                    f"{score}_high": paired["high"],
                }
        table.append(row)
    return pd.DataFrame(table)


def distances(stages: Stages) -> pd.DataFrame:
    """How far each kept row, and each held-out real row, is from the nearest training row."""
    dataset, transform = stages.data.dataset, stages.generator.transform
    training = transform(dataset.indicators.iloc[stages.split.train])
    unseen, kept = (
        subsample(held_out(stages), fidelity.SAMPLE),
        subsample(np.arange(len(stages.kept)), 20_000),
    )
    kinds = {
        "unseen": (dataset.indicators.iloc[unseen], target_of(dataset).codes[unseen]),
        "generated": (stages.kept.indicators.iloc[kept], stages.kept.codes[kept]),
    }
    return pd.concat(
        pd.DataFrame(
            {"kind": kind, "code": codes, "distance": fidelity.nearest_distances(transform(frame), training)}
        )
        for kind, (frame, codes) in kinds.items()
    )


def by_class(stages: Stages) -> pd.DataFrame:
    dataset, transform = stages.data.dataset, stages.generator.transform
    target, meant, verdicts, probes = target_of(dataset), stages.draws.codes, stages.verdicts, stages.probes
    real, made = transform(dataset.indicators.iloc[stages.split.train]), transform(stages.kept.indicators)
    every = range(len(target.classes))

    def counted(codes: np.ndarray) -> np.ndarray:
        return np.bincount(codes, minlength=len(every))

    def spreads(rows: np.ndarray, codes: np.ndarray) -> pd.Series:
        return pd.Series([fidelity.spread(rows[codes == code]) or np.nan for code in every])

    agreed = pd.Series(probes.classified_by(stages.classifier) == probes.codes, dtype=float)
    columns = {
        "training_rows": stages.counts,
        "drawn": counted(meant),
        "moved": counted(meant[(verdicts != meant) & (verdicts != DROPPED)]),
        "dropped": counted(meant[verdicts == DROPPED]),
        "added": counted(stages.kept.codes),
        "gan_test": agreed.groupby(probes.codes).mean(),
        "spread_ratio": spreads(made, stages.kept.codes) / spreads(real, target.codes[stages.split.train]),
    }
    return pd.DataFrame(columns, index=every)


def class_table(folds: Sequence[pd.DataFrame], nearest: pd.DataFrame, classes: Sequence[str]) -> pd.DataFrame:
    """Counts are summed over the folds, and shares and ratios averaged."""
    grouped = pd.concat(folds).groupby(level=0)
    table = grouped.sum().assign(**grouped[["gan_test", "spread_ratio"]].mean())
    medians = (
        nearest.groupby(["code", "kind"])["distance"]
        .median()
        .unstack()
        .reindex(columns=["generated", "unseen"])
    )
    table.insert(0, "class", list(classes))
    table.insert(3, "rejected", (table["moved"] + table["dropped"]) / table["drawn"])
    return table.assign(distance_ratio=medians["generated"] / medians["unseen"].where(medians["unseen"] > 0))


def quality(classes: pd.DataFrame, predictions: pd.DataFrame) -> dict[str, float]:
    """GAN-train and GAN-test (Shmelkov, Schmid and Alahari, 2018), and the ratios over all classes.

    Classes count by their held-out rows, so that GAN-test can be set against the accuracy on those.
    """
    weights = classes["class"].map(predictions["target"].value_counts()).fillna(0)
    means = {}
    for name in ("gan_test", "distance_ratio", "spread_ratio"):
        known = weights[classes[name].notna()].sum()
        means[name] = (classes[name] * weights).sum() / known if known else np.nan
    right = predictions.eq(predictions["target"], axis=0).mean()
    return {"gan_train": right.get("gan_train", np.nan), "real_accuracy": right["none"], **means}
