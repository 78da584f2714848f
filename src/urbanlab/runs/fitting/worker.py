"""A process that trains for `Workers`. It reads pickled fits, and answers each with what it logged.

A fit's result is its folder. Any error ends the process, and the parent then meets it in its own attempt.
"""

import logging
import os
import pickle
import sys
import threading
import time
from logging.handlers import BufferingHandler
from typing import BinaryIO

from urbanlab.core.lazy import collect_garbage_seldom, quickly_imported

_HEARTBEAT_SECONDS = 0.2


def serve() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    threading.Thread(target=_end_with_parent, args=(answers,), daemon=True).start()
    collect_garbage_seldom()
    fit_split = quickly_imported("urbanlab.runs.fitting.fit").fit_split
    import torch

    logged = BufferingHandler(sys.maxsize)
    logging.getLogger("urbanlab").addHandler(logged)
    while True:
        _send([(record.levelno, record.getMessage()) for record in logged.buffer], answers)
        logged.flush()
        threads, *fit = pickle.load(sys.stdin.buffer)
        torch.set_num_threads(threads)
        fit_split(*fit)


def _end_with_parent(answers: BinaryIO) -> None:
    """A parent that was killed may be resumed at once, and then its folders must be left alone."""
    try:
        while True:
            _send(None, answers)
            time.sleep(_HEARTBEAT_SECONDS)
    except OSError:
        os._exit(1)


def _send(answer: object, answers: BinaryIO) -> None:
    answers.write(pickle.dumps(answer))
    answers.flush()
