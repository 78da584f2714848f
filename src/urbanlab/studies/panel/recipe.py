"""What a recipe says: the sources, and what to do once they are joined."""

import glob
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.studies.panel.entries import Entry
from urbanlab.studies.panel.expressions import Expression
from urbanlab.tables.source import ReadOptions

KEYS = ("id", "time")
FILLS = ("interpolate", "geometric", "carry", "zero")
_READING = tuple(field.name for field in fields(ReadOptions))
_SOURCE = ("path", *KEYS, "columns", "years", "pivot", "where", "scale", "aliases", "places", "by", *_READING)
_RECIPE = ("sources", "places", "may_differ", "overlap", "corrections", "fill", "deflate", "derive", "where")


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    table: Path | pd.DataFrame
    reading: ReadOptions
    id: tuple[str, ...]
    time: tuple[str, ...]
    """A period or a column, or the columns of the year and of its month or quarter."""
    columns: Mapping[str, str]
    """Each new name and its column, or its measure in a pivot. Empty for all of them."""
    years: Mapping[str, str | None]
    """Each new name, and what the headers of its columns hold beside the year."""
    pivot_names: tuple[str, ...]
    pivot_values: str | None
    where: Expression | None
    scale: Mapping[str, float]
    aliases: tuple[str, ...]
    places: Mapping[str, str]
    by: str | None
    """The panel's column that the ids are values of, where they are larger areas and not places."""


@dataclass(frozen=True)
class Correction:
    where: str
    id: str
    time: str | None
    values: Mapping[str, Entry]


@dataclass(frozen=True)
class Deflation:
    where: str
    columns: Mapping[str, str]
    """Each new column, and the one in current prices."""
    index: str
    base: str
    chained: bool | None


@dataclass(frozen=True)
class Recipe:
    name: str
    sources: tuple[Source, ...]
    places: Mapping[str, str]
    may_differ: tuple[str, ...]
    """Columns such as the state, on which the sources may disagree about one place."""
    overlap: str | None
    corrections: tuple[Correction, ...]
    fill: str | Mapping[str, str]
    """One method for every column, or each column's own."""
    deflate: tuple[Deflation, ...]
    derive: Mapping[str, Expression]
    where: Expression | None

    @property
    def files(self) -> list[Path]:
        return list(dict.fromkeys(each.table for each in self.sources if isinstance(each.table, Path)))


def read_recipe(given: str | Path | Mapping[str, Any]) -> Recipe:
    """Check a recipe without opening its sources. Paths start from its folder, or from the working one."""
    if isinstance(given, Mapping):
        entry, folder = Entry(given, "the recipe"), Path()
    elif isinstance(given, str | Path):
        entry, folder = Entry.load(path := Path(given).expanduser()), path.parent
    else:
        raise UserError(f"A recipe is the path of a YAML file or a dict, not a {type(given).__name__}.")
    entry.allow(_RECIPE)
    sources = [
        source
        for position, each in enumerate(entry["sources"].items("source"), 1)
        for source in _sources(each, folder, position)
    ]
    if not any(source.id and not source.by for source in sources):
        raise entry.error("needs a list of sources, and in one of them an id: the column that names places.")
    return Recipe(
        name=entry.where,
        sources=_named_apart(sources),
        places=entry["places"].pairs(),
        may_differ=entry["may_differ"].texts(),
        overlap=entry["overlap"].choice(("first", "last")) if entry["overlap"] else None,
        corrections=tuple(map(_correction, entry["corrections"].items("correction"))),
        fill=_fill(entry["fill"]),
        deflate=tuple(map(_deflation, entry["deflate"].items())),
        derive=_formulas(entry["derive"]),
        where=_condition(entry["where"]),
    )


def _sources(entry: Entry, folder: Path, position: int) -> list[Source]:
    """One source, or one for each file that its path's * matches."""
    entry.allow(_SOURCE)
    pivot, years = entry["pivot"], entry["years"]
    pivot.allow(("names", "values"))
    if pivot and not (pivot["names"] and (pivot["values"] or years)):
        raise pivot.error("needs names, the column that says what is measured, and values.")
    if len(entry["time"].texts()) > 2:
        raise entry["time"].error("is a period, a column, or two columns such as [year, month].")
    if years and entry["time"]:
        raise entry.error("give time or years, not both: with years, the periods are the headers.")
    if not entry["id"] and (entry["by"] or not (entry["time"] or years)):
        raise entry.error("needs id, the column that names the places.")
    tables: dict[str, Path | pd.DataFrame]
    if isinstance(entry["path"].value, pd.DataFrame):
        tables = {f"table {position}": entry["path"].value}
    else:
        tables = {path.name: path for path in matching(entry["path"].text(), folder)}
    return [
        Source(
            name=f"{name} ({entry['sheet'].text()})" if entry["sheet"] else name,
            table=table,
            reading=_reading(entry),
            id=entry["id"].texts(),
            time=entry["time"].texts(),
            columns=entry["columns"].pairs(),
            years=years.pairs() if isinstance(years.value, Mapping | list) else dict.fromkeys(years.texts()),
            pivot_names=pivot["names"].texts(),
            pivot_values=pivot["values"].optional(),
            where=_condition(entry["where"]),
            scale={column: factor.number() for column, factor in entry["scale"].mapping().items()},
            aliases=entry["aliases"].texts(),
            places=entry["places"].pairs(),
            by=entry["by"].optional(),
        )
        for name, table in tables.items()
    ]


def matching(pattern: str, folder: Path) -> list[Path]:
    """The file of that name, or those that a * in its last part matches, less Excel's lock files."""
    path = (folder / Path(pattern).expanduser()).absolute()
    if "*" not in path.name or path.exists():
        return [path]
    found = path.parent.glob("*".join(map(glob.escape, re.split(r"\*+", path.name))))
    if paths := sorted(each for each in found if each.is_file() and not each.name.startswith(("~$", "."))):
        return paths
    raise UserError(f"No file matches {path}.")


def _named_apart(sources: list[Source]) -> tuple[Source, ...]:
    counts = Counter(source.name for source in sources)
    return tuple(
        replace(source, name=f"{source.name} (source {at})") if counts[source.name] > 1 else source
        for at, source in enumerate(sources, 1)
    )


def _reading(entry: Entry) -> ReadOptions:
    options: dict[str, Any] = {name: entry[name].value for name in _READING if entry[name]}
    options |= {name: entry[name].text() for name in ("sheet", "encoding", "decimal") if entry[name]}
    if entry["header"] and (header := entry["header"].text()).isdecimal():
        options["header"] = int(header)
    if entry["missing"]:
        options["missing"] = entry["missing"].texts()
    if entry["keep_rows"]:
        options["keep_rows"] = entry["keep_rows"].flag()
    try:
        return ReadOptions(**options)
    except UserError as error:
        raise entry.error(str(error)) from None


def _formulas(entry: Entry) -> dict[str, Expression]:
    return {name: Expression.parse(entry.pairs()[name], each.where) for name, each in entry.mapping().items()}


def _condition(entry: Entry) -> Expression | None:
    """Conditions in a list must all hold."""
    texts = entry.texts()
    joined = " and ".join(f"({text})" if len(texts) > 1 else text for text in texts)
    return Expression.parse(joined, entry.where) if texts else None


def _correction(entry: Entry) -> Correction:
    values = {name: value for name, value in entry.mapping().items() if name not in KEYS}
    if not values:
        raise entry.error("names no column. Write it as {id: Leeds, time: 2017, gdp: 34000}.")
    return Correction(entry.where, entry["id"].text(), entry["time"].optional(), values)


def _fill(entry: Entry) -> str | dict[str, str]:
    if entry.is_mapping:
        return {column: method.choice(FILLS) for column, method in entry.mapping().items()}
    method = entry.choice((*FILLS, "none", "false")) if entry else "none"
    return method if method in FILLS else {}


def _deflation(entry: Entry) -> Deflation:
    entry.allow(("columns", "index", "base", "chained"))
    if not (entry["columns"] and entry["index"] and entry["base"]):
        raise entry.error("write it as {columns: [gdp], index: cpi, base: 2015}.")
    named = entry["columns"].is_mapping
    columns = {new if named else f"real_{old}": old for new, old in entry["columns"].pairs().items()}
    chained = entry["chained"].flag() if entry["chained"] else None
    return Deflation(entry.where, columns, entry["index"].text(), entry["base"].text(), chained)
