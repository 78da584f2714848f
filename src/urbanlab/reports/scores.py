"""A run's scores beside those of the simple methods, as a table and as a sentence."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from urbanlab.core.wording import joined
from urbanlab.methods.evaluation.scores import LABELS, RENAMED, label
from urbanlab.runs.results.parts import PARTS
from urbanlab.tables.writing import cell_text

SIDES = {"test": "test", "val": "validation", "train": "training"}


def scored_side(metrics: Mapping[str, Any]) -> str | None:
    return next((side for side in SIDES if side in metrics), None)


def predicts(metrics: Mapping[str, Any]) -> bool:
    """Whether the model predicts a target, as a map of types or a generator does not."""
    return metrics["judged_by"] in LABELS | RENAMED


def of_buildings(metrics: Mapping[str, Any]) -> bool:
    return "buildings" in metrics.get("sections", ())


def _rival(metrics: Mapping[str, Any]) -> str:
    return metrics.get("rival", "a linear model")


def _no_model(metrics: Mapping[str, Any], side: str) -> dict[str, Any]:
    """With no model, R² and kappa are a hair from 0, which reads better as 0.000."""
    scores = metrics.get(f"{side}_majority") or {}
    return scores | {
        name: round(scores[name], 3) + 0.0 for name in ("r2", "quadratic_kappa") if scores.get(name)
    }


def score_table(metrics: Mapping[str, Any]) -> pd.DataFrame:
    side = scored_side(metrics)
    if side is None:
        return pd.DataFrame()
    names = sorted(metrics[side], key=lambda name: name != metrics["judged_by"])
    table = pd.DataFrame({"Score": [label(name) for name in names]})
    table[SIDES[side].capitalize()] = pd.Series([metrics[side][name] for name in names], dtype=float)
    if intervals := metrics.get(f"{side}_intervals"):
        ends = (intervals.get(name, [None]) for name in names)
        table["95% interval"] = ["" if None in pair else " to ".join(map(cell_text, pair)) for pair in ends]
    for name, scores in metrics.get(f"{side}_baselines", {}).items():
        table[label(name)] = pd.Series(map(scores.get, names), dtype=float)
    if guess := _no_model(metrics, side):
        table["No model"] = pd.Series(map(guess.get, names), dtype=float)
    others = {
        f"{side}_rival": _rival(metrics).removeprefix("a ").capitalize(),
        "in_training": "On the run's own test rows",
    }
    for key, name in (others | _second_column(metrics)).items():
        if other := metrics.get(key):
            table[name] = pd.Series(map(other.get, names), dtype=float)
    return table


def rivals_of(metrics: Mapping[str, Any], side: str) -> dict[str, float]:
    """The score that the run is judged by, for each simple method that has it."""
    scores = {label(key).lower(): own for key, own in metrics.get(f"{side}_baselines", {}).items()}
    scores |= {_rival(metrics): metrics.get(f"{side}_rival", {}), "no model": _no_model(metrics, side)}
    name = metrics["judged_by"]
    return {words: own[name] for words, own in scores.items() if own.get(name) is not None}


def headline(metrics: Mapping[str, Any]) -> str:
    side, name = scored_side(metrics), metrics["judged_by"]
    opening = "" if side == "test" else "This run has no test rows and no test score. "
    if side is None or metrics[side].get(name) is None:
        return opening.strip()
    sentence = f"{opening}{label(name)} is {cell_text(metrics[side][name])} on "
    size = metrics.get(f"{side}_size")
    sentence += f"{size['rows']:,} {SIDES[side]} rows" if size else f"the {SIDES[side]} rows"
    rivals = [f"{cell_text(score)} with {words}" for words, score in rivals_of(metrics, side).items()]
    against = joined(rivals)
    sentence = f"{sentence}, against {against}." if against else f"{sentence}."
    kinds = {kind: own.get(side, {}).get(name) for kind, own in metrics.get(PARTS, {}).items()}
    if each := ", ".join(f"{kind} {score:.3f}" for kind, score in kinds.items() if score is not None):
        sentence += f" For each kind: {each}."
    if (held := metrics.get(f"{side}_coverage")) and held["reached"] is not None:
        sentence += f" The {held['asked']:.0%} intervals held {held['reached']:.1%} of the true values."
    return _with_both_questions(sentence, metrics)


def _second_column(metrics: Mapping[str, Any]) -> dict[str, str]:
    """The entry of `metrics.json` that has the second score, and its heading."""
    if "regions" not in metrics:
        return {}
    tested = metrics["regions"]["tested"]
    return {"test_places": "Among known places"} if tested else {"test_regions": "In new regions"}


def _with_both_questions(sentence: str, metrics: Mapping[str, Any]) -> str:
    """The sentence on the test score, with what it is a score of, and then the other score."""
    if not (regions := metrics.get("regions")):
        return sentence
    name, (side,) = metrics["judged_by"], _second_column(metrics)
    held = metrics["test_regions_size"]["places"]
    units = f"values of '{regions['column']}'" if regions["column"] else "blocks of the map"
    new = f"In whole new regions ({held:,} of {regions['count']:,} {units})"
    known = "For places among known ones"
    first, second = (new, known) if regions["tested"] else (known, new)
    if metrics.get(side, {}).get(name) is None:
        return f"{first}: {sentence}"
    ends = metrics[f"{side}_intervals"][name]
    interval = "" if None in ends else f" (95% interval {' to '.join(map(cell_text, ends))})"
    return f"{first}: {sentence} {second}: {cell_text(metrics[side][name])}{interval}."
