"""From what a caller chose in Python, a name or an object, to the node that the command line would make."""

import hashlib
import inspect
from collections.abc import Mapping
from functools import partial
from typing import Any, TypeAlias

from urbanlab.config import node
from urbanlab.config.building import node_of
from urbanlab.core.arguments import plain
from urbanlab.core.errors import UserError
from urbanlab.runs.trust import GIVEN

Choice: TypeAlias = str | Mapping[str, Any]
"""A file of a group in `conf/`: its name, or `{"name": ..., option: value}`."""


def chosen(group: str, choice: Choice | None, usual: str) -> dict[str, Any]:
    if not isinstance(choice, str | Mapping | None):
        raise UserError(f"{group} is a name, or a dict of a name and options, not a {type(choice).__name__}.")
    options = {"name": choice} if isinstance(choice, str) else dict(choice or {})
    if "_target_" in options:
        return {"name": str(options["_target_"]).rpartition(".")[2], **options}
    name = options.pop("name", None) or usual
    # The Trainer takes more arguments than its file lists.
    return node(group, name) | options if group == "trainer" else node(group, name, options)


def chosen_model(model: Any, usual: str) -> dict[str, Any]:
    """A model may also be a network, a LightningModule's class, or a scikit-learn estimator."""
    if isinstance(model, str | Mapping | None):
        found = chosen("model", model, usual)
        maker = found.get("net")
        return found | {"net": node_of(maker)} if isinstance(maker, type | partial) else found
    from lightning import LightningModule
    from torch import nn

    maker = model.func if isinstance(model, partial) else model
    kind = maker if inspect.isclass(maker) or inspect.isfunction(maker) else type(maker)
    if inspect.isclass(maker) and issubclass(maker, LightningModule):
        found = dict(node_of(model))
    elif isinstance(model, LightningModule):
        raise UserError(
            f"Each split needs a new model, so give the class {kind.__name__}, or functools.partial of it."
        )
    elif hasattr(maker, "get_params"):
        found = node("model", "sklearn") | {"estimator": node_of(model) if kind is maker else model}
    elif callable(model):
        found = node("model", "custom") | {"net": model if isinstance(model, nn.Module) else node_of(model)}
    else:
        raise UserError(f"model is a name, a network or a scikit-learn estimator, not a {kind.__name__}.")
    return found | {"name": kind.__name__}


def described(value: Any) -> Any:
    """The value as a config holds it. An object is described well enough to tell it from another."""
    if isinstance(value, Mapping):
        return {name: described(item) for name, item in value.items()}
    try:
        return plain(value)
    except TypeError:
        if isinstance(value, list | tuple):
            return [described(item) for item in value]
        digest = hashlib.sha256(_fingerprint(value)).hexdigest()[:8]
        return {GIVEN: f"{getattr(value, '__name__', type(value).__name__)}-{digest}"}


def _fingerprint(value: Any) -> bytes:
    if isinstance(value, partial):
        return _fingerprint(value.func) + repr(described([value.args, value.keywords])).encode()
    if inspect.isfunction(value):
        return _fingerprint(value.__code__) + repr((value.__defaults__, value.__kwdefaults__)).encode()
    if inspect.iscode(value):
        return value.co_code + repr(value.co_names).encode() + b"".join(map(_fingerprint, value.co_consts))
    if inspect.isclass(value):
        return b"".join(_fingerprint(item) for item in vars(value).values() if inspect.isfunction(item))
    if hasattr(value, "get_params"):
        return repr(sorted(described(value.get_params(deep=False)).items())).encode() + _fingerprint(
            type(value)
        )
    if hasattr(value, "named_parameters"):
        weights = b"".join(item.detach().cpu().float().numpy().tobytes() for item in value.parameters())
        return repr(value).encode() + weights + _fingerprint(type(value))
    return repr(value).encode() if type(value).__repr__ is not object.__repr__ else _fingerprint(type(value))
