"""Larger areas among their parts, told by their codes: `01000` among `01001`, or `DE1` among `DE11`."""

import re
from collections import Counter, defaultdict
from string import ascii_uppercase

import numpy as np
import pandas as pd
import pyarrow as pa


def find_parents(column: pa.Array, values: np.ndarray, active: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that head a group by their code and by their numbers, and those that only seem to."""
    found, seeming = np.zeros((2, len(column)), bool)
    if not all(re.fullmatch(r"[A-Z\d_]{2,15}", code or "00") for code in column[1:9].to_pylist()):
        return found, seeming
    codes = {at: code for at, code in enumerate(column.to_pylist()) if code and active[at]}
    serials = {int(end) for code in codes.values() if (end := code.lstrip(ascii_uppercase)).isdecimal()}
    if not codes or (len(serials) == len(codes) and max(serials) - min(serials) < 2 * len(codes)):
        return found, seeming
    lengths = Counter(map(len, codes.values()))
    width = max(lengths, key=lambda length: (lengths[length], length))
    if "".join(codes.values()).isdigit() and max(lengths) - min(lengths) == 1:  # the leading zero was lost
        codes = {at: code.zfill(width := max(lengths)) for at, code in codes.items()}
    is_ragged = any(len(code) < width for code in codes.values())
    for cut in range(width - (1 if is_ragged else 2), 0, -1):
        heads, parts = {}, defaultdict(list)
        for at, code in codes.items():
            is_round = len(code) >= cut and code[cut:] == ("" if is_ragged else "0" * (width - cut))
            # 131000 after 130900 is only the tenth of its kind.
            if is_round and not (code.isdecimal() and int(code) - 10 ** (width - cut - 1) in serials):
                heads[code[:cut]] = at
            elif cut < len(code) <= width and not found[at]:
                parts[code[:cut]].append(at)
        large = [stem for stem, rows in parts.items() if len(rows) > 1]
        families = [[heads[stem], *parts[stem]] for stem in large if stem in heads]
        if families and len(families) >= 0.8 * len(large):
            parents = [heads[stem] for stem in parts if stem in heads]
            found[parents], seeming[parents] = _sum_up(values, families), len(large) > 1
    return found, seeming


def _sum_up(values: np.ndarray, families: list[list[int]]) -> bool:
    """Whether each family's first is about the sum of the rest, or nearer their middle than by chance."""
    family = np.repeat(range(len(families)), list(map(len, families)))
    frame = pd.DataFrame(values[np.concatenate(families)], family)
    heads = ~frame.index.duplicated()
    frame = frame.loc[:, (frame[~heads].groupby(level=0).std() > 0).any()]
    if frame.empty:
        return False
    groups = frame.groupby(level=0)
    sizes, away = groups.transform("count"), frame - groups.transform("mean")
    ranks = (away.abs().groupby(level=0).rank() - 0.5) / sizes  # uniform for a row like any other
    off_sum = (frame / (groups.transform("sum") - frame) - 1).abs()
    ranks = ranks.mask(off_sum < np.where(sizes > 4, 0.2, 0.02), 0)[heads]
    independent = frame.shape[1] ** 2 / (away[~heads].corr().fillna(1) ** 2).sum().sum()
    return bool((0.5 - ranks.mean().mean()) * np.sqrt(12 * len(families) * independent) > 2.5)
