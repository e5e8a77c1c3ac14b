"""Reduces a bank's HTML to what a lesson can show, and notes whatever that loses."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from authoring.banks.bank import Text, shorten
from authoring.banks.html_tree import FORMULA, Element, Node, parse_text
from authoring.banks.pictures import Pictures
from authoring.parsing.formula_syntax import INLINE_DOLLARS
from courses.markup.maths import Typesetter
from courses.markup.tex.tokens import TexError

_SYNONYMS = {
    "b": "strong",
    "i": "em",
    "strike": "s",
    "tt": "code",
    **dict.fromkeys(("article", "aside", "center", "figcaption", "figure", "footer"), "div"),
    **dict.fromkeys(("header", "hgroup", "nav", "section"), "div"),
}
_UNWRAPPED = {"area", "col", "colgroup", "font", "map", "span", "wbr"}
_ROWS_ONLY = {"table", "tbody", "tfoot", "thead", "tr"}
_STYLE_TAGS = {
    r"font-weight:(?:bold|[6-9]00)": "strong",
    r"font-style:italic": "em",
    r"text-decoration[\w-]*:underline": "u",
    r"text-decoration[\w-]*:line-through": "s",
    r"vertical-align:super": "sup",
    r"vertical-align:sub": "sub",
}
_COLOUR = re.compile(r"(?:^|;)(?:background-)?color:(?!inherit|initial|black|#000|transparent)")
_DOLLAR_TEX = re.compile(r"\$(?=\S)[^$\n]*[\\^_][^$\n]*(?<=\S)\$|\$[a-zA-Z]\$")


class Tidier:
    """Tidies one question's texts. A formula becomes an element with the tag "tex"."""

    def __init__(self, pictures: Pictures, typesetter: Typesetter) -> None:
        self.notes: list[str] = []
        self.used_pictures: set[str] = set()
        self._pictures = pictures
        self._typesetter = typesetter
        self._text = Text()

    def tidy(self, text: Text) -> list[Node]:
        self._text = text
        nodes, embedded = parse_text(text)
        self.notes += [f"an embedded <{tag}> is dropped." for tag in sorted(embedded)]
        return self._tidy_all(nodes, is_code=False)

    def _tidy_all(self, nodes: Sequence[Node], *, is_code: bool) -> list[Node]:
        flat = [item for node in nodes for item in self._unwrap(node)]
        tidied: list[Node] = []
        # An editor may have put line breaks inside a formula, so they are searched together.
        for is_text, run in groupby(flat, lambda node: isinstance(node, str) or node.tag == "br"):
            if is_text:
                text = "".join(node if isinstance(node, str) else "\r" for node in run)
                tidied += _break_lines(text) if is_code else self._find_formulas(text)
            else:
                tidied += [self._tidy(node, is_code) for node in run if isinstance(node, Element)]
        return tidied

    def _unwrap(self, node: Node) -> Iterator[Node]:
        """Yield what stands in a node's place: itself, its content, or nothing."""
        if isinstance(node, str):
            yield node
            return
        style = "".join(node.attributes.pop("style", "").lower().split())
        if "hidden" in node.attributes or re.search("display:none|visibility:hidden", style):
            self.notes.append("hidden text is dropped.")
            return
        if node.attributes.pop("color", "") or _COLOUR.search(style):
            self.notes.append("its colours are dropped.")
        if node.attributes.pop("type", "1") != "1" or re.search("-(?:alpha|latin|roman)", style):
            self.notes.append("a list with letters or Roman numerals is numbered 1, 2, 3.")
        if node.tag == "mfenced":
            self.notes.append("the brackets of a MathML <mfenced> are dropped. Write it as TeX.")
        if node.tag in ("span", "font", "p", "td"):
            for pattern, tag in _STYLE_TAGS.items():
                if re.search(pattern, style):
                    node.children = [Element(tag, {}, node.children)]
        if node.tag in _ROWS_ONLY:
            node.children = [child for child in node.children if isinstance(child, Element)]
        if node.tag == "caption" and not node.children:
            return
        if node.tag == "img":
            yield self._place_picture(node)
        elif node.tag in _UNWRAPPED or (node.tag == "a" and not self._keeps_link(node)):
            for child in node.children:
                yield from self._unwrap(child)
        else:
            yield node

    def _tidy(self, element: Element, is_code: bool) -> Element:
        tag = _SYNONYMS.get(element.tag, element.tag)
        is_code = is_code or tag in ("code", "pre", "math")
        return Element(tag, element.attributes, self._tidy_all(element.children, is_code=is_code))

    def _keeps_link(self, link: Element) -> bool:
        address = link.attributes.get("href", "").strip()
        if re.match("https?://|mailto:", address, re.IGNORECASE):
            return True
        if address:
            shown = shorten(address.removeprefix("@@PLUGINFILE@@/"))
            self.notes.append(f"the link to {shown} is dropped, and its text is kept.")
        return False

    def _place_picture(self, image: Element) -> Node:
        source = image.attributes.get("src", "").strip()
        alt = " ".join(image.attributes.get("alt", "").split())
        if re.match("(?:https?:)?//", source, re.IGNORECASE):
            self.notes.append(f"the picture at {shorten(source)} is on another site, so is a link.")
            address = f"https:{source}" if source.startswith("//") else source
            return Element("a", {"href": address}, [alt or "picture"])
        try:
            path = self._pictures.add(source, self._text.files)
        except ValueError as error:
            self.notes.append(f"{error}. The text says that it is missing.")
            return f"[missing picture{f': {alt}' if alt else ''}]"
        self.used_pictures.add(path)
        if not alt:
            self.notes.append(f"the picture {path} has no alt text. Add some.")
        sizes = {
            name: size
            for name in ("width", "height")
            if re.fullmatch(r"\d{1,4}%?", size := image.attributes.get(name, ""))
        }
        return Element("img", {"src": path, "alt": alt, **sizes})

    def _find_formulas(self, text: str) -> Iterator[Node]:
        at = 0
        for found in FORMULA.finditer(text):
            if formula := self._read_formula(found):
                yield from self._read_prose(text[at : found.start()])
                yield formula
                at = found.end()
        yield from self._read_prose(text[at:])

    def _read_prose(self, text: str) -> Iterator[Node]:
        if found := _DOLLAR_TEX.search(text):
            self.notes.append(
                f"{shorten(found[0])} stays text, since single dollars aren't maths in Moodle. "
                "If it is a formula, remove the backslashes that were added to it."
            )
        return _break_lines(text)

    def _read_formula(self, found: re.Match[str]) -> Element | None:
        inline = found["inline"] or found["filter"]
        written = inline or found["dollars"] or found["brackets"] or found["whole"]
        # The formula goes on one line, where a comment would swallow the rest of it.
        tex = " ".join(re.sub(r"(?<!\\)%[^\n\r]*(?=[\n\r])", "", written).split())
        if not tex:
            return None
        if re.search(r"(?<!\\)(?:\\\\)*\\$", tex):
            tex += " {}"
        try:
            self._typesetter.convert(tex, display=not inline)
            if "`" in tex or "$$" in tex or not re.fullmatch(INLINE_DOLLARS, f"${tex}$"):
                raise TexError(r"a formula can't hold `, or $ outside \text.")
        except TexError as error:
            self.notes.append(f"the formula {shorten(tex)} is shown as it was typed: {error}")
            return None
        return Element("tex", {} if inline else {"display": "block"}, [tex])


def _break_lines(text: str) -> Iterator[Node]:
    for at, line in enumerate(text.split("\r")):
        if at:
            yield Element("br")
        if line:
            yield line
