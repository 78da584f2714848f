"""A quiet Lightning Trainer for one model on this machine's devices."""

import inspect
import logging
import math
import signal
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lightning import Callback, Trainer
from lightning.pytorch.plugins.environments import LightningEnvironment, SLURMEnvironment
from lightning.pytorch.strategies import DDPStrategy
from lightning.pytorch.utilities.exceptions import MisconfigurationException
from torch.multiprocessing import ProcessExitedException, ProcessRaisedException

from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError, unknown
from urbanlab.core.settings import Settings
from urbanlab.data.base import PlacesDataModule
from urbanlab.models.base import Model
from urbanlab.runs.fitting.hardware import accelerator_of, devices_of, has_fast_bf16
from urbanlab.runs.fitting.ranks import slurm_tasks
from urbanlab.runs.tensors import SafeCheckpoints

log = logging.getLogger(__name__)


def run_trainer(
    model: Model,
    data: PlacesDataModule,
    settings: Settings,
    callbacks: list[Callback],
    logger: Any,
    checkpoint: Path,
) -> None:
    """Train, from the checkpoint if there is one. The weights end up in `model`, however many devices ran."""
    with _quiet():
        try:
            trainer = Trainer(
                **_arguments(model, data, settings), callbacks=[*callbacks, Hush()], logger=logger or False
            )
        except (MisconfigurationException, TypeError, ValueError) as error:
            raise UserError(f"The trainer's options are wrong: {error}") from error
        on_interrupt = signal.getsignal(signal.SIGINT)
        try:
            trainer.fit(
                model,
                datamodule=data,
                ckpt_path=checkpoint if checkpoint.exists() else None,
                weights_only=True,
            )
        except SystemExit:
            # Lightning turns Ctrl-C and SIGTERM into a silent exit, and leaves Ctrl-C ignored.
            signal.signal(signal.SIGINT, on_interrupt)
            raise KeyboardInterrupt from None
        except (ProcessRaisedException, ProcessExitedException) as error:
            cause = str(error).strip().splitlines()[-1].removeprefix(f"{UserError.__module__}.UserError: ")
            raise UserError(f"Device {error.error_index} failed, which ended the job: {cause}") from error
        finally:
            model.trainer = data.trainer = None


def _arguments(model: Model, data: PlacesDataModule, settings: Settings) -> dict[str, Any]:
    known = inspect.signature(Trainer).parameters
    for name in settings.keys() - known.keys():
        raise unknown("option", f"trainer.{name}", [f"trainer.{option}" for option in known])
    accelerator, devices, nodes = accelerator_of(settings), devices_of(settings), settings["num_nodes"]
    check_number("trainer.num_nodes", nodes, 1, whole=True)
    count = nodes * (len(devices) if isinstance(devices, list) else devices)
    if count > 1 and not model.shareable:
        log.warning("%s cannot be shared out among devices, so it trains on one.", type(model).__name__)
        devices, nodes, count = devices[:1] if isinstance(devices, list) else 1, 1, 1
    by_slurm = count > 1 and slurm_tasks() > 1
    if (nodes > 1 or by_slurm) and slurm_tasks() != count:
        raise UserError(f"{count} devices over {nodes} nodes need as many SLURM tasks, not {slurm_tasks()}.")

    epochs = (
        model.epochs(data.steps_per_epoch(count))
        if settings["max_epochs"] is None
        else settings["max_epochs"]
    )
    if (
        not isinstance(epochs, int)
        or epochs < 1
        or 0 in (settings["max_steps"], settings["limit_train_batches"])
    ):
        raise UserError(
            "trainer.max_epochs, max_steps and limit_train_batches must be whole numbers above 0."
        )
    checks = epochs if model.keep_best else model.checks
    precision = "bf16-mixed" if model.bf16 and has_fast_bf16(accelerator) else "32-true"
    strategy: Any = settings["strategy"]
    if strategy == "auto" or strategy == "ddp":
        # Spawned for each fit, so no rank ever runs the rest of a sweep.
        method: Any = "popen" if by_slurm else "spawn"
        unused = not model.automatic_optimization
        strategy = DDPStrategy(start_method=method, find_unused_parameters=unused) if count > 1 else "auto"
    else:
        raise unknown("trainer.strategy", strategy, ["auto", "ddp"])
    return {
        "check_val_every_n_epoch": math.ceil(epochs / max(checks, 1)),
        "limit_val_batches": 1.0 if checks and len(data.split.val) else 0,
        **settings,
        # Lightning clips only the gradients that it steps itself.
        "gradient_clip_val": settings["gradient_clip_val"] if model.automatic_optimization else None,
        "accelerator": accelerator,
        "devices": devices,
        "num_nodes": nodes,
        "strategy": strategy,
        "max_epochs": epochs,
        "precision": precision if settings["precision"] == "auto" else settings["precision"],
        "plugins": [
            SafeCheckpoints(),
            SLURMEnvironment(auto_requeue=False) if by_slurm else LightningEnvironment(),
        ],
        "num_sanity_val_steps": 0,
        "use_distributed_sampler": False,
        "enable_checkpointing": False,
        "enable_progress_bar": False,
        "enable_model_summary": False,
    }


class Hush(Callback):
    """Quietens Lightning in a spawned process, as that unpickles its callbacks."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _hushed, ()


def _hushed() -> Hush:
    for name in ("lightning.pytorch", "lightning.fabric", "torch.multiprocessing.spawn"):
        logging.getLogger(name).setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", module=r"lightning\.")
    return Hush()


@contextmanager
def _quiet() -> Iterator[None]:
    with warnings.catch_warnings():
        _hushed()
        yield
