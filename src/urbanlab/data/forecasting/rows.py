"""A row for each place and origin, with what was known then."""

import hashlib
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from urbanlab.methods.forecasting.baselines import simple_forecasts
from urbanlab.methods.forecasting.peers import of_neighbours, of_region
from urbanlab.methods.forecasting.series import carried, proportional, shifted
from urbanlab.methods.forecasting.trends import GUESS, SIGN, Peers, trends
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.history import History
from urbanlab.tables.target import Target

# In spreads. A jump, as after a change of boundaries, would otherwise decide a model's squared error.
_FARTHEST_DEPARTURE, _FARTHEST_FEATURE = 2.5, 6.0
_RECENT_YEARS = 3
_FORESIGHT = 0.98


@dataclass(frozen=True, eq=False, kw_only=True)
class Derived(Dataset):
    """It is described and hashed as the user's table, so that runs pair whatever features they take."""

    panel: Dataset
    horizon: int

    @cached_property
    def digest(self) -> str:
        periods = pd.util.hash_array(np.asarray(self.panel.time)).tobytes()
        return hashlib.sha256(f"{self.panel.digest} {self.horizon} ".encode() + periods).hexdigest()

    def describe(self) -> list[str]:
        return [*self.panel.describe(), *self.notes]


def outlook_of(history: History, horizon: int) -> pd.DataFrame:
    """The rows that `Blend` takes, by origin and then by place, with the `target` and the baselines."""
    values, season, peers = history.values, history.timeline.season, dict[str, Peers]()
    if (points := history.points) is not None:
        peers["neighbours'"] = partial(of_neighbours, points=points)
    if (regions := history.regions) is not None:
        peers["region's"] = partial(of_region, regions=regions)
    steps, places = np.nonzero(history.rows.T >= 0)
    never_negative = (values < 0).sum(axis=0).cumsum() == 0
    grids = {
        "row": history.rows,
        "target": shifted(values, -horizon),
        "last_positive": carried(np.where(values > 0, values, np.nan)),
        "logged": proportional(values),
        "floor": np.where(never_negative, 0, -np.inf),
        **simple_forecasts(values, horizon, season),
        **trends(values, horizon, season, peers),
    }
    rows = pd.DataFrame(
        {"step": steps, "place": places}
        | {name: np.broadcast_to(grid, values.shape)[places, steps] for name, grid in grids.items()}
    )
    rows.loc[rows["logged"] & (rows["last_value"] <= 0), ["change", "departure"]] = np.nan
    return rows.assign(**{name: rows[name].clip(lower=rows["floor"]) for name in ("drift", "common_growth")})


def derived(panel: Dataset, history: History, outlook: pd.DataFrame, horizon: int) -> Derived:
    """Features are in a place's spreads, or are ranks within an origin, so all origins are on one scale."""
    cells, window = (outlook["place"], outlook["step"]), _RECENT_YEARS * history.timeline.season

    def ranked(grid: np.ndarray) -> pd.Series:
        origins = pd.Series(grid[cells]).groupby(outlook["step"])
        return ((origins.rank() - 0.5) / origins.transform("count")).fillna(0.5)

    features = {
        name.partition(":")[2]: outlook[name].clip(-_FARTHEST_FEATURE, _FARTHEST_FEATURE)
        for name in outlook
        if name.startswith((GUESS, SIGN))
    }
    features["own size, rank"], themes = ranked(carried(history.values)), dict[str, str]()
    for name, column in history.indicators.items():
        if column.dtype.kind == "f":
            now = carried(history.grid(column))
            first = np.take_along_axis(now, np.isfinite(now).argmax(axis=1)[:, None], axis=1)
            before = np.where(np.isnan(before := shifted(now, window)), first, before)
            own = dict(zip(ranks_of(name), (ranked(now), ranked(_growth(now, before))), strict=True))
        else:
            own = {name: column.iloc[outlook["row"]].reset_index(drop=True)}
        features |= own
        themes |= dict.fromkeys(own, panel.themes[name]) if name in panel.themes else {}
    departure = outlook["departure"].clip(-_FARTHEST_DEPARTURE, _FARTHEST_DEPARTURE).to_numpy()
    assert panel.target
    return Derived(
        name=panel.name,
        indicators=pd.DataFrame(features),
        ids=history.places[1][outlook["place"]],
        source=panel.source,
        target=Target(panel.target.name, (), np.full(len(outlook), -1), departure, ordered=True),
        time=pd.Series(history.timeline.labels(outlook["step"] + horizon)).to_numpy(),
        themes=themes,
        id_column=panel.id_column,
        time_column=panel.time_column,
        names=panel.names,
        notes=(
            f"A forecast looks {history.timeline.span(horizon)} ahead.",
            *history.describe(),
        ),
        notice=panel.notice,
        panel=panel,
        horizon=horizon,
    )


def ranks_of(indicator: object) -> tuple[str, str]:
    """The names of a number's two features."""
    return f"{indicator}, rank", f"{indicator} growth, rank"


def foresights(history: History, rows: pd.DataFrame, horizon: int, trusted: Sequence[str]) -> list[str]:
    """The indicators whose changes, in those rows of an outlook, rank as the target's later ones do."""

    def changes(grid: np.ndarray, ahead: int = 0) -> pd.Series:
        return pd.Series(shifted(_growth(grid, shifted(grid, 1)), -ahead)[rows["place"], rows["step"]]).rank()

    numbers = history.indicators.select_dtypes("number").drop(columns=list(trusted), errors="ignore")
    own = pd.DataFrame({name: changes(history.grid(column)) for name, column in numbers.items()})
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        fits = pd.DataFrame([own.corrwith(changes(history.values, ahead)) for ahead in range(horizon + 1)])
    # Steady growth ranks alike in every period, and a few rows do by chance.
    later = fits.iloc[1:].max()
    return list(
        fits.columns[(later > _FORESIGHT) & (1 - later < (1 - fits.iloc[0]) / 2) & (own.count() >= 20)]
    )


def _growth(now: np.ndarray, before: np.ndarray) -> np.ndarray:
    """It ranks as the ratio does for amounts, and also takes zeros and losses."""
    sizes = np.abs(now) + np.abs(before)
    return (now - before) / np.where(sizes > 0, sizes, 1)
