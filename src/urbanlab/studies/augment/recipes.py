"""How long a model trains once rows are added, and how long its rival on the real rows alone."""

import math
from dataclasses import replace

from urbanlab.core.spec import DataSpec
from urbanlab.models.classifier import GradientClassifier
from urbanlab.runs.catalogue import build_model
from urbanlab.runs.fitting.trainer import planned_epochs
from urbanlab.runs.job import Job

# A network needs about so many updates to learn what its judge knows, and gets up to 3 times its own.
_ENOUGH, _MOST_TIMES = 600, 3


def with_updates(job: Job, real: DataSpec, added: int, times: float | None) -> Job:
    """The job with `times` the updates of its recipe for the real rows, unless the user set its length."""
    trainer = job.trainer
    if "steps" not in job.model or job.model.get("epochs") or trainer.max_epochs or trainer.max_steps > 0:
        return job
    if not isinstance(model := build_model(job.model, real), GradientClassifier):
        return job
    batches, more_batches = (math.ceil(rows / model.batch_size) for rows in (real.rows, real.rows + added))
    own = model.epochs(batches) * batches
    updates = math.ceil(times * own) if times else min(max(_ENOUGH, own), _MOST_TIMES * own)
    return replace(
        job, trainer=replace(trainer, max_epochs=math.ceil(updates / more_batches), max_steps=updates)
    )


def as_long_as(augmented: Job, added: int, job: Job, real: DataSpec) -> Job | None:
    """The job that gives the real rows as many updates as the augmented model gets, if that is more."""
    updates, _ = _length(augmented, replace(real, rows=real.rows + added))
    own, batches = _length(job, real)
    longer = replace(job, trainer=replace(job.trainer, max_epochs=math.ceil(updates / batches)))
    return longer if updates > own else None


def _length(job: Job, spec: DataSpec) -> tuple[int, int]:
    """The updates in all, and in an epoch."""
    model, most = build_model(job.model, spec), job.trainer.max_steps
    batches = math.ceil(spec.rows / model.batch_size)
    updates = planned_epochs(model, batches, job.trainer) * batches
    return min(updates, most) if most > 0 else updates, batches
