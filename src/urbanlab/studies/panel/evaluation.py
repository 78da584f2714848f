"""The value of a formula in every row. A missing value makes a missing result, in conditions too."""

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.studies.panel.expressions import Expression
from urbanlab.tables.place_names import match_places

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_MATHS: dict[str, np.ufunc] = {name: getattr(np, name) for name in ("log", "log10", "exp", "sqrt", "abs")}
_MATHS |= {"ln": np.log, "min": np.minimum, "max": np.maximum}


class Value(NamedTuple):
    data: pd.Series
    uses: tuple[tuple[str, np.ndarray], ...] = ()
    """Each column that went into it, and for each row the row of that column."""


class Fault(NamedTuple):
    """Rows that have no result though they have values. They matter only if the panel keeps them."""

    rows: np.ndarray
    cause: str
    culprit: Value
    expression: Expression


@dataclass
class Evaluation:
    """A formula over `size` rows. `column` gives a name's column, under the name that it really has."""

    expression: Expression
    size: int
    column: Callable[[str], pd.Series]
    warnings: list[str]

    def __post_init__(self) -> None:
        self.faults: list[Fault] = []
        self._active = np.ones(self.size, bool)

    def run(self) -> Value:
        with np.errstate(all="ignore"):
            return self.value(self.expression.tree)

    def condition(self) -> pd.Series:
        """True, false or NA in each row."""
        with np.errstate(all="ignore"):
            return self._truth(self.expression.tree)[0]

    def error(self, problem: str) -> UserError:
        return UserError(f"{self.expression.where}: {problem}")

    def value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value):
                text = isinstance(value, str)
                return Value(pd.Series(value, range(self.size), dtype="str" if text else float))
            case ast.Name(name):
                data = self.column(name)
                return Value(data.reset_index(drop=True), ((str(data.name), np.arange(self.size)),))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return self.apply(
                    np.negative if isinstance(sign, ast.USub) else np.positive, self.number(operand)
                )
            case ast.BinOp(left, ast.Div() | ast.FloorDiv() | ast.Mod() as sign, right):
                return self.divide(self.number(left), self.number(right), _shown(right), type(sign))
            case ast.BinOp(left, sign, right):
                return self.apply(_OPERATORS[type(sign)], self.number(left), self.number(right), node=node)
            case ast.IfExp(test, body, other):
                truth, uses = self._truth(test)
                yes, no = self._only(truth, self.value, body), self._only(~truth, self.value, other)
                data = self._either(truth.fillna(False), yes.data, no.data).where(truth.notna())
                return Value(data, yes.uses + no.uses + uses)
            case ast.Call(ast.Name(name), arguments):
                return self.call(name.casefold(), arguments, node)
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp():
                truth, uses = self._truth(node)
                return Value(truth.astype(float), uses)
        raise self.error('a list can only follow in, as in region in ["East", "West"].')

    def number(self, node: ast.expr) -> Value:
        if not _numeric((value := self.value(node)).data):
            raise self.error(f"{ast.unparse(node)} is text, where a number is needed.")
        return value

    def literal(self, node: ast.expr) -> str:
        if not isinstance(node, ast.Constant) or node.value is None:
            raise self.error(f'{_shown(node)} must be a plain number, period or "text".')
        return f"{node.value:.15g}" if isinstance(node.value, float) else str(node.value)

    def call(self, name: str, arguments: list[ast.expr], node: ast.expr) -> Value:
        if name in _MATHS:
            return self.apply(_MATHS[name], *map(self.number, arguments), node=node)
        first, *rest = arguments
        if name == "round":
            digits = self.value(rest[0]).data.clip(-15, 15).fillna(0).iloc[0] if rest else 0
            return self.apply(lambda data: data.round(int(digits)), self.number(first))
        if name == "known":
            return Value((value := self.value(first)).data.notna().astype(float), value.uses)
        if name == "startswith":
            text = _as_text((value := self.value(first)).data)
            return Value(
                text.str.startswith(self.literal(rest[0])).astype(float).where(text.notna()), value.uses
            )
        if name == "coalesce":
            data, uses = self.value(first)
            for other in rest:
                value = self._only(data.isna(), self.value, other)
                data, uses = self._either(data.notna(), data, value.data), uses + value.uses
            return Value(data, uses)
        raise self.error(f"{name} follows a place through time, so it belongs in derive or the last where.")

    def apply(self, function: Callable[..., Any], *values: Value, node: ast.expr | None = None) -> Value:
        """With `node`, a result that is infinite or undefined is a fault."""
        columns = [value.data for value in values]
        known = np.logical_and.reduce([column.notna() for column in columns])
        data = (reduce(function, columns) if len(columns) > 1 else function(*columns)).where(known)
        result = Value(data.where(np.isfinite(data)), sum((value.uses for value in values), ()))
        if node:
            self.fault(known & result.data.isna(), f"{_shown(node)} is undefined or infinite", result)
        return result

    def divide(self, above: Value, below: Value, name: str, sign: type = ast.Div) -> Value:
        self.fault(above.data.notna() & below.data.eq(0), f"division by zero, since {name} is 0", below)
        return self.apply(_OPERATORS[sign], above, below)

    def fault(self, rows: pd.Series, cause: str, culprit: Value) -> None:
        if (mask := np.asarray(rows) & self._active).any():
            self.faults.append(Fault(mask, cause, culprit, self.expression))

    def _only(self, rows: pd.Series, evaluate: Callable[[ast.expr], Any], node: ast.expr) -> Any:
        """Faults in the other rows do not count: `a / b if b != 0 else missing` has none."""
        before, self._active = self._active, self._active & rows.fillna(False).to_numpy(bool)
        result = evaluate(node)
        self._active = before
        return result

    def _either(self, first: pd.Series, one: pd.Series, other: pd.Series) -> pd.Series:
        if _numeric(one) != _numeric(other):
            if (one if _numeric(one) else other).notna().any():
                raise self.error("the result would be text in some rows and a number in others.")
            one, other = one.astype("str"), other.astype("str")
        return one.where(first, other)

    def _truth(self, node: ast.expr) -> tuple[pd.Series, tuple[tuple[str, np.ndarray], ...]]:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                truth, uses = self._truth(operand)
                return ~truth, uses
            case ast.BoolOp(word, [first, *rest]):
                (truth, uses), every = self._truth(first), isinstance(word, ast.And)
                for other in rest:
                    more, used = self._only(truth.fillna(every) == every, self._truth, other)
                    truth, uses = truth & more if every else truth | more, uses + used
                return truth, uses
            case ast.Compare(left, signs, others):
                sides = zip(signs, pairwise([left, *others]), strict=True)
                truths, used_by = zip(*(self._compare(sign, *pair) for sign, pair in sides), strict=True)
                return reduce(operator.and_, truths), sum(used_by, ())
        data, uses = self.number(node)
        if not data.dropna().isin([0, 1]).all():
            raise self.error(f"{_shown(node)} is not a condition. Compare it, as in {_shown(node)} > 0.")
        return data.astype("boolean"), uses

    def _compare(self, sign: ast.cmpop, left: ast.expr, right: ast.expr) -> tuple[pd.Series, Any]:
        if isinstance(sign, ast.In | ast.NotIn):
            items = right.elts if isinstance(right, ast.List | ast.Tuple) else [right]
            if not items:
                raise self.error("the list after in is empty.")
            truths, uses = zip(*(self._compare(ast.Eq(), left, item) for item in items), strict=True)
            truth = reduce(operator.or_, truths)
            return truth if isinstance(sign, ast.In) else ~truth, uses[0]
        function, equality = _OPERATORS[type(sign)], isinstance(sign, ast.Eq | ast.NotEq)
        if isinstance(left, ast.Constant) and not isinstance(right, ast.Constant):
            left, right, function = right, left, lambda one, other: _OPERATORS[type(sign)](other, one)
        (one, used), (other, also) = self.value(left), self.value(right)
        if isinstance(right, ast.Constant) and right.value is None and equality:
            return function(one.isna(), True).astype("boolean"), used
        if not (_numeric(one) and _numeric(other)):
            one, other = _as_text(one), _as_text(other)
            if isinstance(right, ast.Constant):
                one, other[:] = self._beside(one, self.literal(right), _shown(left), equality)
            elif not equality:
                raise self.error(
                    f"{_shown(left)} and {_shown(right)} are not both numbers, so they have no order."
                )
        return function(one, other).astype("boolean").mask(one.isna() | other.isna()), used + also

    def _beside(self, column: pd.Series, text: str, name: str, equality: bool) -> tuple[pd.Series, str]:
        """Make text comparable: a name by its spelling in the column, a period as far as `text` goes."""
        values = column.dropna().unique()
        shapes = {re.sub(r"\d", "0", each[: len(text)]) for each in (text, *values)}
        periods = all(re.fullmatch(r"\d{4}(Q\d|-[-\d]+)?", each) for each in (text, *values))
        if periods and len(shapes) == 1:
            return column.str[: len(text)], text
        if not equality:
            raise self.error(
                f"{name}, such as {next(iter(values), 'text')}, cannot be above or below {text}."
            )
        if not (found := match_places([text], values)):
            self.warnings.append(f"{self.expression.where}: {name} is never '{text}'.")
        return column, found.get(text, text)


def _numeric(data: pd.Series) -> bool:
    return data.dtype.kind == "f"


def _as_text(data: pd.Series) -> pd.Series:
    return data.map("{:.15g}".format, na_action="ignore").astype("str") if _numeric(data) else data


def _shown(node: ast.expr) -> str:
    return re.sub(r"(?<=\d)\.0\b", "", ast.unparse(node))
