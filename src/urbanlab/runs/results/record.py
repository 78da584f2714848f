"""The files of a finished run: predictions, scores, and what prediction will need."""

import importlib
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.core.files import read_json, write_json
from urbanlab.data.base import PlacesDataModule
from urbanlab.data.places import Places
from urbanlab.runs.about import split_hash
from urbanlab.runs.catalogue import model_class
from urbanlab.runs.fitted import MODEL_FILES
from urbanlab.runs.fitting.rival import fit_rival
from urbanlab.runs.fitting.training import Fits
from urbanlab.runs.job import Job
from urbanlab.runs.results import predictions as tables
from urbanlab.runs.results.baselines import future_baselines
from urbanlab.runs.results.design import design_of
from urbanlab.runs.results.explain import write_explanations
from urbanlab.runs.results.geography import both_scores, write_map
from urbanlab.runs.results.parts import part_folders, part_scores, with_parts
from urbanlab.runs.results.seen import save_seen
from urbanlab.tables.splits import leak_shares
from urbanlab.tables.writing import read_csv, write_csv
from urbanlab.tasks import Supervised

_PACKAGES = ("urbanlab", "torch", "lightning", "torchmetrics", "numpy", "pandas")


def record_run(
    data: PlacesDataModule, fits: Fits, job: Job, folder: Path, caveat: str | None = None
) -> dict[str, Any]:
    """Write all but the report, and return the metrics. `caveat` says what is optimistic about a preset."""
    places, dataset, first = data.places, data.dataset, fits.models[0]
    predictions = tables.predict_splits(fits.models, places, fits.splits)
    sides = {side: predictions[predictions["split"] == side] for side in ("test", "val")}
    if fits.validated and sides["val"].empty:
        sides["val"] = tables.predict_side(fits.validated, places, "val")
        write_csv(dataset.marked(sides["val"]), folder / "validation.csv")
    sides = {side: rows for side, rows in sides.items() if len(rows)}

    parts = part_folders(folder)
    predictions = with_parts(
        predictions, {n: read_csv(path / "predictions.csv") for n, path in parts.items()}
    )
    models = [fitted.folder.relative_to(folder).as_posix() for fitted in fits.models]
    write_json({"models": models}, folder / "predictor.json")
    write_csv(dataset.marked(predictions), folder / "predictions.csv")
    places.write_companions(predictions, folder / "predictions.csv")
    if first.predictor.explains:
        write_explanations([fits.pilot] if fits.pilot else fits.pairs, places, folder)

    scores = _scores(places, fits, sides) | places.write_for_report(folder)
    scores |= part_scores({name: read_json(path / "metrics.json") for name, path in parts.items()})
    if isinstance(first.task, Supervised):
        scores |= _rival_scores(places, fits, first.task) | {"effect_unit": first.task.response_unit}
        if data.plan.kind == "future":
            scores |= future_baselines(first.task, dataset, fits.splits[0])
        learned = np.unique(
            np.concatenate([rows for split in fits.splits for rows in (split.train, split.val)])
        )
        save_seen(dataset, learned, first.transform.indicators, folder)
        scores |= both_scores(places, fits, scores, folder) | write_map(
            dataset, predictions, job.seed, folder
        )
    if section := model_class(job.model).report_section:
        extras = importlib.import_module(f"urbanlab.runs.extras.{section}")
        first.predictor.safely(lambda: extras.write(first, places, fits.splits[0].train, folder))
        for side in sides or ["train"]:
            scores[side] = scores.get(side, {}) | _mean_over_fits(extras.scores, places, fits, side)

    leak = leak_shares(dataset, fits.splits[0])
    notices = [dataset.notice, caveat, _leak_sentence(leak, places) if data.plan.kind == "paper" else None]
    metrics = {side: entries for side, entries in scores.items() if entries} | {
        "judged_by": first.task.judged_by,
        **facts_of_run(places, fits, job, notices),
        "leak": leak,
        "left_out": list(dataset.indicators.columns.difference(first.transform.indicators)),
        "sections": [
            name for name in (section, places.report_section, "residuals" in scores and "place") if name
        ],
    }
    write_json(metrics, folder / "metrics.json")
    return metrics


def facts_of_run(places: Places, fits: Fits, job: Job, notices: list[str | None]) -> dict[str, Any]:
    """The entries of `metrics.json` that say what was run, on what, and at what cost."""
    return {
        "model": job.name,
        "rival": places.rival,
        "seed": job.seed,
        "source": places.dataset.source,
        "notice": " ".join(filter(None, notices)) or None,
        "threshold": tables.threshold_of(fits.models),
        "data_hash": places.dataset.digest,
        "split_hash": split_hash(fits.splits),
        "design": design_of(places, fits),
        **_costs(fits),
        "versions": {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES},
    }


def _scores(places: Places, fits: Fits, sides: dict[str, pd.DataFrame]) -> dict[str, Any]:
    task = fits.models[0].task
    scores: dict[str, Any] = {}
    for side, rows in sides.items():
        scores |= task.scores(side, rows)
    if isinstance(task, Supervised) and "test" in sides:
        scores["test_majority"] = task.point_scores(tables.no_model(task, places.dataset, fits.splits))
    return scores


def _rival_scores(places: Places, fits: Fits, task: Supervised) -> dict[str, Any]:
    """Fit a linear model beside each fit, and score it on the rows that the run's first line speaks of."""
    pilot = fits.pilot and fit_rival(fits.pilot[1], places, fits.pilot[0])
    rivals = [(split, fit_rival(fitted, places, split, pilot)) for split, fitted in fits.pairs]
    side = "test" if len(fits.splits[0].test) else "val"
    rivals = [(fits.pilot[0], pilot)] if fits.pilot and pilot else rivals
    if not len(getattr(rivals[0][0], side)):
        return {}
    return {f"{side}_rival": task.point_scores(tables.predict_side(rivals, places, side))}


def _mean_over_fits(score: Any, places: Places, fits: Fits, side: str) -> dict[str, float]:
    own = [
        score(fitted, places, split.train, rows)
        for split, fitted in fits.pairs
        if len(rows := getattr(split, side))
    ]
    return pd.DataFrame(own).mean().to_dict()


def _costs(fits: Fits) -> dict[str, Any]:
    stages = [*([fits.pilot[1]] if fits.pilot else []), *fits.models]
    histories, last = [fitted.history for fitted in stages], fits.models[-1]
    resumed = (
        len(history["epochs"]) if fitted.reused else history["resumed_from_epoch"]
        for fitted, history in zip(stages, histories, strict=True)
    )
    files = [path for name in MODEL_FILES if (path := last.folder / name).exists()]
    return {
        # A fit of format 1 does not say.
        "device": ", ".join(dict.fromkeys(each["device"] for each in histories if "device" in each)) or None,
        "devices": histories[-1]["devices"],
        "rows_per_epoch": histories[-1]["rows_per_epoch"],
        "epochs": len(histories[-1]["epochs"]),
        "resumed_from_epoch": sum(resumed),
        "parameters": last.predictor.parameters,
        "size_mb": sum(path.stat().st_size for path in files) / 1e6,
        "times": {"train_seconds": sum(history["seconds"] for history in histories), "fits": len(stages)},
    }


def _leak_sentence(leak: dict[str, float], places: Places) -> str:
    words = {"place": f"their {places.unit}", "twin": "their mirror twin"}
    shares = [f"{share:.1%} have {words[name]}" for name, share in leak.items()]
    return f"The published split can leak: of its test rows, {' and '.join(shares)} in training."
