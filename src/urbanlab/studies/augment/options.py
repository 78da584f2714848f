"""The options of `augment`, checked before anything is read or trained."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Literal, Self

from urbanlab.config import choices, node
from urbanlab.config.building import Node
from urbanlab.core.checks import check_choice, check_number
from urbanlab.core.errors import UserError
from urbanlab.methods.generation.mixing import FILTERS, MIXES

BASELINES = ("longer", "class_weights", "smote", "gaussian")
_UNSUITED = {
    "standards": "data=standards is already drawn at random. For more rows, raise data.rows.",
    "buildings": "data=buildings is judged by ROC AUC on maps, and augment works only on tables.",
}


@dataclass(frozen=True)
class AugmentOptions:
    """How rows are generated, filtered and judged.

    Parameters
    ----------
    score : str, optional
        What the verdict goes by, such as macro_f1. By default accuracy, r2 for a number, and roc_auc for
        a rare event.
    mix : {"root", "equal", "balanced", "large"}
        Rows for each class: by the root of its size, equal, to equal totals, or by its size.
    amount : float, optional
        Rows drawn for each training row. For root, 14, or as few as 1 to stay near 25,000 draws.
    filter : {"soft", "relabel", "drop", "none"}
        Soft gives each draw the judge's probabilities, or its number. Relabel moves a draw that is judged
        one level away, and drops other disputed ones.
    judge : str, optional
        The model that labels or filters the draws. None is the model itself, as published.
    updates : float, optional
        Updates with the added rows, as a multiple of those without. By default 1 to 3, to come near 600.
        `model.epochs` and `trainer.max_epochs` overrule it.
    baselines : list of str
        What else to compare with: longer, class_weights, smote and gaussian. Longer trains as long on
        real rows, and gaussian has the same judge but no GAN.
    gan_train : bool
        Also train on generated rows alone, to measure their variety.
    """

    generator: Node
    score: str | None = None
    mix: Literal["root", "equal", "balanced", "large"] = "root"
    amount: float | None = None
    filter: Literal["soft", "relabel", "drop", "none"] = "soft"
    judge: str | None = "ordinal_ensemble"
    updates: float | None = None
    baselines: Sequence[str] = ("longer", "class_weights", "smote", "gaussian")
    gan_train: bool = True

    @classmethod
    def of(cls, config: Node) -> Self:
        if (name := config["data"].get("name")) in _UNSUITED:
            raise UserError(_UNSUITED[name])
        if config["data"].get("horizon") is not None:
            raise UserError("augment generates independent rows, so it cannot forecast with data.horizon.")
        given = {**config, "baselines": config["baselines"] or []}
        return cls(**{field.name: given[field.name] for field in fields(cls)})

    def __post_init__(self) -> None:
        check_choice("mix", self.mix, MIXES)
        check_choice("filter", self.filter, FILTERS)
        for name in self.baselines:
            check_choice("baseline", name, BASELINES)
        if self.amount is not None:
            check_number("amount", self.amount, 0.01, 1000)
        if self.updates is not None:
            check_number("updates", self.updates, 0.01, 1000)
        if self.judge is not None:
            check_choice("judge", self.judge, choices("model"))

    @property
    def judge_model(self) -> Node | None:
        return None if self.judge is None else node("model", self.judge)
