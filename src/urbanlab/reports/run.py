"""A run's report, drawn from its folder alone."""

import importlib
import pkgutil
from pathlib import Path
from typing import Any

import pandas as pd

from urbanlab.core.files import read_json
from urbanlab.core.wording import counted, listing
from urbanlab.methods.evaluation.scores import label
from urbanlab.reports import sections
from urbanlab.reports.effects import add_effects
from urbanlab.reports.figures import run as charts
from urbanlab.reports.page import Page
from urbanlab.reports.predictions import add_predictions
from urbanlab.reports.questions import second_column, with_both_questions
from urbanlab.runs.results.parts import PARTS
from urbanlab.tables.writing import cell_text, read_csv

_SIDES = {"test": "test", "val": "validation", "train": "training"}
_MOST_CLASSES_DRAWN = 30


def scored_side(metrics: dict[str, Any]) -> str | None:
    return next((side for side in _SIDES if side in metrics), None)


def _rival(metrics: dict[str, Any]) -> str:
    return metrics.get("rival", "a linear model")


def _no_model(metrics: dict[str, Any], side: str) -> dict[str, Any]:
    """With no model, R² and kappa are a hair from 0, which reads better as 0.000."""
    scores = metrics.get(f"{side}_majority") or {}
    return scores | {
        name: round(scores[name], 3) + 0.0 for name in ("r2", "quadratic_kappa") if scores.get(name)
    }


def score_table(metrics: dict[str, Any]) -> pd.DataFrame:
    side = scored_side(metrics)
    if side is None:
        return pd.DataFrame()
    names = sorted(metrics[side], key=lambda name: name != metrics["judged_by"])
    table = pd.DataFrame({"Score": [label(name) for name in names]})
    table[_SIDES[side].capitalize()] = pd.Series([metrics[side][name] for name in names], dtype=float)
    if intervals := metrics.get(f"{side}_intervals"):
        ends = (intervals.get(name, [None]) for name in names)
        table["95% interval"] = ["" if None in pair else " to ".join(map(cell_text, pair)) for pair in ends]
    for name, scores in metrics.get(f"{side}_baselines", {}).items():
        table[label(name)] = pd.Series(map(scores.get, names), dtype=float)
    if guess := _no_model(metrics, side):
        table["Mean only" if "r2" in guess else "Majority class"] = pd.Series(
            map(guess.get, names), dtype=float
        )
    others = {
        f"{side}_rival": _rival(metrics).removeprefix("a ").capitalize(),
        "in_training": "On the run's own test rows",
    }
    for key, name in (others | second_column(metrics)).items():
        if other := metrics.get(key):
            table[name] = pd.Series(map(other.get, names), dtype=float)
    return table


def headline(metrics: dict[str, Any]) -> str:
    side, name = scored_side(metrics), metrics["judged_by"]
    opening = "" if side == "test" else "This run has no test rows and no test score. "
    if side is None or metrics[side].get(name) is None:
        return opening.strip()
    sentence = f"{opening}{label(name)} is {cell_text(metrics[side][name])} on "
    size = metrics.get(f"{side}_size")
    sentence += f"{size['rows']:,} {_SIDES[side]} rows" if size else f"the {_SIDES[side]} rows"
    scores = {f"with {label(key).lower()}": own for key, own in metrics.get(f"{side}_baselines", {}).items()}
    scores[f"with {_rival(metrics)}"] = metrics.get(f"{side}_rival", {})
    scores["with no model"] = _no_model(metrics, side)
    rivals = [f"{cell_text(own[name])} {words}" for words, own in scores.items() if own.get(name) is not None]
    against = " and ".join(filter(None, [", ".join(rivals[:-1]), *rivals[-1:]]))
    sentence = f"{sentence}, against {against}." if against else f"{sentence}."
    kinds = {kind: own.get(side, {}).get(name) for kind, own in metrics.get(PARTS, {}).items()}
    if each := ", ".join(f"{kind} {score:.3f}" for kind, score in kinds.items() if score is not None):
        sentence += f" For each kind: {each}."
    if (held := metrics.get(f"{side}_coverage")) and held["reached"] is not None:
        sentence += f" The {held['asked']:.0%} intervals held {held['reached']:.1%} of the true values."
    return with_both_questions(sentence, metrics)


def write_run_report(folder: Path) -> None:
    metrics, about = read_json(folder / "metrics.json"), read_json(folder / "data.json")
    page = Page(f"{metrics['model']} on {about['name']}", headline(metrics), metrics["notice"])
    add_run(page, folder, metrics, about)
    page.save(folder / "report.html")


def add_run(page: Page, folder: Path, metrics: dict[str, Any], about: dict[str, Any]) -> None:
    add_scores(page, metrics, about["classes"])
    if (side := scored_side(metrics)) and f"{side}_size" in metrics:
        page.heading(f"On the {_SIDES[side]} rows")
        add_errors(page, _held_out(folder, side), about["classes"])
    add_sections(page, folder, metrics)
    add_effects(page, folder, metrics)
    _add_learning(page, folder, about)
    add_predictions(page, folder, metrics, about["classes"])
    _add_record(page, metrics, about)


def add_scores(page: Page, metrics: dict[str, Any], classes: list[str]) -> None:
    if len(scores := score_table(metrics)):
        captions = {
            "95% interval": "Intervals come from resampling whole places, or whole regions or blocks.",
            "Last value": "Last value repeats each place's last known target.",
            "Drift": "Drift continues its own growth, and common growth the median growth of all places.",
            "Linear model": "The linear model is a ridge or logistic regression on the same features.",
            "Area alone": "Area alone is a ridge or logistic regression on the footprint's area.",
        }
        page.table(scores, " ".join(text for column, text in captions.items() if column in scores) or None)
    if metrics["threshold"] is not None:
        page.text(
            f"A prediction is {classes[1]} from a probability of {metrics['threshold']:.3f}, which gave "
            "the best F1 on the validation rows. That finds rare events at the cost of accuracy, so judge by "
            "ROC AUC."
        )


def add_sections(page: Page, folder: Path, metrics: dict[str, Any]) -> None:
    for section in pkgutil.iter_modules(sections.__path__):
        if section.name in metrics["sections"]:
            importlib.import_module(f"{sections.__name__}.{section.name}").add(page, folder)


def _add_learning(page: Page, folder: Path, about: dict[str, Any]) -> None:
    stages = [folder / "pilot"] if (folder / "pilot").is_dir() else []
    stages = stages or [folder / name for name in read_json(folder / "predictor.json")["models"]]
    curves = [pd.DataFrame(read_json(stage / "history.json")["epochs"]) for stage in stages]
    finer = " An ordinal head trains on finer steps than it is validated on." if about["cuts"] else ""
    if len(curves[0]) > 1 and curves[0].shape[1] > 1:
        page.heading("How it learned")
        page.figure(
            charts.learning_curves(curves),
            "learning_curves",
            f"Learning curves, with a line for each fit.{finer}",
        )


def _add_record(page: Page, metrics: dict[str, Any], about: dict[str, Any]) -> None:
    page.heading("What was run")
    left_out = (
        [f"Left out as the target in disguise: {listing(metrics['left_out'])}."]
        if metrics["left_out"]
        else []
    )
    versions = ", ".join(f"{name} {number}" for name, number in metrics["versions"].items())
    epochs, seconds = counted(metrics["epochs"], "epoch"), metrics["times"]["train_seconds"]
    where = f" on {metrics['device']}" if metrics.get("device") else ""
    cost = f"Seed {metrics['seed']}, {epochs} in {seconds:.1f} s{where}."
    page.notes(
        [*about["lines"], *left_out, f"{cost} All settings are in config.yaml.", f"Versions: {versions}."]
    )


def _held_out(folder: Path, side: str) -> pd.DataFrame:
    if side == "val" and (folder / "validation.csv").exists():
        return read_csv(folder / "validation.csv")
    return read_csv(folder / "predictions.csv").query("split == @side")


def add_errors(page: Page, rows: pd.DataFrame, classes: list[str]) -> None:
    if not classes:
        page.figure(charts.predicted_against_true(rows), "errors", "Predicted against true values.")
        caption = (
            "Residuals should scatter evenly around 0. The line is their mean in each tenth of the rows."
        )
        page.figure(charts.residuals(rows), "residuals", caption)
    elif len(classes) <= _MOST_CLASSES_DRAWN:
        page.figure(
            charts.confusion(rows, classes),
            "confusion",
            "Confusion matrix: rows counted, shaded by true class.",
        )
    if classes and f"p_{classes[0]}" in rows:
        page.figure(
            charts.calibration(rows, classes),
            "calibration",
            "Calibration: honest probabilities lie on the line, give or take the grey band.",
        )
