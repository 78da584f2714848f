"""The entry point. Until a job starts, nothing heavy is imported, so help and mistakes answer at once."""

import atexit
import gc
import sys
from collections.abc import Sequence
from importlib.metadata import version
from io import TextIOWrapper
from pathlib import Path

import yaml

from urbanlab.cli import terminal
from urbanlab.cli.arguments import VERBS, Command, parse
from urbanlab.cli.compose import compose_job, preset_sweep
from urbanlab.cli.job import run_job
from urbanlab.cli.usage import overview, verb_help
from urbanlab.core.errors import UserError, unknown
from urbanlab.runs.folder import RunFolder, new_path

INTERRUPTED = 130


def main(verb: str | None = None) -> None:
    # Importing torch makes millions of lasting objects. Looking for garbage among them costs over a second.
    gc.set_threshold(200_000, 20, 100)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(run([*([verb] if verb else []), *sys.argv[1:]]))


def run(words: Sequence[str]) -> int:
    terminal.start_logging()
    if words[1:] and words[0] in {"-m", "--multirun"}:
        words = [*words[1:], words[0]]
    try:
        if not words or words[0] in {"-h", "--help", "help"}:
            terminal.say(overview())
        elif words[0] == "--version":
            terminal.say(version("urbanlab"))
        elif words[0] not in VERBS:
            raise unknown("verb", words[0], VERBS)
        else:
            return _run_command(parse(words[0], words[1:]))
    except UserError as error:
        terminal.complain(f"Error: {error}")
        return 1
    except KeyboardInterrupt as interrupt:
        terminal.complain(f"Stopped. {interrupt}")
        return INTERRUPTED
    return 0


def _run_command(command: Command) -> int:
    if command.help:
        terminal.say(verb_help(command))
    elif command.show_config:
        terminal.say(yaml.safe_dump(compose_job(command), sort_keys=False, allow_unicode=True))
    elif command.resume:
        folder = RunFolder.open(Path(command.resume))
        if folder.verb not in VERBS:
            raise unknown("verb", folder.verb, VERBS, where=command.resume)
        run_job(folder.verb, folder.settings, folder.path)
    else:
        command = preset_sweep(command)
        path = Path(command.output_dir).expanduser() if command.output_dir else new_path(command.verb)
        if command.multirun:
            from urbanlab.cli.sweep import run_sweep

            return run_sweep(command, path)
        run_job(command.verb, compose_job(command), path)
    return 0
