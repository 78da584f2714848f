"""Fit a model at rolling origins, weigh it against the simple methods, and forecast from the last period."""

import logging
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.files import write_json
from urbanlab.core.wording import counted
from urbanlab.data.base import PlacesDataModule
from urbanlab.data.forecasting.origins import BLEND, Origins
from urbanlab.data.forecasting.reading import PANEL
from urbanlab.data.forecasting.stages import Stage
from urbanlab.methods.forecasting.blend import MODEL, Blend, backtest
from urbanlab.models.adversarial import AdversarialModel
from urbanlab.reports.run import write_run_report
from urbanlab.runs.about import describe_data
from urbanlab.runs.catalogue import model_class
from urbanlab.runs.fitted import Fitted
from urbanlab.runs.fitting.additions import further_arguments
from urbanlab.runs.fitting.fit import check_job, fit_split
from urbanlab.runs.fitting.ranks import is_writer
from urbanlab.runs.fitting.rival import fit_rival
from urbanlab.runs.fitting.training import Fits, rehearse
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.job import Job
from urbanlab.runs.results.explain import write_explanations
from urbanlab.runs.results.geography import write_bare_map
from urbanlab.runs.results.record import facts_of_run
from urbanlab.runs.results.tracking import tracked
from urbanlab.studies.forecast.scores import COVERAGE, forecast_table, scores_of, summary_of
from urbanlab.tables.splits import Split
from urbanlab.tables.writing import write_csv

log = logging.getLogger(__name__)

# Forecasts without the model from this many earlier years calibrate the first intervals.
_EARLIER_YEARS = 8
_EFFECT_UNIT = "forecast growth, in a place's usual departures"


def forecast(
    places: Origins, data: PlacesDataModule, job: Job, folder: RunFolder, caveat: str | None
) -> None:
    """Fit each stage, and write the run. A fit that the folder already holds is not repeated."""
    kind = model_class(job.model)
    if issubclass(kind, AdversarialModel) or not kind.predicts:
        raise UserError(f"model={job.name} predicts no number, so it cannot forecast with data.horizon.")
    if not is_writer() and not kind.supports_ddp:
        return
    job = check_job(data, job)
    stages = places.stages(data.plan)
    if not further_arguments(job, None)["callbacks"]:
        stages = [replace(stage, split=_without_validation(stage.split)) for stage in stages]
    if is_writer():
        describe_data(places, data.splits, folder.path)
    rehearse(data, job)
    with tracked(folder) as tracker:
        job = replace(job, tracker=tracker)
        models = [fit_split(data.on(stage.split), job, folder / stage.name) for stage in stages]
        if is_writer():
            _record(data, places, list(zip(stages, models, strict=True)), job, folder.path, caveat)
            write_run_report(folder.path)


def _without_validation(split: Split) -> Split:
    """Later origins validate a forecast. Only a callback needs validation places."""
    return replace(split, train=np.union1d(split.train, split.val), val=split.val[:0])


def _record(
    data: PlacesDataModule,
    places: Origins,
    fits: list[tuple[Stage, Fitted]],
    job: Job,
    folder: Path,
    caveat: str | None,
) -> None:
    dataset, (final, model) = places.dataset, fits[-1]
    rivals = [(stage, fit_rival(fitted, places, stage.split)) for stage, fitted in fits]
    said, blend, outputs = _backtest(places, fits)
    linear, linear_blend, _ = _backtest(places, rivals)
    places.blend = blend
    table = forecast_table(places, said.assign(linear=linear["prediction"]))
    table = table.assign(split=_sides(places, fits)).dropna(subset=["target", "prediction"])
    scores = scores_of(table)
    if "test" not in scores and data.plan.kind != "all":
        log.warning(untested := _why_untested(places))
        caveat = " ".join(filter(None, [caveat, untested]))

    last = places.outlook.groupby("place").tail(1).index.to_numpy()
    raw = pd.DataFrame({"prediction": model.outputs(places, last)}, index=last)
    ahead = forecast_table(places, places.in_users_units(raw).join(places.ranges(raw, COVERAGE)))
    ahead = ahead.set_index("id").reindex(pd.unique(places.panel.ids)).dropna(subset="time").reset_index()
    write_csv(dataset.marked(ahead.drop(columns=["split", "target"])), folder / "forecasts.csv")
    write_csv(dataset.marked(table.drop(columns="linear")), folder / "predictions.csv")
    write_json(asdict(blend) | {"rival": linear_blend.weights}, folder / BLEND)
    write_json({"models": [final.name]}, folder / "predictor.json")
    places.history.save(folder / PANEL)
    places.write_for_report(folder)
    write_bare_map(places.panel, folder)
    if model.predictor.explains:
        # The last fit that has outcomes it did not learn from.
        stage, fitted = fits[max(len(fits) - 2, 0)]
        write_explanations([(replace(stage.split, val=stage.split.test), fitted)], places, folder)

    every = Fits(data.splits, [fitted for _, fitted in fits])
    metrics = scores | facts_of_run(places, every, job, [dataset.notice, caveat])
    metrics |= {
        "left_out": places.target_leakage(final.split.train),
        "sections": [places.report_section],
        "effect_unit": _EFFECT_UNIT,
        "forecast": summary_of(places, table, outputs),
    }
    write_json(metrics, folder / "metrics.json")
    until = places.history.timeline.label(places.last + places.horizon)
    count = counted(ahead["prediction"].count(), "place")
    log.info(f"Forecasts to {until} for {count}: {folder / 'forecasts.csv'}")


def _backtest(places: Origins, fits: list[tuple[Stage, Fitted]]) -> tuple[pd.DataFrame, Blend, np.ndarray]:
    """The forecasts from each origin, the last blend, and each row's output from a fit that precedes it."""
    steps, season = places.outlook["step"].to_numpy(), places.history.timeline.season
    outputs = np.full(len(steps), np.nan)
    for stage, fitted in fits:
        rows = np.flatnonzero(np.isin(steps, stage.origins))
        outputs[rows] = fitted.outputs(places, rows)
    earliest = fits[0][0].origins[0] - places.horizon - _EARLIER_YEARS * min(season, 4)
    origins = np.unique(steps[steps >= earliest])
    outlook = places.outlook.assign(**{MODEL: outputs})
    return *backtest(outlook, origins, places.horizon, season, COVERAGE), outputs


def _sides(places: Origins, fits: list[tuple[Stage, Fitted]]) -> pd.Series:
    """A backtest's forecast validates if its outcome was known at the first tested origin."""
    tested = [step for stage, _ in fits if stage.tested for step in stage.origins]
    steps = places.outlook["step"]
    validates = (steps >= fits[0][0].origins[0]) & (
        steps + places.horizon <= min(tested, default=places.last)
    )
    return pd.Series(np.select([steps.isin(tested), validates], ["test", "val"], "unused"))


def _why_untested(places: Origins) -> str:
    return (
        f"The forecasts are untested: that takes {2 * places.horizon + 1} periods with enough values for "
        f"data.horizon={places.horizon}, and {places.dataset.name} has {places.last + 1}."
    )
