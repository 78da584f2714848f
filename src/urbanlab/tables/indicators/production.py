"""A table of inputs and outputs, reduced to the rows that efficiency can be measured on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from urbanlab.core.errors import UserError
from urbanlab.core.options import Options
from urbanlab.core.wording import listing
from urbanlab.tables.indicators.places import Places, read_places
from urbanlab.tables.indicators.system import Indicator, IndicatorSystem
from urbanlab.tables.reading.table import Table


@dataclass(frozen=True)
class Production(Options):
    """The columns' names. `label` is what reports call a place."""

    inputs: Sequence[str] | str | None
    outputs: Sequence[str] | str | None
    undesirable: Sequence[str] | str | None
    id: str | None
    time: str | None
    label: str | None
    region: str | None

    def named(self, role: str) -> list[str]:
        names = getattr(self, role)
        return [] if names is None else [str(name) for name in np.atleast_1d(names)]

    @property
    def text_columns(self) -> list[str]:
        return [name for role in ("id", "time", "label", "region") for name in self.named(role)]


def read_production(table: Table, columns: Production) -> Places:
    """Every row of the table. Each column's group is its role."""
    for role in ("inputs", "outputs"):
        if not columns.named(role):
            numbers = listing(table.frame.select_dtypes("number"))
            raise UserError(f"Name the {role}, as in '{role}=[a,b]'. {table.name} has numbers in: {numbers}.")
    roles: dict[str, str] = {}
    for role in ("inputs", "outputs", "undesirable", "id", "time"):
        for name in map(table.column, columns.named(role)):
            if name in roles:
                both = role if roles[name] == role else f"{roles[name]} and in {role}"
                raise UserError(f"A column has one part only, but {name} is named twice: in {both}.")
            roles[name] = role
    indicators = tuple(
        Indicator(name, role, benefit=role == "outputs")
        for name, role in roles.items()
        if role not in ("id", "time")
    )
    given = {"id": columns.id, "time": columns.time, "name": columns.label, "region": columns.region}
    system = IndicatorSystem(
        indicators, group_weights={}, **{key: table.column(str(name)) for key, name in given.items() if name}
    )
    places = read_places(table, system)
    for row, column in np.argwhere(places.values < 0)[:1]:
        raise UserError(
            f"{table.name}, column '{system.names[column]}', row {table.frame.index[row]}: "
            f"{places.values[row, column]:g} is negative. Efficiency is a ratio of amounts, which start at 0."
        )
    return places


def measurable(places: Places) -> Places:
    """Leaves out, and lists, the rows that have no efficiency."""
    periods = places.keys.get("time")
    places = places.without(np.asarray(places.missing.any(axis=1)), "a missing input or output")
    for role in ("inputs", "outputs"):
        amounts = places.values[:, places.system.groups[role]]
        places = places.without(amounts.max(axis=1) == 0, f"{role} that are all 0")
    lost = [] if periods is None else periods[~periods.isin(places.keys["time"])].sort_values().unique()
    if len(lost):
        places = places.warning(f"Periods with no usable row, which the index passes over: {listing(lost)}.")
    return places
