"""Which of these models is really better? Answered from saved predictions, so it needs no torch."""

from urbanlab.studies.compare.study import compare

__all__ = ["compare"]
