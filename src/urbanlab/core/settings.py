"""The defaults in `conf/`, which the command line and Python share."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import yaml
from omegaconf import OmegaConf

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
    """One file of `conf/`, such as `defaults("grade")` or `defaults("model", "mlp")`.

    Files that it includes with `@_here_` are merged in. Groups are not.
    """
    *groups, name = names
    if groups and name not in (known := choices("/".join(groups))):
        raise unknown(groups[-1], name, known)
    settings = cast(Settings, OmegaConf.to_container(OmegaConf.load(CONF.joinpath(*groups, f"{name}.yaml"))))
    included: Settings = {}
    for entry in settings.pop("defaults", []):
        if isinstance(entry, str) and entry.endswith("@_here_"):
            included |= defaults(*entry.removesuffix("@_here_").strip("/").split("/"))
    return included | settings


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
