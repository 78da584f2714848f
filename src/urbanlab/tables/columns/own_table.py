"""From the options of `data=table` to a Dataset."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import yaml

from urbanlab.core.errors import UserError
from urbanlab.tables.columns.roles import Roles, dataset_of
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.location.locating import Where, located
from urbanlab.tables.reading.options import ReadOptions
from urbanlab.tables.source import TableSource, open_table


def read_dataset(
    source: TableSource | None,
    roles: Roles,
    reading: ReadOptions,
    fold_column: str | None,
    where: Where | None = None,
) -> Dataset:
    """Read a file or a DataFrame for training. `roles.themes` may be the path of a YAML file."""
    if source is None:
        raise UserError("data=table needs data.path=<your CSV, Excel or Parquet file>.")
    roles = replace(roles, themes=_themes(roles.themes))
    region = where.region_column if where else None
    table = open_table(source, reading, text=[str(name) for name in (roles.id, roles.time, region) if name])
    dataset = dataset_of(table, roles, fold_column, region)
    return located(dataset, table, where) if where else dataset


def _themes(given: Any) -> Any:
    themes = given
    if isinstance(given, str | PathLike):
        try:
            themes = yaml.safe_load(Path(given).read_bytes())
        except (OSError, yaml.YAMLError) as error:
            raise UserError(f"data.themes: {given} cannot be read ({error}).") from error
    if given is None or (
        isinstance(themes, Mapping) and all(isinstance(names, list | tuple) for names in themes.values())
    ):
        return themes
    raise UserError(
        f"data.themes: {given} must give each theme a list of columns, as in 'economy: [gdp, wages]'."
    )
