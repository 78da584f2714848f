"""From the options of `data=table` to a Dataset."""

from pathlib import Path
from typing import Any

import yaml

from urbanlab.core.errors import UserError
from urbanlab.core.settings import Settings
from urbanlab.tables.columns.roles import Roles, dataset_of
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.source import open_table


def read_dataset(options: Settings, fold_column: str | None) -> Dataset:
    if options["path"] is None:
        raise UserError("data=table needs data.path=<your CSV, Excel or Parquet file>.")
    roles = Roles.of(options | {"themes": _themes(options["themes"])})
    table = open_table(options["path"], options, text=[str(roles.id)] if roles.id else [])
    return dataset_of(table, roles, fold_column)


def _themes(given: Any) -> dict[str, list[str]] | None:
    themes = given
    if isinstance(given, str):
        try:
            themes = yaml.safe_load(Path(given).read_bytes())
        except (OSError, yaml.YAMLError) as error:
            raise UserError(f"data.themes: {given} cannot be read ({error}).") from error
    if given is None or (
        isinstance(themes, dict) and all(isinstance(names, list) for names in themes.values())
    ):
        return themes
    raise UserError(
        f"data.themes: {given} must give each theme a list of columns, as in 'economy: [gdp, wages]'."
    )
