"""The defaults in `conf/`, which the command line and Python share."""

import functools
import importlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from urbanlab.core.errors import unknown

Settings = dict[str, Any]

_PACKAGE = Path(__file__).resolve().parents[1]
_CHECKOUT = _PACKAGE.parents[1] / "conf"
CONF = _CHECKOUT if _PACKAGE.parent.name == "src" and _CHECKOUT.is_dir() else _PACKAGE / "conf"


def choices(group: str) -> list[str]:
    folder = CONF / group
    return sorted(path.relative_to(folder).with_suffix("").as_posix() for path in folder.rglob("*.yaml"))


@functools.cache
def groups_of(verb: str) -> dict[str, str]:
    """The groups in a verb's defaults list, with their default choices."""
    entries = yaml.safe_load((CONF / f"{verb}.yaml").read_bytes()).get("defaults", [])
    pairs = (pair for entry in entries if isinstance(entry, dict) for pair in entry.items())
    return {group: choice or "null" for group, choice in pairs if not group.startswith("optional ")}


def defaults(*names: str) -> Settings:
    """`urbanlab.config.node`, as in `defaults("grade")` or `defaults("model", "mlp")`."""
    return importlib.import_module("urbanlab.config").node("/".join(names[:-1]), names[-1])


def overridden(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    for name in changes:
        if name not in settings:
            raise unknown("option", name, settings)
    return settings | dict(changes)


def flattened(settings: Mapping[str, Any], prefix: str = "") -> Settings:
    """The same values under dotted names, as they are typed."""
    flat: Settings = {}
    for name, value in settings.items():
        flat |= (
            flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else {f"{prefix}{name}": value}
        )
    return flat
