"""Fit this model to this data. How good is it, honestly?"""

from dataclasses import replace
from functools import singledispatch

from urbanlab.data.base import PlacesDataModule
from urbanlab.data.forecasting.origins import Origins
from urbanlab.data.places import Places
from urbanlab.reports.run import write_run_report
from urbanlab.runs.about import describe_data
from urbanlab.runs.catalogue import model_class
from urbanlab.runs.fitting.fit import check_job
from urbanlab.runs.fitting.ranks import is_writer
from urbanlab.runs.fitting.regions import fit_second_score
from urbanlab.runs.fitting.training import fit_splits, rehearse
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.job import Job
from urbanlab.runs.results.parts import PARTS
from urbanlab.runs.results.record import record_run
from urbanlab.runs.results.tracking import tracked
from urbanlab.studies.forecast.study import forecast


def train(data: PlacesDataModule, job: Job, folder: RunFolder, caveat: str | None = None) -> None:
    """Fit on each split, and write the run. A fit that the folder already holds is not repeated."""
    _study(data.places, data, job, folder, caveat)


@singledispatch
def _study(_: Places, data: PlacesDataModule, job: Job, folder: RunFolder, caveat: str | None) -> None:
    """A kind of places that is tested in another way registers its own."""
    kind = model_class(job.model)
    if not is_writer() and not kind.supports_ddp:
        return
    job = check_job(data, job)
    if is_writer():
        describe_data(data.places, data.splits, folder.path)
    rehearse(data, job)
    for name, places in data.places.parts().items():
        _train_part(PlacesDataModule(data.plan, places), job, folder, name, caveat)
    with tracked(folder) as tracker:
        fits = fit_splits(data, replace(job, tracker=tracker), folder.path, kind.predicts)
        if kind.predicts:
            fits = replace(fits, second=fit_second_score(data, job, folder.path))
        if is_writer():
            record_run(data, fits, job, folder.path, caveat)
            write_run_report(folder.path)


_study.register(Origins, forecast)


def _train_part(data: PlacesDataModule, job: Job, whole: RunFolder, name: str, caveat: str | None) -> None:
    folder = replace(whole, path=whole / PARTS / name)
    if not is_writer():
        train(data, job, folder, caveat)
    else:
        with RunFolder.claim(folder.path, folder.verb, folder.settings).working():
            train(data, job, folder, caveat)
