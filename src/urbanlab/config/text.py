"""Users' text stays text: paths and column names, written so that Hydra and OmegaConf give them back."""

import os
import re
from collections.abc import Container
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException

_AS_TYPED = re.compile(
    r"""-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?|-?\.\d+|null|true|false|'.*'|".*"|\{.*:.*\}""", re.I
)
_SWEEP = re.compile(r"(range|choice|glob|sort|shuffle|interval|tag|(int|float)(?=\(\w+\()) *\(.*\)")
_OPENING = re.compile(r"(\\*)\$\{(?=((\w+)[\w.]*\})?)")
_ENCLOSED = r"""\[(?:[^\[\]]|\[[^\[\]]*\])*\]|\([^()]*\)|\{(?:[^{}]|\{[^{}]*\})*\}|(?<!\w)'[^']*'|"[^"]*\""""


def literal(value: Any) -> Any:
    """Plain settings with every `${` escaped, so that `instantiate` expands nothing in them."""
    if isinstance(value, dict):
        return {name: literal(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [literal(item) for item in value]
    # It resolves the config in place, and then each value again as it reads it.
    for _ in range(2 * isinstance(value, str)):
        value = _OPENING.sub(r"\1\1\\${", value)
    return value


def in_grammar(text: str, sweeping: bool, keys: Container[str] | None) -> str:
    """A value as the shell gave it, in Hydra's grammar. Given `keys`, only they are interpolated."""
    if keys is not None:
        text = _OPENING.sub(lambda found: found[0] if found[1] or found[3] in keys else r"\${", text)
    if sweeping and _SWEEP.fullmatch(text):
        return text
    # In a sweep, a comma separates values, unless it is part of a file's name or a space follows it.
    if sweeping and not os.path.exists(text):  # noqa: PTH110 (Path raises on a name that is too long)
        return ",".join(map(_item, _split(text, r",(?! )")))
    return _item(text)


def as_typed(value: str) -> str:
    """The reverse, for one value: without Hydra's quotes and escapes."""
    parsed = OverridesParser.create().parse_override(f"key={value}").value()
    return (parsed if isinstance(parsed, str) else value).replace(r"\${", "${")


def quoted(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


def _item(text: str) -> str:
    if text.startswith("[") and text.endswith("]"):
        return "[" + ",".join(_item(item.strip()) for item in _split(text[1:-1], ",") if item.strip()) + "]"
    if text in {"None", ""}:
        return "null"
    if _AS_TYPED.fullmatch(text):
        try:
            OverridesParser.create().parse_override(f"key={text}")
        except HydraException:
            if text.startswith("{"):
                pairs = (pair.partition(":") for pair in _split(text[1:-1], ","))
                return (
                    "{" + ",".join(f"{key.strip()}:{_item(value.strip())}" for key, _, value in pairs) + "}"
                )
        else:
            return text
    return quoted(text)


def _split(text: str, comma: str) -> list[str]:
    """Split at the commas that are outside brackets and quotes."""
    cuts = [match.start() for match in re.finditer(f"{_ENCLOSED}|({comma})", text) if match[1]]
    return [text[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True)]
