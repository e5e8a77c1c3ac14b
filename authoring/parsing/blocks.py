"""Turns a lesson's tree into typed blocks, each with HTML that any client can show."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import escape
from typing import Any

from authoring.parsing.attributes import split_attributes
from authoring.parsing.cells import drop_cell_options, read_cell_options
from authoring.parsing.labels import FLOATS, Number, read_id
from authoring.parsing.prose import Prose, describe_image
from authoring.parsing.questions import ParsedQuestion, names_a_kind, read_question
from authoring.parsing.tree import Div, Leaf, Node
from authoring.parsing.widgets import read_widget
from courses.digest import digest_of
from courses.markup.html import to_plain_text, write_question_slot
from courses.markup.readable import to_readable_text

_LEAF_TYPES = {
    "blockquote": "quote",
    "bullet_list": "list",
    "code_block": "code",
    "dl": "list",
    "fence": "code",
    "hr": "rule",
    "html_block": "html",
    "math_block": "math",
    "ordered_list": "list",
}
# A div's class, the block's type and the title that it has by default.
_BOXES = {
    "pitfall": ("pitfall", "Pitfall"),
    "result": ("result", "Result"),
    "summary": ("summary", "Summary"),
    "deeper": ("details", "Go deeper"),
    "hint": ("details", "Hint"),
    "solution": ("details", "Solution"),
    "proof": ("div", "Proof"),
    "remark": ("div", "Remark"),
    **{
        f"callout-{style}": ("callout", style.title())
        for style in ("note", "tip", "important", "warning", "caution")
    },
}
_LONGEST_ID = 90


@dataclass
class Block:
    id: str
    type: str
    html: str
    details: dict[str, Any] = field(default_factory=dict)
    children: list["Block"] = field(default_factory=list)
    # For editors alone, so it isn't stored with the block.
    line: int = 0

    def walk(self) -> Iterator["Block"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def as_json(self) -> dict[str, Any]:
        children = {"blocks": [child.as_json() for child in self.children]} if self.children else {}
        return {"id": self.id, "type": self.type, "html": self.html, **self.details, **children}


class BlockBuilder:
    """Builds one lesson's blocks, and collects its questions on the way."""

    def __init__(self, prose: Prose, residual: str) -> None:
        self.questions: list[ParsedQuestion] = []
        self._prose = prose
        self._residual = residual
        self._taken: set[str] = set()
        self._repeats = Counter[str]()

    def build(self, nodes: Sequence[Node]) -> list[Block]:
        blocks: list[Block] = []
        for node in nodes:
            block = self._build_div(node) if isinstance(node, Div) else self._build_leaf(node)
            if block is None or not block.html:
                continue
            block.line = node.line
            is_output = block.details.get("language") == "output"
            if (
                is_output
                and blocks
                and blocks[-1].type == "code"
                and "output" not in blocks[-1].details
            ):
                blocks[-1].details["output"] = block.details["source"]
                blocks[-1].html += f"\n<pre><samp>{escape(block.details['source'])}</samp></pre>"
            else:
                blocks.append(block)
        return blocks

    def build_notes(self) -> list[Block]:
        """Return the notes that the lesson has cited so far."""
        notes = [
            Block(note.id, "footnote", html, line=note.line)
            for note, html in self._prose.render_notes()
        ]
        rule = (
            [Block(self._claim(None, "notes"), "rule", "<hr>", line=notes[0].line)] if notes else []
        )
        return rule + notes

    def _build_leaf(self, leaf: Leaf) -> Block:
        if leaf.type == "heading":
            return self._build_heading(leaf)
        if leaf.lone_image:
            return self._build_figure(leaf)
        (first, *rest), caption = leaf.tokens, leaf.caption
        block_type = (
            "html" if first.info.strip() == "{=html}" else _LEAF_TYPES.get(leaf.type, leaf.type)
        )
        number = self._prose.labels.numbers.get(leaf.line)
        details = {}
        if block_type == "code":
            options = read_cell_options(first.content) | dict(
                split_attributes(first.info)[1].values
            )
            names = ("fig-cap", "tbl-cap", "lst-cap", "filename")
            caption = " ".join(options[name] for name in names if name in options)
            first = first.copy(content=drop_cell_options(first.content))
            details = {"language": leaf.language, "source": first.content}
        elif block_type == "math":
            details = {"tex": first.content.strip()}
        html = self._prose.render([first, *rest], leaf.line)
        if caption or number:
            caption = _label(number, self._prose.render_text(caption, leaf.line))
            if block_type == "table":
                html = html.replace("<table>", f"<table><caption>{caption}</caption>", 1)
            else:
                html = f'<p class="caption">{caption}</p>\n{html}'
        block_id = self._claim(leaf, _name(block_type, [token.content for token in leaf.tokens]))
        return Block(block_id, block_type, html, details)

    def _build_heading(self, leaf: Leaf) -> Block:
        html = self._render_heading(leaf)
        text, tag = to_plain_text(html), leaf.tokens[0].tag
        details = {"level": int(tag[1]), "text": to_readable_text(html)}
        return Block(
            self._claim(leaf, _write_slug(text)), "heading", f"<{tag}>{html}</{tag}>", details
        )

    def _render_heading(self, leaf: Leaf) -> str:
        return self._prose.render_text(split_attributes(leaf.tokens[1].content)[0], leaf.line)

    def _build_figure(self, leaf: Leaf) -> Block:
        image = (leaf.tokens[1].children or [])[0]
        source = str(image.attrGet("src"))
        number = self._prose.labels.numbers.get(leaf.line)
        first, _ = self._prose.labels.first_figures.get(source, (image, None))
        words = image.children or (first.children if number else None)
        caption = self._prose.render_inline(words or (), leaf.line)
        own_alt = describe_image(image)
        # A new caption is no reason to lose the first showing's fuller description.
        alt = own_alt if own_alt != " ".join(image.content.split()) else describe_image(first)
        html = self._prose.render_image(image, leaf.line, alt)
        if caption or number:
            html += f"<figcaption>{_label(number, caption)}</figcaption>"
        details = {"number": number and number.value, "alt": alt, "caption_html": caption}
        block_id = self._claim(leaf, _name("figure", source))
        return Block(block_id, "figure", f"<figure>{html}</figure>", details)

    def _build_div(self, div: Div) -> Block | None:
        classes, values = div.attributes.classes, div.attributes.values
        if "question" in classes:
            return self._build_question(div)
        if "widget" in classes:
            return self._build_widget(div)
        if any(map(names_a_kind, div.children)):
            self._prose.log.error(
                div.line, "this div holds a question's settings, so it needs the class .question."
            )
        number = self._prose.labels.numbers.get(div.line)
        if number and number.prefix in FLOATS:
            return self._build_float(div, number)
        style = next((name for name in classes if name in _BOXES), None)
        block_type, default_title = _BOXES[style] if style else ("div", "")
        title, nodes, heading = "", div.children, None
        if written := values.get("title") or values.get("name"):
            title = self._prose.render_text(written, div.line)
        elif (
            (style or number)
            and nodes
            and isinstance(nodes[0], Leaf)
            and nodes[0].type == "heading"
        ):
            title, heading, nodes = self._render_heading(nodes[0]), nodes[0], nodes[1:]
        if number:
            title = f"{number} ({title})" if title else str(number)
        title = title or default_title
        children = self.build(nodes)
        if values.get("collapse") == "true":
            block_type = "details"
        inner = "\n".join(child.html for child in children)
        css = f' class="{style}"' if style else ""
        if block_type == "details":
            html = f"<details{css}><summary>{title or 'More'}</summary>\n{inner}\n</details>"
        else:
            above = f'<p class="title"><strong>{title}</strong></p>\n' if title else ""
            html = f"<div{css}>{above}{inner}</div>"
        owner = heading if heading and not div.attributes.id else div
        block_id = self._claim(owner, _name(block_type, [title, *(item.id for item in children)]))
        details = {"style": style and style.removeprefix("callout-"), "title_html": title}
        return Block(block_id, block_type, html, details, children)

    def _build_float(self, div: Div, number: Number) -> Block:
        """A div that is a figure or a table as a whole. Its last paragraph is the caption."""
        nodes, caption = div.children, ""
        last = nodes[-1] if len(nodes) > 1 else None
        if isinstance(last, Leaf) and last.type == "paragraph" and not last.lone_image:
            nodes = nodes[:-1]
        children = self.build(nodes)
        if isinstance(last, Leaf) and len(nodes) < len(div.children):
            caption = self._prose.render(last.tokens[1:2], last.line)
        inner = "\n".join(child.html for child in children)
        html = f"<figure>{inner}<figcaption>{_label(number, caption)}</figcaption></figure>"
        details = {"number": number.value, "alt": "", "caption_html": caption}
        return Block(self._claim(div, "figure"), "figure", html, details, children)

    def _build_widget(self, div: Div) -> Block:
        widget = read_widget(div, self._prose.log)
        block_id = self._claim(div, _name("widget", [widget.name, widget.settings]))
        asked = len(self.questions)
        with self._own_ids():
            html = "\n".join(block.html for block in self.build(widget.fallback))
        if len(self.questions) > asked:
            self._prose.log.error(div.line, "a question can't be inside a widget. Move it below.")
        return Block(block_id, "widget", html, {"name": widget.name, "settings": widget.settings})

    def _build_question(self, div: Div) -> Block | None:
        linker = self._prose.linker
        if linker.in_question:
            self._prose.log.error(div.line, "a question can't be inside another. Add a ::: above.")
            return None
        linker.in_question = True
        with self._own_ids():
            question = read_question(div, self._prose, self._render_apart, self._residual)
        linker.in_question = False
        if question is None:
            return None
        position = len(self.questions)
        self.questions.append(question)
        slot = write_question_slot(position)
        return Block(self._claim(div, question.key), "question", slot, {"position": position})

    def _render_apart(self, nodes: Sequence[Node]) -> str:
        with self._prose.own_notes():
            return self._prose.append_notes("\n".join(block.html for block in self.build(nodes)))

    @contextmanager
    def _own_ids(self) -> Iterator[None]:
        """Use a separate set of ids for pieces that are rendered as plain HTML, not as blocks."""
        outer = self._taken, self._repeats
        self._taken, self._repeats = set(), Counter()
        yield
        self._taken, self._repeats = outer

    def _claim(self, node: Node | None, fallback: str) -> str:
        """Return an unused id.

        An id that the author chose is reserved, even against earlier headings.
        """
        chosen, line = self._prose.labels.chosen, node.line if node else 0
        name = wanted = ((node and read_id(node)) or fallback)[:_LONGEST_ID]
        while name in self._taken or chosen.get(name, line) != line:
            self._repeats[wanted] += 1
            name = f"{wanted}-{self._repeats[wanted] + 1}"
        self._taken.add(name)
        return name


def _label(number: Number | None, caption: str) -> str:
    return f"<strong>{number}.</strong> {caption}" if number else caption


def _write_slug(heading: str) -> str:
    """Follow Pandoc, so that a Quarto lesson's links to its headings still hold."""
    words = re.sub(r"[^\w\s.-]", "", heading.lower()).split()
    return re.sub(r"^[\W\d_]+", "", "-".join(words)) or "section"


def _name(block_type: str, content: object) -> str:
    """Name a block by its own content, so that edits elsewhere leave its id alone."""
    return f"{block_type}-{digest_of(content)[:8]}"
