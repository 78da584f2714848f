"""Where Hydra looks: its own files, `conf/`, the user's folder, and signatures."""

from pathlib import Path

from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.utils import create_config_search_path
from hydra.core.config_search_path import SearchPathQuery
from hydra.core.object_type import ObjectType
from hydra.core.plugins import Plugins
from hydra.plugins.config_source import ConfigResult, ConfigSource
from omegaconf import OmegaConf

from urbanlab.config.signatures import NO_DEFAULT, Option, options_of

_PACKAGE = Path(__file__).resolve().parents[1]
_CHECKOUT = _PACKAGE.parents[1] / "conf"
CONF = _CHECKOUT if _PACKAGE.parent.name == "src" and _CHECKOUT.is_dir() else _PACKAGE / "conf"


def signature_options(config_path: str) -> dict[str, Option] | None:
    group, _, name = config_path.partition("/")
    return options_of(name.removesuffix(".yaml")) if group == "signature" else None


class SignatureSource(ConfigSource):
    """Serves `signature/<dotted name>`: the defaults in that callable's signature."""

    @staticmethod
    def scheme() -> str:
        return "signature"

    def load_config(self, config_path: str) -> ConfigResult:
        options = (signature_options(config_path) or {}).items()
        defaults = {name: option.default for name, option in options if option.default is not NO_DEFAULT}
        return ConfigResult(self.provider, self.full_path(), OmegaConf.create(defaults), {"package": None})

    def is_config(self, config_path: str) -> bool:
        return signature_options(config_path) is not None

    def is_group(self, config_path: str) -> bool:
        return False

    def available(self) -> bool:
        return True

    def list(self, config_path: str, results_filter: ObjectType | None) -> list[str]:
        return []


def loader(config_dir: Path | None = None) -> ConfigLoaderImpl:
    """A composer of its own, which leaves the global one to the user's Hydra application."""
    Plugins.instance().register(SignatureSource)
    search_path = create_config_search_path(f"file://{CONF}")
    last = SearchPathQuery(provider="schema")
    if config_dir:
        search_path.prepend("command-line", f"file://{config_dir}", last)
    search_path.prepend("signatures", "signature://", last)
    return ConfigLoaderImpl(search_path)
