"""A callable's options: their defaults and kinds from its signature, their meanings from its docstring."""

import ast
import functools
import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from urbanlab.config.definitions import Definition, find
from urbanlab.config.kinds import FREE, Kind

NO_DEFAULT: Any = object()
# The run supplies these itself.
_SUPPLIED = {"self", "spec", "plan", "output_dir"}


@dataclass(frozen=True)
class Option:
    default: Any = NO_DEFAULT
    kind: Kind = FREE
    meaning: str = ""


def options_of(name: str) -> dict[str, Option] | None:
    """The parameters of the function or class with this dotted name, if there is one."""
    return (_our_options if name.startswith("urbanlab.") else _read_options)(name)


def _read_options(name: str) -> dict[str, Option] | None:
    found = find(name)
    if not found or not isinstance(found.node, ast.ClassDef | ast.FunctionDef):
        return None
    return {name: option for name, option in _options(found).items() if name not in _SUPPLIED}


# A user's file may change while a notebook is open, and ours do not.
_our_options = functools.cache(_read_options)


def _options(found: Definition) -> dict[str, Option]:
    if isinstance(found.node, ast.FunctionDef):
        return _described(dict(_parameters(found, found.node)), found.node)
    if not isinstance(node := found.node, ast.ClassDef):
        return {}
    inherited: dict[str, Option] = {}
    for base in reversed(node.bases):
        inherited |= _options(found.beside(base).followed())
    methods = (item for item in node.body if isinstance(item, ast.FunctionDef) and item.name == "__init__")
    if not (init := next(methods, None)):
        return _described(inherited | dict(_fields(found, node)), node)
    own = {
        name: replace(option, meaning=inherited.get(name, option).meaning)
        for name, option in _parameters(found, init)
    }
    fixed = {
        keyword.arg
        for call in ast.walk(init)
        if isinstance(call, ast.Call) and ast.unparse(call.func) == "super().__init__"
        for keyword in call.keywords
    }
    passed_on = {
        name: inherited[name] for name in inherited if init.args.kwarg and name not in {*fixed, *own}
    }
    return _described(_described(own | passed_on, node), init)


def _parameters(found: Definition, function: ast.FunctionDef) -> Iterator[tuple[str, Option]]:
    positional = [*function.args.posonlyargs, *function.args.args]
    absent = [None] * (len(positional) - len(function.args.defaults))
    defaults = [*absent, *function.args.defaults, *function.args.kw_defaults]
    for argument, default in zip([*positional, *function.args.kwonlyargs], defaults, strict=True):
        yield argument.arg, _option(found, argument.annotation, default)


def _fields(found: Definition, node: ast.ClassDef) -> Iterator[tuple[str, Option]]:
    if any("dataclass" in ast.unparse(decorator) for decorator in node.decorator_list):
        for item in node.body:
            if isinstance(item, ast.AnnAssign) and "ClassVar" not in ast.unparse(item.annotation):
                yield ast.unparse(item.target), _option(found, item.annotation, item.value)


def _option(found: Definition, annotation: ast.expr | None, default: ast.expr | None) -> Option:
    kind = Kind.of(found.beside(annotation)) if annotation else FREE
    try:
        literal = ast.literal_eval(found.beside(default).followed().node) if default else NO_DEFAULT
        return Option(json.loads(json.dumps(literal)), kind)
    except (ValueError, TypeError):
        return Option(NO_DEFAULT, kind)


def _described(options: dict[str, Option], node: ast.ClassDef | ast.FunctionDef) -> dict[str, Option]:
    """With the entries under numpydoc's `Parameters`. One entry may be for several names."""
    lines = (ast.get_docstring(node) or "").partition("Parameters\n----------\n")[2].splitlines()
    meanings: dict[str, list[str]] = {}
    words: list[str] = []
    for line, following in itertools.pairwise([*lines, ""]):
        if following.startswith("---"):
            break
        if line[:1].strip():
            words = []
            meanings |= {name.strip(): words for name in line.partition(":")[0].split(",")}
        else:
            words += line.split()
    return {
        name: replace(option, meaning=" ".join(meanings.get(name, [])) or option.meaning)
        for name, option in options.items()
    }
