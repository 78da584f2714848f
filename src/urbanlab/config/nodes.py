"""One file of `conf/` as plain settings, for callers in Python."""

import copy
import functools
from collections.abc import Mapping
from typing import Any, cast

from hydra._internal.config_repository import CachingConfigRepository
from hydra._internal.defaults_list import create_defaults_list
from omegaconf import OmegaConf

from urbanlab.config.sources import loader
from urbanlab.core.errors import unknown


def choices(group: str) -> list[str]:
    return loader().get_group_options(group)


def node(group: str, name: str, overrides: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """What `group=name` selects, such as `node("model", "mlp", {"lr": 0.01})`. A verb's group is "".

    An override must name an option that is there. Its value is taken as it is, and never interpolated.
    """
    settings = copy.deepcopy(_composed(group, name))
    for option in overrides or {}:
        if option not in settings:
            raise unknown("option", option, settings)
    return settings | dict(overrides or {})


@functools.cache
def _composed(group: str, name: str) -> dict[str, Any]:
    if group and name not in choices(group):
        raise unknown(group, name, choices(group))
    composer = loader()
    files = CachingConfigRepository(composer.repository)
    # Without Hydra's own settings, which take most of a composition's time.
    listed = create_defaults_list(
        files, f"{group}/{name}".lstrip("/"), [], prepend_hydra=False, skip_missing=False
    )
    own = [entry for entry in listed.defaults if group or not entry.package]
    config = composer._compose_config_from_defaults_list(own, files)
    settings = cast(dict[str, Any], OmegaConf.to_container(config))
    return settings.get(group) or {
        key: settings[key] for key in settings if key not in {group, "hydra", "verbs"}
    }
