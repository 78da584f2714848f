"""Hydra's refusals in one line, with the nearest name that it would accept."""

from typing import TYPE_CHECKING, cast

import yaml
from omegaconf import OmegaConf

from urbanlab.config.nodes import choices, node
from urbanlab.config.text import as_typed
from urbanlab.core.errors import UserError, unknown
from urbanlab.core.settings import Settings, flattened
from urbanlab.core.wording import listing

if TYPE_CHECKING:
    from urbanlab.config.composer import Composer, Overrides


def check_choices(composer: "Composer", overrides: "Overrides") -> None:
    for key, text in overrides.items():
        group = key.lstrip("+")
        if key.startswith("~") and key.count(".") == 1 and key.endswith((".name", "._target_", ".kind")):
            raise UserError(f"{key[1:]} cannot be removed: choose another {key[1:].partition('.')[0]}.")
        if not text or text.startswith("[") or not composer.files.group_exists(group):
            continue
        if (
            composer.name == composer.verb
            and key not in composer.groups
            and not key.startswith(("+", "hydra"))
        ):
            raise unknown("option", key, [*composer.usual, *composer.groups])
        choice = as_typed(text)
        if "," in choice:
            raise UserError(f"{key}={choice} names several jobs: add -m to run them all.")
        if choice == "null":
            raise UserError(f"{composer.verb} needs a {group}. Choices: {listing(composer.choices(group))}.")
        if not composer.files.config_exists(f"{group}/{choice}"):
            if group == "data" and "." in choice:
                raise UserError(f"For a table of your own, write data=table data.path={choice}.")
            raise unknown(group, choice, composer.choices(group))
        if group == "experiment" and composer.verb not in (verbs := composer.verbs_of(choice)):
            raise UserError(f"experiment={choice} is for {' and '.join(verbs)}, not for {composer.verb}.")


def explained(composer: "Composer", overrides: "Overrides", error: Exception) -> UserError:
    """Why these overrides did not compose."""
    groups = composer.chosen(overrides)
    if groups == overrides:
        return unreadable(error)
    usual = cast(Settings, OmegaConf.to_container(composer.config(groups)))
    known = flattened(usual)
    for key in (key.lstrip("~") for key in overrides if key not in groups and key[0] != "+"):
        if f"~{key}" in overrides and known.get(key, "") is None:
            return UserError(f"{key} is empty already, so leave out ~{key}.")
        if not any(f"{name}.".startswith(f"{key}.") for name in known):
            hydras = key.startswith("hydra")
            return _unknown_option(
                composer, key, [name for name in known if name.startswith("hydra") == hydras]
            )
    return unreadable(error)


def unreadable(error: BaseException) -> UserError:
    cause = error.__cause__ or error
    lines = str(cause).strip().splitlines() or [type(cause).__name__]
    # The second line of these says where, or what to type.
    whole = isinstance(cause, yaml.YAMLError) or lines[0].endswith(":") or "append" in lines[0]
    return UserError(f"The options cannot be read: {' '.join(' '.join(lines[: 4 if whole else 1]).split())}")


def _unknown_option(composer: "Composer", key: str, known: list[str]) -> UserError:
    group, _, name = key.partition(".")
    ours = choices(group) if group in composer.groups and name else []
    owners = [choice for choice in ours if name.partition(".")[0] in node(group, choice)]
    here = any(option.startswith(f"{group}.{name.partition('.')[0]}.") for option in known)
    if not here and (0 < len(owners) <= 2 or "table" in owners):
        remedies = (f"{group}={owner}" for owner in (["table"] if "table" in owners else owners))
        return UserError(f"{key} is not an option here: add {' or '.join(remedies)}.")
    error = unknown(
        "option",
        key,
        [*known, *(other for other in composer.groups if other != group), "output_dir", "resume"],
    )
    if group == "trainer":
        return UserError(f"{error} Other arguments of Lightning's Trainer take a +.")
    return UserError(f"{error} To add one, write +{key}.") if here else error
