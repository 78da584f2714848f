"""Larger areas among their parts, told by their codes: `01000` among `01001`, or `DE1` among `DE11`."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa


def find_parents(codes: pa.Array, values: np.ndarray, active: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that head a group by their code and by their numbers, and those that only seem to."""
    found, seeming = np.zeros((2, len(codes)), bool)
    probe = codes[:: len(codes) // 20 + 1].drop_null().to_pylist()
    if not all(re.fullmatch(r"[A-Z\d_]{2,15}", code) for code in probe) or not any(map(str.isalnum, probe)):
        return found, seeming
    text = pd.Series(pd.array(codes, dtype="str"))[active].dropna()
    serials = pd.to_numeric(text.str.replace(r"^\D+", "", regex=True).where(text.str.contains(r"^\D*\d+$")))
    if not len(text) or (serials.nunique() == len(text) and serials.max() - serials.min() < 2 * len(text)):
        return found, seeming
    lengths = text.str.len()
    width = int(lengths.mode().max())
    if text.str.isdigit().all() and lengths.max() - lengths.min() == 1:  # a spreadsheet took the leading zero
        text = text.str.zfill(width := int(lengths.max()))
    text = text[text.str.len() <= width]
    is_ragged = bool((text.str.len() < width).any())
    for cut in range(width - (1 if is_ragged else 2), 0, -1):
        heads = text.str.len() == cut if is_ragged else text.str.endswith("0" * (width - cut))
        stems = text.str[:cut]
        if not heads.any():
            continue
        heads &= stems.isin(stems[~heads])
        sizes = stems[~heads].value_counts()
        headed = sizes.index.isin(stems[heads])
        if not heads.any() or headed[sizes > 1].sum() < 0.8 * (sizes > 1).sum():
            continue
        family = stems.index[stems.isin(sizes.index[headed & (sizes > 1)])]
        if len(family) and _sum_up(pd.DataFrame(values[family], family), stems[family], heads[family]):
            found[heads.index[heads]], text = True, text[~heads]
        else:
            seeming[heads.index[heads]] = heads.sum() > 1
    return found, seeming & ~found


def _sum_up(values: pd.DataFrame, stems: pd.Series, heads: pd.Series) -> bool:
    """Whether the heads are about the sum of their groups, or nearer to their middle than chance allows."""
    values = values.loc[:, (values[~heads].groupby(stems[~heads]).std() > 0).any()]
    if values.empty:
        return False
    groups = values.groupby(stems)
    sizes, share = groups.transform("size"), values / (groups.transform("sum") - values)
    away = values - groups.transform("mean")
    ranks = (away.abs().groupby(stems).rank() - 0.5).div(sizes, axis=0)  # uniform for a row like any other
    ranks = ranks.mask(((share - 1).abs() < 0.02) | ((share - 1).abs() < 0.2).mul(sizes > 4, axis=0), 0)[
        heads
    ]
    independent = values.shape[1] ** 2 / (away[~heads].corr().fillna(1) ** 2).sum().sum()
    return bool((0.5 - ranks.mean().mean()) * np.sqrt(12 * len(ranks) * independent) > 2.5)
