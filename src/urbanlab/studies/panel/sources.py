"""One source, read and reshaped so that each value has a place, a period and a name."""

import logging
import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import counted, listing
from urbanlab.studies.panel.evaluation import Evaluation
from urbanlab.studies.panel.recipe import KEYS, Source
from urbanlab.studies.panel.reshaping import Block, block_of, column_of, pivoted, year_columns, years_across
from urbanlab.studies.panel.timeline import is_period
from urbanlab.tables.place_names import PARTS
from urbanlab.tables.reading.table import Table, read_table
from urbanlab.tables.reading.text import name_key
from urbanlab.tables.source import losses
from urbanlab.tables.spellings import respelled

log = logging.getLogger(__name__)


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
    keys = [*source.id, *source.aliases, *source.pivot_names, *source.time]
    table = _opened(source, keys)
    if source.years and (stacked := table.find("year")) and not year_columns(table):
        source = _already_stacked(source, table, stacked)
    named = {key: [column_of(table, name) for name in getattr(source, key)] for key in ("id", "pivot_names")}
    aliases = [column_of(table, name) for name in source.aliases]
    time, time_column = _time(source, table)
    warnings: list[str] = []
    ids = _labels(table, named["id"], PARTS) if source.id else None
    keep = _kept(source, table, {"id": ids, "time": time}, warnings)
    rows = _rows(source, table, [*named["id"], *named["pivot_names"], *time_column], keep)
    taken = {*named["id"], *named["pivot_names"], *time_column}
    if source.years:
        blocks = years_across(source, table, rows)
        if source.columns and not source.pivot_names:
            blocks.append(block_of(table, rows, None, source.columns))
    elif source.pivot_values:
        blocks = [block_of(table, rows, time, {"value": source.pivot_values})]
    else:
        wanted = source.columns or {
            name: name for name in table.frame if name not in taken and name_key(name) not in KEYS
        }
        blocks = [block_of(table, rows, time, wanted)]
    if source.pivot_names:
        blocks = pivoted(source, blocks, _labels(table, named["pivot_names"], "_")[rows])
    blocks = [_with_one_spelling(block, source.name, warnings) for block in blocks]
    others = [_labels(table, [alias], "")[rows] for alias in aliases]
    return Reading(
        source, table, None if ids is None else ids[rows], others, _scaled(source, blocks), warnings
    )


def period_in(name: str) -> str | None:
    """The one period in a file's name, such as 2017 or 2017Q1."""
    found = re.findall(r"(?i)(?<!\d)\d{4}(?:-?q[1-4]|-\d\d)?(?!\d)", name)
    return found[0] if len(found) == 1 and is_period(found[0]) else None


def _opened(source: Source, text: list[str]) -> Table:
    """Of what the reader left out, one line: a recipe may have fifty sources. The report has it all."""
    if isinstance(source.table, Path):
        table = replace(read_table(source.table, source.reading, text), name=source.name)
    else:
        table = Table.of(source.table, source.name, text, source.reading)
    if notes := losses(table):
        brief = (
            textwrap.shorten(note, 80, placeholder="… (see the report)") if len(note) > 200 else note
            for note in notes
        )
        log.warning(" ".join([table.describe()[0], *brief]))
    return table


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
        return replace(source, years={}, time=(year,), pivot_values=next(iter(columns.values())))
    return replace(source, years={}, time=(year,), columns={**columns, **source.columns})


def _time(source: Source, table: Table) -> tuple[pd.Series | None, list[str]]:
    """Each row's period, and the column that holds it, if one does."""
    if not source.time:
        return None, []
    if len(source.time) == 2:
        year, part = (column_of(table, name) for name in source.time)
        between = "Q" if re.search(r"(?i)^q|quarter|季", part) else "-"
        parts = _labels(table, [part], "").str.replace(r"^[QqMm第](?=\d)|季度$|月$", "", regex=True)
        return _labels(table, [year], "").str.removesuffix("年") + between + parts, [year, part]
    (time,) = source.time
    if time == "filename" and not table.find(time):
        if not (found := isinstance(source.table, Path) and period_in(source.table.stem)):
            raise UserError(f"{source.name}: time is filename, but that name does not hold one year.")
        time = found
    if is_period(time):
        return pd.Series(time, range(len(table.frame)), dtype="str"), []
    column = column_of(table, time)
    return _labels(table, [column], ""), [column]


def _kept(source: Source, table: Table, keys: dict[str, pd.Series | None], warnings: list[str]) -> np.ndarray:
    """Which rows the source's `where` keeps. It names the file's columns, or `id` and `time`."""

    def column(name: str) -> pd.Series:
        found = None if table.find(name) else keys.get(name)
        found = table.frame[table.column(name)] if found is None else found
        whole = found.dtype.kind != "f" and found.dropna().str.fullmatch(r"[1-9]\d{0,8}").all()
        return found.astype(float) if whole else found

    if not source.where:
        return np.ones(len(table.frame), bool)
    evaluation = Evaluation(source.where, len(table.frame), column, warnings)
    keep = evaluation.condition().fillna(False).to_numpy(bool)
    for fault in evaluation.faults:
        raise evaluation.error(
            f"{fault.cause} in {source.name}, row {table.frame.index[fault.rows.argmax()]}."
        )
    return keep


def _rows(source: Source, table: Table, keys: list[str], keep: np.ndarray) -> np.ndarray:
    """The positions of the rows to use. Each needs a place and a period."""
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


def _labels(table: Table, columns: Iterable[str], between: str) -> pd.Series:
    first, *rest = (table.labels(column).reset_index(drop=True) for column in columns)
    return first.str.cat(rest, sep=between) if rest else first


def _with_one_spelling(block: Block, source: str, warnings: list[str]) -> Block:
    """Port and PORT are one category, as they are to the other verbs."""
    for name, column in block.values.items():
        if column.dtype.kind != "f" and 2 * column.nunique() <= len(column):
            block.values[name], changes = respelled(column)
            warnings += [f"{source}, column '{name}': read {listing(changes)}."] * bool(changes)
    return block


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
                values.assign(**{name: _times(values[name], factor)}),
                {**heads, name: f"{heads[name]} × {factor:g}"},
            )
            if name in values
            else Block(time, values, heads)
            for time, values, heads in blocks
        ]
    return blocks


def _times(column: pd.Series, factor: float) -> pd.Series:
    """Rounded to the digits that a float holds, so that 0.07 × 100 is 7."""
    return (column * factor).map("{:.15g}".format).astype(float)
