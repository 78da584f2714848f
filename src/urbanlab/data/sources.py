"""Reading the files of a DataModule without torch, so that a mistake in them is reported at once."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.data.forecasting.origins import Origins
from urbanlab.data.forecasting.reading import read_panel
from urbanlab.data.located import Located
from urbanlab.data.places import Places
from urbanlab.tables.columns.own_table import read_dataset
from urbanlab.tables.columns.roles import Roles
from urbanlab.tables.location.locating import Where
from urbanlab.tables.source import ReadOptions
from urbanlab.tables.splits import SplitPlan


def read_table_places(options: Mapping[str, Any], plan: SplitPlan) -> Places:
    """`options` are the arguments of `TableDataModule`."""
    source, roles = options["path"], Roles.of(options)
    if not isinstance(roles.target, Hashable):
        raise UserError("target is the name of a column of the table, not the column itself.")
    if isinstance(source, pd.DataFrame):
        roles = _with_categoricals(roles, source)
    read = partial(read_dataset, source, fold_column=plan.column, where=Where.of(options))
    if roles.horizon is not None:
        return Origins(*read_panel(read, roles, options), roles.horizon)
    dataset = read(roles, ReadOptions.of(options))
    if dataset.location or dataset.regions is not None:
        return Located(dataset, options["rare_event"], options["neighbours"])
    return Places(dataset, options["rare_event"])


def read_city_places(options: Mapping[str, Any], plan: SplitPlan) -> Places:
    """`options` are the arguments of `BuildingsDataModule`."""
    from urbanlab.data.city import Buildings
    from urbanlab.geo.buildings.options import AreaOptions
    from urbanlab.geo.buildings.study_area import training_area

    return Buildings(training_area(AreaOptions.of(options), plan.column))


READERS: dict[str, tuple[str, Callable[[Mapping[str, Any], SplitPlan], Places]]] = {
    "urbanlab.data.table.TableDataModule": ("path", read_table_places),
    "urbanlab.data.buildings.BuildingsDataModule": ("buildings", read_city_places),
}
"""For each DataModule of users' files: the argument that also takes what was read, and its reader."""


def _with_categoricals(roles: Roles, frame: pd.DataFrame) -> Roles:
    """Add what pandas' categoricals say: that numbers are codes, and how the target's classes are ordered."""
    kinds = {name: kind for name, kind in frame.dtypes.items() if isinstance(kind, pd.CategoricalDtype)}
    coded = [str(n) for n, kind in kinds.items() if kind.categories.dtype.kind in "iuf" and not kind.ordered]
    roles = replace(roles, categories=roles.categories or coded)
    if roles.target in kinds and roles.ordered is None:
        kind = kinds[roles.target]
        return replace(roles, ordered=kind.ordered and list(map(str, kind.categories)))
    return roles
