"""What a user can say about a file that is ambiguous."""

from dataclasses import dataclass

from urbanlab.core.errors import UserError
from urbanlab.core.options import Options


@dataclass(frozen=True)
class ReadOptions(Options):
    """Each option is found from the file when it is left out."""

    sheet: str | int | None = None  # a name, or a position counted from 1
    header: int | None = None  # the row where the column names start, counted from 1; 0 if there are none
    encoding: str | None = None
    decimal: str | None = None  # "." or "point", "," or "comma"
    keep_rows: bool = False  # keep the rows that look like totals, headings, units or footnotes

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.header is not None and (type(self.header) is not int or self.header < 0):
            raise UserError(
                f"header={self.header} is not a row number. Count from 1, or give 0 for no header."
            )
        if self.decimal not in (None, ".", ",", "point", "comma"):
            raise UserError(f"decimal={self.decimal} is not a decimal mark. Give point or comma.")

    @property
    def decimal_mark(self) -> str | None:
        return self.decimal and {"point": ".", "comma": ","}.get(self.decimal, self.decimal)
