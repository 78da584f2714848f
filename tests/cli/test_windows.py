"""What differs on Windows, as far as another system can show it."""

import sys

from urbanlab.cli.arguments import Command
from urbanlab.runs.folder import contents


def test_a_command_to_copy_has_the_quotes_of_cmd_and_powershell(monkeypatch):
    command = Command(
        "train", typed={"seed": "1,2", "data.path": r"C:\R&D\a.csv"}, output_dir="C:\\my runs\\"
    )
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        lines = command.line(), Command("train", resume=r"outputs\城市").line()
    assert lines[0] == r'urbanlab train "seed=1,2" "data.path=C:\R&D\a.csv" "output_dir=C:\my runs\\"'
    assert lines[1] == r"urbanlab train resume=outputs\城市"


def test_what_explorer_leaves_in_a_folder_does_not_count(tmp_path):
    for name in ("desktop.ini", "Thumbs.db"):
        (tmp_path / name).touch()
    assert not contents(tmp_path)
