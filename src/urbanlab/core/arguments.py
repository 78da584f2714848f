"""A constructor's arguments as plain values, which checkpoints and YAML hold."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from os import PathLike, fspath
from typing import Any


def plain(value: Any) -> Any:
    """Paths become text, arrays lists, and dataclasses dicts. Any other object is a TypeError."""
    if isinstance(value, str | int | float | None):
        return json.loads(json.dumps(value))
    if isinstance(value, PathLike):
        return fspath(value)
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {plain(name): plain(item) for name, item in value.items()}
    if hasattr(type(value), "tolist"):
        return plain(value.tolist())
    if isinstance(value, Sequence):
        return [plain(item) for item in value]
    raise TypeError(f"{type(value).__name__} is no plain value")


def plain_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Those that can be plain. A DataFrame or a network must be given again."""
    kept = {}
    for name, value in arguments.items():
        with suppress(TypeError):
            kept[name] = plain(value)
    return kept
