"""Reading a panel for a forecast: the one that is trained on, and a later one."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError
from urbanlab.core.wording import counted
from urbanlab.data.places import Request
from urbanlab.tables.columns.keys import find_years
from urbanlab.tables.columns.roles import Roles
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.transform import Transform
from urbanlab.tables.history import History
from urbanlab.tables.location.locating import located_as_trained, with_coordinates
from urbanlab.tables.source import ReadOptions
from urbanlab.tables.target import Target, target_as_trained

log = logging.getLogger(__name__)

PANEL = "panel.parquet"
_FEWEST_PLACES = 3


def read_panel(
    read: Callable[[Roles, ReadOptions], Dataset], roles: Roles, options: Mapping[str, Any]
) -> tuple[Dataset, History]:
    """`options` are the arguments of `TableDataModule`, and `read` reads its table."""
    check_number("data.horizon", horizon := options["horizon"], 1, whole=True)
    if roles.target is None:
        raise UserError("data.horizon needs data.target, the number to forecast.")
    if roles.levels is not None or options["rare_event"] or roles.ordered is not None:
        raise UserError(
            "data.horizon forecasts a number, so leave out data.levels, data.ordered and data.rare_event, "
            "and cut the forecasts afterwards."
        )
    reading = replace(ReadOptions.of(options), find_codes=False)
    panel = read(roles, reading)
    if panel.time is None and (years := find_years(panel.indicators)) is not None:
        panel = read(replace(roles, time=str(years.name)), reading)
    for option, column, what in (("time", panel.time_column, "periods"), ("id", panel.id_column, "places")):
        if not column:
            raise UserError(f"{panel.name}: data.horizon needs data.{option}, the column of the {what}.")
    panel, history = _cleaned(_with_a_number(panel), reading, options["neighbours"])
    places, periods = history.values.shape
    if horizon >= periods:
        line, most = history.timeline, (periods - 1) // 2
        raise UserError(
            f"{history.where}: data.horizon={horizon} is longer than the history, which is "
            f"{counted(periods, 'period')} from {line.label(0)} to {line.label(periods - 1)}. "
            f"A horizon counts steps of {line.step}." + f" One of at most {most} can be tested." * (most > 0)
        )
    if places < _FEWEST_PLACES:
        raise UserError(f"{panel.name}: a forecast needs {_FEWEST_PLACES} places, and there are {places}.")
    return panel, history


def read_continuation(
    request: Request, about: Mapping[str, Any], column: str | None
) -> tuple[Dataset, History]:
    """A table is checked against the run's own panel, which also completes it. `column` holds its target."""
    earlier, extra = History.load(about["folder"] / PANEL), about["extra"]
    columns = earlier.indicators.assign(**{} if column else {about["target"]: earlier.frame["target"]})
    about = {**about, "periods": list(earlier.frame["time"].unique())}
    trained = [Transform.fit(columns if columns.shape[1] else earlier.frame[["target"]] * 0, "none")]
    missing = extra["missing"] if request.reading.missing is None else request.reading.missing
    reading = replace(request.reading, missing=missing, find_codes=False)
    request = replace(request, id=request.id or about["id_column"], reading=reading)
    table = request.table(about, trained)
    table = with_coordinates(table, extra["location"]) if "location" in extra else table
    # Places do not move, so the run's own coordinates serve where the table has none.
    located = extra["location"]["columns"] if "location" in extra else ()
    absent = [name for name in located if name in columns and not table.find(name)]
    blanked = replace(table, frame=table.frame.assign(**dict.fromkeys(absent, np.nan)))
    panel = request.dataset(blanked, about, trained, has_past=True)
    if panel.time is None:
        raise UserError(f"{table.name} lacks the column '{about['time_column']}', which a forecast needs.")
    target = target_as_trained(table, column or about["target"], (), (), True)
    if not column:
        target = replace(target, values=panel.indicators[about["target"]].to_numpy())
    panel = replace(
        panel,
        indicators=panel.indicators[earlier.indicators.columns],
        target=target,
        time_column=about["time_column"],
    )
    if earlier.points is not None and not np.isin(pd.unique(panel.ids), earlier.places[1]).all():
        try:
            panel = located_as_trained(panel, table, extra["location"], request.layers.get("boundaries"))
        except UserError as lack:
            log.warning(f"{lack} Until then, its new places are forecast without neighbours.")
    if earlier.regions is not None and (region := table.find(extra["region"])):
        panel = replace(panel, regions=table.labels(region).to_numpy(dtype=object), region_column=region)
    panel, history = _cleaned(panel, reading, True, earlier)
    if history.timeline.step != extra["step"] and history.timeline.steps.any():
        raise UserError(
            f"{history.where}: its periods are {history.timeline.step} apart, and the run's {extra['step']}."
        )
    if not history.timeline.steps.any():
        raise UserError(f"{table.name} has one period of places that the run does not know. Add their past.")
    return panel, history


def _with_a_number(panel: Dataset) -> Dataset:
    """A number with few values was read as levels."""
    assert panel.target
    target = panel.target
    if target.classes and not target.ordered:
        raise UserError(
            f"{panel.name}, column '{target.name}': data.horizon forecasts a number, and this holds classes. "
            "split=future tests a model of classes on the last periods, beside each place's last class."
        )
    values = pd.to_numeric(target.labels).astype(float)
    number = Target(target.name, (), np.full(len(values), -1), values, ordered=True)
    notes = tuple(note for note in panel.notes if note not in target.describe())
    return replace(panel, target=number, notes=notes)


def _cleaned(
    panel: Dataset, reading: ReadOptions, neighbours: bool, earlier: History | None = None
) -> tuple[Dataset, History]:
    stated = None if reading.missing is None else tuple(reading.missing)
    history = replace(History.of(panel, neighbours), missing=stated)
    history = history.continuing(earlier) if earlier else history
    history, notes = (history, []) if stated == () else history.without_codes()
    for note in notes:
        log.warning(note)
    return replace(panel, notes=(*panel.notes, *notes)), history
