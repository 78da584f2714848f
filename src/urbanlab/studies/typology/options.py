"""The options of `typology`, checked. `urbanlab.typology` explains them and holds their defaults."""

from collections.abc import Sequence
from dataclasses import dataclass

from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError
from urbanlab.methods.som.lattice import Lattice
from urbanlab.methods.som.schedule import Schedule
from urbanlab.studies.scaled import ScalingOptions

MOST_TYPES = 400
# On a map of a few units, a wider first radius sends most starts into the same poor optimum.
_NARROW = 0.3


@dataclass(frozen=True)
class TypologyOptions(ScalingOptions):
    before: str | None
    after: str | None
    threshold: float
    size: Sequence[int] | str
    grid: str
    consensus: bool
    starts: int | None
    rule: str
    steps: int | None
    rate: float
    radius: float | None
    final_radius: float
    compare_sizes: Sequence[Sequence[int] | str]
    seed: int

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.before is None) != (self.after is None):
            raise UserError(
                "Give both before= and after= to type the shrinking places, or neither to type all."
            )
        if not isinstance(self.compare_sizes, list | tuple):
            raise UserError(f"compare_sizes must be a list such as [1x3,2x3], not {self.compare_sizes!r}.")
        check_number("threshold", self.threshold, 0, 1)
        check_number("seed", self.seed, 0, 2**32 - 1, whole=True)
        for name, value in {"starts": self.starts, "steps": self.steps}.items():
            if value is not None:
                check_number(name, value, 1, 100_000, whole=True)
        for lattice in self.lattices:
            if lattice.units > MOST_TYPES:
                raise UserError(
                    f"A {lattice} map has over {MOST_TYPES} types. For a large map, use train model=sofm."
                )
            self.schedule(lattice)

    @property
    def lattice(self) -> Lattice:
        return Lattice.of(self.size, self.grid)

    @property
    def lattices(self) -> list[Lattice]:
        """The chosen map and those that it is compared with, smallest first."""
        distinct = dict.fromkeys(Lattice.of(size, self.grid) for size in (self.size, *self.compare_sizes))
        return sorted(distinct, key=lambda lattice: lattice.units)

    def schedule(self, lattice: Lattice) -> Schedule:
        usual = _NARROW if lattice.units <= 4 else max(lattice.rows, lattice.columns) / 4
        return Schedule.of(self.rule, self.radius, self.final_radius, self.rate, usual)
