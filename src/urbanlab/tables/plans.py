"""The ways to split, each with its defaults. `conf/split` has a file for each."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from typing import Any

from urbanlab.core.errors import unknown
from urbanlab.tables.splits import SplitPlan


def holdout(seed: int = 0, test: float = 0.2, val: float = 0.15, column: str | None = None) -> SplitPlan:
    """Test on a stratified share of the places.

    Parameters
    ----------
    seed : int
        Varies the split.
    test : float
        The share of places that are tested.
    val : float
        The share of the rest that validate.
    column : str, optional
        Your own column of train, val and test.

    Examples
    --------
    >>> holdout(test=0.3).test
    0.3
    """
    return SplitPlan("holdout", seed, val, test=test, column=column)


def kfold(seed: int = 0, folds: int = 5, val: float = 0.0, column: str | None = None) -> SplitPlan:
    """Test on each fold of places in turn.

    Parameters
    ----------
    seed : int
        Varies the split.
    folds : int
        The number of folds.
    val : float
        The share of each fold's training places that validate.
    column : str, optional
        Your own column of folds.

    Examples
    --------
    >>> kfold(folds=10).folds
    10
    """
    return SplitPlan("kfold", seed, val, folds=folds, column=column)


def regions(seed: int = 0, folds: int = 5, val: float = 0.0) -> SplitPlan:
    """Test on each fold of whole regions in turn: those of `data.region`, or else blocks of the map.

    Parameters
    ----------
    seed : int
        Varies the split.
    folds : int
        The number of folds, or of regions if they are fewer.
    val : float
        The share of each fold's training regions that validate.

    Examples
    --------
    >>> regions().folds
    5
    """
    return SplitPlan("regions", seed, val, folds=folds)


def future(seed: int = 0, periods: int = 2, val: float = 0.15) -> SplitPlan:
    """Test on the last periods.

    Parameters
    ----------
    seed : int
        Varies the validation places.
    periods : int
        The last years, which are tested.
    val : float
        The share of places whose earlier years validate.

    Examples
    --------
    >>> future(periods=3).periods
    3
    """
    return SplitPlan("future", seed, val, periods=periods)


def everything(seed: int = 0, val: float = 0.2, refit: bool = True) -> SplitPlan:
    """Test nothing, and make the model to predict with. It is `split=all`.

    Parameters
    ----------
    seed : int
        Varies the validation places.
    val : float
        The share of places held out of a first fit, to calibrate probabilities and sets.
    refit : bool
        Then fit again on every row.

    Examples
    --------
    >>> everything().test
    0.0
    """
    return SplitPlan("all", seed, val, refit=refit)


def paper(seed: int = 0, test: float = 0.1, val: float = 0.1111) -> SplitPlan:
    """Take the published sides, or rows at random whatever their place. It can leak.

    Parameters
    ----------
    seed : int
        Varies the split.
    test : float
        The share of rows that are tested.
    val : float
        The share of the rest that validate.

    Examples
    --------
    >>> paper().test
    0.1
    """
    return SplitPlan("paper", seed, val, test=test)


PLANS: dict[str, Callable[..., SplitPlan]] = {
    plan().kind: plan for plan in (holdout, kfold, regions, future, everything, paper)
}


def plan_of(plan: SplitPlan | Mapping[str, Any] | str | None) -> SplitPlan:
    """The plan itself, the one that a config or a checkpoint describes, or the usual one of that name."""
    if isinstance(plan, SplitPlan):
        return plan
    if isinstance(plan, Mapping):
        known = [field.name for field in fields(SplitPlan)]
        for option in plan.keys() - known:
            raise unknown("option", f"split.{option}", [f"split.{name}" for name in known])
        return SplitPlan(**plan)
    if (name := plan or "holdout") not in PLANS:
        raise unknown("split", name, PLANS)
    return PLANS[name]()


def with_validation(plan: SplitPlan) -> SplitPlan:
    """Cross-validation that has validation rows, for what must be chosen without the test rows."""
    return replace(plan, val=holdout().val) if plan.kind in ("kfold", "regions") and not plan.val else plan
