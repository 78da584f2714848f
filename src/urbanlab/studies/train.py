"""Fit this model to this data. How good is it, honestly?"""

from dataclasses import replace

from urbanlab.core.settings import Settings
from urbanlab.reports.run import write_run_report
from urbanlab.runs.catalogue import build_data, model_class
from urbanlab.runs.fitting.fit import Job
from urbanlab.runs.fitting.ranks import is_writer
from urbanlab.runs.fitting.training import describe_data, fit_splits
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.results.record import record_run
from urbanlab.runs.results.tracking import tracked


def train(settings: Settings, folder: RunFolder) -> None:
    """`settings` has the shape of `conf/train.yaml`. A fit that the folder already holds is not repeated."""
    if not is_writer() and not model_class(settings["model"]).shareable:
        return
    data = build_data(settings["data"], settings["split"])
    job = Job(settings["model"], settings["seed"], settings["trainer"])
    job.check(data)
    splits = data.splits()
    if is_writer():
        describe_data(data, folder.path)
    with tracked(folder) as logger:
        fits = fit_splits(data, splits, replace(job, logger=logger), folder.path)
        if is_writer():
            record_run(data, fits, job, folder.path, settings["caveat"])
            write_run_report(folder.path)
