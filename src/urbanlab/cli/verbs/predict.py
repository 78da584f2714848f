import logging
from pathlib import Path

from urbanlab.core.errors import UserError
from urbanlab.core.settings import Settings
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.predictor import Predictor
from urbanlab.tables.writing import write_csv

log = logging.getLogger(__name__)


def run(settings: Settings, folder: RunFolder | None) -> None:
    output = folder / "predictions.csv" if folder else Path(str(settings["output"])).expanduser()
    if not folder and output.exists():
        raise UserError(f"{output} already exists. Give another output=, or remove it.")
    if output.suffix.lower() != ".csv":
        raise UserError(f"{output}: predictions are written as CSV, so the name must end in .csv.")
    if not settings["run"]:
        raise UserError("predict needs run=<a run folder>.")
    predictor = Predictor(Path(settings["run"]))
    if settings["rows"] is None:
        data = predictor.read(settings)
        frame = predictor.predict(data, settings["coverage"], settings["explain"])
        data.write_extras(frame, output)
    else:
        frame = predictor.draw(settings["rows"], settings["seed"])
    write_csv(frame, output)
    log.info(" ".join(filter(None, [f"Wrote {len(frame):,} rows to {output}.", predictor.metrics["notice"]])))
