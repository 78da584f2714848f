"""From a node with a `_target_` to the object, by Hydra's `instantiate`."""

import inspect
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from hydra.errors import InstantiationException
from hydra.utils import instantiate

from urbanlab.config.text import literal
from urbanlab.core.arguments import plain_arguments
from urbanlab.core.errors import UserError, unknown

Node = Mapping[str, Any]
"""A `_target_` and its arguments. From Python, any of them may be an object."""


class Maker:
    """A node's target with the node's arguments bound. `where` names the node in an error."""

    def __init__(self, where: str, node: Node) -> None:
        if not node.get("_target_"):
            raise UserError(f"{where} needs {where}._target_=<module>.<class>.")
        described = plain_arguments(node)
        self.where = where
        self._objects = {name: value for name, value in node.items() if name not in {*described, "_target_"}}
        try:
            if callable(node["_target_"]):
                self._bound = partial(node["_target_"], **described)
            else:
                self._bound = instantiate(literal(described) | {"_partial_": True, "_convert_": "all"})
        except InstantiationException as error:
            cause = str(error.__cause__ or error).strip().splitlines()
            raise UserError(f"{where}: {node['_target_']} cannot be made. {' '.join(cause[:2])}") from error
        self.target: Any = self._bound.func
        self.parameters: Mapping[str, inspect.Parameter] = {}
        with suppress(ValueError):
            self.parameters = inspect.signature(self.target).parameters

    @property
    def given(self) -> dict[str, Any]:
        return self._bound.keywords | self._objects

    @property
    def takes_any(self) -> bool:
        return any(each.kind is each.VAR_KEYWORD for each in self.parameters.values())

    def __call__(self, **arguments: Any) -> Any:
        """Make the object, or say which argument it lacks or does not take."""
        where, kind, given = self.where, self.target.__name__, self.given | arguments
        named = {n: p for n, p in self.parameters.items() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}
        if self.parameters and not self.takes_any:
            for name in sorted(arguments.keys() - named.keys()):
                raise UserError(f"{where}: {kind} must take the argument '{name}'.")
            for name in sorted(given.keys() - named.keys()):
                raise unknown("option", f"{where}.{name}", [f"{where}.{option}" for option in named])
        for name in list(named)[len(self._bound.args) :]:
            if name not in given and named[name].default is inspect.Parameter.empty:
                raise UserError(f"{kind} needs +{where}.{name}=<a value>.")
        try:
            return self._bound(**self._objects | arguments)
        except TypeError as error:
            # Only the call shows what a base class takes of `**options`.
            refused = re.search(r"unexpected keyword argument '(\w+)'", str(error))
            if not refused or refused[1] not in given:
                raise
            raise UserError(f"{where}: {kind} takes no option '{refused[1]}'.") from error


def build(where: str, node: Node, **arguments: Any) -> Any:
    """Make the node's object, with further arguments."""
    return Maker(where, node)(**arguments)


def node_of(maker: Node | Callable[..., Any]) -> Node:
    """A node as it is, or that of a class: by its dotted name, if another process could import that."""
    if isinstance(maker, Mapping):
        return maker
    if not callable(maker):
        raise UserError(f"{maker!r} is no class. A name goes under _target_, as in model.net._target_=a.Net.")
    if isinstance(maker, partial):
        # A config would turn a tuple or a tensor into a list, and a dataclass into a dict.
        kept = plain_arguments(maker.keywords)
        if maker.args or any(repr(kept[name]) != repr(maker.keywords[name]) for name in kept):
            return {"_target_": maker}
        return {**node_of(maker.func), **maker.keywords}
    module, name = getattr(maker, "__module__", ""), getattr(maker, "__qualname__", "")
    importable = module != "__main__" and getattr(sys.modules.get(module), name, None) is maker
    return {"_target_": f"{module}.{name}" if importable else maker}
