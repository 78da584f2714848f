"""A stranger's run folder runs no code: what it names must be ours, unless the user trusts it."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from urbanlab.config.sources import CONF
from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing

PICKLE = "model.pkl"
GIVEN = "_given_"
"""The key under which a config describes an object that was given in Python."""

# It unpickles its weights.
_UNPICKLING = {"urbanlab.models.estimator.Sklearn"}
_PLACES = {
    "urbanlab.data.places.Places",
    "urbanlab.data.located.Located",
    "urbanlab.data.forecasting.origins.Origins",
    "urbanlab.data.city.Buildings",
    "urbanlab.data.standards.Draws",
}
_FOLDERS = {
    "model": ["model"],
    "generator": ["model"],
    "data": ["data", "shared"],
    "callbacks": ["callbacks"],
    "logger": ["logger"],
}


def foreign_code(config: Mapping[str, Any]) -> list[str]:
    """The targets in a config that our own files in `conf/` do not name for the same group."""
    return sorted(
        {target for group in config for target in _targets(config[group]) if target not in _ours(group)}
    )


def check_trusted(folder: Path, config: Mapping[str, Any], trust: bool, allowed: Sequence[str] = ()) -> None:
    """Refuse a folder that holds a pickle, or whose `config` leads to foreign code but the `allowed`."""
    if trust:
        return
    foreign = {*foreign_code(config)} - ({*allowed} - _UNPICKLING)
    outside = sorted(foreign - _UNPICKLING)
    if outside:
        cause = f"names code from outside urbanlab ({listing(outside)})"
    # A listing misses what opening finds: another case of letters, or a folder that cannot be listed.
    elif foreign or (folder / PICKLE).exists() or any(folder.rglob(PICKLE)):
        cause = "holds a pickle"
    elif config.get("trust"):
        cause = "trusts the code of another run"
    else:
        return
    raise UserError(
        f"{folder} {cause}, so it was refused: opening it would run that code. "
        "If you trust where it came from, give trust=true."
    )


def _targets(saved: Any) -> Iterator[str]:
    if isinstance(saved, Mapping):
        if saved.get("_target_"):
            yield str(saved["_target_"])
        saved = list(saved.values())
    for item in saved if isinstance(saved, list | tuple) else ():
        yield from _targets(item)


@functools.cache
def _ours(group: str) -> set[str]:
    if group == "places":
        return _PLACES
    files = (path for folder in _FOLDERS.get(group, []) for path in (CONF / folder).glob("*.yaml"))
    return {target for path in files for target in _targets(yaml.safe_load(path.read_bytes()))} - _UNPICKLING
