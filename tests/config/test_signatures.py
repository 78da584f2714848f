import sys

import hydra
import pytest
from omegaconf import OmegaConf

from urbanlab.config import node
from urbanlab.config.signatures import NO_DEFAULT, options_of
from urbanlab.core.errors import UserError

MODULE = '''
from pathlib import Path
from typing import Literal, Optional

raise SystemExit("imported")

Head = Literal["ordinal", "softmax"]
CUTS = (0.7, 0.5)


class Base:
    """A base.

    Parameters
    ----------
    lr : float
        The learning
        rate.
    head, keep
        Two at once.

    Examples
    --------
    steps
        No parameter.
    """

    def __init__(self, spec, lr: float = 0.1, head: Head = "ordinal", keep: bool = True, steps: int = 3): ...


class Child(Base):
    def __init__(self, spec, width: Optional[int] = None, *, lr: float = -2e-3, **recipe):
        super().__init__(spec, lr=lr, keep=False, **recipe)


class Closed(Base):
    def __init__(self, spec, depth=2): ...


def verb(table, *, cuts: tuple[float, ...] = CUTS, id: "str | None" = None, file: Path | Base = "a",
         f=len): ...
'''


@pytest.fixture(autouse=True)
def unimportable(tmp_path, monkeypatch):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab" / "__init__.py").write_text("from .nets import Child as Renamed")
    (tmp_path / "lab" / "nets.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)


def defaults(name):
    return {
        key: option.default for key, option in options_of(name).items() if option.default is not NO_DEFAULT
    }


def test_defaults_are_read_without_importing():
    assert defaults("lab.Renamed") == {"width": None, "lr": -0.002, "head": "ordinal", "steps": 3}
    assert defaults("lab.nets.Closed") == {"depth": 2}
    assert defaults("lab.nets.verb") == {"cuts": [0.7, 0.5], "id": None, "file": "a"}
    assert options_of("lab.nets.Absent") is None
    assert "lab" not in sys.modules


def test_meanings_come_from_the_docstring_and_are_inherited():
    meanings = {key: option.meaning for key, option in options_of("lab.nets.Child").items()}
    assert meanings == {"width": "", "lr": "The learning rate.", "head": "Two at once.", "steps": ""}


@pytest.mark.parametrize(
    ("key", "given", "taken"),
    [("lr", 1, 1), ("width", None, None), ("id", 2017, "2017"), ("cuts", 0.5, [0.5]), ("file", [1], [1])],
)
def test_values_of_the_annotated_kind_pass(key, given, taken):
    options = options_of("lab.nets.Child") | options_of("lab.nets.verb")
    assert options[key].kind.checked(key, given) == taken


@pytest.mark.parametrize(
    ("key", "given", "message"),
    [
        ("lr", "fast", "lr must be a number, not 'fast'"),
        ("lr", None, "lr cannot be empty"),
        ("width", 1.5, "a whole number"),
        ("steps", True, "a whole number"),
        ("steps", "1,2", "add -m"),
        ("head", "sofmax", "Did you mean 'softmax'"),
        ("cuts", ["a"], "Each item of cuts must be a number"),
        ("cuts", "0.7,0.5", "needs brackets"),
    ],
)
def test_values_of_another_kind_are_refused(key, given, message):
    options = options_of("lab.nets.Child") | options_of("lab.nets.verb")
    with pytest.raises(UserError, match=message):
        options[key].kind.checked(key, given)


def test_a_node_is_composed_inside_the_users_own_hydra_application(tmp_path):
    (tmp_path / "own.yaml").write_text("answer: 42")
    with hydra.initialize_config_dir(str(tmp_path), version_base="1.3"):
        model = node("model", "vgg16", {"lr": "${oc.env:HOME}"})
        assert OmegaConf.to_container(hydra.compose("own")) == {"answer": 42}
    assert (model["name"], model["lr"]) == ("vgg16", "${oc.env:HOME}")
    assert model["batch_size"] == node("model", "vgg11")["batch_size"]
    with pytest.raises(UserError, match="unknown option 'rate'"):
        node("model", "mlp", {"rate": 1})
