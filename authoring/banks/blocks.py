"""Writes tidied HTML as Markdown blocks, or as HTML where Markdown has no equivalent."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from authoring.banks.html_tree import Element, Node
from authoring.banks.inline import write_html, write_inline, write_paragraph

_HEADINGS = {f"h{level}" for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("blockquote", "dd", "details", "div", "dl", "dt", "hr", "li", "ol", "p", "pre", "summary"),
    *("table", "ul"),
}
# The Markdown parser silently drops what is nested much deeper.
_MAX_INDENTS = 5
# A lesson would take these for a question's settings, a cell's output or a cell to run.
_RESPELT_LANGUAGES = {"yaml": "", "yml": "", "output": "", "python": "py"}


def write_markdown(nodes: Sequence[Node]) -> str:
    return "\n\n".join(_write_blocks(nodes, 0))


def write_setting(nodes: Sequence[Node]) -> str:
    """Write a choice or its feedback, in which a single line is never read as a block."""
    text = write_markdown(nodes)
    if "\n" not in text and re.match(r"[#>-]|\d+\. |\*\*\*$", text):
        return _write_raw(Element("div", {}, list(nodes)))
    return text


def write_heading(nodes: Sequence[Node], level: int) -> str:
    text = re.sub(r"(?<= )\{(?=[^{}]*\}$)|#$|^:", r"\\\g<0>", write_inline(nodes).strip())
    text = text.replace("\n", "<br>")
    return f"{'#' * level} {text}" if text else ""


def fence(code: str, language: str) -> str:
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{ticks}{language}\n{code}\n{ticks}"


def _write_blocks(nodes: Sequence[Node], indents: int) -> list[str]:
    blocks: list[str] = []
    for text in filter(None, _write_each(nodes, indents)):
        # Markdown would join two lists that touch.
        if blocks and all(re.match(r"- |\d+\. ", item) for item in (blocks[-1], text)):
            blocks.append("<!-- -->")
        blocks.append(text)
    return blocks


def _write_each(nodes: Sequence[Node], indents: int) -> Iterator[str]:
    for is_block, group in groupby(nodes, _holds_block):
        run = list(group)
        if not is_block:
            yield write_paragraph(run)
            continue
        for node in run:
            assert isinstance(node, Element)
            if node.tag in ("p", "div"):
                yield from _write_each(node.children, indents)
            else:
                yield _write_block(node, indents)


def _write_block(element: Element, indents: int) -> str:
    tag, children = element.tag, element.children
    if tag == "hr":
        return "***"
    if tag == "pre":
        return _write_code(element)
    if tag == "table":
        return _write_table(element)
    if tag in _HEADINGS and not any(map(_holds_block, children)) and not _holds(element, "tex"):
        # The lesson's title and its categories take the first two levels.
        return write_heading(children, min(int(tag[1]) + 2, 6))
    if tag == "blockquote" and indents < _MAX_INDENTS:
        text = "\n\n".join(_write_blocks(children, indents + 1))
        return text and "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))
    if tag in ("ol", "ul") and indents < _MAX_INDENTS:
        return _write_list(element, indents)
    return _write_raw(element)


def _write_code(pre: Element) -> str:
    inner = _list_children(pre)
    code = inner[0] if len(inner) == 1 and isinstance(inner[0], Element) else pre
    if code.tag not in ("code", "pre") or any(
        isinstance(child, Element) and child.tag != "br" for child in code.children
    ):
        return _write_raw(pre)
    named = re.fullmatch(r"language-([a-zA-Z][\w+-]*)", code.attributes.get("class", ""))
    language = _RESPELT_LANGUAGES.get(named[1].lower(), named[1]) if named else ""
    text = code.read_text().replace("\xa0", " ").rstrip().lstrip("\n")
    return text and fence(text, language)


def _write_list(element: Element, indents: int) -> str:
    start = element.attributes.get("start", "1")
    items = _list_children(element)
    texts = [
        _write_blocks(item.children, indents + 1)
        for item in items
        if isinstance(item, Element) and item.tag == "li"
    ]
    if len(texts) < len(items) or not all(texts) or not re.fullmatch("[0-9]{1,6}", start):
        return _write_raw(element)
    lines = []
    for number, blocks in enumerate(texts, start=int(start)):
        marker = f"{number}. " if element.tag == "ol" else "- "
        first, *rest = "\n\n".join(blocks).split("\n")
        lines += [marker + first, *(line and " " * len(marker) + line for line in rest)]
    return "\n".join(lines)


def _write_table(table: Element) -> str:
    rows = [
        [cell for cell in row.children if isinstance(cell, Element)]
        for section in table.children
        if isinstance(section, Element)
        for row in section.children
        if isinstance(row, Element)
    ]
    if not rows or not rows[0] or _holds(table, "caption"):
        return _write_raw(table)
    lines = []
    for at, row in enumerate(rows):
        cells = [write_paragraph(cell.children).replace("\n", "") for cell in row]
        fits = len(row) == len(rows[0]) and all(
            cell.tag == ("td" if at else "th")
            and not cell.attributes.keys() & {"colspan", "rowspan"}
            and not any(map(_holds_block, cell.children))
            for cell in row
        )
        # A Markdown table is split into cells before escapes and code are read, so a cell that
        # holds any of these could be split wrongly.
        if not fits or any(re.search(r"\||\$\$|\\[$\\`]|`.*[$\\].*`", cell) for cell in cells):
            return _write_raw(table)
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])


def _write_raw(element: Element) -> str:
    html = write_html(element)
    if _holds(element, "tex"):
        # Formulas aren't read in a block of raw HTML. After a <span>, it counts as a paragraph.
        return f"<span></span>{html}"
    return html.replace("<tr>", "\n<tr>") if element.tag == "table" else html


def _list_children(element: Element) -> list[Node]:
    return [child for child in element.children if not isinstance(child, str) or child.strip()]


def _holds_block(node: Node) -> bool:
    return isinstance(node, Element) and (
        node.tag in _BLOCKS or any(map(_holds_block, node.children))
    )


def _holds(node: Node, tag: str) -> bool:
    return isinstance(node, Element) and (
        node.tag == tag or any(_holds(child, tag) for child in node.children)
    )
