"""The files of a finished run: predictions, scores, and what prediction will need."""

import hashlib
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.core.files import write_json
from urbanlab.data.base import PlacesDataModule
from urbanlab.methods.evaluation.calibration import best_threshold
from urbanlab.methods.evaluation.intervals import scored
from urbanlab.methods.evaluation.scores import codes_of, point_scores
from urbanlab.runs.fitted import WEIGHTS
from urbanlab.runs.fitting.fit import Job
from urbanlab.runs.fitting.training import Fits
from urbanlab.runs.results import predictions as tables
from urbanlab.runs.results.explain import can_explain, importance
from urbanlab.tables.splits import leak_shares
from urbanlab.tables.writing import write_csv

_PACKAGES = ("urbanlab", "torch", "lightning", "torchmetrics", "numpy", "pandas")


def record_run(
    data: PlacesDataModule, fits: Fits, job: Job, folder: Path, caveat: str | None = None
) -> dict[str, Any]:
    """Write all but the report, and return the metrics. `caveat` says what is optimistic about a preset."""
    dataset, model = data.dataset, fits.models[0].model
    classes = list(model.spec.classes)
    predictions = tables.predict_splits(fits.models, data, fits.splits)
    sides = {
        "test": predictions[predictions["split"] == "test"],
        "val": predictions[predictions["split"] == "val"],
    }
    if fits.validated and sides["val"].empty:
        held_out = [tables.predict_rows([fitted], data, split.val) for split, fitted in fits.validated]
        sides["val"] = tables.with_truth(pd.concat(held_out), dataset)

    threshold = None
    if data.detects and model.output == "classes" and len(val := sides["val"]):
        threshold = best_threshold(
            val[f"p_{classes[1]}"].to_numpy(), (val["target"] == classes[1]).to_numpy()
        )
    predictions = tables.at_threshold(predictions, classes, threshold)
    sides = {side: tables.at_threshold(rows, classes, threshold) for side, rows in sides.items() if len(rows)}
    unseen = sides.get("val", sides.get("test") if len(fits.splits) > 1 else None)
    chances: Any = (
        tables.chances_of_truth(unseen, classes) if unseen is not None and model.output == "classes" else []
    )
    models = [fitted.folder.relative_to(folder).as_posix() for fitted in fits.models]
    truth = codes_of(unseen["target"], classes) if unseen is not None and len(chances) else []
    held_out_rows = {"held_out_chances": chances, "held_out_classes": truth}
    write_json({"models": models, "threshold": threshold, **held_out_rows}, folder / "predictor.json")

    write_csv(dataset.marked(predictions), folder / "predictions.csv")
    if fits.pilot:
        write_csv(dataset.marked(sides["val"]), folder / "validation.csv")
    if can_explain(model):
        rows = [
            next(side for side in (split.val, split.test, split.train) if len(side)) for split in fits.splits
        ]
        write_csv(dataset.marked(importance(fits.models, data, rows)), folder / "importance.csv")
    data.write_extras(predictions, folder / "predictions.csv")
    fits.models[0].prepare(data)
    model.write_extras(data, fits.splits[0].train, folder)

    leak = leak_shares(dataset, fits.splits[0])
    notices = [
        dataset.notice,
        caveat,
        _leak_sentence(leak, data.detects) if data.plan and data.plan.kind == "paper" else None,
    ]
    default_score = "roc_auc" if data.detects else "accuracy" if classes else "r2"
    metrics = _scores(data, fits, sides) | {
        "judged_by": model.judged_by or default_score,
        "model": job.model["name"],
        "seed": job.seed,
        "source": dataset.source,
        "notice": " ".join(filter(None, notices)) or None,
        "leak": leak,
        "threshold": threshold,
        "left_out": list(dataset.indicators.columns.difference(fits.models[0].transform.indicators)),
        "data_hash": dataset.digest,
        "split_hash": _split_hash(fits),
        "sections": [name for name in (model.report_section, data.report_section) if name],
        **_costs(fits),
        "versions": {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES},
    }
    write_json(metrics, folder / "metrics.json")
    return metrics


def _scores(data: PlacesDataModule, fits: Fits, sides: dict[str, pd.DataFrame]) -> dict[str, Any]:
    model = fits.models[0].model
    task = list(model.spec.classes), model.spec.ordered
    scores: dict[str, Any] = {}
    if model.output in {"classes", "number"}:
        for side, rows in sides.items():
            scores |= scored(side, rows, *task)
        if "test" in sides:
            scores["test_majority"] = point_scores(tables.majority_guess(data.dataset, fits.splits), *task)
    for side in sides or ["train"]:
        own = []
        for split, fitted in zip(fits.splits, fits.models, strict=True):
            if len(rows := getattr(split, side)):
                fitted.prepare(data)
                own.append(fitted.model.own_scores(data, split.train, rows))
        if any(own):
            scores[side] = scores.get(side, {}) | pd.DataFrame(own).mean().to_dict()
    return scores


def _costs(fits: Fits) -> dict[str, Any]:
    stages = [*([fits.pilot[1]] if fits.pilot else []), *fits.models]
    histories, last = [fitted.history for fitted in stages], fits.models[-1]
    resumed = (
        len(history["epochs"]) if fitted.reused else history["resumed_from_epoch"]
        for fitted, history in zip(stages, histories, strict=True)
    )
    return {
        "devices": histories[-1]["devices"],
        "rows_per_epoch": histories[-1]["rows_per_epoch"],
        "epochs": len(histories[-1]["epochs"]),
        "resumed_from_epoch": sum(resumed),
        "parameters": sum(parameter.numel() for parameter in last.model.parameters()),
        "size_mb": (last.folder / WEIGHTS).stat().st_size / 1e6,
        "times": {"train_seconds": sum(history["seconds"] for history in histories), "fits": len(stages)},
    }


def _split_hash(fits: Fits) -> str:
    sides = [
        np.sort(rows).astype(np.int64)
        for split in fits.splits
        for rows in (split.train, split.val, split.test)
    ]
    return hashlib.sha256(b"|".join(rows.tobytes() for rows in sides)).hexdigest()


def _leak_sentence(leak: dict[str, float], on_map: bool) -> str:
    words = {"place": "their block" if on_map else "their place", "twin": "their mirror twin"}
    shares = [f"{share:.1%} have {words[name]}" for name, share in leak.items()]
    return f"The published split can leak: of its test rows, {' and '.join(shares)} in training."
