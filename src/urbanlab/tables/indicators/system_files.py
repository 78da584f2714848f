"""The two forms of an indicator system on disk, YAML and a sheet, read into one layout."""

import logging
import math
import re
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd
import yaml

from urbanlab.core.errors import UserError, absent, unknown
from urbanlab.core.wording import listing
from urbanlab.tables.indicators.directions import direction_of
from urbanlab.tables.indicators.indicator import ONE_GROUP
from urbanlab.tables.reading.formats.decoding import detect_encoding
from urbanlab.tables.reading.table import ReadOptions, Table, read_table
from urbanlab.tables.reading.values.numbers import parse_numbers
from urbanlab.tables.reading.vocabulary import says

ROLES = ("id", "time", "region", "name")
OPTIONS = ("group", "direction", "weight", "standards", "best")
_HEADERS = {
    "indicator": ("indicator", "指标", "指标名称", "指标层"),
    "group": ("group", "准则层", "维度", "分组"),
    "direction": ("direction",),
    "weight": ("weight", "权重"),
    "best": ("best",),
    "group weight": ("group weight", "group_weight"),
}
_LIMIT_COLUMN = re.compile(r"\s*(standard|limit)", re.IGNORECASE)

log = logging.getLogger(__name__)


class _Loader(yaml.SafeLoader):
    """Leaves scalars as typed, since YAML reads a column named NO as false, and refuses repeated keys."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = []
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            if key.value in seen:
                raise yaml.MarkedYAMLError(None, None, f"'{key.value}' is given twice", key.start_mark)
            seen.append(key.value)
        return super().construct_mapping(node, deep)


def load_system(path: Path) -> object:
    """The file's content, laid out like the YAML and not yet checked."""
    if path.suffix.lower() not in (".yaml", ".yml", ".json"):
        return _from_sheet(_read_sheet(path))
    try:
        raw = path.read_bytes()
        return yaml.load(raw.decode(detect_encoding(raw)), _Loader)
    except FileNotFoundError:
        raise absent(path) from None
    except OSError as error:
        raise UserError(f"{path}: cannot be read ({error.strerror}).") from error
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        advice = ' A lone - needs quotes: "-".' if "sequence entries" in str(error.problem) else ""
        raise UserError(f"{path}{line}: is not valid YAML ({error.problem}).{advice}") from error
    # PyYAML meets a wrong explicit tag, such as `!!bool maybe`, with the last two.
    except (yaml.YAMLError, ValueError, RecursionError, KeyError, AttributeError) as error:
        raise UserError(f"{path}: is not a YAML text ({str(error).splitlines()[0]}).") from error


def _read_sheet(path: Path) -> Table:
    """The cells as typed, since a dash is a direction. Among weights and limits, it is still a gap."""
    options = ReadOptions(keep_rows=True, missing=())
    parsed = read_table(path, options)
    typed = read_table(path, options, parsed.frame.columns)
    amounts = {parsed.find(name) for key in ("weight", "group weight", "best") for name in _HEADERS[key]}
    gaps = parsed.frame.isna() & [name in amounts or bool(_LIMIT_COLUMN.match(name)) for name in parsed.frame]
    return replace(typed, frame=typed.frame.mask(gaps))


def _from_sheet(sheet: Table) -> dict[str, Any]:
    """A row per indicator. A row whose direction is id, time, region or name gives that column."""
    columns = _columns(sheet)
    limit_columns = [column for column in sheet.frame if _LIMIT_COLUMN.match(column)]
    _check_unused(sheet, columns, limit_columns)
    cells = {key: sheet.labels(column) for key, column in columns.items()}
    cells |= {key: _as_numbers(cells[key]) for key in ("weight", "group weight") if key in cells}
    names, limits = cells.pop("indicator"), [sheet.labels(column) for column in limit_columns]
    if _ends_in_a_total(names, cells):
        log.warning("%s: left out the last row, which holds the total of the weights.", sheet.name)
        names = names.iloc[:-1]
    content: dict[str, Any] = {"indicators": [], "groups": {}}
    for position, (row, name) in enumerate(names.items()):
        entry = {key: cell for key, column in cells.items() if pd.notna(cell := column.iloc[position])}
        role, where = entry.get("direction", "").strip().casefold(), f"{sheet.name}, row {row}"
        if pd.isna(name):
            raise UserError(f"{where}: the indicator has no name.")
        if role in ROLES and role in content:
            raise UserError(f"{where}: both '{content[role]}' and '{name}' are the {role}.")
        if role in ROLES:
            content[role] = name
            continue
        group, share = entry.get("group", ONE_GROUP), entry.pop("group weight", None)
        if share is not None and content["groups"].setdefault(group, share) != share:
            raise UserError(f"{where}: the group '{group}' already weighs {content['groups'][group]}.")
        best = _limits([re.sub(r"(?<=[\d%]) *(?:[-–~～]|to) *", ";", entry.get("best", "")) or None])
        standards = _limits([column.iloc[position] for column in limits])
        content["indicators"].append({name: entry | {"best": best or None, "standards": standards or None}})
    return content


def _columns(sheet: Table) -> dict[str, str]:
    """The sheet's column for each option that it has. Directions are known by their cells as well."""
    columns = {key: found for key, names in _HEADERS.items() for name in names if (found := sheet.find(name))}
    columns["indicator"] = columns.get("indicator") or sheet.column("indicator")
    for column in sheet.frame.columns.difference(list(columns.values()), sort=False):
        words = [cell for cell in sheet.labels(column).dropna() if cell.strip().casefold() not in ROLES]
        ways = {direction_of(word) for word in words}
        # A column of dashes alone is more likely one of empty remarks.
        if "cost" in ways and None not in ways and any(word.strip("-–— ") for word in words):
            columns.setdefault("direction", column)
    return columns


def _as_numbers(cells: pd.Series) -> pd.Series:
    """What is no number stays as typed."""
    numbers = parse_numbers(cells).to_numpy()
    return cells.astype(object).where(pd.isna(numbers), numbers)


def _ends_in_a_total(names: pd.Series, cells: dict[str, pd.Series]) -> bool:
    """A last row that is called a total or nothing, has no direction, and holds the sum of the weights."""
    directed = "direction" in cells and cells["direction"].tail(1).notna().any()
    if "weight" not in cells or len(names) < 3 or directed:
        return False
    name, weights = names.iloc[-1], pd.to_numeric(cells["weight"], errors="coerce")
    called_so = pd.isna(name) or says(name, "total", "maybe_total")
    return called_so and math.isclose(weights.iloc[-1], weights.iloc[:-1].sum(), rel_tol=0.02)


def _check_unused(sheet: Table, columns: dict[str, str], limit_columns: list[str]) -> None:
    """A misspelt `weight` column would silently change every score."""
    unused = [column for column in sheet.frame if column not in (*columns.values(), *limit_columns)]
    missing = [option for option in (*_HEADERS, "standards") if option not in columns]
    for column in unused:
        if get_close_matches(column.casefold(), missing, cutoff=0.8):
            raise unknown("column", column, missing, sheet.name)
    if unused:
        log.warning("%s: only %s are read, not %s.", sheet.name, listing(OPTIONS), listing(unused))


def _limits(cells: list[Any]) -> list[object]:
    """Limits from a cell each, or from one cell such as `35; 75`. What is no plain number stays as typed."""
    texts = [cell.strip("[] ") for cell in cells if pd.notna(cell)]
    if len(cells) == 1 and texts:
        separator = next(
            (sign for sign in ("[;；/]", r"[,，、]?\s+") if re.search(sign, texts[0])), "[,，、]"
        )
        texts = re.split(separator, texts[0])
    numbers = parse_numbers(pd.Series(texts, dtype="str"))
    return [
        text if pd.isna(number) or "%" in text else number
        for text, number in zip(texts, numbers, strict=True)
    ]
