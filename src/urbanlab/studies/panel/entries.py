"""A recipe's YAML as text, lists and mappings, with errors that say where they are."""

import math
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import yaml

from urbanlab.core.errors import UserError, absent, unknown

MOST_BYTES = 1_000_000


class _Loader(yaml.BaseLoader):
    """Keeps every value as typed, where YAML would read NO as false and 01001 as 513."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        mapping, seen = super().construct_mapping(node, deep), set()
        for key, _ in node.value:
            if key.value in seen:
                raise yaml.MarkedYAMLError(None, None, f"'{key.value}' is given twice", key.start_mark)
            seen.add(key.value)
        return mapping

    def construct_scalar(self, node: Any) -> Any:
        return None if not node.style and node.value in {"", "~", "null"} else node.value


@dataclass(frozen=True)
class Entry:
    """A part of a recipe, and the way to it, such as `panel.yaml, source 2, pivot`."""

    value: Any
    where: str

    @classmethod
    def load(cls, path: Path) -> "Entry":
        if not path.exists():
            raise absent(path, "recipe")
        advice = "A recipe is a YAML file in UTF-8. To draft one from tables, give them as files=."
        if path.is_dir() or path.stat().st_size > MOST_BYTES:
            raise UserError(f"{path} is not a recipe. {advice}")
        try:
            value = yaml.load(path.read_bytes(), _Loader)
        except yaml.MarkedYAMLError as error:
            line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
            raise UserError(
                f"{path.name}{line}: {error.problem}. Put quotes around text that holds any of , : [ ] {{ }} "
                "or starts with a sign, and indent with spaces."
            ) from None
        except (yaml.YAMLError, OSError, RecursionError):
            value = None
        if not isinstance(value, dict):
            raise UserError(f"{path} is not a recipe. {advice}")
        return cls(value, path.name)

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "Entry":
        return self.mapping().get(key, Entry(None, f"{self.where}, {key}"))

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, Mapping)

    def error(self, problem: str) -> UserError:
        return UserError(f"{self.where}: {problem}")

    def mapping(self) -> dict[str, "Entry"]:
        if self and not self.is_mapping:
            raise self.error("write this as {name: value, ...}, with a space after each colon.")
        return {str(key): Entry(value, f"{self.where}, {key}") for key, value in (self.value or {}).items()}

    def allow(self, keys: Collection[str]) -> None:
        for key in self.mapping():
            if key not in keys:
                raise unknown("key", key, keys, self.where)

    def items(self, noun: str = "item") -> list["Entry"]:
        """One value alone counts as a list of one."""
        if not isinstance(self.value, list | tuple):
            return [self] if self else []
        above = self.where.removesuffix(f", {noun}s")
        return [Entry(item, f"{above}, {noun} {at}") for at, item in enumerate(self.value, 1)]

    def text(self) -> str:
        if not self:
            raise self.error("has no value.")
        if isinstance(self.value, Collection) and not isinstance(self.value, str | PathLike):
            raise self.error("takes one value. Put quotes around text that holds brackets or a colon.")
        return str(self.value).strip()

    def optional(self) -> str | None:
        return self.text() if self else None

    def texts(self) -> tuple[str, ...]:
        return tuple(item.text() for item in self.items())

    def pairs(self) -> dict[str, str]:
        """Names and their texts. In a list, each text is its own name."""
        if not self.is_mapping:
            return {text: text for text in self.texts()}
        for key, entry in self.mapping().items():
            if not entry:
                raise self.error(
                    f"'{key}' has no value. Inside braces, put quotes around text that holds a comma."
                )
        return {key: entry.text() for key, entry in self.mapping().items()}

    def number(self) -> float:
        try:
            number = float(self.text())
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise self.error(f"'{self.text()}' is not a number.")
        return number

    def flag(self) -> bool:
        return self.choice(("true", "false", "yes", "no")) in {"true", "yes"}

    def choice(self, choices: Collection[str]) -> str:
        if (text := self.text().casefold()) not in choices:
            raise unknown("value", self.text(), choices, self.where)
        return text
