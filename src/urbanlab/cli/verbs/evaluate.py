import logging
from pathlib import Path

from urbanlab.cli.examples import example_run
from urbanlab.cli.verbs.train import show
from urbanlab.core.errors import UserError
from urbanlab.core.settings import Settings
from urbanlab.data.places import Request
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.saved import SavedRun
from urbanlab.studies.evaluate import evaluate, write_evaluation
from urbanlab.tables.examples.panels import simulate_panel

__all__ = ["run", "show"]

log = logging.getLogger(__name__)


def run(settings: Settings, folder: RunFolder) -> None:
    path, source = settings["run"], settings["input"]
    if (path is None) != (source is None):
        raise UserError("evaluate needs both run=<a run folder> and input=<new places with their target>.")
    if path is None:
        log.info(
            "No run= is given, so this is an example: a model of the simulated counties, on their test rows."
        )
        path = example_run("logistic", folder)
        counties = simulate_panel("county", 5)
        assert counties.target
        source = counties.indicators.assign(
            **{counties.target.name: counties.target.labels, "county": counties.ids}
        )
    saved = SavedRun(RunFolder.open(Path(str(path)).expanduser()), settings["trust"]).to(settings["device"])
    result = evaluate(saved, Request.of(source, settings), settings["target"])
    log.info("Predicted on %s.", saved.device)
    write_evaluation(result, saved, folder.path)
