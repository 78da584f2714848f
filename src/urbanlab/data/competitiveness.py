"""The cities and counties of the competitiveness study: simulated by default, or the authors' own."""

from pathlib import Path

from urbanlab.core.errors import UserError, unknown
from urbanlab.data.base import PlacesDataModule
from urbanlab.tables.dataset import SIMULATED
from urbanlab.tables.examples.panels import simulate_panel
from urbanlab.tables.splits import SplitPlan
from urbanlab.tables.xu2023.files import fetch
from urbanlab.tables.xu2023.rows import read_published, with_mirror_twins

_SOURCES = (SIMULATED, "xu2023")


class CompetitivenessDataModule(PlacesDataModule):
    def __init__(
        self, plan: SplitPlan, unit: str, levels: int, source: str, root: str | None, url: str | None
    ) -> None:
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
