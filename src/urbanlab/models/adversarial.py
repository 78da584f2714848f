"""The one training step that both generative adversarial networks share."""

import math
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from urbanlab.core.checks import check_number
from urbanlab.core.spec import DataSpec
from urbanlab.data.batch import Batch
from urbanlab.methods.generation.fidelity import SAMPLE
from urbanlab.methods.thinning import thinned
from urbanlab.models.generative import GenerativeModel
from urbanlab.nets.anchor import Anchor
from urbanlab.nets.gan import NOISE

_PENALTY_EVERY = 4
_MOST_STRETCH = 1.5


@dataclass(frozen=True)
class Game:
    """The options of `conf/shared/adversarial.yaml`."""

    width: int
    anchor: bool
    lr: float
    discriminator_lr: float
    decay: bool
    penalty: float
    noise: float
    average: float
    snapshots: int
    batch_size: int
    steps: int
    epochs: int | None
    fewest_rows: int
    bf16: bool

    def __post_init__(self) -> None:
        for name in ("width", "snapshots", "batch_size", "steps", "fewest_rows"):
            check_number(f"The generator's {name}", getattr(self, name), 1, whole=True)
        check_number("The generator's epochs", 1 if self.epochs is None else self.epochs, 1, whole=True)
        check_number("The generator's average", self.average, 0, 0.9999)
        for name in ("lr", "discriminator_lr"):
            check_number(f"The generator's {name}", getattr(self, name), 1e-12)


class AdversarialModel(GenerativeModel):
    """A subclass sets `self.discriminator`, and says in `discriminate` what it makes of a batch.

    Both networks move at once, from one pass of the discriminator over real and generated rows. So there is
    a single backward pass for DDP to share out, and the discriminator runs once a step, not twice.
    """

    shareable = True
    discriminator: nn.Module
    spread: Tensor

    def __init__(self, spec: DataSpec, game: Game, generator: nn.Module) -> None:
        super().__init__(spec, game.fewest_rows)
        self.game, self.batch_size, self.bf16 = game, game.batch_size, game.bf16
        self.automatic_optimization = False
        self.anchor = Anchor(spec, game.anchor)
        self.generator, self.averaged = generator, deepcopy(generator).requires_grad_(False)
        self.register_buffer("spread", torch.ones(()))
        self.snapshots: list[dict[str, Tensor]] = []

    def presented(self, rows: Tensor, classes: Tensor) -> Tensor:
        """The rows as the discriminator gets them."""
        return rows

    def discriminate(self, seen: Tensor, classes: Tensor) -> tuple[Tensor, Tensor | None]:
        """Each row's logit of being real, and perhaps a loss for each row that both networks lower."""
        raise NotImplementedError

    def setup(self, stage: str) -> None:
        training = self.data.batch(self.data.split.train).to(torch.device("cpu"))
        self.anchor.fit(training.features, training.target)

    def epochs(self, steps_per_epoch: int) -> int:
        return self.game.epochs or math.ceil(self.game.steps / steps_per_epoch)

    def configure_optimizers(self) -> torch.optim.Optimizer:
        groups = [
            {"params": list(network.parameters()), "lr": lr, "first_lr": lr}
            for network, lr in (
                (self.generator, self.game.lr),
                (self.discriminator, self.game.discriminator_lr),
            )
        ]
        return torch.optim.Adam(groups, betas=(0.5, 0.99), fused=True)

    def training_step(self, batch: Batch) -> dict[str, Tensor]:
        size, classes = len(batch.row), batch.target.repeat(2)
        made = self.presented(torch.cat([batch.features, self._make(self.generator, batch.target)]), classes)
        seen = (made.detach() + self.game.noise * torch.randn_like(made)).requires_grad_()
        logits, shared_loss = self.discriminate(seen, classes)
        real, fake = logits.split(size)
        judging = functional.softplus(-real).mean() + functional.softplus(fake).mean()
        fooling = functional.softplus(-fake).mean()
        curves = {"discriminator_loss": judging.detach(), "generator_loss": fooling.detach()}
        if shared_loss is not None:
            judging, fooling = judging + shared_loss.sum() / size, fooling + shared_loss[size:].mean()
        if self.game.penalty and self.global_step % _PENALTY_EVERY == 0:
            (slopes,) = torch.autograd.grad(logits.sum(), seen, create_graph=True)
            judging = judging + self.game.penalty / 2 * _PENALTY_EVERY * slopes.square().sum(1).mean()
        (push,) = torch.autograd.grad(fooling, seen, retain_graph=True)
        self._step(judging + (made * push).sum())
        return curves

    def _make(self, generator: nn.Module, classes: Tensor) -> Tensor:
        noise = torch.randn(len(classes), max(self.spec.features, NOISE), device=self.device)
        return self.anchor.features(generator(noise, classes) * self.spread, classes)

    def _step(self, loss: Tensor) -> None:
        optimizer: Any = self.optimizers()
        step, steps = self.global_step, int(self.trainer.estimated_stepping_batches)
        for group in optimizer.optimizer.param_groups:
            group["lr"] = group["first_lr"] * (min(2 * (1 - step / steps), 1) if self.game.decay else 1)
        optimizer.zero_grad()
        self.manual_backward(loss)
        optimizer.step()
        with torch.no_grad():
            # The average starts short, so that it soon forgets the untrained weights.
            weight = max(1 - self.game.average, 5 / (step + 5))
            torch._foreach_lerp_(list(self.averaged.parameters()), list(self.generator.parameters()), weight)
        if step + 1 in np.linspace(steps, steps / 2, self.game.snapshots).round():
            self._take_snapshot()

    def _take_snapshot(self) -> None:
        weights = self.generator.state_dict() | dict(self.averaged.named_parameters())
        self.snapshots.append({name: tensor.detach().cpu().clone() for name, tensor in weights.items()})

    def on_train_end(self) -> None:
        if not self.snapshots:
            self._take_snapshot()
        if self.game.anchor:
            self._match_spread()
        super().on_train_end()

    def _match_spread(self) -> None:
        """A GAN neglects the tails, so its rows are too typical. Stretch them as far out as real rows lie."""
        real = self.data.batch(thinned(self.data.split.train, SAMPLE)).to(self.device)
        wanted = self.anchor.deviations(real.features, real.target).norm(dim=1).mean()
        # The bounds hold some of each stretch back.
        for _ in range(3):
            found = (
                self.anchor.deviations(self.sample(real.target).to(self.device), real.target)
                .norm(dim=1)
                .mean()
            )
            self.spread.mul_((wanted / found).nan_to_num(1)).clamp_(1 / _MOST_STRETCH, _MOST_STRETCH)

    @torch.no_grad()
    def sample(self, classes: Tensor) -> Tensor:
        """The snapshots take the rows in turn, so each class has its share of every one."""
        network = deepcopy(self.averaged).eval()
        rows = torch.empty(len(classes), self.spec.features)
        for turn, snapshot in enumerate(self.snapshots[: len(classes)]):
            network.load_state_dict(snapshot)
            for part in torch.arange(turn, len(classes), len(self.snapshots)).split(1024):
                rows[part] = self._make(network, classes[part].to(self.device)).cpu()
        return rows

    def get_extra_state(self) -> dict[str, Any]:
        return super().get_extra_state() | {"snapshots": self.snapshots}

    def set_extra_state(self, state: dict[str, Any]) -> None:
        super().set_extra_state(state)
        self.snapshots = state["snapshots"]
