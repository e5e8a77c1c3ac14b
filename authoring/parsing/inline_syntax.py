"""What Pandoc and Quarto add within a line: spans, notes, references and scripts."""

import re
from typing import Any, cast

from markdown_it import MarkdownIt
from markdown_it.helpers import parseLinkDestination, parseLinkLabel, parseLinkTitle
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from authoring.parsing.attributes import read_attributes
from authoring.parsing.labels import PREFIXES

_LABEL = rf"@((?:{'|'.join(PREFIXES)})-[\w-]*\w)"
_REFERENCE = re.compile(rf"(?<![\w@/]){_LABEL}", re.IGNORECASE)
# In brackets, a minus sign or a word before the label leaves its number alone: [Fig. @fig-a].
_BRACKETED = re.compile(rf" ?(?P<before>-|[^\W\d_][\w.]{{0,20}} -?)?{_LABEL} ?", re.IGNORECASE)
_BRACKETS = re.compile(r"\[([^\[\]]{1,500})\](?![(\[{])")
_RAW_FORMAT = re.compile(r"\{=(\w+)\}")
_TASK = re.compile(r"\[([ xX])\](?= )")
_SPACED_NAME = re.compile(r"[^\s()<>\"']+(?: [^\s()<>\"']+){1,20}\.\w{1,8}(?=\)| [\"'])")
_NOTE = re.compile(r"\[\^([^\]\s]{1,100})\]")
# Narrower than Pandoc's rule, which would read the plain formula x^2+y^2 as x, raised 2+y, 2.
_SCRIPTS = {
    "sup": re.compile(r"\^([\w+−/.,=-]{1,30})\^(?![\w({\[\\-])"),
    "sub": re.compile(r"(?<!~)~(\w{1,30}(?=~)|[\w+−/.,=-]{1,30}(?=~(?!\w)))~(?!~)"),
}


def add_inline_rules(markdown: MarkdownIt) -> None:
    for rule in (_reference, _bracketed_references, _note, _script, _hard_space):
        markdown.inline.ruler.before("escape", rule.__name__, rule)
    markdown.inline.ruler.after("link", "span", _span)
    markdown.inline.ruler.after("image", "attributes", _trailing_attributes)
    markdown.core.ruler.before("inline", "tasks", _draw_task_boxes)
    markdown.helpers = cast(Any, _LinkHelpers)


class _LinkHelpers:
    """The parser's own helpers, except that a file's name may hold spaces, as in Pandoc."""

    parseLinkLabel = staticmethod(parseLinkLabel)
    parseLinkTitle = staticmethod(parseLinkTitle)

    @staticmethod
    def parseLinkDestination(text: str, start: int, end: int) -> object:
        result = parseLinkDestination(text, start, end)
        if name := _SPACED_NAME.match(text, start, end):
            result.ok, result.pos, result.str = True, name.end(), name[0]
        return result


def _draw_task_boxes(state: StateCore) -> None:
    for item, inline in zip(state.tokens, state.tokens[2:], strict=False):
        if item.type == "list_item_open" and (box := _TASK.match(inline.content)):
            inline.content = ("☐" if box[1] == " " else "☒") + inline.content[3:]


def _hard_space(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("\\ ", state.pos, state.posMax):
        return False
    if not silent:
        state.pending += "\N{NO-BREAK SPACE}"
    state.pos += 2
    return True


def _reference(state: StateInline, silent: bool) -> bool:
    found = _REFERENCE.match(state.src, state.pos, state.posMax)
    if found is None or state.linkLevel:
        return False
    if not silent:
        _push_reference(state, found[1], None)
    state.pos = found.end()
    return True


def _bracketed_references(state: StateInline, silent: bool) -> bool:
    found = _BRACKETS.match(state.src, state.pos, state.posMax)
    items = [_BRACKETED.fullmatch(item) for item in re.split("[;,]", found[1])] if found else []
    if found is None or not all(items) or state.linkLevel:
        return False
    for at, item in enumerate(filter(None, [] if silent else items)):
        state.pending += ", " if at else ""
        _push_reference(state, item[2], item["before"] and item["before"].removesuffix("-"))
    state.pos = found.end()
    return True


def _push_reference(state: StateInline, label: str, prefix: str | None) -> None:
    token = state.push("reference", "a", 0)
    token.content, token.meta = label[0].lower() + label[1:], {"prefix": prefix}


def _note(state: StateInline, silent: bool) -> bool:
    if named := _NOTE.match(state.src, state.pos, state.posMax):
        # Decline in silent mode: the link rule would otherwise take this bracket for a link nested
        # in a link.
        if silent or f":{named[1]}" not in state.env.get("footnotes", {}).get("refs", ()):
            return False
        state.push("note", "sup", 0).meta = {"label": named[1]}
        state.pos = named.end()
        return True
    if not state.src.startswith("^[", state.pos):
        return False
    end = parseLinkLabel(state, state.pos + 1)
    if end < 0:
        return False
    if not silent:
        state.push("note", "sup", 0).content = state.src[state.pos + 2 : end]
    state.pos = end + 1
    return True


def _script(state: StateInline, silent: bool) -> bool:
    for tag, pattern in _SCRIPTS.items():
        if found := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                state.push("html_inline", "", 0).content = f"<{tag}>{found[1]}</{tag}>"
            state.pos = found.end()
            return True
    return False


def _span(state: StateInline, silent: bool) -> bool:
    if silent or state.src[state.pos] != "[":
        return False
    end = parseLinkLabel(state, state.pos)
    found = read_attributes(state.src, end + 1) if end >= 0 else None
    if found is None or found[1] > state.posMax:
        return False
    opening = state.push("span_open", "span", 1)
    opening.meta = {"attributes": found[0], "text": state.src[state.pos + 1 : end]}
    state.pos, limit, state.posMax = state.pos + 1, state.posMax, end
    state.md.inline.tokenize(state)
    state.push("span_close", "span", -1).meta = opening.meta
    state.pos, state.posMax = found[1], limit
    return True


def _trailing_attributes(state: StateInline, silent: bool) -> bool:
    last: Token | None = state.tokens[-1] if state.tokens and not state.pending else None
    if last is None or last.type not in ("image", "link_close", "code_inline"):
        return False
    if last.type == "code_inline" and (raw := _RAW_FORMAT.match(state.src, state.pos)):
        if not silent:
            last.type, last.info = "raw" if raw[1] == "html" else "other_format", raw[0]
        state.pos = raw.end()
        return True
    found = read_attributes(state.src, state.pos)
    if found is None:
        return False
    if not silent:
        last.meta = {"attributes": found[0]}
    state.pos = found[1]
    return True
