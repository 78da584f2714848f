"""How a self-organising map's neighbourhood and learning rate fall while it trains."""

from dataclasses import dataclass

from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError, unknown

RULES = ("batch", "online")
# The batch rule spends the rest of its time settling at the final radius.
_ORDERING = 0.85


@dataclass(frozen=True)
class Schedule:
    """`progress` runs from 0 to 1. Radii are in steps of the grid."""

    rule: str
    radius: float
    final_radius: float
    rate: float

    def __post_init__(self) -> None:
        if self.rule not in RULES:
            raise unknown("rule", self.rule, RULES)
        check_number("radius", self.radius, 0)
        check_number("final_radius", self.final_radius, 0, self.radius)
        check_number("rate", self.rate, 0, 1)
        if self.rate == 0:
            raise UserError("rate=0 would leave the map as it starts.")

    @property
    def online(self) -> bool:
        return self.rule == "online"

    def settling(self, progress: float) -> bool:
        return progress >= _ORDERING

    def radius_at(self, progress: float) -> float:
        """Falls linearly under the online rule, as published, and geometrically under the batch rule."""
        if self.online:
            return self.radius + (self.final_radius - self.radius) * progress
        if self.settling(progress) or self.radius == 0:
            return self.final_radius
        return self.radius * (max(self.final_radius, 0.1) / self.radius) ** (progress / _ORDERING)

    def rate_at(self, progress: float) -> float:
        return self.rate * (1 - progress)
