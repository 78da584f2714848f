"""What `--help`, `--cfg` and `--info` print."""

import json
import shutil
import textwrap
from typing import Any

import yaml
from hydra._internal.hydra import Hydra
from omegaconf import OmegaConf

from urbanlab.cli import terminal
from urbanlab.cli.arguments import VERBS, Command
from urbanlab.config.composer import Composer
from urbanlab.config.meanings import described, introduction
from urbanlab.config.space import Space
from urbanlab.config.text import as_typed
from urbanlab.core.errors import unknown

_COMMON = {
    "output_dir=<folder>": "where results go; by default a new folder under outputs/",
    "resume=<run folder>": "finish an interrupted run",
    "-m": "run a job for each of several values, as in -m seed=1,2,3",
    "--config-dir <folder>": "also take choices from your own YAML files there",
    "--cfg": "print the settings and stop; also Hydra's --cfg job|hydra|all, --resolve and --info",
    "--help": "with a choice, as in data=table --help, lists that choice's options",
}
_INDENT = 28


def overview() -> str:
    lines = [f"  {verb:<12}{introduction(verb)[0]}" for verb in VERBS]
    return "\n".join(["Usage: urbanlab <verb> [name=value ...] [-m] [--help]", "", *lines])


def show(command: Command, composer: Composer) -> None:
    space, flags = Space.of(composer, command.typed, command.multirun), command.flags
    if "--help" in flags:
        terminal.say(_help(composer, space))
    elif "--info" in flags:
        Hydra(command.verb, composer.loader).show_info(
            flags["--info"] or "all", composer.name, composer.words(space.first)
        )
    else:
        shown: Any = composer.settings(space.first, space.config)
        if part := flags.get("--cfg"):
            whole: Any = OmegaConf.to_container(space.config, resolve="--resolve" in flags, enum_to_str=True)
            shown = {
                key: whole[key] for key in whole if part in {"all", "hydra" if key == "hydra" else "job"}
            }
        for key in filter(None, flags.get("--package", "").removeprefix("_global_").split(".")):
            if not isinstance(shown, dict) or key not in shown:
                raise unknown("package", key, shown if isinstance(shown, dict) else [])
            shown = shown[key]
        terminal.say(
            yaml.safe_dump(shown, sort_keys=False, allow_unicode=True).removesuffix("...\n").rstrip()
        )


def _help(composer: Composer, space: Space) -> str:
    groups, overrides = [], space.first
    for group, usual in composer.groups.items():
        known = [
            name
            for name in composer.choices(group)
            if group != "experiment" or composer.verb in composer.verbs_of(name)
        ]
        groups.append(f"{group}={as_typed(overrides.get(group) or usual or 'null')}, of: {' '.join(known)}")
    options = {
        f"{key}={_written(value)}": meaning
        for key, (value, meaning) in described(composer, space).items()
        if key.partition(".")[0] in {*composer.usual, *overrides}
    }
    parts = ["\n".join(introduction(composer.verb)), "\n".join(groups), _listed(options), _listed(_COMMON)]
    return "\n\n".join(filter(None, parts))


def _written(value: Any) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(_written, value))}]"
    return value if isinstance(value, str) else json.dumps(value)


def _listed(meanings: dict[str, str]) -> str:
    width = max(shutil.get_terminal_size((120, 0)).columns, 2 * _INDENT)
    lines = (f"{option:<{_INDENT - 2}}  {meaning}" for option, meaning in meanings.items())
    return "\n".join(
        textwrap.fill(line, width, subsequent_indent=" " * _INDENT, break_long_words=False) for line in lines
    )
