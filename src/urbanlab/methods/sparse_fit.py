"""Least squares on a few of many columns, in spite of missing cells and wrong rows."""

import numpy as np

_MOST_TERMS, _ROUNDS = 60, 6
_HOPELESS = 0.12  # the typical error, as a share of the spread, that no further round would mend
_NEGLIGIBLE = 1e-7
_PATIENCE = 5  # of a difference of two like columns, the first alone explains nothing


def least_trimmed(terms: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """The weights, most of them zero, and the constant that fit the best rows closely. None if none do.

    Forward selection alternates with concentration on the rows of least error, as in least trimmed squares.
    """
    usable = np.isfinite(wanted)
    known = np.isfinite(terms) & usable[:, None]
    columns = np.flatnonzero(known.sum(axis=0) >= max(usable.sum() / 4, 10))
    if not len(columns) or np.ptp(wanted[usable]) == 0:
        return None
    x, y, known = terms[np.ix_(usable, columns)], wanted[usable], known[np.ix_(usable, columns)]
    # Rounding and revision grow with a place's size, and the largest places must not decide alone.
    centred = np.abs(y - np.median(y))
    size = centred + 2 * (np.median(centred) or centred.mean())
    design, y = np.c_[np.ones(len(y)), _filled(x, known)] / size[:, None], y / size
    rows = np.ones(len(y), bool)
    for turn in range(_ROUNDS):
        chosen = _forward(design[rows], y[rows])
        complete = known[:, chosen[1:] - 1].all(axis=1)
        complete |= complete.sum() < 2 * len(chosen) + 10
        keep = max(int((0.8, 0.6, 0.4)[turn // 2] * complete.sum()), 3 * len(chosen) + 15)
        rows = rows & complete if (rows & complete).sum() > 2 * len(chosen) else complete
        for _ in range(3):
            weights = _solve(design[np.ix_(rows, chosen)], y[rows])
            errors = np.where(complete, np.abs(y - design[:, chosen] @ weights), np.inf)
            rows = errors <= np.sort(errors)[min(keep, complete.sum()) - 1]
        typical = np.median(errors[rows])
        if turn and typical > max(_HOPELESS / turn, _HOPELESS / 3) * np.median(centred / size):
            return None
    # The best rows alone would overfit, so all rows that agree with them have the last word.
    rows = errors <= max(8 * typical, _NEGLIGIBLE)
    chosen = chosen[_needed(design[np.ix_(rows, chosen)], y[rows])]
    weights, all_weights = _solve(design[np.ix_(rows, chosen)], y[rows]), np.zeros(terms.shape[1])
    all_weights[columns[chosen[1:] - 1]] = weights[1:]
    return all_weights, weights[0]


def unexplained(terms: np.ndarray, wanted: np.ndarray, steps: int = 4) -> np.ndarray:
    """For each column of `wanted`, the share of its variance that a few of the terms leave, at a glance."""
    complete = np.isfinite(terms).all(axis=1)
    if complete.sum() >= 2 * terms.shape[1] + 20:
        terms, wanted = terms[complete], wanted[complete]
    known = np.isfinite(wanted)
    x, y = _standard(_filled(terms, np.isfinite(terms))), _standard(_filled(wanted, known))
    blank = (known.mean(axis=0) < 0.5) | ~y.any(axis=0)
    if len(x) >= 2 * x.shape[1]:
        y = y - x @ np.linalg.lstsq(x, y, rcond=1e-8)[0]
        return np.where(blank, 1, (y**2).sum(axis=0))
    gram, inner = x.T @ x, x.T @ y
    lengths, left, each = np.ones_like(inner), np.ones(y.shape[1]), np.arange(y.shape[1])
    bases: list[np.ndarray] = []
    for _ in range(steps):
        best = (inner**2 / lengths.clip(min=1e-9)).argmax(axis=0)
        length = np.sqrt(lengths[best, each].clip(min=1e-9))
        basis = (gram[:, best] - sum(earlier * earlier[best, each] for earlier in bases)) / length
        gain = inner[best, each] / length
        inner, lengths, left = inner - basis * gain, lengths - basis**2, left - gain**2
        bases.append(basis)
    return np.where(blank, 1, left)


def _filled(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    if known.all():
        return values
    return np.where(known, values, np.where(known, values, 0).sum(axis=0) / known.sum(axis=0).clip(min=1))


def _standard(values: np.ndarray) -> np.ndarray:
    centred = values - values.mean(axis=0)
    return centred / np.linalg.norm(centred, axis=0).clip(min=1e-300)


def _solve(design: np.ndarray, y: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(design, axis=0).clip(min=1e-300)
    return np.linalg.lstsq(design / lengths, y)[0] / lengths


def _forward(design: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The first column, and then each that lowers the error most, while that is more than chance would."""
    x = design / np.linalg.norm(design, axis=0).clip(min=1e-300)
    inner, lengths, total = x.T @ y, np.ones(x.shape[1]), y @ y
    bases = np.zeros((min(_MOST_TERMS, len(y) // 3, x.shape[1] - 1) + 1, x.shape[1]))
    chosen, left, best, useful = [], total, 0, 1
    for step in range(len(bases)):
        chosen.append(best)
        length = np.sqrt(lengths[best])
        bases[step] = basis = (x[:, best] @ x - bases[:step, best] @ bases[:step]) / length
        gain = inner[best] / length
        inner, lengths, left = inner - basis * gain, lengths - basis**2, left - gain**2
        gains = np.where(lengths > 1e-12, inner**2 / lengths.clip(min=1e-12), 0)
        best = int(gains.argmax())
        if left < 1e-13 * total or not gains[best]:
            break
        if gains[best] > left * (2 * np.log(x.shape[1]) + 2) / len(y):
            useful = step + 2
        elif step + 1 >= useful + _PATIENCE:
            break
    return np.array(chosen[:useful])


def _needed(design: np.ndarray, y: np.ndarray) -> list[int]:
    """Backward elimination: the constant, and the columns without which the error would be far greater."""
    x = design / np.linalg.norm(design, axis=0).clip(min=1e-300)
    kept = list(range(x.shape[1]))
    while len(kept) > 1:
        inverse = np.linalg.pinv(x[:, kept])
        weights = inverse @ y
        error = max(np.sum((y - x[:, kept] @ weights) ** 2), _NEGLIGIBLE**2 * (y @ y))
        losses = (weights**2 / (inverse**2).sum(axis=1))[1:]
        if losses.min() > error:
            break
        del kept[1 + int(losses.argmin())]
    return kept
