"""The competitiveness study's generator."""

from functools import partial
from typing import Any

from torch import Tensor

from urbanlab.core.checks import check_number
from urbanlab.core.spec import DataSpec
from urbanlab.models.adversarial import AdversarialModel, Game
from urbanlab.nets.gan import Discriminator, Generator, PerClass


class DCGANModule(AdversarialModel):
    """A generator and a discriminator for each class, all trained in the same steps.

    With `shared`, the classes have their convolutions in common, and each has its own input to the generator
    and its own output of the discriminator. A class of five rows then borrows its shape from all the others.
    """

    output = "rows"
    judged_by = "distribution_error"
    checks = 0

    def __init__(
        self, spec: DataSpec, shared: bool, discriminator_width: int, dropout: float, **options: Any
    ) -> None:
        game = Game(**options)
        check_number("The generator's discriminator_width", discriminator_width, 1, whole=True)
        check_number("The generator's dropout", dropout, 0, 0.99)
        makers = (
            partial(Generator, spec, game.width, game.anchor),
            partial(Discriminator, spec, discriminator_width, dropout),
        )
        generator, discriminator = (
            make() if shared else PerClass(make, len(spec.classes)) for make in makers
        )
        super().__init__(spec, game, generator)
        self.discriminator = discriminator

    def presented(self, rows: Tensor, classes: Tensor) -> Tensor:
        return self.anchor.deviations(rows, classes)

    def discriminate(self, seen: Tensor, classes: Tensor) -> tuple[Tensor, None]:
        return self.discriminator(seen, classes), None
