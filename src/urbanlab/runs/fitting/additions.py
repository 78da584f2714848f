"""What the user adds to a Trainer: callbacks, a logger, a profiler and its further arguments."""

import inspect
from collections.abc import Iterator, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from lightning import Callback, Trainer
from lightning.pytorch import profilers
from lightning.pytorch.callbacks import ModelCheckpoint
from lightning.pytorch.loggers import Logger, WandbLogger

from urbanlab.config.building import Maker, build
from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError, unknown
from urbanlab.runs.job import Job

_NOT_BY_THE_TRAINER = "test rows are scored after training, all of them"
_REFUSED = {
    "logger": "choose one with logger=csv, logger=tensorboard or logger=wandb",
    "limit_test_batches": _NOT_BY_THE_TRAINER,
    "limit_predict_batches": _NOT_BY_THE_TRAINER,
    "use_distributed_sampler": "each device always takes its share of every batch",
    "overfit_batches": "give trainer.limit_train_batches",
    "barebones": "a run needs what the model logs",
    "model_registry": "a run is kept in its folder",
}
_LEAST = {
    "accumulate_grad_batches": 1,
    "check_val_every_n_epoch": 1,
    "log_every_n_steps": 0,
    "min_epochs": 0,
    "min_steps": 0,
    "num_sanity_val_steps": -1,
}
_PROFILERS = {
    "simple": profilers.SimpleProfiler,
    "advanced": profilers.AdvancedProfiler,
    "pytorch": profilers.PyTorchProfiler,
}


def further_arguments(job: Job, folder: Path | None) -> dict[str, Any]:
    """The `+trainer.<name>` options as a Trainer takes them. One that could take no effect is refused."""
    known, further = inspect.signature(Trainer).parameters, dict(job.trainer.further)
    for name in further.keys() - known.keys():
        raise unknown("option", f"trainer.{name}", [f"trainer.{option}" for option in known])
    for name in further.keys() & _REFUSED.keys():
        raise UserError(f"trainer.{name} cannot be set: {_REFUSED[name]}.")
    for name in further.keys() & _LEAST.keys():
        if further[name] is not None:
            check_number(f"trainer.{name}", further[name], _LEAST[name], whole=True)
    further["plugins"] = list(_objects("trainer.plugins", further.get("plugins")))
    further["callbacks"] = [
        *_objects("callbacks", job.callbacks),
        *_objects("trainer.callbacks", further.get("callbacks")),
    ]
    if not all(isinstance(each, Callback) for each in further["callbacks"]):
        raise UserError(
            "Each callback needs the _target_ of a Lightning Callback, as in callbacks=early_stopping."
        )
    keepers = [each for each in further["callbacks"] if isinstance(each, ModelCheckpoint)]
    if further.get("enable_checkpointing") and not keepers:
        further["callbacks"] += (keepers := [ModelCheckpoint()])
    home = Path(further["default_root_dir"]) if further.get("default_root_dir") else folder
    for each in keepers:
        if each.dirpath is None and home:
            each.dirpath = str(home.resolve() / "checkpoints")
    if (profiler := further.get("profiler")) is not None:
        further["profiler"] = _profiler(profiler, home)
    return further | {"default_root_dir": home, "logger": _loggers(job, home) or False}


def _objects(where: str, given: Any) -> Iterator[Any]:
    """Each that a node, a list or a group of nodes names. Every fit gets its own."""
    if isinstance(given, Mapping) and "_target_" in given:
        yield build(where, given)
    elif isinstance(given, Mapping):
        for name, each in given.items():
            yield from () if name == "name" else _objects(f"{where}.{name}", each)
    elif isinstance(given, list | tuple):
        for each in given:
            yield from _objects(where, each)
    elif given is not None:
        yield deepcopy(given)


def _profiler(given: Any, folder: Path | None) -> Any:
    if not isinstance(given, str):
        return next(_objects("trainer.profiler", given))
    if given not in _PROFILERS:
        raise unknown("trainer.profiler", given, _PROFILERS)
    return _PROFILERS[given](dirpath=folder, filename="profile")


def _loggers(job: Job, folder: Path | None) -> list[Logger]:
    """The one that the node names, or each of a group of nodes."""
    if job.tracker and folder:
        return [_FitLogger(experiment=job.tracker, prefix=folder.name)]
    nodes = [job.logger] if "_target_" in job.logger else job.logger.values()
    makers = [Maker("logger", node) for node in nodes if isinstance(node, Mapping)]
    return [
        maker(save_dir=folder)
        if "save_dir" in maker.parameters and not maker.given.get("save_dir")
        else maker()
        for maker in makers
    ]


class _FitLogger(WandbLogger):
    """One fit's curves within a W&B run, whose config is the whole job's."""

    LOGGER_JOIN_CHAR = "/"

    def log_hyperparams(self, params: Any) -> None:
        pass
