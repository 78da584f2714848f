"""What to fit, and how."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self

from urbanlab.config.building import Node


@dataclass(frozen=True)
class TrainerOptions:
    """The arguments of Lightning's Trainer. Those that are not listed here are `further`.

    Parameters
    ----------
    accelerator : {"auto", "cpu", "gpu", "cuda", "mps"}
        Auto is a CUDA GPU if there is one. Where a GPU cannot be used, the CPU takes over and says why.
    devices : int, list of int or "auto"
        A count, a list of GPUs, or auto for all. Several imply DDP.
    num_nodes : int
        Machines, under SLURM.
    strategy : {"auto", "ddp"}
        Both are DDP on several devices.
    precision : str or int
        Auto is bf16-mixed where the model and the hardware gain by it, and else 32-true.
    max_epochs : int, optional
        By default the model's own recipe decides.
    max_steps : int
        -1 sets no limit.
    limit_train_batches : int or float, optional
        A count or a share of each epoch's batches.
    gradient_clip_val : float, optional
        The greatest norm of a step's gradient.
    deterministic : bool, optional
        Use only algorithms that give the same result every time.
    """

    accelerator: Literal["auto", "cpu", "gpu", "cuda", "mps"] = "auto"
    devices: int | str | list[int] = 1
    num_nodes: int = 1
    strategy: Literal["auto", "ddp"] = "auto"
    precision: int | str = "auto"
    max_epochs: int | None = None
    max_steps: int = -1
    limit_train_batches: int | float | None = None
    gradient_clip_val: float | None = None
    deterministic: bool | str | None = None
    further: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, node: Node) -> Self:
        listed = {each.name for each in fields(cls)} - {"further"}
        further = {name: value for name, value in node.items() if name not in listed}
        return cls(**{name: node[name] for name in listed & node.keys()}, further=further)


@dataclass(frozen=True)
class Job:
    """One model's training: a node each of `conf/model`, `conf/callbacks` and `conf/logger`."""

    model: Node
    seed: int = 0
    trainer: TrainerOptions = TrainerOptions()
    callbacks: Any = None
    logger: Node = field(default_factory=dict)
    tracker: Any = None
    """The W&B run that every fit logs to."""
    refit: bool = False
    """It follows a fit that had the validation rows, so callbacks that watch those are left out."""

    @classmethod
    def of(cls, config: Node) -> Self:
        """From the config of `train` or `augment`."""
        trainer = TrainerOptions.of(config["trainer"])
        return cls(config["model"], config["seed"], trainer, config["callbacks"], config["logger"])

    @property
    def name(self) -> str:
        return self.model["name"]

    @property
    def has_additions(self) -> bool:
        """Whether the user has added a callback, a logger or a further argument of the Trainer."""
        groups = self.callbacks, self.logger
        return bool(self.trainer.further) or any(each and each != {"name": "none"} for each in groups)
