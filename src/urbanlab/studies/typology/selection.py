"""Which places can be typed."""

import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.studies.scaled import Scaled
from urbanlab.studies.typology.options import TypologyOptions
from urbanlab.tables.indicators.places import Places
from urbanlab.tables.reading.table import Table


def places_to_type(
    everyone: Places, change: pd.DataFrame, table: Table, options: TypologyOptions
) -> tuple[Scaled, pd.Series]:
    """The places to be typed, and for every row the reason, if any, why it was left out."""
    places = everyone.interpolated() if options.fill == "series" else everyone
    reason, shrinking = change["reason"], change["shrinking"].fillna(True).to_numpy(dtype=bool)

    def remaining() -> Scaled:
        chosen = places.select(shrinking & reason.isna().to_numpy())
        check_enough(len(chosen), f"of {len(everyone):,} places can be typed", table, options)
        return Scaled.of(chosen, options)

    reason = reason.mask(shrinking & reason.isna() & places.missing.all(axis=1), "every indicator is missing")
    scaled = remaining()
    if (sparse := scaled.too_sparse()).any():
        reason[scaled.places.keys.index[sparse]] = (
            f"too much is missing (most_filled={options.most_filled:g})"
        )
        scaled = remaining()
    return scaled, reason


def check_enough(count: int, what: str, table: Table, options: TypologyOptions) -> None:
    if count >= options.lattice.units:
        return
    remedy = "Choose a smaller size, or add places." if count >= 2 else "Add places."
    if count == 0 and options.before:
        remedy = "Check that before= is the earlier column, or leave out both to type every place."
    by = f" by more than threshold={options.threshold}" if options.threshold else ""
    shrinking = f" Only those whose {options.after} is below their {options.before}{by} are typed."
    raise UserError(
        f"{table.name}: {count:,} {what}, fewer than the {options.lattice.units} types of a "
        f"{options.lattice} map.{shrinking if options.before else ''} {remedy}"
    )
