"""Renders Markdown tokens as sanitised HTML with MathML."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from urllib.parse import unquote

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from authoring.parsing.attributes import attributes_of, split_attributes
from authoring.parsing.equations import resolve_references
from authoring.parsing.faults import FaultLog
from authoring.parsing.files import LessonFiles
from authoring.parsing.labels import Labels
from authoring.parsing.links import Linker, Unservable
from authoring.parsing.notes import Citations, Definitions, Note
from authoring.parsing.syntax import build_markdown
from common.digest import digest_of
from courses.markup.html import ALLOWED_TAGS, sanitise
from courses.markup.maths import TexError, Typesetter, split_definitions

_MARKDOWN = build_markdown()
_RAW_IMAGE = re.compile(r"""(<img\b[^>]*?\bsrc=)(["'])(.*?)\2""", re.IGNORECASE)
_TAG = re.compile(r"<([A-Za-z][\w-]*)")
_SPAN_TAGS = {"term": "dfn", "underline": "u", "mark": "mark"}
_LETTERED = re.compile(r"\(?(?:[a-z#]|[ivx]{1,4})[.)] |\(\d+\) |\(@\w*\) ")


class Prose:
    """One lesson's renderer. It logs what it can't render, and carries on."""

    def __init__(
        self, typesetter: Typesetter, files: LessonFiles, linker: Linker, log: FaultLog
    ) -> None:
        self.files = files
        self.linker = linker
        self.log = log
        self.labels = Labels()
        self.definitions = Definitions(log)
        # The definitions of key terms, by the term in lower case.
        self.terms: Mapping[str, str] = {}
        self._citations = self._lesson_citations = Citations()
        self._naming = False
        self._typesetter = typesetter
        self._references: dict[str, object] = {}

    def parse(self, text: str) -> list[Token]:
        return self.definitions.take_from(_MARKDOWN.parse(text, self._references))

    def render(self, tokens: Sequence[Token], line: int) -> str:
        prepared = []
        for token in tokens:
            line = token.map[0] + 1 if token.map else line
            prepared.append(self._prepare(token, line))
        return sanitise(RendererHTML().render(prepared, _MARKDOWN.options, {})).strip()

    def render_inline(self, children: Sequence[Token], line: int) -> str:
        return self.render([Token("inline", "", 0, children=list(children))], line)

    def render_text(self, text: str, line: int) -> str:
        """Render a setting's Markdown. A single paragraph loses its <p>, to fit in a label."""
        tokens = self.parse(text)
        for token in tokens:
            token.map = None
        if len(tokens) == 3 and tokens[0].type == "paragraph_open":
            return self.render(tokens[1:2], line)
        # A choice such as "1." or "> 0" is a few characters, not a list or a quotation.
        if "\n" not in text.strip() and not text.startswith(("$$", "<")):
            return self.render(_MARKDOWN.parseInline(text, self._references), line)
        return self.render(tokens, line)

    def render_image(self, token: Token, line: int, alt: str) -> str:
        source = str(token.attrGet("src"))
        if not alt:
            self.log.warn(line, f'{source[:80]} has no alt text. Add {{fig-alt="…"}} after it.')
        if _is_remote(source):
            self.log.warn(line, "a picture outside the course folder is shown as a link.")
            return sanitise(f'<a href="{escape(source)}">{escape(alt or source)}</a>')
        hover = str(token.attrGet("title") or "")
        title = f' title="{escape(hover)}"' if hover else ""
        return f'<img src="{self._link_image(source, line)}" alt="{escape(alt)}"{title}>'

    @contextmanager
    def own_notes(self) -> Iterator[None]:
        """Number the notes afresh, for text that is shown apart from its lesson."""
        outer, self._citations = self._citations, Citations()
        yield
        self._citations = outer

    def render_notes(self) -> Iterator[tuple[Note, str]]:
        # A note may cite another, which joins the list while it is being walked.
        for number, note in enumerate(self._citations.notes, start=1):
            html, mark = self.render(note.tokens, note.line), f"<sup>[{number}]</sup> "
            html = f"<p>{mark}{html[3:]}" if html.startswith("<p>") else mark + html
            yield note, f'<div class="footnote">{html}</div>'

    def append_notes(self, html: str) -> str:
        return "\n".join([html, *(note for _, note in self.render_notes())])

    def _prepare(self, token: Token, line: int) -> Token:
        """Return the token as one that the stock renderer knows."""
        match token.type:
            case "inline":
                self._warn_of_losses(token, line)
                return token.copy(children=self._prepare_inline(token.children or (), line))
            case "link_open":
                href = self._resolve(str(token.attrGet("href")), line)
                return token.copy(attrs={**token.attrs, "href": href} if href else {})
            case "span_open" | "span_close":
                return self._prepare_span(token, line)
            case "fence" if token.info.strip() != "{=html}":
                return token.copy(info=re.split(r"[\s,}]", token.info.lstrip("{.= "))[0])
            case "html_block" | "html_inline" | "fence":
                html = self._prepare_raw(token.content, line)
            case "reference":
                html = self._refer(token.content, line)
            case "note":
                html = self._cite(token, line)
            case "math" | "math_block":
                html = self._typeset(token, line)
            case "image":
                html = self.render_image(token, line, describe_image(token))
                if token.content and describe_image(token) != " ".join(token.content.split()):
                    html += f" <small>{self.render_inline(token.children or (), line)}</small>"
            case "div_start":
                # This one is within a list or a quotation, so it is no block of its own.
                title = split_attributes(token.info)[1].values.get("title")
                html = (
                    f"<div><strong>{self.render_text(title, line)}</strong>" if title else "<div>"
                )
            case "div_end":
                html = "</div>"
            case _:
                self._warn_of_losses(token, line)
                return token
        return Token("html_inline", "", 0, content=html)

    def _prepare_inline(self, children: Sequence[Token], first_line: int) -> list[Token]:
        prepared, line = list[Token](), first_line
        closers = {item.content.lower() for item in children if item.type == "html_inline"}
        for child in children:
            line = first_line + child.meta["line"] if "line" in child.meta else line
            if prepared and prepared[-1].type == "softbreak" and _LETTERED.match(child.content):
                # CommonMark has no lists of (a), (b), (c). Their items at least keep their lines.
                prepared[-1] = Token("hardbreak", "br", 0)
            if child.type == "html_inline" and _is_placeholder(child.content, closers):
                child = child.copy(type="text")
            prepared.append(self._prepare(child, line))
            line += child.content.count("\n") + child.type.endswith("break")
        return prepared

    def _prepare_span(self, token: Token, line: int) -> Token:
        attributes = attributes_of(token)
        tag = next((_SPAN_TAGS[name] for name in attributes.classes if name in _SPAN_TAGS), "span")
        if tag != "dfn" or token.type == "span_close":
            return token.copy(tag=tag)
        term = " ".join(attributes.values.get("term", token.meta["text"]).split())
        if term.lower() not in self.terms:
            self.log.warn(line, f"“{term}” isn't among the front matter's `terms`.")
        # A tooltip can't show markup.
        plain = re.sub(r"[$*`]", "", self.terms.get(term.lower(), ""))
        return token.copy(tag=tag, attrs={"title": plain} if plain else {})

    def _prepare_raw(self, html: str, line: int) -> str:
        if html.lstrip().startswith("<!--") and "-->" not in html:
            self.log.error(line, "this comment would hide all that follows. End it with -->.")
        tags = {tag.lower() for tag in _TAG.findall(html)} - ALLOWED_TAGS
        if tags and not html.startswith("<!--"):
            self.log.warn(line, f"HTML that isn't allowed is left out: <{min(tags)}>.")
        return _RAW_IMAGE.sub(lambda image: self._link_raw_image(image, line), html)

    def _link_raw_image(self, image: re.Match[str], line: int) -> str:
        if _is_remote(image[3]):
            self.log.warn(line, "a picture outside the course folder is shown as its alt text.")
            return image[0]
        return f'{image[1]}"{self._link_image(image[3], line)}"'

    def _warn_of_losses(self, token: Token, line: int) -> None:
        if token.meta.get("too_long"):
            self.log.warn(line, "this row has more cells than the table's head, and loses them.")
        elif _is_unclosed_formula(token):
            self.log.warn(line, "this $$ isn't closed before a blank line, so it is shown as text.")
        elif token.type == "text" and "{{<" in token.content:
            self.log.warn(line, "a {{< shortcode >}} isn't run, and is shown as you typed it.")

    def _resolve(self, href: str, line: int) -> str:
        try:
            return self.linker.resolve(href, line)
        except Unservable as error:
            self.log.warn(line, str(error))
        except ValueError as error:
            self.log.error(line, f"the link to {unquote(href)} is broken: {error}")
        return ""

    def _refer(self, label: str, line: int) -> str:
        if label not in self.labels.names:
            if label.startswith("fig-"):
                self.log.error(line, f"no numbered figure has the id #{label}.")
            else:
                self.log.warn(line, f"nothing here has the id #{label}, so @{label} stays as text.")
        # A heading's name may hold a reference to that very heading.
        if label not in self.labels.names or self._naming:
            return f"@{label}"
        self._naming = True
        name, self._naming = self.render_text(self.labels.names[label], line), False
        href = self._resolve(f"#{label}", line)
        return f'<a href="{href}">{name}</a>'

    def _cite(self, token: Token, line: int) -> str:
        if "label" in token.meta:
            note = self.definitions.find(token.meta["label"], line)
        else:
            tokens = _MARKDOWN.parseInline(token.content, self._references)
            tokens[0].map = None
            note = Note(f"fn-{digest_of(token.content)[:8]}", line, tokens)
        if note is None:
            return ""
        mark = f"[{self._citations.cite(note)}]"
        if self._citations is self._lesson_citations:
            mark = f'<a href="#{escape(note.id)}">{mark}</a>'
        return f"<sup>{mark}</sup>"

    def _typeset(self, token: Token, line: int) -> str:
        try:
            macros, tex = split_definitions(token.content)
            if macros:
                self._typesetter = self._typesetter.extend(macros)
                if not tex.strip():
                    return ""
            tex = resolve_references(tex, self.labels.equations)
            return self._typesetter.convert(tex, display=token.meta.get("display", True))
        except TexError as error:
            opening = " ".join(token.content.split())[:40]
            self.log.error(line, f"the formula {opening} is broken: {error}")
            return ""

    def _link_image(self, source: str, line: int) -> str:
        try:
            return self.files.link_image(unquote(source))
        except ValueError as error:
            self.log.error(line, str(error))
            return ""


def describe_image(token: Token) -> str:
    values = attributes_of(token).values
    return " ".join((values.get("fig-alt") or values.get("alt") or token.content).split())


def _is_remote(source: str) -> bool:
    return bool(re.match(r"data:|(?:[a-z][a-z0-9+.-]*:)?//", source, re.IGNORECASE))


def _is_unclosed_formula(token: Token) -> bool:
    is_text = bool(token.children and token.children[0].type == "text")
    return is_text and bool(re.match(r"\$\$\s*[^\s$]", token.content))


def _is_placeholder(html: str, neighbours: set[str]) -> bool:
    """List<int> and <your name> look like tags, and would vanish."""
    tag = _TAG.match(html)
    name = tag[1].lower() if tag else "p"
    return name not in ALLOWED_TAGS and "=" not in html and f"</{name}>" not in neighbours
