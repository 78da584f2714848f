"""Independent pieces of NumPy work on several cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numpy as np  # noqa: F401  (it loads the BLAS that is asked)
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")
# More threads would queue for the interpreter.
_MOST = 4


def side_by_side(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`map`, on the threads that BLAS would have had. It shares out small products badly."""
    if (threads := usable_cores()) == 1:
        return list(map(work, items))
    with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


def usable_cores() -> int:
    """How many pieces to work on at once. Like BLAS, it heeds the affinity and `OMP_NUM_THREADS`."""
    return min([_MOST, os.cpu_count() or 1, *(each.num_threads for each in _blas().lib_controllers)])


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
