"""Speed and accuracy, each beside a peer in the same run. They write their own parts of docs/results.md."""

import importlib
import os

_given = set(os.environ)
# Before torch, as in a command. A new process is not to inherit what that says of threads.
importlib.import_module("urbanlab")
SET_BY_URBANLAB = set(os.environ) - _given
