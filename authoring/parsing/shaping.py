"""Joins the pieces of a lesson's tree that belong together."""

import re
from collections.abc import Sequence

from authoring.parsing.attributes import Attributes, split_attributes
from authoring.parsing.html_syntax import strip_comments
from authoring.parsing.tree import Div, Leaf, Node

_CAPTION = re.compile(r"(?:[Tt]able)?:\s+")
_WRAPPER = re.compile(r"<(/?)(?:details|div|figure|table|center|blockquote|ul|ol)\b", re.IGNORECASE)


def shape(nodes: Sequence[Node]) -> list[Node]:
    for node in nodes:
        if isinstance(node, Div):
            node.children = shape(node.children)
    return _attach_captions(_join_raw_html(nodes))


def _join_raw_html(nodes: Sequence[Node]) -> list[Node]:
    """Each block is sanitised alone, which would close a raw <details> before its content."""
    joined: list[Node] = []
    depth = start = 0
    for node in nodes:
        joined.append(node)
        if isinstance(node, Div) or (node.language in ("yaml", "yml") and depth):
            depth = 0
        elif node.type == "html_block":
            start = start if depth else len(joined) - 1
            tags = _WRAPPER.findall(strip_comments(node.tokens[0].content))
            was_open, depth = depth, max(depth + tags.count("") - tags.count("/"), 0)
            if was_open and not depth:
                leaves = [item for item in joined[start:] if isinstance(item, Leaf)]
                tokens = [token for leaf in leaves for token in leaf.tokens]
                joined[start:] = [Leaf(leaves[0].line, tokens)]
    return joined


def _attach_captions(nodes: Sequence[Node]) -> list[Node]:
    """A caption stands below its table or, failing that, above it."""
    taken = set()
    for at, table in enumerate(nodes):
        if not (isinstance(table, Leaf) and table.type == "table"):
            continue
        for place in (at + 1, at - 1):
            found = place not in taken and 0 <= place < len(nodes) and _read_caption(nodes[place])
            if found:
                table.caption, table.id = found[0], found[1].id
                taken.add(place)
                break
    return [node for at, node in enumerate(nodes) if at not in taken]


def _read_caption(node: Node) -> tuple[str, Attributes] | None:
    if isinstance(node, Div) or node.type != "paragraph":
        return None
    opening = _CAPTION.match(text := node.tokens[1].content)
    return split_attributes(text[opening.end() :]) if opening else None
