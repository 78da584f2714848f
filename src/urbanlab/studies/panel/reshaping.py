"""A table's columns as blocks of named values: as they stand, from years across, or from a long table."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import listing
from urbanlab.studies.panel.recipe import Source
from urbanlab.studies.panel.timeline import YEAR, is_period
from urbanlab.tables.reading.table import Table
from urbanlab.tables.reading.text import name_key

_WITH_YEAR = re.compile(rf"(?P<before>.*?)[\s_.(（]*(?<!\d){YEAR}(?!\d)[年년]?[\s_.)）]*(?P<after>.*)")


class Block(NamedTuple):
    """Columns that share their rows. All three are indexed by position in the table."""

    time: pd.Series | None
    values: pd.DataFrame
    headers: Mapping[str, str]


def column_of(table: Table, name: str) -> str:
    """A column by its header, by its position from 1, or by a start of its header that fits no other."""
    if name not in table.frame and name.isdecimal() and int(name) < 1000:
        headers = table.positions or dict(enumerate(table.frame, 1))
        if int(name) not in headers:
            choices = listing((f"{position} ({header})" for position, header in headers.items()), 12)
            raise UserError(f"{table.name}: unknown column {name}. It has {choices}.")
        return headers[int(name)]
    return table.column(name)


def year_columns(table: Table) -> dict[str, dict[str, str]]:
    """The headers that hold a period, with that period, grouped by the rest of their text."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for header in table.frame:
        if is_period(header):
            found[""][header] = header
        elif match := _WITH_YEAR.fullmatch(header):
            found[f"{match['before']} {match['after']}".strip()][header] = match["y"]
    return dict(found)


def block_of(table: Table, rows: np.ndarray, time: pd.Series | None, wanted: Mapping[str, str]) -> Block:
    headers = {name: column_of(table, header) for name, header in wanted.items()}
    values = table.indicators(dict.fromkeys(headers.values())).reset_index(drop=True)
    for header, column in values.select_dtypes("str").items():
        if column.dropna().isin(["True", "False"]).all():
            values[header] = table.numbers(header).to_numpy()
    values = values[list(headers.values())].set_axis(list(headers), axis=1)
    if len(rows) < len(values):
        values, time = values.iloc[rows], None if time is None else time.iloc[rows]
    labelled = {
        name: f"{head} {table.descriptions.get(head, '').removeprefix(head).strip()}".strip()
        for name, head in headers.items()
    }
    return Block(time, values, labelled)


def years_across(source: Source, table: Table, rows: np.ndarray) -> list[Block]:
    groups, blocks = year_columns(table), []
    if not groups:
        raise UserError(f"{table.name}: no header is a year. The columns are {listing(table.frame)}.")
    for name, stub in source.years.items():
        if stub is None and "" not in groups and len(groups) == 1:
            stub = next(iter(groups))
        elif stub is None:
            stub = "" if "" in groups else name
        stub = stub and _one_of(stub.strip("_*"), groups, "header with years", table.name)
        parts = {
            year: block_of(table, rows, None, {name: head}).values for head, year in groups[stub].items()
        }
        if len(parts) < len(groups[stub]):
            raise UserError(f"{table.name}: two columns have the same year: {listing(groups[stub], 30)}.")
        if len({part[name].dtype for part in parts.values()}) > 1:
            for header in groups[stub]:
                table.numbers(header)
        values = pd.concat(parts.values())
        time = pd.Series(np.repeat(list(parts), len(rows)), values.index, dtype="str")
        first, *_, last = [*groups[stub]] * 2
        blocks.append(Block(time, values, {name: f"{first} to {last}"}))
    return blocks


def pivoted(source: Source, blocks: list[Block], measures: pd.Series) -> list[Block]:
    (time, values, _), *more = blocks
    if more:
        raise UserError(f"{source.name}: with pivot, years takes one name.")
    found = pd.Series(np.arange(len(values))).groupby(measures[values.index].to_numpy(), sort=False).indices
    usual = {name_key(measure): measure for measure in reversed(found)}
    positions = defaultdict(list)
    for measure in measures.unique():
        positions[usual[name_key(measure)]].append(found[measure])
    wanted = {name: _one_of(each, positions, "measure", source.name) for name, each in source.columns.items()}
    blocks = []
    for name, measure in (wanted or {measure: measure for measure in positions}).items():
        at = np.sort(np.concatenate(positions[measure]))
        column = values.iloc[at].set_axis([name], axis=1)
        blocks.append(Block(None if time is None else time.iloc[at], column, {name: measure}))
    return blocks


def _one_of(name: str, choices: Iterable[str], kind: str, where: str) -> str:
    """The choice of that name, or the only one that starts with it."""
    keys = {name_key(choice): choice for choice in choices if choice}
    fits = [choice for key, choice in keys.items() if key.startswith(name_key(name))]
    if name_key(name) in keys or len(fits) == 1:
        return keys.get(name_key(name), fits[0])
    if fits:
        raise UserError(f"{where}: '{name}' is the start of several: {listing(fits)}. Write more of it.")
    raise unknown(kind, name, keys.values(), where)
