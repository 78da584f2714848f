"""One source, read and reshaped so that each value has a place, a period and a name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import counted, listing
from urbanlab.studies.panel.evaluation import Evaluation
from urbanlab.studies.panel.recipe import KEYS, Source
from urbanlab.studies.panel.timeline import YEAR, is_period
from urbanlab.tables.place_names import PARTS
from urbanlab.tables.reading.table import Table
from urbanlab.tables.reading.text import name_key
from urbanlab.tables.source import open_table

_WITH_YEAR = re.compile(rf"(?P<before>.*?)[\s_.(（]*(?<!\d){YEAR}(?!\d)[年년]?[\s_.)）]*(?P<after>.*)")


class Block(NamedTuple):
    """Columns that share their rows. All three are indexed by position in the table."""

    time: pd.Series | None
    values: pd.DataFrame
    headers: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Reading:
    source: Source
    table: Table
    ids: pd.Series | None
    """Each used row's place, by position in the table."""
    aliases: list[pd.Series]
    blocks: list[Block]
    warnings: list[str]

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def periods(self) -> list[str]:
        times = (block.time.unique() for block in self.blocks if block.time is not None)
        return list(dict.fromkeys(time for each in times for time in each))

    @property
    def columns(self) -> set[str]:
        return {name for block in self.blocks for name in block.values}


def read_source(source: Source) -> Reading:
    keys = [*source.id, *source.aliases, *source.pivot_names, *filter(None, [source.time])]
    table = replace(open_table(source.table, source.reading, keys), name=source.name)
    if source.years and (stacked := table.find("year")) and not year_columns(table):
        source = _already_stacked(source, table, stacked)
    named = {key: [column_of(table, name) for name in getattr(source, key)] for key in ("id", "pivot_names")}
    aliases = [column_of(table, name) for name in source.aliases]
    time, time_column = _time(source, table)
    warnings: list[str] = []
    rows = _rows(source, table, [*named["id"], *named["pivot_names"], *time_column], warnings)
    ids = _labels(table, named["id"], PARTS)[rows] if source.id else None
    taken = {*named["id"], *named["pivot_names"], *time_column}
    if source.years:
        blocks = _years_across(source, table, rows)
        if source.columns and not source.pivot_names:
            blocks.append(_block(table, rows, None, source.columns))
    elif source.pivot_values:
        blocks = [_block(table, rows, time, {"value": source.pivot_values})]
    else:
        wanted = source.columns or {
            name: name for name in table.frame if name not in taken and name_key(name) not in KEYS
        }
        blocks = [_block(table, rows, time, wanted)]
    if source.pivot_names:
        blocks = _pivoted(source, blocks, _labels(table, named["pivot_names"], "_")[rows])
    others = [_labels(table, [alias], "")[rows] for alias in aliases]
    return Reading(source, table, ids, others, _scaled(source, blocks), warnings)


def column_of(table: Table, name: str) -> str:
    """A column by its header, by its position from 1, or by a start of its header that fits no other."""
    headers = table.frame.columns
    if name not in headers and name.isdecimal() and int(name) < 1000:
        if not 1 <= int(name) <= len(headers):
            raise UserError(
                f"{table.name}: unknown column {name}. It has {len(headers)}: {listing(headers)}."
            )
        return str(headers[int(name) - 1])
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


def period_in(name: str) -> str | None:
    """The one period in a file's name, such as 2017 or 2017Q1."""
    found = re.findall(r"(?i)(?<!\d)\d{4}(?:-?q[1-4]|-\d\d)?(?!\d)", name)
    return found[0] if len(found) == 1 and is_period(found[0]) else None


def _already_stacked(source: Source, table: Table, year: str) -> Source:
    """The reader stacks a sheet whose years have a header above or below them."""
    numbers = [name for name in table.frame.select_dtypes("number") if name != year]
    if None in source.years.values() and len(numbers) != 1:
        raise UserError(
            f"{table.name}: its years are read as the column '{year}'. In place of years, write "
            f"time: {year}, and choose columns among {listing(numbers)}."
        )
    columns = {name: header or numbers[0] for name, header in source.years.items()}
    if source.pivot_names:
        return replace(source, years={}, time=year, pivot_values=next(iter(columns.values())))
    return replace(source, years={}, time=year, columns={**columns, **source.columns})


def _time(source: Source, table: Table) -> tuple[pd.Series | None, list[str]]:
    """Each row's period, and the column that holds it, if one does."""
    if (time := source.time) is None:
        return None, []
    if time == "filename" and not table.find(time):
        time = period_in(source.table.stem) if isinstance(source.table, Path) else None
        if time is None:
            raise UserError(f"{source.name}: time is filename, but that name does not hold one year.")
    if is_period(time):
        return pd.Series(time, range(len(table.frame)), dtype="str"), []
    column = column_of(table, time)
    return _labels(table, [column], ""), [column]


def _rows(source: Source, table: Table, keys: list[str], warnings: list[str]) -> np.ndarray:
    """The positions of the rows to use: those that `where` keeps. Each needs a place and a period."""
    keep = np.ones(len(table.frame), bool)
    if source.where:
        evaluation = Evaluation(source.where, len(keep), lambda name: _used_by_where(table, name), warnings)
        keep = evaluation.condition().fillna(False).to_numpy(bool)
        for fault in evaluation.faults:
            row = table.frame.index[fault.rows.argmax()]
            raise evaluation.error(f"{fault.cause} in {source.name}, row {row}.")
    for key in keys:
        if (empty := keep & table.frame[key].isna().to_numpy()).any():
            rows = listing(table.frame.index[empty].unique())
            raise UserError(
                f"{source.name}, column '{key}': has no value in row {rows}. "
                f"To leave such rows out, give the source where: known(`{key}`)."
            )
    if not keep.any():
        cause = f"where: {source.where.text} keeps none of its" if source.where else "it has"
        raise UserError(f"{source.name}: {cause} {counted(len(keep), 'row')}.")
    return np.flatnonzero(keep)


def _used_by_where(table: Table, name: str) -> pd.Series:
    column = table.frame[table.column(name)]
    if column.dtype.kind != "f" and column.dropna().str.fullmatch(r"[1-9]\d{0,8}").all():
        return column.astype(float)
    return column


def _labels(table: Table, columns: Iterable[str], between: str) -> pd.Series:
    first, *rest = (table.labels(column).reset_index(drop=True) for column in columns)
    return first.str.cat(rest, sep=between) if rest else first


def _block(table: Table, rows: np.ndarray, time: pd.Series | None, wanted: Mapping[str, str]) -> Block:
    headers = {name: column_of(table, header) for name, header in wanted.items()}
    values = table.indicators(dict.fromkeys(headers.values())).reset_index(drop=True)
    values = values[list(headers.values())].set_axis(list(headers), axis=1)
    if len(rows) < len(values):
        values, time = values.iloc[rows], None if time is None else time.iloc[rows]
    return Block(time, values, headers)


def _years_across(source: Source, table: Table, rows: np.ndarray) -> list[Block]:
    groups, blocks = year_columns(table), []
    if not groups:
        raise UserError(f"{table.name}: no header is a year. The columns are {listing(table.frame)}.")
    for name, stub in source.years.items():
        if stub is None and "" not in groups and len(groups) == 1:
            stub = next(iter(groups))
        elif stub is None:
            stub = "" if "" in groups else name
        stub = stub and _one_of(stub.strip("_*"), groups, "header with years", table.name)
        parts = {year: _block(table, rows, None, {name: head}).values for head, year in groups[stub].items()}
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


def _pivoted(source: Source, blocks: list[Block], measures: pd.Series) -> list[Block]:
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


def _scaled(source: Source, blocks: list[Block]) -> list[Block]:
    kinds = {name: kind for block in blocks for name, kind in block.values.dtypes.items()}
    for name in kinds.keys() & KEYS:
        raise UserError(
            f"{source.name}: a column cannot be called '{name}'. Give it another name in columns."
        )
    for name, factor in source.scale.items():
        if name not in kinds or kinds[name].kind != "f":
            numbers = [name for name, kind in kinds.items() if kind.kind == "f"]
            raise unknown("column of numbers", name, numbers, f"{source.name}, scale")
        blocks = [
            Block(
                time,
                values.assign(**{name: values[name] * factor}),
                {**heads, name: f"{heads[name]} × {factor:g}"},
            )
            if name in values
            else Block(time, values, heads)
            for time, values, heads in blocks
        ]
    return blocks
