"""Many jobs, through Hydra's launchers. A job that fails costs none of the others."""

import gc
import logging
import traceback
from dataclasses import replace
from pathlib import Path

from urbanlab.cli import terminal
from urbanlab.cli.arguments import Command
from urbanlab.cli.job import run_job, with_inputs
from urbanlab.config.composer import Composer
from urbanlab.config.space import Space
from urbanlab.config.text import as_typed
from urbanlab.core.errors import UserError
from urbanlab.core.lazy import collect_garbage_seldom
from urbanlab.runs.fitting.ranks import is_writer
from urbanlab.runs.sweep import SweepFolder
from urbanlab.runs.sweeping.jobs import Job, Sweep


def run_sweep(command: Command, composer: Composer, space: Space, path: Path) -> int:
    """Return the exit status."""
    sweep = Sweep(composer, space, path, with_inputs, _run_one)
    try:
        best = sweep.run()
    except KeyboardInterrupt:
        if sweep.launcher.on_cluster:
            line = Command("compare", typed={"runs": str(path)}).line()
            raise KeyboardInterrupt(f"The jobs go on in the cluster. For their results: {line}") from None
        raise KeyboardInterrupt(f"To go on: {replace(command, output_dir=str(path)).line()}") from None
    folder = SweepFolder.open(path)
    if sweep.rehearsal:
        ran = len(folder.jobs) - len(folder.errors)
        terminal.say(f"fast_dev_run: {ran} of {len(folder.jobs)} jobs ran, and none is kept.")
        return int(bool(folder.errors))

    from urbanlab.cli.summary import show_sweep

    status = show_sweep(folder)
    if not best:
        return status
    typed = {
        key: text
        for key, text in command.typed.items()
        if key == "hydra.searchpath" or not key.lstrip("+").startswith("hydra")
    }
    flags = {flag: value for flag, value in command.flags.items() if flag != "--multirun"}
    chosen = {key: as_typed(text) for key, text in best.items()}
    terminal.say(
        f"\nThe best settings on validation rows:\n{Command(command.verb, flags, typed | chosen).line()}"
    )
    return 0


def _run_one(job: Job, folder: SweepFolder) -> None:
    if not logging.getLogger("urbanlab").handlers:  # a worker's own process
        collect_garbage_seldom()
        terminal.start_logging()
    failure = None
    try:
        with folder.same_inputs(job.name, job.settings):
            run_job(folder.verb, job.settings, folder.path / job.name, alone=False)
    except UserError as error:
        failure = str(error)
    except Exception as error:
        failure = f"{type(error).__name__}: {error}\n\n{traceback.format_exc()}"
    if is_writer():
        folder.record(job.name, failure)
    if failure:
        terminal.complain(f"{job.name} failed: {failure.splitlines()[0]}")
    gc.collect()
    gc.freeze()
