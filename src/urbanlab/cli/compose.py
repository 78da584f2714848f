"""From overrides to plain settings, with Hydra's errors put in the user's terms."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from hydra import compose, initialize_config_dir
from hydra.core.plugins import Plugins
from hydra.errors import HydraException
from hydra.plugins.search_path_plugin import SearchPathPlugin
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from urbanlab.cli.arguments import Command, as_words
from urbanlab.cli.checks import check_overrides
from urbanlab.config.sources import SignatureSource
from urbanlab.core.errors import UserError
from urbanlab.core.settings import CONF, Settings, choices

# Options that may name a file. They are saved as absolute paths, so that a run resumes from anywhere.
_PATHS = {"path", "root", "themes", "run", "input", "table", "indicators", "boundaries", "standards"}
_PATHS |= {"buildings", "venues", "stations", "landuse", "centres", "osm"}


class _Signatures(SearchPathPlugin):
    def manipulate_search_path(self, search_path: Any) -> None:
        search_path.append("signatures", "signature://")


Plugins.instance().register(SignatureSource)
Plugins.instance().register(_Signatures)


def compose_job(command: Command) -> Settings:
    with explained():
        check_overrides(command.verb, command.overrides)
        with initialize_config_dir(str(CONF), job_name=command.verb, version_base="1.3"):
            return plain(compose(command.verb, as_words(command.overrides)))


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


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException) as error:
        raise UserError(
            f"The options cannot be read: {str(error.__cause__ or error).strip().splitlines()[0]}"
        ) from error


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
