"""The user's own table."""

from pathlib import Path
from typing import Any

import yaml

from urbanlab.core.errors import UserError
from urbanlab.data.base import PlacesDataModule
from urbanlab.tables.columns.roles import Roles, dataset_of
from urbanlab.tables.source import READ_OPTIONS, TableSource, open_table
from urbanlab.tables.splits import SplitPlan


class TableDataModule(PlacesDataModule):
    def __init__(self, plan: SplitPlan, path: TableSource | None, **options: Any) -> None:
        if path is None:
            raise UserError("data=table needs data.path=<your CSV, Excel or Parquet file>.")
        parts = {name: value for name, value in options.items() if name not in READ_OPTIONS}
        roles = Roles(themes=_themes(parts.pop("themes")), **parts)
        table = open_table(path, options, text=[str(roles.id)] if roles.id else [])
        super().__init__(plan, dataset_of(table, roles, plan.column))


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
