"""DDP in processes that live for one fit, so that no rank ever runs the rest of a sweep."""

import os
import sys
from typing import Any

from lightning.pytorch.strategies import DDPStrategy
from lightning.pytorch.strategies.launchers.multiprocessing import _MultiProcessingLauncher
from torch import distributed


class SpawnedDDP(DDPStrategy):
    def __init__(self, find_unused_parameters: bool) -> None:
        super().__init__(start_method="spawn", find_unused_parameters=find_unused_parameters)

    def _configure_launcher(self) -> None:
        self._launcher = _Launcher(self, start_method="spawn")


class _Launcher(_MultiProcessingLauncher):
    def _wrapping_function(self, *arguments: Any, **options: Any) -> None:
        """Once every rank has handed in its result, each ends without shutting Python down.

        Gloo's threads may still be freeing tensors then, and a thread that asks for the interpreter while
        it shuts down aborts the process.
        """
        super()._wrapping_function(*arguments, **options)
        distributed.barrier()
        for stream in (sys.stdout, sys.stderr):
            stream.flush()
        os._exit(0)
