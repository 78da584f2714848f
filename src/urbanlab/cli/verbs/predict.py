import logging
from pathlib import Path

from urbanlab.cli.examples import example_run
from urbanlab.core.errors import UserError
from urbanlab.core.files import write_json
from urbanlab.core.settings import Settings
from urbanlab.core.wording import counted
from urbanlab.data.places import Request
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.saved import SavedRun
from urbanlab.tables.writing import write_csv

log = logging.getLogger(__name__)


def run(settings: Settings, folder: RunFolder | None) -> None:
    output = folder / "predictions.csv" if folder else Path(str(settings["output"])).expanduser()
    if not folder:
        _check_free(output)
    if output.suffix.lower() != ".csv":
        raise UserError(f"{output}: predictions are written as CSV, so the name must end in .csv.")
    saved = SavedRun(RunFolder.open(_run_path(settings, folder)), settings["trust"]).to(settings["device"])
    for suffix in () if folder else saved.kind.companions:
        _check_free(output.with_suffix(suffix))
    if settings["rows"] is None:
        places = saved.read(Request.of(settings["input"], settings))
        frame = saved.predict(places, settings["coverage"], settings["explain"])
        places.write_companions(frame, output)
    else:
        frame = saved.draw(settings["rows"], settings["seed"])
    write_csv(frame, output)
    if folder:
        write_json({"rows": len(frame), "device": saved.device}, folder / "metrics.json")
    log.info("Predicted on %s.", saved.device)
    log.info(f"Wrote {counted(len(frame), 'row')} to {output}. {saved.metrics['notice'] or ''}".strip())


def _check_free(path: Path) -> None:
    if path.exists():
        raise UserError(f"{path} already exists. Give another output=, or remove it.")


def _run_path(settings: Settings, folder: RunFolder | None) -> Path:
    if settings["run"]:
        return Path(str(settings["run"]))
    if not folder or settings["input"] or settings["rows"]:
        raise UserError("predict needs run=<a run folder>.")
    log.info("No run= is given, so this is an example: a model of the simulated counties.")
    return example_run("logistic", folder)
