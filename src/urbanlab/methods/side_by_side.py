"""Independent pieces of NumPy work on several cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")
# More threads would queue for the interpreter.
_MOST = 4


def side_by_side(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`map`, on the threads that BLAS would have had. It shares out small products badly."""
    threads = min([_MOST, os.cpu_count() or 1, *(each.num_threads for each in _blas().lib_controllers)])
    if threads == 1:
        return list(map(work, items))
    with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
