"""What each option means: its entry in a docstring, or the comment after it in a YAML file."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import yaml
from omegaconf import OmegaConf

from urbanlab.config.composer import Composer
from urbanlab.config.sources import CONF
from urbanlab.config.space import Space
from urbanlab.core.settings import Settings, flattened


def introduction(verb: str) -> list[str]:
    """The comment that opens a verb's file: what it does, and examples."""
    lines = (CONF / f"{verb}.yaml").read_text(encoding="utf-8").splitlines()
    return [line[2:] for line in itertools.takewhile(lambda line: line.startswith("#"), lines)]


def described(composer: Composer, space: Space) -> dict[str, tuple[Any, str]]:
    """The value and the meaning of each option that the command selects."""
    meanings = {key: option.meaning for key, option in composer.options(space.first).items()}
    for path, prefix in composer.files_used(space.first):
        source = next(source for source in composer.files.get_sources() if source.is_config(path))
        if source.scheme() == "file":
            text = Path(source.path, path.removesuffix(".yaml") + ".yaml").read_text(encoding="utf-8")
            meanings |= _comments(yaml.compose(text), text.splitlines(), prefix)
    values = flattened(cast(Settings, OmegaConf.to_container(space.config)))
    fixed = {f"{group}.{name}" for group in composer.groups for name in ("name", "_target_", "kind")}
    return {
        key: (value, meanings.get(key, ""))
        for key, value in values.items()
        if key not in fixed and key.partition(".")[0] not in {"hydra", "verbs"}
    }


def _comments(mapping: yaml.Node | None, lines: list[str], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in mapping.value if isinstance(mapping, yaml.MappingNode) else []:
        yield from _comments(value, lines, f"{prefix}{key.value}.")
        if (end := value.end_mark).line == key.start_mark.line and (
            comment := lines[end.line][end.column :].partition("#")[2]
        ):
            yield prefix + key.value, comment.strip()
