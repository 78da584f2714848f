"""The formulas of a recipe. Python's parser reads them, and only the nodes listed here get past it."""

import ast
import re
from dataclasses import dataclass

from urbanlab.core.errors import UserError, unknown

MOST_CHARACTERS = 2000
MOST_DEPTH = 100
FUNCTIONS = {
    **dict.fromkeys(("log", "ln", "log10", "exp", "sqrt", "abs", "known", "count", "mean"), (1, 1)),
    **dict.fromkeys(("round", "lag", "lead", "diff", "growth"), (1, 2)),
    **dict.fromkeys(("at", "chain", "startswith"), (2, 2)),
    **dict.fromkeys(("min", "max", "coalesce"), (2, 99)),
}
"""Each function, with the fewest and the most arguments that it takes."""

_TOKEN = re.compile(
    r"""(?P<text>"[^"]*"|'[^']*'|“[^”]*”)|(?P<period>\d{4}(?:-[01]\d(?:-\d\d)?|[Qq][1-4])(?![\w.]))"""
    r"|(?P<number>(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?!\w))|`(?P<quoted>[^`]+)`|(?P<word>\w+)"
    r"|(?P<sign>[<>=!]=|<>|&&|\|\||\S)"
)
_WORDS = {"and", "or", "not", "in", "if", "else"}
_CONSTANTS = {"missing": "None", "true": "1", "false": "0"}
_SIGNS = {"^": "**", "=": "==", "<>": "!=", "≥": ">=", "≤": "<=", "≠": "!=", "×": "*", "÷": "/", "−": "-"}
_SIGNS |= {"&": " and ", "&&": " and ", "|": " or ", "||": " or ", "（": "(", "）": ")", "，": ","}
_NODES = (
    *(ast.Name, ast.Load, ast.Constant, ast.Call, ast.IfExp, ast.List, ast.Tuple),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
    *(ast.UnaryOp, ast.UAdd, ast.USub, ast.Not, ast.BoolOp, ast.And, ast.Or),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
)


@dataclass(frozen=True)
class Expression:
    text: str
    where: str
    tree: ast.expr

    @classmethod
    def parse(cls, text: str, where: str) -> "Expression":
        if len(text) > MOST_CHARACTERS:
            raise UserError(f"{where}: a formula has at most {MOST_CHARACTERS:,} characters.")
        names: list[str] = []
        refusal = UserError(
            f"{where}: '{text}' is not a formula. It may hold columns, numbers, \"text\", + - * / ^, "
            "comparisons, and, or, not, in, if with else, and functions such as log(x). "
            "Put `backticks` around a column's name if it has spaces or signs."
        )
        try:
            python = _TOKEN.sub(lambda token: _translated(token, names), " ".join(text.splitlines()))
            tree = ast.parse(python.strip(), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise refusal from None
        if not _allowed(tree, MOST_DEPTH):
            raise refusal
        for node in ast.walk(tree):
            if isinstance(node, ast.Name):
                node.id = names[int(node.id[1:])]
        for node in ast.walk(tree):
            if isinstance(node, ast.Call):
                _check_call(ast.unparse(node.func), len(node.args), where)
        return cls(text, where, tree)


def _translated(token: re.Match[str], names: list[str]) -> str:
    """Columns become _0, _1, ..., so that `yield` and `65岁以上` can be names too."""
    kind = token.lastgroup or ""
    text = token[kind]
    if kind in {"text", "period"}:
        return f" {text[1:-1] if kind == 'text' else text.upper()!r} "
    if kind == "number":
        return f" {float(text)!r} " if float(text) < float("inf") else "?"
    if kind == "sign":
        return "?" if text in "#\\'\"" else _SIGNS.get(text, text)
    if kind == "word" and text.casefold() in {*_WORDS, *_CONSTANTS}:
        return f" {_CONSTANTS.get(text.casefold(), text.casefold())} "
    names.append(text)
    return f" _{len(names) - 1} "


def _allowed(node: ast.AST, depth: int) -> bool:
    if isinstance(node, ast.Call) and not isinstance(node.func, ast.Name):
        return False
    if isinstance(node, ast.Constant) and node.value is Ellipsis:
        return False
    children = ast.iter_child_nodes(node)
    return depth > 0 and isinstance(node, _NODES) and all(_allowed(child, depth - 1) for child in children)


def _check_call(name: str, given: int, where: str) -> None:
    if name.casefold() not in FUNCTIONS:
        error = unknown("function", name, FUNCTIONS, where)
        raise UserError(f"{error} If it is part of a column's name, put `backticks` around the name.")
    fewest, most = FUNCTIONS[name.casefold()]
    if not fewest <= given <= most:
        wanted = f"{fewest}{'' if most == fewest else ' or more' if most > 2 else ' or 2'}"
        raise UserError(f"{where}: {name} takes {wanted} in its brackets, not {given}.")
