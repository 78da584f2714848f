"""A job's settings as plain, nested values."""

from collections.abc import Mapping
from typing import Any

Settings = dict[str, Any]


def flattened(settings: Mapping[str, Any], prefix: str = "") -> Settings:
    """The same values under dotted names, as they are typed."""
    flat: Settings = {}
    for name, value in settings.items():
        flat |= (
            flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else {f"{prefix}{name}": value}
        )
    return flat
