"""An indicator system, checked as it is read from a file or a dict."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import listing
from urbanlab.tables.indicators.directions import DIRECTIONS, direction_of
from urbanlab.tables.indicators.indicator import ONE_GROUP, Indicator, IndicatorSystem
from urbanlab.tables.indicators.system_files import OPTIONS, ROLES, load_system
from urbanlab.tables.reading.text import name_key

__all__ = ["Indicator", "IndicatorSystem", "SystemSource", "read_system"]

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
    fields = _fields(content, (*ROLES, "groups", "indicators"), where)
    entries, groups = fields.pop("indicators", None), fields.pop("groups", {})
    if isinstance(entries, list | tuple):
        pairs = [pair for entry in entries for pair in _pairs(entry)]
    else:
        pairs = list(entries.items()) if isinstance(entries, Mapping) else []
    if not pairs:
        raise UserError(f"{where}: names no indicators. Under 'indicators:', give a line to each column.")
    indicators = tuple(_indicator(_word(name, "an indicator", where), entry, where) for name, entry in pairs)
    roles = {role: _word(column, role, where) for role, column in fields.items()}
    # Two spellings of a group's name, such as Air and air, are one group, under the first.
    spelt = {name_key(each.group): each.group for each in reversed(indicators)}
    indicators = tuple(replace(each, group=spelt[name_key(each.group)]) for each in indicators)
    weights = {
        spelt.get(name_key(name), name): share for name, share in _group_weights(groups, where).items()
    }
    system = IndicatorSystem(indicators, **roles, group_weights=weights)
    _check_together(system, where)
    _check_weights(system, where)
    return system


def _pairs(entry: object) -> list[tuple[object, object]]:
    return list(entry.items()) if isinstance(entry, Mapping) else [(entry, None)]


def _indicator(name: str, entry: object, where: str) -> Indicator:
    where = f"{where}, indicator '{name}'"
    if entry is not None and not isinstance(entry, Mapping):
        raise UserError(f"{where}: '{entry}' is not a set of options such as {{direction: cost}}.")
    fields = _fields(entry or {}, OPTIONS, where)
    group = _word(fields.get("group", ONE_GROUP), "group", where)
    weight = _weight(fields["weight"], where) if "weight" in fields else None
    typed = _word(fields.get("direction", "range" if "best" in fields else "benefit"), "direction", where)
    percent = "%" in str([fields.get("best"), fields.get("standards")])
    if "best" in fields or name_key(typed) == "range":
        if name_key(typed) != "range" or "standards" in fields:
            raise UserError(f"{where}: an indicator with a best range takes no direction and no standards.")
        return Indicator(name, group, False, weight, best=_best(fields.get("best"), where), percent=percent)
    if not (direction := direction_of(typed)):
        raise UserError(
            f"{unknown('direction', typed, DIRECTIONS, where)} A direction is benefit (more is better) or "
            "cost (less is better). For a range that is best, give best: [low, high]."
        )
    standards = _standards(fields.get("standards", ()), direction, where)
    return Indicator(name, group, direction == "benefit", weight, standards, percent=percent)


def _weight(given: object, where: str) -> float:
    if (weight := _number(given, "weight", where)) < 0:
        raise UserError(
            f"{where}: the weight {weight:g} is negative. If less is better, set direction: cost."
        )
    return weight / 100 if "%" in str(given) else weight


def _group_weights(given: object, where: str) -> dict[str, float]:
    if not isinstance(given, Mapping):
        raise UserError(f"{where}: groups must give each group's weight, as in {{economy: 2, nature: 1}}.")
    weights = {}
    for group, entry in given.items():
        name, here = _word(group, "a group", where), f"{where}, group '{group}'"
        weight = _fields(entry, ["weight"], here).get("weight") if isinstance(entry, Mapping) else entry
        weights[name] = _weight(weight, here)
    return weights


def _best(given: object, where: str) -> tuple[float, float]:
    ends = given if isinstance(given, list | tuple) else [] if given is None else [given]
    limits = [_number(end, "best value", where) for end in ends]
    if not 1 <= len(limits) <= 2 or limits[0] > limits[-1]:
        raise UserError(f"{where}: best must be one value or a rising range, as in best: [6.5, 8.5].")
    return limits[0], limits[-1]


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


def _check_weights(system: IndicatorSystem, where: str) -> None:
    """With weights for the groups, an indicator's weight is its share of its group."""
    parts, names = {where: np.full(len(system.names), True)}, np.array(system.names)
    if system.group_weights:
        for group in system.group_weights.keys() - system.groups.keys():
            raise unknown("group", group, system.groups, where)
        if lacking := listing(group for group in system.groups if group not in system.group_weights):
            raise UserError(f"{where}: give every group a weight, or none. There is none for {lacking}.")
        if not any(system.group_weights.values()):
            raise UserError(f"{where}: every group's weight is 0.")
        parts = {f"{where}, group '{group}'": members for group, members in system.groups.items()}
    for part, members in parts.items():
        weights = system.given_weights[members]
        total, absent = np.nansum(weights), names[members][np.isnan(weights)]
        if not len(absent) and total == 0:
            raise UserError(f"{part}: every weight is 0.")
        if len(absent) and total > 1 - 1e-9:
            raise UserError(
                f"{part}: the given weights add up to {total:g}, which leaves no share for "
                f"{listing(absent)}. Give every indicator a weight, or shares that add up to less than 1."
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
        number = float(str(value).removesuffix("%"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise UserError(f"{where}: the {what} '{value}' is not a finite number.")
    return number
