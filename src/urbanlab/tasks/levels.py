"""Ordered levels."""

from typing import TYPE_CHECKING, Any

from urbanlab.tasks.classes import Classes

if TYPE_CHECKING:
    from urbanlab.nets.heads import Head


class Levels(Classes):
    """Classes in an order, which a network learns as one score and the cuts between the levels."""

    def head(self, ordinal: bool = True) -> "Head":
        from urbanlab.nets.heads import OrdinalHead

        if ordinal and self.spec.ordered and len(self.spec.classes) * self.spec.sublevels > 2:
            return OrdinalHead(self.spec)
        return super().head()

    def outcome(self, predicted: Any, reference: Any) -> Any:
        """The expected level."""
        return sum(level * predicted[:, level] for level in range(1, len(self.spec.classes)))

    @property
    def response_unit(self) -> str:
        return "expected level" if len(self.spec.classes) > 2 else super().response_unit
