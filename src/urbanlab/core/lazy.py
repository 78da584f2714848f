"""Importing late and quickly, since torch takes seconds to load."""

import atexit
import gc
import importlib
import sys
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any


def collect_garbage_seldom() -> None:
    """For a process of our own, from its start to its exit."""
    gc.set_threshold(200_000, 20, 100)
    atexit.register(gc.freeze)


def quickly_imported(name: str) -> ModuleType:
    """Import without looking for garbage, which among torch's lasting objects takes over a second."""
    if name in sys.modules or not gc.isenabled():
        return importlib.import_module(name)
    gc.disable()
    try:
        return importlib.import_module(name)
    finally:
        gc.enable()


def exports(package: str, modules: Mapping[str, str]) -> Callable[[str], Any]:
    """Make a package's `__getattr__`. `modules` gives the submodule that holds each name."""

    def attribute(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module '{package}' has no attribute '{name}'")
        return getattr(quickly_imported(f"{package}.{modules[name]}"), name)

    return attribute
