"""The cities and counties of the competitiveness study: simulated by default, or the authors' own."""

from pathlib import Path
from typing import Literal

from urbanlab.core.errors import UserError, unknown
from urbanlab.data.base import PlacesDataModule
from urbanlab.tables.dataset import SIMULATED
from urbanlab.tables.examples.panels import simulate_panel
from urbanlab.tables.plans import plan_of
from urbanlab.tables.splits import SplitPlan
from urbanlab.tables.xu2023.files import fetch
from urbanlab.tables.xu2023.rows import read_published, with_mirror_twins

_SOURCES = (SIMULATED, "xu2023")


class CompetitivenessDataModule(PlacesDataModule):
    """Serve the cities or counties of Xu, Chen and Chen (2023), or a simulation of them.

    Parameters
    ----------
    unit : {"city", "county"}
        Which of the two tables.
    levels : int
        5 or 10.
    source : {"simulated", "xu2023"}
        A simulation, or the authors' real files.
    root : str or Path, optional
        A copy of the authors' repository. Without one, the files are downloaded once.
    url : str, optional
        A mirror to download from.
    plan : str or SplitPlan, optional
        The split: a name such as `kfold`, or a plan from `urbanlab.tables.plans`. By default `holdout`.

    Examples
    --------
    >>> CompetitivenessDataModule("county", 5).spec.features
    45
    """

    def __init__(
        self,
        unit: Literal["city", "county"] = "city",
        levels: int = 10,
        *,
        source: Literal["simulated", "xu2023"] = "simulated",
        root: str | Path | None = None,
        url: str | None = None,
        plan: SplitPlan | str | None = None,
    ) -> None:
        plan = plan_of(plan)
        if source not in _SOURCES:
            raise unknown("data.source", source, _SOURCES)
        if unit not in {"city", "county"} or levels not in {5, 10}:
            raise UserError("The study has cities and counties, in 5 or 10 levels.")
        if plan.column:
            raise UserError("split.column names a column of your own table, so it needs data=table.")
        as_published = plan.kind == "paper"
        if source == SIMULATED:
            if root:
                raise UserError("data.root holds the real data: give data.source=xu2023 with it.")
            dataset = simulate_panel(unit, levels)
            dataset = with_mirror_twins(dataset) if as_published else dataset
        else:
            folder = Path(root) if root else fetch(unit, levels, url=url)
            dataset = read_published(unit, levels, folder, with_twins=as_published)
        super().__init__(plan, dataset)
