import logging
import re
from pathlib import Path

import pandas as pd
import pytest

import urbanlab
from urbanlab.core.errors import UserError
from urbanlab.core.full_lists import lists_kept_in
from urbanlab.core.wording import listing

TOWNS = [f"镇 {number}" for number in range(60)]
SYSTEM = {"id": "town", "indicators": ["gdp", "parks"]}


def half_empty():
    values = [*range(30), *[None] * 30]
    return pd.DataFrame({"town": TOWNS, "gdp": values, "parks": values})


def listed(message, folder=Path()):
    """The lines of the file that the message names."""
    (name,) = set(re.findall(r"more \(all in (.+?)\)", message))
    return [line.strip() for line in (folder / name).read_text("utf-8").splitlines()]


def test_a_short_list_writes_nothing_and_a_long_one_is_kept_once(tmp_path):
    with lists_kept_in(tmp_path):
        assert listing("abc", 3) == "a, b, c"
        assert not list(tmp_path.iterdir())
        said = {listing(["a", "b\nc", "d"], 1) for _ in range(3)}
    assert said == {"a and 2 more (all in full_lists.txt)"}
    assert listed(*said, tmp_path) == ["a and 2 more:", "a", "b c", "d", ""]


def test_where_nothing_can_be_written_the_message_has_every_name(tmp_path):
    (tmp_path / "file").touch()
    with lists_kept_in(tmp_path / "file"):
        assert listing("abc", 1) == "a, b, c"


def test_a_command_names_a_file_of_its_folder(cli):
    half_empty().to_csv("towns.csv", index=False)
    Path("system.yaml").write_text(str(SYSTEM))
    said = cli(
        "grade", "table=towns.csv", "indicators=system.yaml", "screening=false", "output_dir=out"
    ).output
    assert "and 22 more (all in full_lists.txt)" in said
    assert set(TOWNS[30:]) < set(listed(said, Path("out")))
    assert 'href="full_lists.txt"' in Path("out/report.html").read_text("utf-8")


def test_an_error_names_a_file_that_outlasts_its_folder(cli):
    half_empty().assign(town=[*TOWNS[:30]] * 2).to_csv("towns.csv", index=False)
    Path("system.yaml").write_text(str(SYSTEM))
    said = cli("grade", "table=towns.csv", "indicators=system.yaml", "output_dir=out", fails=True).output
    assert not Path("out").exists()
    assert {str(row) for row in range(33, 62)} < set(listed(said))


def test_python_without_a_folder_names_a_temporary_file(caplog):
    with caplog.at_level(logging.WARNING):
        result = urbanlab.grade(half_empty(), SYSTEM, screening=False)
    assert set(TOWNS[30:]) < set(listed(caplog.text))
    assert set(TOWNS[30:]) < set(listed(" ".join(result.notes)))


def test_a_failed_call_leaves_its_folder_free(tmp_path):
    with pytest.raises(UserError) as refusal, lists_kept_in(tmp_path):
        raise UserError(listing(TOWNS))
    assert set(TOWNS) < set(listed(str(refusal.value)))
    assert not list(tmp_path.iterdir())
