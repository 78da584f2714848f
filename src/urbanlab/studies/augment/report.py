"""The report of `augment`."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from urbanlab.core.files import read_json
from urbanlab.methods.evaluation.scores import label
from urbanlab.reports.figures import generated as figures
from urbanlab.reports.page import Page
from urbanlab.reports.run import add_run
from urbanlab.runs.folder import RunFolder
from urbanlab.studies.augment.gains import METHODS
from urbanlab.studies.augment.methods import augment_methods, filter_sentence
from urbanlab.studies.augment.result import Augmentation
from urbanlab.studies.augment.verdict import change, in_words

# Below this share of the real rows' distance or spread, a class is named.
_SUSPECT = 0.5


def gain_table(gains: pd.DataFrame, scores: Sequence[str]) -> pd.DataFrame:
    table = pd.DataFrame({"Method": gains["method"].map(METHODS)})
    for score in scores:
        ends = gains[[f"{score}_{part}" for part in ("gain", "low", "high")]].astype(float).to_numpy()
        table[label(score)] = gains[score]
        table[f"Gain in {in_words(score)} over it"] = [change(*row) for row in ends]
    return table


def write_report(result: Augmentation, folder: Path) -> None:
    """The folder must already hold the augmented model's run."""
    metrics, about = read_json(folder / "metrics.json"), read_json(folder / "data.json")
    title = f"Do generated rows help {metrics['model']} predict {about['target']}?"
    page = Page(title, result.verdict.lead, metrics["notice"], ("generation", "models"))
    page.findings([*result.verdict.findings, *result.notes, *_suspects(result)])
    _add_gains(page, result)
    _add_recall(page, result)
    if len(result.generated):
        _add_quality(page, result)
        page.heading("Are they copies, or all alike?")
        caption = (
            "Distance to the nearest training row. Copies pile up at 0, and rows that are alike in a spike."
        )
        names, grouped_by = result.classes["class"].tolist(), result.preview["grouped_by"]
        page.figure(figures.nearest(result.distances, names, grouped_by), "distances", caption)
        figures.add_preview(page, result.preview, "kept")
    page.heading("The model trained with the generated rows")
    page.text("The rest of this page is about that model, which is the one that this run predicts with.")
    add_run(page, folder, metrics, about)
    page.methods(augment_methods(result, RunFolder.open(folder).settings, metrics, about))
    page.save(folder / "report.html")


def _add_gains(page: Page, result: Augmentation) -> None:
    page.heading("What they gain")
    scores, gains = result.verdict.scores, result.gains
    caption = "What generated rows gain over each method. An interval that crosses 0 shows no difference."
    page.figure(
        figures.gains(gains, {name: in_words(name) for name in [*METHODS, *scores]}, scores[:2]),
        "gains",
        caption,
    )
    caption = (
        "Each method on the same rows, with 95% intervals for this one seed. A gain in an error is its fall."
    )
    page.table(gain_table(gains, scores[:2]), caption, name="gains")
    if others := scores[2:]:
        page.table(gain_table(gains, others), "The same for the other scores.")


def _add_recall(page: Page, result: Augmentation) -> None:
    if (recalls := result.verdict.recalls) is not None:
        page.heading("Which classes are found")
        names = METHODS | {
            "class": "Class",
            "rare": "Rare",
            "rows": f"{result.verdict.side.capitalize()} rows",
        }
        table = recalls.assign(rare=recalls["rare"].map({True: "yes", False: ""})).rename(columns=names)
        caption = "Each class's recall. A rare class has under half of an even share of the rows."
        page.table(table, caption, name="recall")


def _add_quality(page: Page, result: Augmentation) -> None:
    page.heading("Do they look like real rows?")
    score = "accuracy" if result.procedure.classes else "r2"
    meanings = {
        f"real_{score}": (
            f"{label(score)} on real rows",
            "Trained on real rows, and tested on held-out real rows",
        ),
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
        "spread_ratio": ("Spread ratio", "Scatter of the rows, over real rows': 0 if they are all alike"),
    }
    rows = [(name, result.quality[key], meaning) for key, (name, meaning) in meanings.items()]
    page.table(pd.DataFrame(rows, columns=["Measure", "Value", "Meaning"]).dropna())
    folds = result.procedure.folds
    caption = f"{filter_sentence(result.procedure)} Rejected is the share that was moved or dropped."
    caption += f" Counts are sums over {folds} folds." * (folds > 1)
    names = {name: name.replace("_", " ").capitalize() for name in result.classes}
    names |= {"gan_test": "GAN-test", "class": result.preview["grouped_by"].capitalize()}
    page.table(result.classes.rename(columns=names), caption, name="classes")


def _suspects(result: Augmentation) -> list[str]:
    faults = {
        "distance_ratio": "lie so near real rows that they may be copies",
        "spread_ratio": "have little variety",
    }
    which = "class '{}'" if result.procedure.classes else "the range {}"
    return [
        f"The generated rows of {which.format(name)} {fault}."
        for ratio, fault in faults.items()
        for name in result.classes.loc[result.classes[ratio] < _SUSPECT, "class"]
    ]
