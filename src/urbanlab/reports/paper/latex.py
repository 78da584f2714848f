"""Tables in LaTeX. pandas' `Styler` takes over ten times as long, fits nothing, and escapes too little."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from urbanlab.core.files import write_text
from urbanlab.reports.paper.fitting import Column, Paper, fit, width
from urbanlab.tables.writing import printable

# The article class has the narrowest text of the usual ones. Computer Modern widens as it gets smaller.
_ROOM = 345
_TYPES = (10, 10, 1), (9, 7, 1.03), (8, 5, 1.07), (7, 3, 1.14), (6, 3, 1.23)
# Widths are estimates, so a little room is left.
_PAPERS = [Paper(_ROOM - 4, size, gap, stretch) for size, gap, stretch in _TYPES]
_LINES_ON_A_PAGE = 36
_MATHS = {
    "±": r"\pm", "−": "-", "×": r"\times", "÷": r"\div", "≥": r"\geq", "≤": r"\leq", "≧": r"\geq",
    "≦": r"\leq", "⩾": r"\geq", "⩽": r"\leq", "≠": r"\neq", "≈": r"\approx", "∼": r"\sim", "∞": r"\infty",
    "√": r"\surd", "∑": r"\Sigma", "∆": r"\Delta", "→": r"\rightarrow", "←": r"\leftarrow", "↑": r"\uparrow",
    "↓": r"\downarrow", "′": "'", "″": "''", "⋅": r"\cdot", "∙": r"\cdot", "∈": r"\in", "µ": r"\mu",
    "△": r"\triangle", "∗": r"\ast", "✓": r"\surd", "⁄": "/", "∕": "/", "ς": r"\varsigma",
}  # fmt: skip
_SIGNS = {sign: "\\" + sign for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "*": "{*}",
    "ʻ": "‘",
    "ʼ": "’",
    "\u200b": "",
}
# A word in Greek stays as it is, for XeLaTeX. A letter by itself is a symbol.
_SPECIAL = re.compile("[Ά-ώ]{3,}|-(?=-)|[^ -~]|[" + re.escape("".join(_SIGNS)) + "]")
_LIKE_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
_OTHER_SCRIPT = re.compile("[\u0250-\u1dff\u2070-\U0010ffff]")


def write_latex(columns: Sequence[Column], path: Path, title: str, notice: str | None = None) -> None:
    """A `tabular` if it fits on a page, and otherwise a `longtable` with its caption. `notice` ends it."""
    paper, parts = fit(columns, _PAPERS)
    widths = [paper.widths(part) for part in parts]
    lines = max(map(_lines, parts, widths, [paper] * len(parts))) * len(parts)
    long = lines > _LINES_ON_A_PAGE
    captions = [rf"\caption{{{for_latex(title)}}}\label{{tab:{path.stem}}}"] + [None] * len(parts)
    tables = [
        _table(part, points, paper, caption if long else None, long, notice)
        for part, points, caption in zip(parts, widths, captions, strict=False)
    ]
    body = ("\n\\addtocounter{table}{-1}\n" if long else "\n\\par\\medskip\n").join(tables)
    needs = rf"% Needs \usepackage{{booktabs{',longtable' * long}}}"
    needs += r", and XeLaTeX with a font for its script (\usepackage{ctex} or {kotex})" * bool(
        _OTHER_SCRIPT.search(body)
    )
    write_text("\n".join([f"{needs}.", rf"\begingroup{_sizes(paper, parts)}", body, r"\endgroup", ""]), path)


def for_latex(text: str) -> str:
    """The text as pdfLaTeX can set it, where its script is Latin."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    return _SPECIAL.sub(lambda found: _sign(found[0]), printable(text))


@cache
def _sign(sign: str) -> str:
    if len(sign) > 1:
        return sign
    if sign in _MATHS:
        return f"${_MATHS[sign]}$"
    if sign in (known := _SIGNS | _LIKE_LATIN | {"-": "-{}"}):
        return known[sign]
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(sign, "")):
        letter = greek[2].lower().replace("lamda", "lambda")
        return rf"$\{letter.capitalize() if greek[1] == 'CAPITAL' else letter}$"
    kind, *codes = unicodedata.decomposition(sign).split() or [""]
    if not kind.startswith("<"):
        return sign
    plain = for_latex("".join(chr(int(code, 16)) for code in codes))
    return rf"\text{kind[1:-1]}script{{{plain}}}" if kind in ("<sub>", "<super>") else plain


def _sizes(paper: Paper, parts: Sequence[Sequence[Column]]) -> str:
    """The type for the narrowest page, and larger type for each page that has room for it."""

    def use(paper: Paper) -> str:
        size = rf"\fontsize{{{paper.size}}}{{{1.2 * paper.size:g}}}\selectfont"
        return rf"{size}\setlength{{\tabcolsep}}{{{paper.gap / 2:g}pt}}"

    def room(larger: Paper, part: Sequence[Column]) -> float:
        ems = [points / paper.size / paper.stretch for points in paper.widths(part)]
        wrapped = sum(em for em, column in zip(ems, part, strict=True) if column.longest > em + 0.01)
        share = wrapped * paper.size * paper.stretch / _ROOM
        fixed = larger.needs(ems) - wrapped * larger.size * larger.stretch
        return max(larger.needs(ems), fixed / max(1 - share, 0.01))

    lines = [use(paper)]
    for larger in reversed(_PAPERS[: _PAPERS.index(paper)]):
        lines.append(
            rf"\ifdim\linewidth>{min(max(room(larger, part) for part in parts), 9999):.0f}pt{use(larger)}\fi"
        )
    return "\n".join(lines)


def _lines(part: Sequence[Column], widths: Sequence[float], paper: Paper) -> float:
    tallest = max(column.longest * paper.size / points for column, points in zip(part, widths, strict=True))
    return (len(part[0].cells) * -(-tallest // 1) + 3) * paper.size / 10


def _table(
    part: Sequence[Column],
    widths: Sequence[float],
    paper: Paper,
    caption: str | None,
    long: bool,
    notice: str | None,
) -> str:
    scale, kinds, headers, cells = paper.size * paper.stretch, "", [], []
    for column, points in zip(part, widths, strict=True):
        wraps = column.longest > points / scale + 0.01
        # On a wider page, wrapped text takes its share of the extra room.
        room = rf"{points / _ROOM:.3f}\linewidth"
        kinds += f"p{{{room}}}" if wraps else "r" if column.numeric else "l"
        forms = {cell: for_latex(cell) for cell in set(column.cells)}
        if wraps:
            box = r"\parbox[t]{\hsize}{\raggedright"
            forms = {cell: rf"{box}{_breakable(text)}\strut}}" for cell, text in forms.items()}
        cells.append([forms[cell] for cell in column.cells])
        header, side = for_latex(column.header), "left" if column.numeric else "right"
        if width(column.header) * scale > points + 0.01:
            header = rf"\parbox[b]{{{points / scale:.2f}em}}{{\ragged{side} {_breakable(header)}}}"
        headers.append(header)
    head = [r"\toprule", " & ".join(headers) + r" \\", r"\midrule"]
    rows = [" & ".join(row) + r" \\" for row in zip(*cells, strict=True)]
    foot = [r"\bottomrule"]
    if notice:
        room = f"{max(sum(widths), _ROOM / 2):.0f}pt"
        foot.append(rf"\multicolumn{{{len(part)}}}{{@{{}}p{{{room}}}@{{}}}}{{{for_latex(notice)}}} \\")
    if not long:
        return "\n".join(
            [rf"\noindent\begin{{tabular}}{{@{{}}{kinds}@{{}}}}", *head, *rows, *foot, r"\end{tabular}"]
        )
    first = [rf"{caption} \\", *head, r"\endfirsthead"] if caption else []
    repeated = [*first, *head, r"\endhead", *foot, r"\endfoot"]
    return "\n".join([rf"\begin{{longtable}}{{@{{}}{kinds}@{{}}}}", *repeated, *rows, r"\end{longtable}"])


def _breakable(text: str) -> str:
    """TeX hyphenates neither a paragraph's first word nor a name_like_this."""
    return r"\hspace{0pt}" + text.replace(r"\_", r"\_\hspace{0pt}").replace("/", r"/\hspace{0pt}")
