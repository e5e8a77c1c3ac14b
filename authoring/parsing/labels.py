"""Numbers figures, tables and the like before rendering, since `@fig-name` may come first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from markdown_it.token import Token

from authoring.parsing.attributes import attributes_of, split_attributes
from authoring.parsing.cells import read_cell_options
from authoring.parsing.faults import FaultLog
from authoring.parsing.tree import Div, Node
from courses.markup.tex.numbering import number_display
from courses.markup.tex.tokens import TexError

# As in Quarto, an id's prefix says what kind of thing it names.
FLOATS = {"fig": "Figure", "tbl": "Table", "lst": "Listing"}
STATEMENTS = {
    "thm": "Theorem",
    "lem": "Lemma",
    "cor": "Corollary",
    "prp": "Proposition",
    "cnj": "Conjecture",
    "def": "Definition",
    "exm": "Example",
    "exr": "Exercise",
    "sol": "Solution",
    "rem": "Remark",
    "alg": "Algorithm",
    "nte": "Note",
    "tip": "Tip",
    "wrn": "Warning",
    "imp": "Important",
    "cau": "Caution",
}
PREFIXES = {**FLOATS, **STATEMENTS, "eq": "Equation", "sec": "Section"}


@dataclass(frozen=True)
class Number:
    prefix: str
    value: int

    def __str__(self) -> str:
        return f"{PREFIXES[self.prefix]} {self.value}"


@dataclass
class Labels:
    # The Markdown that a reference reads as, by the id that it names.
    names: dict[str, str] = field(default_factory=dict)
    # By the line on which the numbered thing starts.
    numbers: dict[int, Number] = field(default_factory=dict)
    # What `\eqref` reads as, by label.
    equations: dict[str, str] = field(default_factory=dict)
    # The id of the block that holds each equation, by the equation's id. "" if no block holds it.
    blocks: dict[str, str] = field(default_factory=dict)
    # The ids that the author chose, each with the first line that uses it.
    chosen: dict[str, int] = field(default_factory=dict)
    # A figure that is shown again keeps the number, caption and alt text of its first showing.
    first_figures: dict[str, tuple[Token, Number]] = field(default_factory=dict)


def read_id(node: Node) -> str:
    """Return the id that the author gave a piece, if any."""
    if isinstance(node, Div):
        return node.attributes.id or node.attributes.values.get("from", "").partition("#")[2]
    first = node.tokens[0]
    if image := node.lone_image:
        return attributes_of(image).id
    if node.type == "heading":
        return split_attributes(node.tokens[1].content)[1].id
    if node.type == "fence":
        label = read_cell_options(first.content).get("label", "")
        return split_attributes(first.info)[1].id or label
    spans = (attributes_of(item).id for token in node.tokens for item in token.children or ())
    displays = (token.meta.get("id", "") for _, token in _list_displays(node.tokens, node.line))
    return node.id or next(filter(None, (*spans, *displays)), "")


def number_labels(tree: Sequence[Node], log: FaultLog) -> Labels:
    labels, counts = Labels(), Counter[str]()

    def visit(node: Node, within: Number | None) -> None:
        name, prefix = read_id(node), _find_prefix(node)
        image = None if isinstance(node, Div) else node.lone_image
        source = str(image.attrGet("src")) if image else ""
        number = labels.first_figures[source][1] if source in labels.first_figures else None
        if name and labels.chosen.setdefault(name, node.line) != node.line and not number:
            log.warn(node.line, f"line {labels.chosen[name]} has the id #{name} too. Rename one.")
        if within and within.prefix == prefix:
            # It is one panel of a larger figure.
            labels.names.setdefault(name, str(within))
        elif prefix and not number:
            counts[prefix] += 1
            number = Number(prefix, counts[prefix])
        if number:
            labels.numbers[node.line] = number
            labels.names.setdefault(name, str(number))
            if image:
                labels.first_figures.setdefault(source, (image, number))
        elif not isinstance(node, Div) and node.type == "heading":
            labels.names.setdefault(name, split_attributes(node.tokens[1].content)[0])
        # Figures and tables in a question aren't numbered, since Review shows it without its
        # lesson.
        if isinstance(node, Div) and "question" not in node.attributes.classes:
            for child in node.children:
                visit(child, number if prefix in FLOATS else within)

    for node in tree:
        visit(node, None)
    _number_equations(tree, count(1), labels, log)
    return labels


def _number_equations(
    nodes: Sequence[Node], numbers: Iterator[int], labels: Labels, log: FaultLog
) -> None:
    """Leave each display's TeX, with its numbers written in, as `numbered` in its token's meta."""
    for node in nodes:
        if isinstance(node, Div):
            # Review shows a question without its lesson, so it numbers its own equations.
            is_question = "question" in node.attributes.classes
            _number_equations(node.children, count(1) if is_question else numbers, labels, log)
            continue
        block = read_id(node)
        for line, token in _list_displays(node.tokens, node.line):
            name = token.meta.get("id", "")
            try:
                display = number_display(token.content, numbers, has_id=name.startswith("eq-"))
            except TexError:
                # Typesetting it will report the fault.
                continue
            token.meta["numbered"] = display.tex
            named = display.labels
            if name and display.tags and name not in dict(named):
                named = [*named, (name, display.tags[0])]
            for label, tag in named:
                if label in labels.equations:
                    log.warn(line, f"an earlier equation has the label {label} too. Rename one.")
                labels.equations.setdefault(label, tag)
                labels.names.setdefault(label, f"Equation {tag}")
                labels.blocks.setdefault(label, block if labels.chosen.get(block) else "")


def _list_displays(tokens: Sequence[Token], line: int) -> Iterator[tuple[int, Token]]:
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        if token.type in ("math", "math_block") and token.meta.get("display", True):
            yield line + token.meta.get("line", 0), token
        yield from _list_displays(token.children or (), line)


def _find_prefix(node: Node) -> str:
    """Return the kind of thing that a piece is numbered as, or nothing."""
    prefix, hyphen, _ = read_id(node).partition("-")
    prefix = prefix if hyphen else ""
    if isinstance(node, Div):
        is_box = not {"question", "widget"} & set(node.attributes.classes)
        return prefix if is_box and prefix in FLOATS | STATEMENTS else ""
    if image := node.lone_image:
        return "fig" if image.children or prefix == "fig" else ""
    return prefix if node.type in ("fence", "table") and prefix in FLOATS else ""
