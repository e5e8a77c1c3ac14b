"""The Markdown dialect: CommonMark with Pandoc's tables, notes, divs and attributes, and TeX.

The ready-made plugins for divs and TeX don't serve: one nests equal fences wrongly, and
another drops the prose that follows a formula.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote.index import footnote_def

from authoring.parsing.brackets import pass_buried_bracket
from authoring.parsing.foreign_syntax import read_foreign_markup
from authoring.parsing.formula_syntax import (
    INLINE_DOLLARS,
    ROUND_BRACKETS,
    UP_TO_THE_LIMIT,
    read_definition,
    read_display,
    read_inline_formula,
)
from authoring.parsing.html_syntax import parse_text_in_html, read_html_block
from authoring.parsing.inline_syntax import add_inline_rules
from authoring.parsing.lines import DIV_FENCE, text_of
from authoring.parsing.myst import read_directive
from authoring.parsing.paragraphs import read_line_block, read_spanning_paragraph
from authoring.parsing.tables import (
    HIDDEN_BAR,
    flag_long_rows,
    read_grid_table,
    read_ruled_table,
    read_simple_table,
)

_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]
# Matches code and formulas, and then stray signs that open neither and so mustn't be paired with
# later ones. A $$ at the end of a table's cell opens nothing.
_UNSPLIT = re.compile(
    rf"(?P<ticks>`++).{UP_TO_THE_LIMIT}(?<!`)(?P=ticks)(?!`)"
    rf"|\$\$(?!\$*+ *\|[ $]).{UP_TO_THE_LIMIT}\$\$|(?!\$\$){INLINE_DOLLARS}|{ROUND_BRACKETS}"
    r"|\\[\\`$]|`+|\$+"
)


def build_markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    blocks = markdown.block.ruler
    for rule in (read_directive, _div_fence, read_display, read_definition):
        blocks.before("table", rule.__name__, rule, {"alt": _INTERRUPTS})
    blocks.at("html_block", read_html_block, {"alt": _INTERRUPTS[:3]})
    blocks.before("table", "grid_table", read_grid_table)
    blocks.before("hr", "ruled_table", read_ruled_table)
    blocks.before("reference", "note", footnote_def, {"alt": _INTERRUPTS[:2]})
    for rule in (read_simple_table, read_line_block, read_spanning_paragraph):
        blocks.before("lheading", rule.__name__, rule)
    markdown.use(deflist_plugin)
    markdown.inline.ruler.before("escape", "buried_bracket", pass_buried_bracket)
    markdown.inline.ruler.before("escape", "math", read_inline_formula)
    add_inline_rules(markdown)
    markdown.inline.ruler.before("escape", "foreign", read_foreign_markup)
    markdown.core.ruler.after("block", "long_rows", flag_long_rows)
    markdown.core.ruler.before("block", "hide_bars", _hide_bars)
    markdown.core.ruler.after("block", "restore_bars", _restore_bars)
    markdown.core.ruler.push("text_in_html", parse_text_in_html)
    return markdown


def _div_fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Emit each fence by itself. They are paired up later, as Pandoc pairs them."""
    fence = DIV_FENCE.fullmatch(text_of(state, line))
    if fence is None:
        return False
    if not silent:
        token = state.push("div_start" if fence[1] else "div_end", "div", 0)
        token.info, token.map = fence[1], [line, line + 1]
        state.line = line + 1
    return True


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
