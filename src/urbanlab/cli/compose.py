"""From overrides to plain settings, with Hydra's errors put in the user's terms."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from hydra import compose, initialize_config_dir
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import QuotedString
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from urbanlab.cli.arguments import Command, is_group
from urbanlab.core.errors import UserError, unknown
from urbanlab.core.settings import CONF, Settings, choices, defaults, flattened

# Options that may name a file. They are saved as absolute paths, so that a run resumes from anywhere.
_PATHS = {"path", "root", "themes", "run", "input", "table", "indicators", "boundaries", "standards"}
_PATHS |= {"buildings", "venues", "stations", "landuse", "centres", "osm"}
_NULLABLE = {
    "judge",
    "caveat",
    "model.length",
    "model.patch",
    "model.epochs",
    "model.decay_rows",
    "model.sigma",
    "pnn_sigma",
}


def compose_job(command: Command) -> Settings:
    with explained():
        check_overrides(command.verb, command.overrides)
        with initialize_config_dir(str(CONF), job_name=command.verb, version_base="1.3"):
            return plain(compose(command.verb, as_words(command.overrides)))


def check_overrides(verb: str, overrides: Mapping[str, str]) -> None:
    """Each name must be in the files that the groups select, and each value of its default's kind."""
    groups = {key: value for key, value in overrides.items() if is_group(verb, key)}
    for group, choice in groups.items():
        if (
            choices(group)
            and (group, choice) != ("experiment", "null")
            and choice not in choices(group)
            and not group.startswith("hydra")
        ):
            raise unknown(group, choice, choices(group))
    with initialize_config_dir(str(CONF), job_name=verb, version_base="1.3"):
        usual = cast(Settings, OmegaConf.to_container(compose(verb, as_words(groups))))
    usual |= flattened(usual)
    for key, text in overrides.items():
        if key in groups or key.startswith(("+", "hydra.")):
            continue
        if key not in usual:
            if (
                verb in {"train", "augment"}
                and "data" not in groups
                and key.removeprefix("data.") in defaults("data", "table")
            ):
                raise UserError(f"{key} is an option of your own table: add data=table.")
            raise unknown("option", key, [*usual, "output_dir", "resume"])
        (override,) = OverridesParser.create().parse_overrides([f"{key}={text}"])
        for value in override.sweep_iterator() if override.is_sweep_override() else [override.value()]:
            _check_kind(key, value.text if isinstance(value, QuotedString) else value, usual[key])


def plain(config: DictConfig) -> Settings:
    return _with_absolute_paths(cast(Settings, OmegaConf.to_container(config, resolve=True)))


def preset_sweep(command: Command) -> Command:
    """An experiment with `hydra.sweeper.params` is a sweep, in which the user's own overrides win."""
    name = command.overrides.get("experiment")
    if name not in choices("experiment"):
        return command
    params = OmegaConf.select(OmegaConf.load(CONF / "experiment" / f"{name}.yaml"), "hydra.sweeper.params")
    if not params:
        return command
    swept = {key: str(value) for key, value in params.items()}
    kept = {"experiment": swept["experiment"]} if "experiment" in swept else {}
    return replace(command, overrides=swept | command.overrides | kept, multirun=True)


def as_words(overrides: Mapping[str, str]) -> list[str]:
    return [f"{key}={value}" for key, value in overrides.items()]


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException) as error:
        raise UserError(
            f"The options cannot be read: {str(error.__cause__ or error).strip().splitlines()[0]}"
        ) from error


def _check_kind(key: str, value: Any, usual: Any) -> None:
    if value == usual or key == "trainer.devices" or str(value).startswith("${"):
        return
    wanted = None
    if value is None and isinstance(usual, str | int | float) and key not in _NULLABLE:
        raise UserError(f"{key} cannot be empty. Its default is {usual}.")
    if isinstance(usual, bool):
        wanted = None if isinstance(value, bool) else "true or false"
    elif isinstance(usual, int | float) and value is not None:
        kinds = (int,) if isinstance(usual, int) else (int, float)
        if type(value) not in kinds or value < min(usual, 0) or (type(value) is int and value >= 2**63):
            wanted = f"a {'whole ' if isinstance(usual, int) else ''}number, 0 or more"
    elif (
        isinstance(usual, list)
        and not isinstance(value, list | None)
        and not key.endswith(("drop", "keep", "categories"))
    ):
        wanted = f"a list, such as '{key}=[{','.join(map(str, usual)) or 'a,b'}]'"
    if wanted:
        hint = " To run a job for each value, add -m." if "," in str(value) and isinstance(value, str) else ""
        raise UserError(f"{key} must be {wanted}, not '{value}'.{hint}")


def _with_absolute_paths(settings: Settings) -> Settings:
    def converted(name: str, value: Any) -> Any:
        if isinstance(value, dict):
            return _with_absolute_paths(value)
        if name in _PATHS and isinstance(value, str | int):
            path = Path(str(value)).expanduser()
            # A layer of a GeoPackage is named after a colon.
            return (
                str(path.resolve())
                if path.exists() or Path(str(path).rpartition(":")[0] or path).exists()
                else str(value)
            )
        return value

    return {name: converted(name, value) for name, value in settings.items()}
