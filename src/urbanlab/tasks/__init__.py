"""Kinds of target. A task owns its head, loss, scores, output columns and calibration.

They import torch only to make a head or metrics, so that a model of trees predicts without it.
"""

from urbanlab.core.spec import DataSpec
from urbanlab.tasks.base import Calibration, Supervised, Task
from urbanlab.tasks.classes import Classes
from urbanlab.tasks.events import RareEvent
from urbanlab.tasks.levels import Levels
from urbanlab.tasks.number import Number

__all__ = ["Calibration", "Classes", "Levels", "Number", "RareEvent", "Supervised", "Task", "task_of"]


def task_of(spec: DataSpec) -> Supervised:
    """The task of predicting that data's target."""
    if not spec.classes:
        return Number(spec)
    return (RareEvent if spec.rare_event else Levels if spec.ordered else Classes)(spec)
