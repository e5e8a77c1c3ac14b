"""The Markdown dialect: CommonMark with Pandoc's tables, notes, divs and attributes, and TeX.

The ready-made plugins for divs and TeX don't serve: one nests equal fences wrongly, and
another drops the prose that follows a formula.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote.index import footnote_def

from authoring.parsing.attributes import read_attributes
from authoring.parsing.brackets import pass_buried_bracket
from authoring.parsing.inline_syntax import add_inline_rules
from authoring.parsing.tables import HIDDEN_BAR, flag_long_rows, read_grid_table, read_simple_table
from courses.markup.maths import MAX_FORMULA_LENGTH

DIV_FENCE = re.compile(r":{3,}\s*(.*?)[\s:]*")

_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]
_UP_TO_THE_LIMIT = f"{{1,{MAX_FORMULA_LENGTH + 1}}}?"
# Pandoc's rule, which leaves prices alone: no space inside the dollars, and no digit after them.
_INLINE_DOLLARS = rf"\$(?!\s)((?:\\.|[^\\$`]){_UP_TO_THE_LIMIT})(?<!\s)\$(?!\d)"
# An unclosed formula is given up at the next opening, so that no text is searched twice.
_ROUND_BRACKETS = rf"\\\(((?:\\[^(]|[^\\$`]){_UP_TO_THE_LIMIT})\\\)"
_SQUARE_BRACKETS = rf"\\\[((?:\\[^\[]|[^\\$`]){_UP_TO_THE_LIMIT})\\\]"
_FORMULAS = [
    (re.compile(pattern, re.DOTALL), display)
    for pattern, display in [
        (rf"\$\$(.{_UP_TO_THE_LIMIT})\$\$", True),
        (_INLINE_DOLLARS, False),
        (_SQUARE_BRACKETS, True),
        (_ROUND_BRACKETS, False),
    ]
]
_ENVIRONMENT = re.compile(r"\\begin\{((?:align|equation|gather|multline)\*?)\}")
# Code and formulas, and then the marks that open neither and so mustn't be paired with later ones.
# A $$ that ends its cell opens nothing.
_UNSPLIT = re.compile(
    rf"(?P<ticks>`++).{_UP_TO_THE_LIMIT}(?<!`)(?P=ticks)(?!`)"
    rf"|\$\$(?!\$*+ *\|[ $]).{_UP_TO_THE_LIMIT}\$\$|(?!\$\$){_INLINE_DOLLARS}|{_ROUND_BRACKETS}"
    r"|\\[\\`$]|`+|\$+"
)


def build_markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    markdown.block.ruler.before("table", "div_fence", _div_fence, {"alt": _INTERRUPTS})
    markdown.block.ruler.before("table", "math_block", _math_block, {"alt": _INTERRUPTS})
    markdown.block.ruler.at("html_block", _html_up_to_a_fence, {"alt": _INTERRUPTS[:3]})
    markdown.inline.ruler.before("escape", "buried_bracket", pass_buried_bracket)
    markdown.inline.ruler.before("escape", "math", _math)
    markdown.block.ruler.before("table", "grid_table", read_grid_table)
    markdown.block.ruler.before("lheading", "simple_table", read_simple_table)
    markdown.block.ruler.before("reference", "note", footnote_def, {"alt": _INTERRUPTS[:2]})
    markdown.use(deflist_plugin)
    add_inline_rules(markdown)
    markdown.core.ruler.after("block", "long_rows", flag_long_rows)
    markdown.core.ruler.before("block", "hide_bars", _hide_bars)
    markdown.core.ruler.after("block", "restore_bars", _restore_bars)
    return markdown


def _text_of(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def _div_fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Emit each fence by itself. They are paired up later, as Pandoc pairs them."""
    fence = DIV_FENCE.fullmatch(_text_of(state, line))
    if fence is None:
        return False
    if not silent:
        token = state.push("div_start" if fence[1] else "div_end", "div", 0)
        token.info, token.map = fence[1], [line, line + 1]
        state.line = line + 1
    return True


def _math_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Take display maths whole, before a line of it can be mistaken for a list or a heading."""
    first = _text_of(state, line)
    environment = _ENVIRONMENT.match(first)
    closer = (
        rf"\end{{{environment[1]}}}" if environment else {"$$": "$$", r"\[": r"\]"}.get(first[:2])
    )
    if closer is None or state.is_code_block(line):
        return False
    lines = [first if environment else first[2:]]
    last, length = line, 0
    while closer not in lines[-1]:
        last += 1
        length += len(lines[-1]) + 1
        if last >= end or state.isEmpty(last) or length > 2 * MAX_FORMULA_LENGTH:
            return False
        lines.append(_text_of(state, last))
    tex, _, rest = "\n".join(lines).partition(closer)
    label = read_attributes(rest.strip())
    if rest and (label is None or label[1] < len(rest.strip())):
        return False
    if not silent:
        token = state.push("math_block", "math", 0)
        token.content, token.map = tex + (closer if environment else ""), [line, last + 1]
        token.meta = {"id": label[0].id if label else ""}
        state.line = last + 1
    return True


def _html_up_to_a_fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Raw HTML runs to a blank line, and would swallow the fence that hides a solution."""
    if re.match(r"<(?!!--|pre|script|style)", _text_of(state, line)):
        stop = line
        while stop < end and not state.isEmpty(stop):
            if DIV_FENCE.fullmatch(_text_of(state, stop)):
                end = stop
            stop += 1
    return html_block(state, line, end, silent)


def _math(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\":
        return False
    for pattern, display in _FORMULAS:
        if formula := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                token = state.push("math", "math", 0)
                token.content = formula[1]
                token.meta = {"display": display, "line": state.src.count("\n", 0, state.pos)}
            state.pos = formula.end()
            return True
    return False


def _hide_bars(state: StateCore) -> None:
    """The bars of $|x|$ or `a | b` must not split a table's cell."""
    state.src = "\n".join(
        _UNSPLIT.sub(lambda piece: piece[0].replace("|", HIDDEN_BAR), line) if "|" in line else line
        for line in state.src.split("\n")
    )


def _restore_bars(state: StateCore) -> None:
    for token in state.tokens:
        token.content = token.content.replace(HIDDEN_BAR, "|")
        token.info = token.info.replace(HIDDEN_BAR, "|")
