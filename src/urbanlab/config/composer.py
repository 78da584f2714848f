"""A verb's settings: Hydra composes them, and the signatures check them."""

import logging
import os
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import yaml
from hydra import version
from hydra.core.default_element import GroupDefault, ResultDefault
from hydra.core.hydra_config import HydraConfig
from hydra.core.object_type import ObjectType
from hydra.core.utils import JobRuntime, setup_globals
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from urbanlab.config import mistakes
from urbanlab.config.kinds import Kind
from urbanlab.config.nodes import node
from urbanlab.config.signatures import NO_DEFAULT, Option
from urbanlab.config.sources import loader, signature_options
from urbanlab.config.text import in_grammar
from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError, absent
from urbanlab.core.settings import Settings

log = logging.getLogger(__name__)

Overrides = dict[str, str | None]
"""Each key, with any leading + or ~, and its value in Hydra's grammar. `~key` has none."""

# The folders and the logging are ours.
_BARE = [
    "hydra/job_logging=none",
    "hydra/hydra_logging=none",
    "hydra/output=urbanlab",
    "hydra.output_subdir=null",
]
_WHOLE = Kind(frozenset({"int"}))
_UNREADABLE = (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError)


class Composer:
    """Hydra, for one verb and the folders that the user adds to its search path."""

    def __init__(
        self, verb: str, config_dir: str | None = None, name: str | None = None, searchpath: str | None = None
    ) -> None:
        version.setbase("1.3")
        setup_globals()
        JobRuntime().set("name", verb)
        folder = Path(config_dir).expanduser() if config_dir else None
        if folder and not folder.is_dir():
            raise absent(folder, "folder")
        self.verb, self.name, self.loader = verb, name or verb, loader(folder and folder.resolve())
        self._always = [
            *_BARE,
            *([f"hydra.searchpath={in_grammar(searchpath, False, None)}"] if searchpath else []),
        ]
        try:
            # Hydra only warns of a search path that leads nowhere.
            with warnings.catch_warnings(action="error", category=UserWarning):
                self.files = self.loader._parse_overrides_and_create_caching_repo(self.name, self._always)[1]
        except (*_UNREADABLE, UserWarning) as error:
            raise mistakes.unreadable(error) from error
        self._lists: dict[tuple[str, ...], list[ResultDefault]] = {}
        self.usual = node("", verb)
        self.groups: dict[str, Any] = {
            entry.group: entry.value
            for entry in cast(Any, self.files.load_config(verb)).defaults_list
            if isinstance(entry, GroupDefault) and entry.group and not (entry.optional or entry.override)
        }

    def choices(self, group: str) -> list[str]:
        inner = self.files.get_group_options(group, ObjectType.GROUP)
        nested = [f"{folder}/{name}" for folder in inner for name in self.choices(f"{group}/{folder}")]
        return [*self.files.get_group_options(group), *nested]

    def verbs_of(self, preset: str) -> list[str]:
        """A preset may list the verbs that it is for, under `verbs`."""
        found = self.files.load_config(f"experiment/{preset}")
        return list(OmegaConf.select(found.config, "verbs", default=[self.verb])) if found else [self.verb]

    def overrides(self, typed: Mapping[str, str | None], sweeping: bool = False) -> Overrides:
        """What the user typed, in Hydra's grammar."""
        keys = {
            *self.usual,
            *self.groups,
            *(key.lstrip("+").partition(".")[0] for key in typed if key[0] == "+"),
        }
        overrides: Overrides = {}
        for key, text in typed.items():
            if key.lstrip("+~") in self.groups:
                off = key[0] == "~" or text in {"null", "None", ""}
                key = key.lstrip("+~")
                if off and self.groups[key] is None:
                    continue
                text = "none" if off and "none" in self.choices(key) else "null" if off else text
            own = key.lstrip("+").startswith("hydra")
            overrides[key] = (
                text if text is None else in_grammar(text, sweeping and not own, None if own else keys)
            )
        return overrides

    def chosen(self, overrides: Overrides) -> Overrides:
        """Those that choose a file of a group."""
        groups = (key for key in overrides if self.files.group_exists(key.lstrip("+~").partition("@")[0]))
        return {key: overrides[key] for key in groups}

    def words(self, overrides: Overrides) -> list[str]:
        return [*self._always, *as_words(overrides)]

    def config(self, overrides: Overrides) -> DictConfig:
        """One job's whole config, with Hydra's own node."""
        mistakes.check_choices(self, overrides)
        try:
            config = self.loader.load_configuration(self.name, self.words(overrides), RunMode.RUN)
        except _UNREADABLE as error:
            raise mistakes.explained(self, overrides, error) from error
        HydraConfig.instance().set_config(config)
        return config

    def files_used(self, overrides: Overrides) -> list[tuple[str, str]]:
        """The path of each config that is merged, in order, with the prefix of its options."""
        words = self.words(self.chosen(overrides))
        if (key := tuple(words)) not in self._lists:
            self._lists[key] = self.loader.compute_defaults_list(self.name, words, RunMode.RUN).defaults
        listed = self._lists[key]
        places = ((entry.config_path or "", entry.package or "") for entry in listed)
        return [
            (path, package and f"{package}.") for path, package in places if not path.startswith("hydra/")
        ]

    def options(self, overrides: Overrides) -> dict[str, Option]:
        options: dict[str, Option] = {}
        for path, prefix in self.files_used(overrides):
            holders = [source.path for source in self.files.get_sources() if source.is_config(path)]
            if len(holders) > 1:
                log.warning("%s.yaml in %s is not used, since %s has one. Rename it.", path, *holders[1::-1])
            for name, option in (signature_options(path) or {}).items():
                meaning = option.meaning or options.get(prefix + name, option).meaning
                options[prefix + name] = replace(option, meaning=meaning)
        return options

    def settings(self, overrides: Overrides, config: DictConfig | None = None) -> Settings:
        """Plain, resolved and checked. Files have absolute paths, so that a run resumes from anywhere."""
        config, options = config or self.config(overrides), self.options(overrides)
        typed = {key.lstrip("+"): text for key, text in overrides.items() if text}

        def checked(key: str, value: Any) -> Any:
            if isinstance(value, dict):
                return {name: checked(f"{key}.{name}".lstrip("."), item) for name, item in value.items()}
            if value == "???" and key not in typed:
                raise UserError(f"{key} needs a value.")
            if key in {"seed", "split.seed"}:
                check_number(key, _WHOLE.checked(key, value), 0, 2**63 - 1, whole=True)
            option = options.get(key, Option())
            if value != option.default and not (
                value is None and option.default is NO_DEFAULT and key not in typed
            ):
                taken = option.kind.checked(key, value)
                # A column named 2019.10 is not the number 2019.1.
                number = isinstance(value, float) and isinstance(taken, str) and key in typed
                value = typed[key] if number else taken
            return _located(value, "Path" in option.kind.names)

        try:
            own = OmegaConf.masked_copy(config, [str(key) for key in config if key not in {"hydra", "verbs"}])
            settings = cast(Settings, OmegaConf.to_container(own, resolve=True))
        except _UNREADABLE as error:
            raise mistakes.unreadable(error) from error
        for group in ("model", "generator"):
            if isinstance(settings.get(group), dict):
                settings[group].setdefault("name", config.hydra.runtime.choices.get(group) or group)
        return checked("", settings | {key: self.usual[key] for key in self.usual if key not in settings})


def as_words(overrides: Mapping[str, str | None]) -> list[str]:
    return [key if value is None else f"{key}={value}" for key, value in overrides.items()]


def _located(value: Any, is_path: bool) -> Any:
    """Where no annotation says so, text is a path if it names a file that has a suffix."""
    if isinstance(value, list):
        return [_located(item, is_path) for item in value]
    if not isinstance(value, str) or not value:
        return value
    # A layer of a GeoPackage is named after a colon.
    for file in map(os.path.expanduser, filter(None, (value, value.rpartition(":")[0]))):
        if os.path.exists(file) if is_path else os.path.isfile(file) and Path(file).suffix:  # noqa: PTH110, PTH113
            return str(Path(value).expanduser().resolve())
    return value
