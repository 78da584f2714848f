"""The question that a run's report asks, and its answer in plain words."""

from collections.abc import Mapping
from typing import Any

from urbanlab.core.wording import percent
from urbanlab.methods.evaluation.scores import in_a_sentence, lower_is_better
from urbanlab.reports.run_methods import horizon_of
from urbanlab.reports.scores import SIDES, of_buildings, predicts, rivals_of, scored_side
from urbanlab.tables.writing import cell_text

Entries = Mapping[str, Any]

_PLAIN = ("r2", "accuracy", "roc_auc")


def question(metrics: Entries, about: Entries) -> str:
    target, sections = about["target"], metrics["sections"]
    if "forecast" in sections:
        return f"What will {target} be in {horizon_of(metrics['forecast'])}?"
    if "sofm" in sections:
        return f"Which places of {about['name']} are alike?"
    if not predicts(metrics):
        return f"Can new places like those of {about['name']} be generated?"
    if "buildings" not in sections:
        return f"How well can {target} be predicted in {about['name']}?"
    if about["extra"].get("event", target == "venue"):
        return f"Which buildings are likely to hold {'a venue' if target == 'venue' else target}?"
    return f"How well can a building's {target} be predicted?"


def answer(metrics: Entries) -> str:
    """How good the model is, and whether a simple method would have done."""
    side, name, model = scored_side(metrics), metrics["judged_by"], f"the {metrics['model']} model"
    scores = metrics.get(side or "", {})
    if side is None or scores.get(name) is None:
        return f"T{model[1:]} is trained, and has no score, since nothing could be tested."
    size, buildings = metrics.get(f"{side}_size"), of_buildings(metrics)
    rows = f"{SIDES[side]} {'building' if buildings else 'row'}s"
    rows = f"{size['rows']:,} {rows}" if size else f"the {rows}"
    rows += " in regions that it had not seen" * bool(metrics.get("regions", {}).get("tested"))
    if "forecast" in metrics:
        error = f"{scores[name]:.1f}%" if name == "percentage_error" else cell_text(scores[name])
        ahead = f"Forecasts {horizon_of(metrics['forecast'])} ahead"
        said = f"{ahead} were off by {error} on average, when {model} was tried on past periods."
    elif name not in _PLAIN:
        done = (
            "sorts similar rows together on a grid" if "sofm" in metrics.get("sections", ()) else "is trained"
        )
        said = f"T{model[1:]} {done}. On {rows}, its {in_a_sentence(name)} is {cell_text(scores[name])}."
    else:
        said = f"On {rows}, {model} {_achievement(name, scores, buildings)}."
    return f"{said} {_against_rivals(metrics, side)}".strip()


def _achievement(name: str, scores: Entries, buildings: bool) -> str:
    score = scores[name]
    if name == "r2":
        share = f"accounts for {percent(score)} of the variation" if score > 0 else "explains nothing"
        return f"{share}, and is off by {cell_text(scores['mae'])} on average" if "mae" in scores else share
    if name == "accuracy":
        return f"puts {percent(score)} in the right {'level' if 'quadratic_kappa' in scores else 'class'}"
    pair = "a building with a venue above one without" if buildings else "a positive row above a negative"
    return f"ranks {pair} {percent(score)} of the time, where chance would give 50%"


def _against_rivals(metrics: Entries, side: str) -> str:
    """Set against the strongest simple method, by the model's own interval. That is no paired test."""
    name = metrics["judged_by"]
    sign = -1 if lower_is_better(name) else 1
    if not (rivals := {words: sign * score for words, score in rivals_of(metrics, side).items()}):
        return ""
    best = max(rivals, key=rivals.__getitem__)
    other = "guessing with no model" if best == "no model" else f"the best simple method ({best})"
    if rivals[best] >= sign * metrics[side][name]:
        return f"That is no better than {other}."
    ends = metrics.get(f"{side}_intervals", {}).get(name, [None])
    if None in ends:
        return f"That is better than {other}, but these rows give no margin of error."
    if rivals[best] >= min(sign * end for end in ends):
        return f"That is better than {other}, but by less than the margin of error."
    return f"That is better than {other}, by more than the margin of error."
