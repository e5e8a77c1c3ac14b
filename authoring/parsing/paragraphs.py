"""Paragraphs that Pandoc and CommonMark read differently."""

import re
from bisect import bisect_left

from markdown_it.rules_block import StateBlock

from authoring.parsing.formula_syntax import UP_TO_THE_LIMIT, find_formula
from authoring.parsing.lines import is_fence, push_paragraph, text_of

_OPENING = re.compile(
    rf"(?P<ticks>`++).{UP_TO_THE_LIMIT}(?<!`)(?P=ticks)(?!`)|`+|<!--|\$|\\begin\{{|\\."
)
_UNDERLINE = re.compile(r"=+|-+")


def read_spanning_paragraph(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Take a paragraph in which a formula or a comment runs on past the end of a line.

    CommonMark would end it at any line of the formula that looks like a list or another formula.
    """
    terminators = state.md.block.ruler.getRules("paragraph")
    outer, state.parentType = state.parentType, "paragraph"
    last, spans = line, False
    while True:
        reached = _find_last_line(state, last, end)
        spans, last = spans or reached > last, reached + 1
        if last >= end or state.isEmpty(last):
            break
        if not spans and _UNDERLINE.fullmatch(text_of(state, last)):
            break
        is_lazy = state.sCount[last] < 0 or state.sCount[last] - state.blkIndent > 3
        if not is_lazy and any(rule(state, last, end, True) for rule in terminators):
            break
    state.parentType = outer
    if spans:
        push_paragraph(
            state, state.getLines(line, last, state.blkIndent, False).strip(), line, last
        )
    return spans


def _find_last_line(state: StateBlock, line: int, end: int) -> int:
    """Return the line on which every formula and comment that opens on this one has closed."""
    at = state.bMarks[line]
    while opening := _OPENING.search(state.src, at, state.eMarks[line]):
        at = stop = opening.end()
        if opening[0] == "<!--":
            # Knowing where the last comment closes saves a search from each unclosed opening.
            closers = state.env.setdefault("last_comment_end", {})
            if state.src not in closers:
                closers[state.src] = state.src.rfind("-->")
            stop = state.src.find("-->", at) if at <= closers[state.src] else at
        elif opening[0][0] != "`":
            formula = find_formula(state.src, opening.start(), state.eMarks[end - 1])
            stop = formula[1] if formula else at
        reached = bisect_left(state.eMarks, stop, line)
        is_comment = opening[0] == "<!--"
        inside = range(line + 1, reached + 1)
        if reached < end and (is_comment or all(_continues(state, item) for item in inside)):
            at, line = stop, reached
    return line


def _continues(state: StateBlock, line: int) -> bool:
    starts_item = state.sCount[line] < state.blkIndent and re.match(
        r"(?:[-*+]|\d+[.)]) ", text_of(state, line)
    )
    return not (state.isEmpty(line) or is_fence(state, line) or starts_item)


def read_line_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Lines that each start with a bar keep their breaks and indents, as verse does."""
    lines: list[str] = []
    while (last := line + len(lines)) < end and not (state.isEmpty(last) or is_fence(state, last)):
        found = re.fullmatch(r"\|(?: ( *)([^|]*))?", text_of(state, last))
        if found is None:
            return False
        lines.append("&nbsp;" * len(found[1] or "") + (found[2] or "&nbsp;"))
    if lines:
        push_paragraph(state, "\\\n".join(lines), line, last)
    return bool(lines)
