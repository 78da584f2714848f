"""The one training step that both generative adversarial networks share."""

import math
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from lightning.pytorch.utilities.types import OptimizerLRSchedulerConfig
from torch import Tensor, nn
from torch.nn import functional

from urbanlab.core.checks import check_number
from urbanlab.data.batch import Batch, Inputs
from urbanlab.methods.generation import fidelity
from urbanlab.methods.generation.strata import Strata
from urbanlab.methods.sampling import subsample
from urbanlab.models.base import Model, Spec
from urbanlab.models.optimising import can_fuse
from urbanlab.nets.gan import NOISE
from urbanlab.nets.whitening import ClassWhitening

PROBES = 100
_PENALTY_EVERY = 4
_MOST_STRETCH = 1.5


class AdversarialModel(Model):
    """Draw new rows for a class or a number, from a generator that is trained against a discriminator.

    Both networks move at once, from one pass of the discriminator over real and generated rows. So there is
    a single loss for Lightning to step and DDP to share out. A subclass calls `play` with the two networks,
    and says in `discriminate` what the second makes of a batch.

    Parameters
    ----------
    spec : DataSpec
        The DataModule's `spec`.
    scaling : str
        Of the indicators: log, standard, minmax or none.
    width : int
        The generator's channels are 4, 2 and 1 times this. 64 is as published.
    discriminator_width : int
        The discriminator's channels start at this, and double in each layer. 64 is as published.
    anchor : bool
        Start from each class's mean and the pooled covariance. False ends in tanh, as published.
    lr : float
        The generator's learning rate.
    discriminator_lr : float
        The discriminator's.
    decay : bool
        Lower both rates to 0 over the second half.
    penalty : float
        On the discriminator's gradient, at real and generated rows.
    noise : float
        Added to every row that the discriminator sees.
    average : float
        The share of the averaged weights that each step keeps. 0 draws from the weights as they are.
    snapshots : int
        Of the averaged weights, evenly over the second half. Rows are drawn from all.
    batch_size : int
        Real rows in a step, over all devices.
    steps : int
        Updates, rounded up to whole epochs.
    epochs : int, optional
        If given, in place of steps.
    fewest_rows : int
        A class with fewer training rows gets no generated rows.
    bf16 : bool
        Mixed precision, where the hardware is fast at it.
    """

    supports_ddp = True
    skips_parameters = True
    uses_neighbours = False
    report_section = "generator"
    spread: Tensor

    def __init__(
        self,
        spec: Spec,
        *,
        scaling: str = "log",
        width: int = 16,
        discriminator_width: int = 32,
        anchor: bool = True,
        lr: float = 0.002,
        discriminator_lr: float = 0.002,
        decay: bool = False,
        penalty: float = 0.3,
        noise: float = 0.1,
        average: float = 0.99,
        snapshots: int = 8,
        batch_size: int = 128,
        steps: int = 800,
        epochs: int | None = None,
        fewest_rows: int = 3,
        bf16: bool = False,
    ) -> None:
        super().__init__(spec, scaling, batch_size)
        for name in ("width", "discriminator_width", "snapshots", "batch_size", "steps", "fewest_rows"):
            check_number(f"The generator's {name}", locals()[name], 1, whole=True)
        check_number("The generator's epochs", 1 if epochs is None else epochs, 1, whole=True)
        check_number("The generator's average", average, 0, 0.9999)
        check_number("The generator's lr", lr, 1e-12)
        check_number("The generator's discriminator_lr", discriminator_lr, 1e-12)
        self.width, self.discriminator_width = width, discriminator_width
        self.lr, self.discriminator_lr, self.decay, self.bf16 = lr, discriminator_lr, decay, bf16
        self.penalty, self.noise, self.average, self.most_snapshots = penalty, noise, average, snapshots
        self.steps, self.given_epochs, self.fewest_rows = steps, epochs, fewest_rows
        self.anchor = ClassWhitening(self.spec, anchor)
        self.register_buffer("spread", torch.ones(()))
        self.snapshots: list[dict[str, Tensor]] = []
        self.diverged: list[int] = []
        self.strata = Strata(self.spec.classes, [0.0])

    def play(self, generator: nn.Module, discriminator: nn.Module) -> None:
        self.generator, self.averaged = generator, deepcopy(generator).requires_grad_(False)
        self.discriminator = discriminator

    def presented(self, rows: Tensor, target: Tensor) -> Tensor:
        """The rows as the discriminator gets them."""
        return rows

    def discriminate(self, seen: Tensor, target: Tensor) -> tuple[Tensor, Tensor | None]:
        """Each row's logit of being real, and perhaps a loss for each row that both networks lower."""
        raise NotImplementedError

    def epochs(self, steps_per_epoch: int) -> int:
        return self.given_epochs or math.ceil(self.steps / steps_per_epoch)

    def configure_optimizers(self) -> OptimizerLRSchedulerConfig:
        groups = [
            {"params": list(self.generator.parameters()), "lr": self.lr},
            {"params": list(self.discriminator.parameters()), "lr": self.discriminator_lr},
        ]
        optimizer = torch.optim.Adam(groups, betas=(0.5, 0.99), fused=can_fuse(self.trainer))
        steps = self.trainer.estimated_stepping_batches
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min(2 * (1 - step / steps), 1) if self.decay else 1
        )
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def on_train_start(self) -> None:
        if self.global_step == 0:
            features, target = self.training_rows()
            self.anchor.fit(features, target)
            # The shortest decimals give back the user's own numbers from single precision.
            numbers = subsample(np.sort(target.cpu().numpy()), fidelity.SAMPLE).astype(str).astype(float)
            self.strata = Strata(self.spec.classes, [] if self.spec.classes else numbers.tolist())
            self.snapshots = []

    def training_step(self, inputs: Inputs, index: int = 0) -> Tensor:
        batch = Batch.of(inputs, self.spec)
        size, target = len(batch.row), batch.target.repeat(2)
        made = self.presented(torch.cat([batch.features, self._make(self.generator, batch.target)]), target)
        seen = (made.detach() + self.noise * torch.randn_like(made)).requires_grad_()
        logits, shared_loss = self.discriminate(seen, target)
        real, fake = logits.split(size)
        judging = functional.softplus(-real).mean() + functional.softplus(fake).mean()
        fooling = functional.softplus(-fake).mean()
        self.log_training({"discriminator_loss": judging, "generator_loss": fooling}, batch, index)
        if shared_loss is not None:
            judging, fooling = judging + shared_loss.sum() / size, fooling + shared_loss[size:].mean()
        if self.penalty and self.global_step % _PENALTY_EVERY == 0:
            (slopes,) = torch.autograd.grad(logits.sum(), seen, create_graph=True)
            judging = judging + self.penalty / 2 * _PENALTY_EVERY * slopes.square().sum(1).mean()
        (push,) = torch.autograd.grad(fooling, seen, retain_graph=True)
        # The second term is 0, and has the generator's gradient.
        return judging + ((made - made.detach()) * push).sum()

    @torch.no_grad()
    def on_train_batch_end(self, *_: Any) -> None:
        # The average starts short, so that it soon forgets the untrained weights.
        weight = max(1 - self.average, 5 / (max(self.global_step, 1) + 4))
        torch._foreach_lerp_(list(self.averaged.parameters()), list(self.generator.parameters()), weight)
        steps = self.trainer.estimated_stepping_batches
        if (
            steps < math.inf
            and self.global_step in np.linspace(steps, steps / 2, self.most_snapshots).round()
        ):
            self.snapshots.append(self._snapshot())

    def on_train_end(self) -> None:
        self.snapshots = self.snapshots or [self._snapshot()]
        rows, size = self.training_rows(), len(self.strata.names)
        if self.anchor.whiten:
            self._match_spread(rows.take(subsample(np.arange(len(rows.row)), fidelity.SAMPLE)))
        probes = self.sample(torch.from_numpy(self.strata.targets([PROBES] * size, seed=0)))
        features, target = (tensor.cpu().numpy() for tensor in rows)
        self.diverged = fidelity.astray(
            probes.view(size, PROBES, -1).numpy(), features, self.strata.codes(target)
        )

    @torch.no_grad()
    def sample(self, target: Tensor) -> Tensor:
        """Draw a row of features for each class or number given. The snapshots take the rows in turn."""
        network, snapshots = deepcopy(self.averaged).eval(), self.snapshots or [self._snapshot()]
        target = target if self.spec.classes else target.float()
        rows = torch.empty(len(target), self.spec.features)
        for turn, snapshot in enumerate(snapshots[: len(target)]):
            network.load_state_dict(snapshot)
            for part in torch.arange(turn, len(target), len(snapshots)).split(1024):
                rows[part] = self._make(network, target[part].to(self.device)).cpu()
        return rows

    @property
    def skipped_classes(self) -> dict[int, str]:
        """The strata of which it draws nothing, and why."""
        small = f"it has fewer than {self.fewest_rows} training rows to learn from"
        too_small = {
            code: small for code, rows in enumerate(self.spec.class_counts) if rows < self.fewest_rows
        }
        return dict.fromkeys(self.diverged, "its generator diverged or did not converge") | too_small

    def get_extra_state(self) -> dict[str, Any]:
        return {"diverged": self.diverged, "snapshots": self.snapshots, "numbers": self.strata.numbers}

    def set_extra_state(self, state: dict[str, Any]) -> None:
        self.diverged, self.snapshots = state["diverged"], state["snapshots"]
        self.strata = Strata(self.spec.classes, [] if self.spec.classes else state["numbers"])

    def _make(self, generator: nn.Module, target: Tensor) -> Tensor:
        noise = torch.randn(len(target), max(self.spec.features, NOISE), device=self.device)
        return self.anchor.features(generator(noise, target) * self.spread, target)

    def _snapshot(self) -> dict[str, Tensor]:
        weights = self.generator.state_dict() | dict(self.averaged.named_parameters())
        return {name: tensor.detach().cpu().clone() for name, tensor in weights.items()}

    def _match_spread(self, real: Batch) -> None:
        """A GAN neglects the tails, so its rows are too typical. Stretch them as far out as real rows lie."""

        def reach(features: Tensor) -> Tensor:
            return self.anchor.deviations(features.to(self.device), real.target).norm(dim=1).mean()

        wanted = reach(real.features)
        # The bounds hold some of each stretch back.
        for _ in range(3):
            stretch = (wanted / reach(self.sample(real.target))).nan_to_num(1)
            self.spread.mul_(stretch).clamp_(1 / _MOST_STRETCH, _MOST_STRETCH)
