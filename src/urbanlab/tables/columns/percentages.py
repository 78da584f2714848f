"""Percentages of new places, in the unit that a run was trained on."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from urbanlab.core.wording import listing
from urbanlab.tables.reading.table import Table

log = logging.getLogger(__name__)


def percentages_as_trained(table: Table, sizes: Mapping[str, float], about: Mapping[str, Any]) -> Table:
    """5.2% is read as 0.052. Make it 5.2 where the training rows had it so.

    `sizes` are the trained columns' largest magnitudes. They decide only where training had no percent sign.
    """
    names = []
    for name, size in sizes.items():
        column = table.find(name)
        if column in table.percentages and name not in about.get("percentages", ()):
            fits = size > max(1.5, 10 * table.frame[column].abs().median())
            names += [column] * bool(fits or about.get("percent_sign_dropped"))
    if not names:
        return table
    log.warning(note := f"Read so that 5% is 5, as in the training rows: {listing(names)}.")
    frame = table.frame.assign(**{name: (100 * table.frame[name]).round(10) for name in names})
    notes = (*(line for line in table.notes if "5% is 0.05" not in line), note)
    return replace(table, frame=frame, notes=notes, percentages=table.percentages.difference(names))
