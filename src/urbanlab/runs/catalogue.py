"""From the `model` and `data` nodes of a config to the objects, whether they are ours or the user's."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from urbanlab.config.building import Maker, Node
from urbanlab.core.errors import UserError
from urbanlab.core.lazy import quickly_imported
from urbanlab.core.settings import flattened
from urbanlab.core.spec import DataSpec
from urbanlab.data.sources import READERS
from urbanlab.runs.trust import GIVEN
from urbanlab.tables.plans import plan_of

if TYPE_CHECKING:
    from urbanlab.data.base import PlacesDataModule
    from urbanlab.models.base import Model


def build_data(node: Node, split: Node) -> "PlacesDataModule":
    """The user's files are read before torch is imported, so that a mistake in them answers at once."""
    plan = plan_of(split)
    if node.get("_target_") in READERS:
        argument, read = READERS[node["_target_"]]
        node = {**node, argument: read(node, plan)}
    quickly_imported("urbanlab.data.base")
    from lightning import LightningDataModule

    from urbanlab.data.base import PlacesDataModule
    from urbanlab.data.loaders import dataset_from_loaders

    maker = _maker("data", node)
    data = maker(**({"plan": plan} if _takes(maker, "plan", PlacesDataModule) else {}))
    if isinstance(data, PlacesDataModule):
        return data if data.plan == plan else data.under(plan)
    if not isinstance(data, LightningDataModule):
        raise UserError(f"data._target_ must make a LightningDataModule, and {type(data).__name__} is none.")
    dataset = dataset_from_loaders(data)
    return PlacesDataModule(plan, dataset if plan.kind == "holdout" else replace(dataset, folds=None))


def model_class(node: Node) -> type["Model"]:
    """The class that says what the model reads and needs."""
    from urbanlab.models.base import Model
    from urbanlab.models.foreign import Foreign

    kind = _maker("model", node).target
    return kind if isinstance(kind, type) and issubclass(kind, Model) else Foreign


def build_model(node: Node, spec: DataSpec) -> "Model":
    """A LightningModule from elsewhere gets whichever it takes of `spec`, `inputs` and `outputs`."""
    from lightning import LightningModule

    from urbanlab.models.base import Model
    from urbanlab.models.foreign import Foreign

    maker, spec = _maker("model", node), spec.scaled(node.get("scaling") or "")
    sizes = {"inputs": spec.features, "outputs": len(spec.classes) or 1}
    arguments: dict[str, Any] = {name: size for name, size in sizes.items() if name in maker.parameters}
    model = maker(**arguments, **({"spec": spec} if _takes(maker, "spec", Model) else {}))
    if not isinstance(model, LightningModule):
        raise UserError(
            f"model._target_ must make a LightningModule, and {type(model).__name__} is none. "
            "For a network, give model=custom, and for an estimator model=sklearn."
        )
    return model if isinstance(model, Model) else Foreign(spec, model)


def _maker(group: str, node: Node) -> Maker:
    if any(name.endswith(GIVEN) for name in flattened(node)):
        raise UserError(
            f"The {group} was given as an object in Python. To go on, make the same call there again."
        )
    return Maker(group, {name: value for name, value in node.items() if name != "name"})


def _takes(maker: Maker, name: str, base: type) -> bool:
    """Whether it names that argument, or passes it on to one of our classes."""
    ours = isinstance(maker.target, type) and issubclass(maker.target, base)
    return name in maker.parameters or (ours and maker.takes_any)
