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
    id: str | None = None
    time: str | None = None
    label: str | None = None


def read_production(table: Table, columns: Production) -> Places:
    """Inputs are the system's costs, and outputs its benefits. Rows that cannot be measured are listed."""
    indicators = []
    for role in ("inputs", "outputs"):
        names = getattr(columns, role)
        if not names:
            numbers = listing(table.frame.select_dtypes("number"))
            raise UserError(f"Name the {role}, as in '{role}=[a,b]'. {table.name} has numbers in: {numbers}.")
        for name in names if isinstance(names, list | tuple) else [names]:
            indicators.append(Indicator(table.column(str(name)), role, benefit=role == "outputs"))
    given = {"id": columns.id, "time": columns.time, "name": columns.label}
    roles = {role: table.column(str(name)) for role, name in given.items() if name}
    system = IndicatorSystem(tuple(indicators), **roles)
    used = [*system.names, *(roles[role] for role in ("id", "time") if role in roles)]
    if twice := {name for name in used if used.count(name) > 1}:
        raise UserError(f"A column has one part only, but {listing(sorted(twice))} is named twice.")
    places = read_places(table, system)
    for row, column in np.argwhere(places.values < 0)[:1]:
        raise UserError(
            f"{table.name}, column '{system.names[column]}', row {table.frame.index[row]}: "
            f"{places.values[row, column]:g} is negative. Efficiency is a ratio of amounts, which start at 0."
        )
    places = places.without(np.asarray(places.missing.any(axis=1)), "a missing input or output")
    for role, members in system.groups.items():
        places = places.without(places.values[:, members].max(axis=1) == 0, f"{role} that are all 0")
    return places
