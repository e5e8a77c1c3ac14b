"""Helpers with which the block rules read a line of Markdown."""

import re

from markdown_it.rules_block import StateBlock

DIV_FENCE = re.compile(r":{3,}\s*(.*?)[\s:]*")


def text_of(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def is_fence(state: StateBlock, line: int) -> bool:
    return text_of(state, line).startswith((":::", "```"))


def push_paragraph(state: StateBlock, text: str, line: int, end: int) -> None:
    state.push("paragraph_open", "p", 1).map = [line, end]
    inline = state.push("inline", "", 0)
    inline.content, inline.map, inline.children = text, [line, end], []
    state.push("paragraph_close", "p", -1)
    state.line = end
