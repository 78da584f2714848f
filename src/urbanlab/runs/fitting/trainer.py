"""A quiet Lightning Trainer for one model on this machine's devices."""

import logging
import math
import signal
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lightning import Callback, Trainer
from lightning.pytorch.callbacks import ProgressBar as LightningBar
from lightning.pytorch.plugins.environments import LightningEnvironment, SLURMEnvironment
from lightning.pytorch.strategies import DDPStrategy
from lightning.pytorch.utilities.exceptions import MisconfigurationException
from torch import AcceleratorError, OutOfMemoryError
from torch.multiprocessing import ProcessExitedException, ProcessRaisedException

from urbanlab.core.checks import check_choice, check_number
from urbanlab.core.errors import UserError
from urbanlab.data.base import PlacesDataModule
from urbanlab.models.base import Model
from urbanlab.predictors.devices import announce
from urbanlab.predictors.tensors import load_tensors
from urbanlab.runs.fitted import HISTORY
from urbanlab.runs.fitting.additions import further_arguments
from urbanlab.runs.fitting.callbacks import (
    BEST,
    CHECKPOINT,
    BestWeights,
    Checkpoints,
    History,
    Reseed,
    SafeCheckpoints,
)
from urbanlab.runs.fitting.ddp import SpawnedDDP
from urbanlab.runs.fitting.graphs import CUDAGraphs
from urbanlab.runs.fitting.hardware import first_device, has_fast_bf16, only
from urbanlab.runs.fitting.memory import reusing_memory
from urbanlab.runs.fitting.progress import ProgressBar
from urbanlab.runs.fitting.ranks import slurm_tasks
from urbanlab.runs.job import Job, TrainerOptions

log = logging.getLogger(__name__)

_LIGHTNING = ("lightning.pytorch", "lightning.fabric", "torch.multiprocessing.spawn")
# A model is saved, and predicts, with weights of 32 bits.
_PRECISIONS = ("auto", "32-true", "bf16-mixed", "16-mixed", "32", "bf16", "16")


def run_trainer(model: Model, data: PlacesDataModule, job: Job, folder: Path | None) -> None:
    """Train, from the folder's checkpoint if it has one. The weights end up in `model`, wherever it ran.

    The job's trainer must be `settled`.
    """
    last = folder / CHECKPOINT if folder and model.resumes and (folder / CHECKPOINT).exists() else None
    with _quiet(), only(job.trainer.accelerator), reusing_memory():
        try:
            trainer = Trainer(**_arguments(model, data, job, folder))
        except (MisconfigurationException, TypeError, ValueError) as error:
            raise UserError(f"The trainer's options are wrong: {error}") from error
        announce("Training", first_device(job.trainer))
        on_interrupt = signal.getsignal(signal.SIGINT)
        try:
            trainer.fit(model.trained, datamodule=data, ckpt_path=last, weights_only=True)
        except SystemExit:
            # Lightning turns Ctrl-C and SIGTERM into a silent exit, and leaves Ctrl-C ignored.
            signal.signal(signal.SIGINT, on_interrupt)
            raise KeyboardInterrupt from None
        except (ProcessRaisedException, ProcessExitedException) as error:
            raised = str(error).strip().splitlines()[-1]
            cause = raised.removeprefix(f"{UserError.__module__}.UserError: ")
            if cause == raised and job.trainer.accelerator != "cpu":
                raise RuntimeError(cause) from error
            raise UserError(f"Device {error.error_index} failed, which ended the job: {cause}") from error
        except (MisconfigurationException, ValueError, RuntimeError) as error:
            if isinstance(error, OutOfMemoryError | AcceleratorError) or not _raised_by_lightning(error):
                raise
            raise UserError(f"Lightning cannot train model={job.name} so: {error}") from error
        finally:
            model.trained.trainer = data.trainer = None
    if folder and model.keep_best and (folder / BEST).exists():
        model.load_state_dict(load_tensors(folder / BEST)["state_dict"])


def _arguments(model: Model, data: PlacesDataModule, job: Job, folder: Path | None) -> dict[str, Any]:
    options, further = job.trainer, further_arguments(job, folder)
    hardware, devices = _hardware(model, options)
    epochs = planned_epochs(model, data.steps_per_epoch(devices), options)
    validated, theirs = len(data.split.val) > 0, _watchers(further.pop("callbacks"), data, job)
    ours: list[Callback] = [Reseed(job.seed), History(folder and folder / HISTORY), Hush()]
    if hardware["accelerator"] == "cuda":
        ours.append(CUDAGraphs(theirs))
    if not isinstance(hardware["strategy"], SpawnedDDP):
        ours.append(LeaveSigterm())
    if folder and further.get("enable_checkpointing", True):
        ours.append(Checkpoints(folder / CHECKPOINT))
    if folder and model.keep_best and validated:
        ours.append(BestWeights(folder, model.task.judged_by))
    own_bar = any(isinstance(each, LightningBar) for each in theirs)
    if further.pop("enable_progress_bar", log.isEnabledFor(logging.INFO)) and not own_bar:
        stage = f", {folder.name}" if folder and folder.name != "model" else ""
        ours.append(ProgressBar(f"{job.name}, seed {job.seed}{stage}"))
    # Whatever watches or records the validation scores gets them in every epoch.
    watched = model.keep_best or theirs or further["logger"] or any("val_" in name for name in further)
    checks = epochs if watched else model.checks
    clips = model.trained.automatic_optimization
    if options.gradient_clip_val and not clips:
        log.warning("model=%s takes no gradient steps, so trainer.gradient_clip_val is not used.", job.name)
    return {
        "check_val_every_n_epoch": math.ceil(epochs / max(checks, 1)),
        "limit_val_batches": 1.0 if checks and validated else 0,
        "num_sanity_val_steps": 0,
        "enable_checkpointing": bool(folder),
        "enable_model_summary": False,
        **further,
        **hardware,
        "plugins": [SafeCheckpoints(folder), *hardware["plugins"], *further["plugins"]],
        "callbacks": [*ours, *theirs],
        "max_epochs": epochs,
        "max_steps": options.max_steps,
        "limit_train_batches": options.limit_train_batches,
        "gradient_clip_val": options.gradient_clip_val if clips else None,
        "deterministic": options.deterministic,
        "use_distributed_sampler": False,
        "enable_progress_bar": own_bar,
    }


def planned_epochs(model: Model, steps: int, options: TrainerOptions) -> int:
    """`max_epochs`, or else as many as the model's recipe, `min_epochs` and `min_steps` ask for."""
    further, epochs = options.further, options.max_epochs
    if epochs is None:
        updates = math.ceil(steps / (further.get("accumulate_grad_batches") or 1))
        least = further.get("min_epochs") or 0, math.ceil((further.get("min_steps") or 0) / updates)
        epochs = max(model.epochs(steps), *least)
    if not isinstance(epochs, int) or epochs < 1 or 0 in (options.max_steps, options.limit_train_batches):
        raise UserError(
            "trainer.max_epochs, max_steps and limit_train_batches must be whole numbers above 0."
        )
    return epochs


def _watchers(callbacks: list[Callback], data: PlacesDataModule, job: Job) -> list[Callback]:
    """The user's callbacks. Those that monitor a validation score need validation rows."""
    blind = [each for each in callbacks if str(getattr(each, "monitor", "")).startswith("val")]
    if blind and not len(data.split.val):
        if not job.refit:
            raise UserError(f"{type(blind[0]).__name__} needs validation rows: give split.val=0.15.")
        return [each for each in callbacks if each not in blind]
    return callbacks


def _hardware(model: Model, options: TrainerOptions) -> tuple[dict[str, Any], int]:
    """The Trainer's arguments on devices and precision, and the number of devices in all."""
    accelerator, devices, nodes = options.accelerator, options.devices, options.num_nodes
    check_number("trainer.num_nodes", nodes, 1, whole=True)
    check_choice("trainer.strategy", options.strategy, ("auto", "ddp"))
    check_choice("trainer.precision", str(options.precision), _PRECISIONS)
    count = nodes * (len(devices) if isinstance(devices, list) else int(devices))
    if count > 1 and not model.supports_ddp:
        log.warning("%s cannot be shared out among devices, so it trains on one.", type(model).__name__)
        devices, nodes, count = devices[:1] if isinstance(devices, list) else 1, 1, 1
    by_slurm = count > 1 and slurm_tasks() > 1
    if (nodes > 1 or by_slurm) and slurm_tasks() != count:
        raise UserError(f"{count} devices over {nodes} nodes need as many SLURM tasks, not {slurm_tasks()}.")
    strategy: Any = "auto"
    if count > 1:
        strategy = (DDPStrategy if by_slurm else SpawnedDDP)(find_unused_parameters=model.skips_parameters)
    return {
        "accelerator": accelerator,
        "devices": devices,
        "num_nodes": nodes,
        "strategy": strategy,
        "precision": _precision(model, options),
        "plugins": [SLURMEnvironment(auto_requeue=False) if by_slurm else LightningEnvironment()],
    }, count


def _precision(model: Model, options: TrainerOptions) -> int | str:
    if options.precision == "auto":
        return "bf16-mixed" if model.bf16 and has_fast_bf16(options.accelerator) else "32-true"
    if "16" in str(options.precision) and model.trained is model and not model.automatic_optimization:
        # Its distances would lose their digits, and a gradient scaler fails with no gradient.
        log.warning("%s takes no gradient steps, so it trains in 32 bits.", type(model).__name__)
        return "32-true"
    return options.precision


def _raised_by_lightning(error: Exception) -> bool:
    """Its own errors are about options. Any other is in a model's code, where the traceback helps."""
    frames = list(traceback.walk_tb(error.__traceback__))
    return frames[-1][0].f_globals["__name__"].startswith("lightning.")


class LeaveSigterm(Callback):
    """Leaves SIGTERM to a program that handles it, where Lightning would exit.

    SLURM warns by SIGTERM of a preemption, and submitit works on until the signal on which it requeues.
    """

    def __init__(self) -> None:
        self._handler = signal.getsignal(signal.SIGTERM)

    def on_train_start(self, *_: Any) -> None:
        if callable(self._handler) and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, self._handler)


class Hush(Callback):
    """Quietens Lightning in a spawned process, as that unpickles its callbacks."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _hushed, ()


def _hushed() -> Hush:
    for name in _LIGHTNING:
        logging.getLogger(name).setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", module=r"lightning\.")
    return Hush()


@contextmanager
def _quiet() -> Iterator[None]:
    """A Trainer of the user's own, later in the same notebook, speaks as before."""
    levels = {name: logging.getLogger(name).level for name in _LIGHTNING}
    try:
        with warnings.catch_warnings():
            _hushed()
            yield
    finally:
        for name, level in levels.items():
            logging.getLogger(name).setLevel(level)
