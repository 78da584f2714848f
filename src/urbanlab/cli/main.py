"""The entry point. Until a job starts, nothing heavy is imported, so help and mistakes answer at once."""

import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from hydra.core.utils import env_override

from urbanlab.cli import completion, terminal, usage
from urbanlab.cli.arguments import VERBS, Command, parse
from urbanlab.cli.job import run_job
from urbanlab.cli.sweep import run_sweep
from urbanlab.config.space import Space
from urbanlab.core.errors import UserError, unknown
from urbanlab.core.lazy import collect_garbage_seldom
from urbanlab.runs.folder import RunFolder, new_path
from urbanlab.runs.trust import check_trusted

INTERRUPTED = 130


def main(verb: str | None = None) -> None:
    collect_garbage_seldom()
    sys.exit(run([*([verb] if verb else []), *sys.argv[1:]]))


def run(words: Sequence[str]) -> int:
    terminal.start_logging()
    # The user's own modules can be imported, and cannot hide installed ones.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    verb = next((word for word in words if word in VERBS), None)
    try:
        if {"-sc", "--shell-completion"} & set(words):
            completion.answer(words[-1])
        elif not words or words[0] == "help" or (not verb and words[0] in {"-h", "--help"}):
            terminal.say(usage.overview())
        elif words[0] == "--version":
            terminal.say(version("urbanlab"))
        elif not verb:
            raise unknown("verb", words[0], VERBS)
        else:
            return _run_command(parse(verb, [*words[: words.index(verb)], *words[words.index(verb) + 1 :]]))
    except UserError as error:
        terminal.complain(f"Error: {error}")
        return 1
    except KeyboardInterrupt as interrupt:
        terminal.complain(f"Stopped. {interrupt}")
        return INTERRUPTED
    return 0


def _run_command(command: Command) -> int:
    asked = command.flags.keys() & {"--help", "--cfg", "--resolve", "--package", "--info"}
    if command.resume and not asked:
        folder = RunFolder.open(Path(command.resume).expanduser())
        if folder.verb not in VERBS:
            raise unknown("verb", folder.verb, VERBS, where=command.resume)
        check_trusted(folder.path, folder.settings, str(command.typed.get("trust")).lower() == "true")
        run_job(folder.verb, folder.settings, folder.path)
        return 0
    composer = command.composer()
    if asked:
        usage.show(command, composer)
        return 0
    space = Space.of(composer, command.typed, command.multirun)
    hydra = space.config.hydra
    sweeping = command.multirun or bool(space.swept)
    given = command.output_dir or (hydra.sweep if sweeping else hydra.run).get("dir")
    path = Path(given).expanduser() if given else new_path(command.verb)
    if sweeping:
        return run_sweep(command, composer, space, path)
    with env_override({name: str(value) for name, value in hydra.job.env_set.items()}):
        run_job(command.verb, composer.settings(space.fixed, space.config), path)
    return 0
