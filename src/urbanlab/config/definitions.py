"""What a dotted name stands for, found in source files without importing them."""

import ast
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Definition:
    file: Path
    module: str
    node: ast.AST
    """A class, a function, or the expression that was assigned."""

    def beside(self, node: ast.AST) -> "Definition":
        return Definition(self.file, self.module, node)

    def followed(self) -> "Definition":
        """What this name was defined as, in its own module or in the one that it comes from."""
        if not isinstance(self.node, ast.Name | ast.Attribute):
            return self
        found = _in_module(self.file, self.module, ast.unparse(self.node))
        return found.followed() if found and found != self else self


def find(name: str) -> Definition | None:
    """The definition of a name such as `urbanlab.models.CNNCustom`, through any re-exports."""
    parts = name.split(".")
    for cut in range(len(parts) - 1, 0, -1):
        if file := _file_of(parts[:cut]):
            found = _in_module(file, ".".join(parts[:cut]), ".".join(parts[cut:]))
            return found and found.followed()
    return None


def _file_of(parts: list[str]) -> Path | None:
    folders, spec = [str(_PACKAGE.parent)] if parts[0] == _PACKAGE.name else None, None
    for part in parts:
        if not (spec := PathFinder.find_spec(part, folders)):
            return None
        folders = list(spec.submodule_search_locations or [])
    return Path(spec.origin) if spec and spec.origin and spec.origin.endswith(".py") else None


def _in_module(file: Path, module: str, name: str) -> Definition | None:
    first, dot, rest = name.partition(".")
    package = module if file.name == "__init__.py" else module.rpartition(".")[0]
    for statement in _statements(_parsed(file, file.stat().st_mtime_ns).body):
        match statement:
            case ast.ClassDef() | ast.FunctionDef() if statement.name == name:
                return Definition(file, module, statement)
            case ast.Assign([ast.Name(target)], value) | ast.AnnAssign(ast.Name(target), _, value):
                if target == name and value:
                    return Definition(file, module, value)
            case ast.ImportFrom(source, aliases, level):
                for alias in aliases:
                    origin = resolve_name("." * level + (source or ""), package)
                    if (alias.asname or alias.name) == first and origin != module:
                        return _ours(f"{origin}.{alias.name}{dot}{rest}", module)
    return None


def _ours(name: str, importer: str) -> Definition | None:
    """Imports from other libraries are not followed, since reading those is slow."""
    library = name.partition(".")[0]
    file = _file_of([library])
    own = library in {_PACKAGE.name, importer.partition(".")[0]}
    return find(name) if own or (file and file.parent == Path.cwd()) else None


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Last first, so that a definition wins over its overloads."""
    for statement in reversed(body):
        yield from _statements(statement.body) if isinstance(statement, ast.If) else [statement]


@functools.cache
def _parsed(file: Path, modified: int) -> ast.Module:
    return ast.parse(file.read_bytes(), str(file))
