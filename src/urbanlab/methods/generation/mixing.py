"""How many rows to draw for each class, and which of them to keep."""

import numpy as np

# Generated rows for each training row. The last three are the policies and sizes of Xu, Chen and Chen (2023).
MIXES = {"root": 14.0, "equal": 3.8, "balanced": 4.5, "large": 14.0}
FILTERS = ("soft", "relabel", "drop", "none")
DROPPED = -1
# A network sees about so many rows in its training, and `root` draws no more unless the table is larger.
_ENOUGH = 25_000


def rows_to_draw(counts: np.ndarray, mix: str, amount: float | None = None) -> np.ndarray:
    """Share `amount` times the training rows among the classes that have any.

    `root` goes by the square root of a class's size, `equal` gives each the same, `balanced` fills the
    smallest classes up to a common total, and `large` goes by size.
    """
    if mix == "root" and not amount:
        amount = np.clip(_ENOUGH / counts.sum(), 1, MIXES[mix])
    total, present = (amount or MIXES[mix]) * counts.sum(), counts > 0
    if mix == "balanced":
        sizes = np.sort(counts[present])
        level = ((total + sizes.cumsum()) / np.arange(1, len(sizes) + 1)).min()
        shares = (level - counts).clip(0) * present
    else:
        shares = {"root": np.sqrt(counts), "equal": present, "large": counts}[mix]
    return np.ceil((total * shares / shares.sum()).round(6)).astype(int)


def filtered(meant: np.ndarray, judged: np.ndarray, rule: str, ordered: bool) -> np.ndarray:
    """The class under which each draw is kept, or `DROPPED`.

    `drop` keeps the draws that are judged as they were meant. `relabel` also keeps one that is judged a
    single level away, under that level: those lie near a boundary, where they teach most. `soft` keeps a
    draw wherever it is judged to be. A class with no accepted draw of its own neither gives nor takes any.
    """
    accepted = np.unique(meant[meant == judged])
    near = np.abs(meant - judged) <= {"soft": np.inf, "relabel": ordered, "drop": 0}[rule]
    return np.where(near & np.isin(meant, accepted) & np.isin(judged, accepted), judged, DROPPED)
