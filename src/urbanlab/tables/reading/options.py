"""What a user can say about a file that is ambiguous."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from urbanlab.core.errors import UserError

_MARKS = {".": ".", "point": ".", ",": ",", "comma": ","}
_SEPARATORS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " ", "bar": "|"}


@dataclass(frozen=True)
class ReadOptions:
    """The options of `urbanlab.read`, which says what each means."""

    sheet: str | int | None = None
    header: int | None = None
    encoding: str | None = None
    decimal: str | None = None
    sep: str | None = None
    missing: Sequence[float | str] | None = None
    keep_rows: bool = False
    find_codes: bool = True
    """False leaves unstated codes for no value to the caller, who knows the order of the rows."""

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """The reading options among other settings."""
        return cls(**{field.name: settings[field.name] for field in fields(cls) if field.name in settings})

    def __post_init__(self) -> None:
        if self.keep_rows not in (True, False):
            raise UserError(f"keep_rows must be true or false, not {self.keep_rows!r}.")
        if self.header is not None and (type(self.header) is not int or self.header < 0):
            raise UserError(
                f"header={self.header} is not a row number. Count from 1, or give 0 for no header."
            )
        if self.decimal is not None and self.decimal not in _MARKS:
            raise UserError(f"decimal={self.decimal} is not a decimal mark. Give point or comma.")
        if self.separator is not None and (len(self.separator.encode()) != 1 or self.separator in '"\r\n'):
            raise UserError(f"sep={self.sep} is not one plain character, or one of {', '.join(_SEPARATORS)}.")
        if isinstance(self.missing, bool | Mapping):
            raise UserError("missing takes a list of codes, as in missing=[-999]. Give missing=[] for none.")
        if self.missing is not None:
            codes = [self.missing] if isinstance(self.missing, str | int | float) else self.missing
            object.__setattr__(self, "missing", tuple(codes))

    @property
    def decimal_mark(self) -> str | None:
        return _MARKS.get(self.decimal or "")

    @property
    def separator(self) -> str | None:
        return None if self.sep is None else _SEPARATORS.get(str(self.sep), str(self.sep))
