"""An indicator system: which columns count, in which direction, and by which standards."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import listing
from urbanlab.tables.indicators.system_files import OPTIONS, ROLES, load_system
from urbanlab.tables.reading.text import name_key

DIRECTIONS = ("benefit", "cost")
ONE_GROUP = "all"


@dataclass(frozen=True)
class Indicator:
    name: str
    group: str = ONE_GROUP
    benefit: bool = True
    weight: float | None = None
    standards: tuple[float, ...] = ()
    """The grades' limits, best grade first."""


@dataclass(frozen=True)
class IndicatorSystem:
    """`id`, `time`, `region` and `name` are columns of the table. `name` is what reports call a place."""

    indicators: tuple[Indicator, ...]
    id: str | None = None
    time: str | None = None
    region: str | None = None
    name: str | None = None

    @property
    def names(self) -> list[str]:
        return [indicator.name for indicator in self.indicators]

    @property
    def benefit(self) -> np.ndarray:
        return np.array([indicator.benefit for indicator in self.indicators])

    @property
    def given_weights(self) -> np.ndarray:
        """NaN where none is given."""
        return np.array([indicator.weight for indicator in self.indicators], dtype=float)

    @property
    def groups(self) -> dict[str, np.ndarray]:
        """Each group, in the order of first mention, with a mask of its indicators."""
        groups = [indicator.group for indicator in self.indicators]
        return {group: np.array(groups) == group for group in groups}

    @property
    def text_columns(self) -> list[str]:
        """The columns to pass to `read_table` as text, so that codes keep their zeros."""
        return [column for column in (self.id, self.region, self.name) if column]


SystemSource = IndicatorSystem | Mapping[str, Any] | str | Path


def read_system(source: SystemSource) -> IndicatorSystem:
    """A checked system, from a YAML file, a sheet, or a dict laid out like the YAML."""
    if isinstance(source, IndicatorSystem):
        return source
    if isinstance(source, str | Path):
        return _system(load_system(Path(source).expanduser()), str(source))
    return _system(source, "the indicator system")


def _system(content: object, where: str) -> IndicatorSystem:
    if not isinstance(content, Mapping):
        raise UserError(f"{where}: must hold 'id: <column>' and 'indicators:' with a line for each.")
    fields = _fields(content, (*ROLES, "indicators"), where)
    entries = fields.pop("indicators", None)
    if isinstance(entries, list | tuple):
        pairs = [pair for entry in entries for pair in _pairs(entry)]
    else:
        pairs = list(entries.items()) if isinstance(entries, Mapping) else []
    if not pairs:
        raise UserError(f"{where}: names no indicators. Under 'indicators:', give a line to each column.")
    indicators = tuple(_indicator(_word(name, "an indicator", where), entry, where) for name, entry in pairs)
    roles = {role: _word(column, role, where) for role, column in fields.items()}
    system = IndicatorSystem(indicators, **roles)
    _check_together(system, where)
    return system


def _pairs(entry: object) -> list[tuple[object, object]]:
    return list(entry.items()) if isinstance(entry, Mapping) else [(entry, None)]


def _indicator(name: str, entry: object, where: str) -> Indicator:
    where = f"{where}, indicator '{name}'"
    if entry is not None and not isinstance(entry, Mapping):
        raise UserError(f"{where}: '{entry}' is not a set of options such as {{direction: cost}}.")
    fields = _fields(entry or {}, OPTIONS, where)
    direction = name_key(_word(fields.get("direction", "benefit"), "direction", where))
    if direction not in DIRECTIONS:
        meaning = "A direction is benefit (more is better) or cost (less is better)."
        raise UserError(f"{unknown('direction', direction, DIRECTIONS, where)} {meaning}")
    weight = _number(fields["weight"], "weight", where) if "weight" in fields else None
    if weight is not None and weight < 0:
        raise UserError(
            f"{where}: the weight {weight:g} is negative. If less is better, set direction: cost."
        )
    group = _word(fields.get("group", ONE_GROUP), "group", where)
    standards = _standards(fields.get("standards", ()), direction, where)
    return Indicator(name, group, direction == "benefit", weight, standards)


def _standards(given: object, direction: str, where: str) -> tuple[float, ...]:
    if not isinstance(given, list | tuple):
        raise UserError(f"{where}: standards must be a list of limits, such as [35, 75, 115].")
    limits = tuple(_number(limit, "limit", where) for limit in given)
    if list(limits) != sorted(limits, reverse=direction == "benefit"):
        raise UserError(
            f"{where}: the standards {listing(f'{limit:g}' for limit in limits)} are out of order. The best "
            f"grade comes first, so the limits of a {direction} {'rise' if direction == 'cost' else 'fall'}."
        )
    return limits


def _check_together(system: IndicatorSystem, where: str) -> None:
    seen = {name_key(column): role for role in ROLES if (column := getattr(system, role))}
    for name in system.names:
        if role := seen.get(name_key(name)):
            raise UserError(f"{where}: the indicator '{name}' is already named as the {role}.")
        seen[name_key(name)] = "indicator of another line"
    lengths = {len(each.standards): each.name for each in system.indicators if each.standards}
    if len(lengths) > 1:
        counts = listing(f"'{name}' has {length}" for length, name in lengths.items())
        raise UserError(f"{where}: all standards need the same number of limits, but {counts}.")
    weights = system.given_weights
    total, absent = np.nansum(weights), np.array(system.names)[np.isnan(weights)]
    if not len(absent) and total == 0:
        raise UserError(f"{where}: every weight is 0.")
    if len(absent) and total > 1 - 1e-9:
        raise UserError(
            f"{where}: the given weights add up to {total:g}, which leaves no share for {listing(absent)}. "
            "Give every indicator a weight, or give shares that add up to less than 1."
        )


def _fields(content: Mapping[Any, Any], known: Sequence[str], where: str) -> dict[str, Any]:
    fields = {str(key).strip().casefold(): value for key, value in content.items()}
    for key in fields:
        if key not in known:
            raise unknown("option", key, known, where)
    return {key: value for key, value in fields.items() if value is not None}


def _word(value: object, what: str, where: str) -> str:
    if not isinstance(value, str | int | float) or not str(value).strip():
        raise UserError(f"{where}: {what} must be one name, not {value!r}.")
    return str(value).strip()


def _number(value: object, what: str, where: str) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise UserError(f"{where}: the {what} '{value}' is not a finite number.")
    return number
