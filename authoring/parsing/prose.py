"""Renders Markdown tokens as sanitised HTML with MathML."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from itertools import groupby
from urllib.parse import unquote

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from authoring.parsing.attributes import attributes_of, split_attributes
from authoring.parsing.faults import FaultLog
from authoring.parsing.files import LessonFiles
from authoring.parsing.foreign_syntax import describe_foreign_fence, find_foreign_lines
from authoring.parsing.labels import Labels
from authoring.parsing.links import Linker, Unservable
from authoring.parsing.notes import Citations, Definitions, Note
from authoring.parsing.raw_html import RawHtml, is_placeholder, is_remote
from authoring.parsing.syntax import build_markdown
from courses.digest import digest_of
from courses.markup.html import sanitise
from courses.markup.maths import Typesetter
from courses.markup.tex.numbering import resolve_references
from courses.markup.tex.tokens import TexError, loses_percent_sign
from quizzes.grading.steps.filling import PLACEHOLDER
from quizzes.grading.templates import prepare_formula, uses_names, write_formula_template

_MARKDOWN = build_markdown()
_OTHER_FORMAT = re.compile(r"\{=(?!html\})\w+\}")
_OPEN_DISPLAY = re.compile(r"^\$\$(?!\$)|(?<!\$)\$\$(?: ?$|[^$]*[=^_])")
_SPAN_TAGS = {"term": "dfn", "underline": "u", "mark": "mark"}
_LETTERED = re.compile(
    r"\(?(?:[a-z#]|[ivx]{1,4})[.)] |\(?[A-Z]\) |[A-Z]\.  |[-*] |\(\d+\) |\(@\w*\) "
)


@dataclass(frozen=True)
class Passage:
    """A run of text, or a formula, within a question."""

    line: int
    text: str
    is_tex: bool = False
    display: bool = False
    is_code: bool = False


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
        self._naming = self._display_is_open = False
        self._typesetter = typesetter
        self._names: Collection[str] = ()
        self._passages: list[Passage] | None = None
        self._raw_html = RawHtml(files, linker, log)
        self._references: dict[str, object] = {}

    def parse(self, text: str) -> list[Token]:
        return self.definitions.take_from(_MARKDOWN.parse(text, self._references))

    def render(self, tokens: Sequence[Token], line: int) -> str:
        return sanitise(self._render_unsafely(tokens, line)).strip()

    def render_inline(self, children: Sequence[Token], line: int) -> str:
        return self.render([Token("inline", "", 0, children=list(children))], line)

    def render_text(self, text: str, line: int) -> str:
        """Render a setting's Markdown. A single paragraph loses its <p>, to fit in a label."""
        tokens = self.parse(text)
        for token in tokens:
            for item in (token, *(token.children or ())):
                item.map = None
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
        if is_remote(source):
            self.log.warn(line, "a picture outside the course folder is shown as a link.")
            return sanitise(f'<a href="{escape(source)}">{escape(alt or source)}</a>')
        hover = str(token.attrGet("title") or "")
        title = f' title="{escape(hover)}"' if hover else ""
        return f'<img src="{self._raw_html.link_image(source, line)}" alt="{escape(alt)}"{title}>'

    @contextmanager
    def own_notes(self) -> Iterator[None]:
        """Number the notes afresh, for text that is shown apart from its lesson."""
        outer, self._citations = self._citations, Citations()
        yield
        self._citations = outer

    @contextmanager
    def with_names(self, names: Collection[str], passages: list[Passage]) -> Iterator[None]:
        """Leave formulas that use a question's names to be typeset later, and note each passage."""
        outer = self._names, self._passages
        self._names, self._passages = names, passages
        yield
        self._names, self._passages = outer

    def render_notes(self) -> Iterator[tuple[Note, str]]:
        # A note may cite another, which joins the list while it is being walked.
        for number, note in enumerate(self._citations.notes, start=1):
            html, sign = self.render(note.tokens, note.line), f"<sup>[{number}]</sup> "
            html = f"<p>{sign}{html[3:]}" if html.startswith("<p>") else sign + html
            yield note, f'<div class="footnote">{html}</div>'

    def append_notes(self, html: str) -> str:
        return "\n".join([html, *(note for _, note in self.render_notes())])

    def _render_unsafely(self, tokens: Sequence[Token], line: int) -> str:
        prepared: list[Token] = []
        for token in tokens:
            line = token.map[0] + 1 if token.map else line
            if prepared and prepared[-1].type == "paragraph_open":
                self._warn_of_open_display(token, line)
            prepared.append(self._prepare(token, line))
        return str(RendererHTML().render(prepared, _MARKDOWN.options, {}))

    def _prepare(self, token: Token, line: int) -> Token:
        """Return the token as one that the stock renderer knows."""
        if self._passages is not None and token.type in ("text", "code_inline", "fence", "raw"):
            self._passages.append(Passage(line, token.content, is_code=token.type != "text"))
        match token.type:
            case "inline":
                self._warn_of_losses(token, line)
                return token.copy(children=self._prepare_inline(token.children or (), line))
            case "link_open":
                href = self._resolve(str(token.attrGet("href")), line)
                return token.copy(attrs={**token.attrs, "href": href} if href else {})
            case "span_open" | "span_close":
                return self._prepare_span(token, line)
            case "foreign":
                self.log.warn(line, token.info)
                return token.copy(type="text")
            case "fence" | "other_format" if _OTHER_FORMAT.fullmatch(token.info.strip()):
                self.log.warn(line, f"what is written for {token.info.strip()} is left out.")
                html = ""
            case "fence" if token.info.strip() != "{=html}":
                if warning := describe_foreign_fence(token.info):
                    self.log.warn(line, warning)
                return token.copy(info=re.split(r"[\s,}]", token.info.lstrip("{.= "))[0])
            case "html_block" | "fence":
                html = self._render_html(token, line)
            case "html_inline" | "raw":
                html = self._raw_html.prepare(token.content, line)
            case "reference":
                html = self._refer(token.content, token.meta["prefix"], line)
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
            if child.type == "html_inline" and is_placeholder(child.content, closers):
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

    def _render_html(self, block: Token, line: int) -> str:
        pieces = []
        for is_raw, run in groupby(block.children or (), lambda token: token.type == "raw"):
            with self.log.lenient(not is_raw):
                pieces.append(self._render_unsafely(list(run), line))
        return "".join(pieces)

    def _warn_of_losses(self, token: Token, line: int) -> None:
        if token.meta.get("too_long"):
            self.log.warn(line, "this row has more cells than the table's head, and loses them.")
        if token.type == "inline":
            for above, message in find_foreign_lines(token.content):
                self.log.warn(line + above, message)

    def _warn_of_open_display(self, paragraph: Token, line: int) -> None:
        """Warn of a $$ that is never closed, except in text such as “costs $$ at most”."""
        for child in paragraph.children or ():
            is_open = child.type == "text" and _OPEN_DISPLAY.search(child.content)
            if is_open and r"\$" not in paragraph.content:
                # The $$ that was meant to close it needs no warning of its own.
                if not (self._display_is_open and child.content.endswith("$$")):
                    message = "this $$ isn't closed before a blank line, so it is shown as text."
                    self.log.warn(line, message)
                self._display_is_open = not self._display_is_open
            line += child.content.count("\n") + child.type.endswith("break")

    def _resolve(self, href: str, line: int) -> str:
        try:
            return self.linker.resolve(href, line)
        except Unservable as error:
            self.log.warn(line, str(error))
        except ValueError as error:
            self.log.error(line, f"the link to {unquote(href)} is broken: {error}")
        return ""

    def _refer(self, label: str, prefix: str | None, line: int) -> str:
        """With a prefix, the reference reads as that and the number: Fig. 2, or just 2."""
        if label not in self.labels.names:
            if label.startswith("fig-"):
                self.log.error(line, f"no numbered figure has the id #{label}.")
            else:
                self.log.warn(line, f"nothing here has the id #{label}, so @{label} stays as text.")
        # A heading's name may hold a reference to that very heading.
        if label not in self.labels.names or self._naming:
            return f"@{label}"
        self._naming = True
        name = self.labels.names[label]
        if prefix is not None and not label.startswith("sec-"):
            name = prefix + name.partition(" ")[2]
        name, self._naming = self.render_text(name, line), False
        block = self.labels.blocks.get(label, label)
        href = self._resolve(f"#{block}", line) if block else ""
        return f'<a href="{href}">{name}</a>' if href else name

    def _cite(self, token: Token, line: int) -> str:
        if "label" in token.meta:
            note = self.definitions.find(token.meta["label"], line)
        else:
            tokens = _MARKDOWN.parseInline(token.content, self._references)
            tokens[0].map = None
            note = Note(f"fn-{digest_of(token.content)[:8]}", line, tokens)
        if note is None:
            return ""
        sign = f"[{self._citations.cite(note)}]"
        if self._citations is self._lesson_citations:
            sign = f'<a href="#{escape(note.id)}">{sign}</a>'
        return f"<sup>{sign}</sup>"

    def _typeset(self, token: Token, line: int) -> str:
        opening = " ".join(token.content.split())[:40]
        if loses_percent_sign(
            PLACEHOLDER.sub("0", token.content) if self._names else token.content
        ):
            self.log.warn(
                line, rf"in {opening}, % hides the rest of its line. Write \% for percent."
            )
        try:
            self._typesetter, tex = self._typesetter.define(
                token.meta.get("numbered", token.content)
            )
            if token.content.strip() and not tex.strip():
                return ""
            tex = resolve_references(tex, self.labels.equations)
            display = token.meta.get("display", True)
            if is_template := uses_names(tex, self._names):
                tex = prepare_formula(tex, self._names, self._typesetter)
            if self._passages is not None:
                self._passages.append(Passage(line, tex, is_tex=True, display=display))
            if is_template:
                return write_formula_template(tex, display=display)
            return self._typesetter.convert(tex, display=display)
        except TexError as error:
            with self.log.lenient(token.meta.get("is_bare", False)):
                self.log.error(line, f"the formula {opening} is broken: {error}")
            return f"<code>{escape(token.content)}</code>"


def describe_image(token: Token) -> str:
    values = attributes_of(token).values
    return " ".join((values.get("fig-alt") or values.get("alt") or token.content).split())
