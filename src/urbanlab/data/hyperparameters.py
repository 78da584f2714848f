"""Hyperparameters that load under `weights_only`."""

import inspect
from copy import deepcopy
from typing import Any

from lightning.pytorch.core.mixins import HyperparametersMixin
from lightning.pytorch.utilities.parsing import collect_init_args

from urbanlab.core.arguments import plain_arguments


def save_plain_hyperparameters(module: HyperparametersMixin, logger: bool) -> None:
    """Call `save_hyperparameters` from a base constructor, for the subclass's arguments too, as plain values.

    An object such as a DataFrame is left out, and `load_from_checkpoint` must be given it again.
    """
    given: dict[str, Any] = {}
    for arguments in collect_init_args(inspect.currentframe(), [], classes=(HyperparametersMixin,)):  # type: ignore[arg-type]
        given |= arguments
    kept = plain_arguments(given)
    module.save_hyperparameters(ignore=list(given.keys() - kept.keys()), logger=logger)
    module.hparams.update(kept)
    module._hparams_initial = deepcopy(module.hparams)  # type: ignore[attr-defined]
