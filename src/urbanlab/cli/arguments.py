"""The words of a command, as Hydra overrides. Paths and column names need only the shell's quoting."""

import logging
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hydra.core.override_parser.types import Quote, QuotedString

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.settings import CONF, choices, groups_of

log = logging.getLogger(__name__)

VERBS = ("train", "predict", "compare", "augment", "grade", "typology", "efficiency", "fetch")
_FLAGS = ("-m", "--multirun", "-h", "--help", "--cfg", "-c", "--resolve")
_AS_TYPED = re.compile(
    r"""-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?|-?\.\d+|null|true|false|'.*'|".*"|\{.*\}|\$\{.*""", re.I
)
_SWEEP_FUNCTION = re.compile(r"(range|choice|glob|sort|shuffle)\(.*\)")


@dataclass
class Command:
    verb: str
    words: Sequence[str]
    overrides: dict[str, str] = field(default_factory=dict)
    """Each key, with any leading + or ~, and its value in Hydra's grammar."""
    multirun: bool = False
    help: bool = False
    show_config: bool = False
    output_dir: str | None = None
    resume: str | None = None


def is_group(verb: str, key: str) -> bool:
    return key.startswith("hydra/") or key in groups_of(verb)


def verbs_of(preset: str) -> list[str]:
    """A preset's comment names its verbs, as in "For `grade`". One that names none trains a model."""
    text = (CONF / "experiment" / f"{preset}.yaml").read_text(encoding="utf-8")
    return re.findall(r"[Ff]or `(\w+)`", text) or ["train", "augment"]


def choices_for(verb: str, group: str) -> list[str]:
    return [name for name in choices(group) if group != "experiment" or verb in verbs_of(name)]


def parse(verb: str, words: Sequence[str]) -> Command:
    flags = {word for word in words if word.startswith("-")}
    for flag in flags.difference(_FLAGS):
        if "=" in flag:
            raise UserError(f"Options take no dashes: write {flag.lstrip('-')}.")
        raise unknown("flag", flag, _FLAGS)
    command = Command(
        verb, words, help=bool(flags & {"-h", "--help"}), show_config=bool(flags & {"--cfg", "-c"})
    )
    command.multirun = bool(flags & {"-m", "--multirun"}) or any(
        word.startswith("hydra/launcher=") for word in words
    )
    for word in words:
        if word in flags or (command.show_config and word == "job"):
            continue
        key, equals, value = word.partition("=")
        if not equals or not re.fullmatch(r"\+{0,2}[\w./@]+", key):
            raise UserError(f"'{word}' is not an option. Write name=value, in quotes if it has spaces.")
        if key in {"output_dir", "resume"}:
            setattr(command, key, value)
        elif is_group(verb, key.lstrip("+")):
            if "," in value and not command.multirun:
                raise UserError(f"{word} names several jobs: add -m to run them all.")
            command.overrides[key.lstrip("+")] = value
        else:
            if key in command.overrides and value.startswith("["):
                log.warning("%s is given twice, and only its last list counts.", key)
            command.overrides[key] = _value(value, command.multirun)
    if command.resume and (command.overrides or command.output_dir or command.multirun):
        raise UserError("resume= takes no other option: the run folder holds them all.")
    if command.multirun and "output" in command.overrides:
        raise UserError("With -m, each job writes in a folder of its own: give output_dir= and not output=.")
    return command


def _value(text: str, multirun: bool) -> str:
    if multirun and _SWEEP_FUNCTION.fullmatch(text):
        return text
    # In a sweep, a comma separates values, unless it is part of a file's name or a space follows it.
    if multirun and not os.path.exists(text):  # noqa: PTH110 (Path raises on a name that is too long)
        return ",".join(map(_item, _split(text, r",(?! )")))
    return _item(text)


def _item(text: str) -> str:
    if text.startswith("[") and text.endswith("]"):
        return "[" + ",".join(_item(item.strip()) for item in _split(text[1:-1], ",") if item.strip()) + "]"
    if text in {"None", ""}:
        return "null"
    return text if _AS_TYPED.fullmatch(text) else QuotedString(text, Quote.single).with_quotes()


def _split(text: str, comma: str) -> list[str]:
    """Split at the commas that are outside brackets and quotes."""
    enclosed = r"""\[(?:[^\[\]]|\[[^\[\]]*\])*\]|\([^()]*\)|\{[^{}]*\}|(?<!\w)'[^']*'|"[^"]*\""""
    cuts = [match.start() for match in re.finditer(f"{enclosed}|({comma})", text) if match[1]]
    return [text[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True)]


def as_words(overrides: Mapping[str, str]) -> list[str]:
    return [f"{key}={value}" for key, value in overrides.items()]
