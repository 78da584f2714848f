import pytest

from urbanlab.config.building import build


@pytest.mark.parametrize("recursive", [True, False])
@pytest.mark.parametrize("text", ["${oc.env:HOME}", "a ${b", "C:\\${x}\\y", "\\\\${x}"])
def test_instantiating_expands_no_text(text, recursive):
    inner = {"_target_": "types.SimpleNamespace", "column": text}
    made = build("data", inner | {"_recursive_": recursive, "drop": [text], "inner": inner})
    assert (made.column, made.drop) == (text, [text])
    assert (made.inner.column if recursive else made.inner["column"]) == text
