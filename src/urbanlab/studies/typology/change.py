"""Which places shrink."""

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.studies.typology.options import TypologyOptions
from urbanlab.tables.reading.table import Table


def population_change(table: Table, options: TypologyOptions) -> pd.DataFrame:
    """By position in the table: `change` = (after - before) / before, `shrinking`, and why not (`reason`)."""
    change = np.full(len(table.frame), np.nan)
    reason = pd.Series(None, range(len(change)), dtype="str")
    if options.before is not None:
        columns = [table.column(str(name)) for name in (options.before, options.after)]
        if columns[0] == columns[1]:
            raise UserError(f"{table.name}: before and after both name the column '{columns[0]}'.")
        before, after = (table.numbers(column).to_numpy() for column in columns)
        for column, people in zip(columns, (before, after), strict=True):
            for fault, rows in {
                "missing": np.isnan(people),
                "zero": people == 0,
                "negative": people < 0,
            }.items():
                reason[rows & reason.isna()] = f"{column} is {fault}"
        np.divide(after - before, before, out=change, where=reason.isna().to_numpy())
    shrinking = pd.Series(change < -options.threshold, dtype="boolean").mask(np.isnan(change))
    return pd.DataFrame({"change": change, "shrinking": shrinking, "reason": reason})


def by_region(types: pd.DataFrame) -> pd.DataFrame:
    """How many places each region has, how many shrink, and the count and share of each type."""
    regions = types["region"].fillna("(none)") if "region" in types else None
    parts = [] if regions is None else list(types.groupby(regions))
    numbers = range(1, types["type"].max() + 1)
    rows = []
    for region, part in [*parts, ("all regions", types)]:
        row = {"region": region, "places": len(part)}
        if types["shrinking"].notna().any():
            row |= {"shrinking": int(part["shrinking"].sum()), "shrinking_share": part["shrinking"].mean()}
        counts = part["type"].value_counts().reindex(numbers, fill_value=0).astype(int)
        row |= {f"type_{number}": count for number, count in counts.items()}
        rows.append(
            row | {f"type_{number}_share": share for number, share in (counts / counts.sum()).items()}
        )
    return pd.DataFrame(rows)
