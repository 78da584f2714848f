"""Packages that a command imports only when it uses them.

Lightning and torch's optimisers import torch's compiler, and torchmetrics imports torchvision and most of
scipy. That takes longer than training on a small table, which uses none of them. So each has a stand-in,
which imports the package once work is asked of it. Only the command line does this: the process is its own.
"""

import atexit
import gc
import sys
from collections.abc import Sequence
from functools import cache, reduce, wraps
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import FunctionType, ModuleType
from typing import Any

_COMPILER = "torch._dynamo"
_FOR_OTHER_METRICS = ("torchvision", "torchvision.models", "scipy.signal")


def defer_imports() -> None:
    # Importing torch makes millions of lasting objects. Looking for garbage among them costs over a second.
    gc.set_threshold(200_000, 20, 100)
    atexit.register(gc.freeze)
    if not any(isinstance(finder, _Deferrer) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Deferrer())


class _Deferrer(MetaPathFinder, Loader):
    def __init__(self) -> None:
        self._compiler: ModuleType | None = None
        """While it is only a stand-in."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        ours = name in {_COMPILER, "torchmetrics"} or (self._compiler and name.startswith(f"{_COMPILER}."))
        if not ours or not (spec := PathFinder.find_spec(name, path)):
            return None
        spec.loader, spec.loader_state = self, spec.loader
        return spec

    def exec_module(self, module: ModuleType) -> None:
        spec = module.__spec__
        assert spec
        spec.loader = module.__loader__ = spec.loader_state
        if spec.name == "torchmetrics":
            _without_other_metrics(module)
        elif spec.name == _COMPILER:
            self._compiler, vars(module)["__getattr__"] = module, self._of_compiler
        else:
            # The compiler's modules import each other, in an order that only its package knows.
            del sys.modules[spec.name]
            self._whole_compiler()
            import_module(spec.name)

    def _of_compiler(self, name: str) -> Any:
        if name.startswith("__") and name != "__all__":
            raise AttributeError(name)
        idle = {"OptimizedModule": _Compiled, "disable": self._disable, "graph_break": lambda: None}
        return idle[name] if name in idle else getattr(self._whole_compiler(), name)

    def _disable(self, function: Any = None, *arguments: Any, **options: Any) -> Any:
        """Mark a function as not to be compiled, which means nothing until there is a compiler."""
        marked = cache(lambda: self._whole_compiler().disable(function, *arguments, **options))
        if not isinstance(function, FunctionType):
            return marked()
        return wraps(function)(lambda *args, **kw: (function if self._compiler else marked())(*args, **kw))

    def _whole_compiler(self) -> ModuleType:
        if module := self._compiler:
            self._compiler = None
            del vars(module)["__getattr__"]
            module.__loader__.exec_module(module)  # type: ignore[union-attr]
        return sys.modules[_COMPILER]


class _IsCompiled(type):
    def __instancecheck__(cls, instance: object) -> bool:
        compiler = sys.modules.get(f"{_COMPILER}.eval_frame")
        return compiler is not None and isinstance(instance, compiler.OptimizedModule)


class _Compiled(metaclass=_IsCompiled):
    """Lightning asks whether a model is one."""


def _without_other_metrics(torchmetrics: ModuleType) -> None:
    absent = [name for name in _FOR_OTHER_METRICS if name not in sys.modules]
    sys.modules.update({name: _Later(name) for name in absent})
    try:
        torchmetrics.__loader__.exec_module(torchmetrics)  # type: ignore[union-attr]
    finally:
        for name in absent:
            if isinstance(sys.modules.get(name), _Later):
                del sys.modules[name]


class _Later(ModuleType):
    """A module, or something in it, that is imported when it is called."""

    def __init__(self, module: str, *names: str) -> None:
        super().__init__(module)
        self._names = names

    def __getattr__(self, name: str) -> "_Later":
        if name.startswith("__"):
            raise AttributeError(name)
        return _Later(self.__name__, *self._names, name)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        real = {name: each._real() for name, each in options.items() if isinstance(each, _Later)}
        return self._real()(*arguments, **options | real)

    def _real(self) -> Any:
        return reduce(getattr, self._names, import_module(self.__name__))
