"""The help, which is the commented files of `conf/` themselves."""

import re

from urbanlab.cli.arguments import VERBS, Command, choices_for
from urbanlab.config.signatures import NO_DEFAULT
from urbanlab.config.sources import signature_options
from urbanlab.core.errors import unknown
from urbanlab.core.settings import CONF, choices, groups_of

_COMMON = """\
output_dir=<folder>  where results go; by default a new folder under outputs/
resume=<run folder>  finish an interrupted run
-m                   run a job for each of several values, as in -m seed=1,2,3
--cfg                print the settings and stop
--help               with a choice, as in data=table --help, lists that choice's options"""


def overview() -> str:
    lines = [f"  {verb:<12}{_text(verb).partition(chr(10))[0].lstrip('# ')}" for verb in VERBS]
    return "\n".join(["Usage: urbanlab <verb> [name=value ...] [-m] [--help]", "", *lines])


def verb_help(command: Command) -> str:
    text = _text(command.verb)
    intro = re.match(r"(#.*\n)*", text)
    parts = [re.sub(r"(?m)^# ?", "", intro[0] if intro else "").strip()]
    groups = groups_of(command.verb)
    lines = [
        f"{group}={command.overrides.get(group, usual)}, of: {' '.join(choices_for(command.verb, group))}"
        for group, usual in groups.items()
    ]
    parts += ["\n".join(lines)] if lines else []
    options = _options(command.verb)
    for group in groups.keys() - {"experiment"} & command.overrides.keys():
        if (choice := command.overrides[group]) not in choices(group):
            raise unknown(group, choice, choices(group))
        options |= {f"{group}.{name}": line for name, line in _options(f"{group}/{choice}").items()}
    parts.append(
        "\n".join(
            f"{name}={value:<{max(24 - len(name), 0)}}  {why}".rstrip()
            for name, (value, why) in options.items()
        )
    )
    return "\n\n".join([*parts, _COMMON])


def _text(name: str) -> str:
    return (CONF / f"{name}.yaml").read_text(encoding="utf-8")


def _options(name: str) -> dict[str, tuple[str, str]]:
    """Each option's default and comment, with those of the files that it includes."""
    if (found := signature_options(name)) is not None:
        return {key: (str(o.default), o.meaning) for key, o in found.items() if o.default is not NO_DEFAULT}
    text, parent = _text(name), ""
    options: dict[str, tuple[str, str]] = {}
    for included in re.findall(r"(?m)^  - /(\S+)@_here_", text):
        options |= _options(included)
    for indent, key, value, why in re.findall(r"(?m)^( *)(\w+): *(.*?)(?: +# (.*))?$", text):
        if not indent:
            parent = "" if value else f"{key}."
        if value and key not in {"_target_", "name"}:
            option = f"{parent if indent else ''}{key}"
            options[option] = value, why or options.get(option, ("", ""))[1]
    return options
