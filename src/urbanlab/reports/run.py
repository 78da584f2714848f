"""A run's report, drawn from its folder alone."""

import importlib
import pkgutil
from pathlib import Path
from typing import Any

import pandas as pd

from urbanlab.core.files import read_json
from urbanlab.core.wording import listing
from urbanlab.reports import sections
from urbanlab.reports.effects import add_effects
from urbanlab.reports.figures import run as charts
from urbanlab.reports.page import Page
from urbanlab.reports.predictions import add_predictions
from urbanlab.reports.run_findings import answer, question
from urbanlab.reports.run_methods import run_methods
from urbanlab.reports.scores import SIDES, headline, predicts, score_table, scored_side
from urbanlab.runs.folder import RunFolder
from urbanlab.tables.writing import read_csv

_MOST_CLASSES_DRAWN = 30


def write_run_report(folder: Path) -> None:
    metrics, about = read_json(folder / "metrics.json"), read_json(folder / "data.json")
    page = Page(question(metrics, about), answer(metrics), metrics["notice"], subjects_of(metrics))
    page.findings([headline(metrics)] if predicts(metrics) else [])
    add_run(page, folder, metrics, about)
    page.methods(run_methods(RunFolder.open(folder).settings, metrics, about))
    page.save(folder / "report.html")


def subjects_of(metrics: dict[str, Any]) -> list[str]:
    """Of the glossary."""
    return ["models", "geography", *(name for name in ("forecast", "sofm") if name in metrics["sections"])]


def add_run(page: Page, folder: Path, metrics: dict[str, Any], about: dict[str, Any]) -> None:
    add_scores(page, metrics, about["classes"])
    if (side := scored_side(metrics)) and f"{side}_size" in metrics:
        page.heading(f"Where it errs on the {SIDES[side]} rows")
        add_errors(page, _held_out(folder, side), about["classes"])
    add_sections(page, folder, metrics)
    add_effects(page, folder, metrics)
    _add_learning(page, folder, about)
    add_predictions(page, folder, metrics, about["classes"])
    _add_record(page, metrics, about)


def add_scores(page: Page, metrics: dict[str, Any], classes: list[str]) -> None:
    page.heading("Scores")
    scores = score_table(metrics)
    others = "The first score and the interval are this model's. The rest is for comparison." * (
        "95% interval" in scores
    )
    page.table(scores, others or None, "scores")
    if metrics["threshold"] is not None:
        page.text(
            f"A row counts as positive ('{classes[1]}') once its probability reaches "
            f"{metrics['threshold']:.3f}, the threshold with the best F1 on the validation rows. That finds "
            "rare events at the cost of accuracy, so judge by ROC AUC."
        )


def add_sections(page: Page, folder: Path, metrics: dict[str, Any]) -> None:
    for section in pkgutil.iter_modules(sections.__path__):
        if section.name in metrics["sections"]:
            importlib.import_module(f"{sections.__name__}.{section.name}").add(page, folder)


def _add_learning(page: Page, folder: Path, about: dict[str, Any]) -> None:
    stages = [folder / "pilot"] if (folder / "pilot").is_dir() else []
    stages = stages or [folder / name for name in read_json(folder / "predictor.json")["models"]]
    curves = [pd.DataFrame(read_json(stage / "history.json")["epochs"]) for stage in stages]
    finer = " It trains on finer levels than it is validated on." if about["cuts"] else ""
    if len(curves[0]) > 1 and curves[0].shape[1] > 1:
        page.heading("How it learned")
        page.figure(
            charts.learning_curves(curves),
            "learning_curves",
            f"The training loss and any validation scores, epoch by epoch, with a line for each fit.{finer}",
        )


def _add_record(page: Page, metrics: dict[str, Any], about: dict[str, Any]) -> None:
    page.heading("Notes on the data and the run")
    left_out = (
        [f"Left out for giving the target away: {listing(metrics['left_out'])}."]
        if metrics["left_out"]
        else []
    )
    versions = ", ".join(f"{name} {number}" for name, number in metrics["versions"].items())
    where = f" on {metrics['device']}" if metrics.get("device") else ""
    cost = f"Training took {metrics['times']['train_seconds']:.1f} s{where}."
    page.notes(
        [*about["lines"], *left_out, f"{cost} All settings are in config.yaml.", f"Versions: {versions}."]
    )


def _held_out(folder: Path, side: str) -> pd.DataFrame:
    if side == "val" and (folder / "validation.csv").exists():
        return read_csv(folder / "validation.csv")
    return read_csv(folder / "predictions.csv").query("split == @side")


def add_errors(page: Page, rows: pd.DataFrame, classes: list[str]) -> None:
    if not classes:
        page.figure(
            charts.predicted_against_true(rows),
            "errors",
            "Predicted against true values. Points on the line are exactly right.",
        )
        caption = (
            "Residuals should scatter evenly around 0. The line is their mean in each tenth of the rows."
        )
        page.figure(charts.residuals(rows), "residuals", caption)
    elif len(classes) <= _MOST_CLASSES_DRAWN:
        page.figure(
            charts.confusion(rows, classes),
            "confusion",
            "How many rows of each true class were put in each predicted class. The diagonal is right.",
        )
    if classes and f"p_{classes[0]}" in rows:
        page.figure(
            charts.calibration(rows, classes),
            "calibration",
            "Calibration: honest probabilities lie on the line, give or take the grey band.",
        )
