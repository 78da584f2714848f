"""Numbers as people type them."""

import pandas as pd


def parse_numbers(texts: pd.Series) -> pd.Series:
    """The number in each text, as float64; NaN where there is none."""
    bare = texts.astype("str").str.replace(r"[,\s]|[^\d]+$", "", regex=True)
    return pd.to_numeric(bare, errors="coerce").astype("float64")
