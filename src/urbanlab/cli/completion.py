"""Tab completion. The shells' scripts are Hydra's, and call `urbanlab -sc query=<shell>`."""

import os
from contextlib import suppress
from pathlib import Path

from hydra._internal.hydra import Hydra

from urbanlab.cli.arguments import FLAGS, VERBS, parse
from urbanlab.config.meanings import described
from urbanlab.config.sources import loader
from urbanlab.config.space import Space
from urbanlab.core.errors import UserError, unknown


def answer(request: str) -> None:
    action, _, shell = request.partition("=")
    plugins = Hydra.get_shell_to_plugin_map(loader())
    if action not in {"install", "uninstall", "query"}:
        raise UserError('To complete with Tab, run: eval "$(urbanlab -sc install=bash)"')
    if shell not in plugins:
        raise unknown("shell", shell, plugins)
    if action != "query":
        getattr(plugins[shell][0], action)()
        return
    line = os.environ.get("COMP_LINE", "")
    line = line[: int(os.environ.get("COMP_POINT") or len(line))]
    *words, last = f"{line}\0".split()
    with suppress(UserError):
        print("\n".join(word for word in _candidates(words[1:], last[:-1]) if word.startswith(last[:-1])))


def _candidates(words: list[str], last: str) -> list[str]:
    if not (verb := next((word for word in words if word in VERBS), None)):
        return list(VERBS)
    if last.startswith("-"):
        return list(FLAGS)
    command = parse(verb, [word for word in words if word != verb])
    composer = command.composer()
    key, equals, value = last.partition("=")
    if equals and composer.files.group_exists(key):
        earlier = value[: value.rfind(",") + 1]
        return [f"{key}={earlier}{choice}" for choice in composer.choices(key)]
    space = Space.of(composer, command.typed, sweeping=True)
    if not equals:
        keys = [
            *composer.groups,
            *described(composer, space),
            "output_dir",
            "resume",
            "hydra/launcher",
            "hydra/sweeper",
        ]
        # One level at a time.
        return sorted(
            {key[: key.index(".", len(last)) + 1] if "." in key[len(last) :] else f"{key}=" for key in keys}
        )
    if (option := composer.options(space.first).get(key)) and option.kind.literals:
        return [f"{key}={literal}" for literal in option.kind.literals]
    folder = value[: value.rfind("/") + 1]
    return [f"{key}={folder}{path.name}{'/' * path.is_dir()}" for path in Path(folder).expanduser().glob("*")]
