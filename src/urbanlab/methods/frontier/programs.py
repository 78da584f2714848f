"""One linear program for every measure of efficiency.

A place with amounts a is compared with a mix λ of the reference places R, amount by amount:

    R λ = a (1 + direction (factor - 1)) ∓ slack ± excess

The upper signs hold for inputs and undesirable outputs. A measure chooses the direction, and a ratio of two
linear forms to minimise. Multiplying every variable by t, so that the denominator is 1, makes the program
linear (Charnes and Cooper 1962). Under variable returns, λ adds up to 1.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from urbanlab.methods.frontier.simplex import minimise

Method = Literal["radial", "sbm", "super_sbm", "directional"]
ROLES = INPUTS, OUTPUTS, UNDESIRABLE = "inputs", "outputs", "undesirable"
TOLERANCE = 1e-7


@dataclass(frozen=True)
class Model:
    roles: np.ndarray
    """Each column's role, out of `ROLES`."""
    method: Method
    orientation: str | None
    """The side that moves: input or output. For a slacks-based measure, None is both."""
    variable: bool
    """Whether the returns to scale are variable, rather than constant."""
    floors: np.ndarray
    """For each column, the small amount that a slack is set against where the place has 0."""

    @property
    def slacks_based(self) -> bool:
        return self.method in ("sbm", "super_sbm")


@dataclass(frozen=True)
class Measure:
    """The variables are t, the factor, each amount's slack, and each amount's excess."""

    direction: np.ndarray
    numerator: np.ndarray
    denominator: np.ndarray


@dataclass(frozen=True)
class Envelopment:
    """A row for each place."""

    scores: np.ndarray
    """1 on the frontier, less inside it, more beyond it, and NaN where the program is infeasible."""
    peers: np.ndarray
    shares: np.ndarray
    """The λ of those reference places. Some are 0."""
    slacks: np.ndarray
    targets: np.ndarray
    """The amounts on the frontier, in the table's units."""


def radial(roles: np.ndarray, orientation: str | None) -> Measure:
    """The least factor on the inputs, or 1 / the greatest on the outputs.

    Undesirable outputs fall by the share that the outputs rise, which gives the directional distance.
    """
    t, factor = np.eye(2, 2 + len(roles))
    if orientation == "input":
        return Measure((roles == INPUTS) * 1.0, factor, t)
    return Measure((roles == OUTPUTS) * 1.0 - (roles == UNDESIRABLE), t, factor)


def slacks_based(roles: np.ndarray, orientation: str | None) -> Measure:
    """(1 - the inputs' mean relative slack) / (1 + that of all outputs) (Tone 2001, 2003)."""
    inputs, outputs = _sides(roles, orientation)
    return Measure(np.zeros(len(roles)), np.r_[1, 0, -inputs], np.r_[1, 0, outputs])


def super_efficiency(roles: np.ndarray, orientation: str | None) -> Measure:
    """(1 + the inputs' mean relative excess) / (1 - that of all outputs) (Tone 2002)."""
    (inputs, outputs), zeros = _sides(roles, orientation), np.zeros(len(roles))
    return Measure(zeros, np.r_[1, 0, zeros, inputs], np.r_[1, 0, zeros, -outputs])


def _sides(roles: np.ndarray, orientation: str | None) -> tuple[np.ndarray, np.ndarray]:
    inputs, outputs = roles == INPUTS, roles != INPUTS
    return inputs / inputs.sum() * (orientation != "output"), outputs / outputs.sum() * (
        orientation != "input"
    )


def envelop(
    places: np.ndarray, reference: np.ndarray, allowed: np.ndarray, model: Model, measure: Measure
) -> Envelopment:
    """Solve each place's program against the reference places that are `allowed` to it."""
    (count, amounts), width = places.shape, len(measure.numerator)
    sign, present = np.where(model.roles == OUTPUTS, -1.0, 1.0), places > 0
    slacks, excesses = slice(2, 2 + amounts), slice(2 + amounts, None)
    # A row for each amount, in units of the place's own; then the sum of λ; then the denominator.
    units = np.c_[np.where(present, places, model.floors), np.ones((count, 2))]
    shared = np.vstack([reference.T, np.full(len(reference), model.variable), np.zeros(len(reference))])
    own = np.zeros((count, amounts + 2, width))
    own[:, :amounts, 0], own[:, :amounts, 1] = present * (measure.direction - 1), present * -measure.direction
    disposable = (model.roles != UNDESIRABLE) | (model.method != "directional")
    own[:, :amounts, slacks] = np.diag(sign * disposable)
    if len(counted := (measure.numerator - measure.denominator)[excesses] > 0):
        own[:, :amounts, excesses] = np.diag(-sign * counted) * present[:, None]
    own[:, -2, 0], own[:, -1] = -1.0 * model.variable, measure.denominator
    # Of the mixes that give the score, take the one that leaves the most slack.
    most_slack = np.zeros(width)
    most_slack[slacks] = -1.0 * disposable * (width == slacks.stop)
    vertex = minimise([measure.numerator, most_slack], own, shared, units, allowed)

    t = np.where(vertex.own[:, :1] > 0, vertex.own[:, :1], np.nan)
    scores, values = vertex.own @ measure.numerator, vertex.own / t
    scores[np.isnan(t[:, 0]) | (scores <= 0)] = np.nan
    scores[np.abs(scores - 1) < TOLERANCE] = 1
    slack = values[:, slacks] * (values[:, slacks] > TOLERANCE) * units[:, :amounts]
    move = np.where(scores[:, None] == 1, 0, measure.direction * (values[:, 1:2] - 1))
    targets = np.maximum(places * (1 + move) - sign * slack, 0)
    return Envelopment(scores, vertex.columns, vertex.shared / t, slack, targets)
