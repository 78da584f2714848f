"""How the generated rows compare with real ones that the generator never saw."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from urbanlab.methods.evaluation.scores import point_scores
from urbanlab.methods.generation import fidelity
from urbanlab.methods.generation.mixing import DROPPED
from urbanlab.methods.sampling import subsample
from urbanlab.studies.augment.rows import Rows, predicted
from urbanlab.studies.augment.stages import Stages

_MOST_MEASURED = 10_000


def distances(stages: Stages) -> pd.DataFrame:
    """How far each kept row, and each held-out real row, is from the nearest training row."""
    transform = stages.generator.transform
    training = transform(stages.training.indicators)
    kinds = {
        "unseen": stages.real(subsample(stages.held_out, fidelity.SAMPLE)),
        "generated": stages.kept.take(subsample(np.arange(len(stages.kept)), _MOST_MEASURED)),
    }
    return pd.concat(
        pd.DataFrame(
            {
                "kind": kind,
                "code": stages.strata.codes(rows.target),
                "distance": fidelity.nearest_distances(transform(rows.indicators), training),
            }
        )
        for kind, rows in kinds.items()
    )


def by_class(stages: Stages) -> pd.DataFrame:
    """A row for each stratum."""
    strata, probes, verdicts = stages.strata, stages.probes, stages.judged[0]
    meant, every = strata.codes(stages.draws.target), range(len(strata.names))

    def counted(codes: np.ndarray) -> np.ndarray:
        return np.bincount(codes, minlength=len(every))

    def spreads(rows: Rows) -> pd.Series:
        features, codes = stages.generator.transform(rows.indicators), strata.codes(rows.target)
        return pd.Series([fidelity.spread(features[codes == code]) or np.nan for code in every])

    said = predicted(probes.outputs_of(stages.unaugmented)) if len(probes) else probes.target
    # For a number this is R², once the strata are averaged.
    wrong = said != probes.target if strata.classes else (said - probes.target) ** 2 / probes.target.var()
    columns = {
        "training_rows": stages.counts,
        "drawn": counted(meant),
        "moved": counted(meant[(verdicts != meant) & (verdicts != DROPPED)]),
        "dropped": counted(meant[verdicts == DROPPED]),
        "added": strata.counts(stages.kept.target),
        "gan_test": 1 - pd.Series(wrong, dtype=float).groupby(strata.codes(probes.target)).mean(),
        "spread_ratio": spreads(stages.kept) / spreads(stages.training),
    }
    return pd.DataFrame(columns, index=every)


def class_table(folds: Sequence[Stages], nearest: pd.DataFrame) -> pd.DataFrame:
    """Counts are summed over the folds, and shares and ratios averaged."""
    grouped = pd.concat(map(by_class, folds)).groupby(level=0)
    table = grouped.sum().assign(**grouped[["gan_test", "spread_ratio"]].mean())
    medians = (
        nearest.groupby(["code", "kind"])["distance"]
        .median()
        .unstack()
        .reindex(columns=["generated", "unseen"])
    )
    # Each fold cuts a number at its own fifths, which lie near those of the fold that names them.
    table.insert(0, "class", max((fold.strata.names for fold in folds), key=len))
    table.insert(3, "rejected", (table["moved"] + table["dropped"]) / table["drawn"])
    return table.assign(distance_ratio=medians["generated"] / medians["unseen"].where(medians["unseen"] > 0))


def quality(table: pd.DataFrame, predictions: pd.DataFrame, classes: Sequence[str]) -> dict[str, float]:
    """GAN-train and GAN-test (Shmelkov, Schmid and Alahari, 2018), and the ratios over all strata.

    Classes count by their held-out rows, so that GAN-test can be set against the accuracy on those.
    """
    held_out = table["class"].map(predictions["target"].value_counts()).fillna(0)
    weights, score = (held_out, "accuracy") if classes else (table["training_rows"], "r2")
    means = {}
    for name in ("gan_test", "distance_ratio", "spread_ratio"):
        known = weights[table[name].notna()].sum()
        means[name] = (table[name] * weights).sum() / known if known else np.nan
    scores = {
        method: point_scores(predictions.assign(prediction=predictions[method]), classes, False)[score]
        for method in predictions.columns.intersection(["gan_train", "none"])
    }
    return {"gan_train": scores.get("gan_train", np.nan), f"real_{score}": scores["none"], **means}
