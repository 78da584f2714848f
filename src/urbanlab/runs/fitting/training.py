"""One run: a fit for each split, then the files that record it."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json, write_json
from urbanlab.data.base import PlacesDataModule
from urbanlab.runs.catalogue import model_class
from urbanlab.runs.fitted import Fitted
from urbanlab.runs.fitting.fit import Job, fit_split
from urbanlab.tables.splits import Split

log = logging.getLogger(__name__)

ABOUT = "data.json"


@dataclass(frozen=True)
class Fits:
    splits: list[Split]
    models: list[Fitted]
    pilot: tuple[Split, Fitted] | None = None
    """Before a refit on every row: the fit that held validation rows out."""

    @property
    def validated(self) -> list[tuple[Split, Fitted]]:
        pairs = [self.pilot] if self.pilot else zip(self.splits, self.models, strict=True)
        return [(split, fitted) for split, fitted in pairs if len(split.val)]


def describe_data(data: PlacesDataModule, folder: Path) -> None:
    """Say what was read. Save what prediction and reports need of it, or check it against what is saved."""
    dataset, target = data.dataset, data.dataset.target
    for line in filter(None, [*dataset.describe(), dataset.notice]):
        log.info(line)
    if (folder / ABOUT).exists():
        if read_json(folder / ABOUT)["hash"] != dataset.digest:
            raise UserError(
                f"The data in {dataset.name} has changed since {folder} was started. Start a new run."
            )
        return
    about = {
        "name": dataset.name,
        "hash": dataset.digest,
        "lines": dataset.describe(),
        "id_column": dataset.id_column,
        "time_column": dataset.time_column,
        "target": target.name if target else None,
        "classes": target.classes if target else [],
        "ordered": bool(target and target.ordered),
        "cuts": target.cuts if target else [],
        "extra": data.describe(),
    }
    write_json(about, folder / ABOUT)


def fit_splits(data: PlacesDataModule, splits: list[Split], job: Job, folder: Path) -> Fits:
    if len(splits) > 1:
        return Fits(
            splits, [fit_split(data, split, job, folder / f"fold-{n}") for n, split in enumerate(splits)]
        )
    (split,) = splits
    if not (data.plan and data.plan.refit and len(split.val)):
        return Fits(splits, [fit_split(data, split, job, folder / "model")])
    whole = replace(split, train=data.dataset.usable, val=split.val[:0])
    if model_class(job.model).output != "classes":
        return Fits([whole], [fit_split(data, whole, job, folder / "model")])
    pilot = fit_split(data, split, job, folder / "pilot")
    return Fits([whole], [fit_split(data, whole, job, folder / "model", pilot.temperature)], (split, pilot))
