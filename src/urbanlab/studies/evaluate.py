"""How good is this finished run on new, labelled places?"""

import logging
from dataclasses import dataclass, replace
from functools import singledispatch
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json, write_json
from urbanlab.core.wording import counted
from urbanlab.data.forecasting.origins import Origins
from urbanlab.data.places import Places, Request
from urbanlab.methods.evaluation.scores import lower_is_better
from urbanlab.reports.methods import SIMULATED_DATA, software
from urbanlab.reports.model_methods import described
from urbanlab.reports.page import Page
from urbanlab.reports.predictions import add_predictions
from urbanlab.reports.run import add_errors, add_scores, add_sections, subjects_of
from urbanlab.reports.run_findings import answer
from urbanlab.reports.scores import headline
from urbanlab.reports.testing_methods import forecast_testing, interval_sentence
from urbanlab.runs.results.parts import part_scores, with_parts
from urbanlab.runs.results.predictions import predict_rows, with_truth
from urbanlab.runs.results.seen import were_seen
from urbanlab.runs.saved import SavedRun
from urbanlab.studies.forecast.later import score_later
from urbanlab.tables.dataset import SIMULATED, marked
from urbanlab.tables.writing import cell_text, read_csv, write_csv
from urbanlab.tasks import Supervised

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Evaluation:
    metrics: dict[str, Any]
    """As `metrics.json` holds them: `test` with its intervals, and the scores of no model and the rival."""
    predictions: pd.DataFrame
    places: Places
    notes: list[str]


def evaluate(saved: SavedRun, request: Request, target: str | None) -> Evaluation:
    """Score the rows that have a target, but for any that the run learned from."""
    if not isinstance(saved.task, Supervised):
        raise UserError(f"{saved.metrics['model']} predicts no target, so there is nothing to score.")
    places = saved.kind.labelled(request, saved.about, [fitted.transform for fitted in saved.models], target)
    return _evaluated(places, saved)


@singledispatch
def _evaluated(places: Places, saved: SavedRun) -> Evaluation:
    for line in places.dataset.describe():
        log.info(line)
    whole = _scored(saved, places)
    parts = {
        name: _scored(saved.parts[name], part) for name, part in places.parts().items() if name in saved.parts
    }
    frames = saved.predict_parts(places) | {name: part.predictions for name, part in parts.items()}
    metrics = whole.metrics | part_scores({name: part.metrics for name, part in parts.items()})
    return replace(whole, metrics=metrics, predictions=with_parts(whole.predictions, frames))


@_evaluated.register
def _(places: Origins, saved: SavedRun) -> Evaluation:
    return _evaluation(saved, places, *score_later(saved, places), [])


def _scored(saved: SavedRun, places: Places) -> Evaluation:
    task = saved.task
    assert isinstance(task, Supervised)
    dataset, every = places.dataset, np.arange(len(places.dataset))
    seen = were_seen(dataset, saved.models[0].transform.indicators, saved.run.path)
    tested = np.setdiff1d(dataset.usable, every[seen])
    if not len(tested):
        cause = "the run learned from every labelled row" if seen.any() else "no row has a target"
        raise UserError(f"{dataset.name}: {cause}, so there is no new place to score.")
    trained = read_csv(saved.run / "predictions.csv").query("split != 'unused'")
    trained = trained if len(saved.models) > 1 else trained.query("split != 'test'")
    ids = set(dataset.ids[tested])
    known = len(ids & set(trained["id"])) if saved.about["id_column"] else 0
    cautions = _cautions(int(seen.sum()), len(ids), known)
    for line in cautions:
        log.warning(line)

    predictions = with_truth(predict_rows(saved.models, places, every), dataset)
    predictions.insert(1, "split", np.select([np.isin(every, tested), seen], ["test", "train"], "unused"))
    guess = pd.DataFrame(task.guess(trained["target"]), index=tested)
    metrics = task.scores("test", predictions.iloc[tested])
    metrics["ids_in_training"] = known
    metrics["test_majority"] = task.point_scores(with_truth(guess, dataset))
    if rivals := saved.rivals():
        metrics["test_rival"] = task.point_scores(with_truth(predict_rows(rivals, places, tested), dataset))
        own, rival = (metrics[key].get(task.judged_by) for key in ("test", "test_rival"))
        if None not in (own, rival) and rival > own:
            cautions.append(f"On these places {places.rival} scores better than the model does.")
    return _evaluation(saved, places, metrics, predictions, cautions)


def _evaluation(
    saved: SavedRun, places: Places, scores: dict[str, Any], predictions: pd.DataFrame, cautions: list[str]
) -> Evaluation:
    dataset = places.dataset
    metrics = {name: saved.metrics[name] for name in ("judged_by", "model", "threshold")} | scores
    metrics |= {
        "rival": places.rival,
        "device": saved.device,
        "in_training": saved.metrics.get("test"),
        "source": SIMULATED if saved.metrics["source"] == SIMULATED else dataset.source,
        "notice": " ".join(filter(None, [saved.metrics["notice"], *cautions])) or None,
        "sections": [places.report_section] if places.report_section else [],
    }
    return Evaluation(
        metrics, marked(predictions, metrics["source"], metrics["notice"]), places, dataset.describe()
    )


def write_evaluation(result: Evaluation, saved: SavedRun, folder: Path) -> None:
    write_json(result.metrics | result.places.write_for_report(folder), folder / "metrics.json")
    write_csv(result.predictions, folder / "predictions.csv")
    result.places.write_companions(result.predictions, folder / "predictions.csv")
    metrics = read_json(folder / "metrics.json")
    about, classes = saved.about, saved.about["classes"]
    title = f"Does the model of {about['target']} hold up on {result.places.dataset.name}?"
    page = Page(title, answer(metrics), metrics["notice"], subjects_of(metrics))
    page.findings([_against_training(metrics), headline(metrics)])
    add_scores(page, metrics, classes)
    page.heading("Where it errs on the new rows")
    add_errors(page, result.predictions.query("split == 'test'"), classes)
    add_sections(page, folder, metrics)
    add_predictions(page, folder, metrics, classes)
    page.heading("Notes on the data")
    page.notes(result.notes)
    page.methods(_methods(result, saved, metrics))
    page.save(folder / "report.html")


def _against_training(metrics: dict[str, Any]) -> str:
    name = metrics["judged_by"]
    now, before = metrics["test"].get(name), (metrics["in_training"] or {}).get(name)
    if now is None or before is None:
        return ""
    verdict = (
        "as well as"
        if cell_text(now) == cell_text(before)
        else "better than"
        if (now < before) == lower_is_better(name)
        else "worse than"
    )
    return (
        f"It scores {verdict} on the test rows of its own run: {cell_text(now)} against {cell_text(before)}."
    )


def _methods(result: Evaluation, saved: SavedRun, metrics: dict[str, Any]) -> list[str | None]:
    about, fits, seen = saved.about, len(saved.models), int(result.predictions["split"].eq("train").sum())
    known = metrics.get("ids_in_training")
    rows = counted(metrics["test_size"]["rows"], "forecast" if "forecast" in metrics else "labelled row")
    return [
        SIMULATED_DATA if metrics["source"] == SIMULATED else None,
        f"A model of {about['target']} that had been trained on {about['name']} was scored, without "
        f"refitting, on {rows} of {result.places.dataset.name}.",
        f"The model was {described(saved.run.settings['model'], about)}.",
        f"Its predictions were the mean of its {fits} cross-validation fits." if fits > 1 else None,
        f"We did not score the {counted(seen, 'row')} that it had learned from." if seen else None,
        f"Of the places scored, {known:,} had an id that was in training." if known else None,
        *(forecast_testing(metrics) if "forecast" in metrics else []),
        interval_sentence(metrics),
        software(),
    ]


def _cautions(seen: int, places: int, known: int) -> list[str]:
    lines = {
        f"Not scored, because the run learned from them: {counted(seen, 'row')}.": seen,
        f"Of the {counted(places, 'place')} scored, {known:,} have an id that was in training. "
        "If they are the same places, this is no score for new ones.": known,
    }
    return [line for line, count in lines.items() if count]
