"""What users call has an explicit signature, documents each parameter, and has an example that runs."""

import doctest
import importlib
import inspect
import re
from pathlib import Path

import pytest

import urbanlab
from urbanlab import data, estimators, models

SOURCE = Path(urbanlab.__file__).parent
WITH_EXAMPLES = [
    ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts)
    for path in sorted(SOURCE.rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]
UNDOCUMENTED = {"UserError", "Batch", "Model", "OnePassModel"}
PUBLIC = {
    name: getattr(package, name)
    for package in (urbanlab, data, estimators, models)
    for name in package.__all__
    if name not in UNDOCUMENTED
}


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_in_a_docstring_run(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testmod(importlib.import_module(module), optionflags=doctest.NORMALIZE_WHITESPACE)
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_documents_its_parameters_and_has_an_example(name):
    public, text = PUBLIC[name], inspect.getdoc(PUBLIC[name])
    assert ">>> " in text
    entries = re.findall(r"(?m)^([\w*, ]+?)(?: :.*)?$", text.partition("Parameters\n----------\n")[2])
    described = {word.strip(" *") for entry in entries for word in entry.split(",")}
    parameters = inspect.signature(public).parameters.values()
    if name in models.__all__:
        described |= {"scaling", *inspect.signature(models.GradientClassifier).parameters}
        described |= {*inspect.signature(models.ACGAN.__base__).parameters}
    else:
        assert not [each for each in parameters if each.kind is each.VAR_KEYWORD]
    assert {each.name for each in parameters} <= described
