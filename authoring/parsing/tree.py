"""Groups a lesson's tokens into top-level pieces, nested inside their divs."""

import re
import sys
from dataclasses import dataclass, field

from markdown_it.token import Token

from authoring.parsing.attributes import Attributes, read_attributes
from authoring.parsing.faults import FaultLog
from authoring.parsing.html_syntax import strip_comments

MAX_NESTING = 12

_CONTAINERS = ("blockquote_open", "list_item_open", "dd_open")
_HIDING_FENCE = re.compile(r"^\s*:{3,}.*\b(?:question|hint|solution)\b", re.MULTILINE)


@dataclass
class Leaf:
    """A paragraph, list, table or the like, from its first token to its last."""

    line: int
    tokens: list[Token]
    # A table's caption, from the paragraph beside it.
    caption: str = ""
    id: str = ""

    @property
    def type(self) -> str:
        return self.tokens[0].type.removesuffix("_open")

    @property
    def language(self) -> str:
        """A code block's language, written as python, {python} or {.python}."""
        word = re.search(r"[\w+-]+", self.tokens[0].info) if self.type == "fence" else None
        return word[0].lower() if word else ""

    @property
    def lone_image(self) -> Token | None:
        inline = (self.tokens[1].children or []) if self.type == "paragraph" else []
        return inline[0] if [token.type for token in inline] == ["image"] else None


@dataclass
class Div:
    line: int
    attributes: Attributes
    children: list["Leaf | Div"] = field(default_factory=list)
    last_line: int = sys.maxsize - 1


Node = Leaf | Div


def build_tree(tokens: list[Token], log: FaultLog) -> list[Node]:
    open_divs = [Div(0, Attributes())]
    depth, line = 0, 1
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        children = open_divs[-1].children
        _refuse_misplaced_fence(token, line, depth, log)
        # The Markdown parser silently drops whatever is nested deeper than this.
        if token.nesting > 0 and token.level >= 19 and token.type in _CONTAINERS:
            log.error(line, "lists and quotations are nested too deeply here.")
        if depth:
            assert isinstance(children[-1], Leaf)
            children[-1].tokens.append(token)
        elif token.type == "div_start":
            if len(open_divs) > MAX_NESTING:
                log.error(line, f"divs can be nested at most {MAX_NESTING} deep.")
                return []
            open_divs.append(div := Div(line, _read_opening(token.info, line, log)))
            children.append(div)
        elif token.type != "div_end":
            children.append(Leaf(line, [token]))
        elif len(open_divs) > 1:
            open_divs.pop().last_line = line
        else:
            log.error(line, "this ::: closes nothing. Remove it, or open its div above.")
        depth += token.nesting
    for div in open_divs[1:]:
        log.error(div.line, "this div is never closed. End it with a line of :::.")
    return open_divs[0].children


def _read_opening(info: str, line: int, log: FaultLog) -> Attributes:
    if re.fullmatch(r"[\w-]+", info):
        return Attributes(classes=(info,))
    found = read_attributes(info)
    if found is None or found[1] < len(info):
        if directive := re.match(r"\{[a-z][\w:-]*\}", info):
            log.error(line, f"lessons have no MyST {directive[0]} block, or this one isn't closed.")
        elif not re.fullmatch(r"\{\s*\}", info):
            log.error(line, 'a div opens like `::: {.name #id title="text"}`.')
        return Attributes()
    return found[0]


def _refuse_misplaced_fence(token: Token, line: int, depth: int, log: FaultLog) -> None:
    """Refuse a fence that wasn't parsed as one, since its solution would show to every reader."""
    text = f"::: {token.info}" if token.type == "div_start" and depth else ""
    if token.type in ("code_block", "inline"):
        text = strip_comments(token.content)
    if fence := _HIDING_FENCE.search(text):
        log.error(
            line + text.count("\n", 0, fence.end()),
            "a question, hint or solution can't be indented, or sit in a list or a quotation.",
        )
