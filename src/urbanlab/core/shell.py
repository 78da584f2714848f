"""Commands for the user to copy."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterable


def command_line(words: Iterable[str]) -> str:
    """The words as this system's shell takes them."""
    return " ".join(map(_for_windows, words)) if sys.platform == "win32" else shlex.join(words)


def _for_windows(word: str) -> str:
    """cmd.exe and PowerShell give `&`, `(` or `,` a meaning, and `list2cmdline` quotes only for a space."""
    plain = re.fullmatch(r"[\w+=:./\\-]+", word)
    return word if plain else subprocess.list2cmdline([f" {word}"]).replace(" ", "", 1)
