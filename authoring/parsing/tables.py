"""What Pandoc's tables have beyond CommonMark's: grids, and columns that are only lined up."""

import re
from itertools import groupby, pairwise

from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore

_BORDER = re.compile(r"\+(?::?[-=]+:?\+)+")
_RULER = re.compile(r" {0,3}-{2,}(?: +-{2,})+")
_DASHES = re.compile(r" {0,3}-{2,}(?: +-{2,})*")
_BAR = re.compile(r"(?<!\\)\|")
# A Unicode noncharacter, which no real text holds.
HIDDEN_BAR = "\ufdd0"


def read_grid_table(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    lines: list[str] = []
    while line + len(lines) < end:
        at = line + len(lines)
        text = state.src[state.bMarks[at] + state.tShift[at] : state.eMarks[at]].rstrip()
        if not (text.startswith(("+", "|")) if lines else _BORDER.fullmatch(text)):
            break
        lines.append(text)
    if len(lines) < 3 or state.is_code_block(line):
        return False
    if not silent:
        first = len(state.tokens)
        if rows := _split_rows(lines):
            _push_table(state, rows, has_head=any("+=" in text or "+:=" in text for text in lines))
        else:
            # A table whose cells span rows or columns is shown as it was typed, to keep its shape.
            state.push("code_block", "code", 0).content = "\n".join(lines) + "\n"
        state.line = line + len(lines)
        state.tokens[first].map = [line, state.line]
    return True


def read_simple_table(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A row of headings above a ruler, whose runs of dashes show where the columns start."""

    def read(at: int) -> str:
        return state.getLines(at, at + 1, state.blkIndent, False).rstrip() if at < end else ""

    ruler = read(line + 1)
    if not (_RULER.fullmatch(ruler) and read(line + 2)) or state.is_code_block(line):
        return False
    if not silent:
        lines, last = [read(line)], line + 2
        while read(last) and not read(last).lstrip().startswith(":::"):
            lines.append(read(last))
            last += 1
        rows = [_cut(text, ruler) for text in lines if text != ruler]
        first, state.line = len(state.tokens), last
        _push_table(state, rows, has_head=True)
        state.tokens[first].map = [line, last]
    return True


def read_ruled_table(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A table between two lines of dashes. Where blank lines part its rows, a row may wrap."""

    def read(at: int) -> str:
        return state.getLines(at, at + 1, state.blkIndent, False).rstrip() if at < end else ""

    if not (_DASHES.fullmatch(read(line)) and read(line + 1)) or state.is_code_block(line):
        return False
    ruler_line = line
    if not _RULER.fullmatch(read(line)):
        below = (at for at in range(line + 1, end) if not read(at) or _DASHES.fullmatch(read(at)))
        ruler_line = next(below, end)
    ruler = read(ruler_line)
    if not _RULER.fullmatch(ruler):
        return False
    stops = (at for at in range(ruler_line + 1, end) if re.match(r" {0,3}(?:--|:::|```)", read(at)))
    last = next(stops, end)
    if not _DASHES.fullmatch(read(last)) or last == ruler_line + 1:
        return False
    body = [read(at) for at in range(ruler_line + 1, last)]
    head = [read(at) for at in range(line + 1, ruler_line)]
    groups = [[text] for text in body]
    if head or not all(body):
        groups = [list(group) for is_row, group in groupby(body, bool) if is_row]
    rows = [
        [
            "\n".join(column).strip()
            for column in zip(*(_cut(text, ruler) for text in group), strict=True)
        ]
        for group in ([head] if head else []) + groups
    ]
    first, state.line = len(state.tokens), last + 1
    _push_table(state, rows, has_head=bool(head))
    state.tokens[first].map = [line, state.line]
    return True


def _cut(text: str, ruler: str) -> list[str]:
    edges = [0, *(run.start() for run in list(re.finditer("-+", ruler))[1:]), None]
    return [text[start:stop].strip() for start, stop in pairwise(edges)]


def _split_rows(lines: list[str]) -> list[list[str]]:
    width = lines[0].count("+") - 1
    rows: list[list[str]] = []
    for text in lines:
        if _BORDER.fullmatch(text):
            rows.append([""] * width)
            continue
        first, *cells, last = _BAR.split(text) if text.count("|") > 1 else [text, text]
        if len(cells) != width or first or last:
            return []
        rows[-1] = [
            f"{old}\n{new.strip()}".strip() for old, new in zip(rows[-1], cells, strict=True)
        ]
    return [row for row in rows if any(row)]


def _push_table(state: StateBlock, rows: list[list[str]], *, has_head: bool) -> None:
    state.push("table_open", "table", 1)
    for part, cell, group in (("thead", "th", rows[:has_head]), ("tbody", "td", rows[has_head:])):
        if not group:
            continue
        state.push(f"{part}_open", part, 1)
        for row in group:
            state.push("tr_open", "tr", 1)
            for text in row:
                state.push(f"{cell}_open", cell, 1)
                inline = state.push("inline", "", 0)
                inline.content, inline.children = text, []
                state.push(f"{cell}_close", cell, -1)
            state.push("tr_close", "tr", -1)
        state.push(f"{part}_close", part, -1)
    state.push("table_close", "table", -1)


def flag_long_rows(state: StateCore) -> None:
    """Flag rows with too many cells, which the Markdown parser would silently drop."""
    lines, width = state.src.split("\n"), 0
    for token in state.tokens:
        if token.type == "table_open":
            width = 0
        elif token.type == "th_open":
            width += 1
        elif token.type == "tr_open" and width and token.map:
            cells = _BAR.split(lines[token.map[0]].lstrip("> \t").strip().strip("|"))
            token.meta["too_long"] = any(cell.strip() for cell in cells[width:])
