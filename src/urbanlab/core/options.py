"""Typed options, picked out of a job's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from urbanlab.core.errors import UserError


@dataclass(frozen=True)
class Options:
    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        return cls(**{field.name: settings[field.name] for field in fields(cls)})

    def __post_init__(self) -> None:
        """Text such as "no" would count as true."""
        for field in fields(self):
            if field.type is bool and (value := getattr(self, field.name)) not in (True, False):
                raise UserError(f"{field.name} must be true or false, not {value!r}.")
