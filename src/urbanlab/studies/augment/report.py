"""The files and the report of `augment`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from urbanlab.core.files import read_json
from urbanlab.reports.figures import generated as figures
from urbanlab.reports.page import Page
from urbanlab.reports.run import add_run
from urbanlab.tables.dataset import marked
from urbanlab.tables.writing import write_csv

METHODS = {
    "generated": "Generated rows",
    "none": "No augmentation",
    "longer": "Longer training",
    "class_weights": "Class weights",
    "smote": "SMOTE",
    "judge": "The judge alone",
    "gan_train": "Generated rows alone",
}
_FILTERS = {
    "relabel": "A draw that {judge} puts one level away moves there. Other disputed draws are dropped.",
    "drop": "A draw that {judge} puts in another class is dropped.",
    "none": "No draw is filtered out.",
}
# Below this share of the real rows' distance or spread, a class is named.
_SUSPECT = 0.5


@dataclass(frozen=True, eq=False)
class Augmentation:
    generated: pd.DataFrame
    """The rows that were added, in the user's columns and units."""
    predictions: pd.DataFrame
    """The held-out rows, with each method's prediction."""
    gains: pd.DataFrame
    classes: pd.DataFrame
    quality: dict[str, float]
    distances: pd.DataFrame
    preview: dict[str, Any]
    procedure: dict[str, Any]
    notes: list[str]

    @property
    def summary(self) -> dict[str, Any]:
        gains = self.gains.set_index("method").to_dict("index")
        return {"verdict": self.verdict, "rows": len(self.generated), **self.quality, "methods": gains}

    @property
    def verdict(self) -> str:
        if not self.classes["added"].any():
            return "Augmentation did not help: no generated row could be used, so the model is unchanged."
        gains = self.gains.set_index("method")
        gain, low, high = gains.loc["none", ["macro_f1_gain", "macro_f1_low", "macro_f1_high"]]
        opening = (
            "helped" if low > 0 else "did not help, and did harm" if high < 0 else "did not help measurably"
        )
        sentence = (
            f"Augmentation {opening}: macro-F1 went from {gains['macro_f1']['none']:.3f} to "
            f"{gains['macro_f1']['generated']:.3f} on {len(self.predictions):,} {self.procedure['side']} "
            f"rows, a change of {gain:+.3f} (95% interval {low:+.3f} to {high:+.3f})."
        )
        better = gains.index[gains["macro_f1_high"] < 0].drop("none", errors="ignore")
        others = [f"{METHODS[name]} did better than generated rows." for name in better]
        if low > 0 and "longer" in gains.index.difference(better) and gains["macro_f1_low"]["longer"] <= 0:
            others.append("That cannot be told apart from training longer on the real rows alone.")
        return " ".join([sentence, *others])


def gain_table(gains: pd.DataFrame) -> pd.DataFrame:
    table = pd.DataFrame({"Method": gains["method"].map(METHODS)})
    for score, name in {"macro_f1": "Macro-F1", "accuracy": "Accuracy"}.items():
        ends = gains[[f"{score}_{part}" for part in ("gain", "low", "high")]].astype(float).to_numpy()
        table[name] = gains[score]
        table[f"{name} gained over it"] = [
            "" if pd.isna(row[0]) else "{:+.3f} ({:+.3f} to {:+.3f})".format(*row) for row in ends
        ]
    return table


def write_augmentation(result: Augmentation, folder: Path) -> None:
    """The folder must already hold the augmented model's run."""
    metrics, about = read_json(folder / "metrics.json"), read_json(folder / "data.json")
    write_csv(result.generated, folder / "generated.csv")
    for name, frame in {
        "gains": result.gains,
        "classes": result.classes,
        "held_out": result.predictions,
    }.items():
        write_csv(marked(frame, metrics["source"], metrics["notice"]), folder / f"{name}.csv")

    title = f"{metrics['model']} with rows from {result.procedure['generator']}, on {about['name']}"
    page = Page(title, result.verdict, metrics["notice"])
    if warnings := [*result.notes, *_suspects(result.classes)]:
        page.notes(warnings)
    _add_gains(page, result)
    _add_quality(page, result)
    if result.classes["added"].any():
        page.heading("Copying and collapse")
        caption = (
            "Distance to the nearest training row. Copies pile up at 0, and a collapsed generator in a spike."
        )
        page.figure(figures.nearest(result.distances, result.classes["class"].tolist()), "distances", caption)
        figures.add_preview(page, result.preview, "kept")
    page.heading("The model trained with the generated rows")
    add_run(page, folder, metrics, about)
    page.save(folder / "report.html")


def _add_gains(page: Page, result: Augmentation) -> None:
    page.heading("The gain")
    caption = "What generated rows gain over each method, with 95% intervals from resampling the same places."
    page.table(gain_table(result.gains), caption)
    page.figure(
        figures.gains(result.gains, METHODS), "gains", "An interval that crosses 0 shows no difference."
    )
    notes = [
        "The generator, the filter and SMOTE saw training rows only. The intervals are for this one seed."
    ]
    if "longer" in result.predictions:
        notes.append("Longer training gives the real rows as many updates as the augmented model took.")
    if "judge" in result.predictions:
        notes.append(
            f"The judge is {result.procedure['judge']}, trained on the real rows. The filter passes some "
            "of its knowledge on, so a gain is not the generator's alone. If you need only the best "
            "predictions, see whether the judge alone gives them."
        )
    page.notes(notes)


def _add_quality(page: Page, result: Augmentation) -> None:
    page.heading("The generated rows")
    meanings = {
        "real_accuracy": ("Accuracy on real rows", "Trained on real rows, and tested on held-out real rows"),
        "gan_train": (
            "GAN-train",
            "Trained on unfiltered draws, and tested on real rows: low if they lack variety",
        ),
        "gan_test": (
            "GAN-test",
            "Trained on real rows, and tested on unfiltered draws: best near the first line",
        ),
        "distance_ratio": (
            "Distance ratio",
            "Distance to the training rows, over held-out rows': 0 for copies",
        ),
        "spread_ratio": (
            "Spread ratio",
            "Scatter within a class, over real rows': 0 for a collapsed generator",
        ),
    }
    rows = [(name, result.quality[key], meaning) for key, (name, meaning) in meanings.items()]
    page.table(pd.DataFrame(rows, columns=["Measure", "Value", "Meaning"]).dropna())
    folds = result.procedure["folds"]
    caption = _FILTERS[result.procedure["filter"]].format(**result.procedure)
    caption += " Rejected is the share moved or dropped." + f" Counts are sums over {folds} folds." * (
        folds > 1
    )
    names = {name: name.replace("_", " ").capitalize() for name in result.classes} | {"gan_test": "GAN-test"}
    page.table(result.classes.rename(columns=names), caption)


def _suspects(classes: pd.DataFrame) -> list[str]:
    faults = {
        "distance_ratio": "lie so near real rows that they may be copies",
        "spread_ratio": "have little variety",
    }
    return [
        f"The generated rows of class '{name}' {fault}."
        for ratio, fault in faults.items()
        for name in classes.loc[classes[ratio] < _SUSPECT, "class"]
    ]
