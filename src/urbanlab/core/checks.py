"""Checks on the options that users set."""

import math
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

from urbanlab.core.errors import UserError, unknown


def check_number(name: str, value: Any, low: float, high: float = math.inf, whole: bool = False) -> None:
    kind: Any = Integral if whole else Real
    if isinstance(value, bool) or not (
        isinstance(value, kind) and low <= value <= high and value != math.inf
    ):
        end = "up" if high == math.inf else f"to {high:,}"
        raise UserError(f"{name} must be a {'whole ' * whole}number from {low} {end}, not {value!r}.")


def check_choice(name: str, value: Any, choices: Iterable[object]) -> None:
    if value not in (known := list(choices)):
        raise unknown(name, value, known)
