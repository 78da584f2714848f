"""A finished run's forecasts, scored on a panel that reaches further."""

from typing import Any

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json
from urbanlab.data.forecasting.origins import BLEND, Origins
from urbanlab.methods.forecasting.blend import MODEL, Blend
from urbanlab.runs.results.predictions import predict_rows
from urbanlab.runs.saved import SavedRun
from urbanlab.studies.forecast.scores import COVERAGE, forecast_table, scores_of, summary_of


def score_later(saved: SavedRun, places: Origins) -> tuple[dict[str, Any], pd.DataFrame]:
    """Only origins from the run's last period on count, since its model has seen what followed the others."""
    outlook, until = places.outlook, places.trained_until(saved.about)
    known = outlook[["target", "last_value"]].notna().all(axis=1)
    rows = np.flatnonzero(known & (outlook["step"] >= until))
    if not len(rows):
        origin, first = places.history.timeline.labels([round(until), round(until) + places.horizon])
        raise UserError(
            f"{places.dataset.name}: the run learned from the periods up to {origin}, so its first forecast "
            f"that can be scored is of {first}. No place has a value then or later, with an origin before it."
        )
    raw, linear = (predict_rows(models, places, rows) for models in (saved.models, saved.rivals()))
    rival = Blend(read_json(saved.run / BLEND)["rival"], [])
    said = places.in_users_units(raw).join(places.ranges(raw, COVERAGE))
    said["linear"] = rival.forecast(outlook.iloc[rows].assign(**{MODEL: linear["prediction"]}))
    table = forecast_table(places, said).assign(split="test")
    outputs = raw["prediction"].reindex(outlook.index).to_numpy()
    return scores_of(table) | {"forecast": summary_of(places, table, outputs)}, table.drop(columns="linear")
