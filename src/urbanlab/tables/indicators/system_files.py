"""The two forms of an indicator system on disk, YAML and a sheet, read into one layout."""

import logging
import math
import re
from difflib import get_close_matches
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd
import yaml

from urbanlab.core.errors import UserError, absent, unknown
from urbanlab.core.wording import listing
from urbanlab.tables.reading.formats.decoding import detect_encoding
from urbanlab.tables.reading.table import ReadOptions, Table, read_table
from urbanlab.tables.reading.values.numbers import parse_numbers

ROLES = ("id", "time", "region", "name")
OPTIONS = ("group", "direction", "weight", "standards")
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
        text = ("indicator", "group", "direction", "standards")
        return _from_sheet(read_table(path, ReadOptions(keep_rows=True), text))
    try:
        raw = path.read_bytes()
        return yaml.load(raw.decode(detect_encoding(raw) or "utf-8"), _Loader)
    except FileNotFoundError:
        raise absent(path) from None
    except OSError as error:
        raise UserError(f"{path}: cannot be read ({error.strerror}).") from error
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UserError(f"{path}{line}: is not valid YAML ({error.problem}).") from error
    # PyYAML meets a wrong explicit tag, such as `!!bool maybe`, with the last two.
    except (yaml.YAMLError, ValueError, RecursionError, KeyError, AttributeError) as error:
        raise UserError(f"{path}: is not a YAML text ({str(error).splitlines()[0]}).") from error


def _from_sheet(sheet: Table) -> dict[str, Any]:
    """A row per indicator. A row whose direction is id, time, region or name gives that column."""
    names = sheet.labels("indicator")
    cells = {key: sheet.labels(key) for key in ("group", "direction", "weight") if sheet.find(key)}
    limit_columns = [column for column in sheet.frame if _LIMIT_COLUMN.match(column)]
    _check_unused(sheet, {sheet.column(key) for key in ("indicator", *cells)} | set(limit_columns))
    limits = [sheet.labels(column) for column in limit_columns]
    content: dict[str, Any] = {"indicators": []}
    for position, (row, name) in enumerate(names.iloc[: -1 if _ends_in_a_total(cells) else None].items()):
        entry = {key: cell for key, column in cells.items() if pd.notna(cell := column.iloc[position])}
        role = entry.get("direction", "").strip().casefold()
        if pd.isna(name):
            raise UserError(f"{sheet.name}, row {row}: the indicator has no name.")
        if role in ROLES and role in content:
            raise UserError(f"{sheet.name}, row {row}: both '{content[role]}' and '{name}' are the {role}.")
        if role in ROLES:
            content[role] = name
        else:
            standards = _limits([column.iloc[position] for column in limits])
            content["indicators"].append({name: entry | {"standards": standards}})
    return content


def _ends_in_a_total(cells: dict[str, pd.Series]) -> bool:
    """A last row with nothing but the sum of the weights, where the other rows also have a direction."""
    if "weight" not in cells or "direction" not in cells or len(cells["weight"]) < 4:
        return False
    weights, directions = parse_numbers(cells["weight"]), cells["direction"]
    alone = pd.isna(directions.iloc[-1]) and directions.iloc[:-1].notna().all()
    return bool(alone and math.isclose(weights.iloc[-1], weights.iloc[:-1].sum(), rel_tol=0.01))


def _check_unused(sheet: Table, used: set[str | None]) -> None:
    """A misspelt `direction` column would silently turn every cost into a benefit."""
    unused = [column for column in sheet.frame if column not in used]
    missing = [option for option in OPTIONS if not sheet.find(option)]
    for column in unused:
        if get_close_matches(column.casefold(), missing, cutoff=0.8):
            raise unknown("column", column, missing, sheet.name)
    if unused:
        log.warning("%s: only %s are read, not %s.", sheet.name, listing(OPTIONS), listing(unused))


def _limits(cells: list[Any]) -> list[object]:
    """Limits from a cell each, or from one cell such as `35; 75; 115`. What is no number stays as typed."""
    texts = [cell.strip("[] ") for cell in cells if pd.notna(cell)]
    if len(cells) == 1 and texts:
        separator = next(
            (sign for sign in ("[;；/]", r"[,，、]?\s+") if re.search(sign, texts[0])), "[,，、]"
        )
        texts = re.split(separator, texts[0])
    numbers = parse_numbers(pd.Series(texts, dtype="str"))
    return [text if pd.isna(number) else number for text, number in zip(texts, numbers, strict=True)]
