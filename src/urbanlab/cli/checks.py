"""Mistakes in the options, found before anything is read or imported."""

from collections.abc import Mapping
from typing import Any, cast

from hydra import compose, initialize_config_dir
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import QuotedString
from omegaconf import OmegaConf

from urbanlab.cli.arguments import as_words, choices_for, is_group, verbs_of
from urbanlab.core.errors import UserError, nearest, unknown
from urbanlab.core.settings import CONF, Settings, choices, defaults, flattened, groups_of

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
_PLUG_IN_LAUNCHERS = ["basic", "joblib", "submitit_local", "submitit_slurm"]


def check_overrides(verb: str, overrides: Mapping[str, str]) -> None:
    """Each name must be in the files that the groups select, and each value of its default's kind."""
    groups = {key: value for key, value in overrides.items() if is_group(verb, key)}
    for group, choice in groups.items():
        _check_choice(verb, group, choice)
    values = {
        key: text
        for key, text in overrides.items()
        if key not in groups and not key.startswith(("+", "hydra."))
    }
    if not values:
        return
    with initialize_config_dir(str(CONF), job_name=verb, version_base="1.3"):
        usual = cast(Settings, OmegaConf.to_container(compose(verb, as_words(groups))))
    usual |= flattened(usual)
    for key, text in values.items():
        if key not in usual:
            raise _unknown_option(verb, key, usual)
        (override,) = OverridesParser.create().parse_overrides([f"{key}={text}"])
        for value in override.sweep_iterator() if override.is_sweep_override() else [override.value()]:
            _check_kind(key, value.text if isinstance(value, QuotedString) else value, usual[key])


def _check_choice(verb: str, group: str, choice: str) -> None:
    known = choices_for(verb, group)
    if group == "hydra/launcher" and nearest(choice, known) and choice not in known + _PLUG_IN_LAUNCHERS:
        raise unknown(group, choice, known)
    if group.startswith("hydra") or choice in known or (group, choice) == ("experiment", "null"):
        return
    if choice in choices(group):
        raise UserError(f"experiment={choice} is for {' and '.join(verbs_of(choice))}, not for {verb}.")
    if group == "data" and "." in choice:
        raise UserError(f"For a table of your own, write data=table data.path={choice}.")
    raise unknown(group, choice, known)


def _unknown_option(verb: str, key: str, usual: Settings) -> UserError:
    group, _, name = key.partition(".")
    owners = (
        [choice for choice in choices(group) if name in defaults(group, choice)]
        if group in groups_of(verb)
        else []
    )
    if len(owners) == 1 or "table" in owners:
        owner = "table" if "table" in owners else owners[0]
        return UserError(f"{key} is not an option here: add {group}={owner}.")
    options = [
        name for name, value in usual.items() if not isinstance(value, dict) or name in groups_of(verb)
    ]
    error = unknown("option", key, [*(name for name in options if name != group), "output_dir", "resume"])
    return (
        UserError(f"{error} Other arguments of Lightning's Trainer take a +.")
        if group == "trainer"
        else error
    )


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
        hint = (
            " To run a job for each value, add -m."
            if "," in str(value) and isinstance(value, str) and ", " not in value
            else ""
        )
        raise UserError(f"{key} must be {wanted}, not '{value}'.{hint}")
