"""From keyword arguments to settings, by the defaults in `conf/`."""

import json
from collections.abc import Mapping
from typing import Any

from urbanlab.core.errors import UserError
from urbanlab.core.settings import Settings, defaults, overridden

Choice = str | Mapping[str, Any]
"""A file of a group in `conf/`: its name, or `{"name": ..., option: value}`."""


def verb_settings(verb: str, given: Settings) -> Settings:
    if files := given.keys() & {"boundaries", "boundaries_id", "output", "rows", "run"}:
        raise UserError(f"{min(files)} is an option of the command line, which writes files and maps.")
    return overridden(defaults(verb), given)


def chosen(group: str, choice: Choice | None, usual: str) -> Settings:
    options = plain({"name": choice} if isinstance(choice, str) else dict(choice or {}))
    return overridden(defaults(group, options.pop("name", None) or usual), options)


def plain(options: Settings) -> Settings:
    """Paths as text and arrays as lists, as a run folder saves them."""
    return json.loads(json.dumps(options, default=lambda value: getattr(value, "tolist", value.__str__)()))
