"""From a model's or data set's settings to its class, by way of `conf/` and never of a run folder."""

import importlib
from dataclasses import fields
from typing import Any

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.settings import Settings, defaults, overridden
from urbanlab.core.spec import DataSpec
from urbanlab.data.base import PlacesDataModule
from urbanlab.models.base import Model
from urbanlab.tables.splits import SplitPlan

_NOT_ARGUMENTS = {"_target_", "name", "scaling"}


def model_class(settings: Settings) -> type[Model]:
    return _class_of("model", settings)


def data_class(settings: Settings) -> type[PlacesDataModule]:
    return _class_of("data", settings)


def build_model(settings: Settings, spec: DataSpec) -> Model:
    return model_class(settings)(spec, **_arguments("model", settings))


def build_data(settings: Settings, split: Settings) -> PlacesDataModule:
    for name in split.keys() - {field.name for field in fields(SplitPlan)}:
        raise unknown("option", f"split.{name}", [f"split.{field.name}" for field in fields(SplitPlan)])
    return data_class(settings)(SplitPlan(**split), **_arguments("data", settings))


def _class_of(group: str, settings: Settings) -> Any:
    target = defaults(group, settings["name"])["_target_"]
    if settings.get("_target_", target) != target:
        raise UserError(
            f"The {group} '{settings['name']}' is {target}, so '{settings['_target_']}' is refused."
        )
    module, _, name = target.rpartition(".")
    return getattr(importlib.import_module(module), name)


def _arguments(group: str, settings: Settings) -> Settings:
    complete = overridden(defaults(group, settings["name"]), settings)
    return {name: value for name, value in complete.items() if name not in _NOT_ARGUMENTS}
