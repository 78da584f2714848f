"""Training several small models at once, in processes that share the cores.

Threads hardly speed up a small network's step. Importing torch takes seconds, so this module does without
it, and the processes start while their parent imports it. They are neither forked, which OpenMP does not
survive, nor spawned by `multiprocessing`, which would run the user's script again.
"""

import logging
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from subprocess import DEVNULL, PIPE, Popen
from threading import Event, Thread
from typing import TYPE_CHECKING, Self

from urbanlab.core.arguments import plain_arguments
from urbanlab.methods.side_by_side import usable_cores
from urbanlab.runs.catalogue import build_model
from urbanlab.runs.job import Job
from urbanlab.runs.trust import foreign_code

if TYPE_CHECKING:
    from urbanlab.data.base import PlacesDataModule
    from urbanlab.runs.fitted import Fitted

log = logging.getLogger(__name__)

# Beyond these, a copy in each process might not fit in memory.
_MOST_WEIGHTS, _MOST_CELLS = 8_000_000, 500_000
# On PYTHONPATH, the working folder could bring a sitecustomize.py.
_SERVE = "import sys; sys.path = sys.argv[1:]; from urbanlab.runs.fitting.worker import serve; serve()"


@dataclass
class _Fit:
    name: str
    message: bytes
    here: Callable[[], "Fitted"]
    """Trains it, or loads what a worker has left in its folder."""
    fitted: "Fitted | None" = None
    logged: list[tuple[int, str]] = field(default_factory=list)
    left_by_worker: Event = field(default_factory=Event)


class Workers:
    """Processes that take fits from a queue. Until they are `started` and `sharing`, a fit trains at once."""

    def __init__(self) -> None:
        self._processes: list[Popen[bytes]] = []
        self._waiting: SimpleQueue[_Fit | None] = SimpleQueue()

    @classmethod
    @contextmanager
    def started(cls, job: Job) -> Iterator[Self]:
        """One process for each further core, if the job can run in another process."""
        workers, command = cls(), (sys.executable, "-P", "-c", _SERVE, *map(str, sys.path))
        # Inside a program such as QGIS, the executable is that program.
        is_python = Path(sys.executable or "").name.lower().startswith("python")
        try:
            with suppress(OSError):
                for _ in range(usable_cores() - 1 if is_python and _portable(job) else 0):
                    workers._processes.append(Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL))
            yield workers
        finally:
            workers._keep(0)

    @contextmanager
    def sharing(self, data: "PlacesDataModule", job: Job) -> Iterator[None]:
        """Share out the block's fits, if those like this one gain by it. The processes end with the block.

        Every process gets as many threads, so a result does not depend on which of them trained it.
        """
        import torch

        threads = torch.get_num_threads()
        self._keep(threads - 1 if self._processes and _small(data, job) else 0)
        with ExitStack() as afterwards:
            if self._processes:
                torch.set_num_threads(threads // (len(self._processes) + 1))
                afterwards.callback(torch.set_num_threads, threads)
            for process in self._processes:
                Thread(target=self._feed, args=(process,), daemon=True).start()
                afterwards.callback(self._waiting.put, None)
            afterwards.callback(self._keep, 0)
            yield

    def submit(self, data: "PlacesDataModule", job: Job, folder: Path) -> Callable[[], "Fitted"]:
        """Queue `fit_split`, and return the function that gives its result."""
        import torch

        from urbanlab.runs.fitted import FITTED
        from urbanlab.runs.fitting.fit import fit_split

        if not self._processes or (folder / FITTED).exists():
            fitted = fit_split(data, job, folder)
            return lambda: fitted
        message = pickle.dumps((torch.get_num_threads(), data, job, folder.absolute()))
        name = f"{job.name}, seed {job.seed}, {folder.name}"
        self._waiting.put(fit := _Fit(name, message, partial(fit_split, data, job, folder)))
        return partial(self._result, fit)

    def _result(self, fit: _Fit) -> "Fitted":
        """Rather than wait, train what no worker has taken."""
        with suppress(Empty):
            while not (fit.fitted or fit.left_by_worker.is_set()) and (other := self._waiting.get_nowait()):
                other.fitted = other.here()
        if not fit.fitted:
            log.info("%s: in another process.", fit.name)
            fit.left_by_worker.wait()
            for level, message in fit.logged:
                log.log(level, "%s", message)
            fit.fitted = replace(fit.here(), reused=False)
        return fit.fitted

    def _feed(self, process: Popen[bytes]) -> None:
        """Hand fits to one process until it ends. The parent goes on with the one that it left."""
        assert process.stdin
        with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
            _answer(process)
            while fit := self._waiting.get():
                try:
                    process.stdin.write(fit.message)
                    process.stdin.flush()
                    fit.logged = _answer(process)
                finally:
                    fit.left_by_worker.set()

    def _keep(self, count: int) -> None:
        while len(self._processes) > count:
            with suppress(OSError), self._processes.pop() as process:
                process.kill()


def _answer(process: Popen[bytes]) -> list[tuple[int, str]]:
    """The next one that is more than a heartbeat."""
    assert process.stdout
    while (answer := pickle.load(process.stdout)) is None:
        pass
    return answer


def _portable(job: Job) -> bool:
    """Whether it is ours alone. The user's code, callbacks and loggers expect to run in their own process."""
    return (
        not (job.has_additions or foreign_code({"model": job.model}))
        and plain_arguments(job.model).keys() == job.model.keys()
    )


def _small(data: "PlacesDataModule", job: Job) -> bool:
    """Whether it is a small model on the CPU alone, and a small table in a DataModule of ours."""
    from urbanlab.runs.fitting.fit import check_job

    trainer = check_job(data, job).trainer
    return (
        (trainer.accelerator, trainer.devices) == ("cpu", 1)
        and all(type(each).__module__.startswith("urbanlab.") for each in (data, data.places))
        and data.spec.rows * data.spec.features <= _MOST_CELLS
        and sum(each.numel() for each in build_model(job.model, data.spec).parameters()) <= _MOST_WEIGHTS
    )
