"""The values that an annotation allows."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from urbanlab.config.definitions import Definition
from urbanlab.core.errors import UserError, unknown

_WORDS = {"int": "a whole number", "float": "a number", "bool": "true or false", "str": "text"}
_LISTS = {"list", "Sequence", "Iterable", "Collection"}


@dataclass(frozen=True)
class Kind:
    names: frozenset[str]
    """The members of the union, such as `int`, `Path`, `None` and `list`."""
    literals: tuple[Any, ...] = ()
    item: "Kind | None" = None

    @classmethod
    def of(cls, annotation: Definition) -> "Kind":
        names, literals, item = set(), [], None
        for member in _members(annotation):
            head, arguments = _split(member)
            if head == "Literal":
                literals += [ast.literal_eval(argument.followed().node) for argument in arguments]
            elif head in _LISTS or head == "tuple":
                alike = head != "tuple" or (arguments and ast.unparse(arguments[-1].node) == "...")
                item = cls.of(arguments[0]) if arguments and alike and not item else FREE
                names.add("list")
            else:
                names.add(head)
        return cls(frozenset(names), tuple(literals), item)

    @property
    def free(self) -> bool:
        return not self.names <= {*_WORDS, "Path", "None", "list"}

    def checked(self, key: str, value: Any) -> Any:
        """The value as this kind has it: a number where text is wanted is text, and one item is a list."""
        if self.free or self._allows(value):
            return value
        if value is None:
            raise UserError(f"{key} cannot be empty. It is {self}.")
        if self.item and isinstance(value, list):
            return [self.item.checked(f"Each item of {key}", item) for item in value]
        if isinstance(value, int | float) and (self.names & {"str", "Path"} or str(value) in self.literals):
            return str(value).lower()
        if self.names - {"None"} == {"list"} and not isinstance(value, dict) and "," not in str(value):
            return self.checked(key, [value])
        hint = ""
        if isinstance(value, str) and "," in value and ", " not in value:
            hint = f" A list needs brackets: [{value}]." * bool(self.item)
            hint += " To run a job for each value, add -m."
        elif self.literals and self.names <= {"None"}:
            raise unknown(key, value, self.literals)
        raise UserError(f"{key} must be {self}, not '{value}'.{hint}")

    def _allows(self, value: Any) -> bool:
        names = {type(None): {"None"}, int: {"int", "float"}, str: {"str", "Path"}}
        return bool(self.names & names.get(type(value), {type(value).__name__} - {"list"})) or any(
            type(value) is type(literal) and value == literal for literal in self.literals
        )

    def __str__(self) -> str:
        words = _WORDS | {"Path": "a path", "list": "a list"}
        return " or ".join([*(words[name] for name in words if name in self.names), *map(str, self.literals)])


FREE = Kind(frozenset({"Any"}))


def _members(annotation: Definition) -> Iterator[Definition]:
    found = annotation.followed()
    match found.node:
        case ast.BinOp(left, ast.BitOr(), right):
            yield from _members(found.beside(left))
            yield from _members(found.beside(right))
        case ast.Constant(str(text)):
            yield from _members(found.beside(ast.parse(text, mode="eval").body))
        case ast.ClassDef() | ast.FunctionDef():
            yield annotation
        case _:
            head, arguments = _split(found)
            if head == "Optional":
                arguments.append(found.beside(ast.Constant(None)))
            for argument in arguments if head in {"Optional", "Union"} else []:
                yield from _members(argument)
            if head not in {"Optional", "Union"}:
                yield found


def _split(member: Definition) -> tuple[str, list[Definition]]:
    """`typing.Literal["a", "b"]` as `Literal` and its two arguments."""
    if not isinstance(node := member.node, ast.Subscript):
        return ast.unparse(node).rpartition(".")[2], []
    arguments = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    return ast.unparse(node.value).rpartition(".")[2], [member.beside(argument) for argument in arguments]
