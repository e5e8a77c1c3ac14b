"""Environments: their rows and cells, and the converter's nearest environment to each."""

import re
from collections.abc import Iterator

from courses.markup.tex.converter import Converter
from courses.markup.tex.tokens import Reader, TexError, Tokens, is_blank, join, read_ems, split
from courses.markup.tex.words import Rewrite, rewrite_words

ROW_END = "\\\\"
# Those that LaTeX numbers unless they have a star, each with the one that the converter has.
NUMBERED = {
    **{name: name for name in ("equation", "multline", "gather")},
    **dict.fromkeys(("align", "flalign", "alignat", "xalignat", "eqnarray"), "align"),
}
_RENAMED = {
    **{name + star: same + star for name, same in NUMBERED.items() for star in ("", "*")},
    **dict.fromkeys(("split", "alignedat"), "aligned"),
    **dict.fromkeys(("multlined", "lgathered", "rgathered"), "gathered"),
    **{f"{name}*": name for name in ("cases", "dcases", "rcases")},
    "xxalignat": "align*",
}
_BRACKETS = {
    "": (".", "."),
    "p": ("(", ")"),
    "b": ("[", "]"),
    "B": (r"\{", r"\}"),
    "v": ("|", "|"),
    "V": (r"\|", r"\|"),
}
_MATRIX = re.compile(r"([pbBvV]?)(small)?matrix(\*?)")
_TAKES_POSITION = ("aligned", "alignedat", "gathered", "multlined", "array")
_MOST_COLUMNS = 100
_DIAGRAM_ARROWS = {">": r"\xrightarrow", "<": r"\xleftarrow", "V": r"\downarrow", "A": r"\uparrow"}
_DIAGRAM_LINES = {"=": r"\xlongequal{}", "|": r"\Big\Vert", r"\vert": r"\Big\Vert", ".": ""}


def is_maths_environment(name: str) -> bool:
    others = (*_TAKES_POSITION, "cases", "dcases", "rcases", "CD", "displaymath", "subequations")
    return name in _RENAMED or name in others or bool(_MATRIX.fullmatch(name))


class Environments:
    def __init__(self, converter: Converter, rewrite: Rewrite) -> None:
        self._converter = converter
        self._rewrite = rewrite

    def rewrite(self, name: str, body: Tokens) -> str:
        reader = Reader(body)
        if name in _TAKES_POSITION and re.match(r" ?\[[tcb]\]", "".join(body[:4])):
            reader.optional()
        if re.fullmatch(r"x*align(ed)?at\*?", name):
            reader.argument()
        if name == "CD":
            rows = (" & ".join(self._draw_diagram_row(row)) for row in split(body, [ROW_END]))
            return _wrap("matrix", ROW_END.join(rows))
        if (matrix := _MATRIX.fullmatch(name)) and (matrix[2] or matrix[3]):
            column = "".join(reader.optional() or "c") if matrix[3] else "c"
            kind, columns = ("subarray", "c") if matrix[2] else ("array", column * _MOST_COLUMNS)
            table = _wrap(kind, f"{{{columns}}}{self._rewrite_rows(name, list(reader))}")
            left, right = _BRACKETS[matrix[1]]
            return rf"\left{left}{table}\right{right}" if matrix[1] else table
        has_columns = name in ("array", "darray", "subarray")
        columns = f"{{{_read_columns(reader.argument()) or 'c'}}}" if has_columns else ""
        return _wrap(_RENAMED.get(name, name), columns + self._rewrite_rows(name, list(reader)))

    def stack_lines(self, tokens: Tokens) -> str:
        """Rewrite a formula that has no rows of its own, and may still hold a line break."""
        if sum(not is_blank(line) for line in split(tokens, [ROW_END])) > 1:
            return self.rewrite("aligned" if len(split(tokens, ["&"])) > 1 else "gathered", tokens)
        return self._rewrite(tokens)

    def _rewrite_rows(self, name: str, body: Tokens) -> str:
        if name.rstrip("*") == "equation":
            body, tag = self._take_tag(body)
            return self.stack_lines(body) + tag
        rows: list[str] = []
        for row in split(body, [ROW_END]):
            # What follows \\ directly, as in \\[2ex], is the space below the row above.
            gap = re.match(r"\*?(?:\[([^]]*)\])?", "".join(row[:20])) if rows else None
            if gap and (ems := read_ems(gap[1] or "0pt")) is not None:
                row = row[len(gap[0]) :]
                if ems > 0 and not rows[-1].endswith(r"\hline"):
                    rows[-1] += self._converter.insert(f'<mspace depth="{ems + 0.25:.3g}em"/>')
            row, tag = self._take_tag(row) if name.rstrip("*") in NUMBERED else (row, "")
            rows.append(self._rewrite_cells(name, row) + tag)
        return ROW_END.join(rows)

    def _rewrite_cells(self, name: str, row: Tokens) -> str:
        cells = split(row, ["&"])
        if name.startswith("eqnarray") and len(cells) == 3:
            cells = [cells[0], cells[1] + cells[2]]
        if name.endswith("cases*") and len(cells) == 2:
            cells[1] = [r"\text", "{", *cells[1], "}"]
        return re.sub(r"(\\hline\s*){2,}", r"\\hline ", "&".join(map(self._rewrite, cells)))

    def _take_tag(self, row: Tokens) -> tuple[Tokens, str]:
        """Move a row's \\tag or \\notag to its end, even out of an environment within the row."""
        reader, rest, tags, unnumbered = Reader(row), [], [], ""
        for token in reader:
            if token in (r"\notag", r"\nonumber"):
                unnumbered = r"\notag "
            elif token == r"\tag":
                tags.append(self._rewrite_tag(reader.take_if("*"), reader.argument()))
            else:
                rest.append(token)
        if len(tags) > 1:
            raise TexError(r"it has two \tag commands for one number. Use align for several.")
        return rest, tags[0] if tags else unnumbered

    def _rewrite_tag(self, is_bare: bool, words: Tokens) -> str:
        if re.fullmatch(r"[A-Za-z0-9.]+", plain := "".join(words)):
            return rf"\tag{'*' * is_bare}{{{plain}}}"
        tex = rewrite_words(words if is_bare else ["(", *words, ")"], (r"\text",), self._rewrite)
        return self._converter.insert(self._converter.convert(tex), r"\tag*")

    def _draw_diagram_row(self, row: Tokens) -> Iterator[str]:
        """Objects and arrows across take turns. An arrow up or down is in an object's column."""
        first, *arrows = split(row, ["@"])
        is_vertical = is_blank(first) and any(arrow[:1] != [">"] for arrow in arrows[:1])
        if not is_vertical:
            yield self._rewrite(first)
        for arrow in arrows:
            reader = Reader(arrow)
            reader.command = "@"
            if (kind := reader.word()) in _DIAGRAM_ARROWS:
                one, other = (self._rewrite(reader.until(kind)) for _ in range(2))
                if kind in "<>":
                    yield f"{_DIAGRAM_ARROWS[kind]}[{{{other}}}]{{{one}}}"
                else:
                    left = rf"{{\scriptstyle {one}\phantom{{{other}}}}}"
                    right = rf"{{\scriptstyle {other}\phantom{{{one}}}}}"
                    yield rf"{left}\Big{_DIAGRAM_ARROWS[kind]}{right}"
            elif kind in _DIAGRAM_LINES:
                yield _DIAGRAM_LINES[kind]
            else:
                raise TexError(f"@{kind} isn't an arrow of a commutative diagram.")
            yield self._rewrite(list(reader))


def _wrap(name: str, body: str) -> str:
    return rf"\begin{{{name}}}{body}\end{{{name}}}"


def _read_columns(tokens: Tokens) -> str:
    """Return an array's columns and rules, without the widths and padding that it asks for."""
    reader, columns = Reader(tokens), ""
    for token in reader:
        if token == "*":
            count, repeated = reader.word(), _read_columns(reader.argument())
            if not (count.isdecimal() and int(count[:9]) * len(repeated) <= 2 * _MOST_COLUMNS):
                raise TexError(f"an array can repeat a column at most {_MOST_COLUMNS} times.")
            columns += repeated * int(count)
        elif token in ("p", "m", "b", "@", "!", ">", "<"):
            between = join(reader.argument())
            if token in "@!><" and not re.fullmatch(
                r"(?:\\[,;:! ]|\\q?quad|\\hspace.*| )*", between
            ):
                raise TexError(
                    f"an array's columns can't add {between[:20]}. Write it in the cells."
                )
            columns += "l" if token.isalpha() else ""
        elif token != " ":
            columns += token
    return columns
