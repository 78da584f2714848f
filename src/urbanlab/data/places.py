"""A Dataset with the rules of its kind: how it is split, scaled and shown to a model. It needs no torch."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.spec import DataSpec
from urbanlab.methods.target_scale import TargetScale
from urbanlab.tables.columns.identity import names_by_id
from urbanlab.tables.columns.percentages import percentages_as_trained
from urbanlab.tables.columns.target_leakage import leaking_columns
from urbanlab.tables.columns.unseen import unseen_dataset
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.transform import Transform, known_categories
from urbanlab.tables.plans import with_validation
from urbanlab.tables.reading.table import Table
from urbanlab.tables.source import ReadOptions, open_table
from urbanlab.tables.splits import Split, SplitPlan, make_splits
from urbanlab.tables.target import target_as_trained
from urbanlab.tables.writing import write_csv

if TYPE_CHECKING:
    from urbanlab.data.views import TableView

SUBLEVELS = 40
NAMES = "names.csv"


@dataclass(frozen=True)
class Request:
    """Where the places that are to be predicted come from."""

    source: Any
    reading: ReadOptions = field(default_factory=ReadOptions)
    id: str | None = None
    check_units: bool = True
    layers: Mapping[str, Any] = field(default_factory=dict)
    """Further map files, by the name that they had in training."""

    @classmethod
    def of(cls, source: Any, options: Mapping[str, Any]) -> "Request":
        """From the arguments of `urbanlab.predict`."""
        layers = {
            name: options[name]
            for name in ("venues", "stations", "landuse", "centres", "layers", "side_table", "boundaries")
            if name in options
        }
        return cls(source, ReadOptions.of(options), options["id"], options["check_units"], layers)

    def table(self, about: Mapping[str, Any], transforms: Sequence[Transform]) -> Table:
        """The file, with the columns that were text in training kept as typed."""
        keys = self.id or about["id_column"] or "id", about["time_column"]
        table = open_table(self.source, self.reading, [*known_categories(transforms), *filter(None, keys)])
        trained = transforms[0]
        sizes = np.maximum(-trained.least, trained.greatest)
        return percentages_as_trained(table, dict(zip(trained.numbers, sizes, strict=True)), about)

    def dataset(
        self, table: Table, about: Mapping[str, Any], transforms: Sequence[Transform], has_past: bool = False
    ) -> Dataset:
        keys, periods = (self.id, about["id_column"], about["time_column"]), about.get("periods") or ()
        dataset = unseen_dataset(table, self.reading, *keys, transforms, self.check_units, periods, has_past)
        named = about.get("name_column") and table.find(about["name_column"])
        return replace(dataset, names=names_by_id(table.frame[[named]], dataset.ids)) if named else dataset


class Places:
    """The rows of a table. Other kinds of data extend this."""

    views: ClassVar[tuple[str, ...]] = ("table",)
    """What it can put in a batch. A model names the one that it reads."""
    report_section: ClassVar[str | None] = None
    """A module of `reports.sections` with `add(page, folder)`."""
    unit: ClassVar[str] = "place"
    """What a split keeps whole."""
    companions: ClassVar[tuple[str, ...]] = ()
    """The suffixes of the files that `write_companions` puts beside a file of predictions."""
    rival: ClassVar[str] = "a linear model"
    """What a linear model of the `rival_features` is called."""

    def __init__(self, dataset: Dataset, rare_event: bool = False) -> None:
        self.dataset, self.rare_event = dataset, rare_event
        if rare_event and not (dataset.target and len(dataset.target.classes) == 2):
            raise UserError(f"{dataset.name}: data.rare_event needs a target of two classes.")

    @classmethod
    def new(cls, request: Request, about: Mapping[str, Any], transforms: Sequence[Transform]) -> "Places":
        """Read new places as a run's training rows were read. `about` is its `data.json`."""
        return Places(request.dataset(request.table(about, transforms), about, transforms))

    @classmethod
    def labelled(
        cls, request: Request, about: Mapping[str, Any], transforms: Sequence[Transform], column: str | None
    ) -> "Places":
        """Read new places with their target, from that column or the one named as in training."""
        places = cls.new(request, about, transforms)
        table = open_table(
            request.source, request.reading, text=filter(None, [request.id or about["id_column"]])
        )
        name = column or about["target"]
        table = percentages_as_trained(table, {name: np.abs(about["cuts"]).max(initial=0)}, about)
        target = target_as_trained(table, name, about["classes"], about["cuts"], about["ordered"])
        notes = (*places.dataset.notes, *target.describe())
        places.dataset = replace(places.dataset, target=target, notes=notes)
        return places

    def saved(self) -> dict[str, Any]:
        """Plain values that `new` will find in `about["extra"]`."""
        return {}

    def under(self, plan: SplitPlan) -> "Places":
        """These places, as that plan tests them."""
        if (regional := plan.kind == "regions" and self.dataset.regions is not None) == self.dataset.regional:
            return self
        other = copy(self)
        other.dataset = replace(self.dataset, regional=regional)
        return other

    def parts(self) -> dict[str, "Places"]:
        """The same rows with each further target, which gets a model of its own."""
        return {}

    def rival_features(self, transform: Transform) -> np.ndarray:
        """True for each feature that the simple rival may use."""
        return np.ones(len(transform.sources), bool)

    def splits(self, plan: SplitPlan) -> list[Split]:
        return make_splits(self.dataset, with_validation(plan) if self.rare_event else plan)

    def target_leakage(self, train: np.ndarray) -> list[str]:
        """The indicators that give the target away, judged on those rows and named in a warning."""
        return leaking_columns(self.dataset, train)

    def fit_transform(self, train: np.ndarray, scaling: str) -> Transform:
        """Fit on the training rows, without any indicator that gives the target away."""
        training = self.dataset.indicators.iloc[train].drop(columns=self.target_leakage(train))
        transform = Transform.fit(training, scaling)
        if not transform.sources:
            raise UserError(f"{self.dataset.name}: the training rows have no indicator with a value.")
        return transform

    @property
    def held_together(self) -> np.ndarray:
        """Equal for the rows that a model's inner folds must not part."""
        return self.dataset.groups

    def with_neighbours(self, transform: Transform, train: np.ndarray) -> Transform:
        """The transform with features of the nearest training places, where the rows have a location."""
        return transform

    def features(self, transform: Transform, rows: np.ndarray) -> np.ndarray:
        return transform(self.dataset.indicators.iloc[rows])

    def spec(self, train: np.ndarray, transform: Transform) -> DataSpec:
        target, themes = self.dataset.target, self.dataset.themes
        names = [*dict.fromkeys(themes.values()), None]
        spec = DataSpec(
            features=len(transform.sources),
            rows=len(train),
            rare_event=self.rare_event,
            themes=tuple(names.index(themes.get(name)) for name in transform.sources) if themes else (),
            numbers=len(transform.numbers),
            copies=len(transform.scalers),
            neighbours=len(transform.of_neighbours),
        )
        if target is None:
            return spec
        if not target.classes:
            return replace(spec, ordered=True, scale=tuple(TargetScale.fit(target.values[train])))
        return replace(
            spec,
            classes=target.classes,
            class_counts=target.counts(train),
            ordered=target.ordered,
            sublevels=self.sublevels,
        )

    @property
    def sublevels(self) -> int:
        target = self.dataset.target
        return max(SUBLEVELS // len(target.classes), 1) if target and target.cuts and target.ordered else 1

    def view(self, name: str, transform: Transform) -> "TableView":
        """The rows as tensors, in the form of one of `views`."""
        from urbanlab.data.views import TableView

        return TableView(self, transform)

    def in_users_units(self, predicted: pd.DataFrame) -> pd.DataFrame:
        """A task's columns, indexed by row, where the model learned something else than the user's target."""
        return predicted

    def ranges(self, predicted: pd.DataFrame, coverage: float) -> pd.DataFrame | None:
        """`lower` and `upper` for a task's columns, where the task's own would not hold."""
        return None

    def write_companions(self, predictions: pd.DataFrame, path: Path) -> None:
        """Write the files that go beside the predictions at `path`, which are in the Dataset's order."""

    def write_for_report(self, folder: Path) -> dict[str, Any]:
        """Write what only the report reads, and return its entries for `metrics.json`."""
        if (names := self.dataset.names) is not None:
            write_csv(pd.DataFrame({"id": names.index, "name": names.array}), folder / NAMES)
        return {}

    def returned(self, predictions: pd.DataFrame, source: Any) -> pd.DataFrame:
        """The predictions as Python gives them back: with the index of a DataFrame that was given."""
        alike = isinstance(source, pd.DataFrame) and len(source) == len(predictions)
        return predictions.set_axis(source.index) if alike else predictions
