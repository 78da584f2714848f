"""The words of a command. Flags may stand anywhere among the options."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from urbanlab.config.composer import Composer
from urbanlab.core.errors import UserError, unknown
from urbanlab.core.shell import command_line

log = logging.getLogger(__name__)

VERBS = (
    "train",
    "predict",
    "evaluate",
    "compare",
    "augment",
    "grade",
    "typology",
    "efficiency",
    "panel",
    "sample",
    "fetch",
)
# Hydra's flags: each one's short form, and the values that may follow it. `str` is any value.
FLAGS: dict[str, tuple[str | None, type[str] | tuple[str, ...]]] = {
    "--multirun": ("-m", ()),
    "--help": ("-h", ()),
    "--cfg": ("-c", ("job", "hydra", "all")),
    "--resolve": (None, ()),
    "--package": ("-p", str),
    "--info": ("-i", ("all", "config", "defaults", "defaults-tree", "plugins", "searchpath")),
    "--config-dir": ("-cd", str),
    "--config-name": ("-cn", str),
}


@dataclass
class Command:
    verb: str
    flags: dict[str, str] = field(default_factory=dict)
    typed: dict[str, str | None] = field(default_factory=dict)
    """Each key, with any leading + or ~, and its value as the shell gave it."""
    output_dir: str | None = None
    resume: str | None = None

    @property
    def multirun(self) -> bool:
        mode = str(self.typed.get("hydra.mode")).upper()
        return (
            bool({"--multirun", "hydra/launcher", "hydra/sweeper"} & {*self.flags, *self.typed})
            or mode == "MULTIRUN"
        )

    def composer(self) -> Composer:
        folder, name = self.flags.get("--config-dir"), self.flags.get("--config-name")
        return Composer(self.verb, folder, name, self.typed.get("hydra.searchpath"))

    def line(self) -> str:
        """The command as this system's shell takes it."""
        options = self.typed | {
            key: getattr(self, key) for key in ("output_dir", "resume") if getattr(self, key)
        }
        words = [
            *("urbanlab", self.verb),
            *filter(None, (word for flag in self.flags.items() for word in flag)),
            *(key if value is None else f"{key}={value}" for key, value in options.items()),
        ]
        return command_line(words)


def parse(verb: str, words: Sequence[str]) -> Command:
    command, rest = Command(verb), list(words)
    while rest:
        key, equals, value = (word := rest.pop(0)).partition("=")
        if word.startswith("-"):
            command.flags |= _flag(key, value, rest)
        elif not re.fullmatch(r"(~|\+{0,2})[\w./@-]+", key) or not (equals or key.startswith("~")):
            raise UserError(f"'{word}' is not an option. Write name=value, in quotes if it has spaces.")
        elif key in {"output_dir", "resume"}:
            setattr(command, key, value)
        else:
            if key in command.typed and value.startswith("["):
                log.warning("%s is given twice, and only its last list counts.", key)
            command.typed[key] = value if equals else None
    if command.resume and (command.typed.keys() - {"trust"} or command.output_dir or command.multirun):
        raise UserError("resume= takes no other option: the run folder holds them all.")
    if command.multirun and "output" in command.typed:
        raise UserError("With -m, each job writes in a folder of its own: give output_dir= and not output=.")
    return command


def _flag(name: str, value: str, rest: list[str]) -> dict[str, str]:
    flag = next((flag for flag, (short, _) in FLAGS.items() if name in {flag, short}), None)
    if not flag:
        raise (
            UserError(f"Options take no dashes: write {name.lstrip('-')}={value}.")
            if value
            else unknown("flag", name, FLAGS)
        )
    takes = FLAGS[flag][1]
    if not value and rest and (not isinstance(takes, tuple) or rest[0] in takes):
        value = rest.pop(0)
    if takes is str and not value:
        raise UserError(f"{flag} needs a value after it.")
    if isinstance(takes, tuple) and value and value not in takes:
        raise unknown(flag, value, takes)
    return {flag: value}
