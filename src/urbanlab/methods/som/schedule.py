"""How a self-organising map's neighbourhood and learning rate fall while it trains."""

from dataclasses import dataclass

from urbanlab.core.checks import check_number
from urbanlab.core.errors import unknown

RULES = ("batch", "online")
# The batch rule spends the rest of its time settling at the final radius.
_ORDERING = 0.85
# A hard radius below 1 would never move a neighbour.
_ALL_NEIGHBOURS = 1.5


@dataclass(frozen=True)
class Schedule:
    """`progress` runs from 0 to 1. Radii are in steps of the grid."""

    rule: str
    radius: float
    final_radius: float
    rate: float

    @classmethod
    def of(
        cls, rule: str, radius: float | None, final_radius: float, rate: float, usual: float
    ) -> "Schedule":
        """From a user's options. `usual` stands in for a radius that is not given."""
        if rule not in RULES:
            raise unknown("rule", rule, RULES)
        check_number("final_radius", final_radius, 0)
        check_number("rate", rate, 0.001, 1)
        if radius is None:
            radius = max(usual, final_radius, _ALL_NEIGHBOURS if rule == "online" else 0)
        check_number("radius", radius, final_radius)
        return cls(rule, radius, final_radius, rate)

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
