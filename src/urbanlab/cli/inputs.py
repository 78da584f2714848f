"""The user's files are read before torch is imported, so that a mistake or a refusal does not wait for it."""

from urbanlab.core.settings import Settings, defaults, overridden
from urbanlab.tables.columns.own_table import read_dataset
from urbanlab.tables.columns.roles import Roles
from urbanlab.tables.reading.options import ReadOptions


def with_inputs_read(settings: Settings) -> Settings:
    """The same settings, with what was read in place of the main file's name."""
    name, fold_column = settings["data"]["name"], settings["split"].get("column")
    data = overridden(defaults("data", name), settings["data"])
    if name == "table":
        data["path"] = read_dataset(data["path"], Roles.of(data), ReadOptions.of(data), fold_column)
    elif name == "buildings":
        from urbanlab.geo.buildings.options import AreaOptions
        from urbanlab.geo.buildings.study_area import training_area

        data["buildings"] = training_area(AreaOptions.of(data), fold_column)
    return settings | {"data": data}
