"""The options of `conf/augment.yaml`, checked before anything is trained."""

from dataclasses import dataclass, fields
from typing import Self

from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError, unknown
from urbanlab.core.settings import Settings, choices, defaults
from urbanlab.core.spec import DataSpec
from urbanlab.methods.generation.mixing import FILTERS, MIXES
from urbanlab.runs.catalogue import build_model, model_class

BASELINES = ("longer", "class_weights", "smote")


@dataclass(frozen=True)
class AugmentOptions:
    generator: Settings
    mix: str
    amount: float | None
    filter: str
    judge: str | None
    baselines: list[str]
    gan_train: bool

    @classmethod
    def of(cls, settings: Settings) -> Self:
        _check_classifier("model", settings["model"])
        if settings["data"]["name"] == "standards":
            raise UserError("data=standards is already drawn at random. For more rows, raise data.rows.")
        if settings["data"]["name"] == "buildings":
            raise UserError("data=buildings is judged by ROC AUC on maps, and augment works only on tables.")
        given: Settings = settings | {"baselines": settings["baselines"] or []}
        return cls(**{field.name: given[field.name] for field in fields(cls)})

    def __post_init__(self) -> None:
        chosen = [("mix", self.mix, tuple(MIXES)), ("filter", self.filter, FILTERS)]
        for kind, name, known in [*chosen, *(("baseline", name, BASELINES) for name in self.baselines)]:
            if name not in known:
                raise unknown(kind, name, known)
        # Building the generator for the smallest of tables checks its options.
        build_model(self.generator, DataSpec(1, 2, ("0", "1"), (1, 1)))
        if self.amount is not None:
            check_number("amount", self.amount, 0.01, 1000)
        if self.judge is not None:
            if self.judge not in choices("model"):
                raise unknown("judge", self.judge, choices("model"))
            _check_classifier("judge", defaults("model", self.judge))


def _check_classifier(role: str, model: Settings) -> None:
    kind = model_class(model)
    if kind.output != "classes" or kind.view != "table":
        hint = " The generator is chosen with generator=." if kind.output == "rows" else ""
        raise UserError(f"{role}={model['name']}: augment needs a classifier of tables there.{hint}")
