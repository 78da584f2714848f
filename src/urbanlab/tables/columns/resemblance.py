"""What the rows that share a label have in common: their values, and never their period."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

_MOST_PAIRS = 3000
_FEWEST_CLASHES, _TOLERATED = 12, 0.05


@dataclass(frozen=True, eq=False)
class Pairs:
    """Rows, each with another row of its label, a row of the next label in order, and any row."""

    rows: np.ndarray
    same: np.ndarray
    beside: np.ndarray
    anywhere: np.ndarray
    more: np.ndarray
    """Further pairs of one label, which a few places with many periods need. They are not independent."""

    @classmethod
    def of(cls, codes: np.ndarray) -> "Pairs":
        """`codes` number the labels in their order, with -1 for none."""
        random = np.random.default_rng(0)
        order = random.permutation(np.flatnonzero(codes >= 0))
        order = order[np.argsort(codes[order], kind="stable")]
        at = random.permutation(np.flatnonzero(np.diff(codes[order]) == 0))[:_MOST_PAIRS]
        sizes = np.bincount(codes[order])
        own = codes[order[at]]
        following = np.where(own + 1 < len(sizes), own + 1, own - 1)
        beside = sizes.cumsum()[following] - 1 - random.integers(sizes[following])
        further = [np.flatnonzero(codes[order[step:]] == codes[order[:-step]]) for step in range(1, 9)]
        more = np.concatenate([order[np.c_[each, each + step]] for step, each in enumerate(further, 1)])
        more = more[random.permutation(len(more))[:_MOST_PAIRS]]
        return cls(order[at], order[at + 1], order[beside], random.choice(order, len(at)), more)

    def resemblance(self, values: np.ndarray, ordered_labels: bool, classes: bool = False) -> float:
        """The intraclass correlation, as a mean over columns, or 0 where chance could give as much.

        Labels that are numbers are set against the next number. Rows with the same amount resemble rows
        with nearly that amount just as well, and so only a code scores.
        """
        apart = (values[self.rows] - values[others] for others in (self.same, self.beside, self.anywhere))
        same, beside, anywhere = (np.nan_to_num(np.sign(each) if classes else each) ** 2 for each in apart)
        scale = anywhere.sum(axis=0)
        if not (used := scale > 0).any():
            return 0.0
        amounts = ordered_labels & (beside.sum(axis=0) < 0.6 * scale)
        gains = (np.where(amounts, beside, anywhere) - same)[:, used] / scale[used]
        gain = gains.mean(axis=1)
        return float(gain.sum()) if gain.sum() > 3 * np.sqrt(len(gain)) * gain.std() else 0.0

    def mostly_equal(self, values: np.ndarray) -> bool:
        return bool((np.abs(values[self.rows] - values[self.same]) > 0).sum() < 0.5 * values[self.rows].size)

    def crossed_with(self, others: pd.DataFrame) -> dict[tuple[str, ...], float]:
        """The columns, or two together, whose values a label has once each, and the share of exceptions.

        `others` holds codes. Columns count only where many pairs would have had equal values by chance.
        """
        codes, names = others.to_numpy(), list(others.columns)
        same, anywhere = (
            ((codes[self.more[:, 0]] == codes[each]) & (codes[each] >= 0)).astype(float)
            for each in (self.more[:, 1], np.random.default_rng(0).integers(len(codes), size=len(self.more)))
        )
        clashes, expected = same.T @ same, anywhere.T @ anywhere
        crossed = (expected >= _FEWEST_CLASHES) & (clashes <= _TOLERATED * expected)
        return {
            tuple(dict.fromkeys((names[one], names[other]))): clashes[one, other] / expected[one, other]
            for one, other in combinations_with_replacement(range(len(names)), 2)
            if crossed[one, other] and (one == other or not (crossed[one, one] or crossed[other, other]))
        }
