"""Sending a run to Weights & Biases, only where the user chose that logger."""

import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from urbanlab.core.files import read_json, write_text
from urbanlab.core.settings import flattened
from urbanlab.core.shell import command_line
from urbanlab.runs.fitting.ranks import is_writer
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.sweep import SWEEP
from urbanlab.tables.writing import read_csv

log = logging.getLogger(__name__)

_ROW_FILES = ("predictions", "generated")


@contextmanager
def tracked(folder: RunFolder) -> Iterator[Any]:
    """Yield a W&B run or None. When the block succeeds, the folder's results are logged too."""
    if folder.settings["logger"].get("name") != "wandb" or not is_writer():
        yield None
        return
    run, status = _start(folder), 1
    try:
        yield run
        _log_results(run, folder.path, folder.settings["logger"]["upload_rows"])
        status = 0
    finally:
        sync = command_line(["wandb", "sync", str(Path(run.dir).parent)])
        log.info(
            f"W&B logged offline. To upload, log in and run: {sync}" if run.offline else f"W&B: {run.url}"
        )
        # Without this, a sweep's jobs would merge into one run.
        run.finish(exit_code=status)


def _start(folder: RunFolder) -> Any:
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    os.environ.setdefault("WANDB_SILENT", "true")
    os.environ.setdefault("WANDB_INIT_TIMEOUT", "20")
    root = folder.path.resolve().parent
    in_sweep = (root / SWEEP).exists()
    if in_sweep:
        # An agent's run id is for one job, and a sweep has several.
        for name in ("WANDB_RUN_ID", "WANDB_SWEEP_ID"):
            os.environ.pop(name, None)
    import wandb

    if not (folder / "wandb-id").exists():
        write_text(os.environ.get("WANDB_RUN_ID") or secrets.token_hex(6), folder / "wandb-id")
    options = folder.settings["logger"]
    arguments: dict[str, Any] = {
        "id": (folder / "wandb-id").read_text("utf-8"),
        "name": folder.path.resolve().name,
        "group": options["group"] or (root.name if in_sweep else None),
        "project": options["project"],
        "entity": options["entity"],
        "job_type": folder.verb,
        "config": flattened(folder.settings),
        "dir": folder.path,
        # The console names places and columns, and git's state is none of this run's business.
        "settings": wandb.Settings(console="off", disable_git=True, save_code=False),
    }
    if not options["offline"] and os.environ.get("WANDB_MODE", "online") == "online":
        try:
            if wandb.login(prompt=False, verify=False):
                return wandb.init(**arguments, resume="allow")
            reason = "you are not logged in. `wandb login` does that"
        except wandb.Error as error:
            reason = str(error).strip().partition("\n")[0].rstrip(".")
        log.warning("W&B cannot log online: %s.", reason)
        wandb.teardown()
    return wandb.init(**arguments, mode="offline")


def _log_results(run: Any, folder: Path, upload_rows: bool) -> None:
    import wandb

    metrics = read_json(folder / "metrics.json")
    run.log(
        {
            name.replace(".", "/"): value
            for name, value in flattened(metrics).items()
            if not isinstance(value, list)
        }
    )
    run.log(
        {
            f"figures/{path.stem}": wandb.Html(path.read_text("utf-8"), data_is_not_path=True)
            for path in folder.glob("*.svg")
        }
    )
    for name in _ROW_FILES if upload_rows else ():
        if (folder / f"{name}.csv").exists():
            run.log(
                {name: wandb.Table(dataframe=read_csv(folder / f"{name}.csv").head(wandb.Table.MAX_ROWS))}
            )
