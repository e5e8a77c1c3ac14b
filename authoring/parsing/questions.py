"""Reads a question div: its prompt, settings, hints and solution."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from authoring.parsing.expectations import check_expectations
from authoring.parsing.first_numbers import list_declared, read_with_first_numbers
from authoring.parsing.gaps import check_gaps
from authoring.parsing.placeholders import Origin, check_names
from authoring.parsing.prose import Passage, Prose
from authoring.parsing.tree import Div, Leaf, Node
from authoring.parsing.yaml_text import Document, read_yaml
from quizzes.grading.fields import Source
from quizzes.grading.kinds.base import NOT_FOR_AUTHORS, Kind
from quizzes.grading.kinds.registry import KINDS

KEY = re.compile(r"\w[\w.-]{0,79}")
MAX_COVERED = 20
_HIDDEN = ("hint", "solution")
_LOOKS_HIDDEN = (*_HIDDEN, "answer")


@dataclass(frozen=True)
class Covered:
    """An entry of `covers`. With no lesson code, it is a question of the same course."""

    line: int
    lesson_code: str
    key: str


@dataclass(frozen=True)
class OwnQuestion:
    line: int
    key: str
    kind_name: str
    kind: Kind
    prompt_html: str
    hints_html: tuple[str, ...]
    solution_html: str
    origin: Origin = field(default_factory=Origin)
    covers: tuple[Covered, ...] = ()


@dataclass(frozen=True)
class BorrowedQuestion:
    line: int
    lesson_code: str
    key: str


ParsedQuestion = OwnQuestion | BorrowedQuestion


def read_question(
    div: Div, prose: Prose, render: Callable[[Sequence[Node]], str], residual: str
) -> ParsedQuestion | None:
    log = prose.log
    if "from" in div.attributes.values:
        code, _, key = div.attributes.values["from"].partition("#")
        if div.children or not code or not key:
            log.error(div.line, 'a reused question is an empty div with from="LESSON#key".')
            return None
        return BorrowedQuestion(div.line, code, key)
    if not KEY.fullmatch(div.attributes.id):
        log.error(div.line, "a question needs a key, as in `::: {.question #three-points}`.")
        return None

    prompt: list[Node] = []
    hidden: list[Div] = []
    settings = []
    for child in div.children:
        if isinstance(child, Div) and not set(_HIDDEN).isdisjoint(child.attributes.classes):
            hidden.append(child)
        elif _holds_settings(child):
            settings.append(child)
        else:
            prompt.append(child)
    for line, message in _find_leaks(prompt):
        log.error(line, message)
    if len(settings) != 1:
        log.error(div.line, "a question needs exactly one ```yaml block with its `kind:`.")
        return None
    assert isinstance(settings[0], Leaf)
    text = settings[0].tokens[0].content
    document = read_yaml(text, settings[0].line + 1, log)
    name = _take_kind_name(document) if document else None
    if document is None or name is None:
        return None

    covers = _take_covers(document, KINDS[name])
    names = list_declared(KINDS[name], document.values)
    hints, solutions = list[str](), list[str]()
    in_prompt, elsewhere = list[Passage](), list[Passage]()
    with prose.with_names(names, elsewhere):
        for child in hidden:
            texts = hints if "hint" in child.attributes.classes else solutions
            texts.append(render(child.children))
        kind = _read_settings(KINDS[name], document, text, prose, residual)
    if kind is None:
        return None
    with prose.with_names(names, in_prompt):
        prompt_html, solution_html = render(prompt), "\n".join(solutions)
    if kind.needs_solution and not solution_html:
        log.error(div.line, f"a {name} question needs a `::: {{.solution}}` to check against.")
    check_gaps(kind.gap_names, prompt, prompt_html, log)
    origin = check_names(kind, in_prompt, elsewhere, document)
    texts_html = prompt_html, tuple(hints), solution_html
    return OwnQuestion(div.line, div.attributes.id, name, kind, *texts_html, origin, covers)


def _holds_settings(node: Node) -> bool:
    return (
        isinstance(node, Leaf)
        and node.language in ("yaml", "yml")
        and bool(re.search(r"\bkind['\"]?\s*:", node.tokens[0].content))
    )


def names_a_kind(node: Node) -> bool:
    """Say whether a node is a question's settings, and not just any YAML that has a `kind`."""
    pattern = rf"^kind:\s*(?:{'|'.join(KINDS)})\s*$"
    return (
        isinstance(node, Leaf)
        and _holds_settings(node)
        and bool(re.search(pattern, node.tokens[0].content, re.MULTILINE))
    )


def _find_leaks(prompt: Sequence[Node]) -> Iterator[tuple[int, str]]:
    """Yield whatever in a prompt looks as if it was meant to be hidden."""
    for node in prompt:
        if isinstance(node, Div):
            for name in node.attributes.classes:
                if get_close_matches(name.lower(), _LOOKS_HIDDEN, cutoff=0.75):
                    yield (
                        node.line,
                        f"this .{name} would be shown with the prompt. Only a .hint or a "
                        ".solution directly inside the question is hidden.",
                    )
            yield from _find_leaks(node.children)


def _take_kind_name(document: Document) -> str | None:
    name = document.values.pop("kind", None)
    if isinstance(name, str) and name in KINDS:
        return name
    document.log.error(document.line_of("kind"), f"`kind` is one of {', '.join(KINDS)}.")
    return None


def _take_covers(document: Document, model: type[Kind]) -> tuple[Covered, ...]:
    value, log = document.values.pop("covers", None) or [], document.log
    entries = value if isinstance(value, list) else [value]
    if len(entries) > MAX_COVERED:
        log.error(document.line_of("covers"), f"`covers`: name at most {MAX_COVERED} questions.")
        return ()
    if entries and not model.makes_card:
        message = "`covers` is ignored, because this kind of question never comes back in Review."
        log.warn(document.line_of("covers"), message)
        return ()
    covered = {}
    for at, entry in enumerate(entries):
        line = document.line_of("covers", at)
        code, _, key = entry.rpartition("#") if isinstance(entry, str) else ("", "", "")
        if KEY.fullmatch(key):
            covered[code, key] = Covered(line, code, key)
        else:
            log.error(line, "`covers` lists questions, as in `covers: [ML01.4.1#residual]`.")
    return tuple(covered.values())


def _read_settings(
    model: type[Kind], document: Document, text: str, prose: Prose, residual: str
) -> Kind | None:
    # The sign convention for residuals is stored with the question, since Review shows it without
    # its lesson.
    if "residual" in model.model_fields:
        document.values.setdefault("residual", residual)

    def render(markdown: str) -> str:
        above = text.count("\n", 0, max(text.find(markdown[:30]), 0))
        with prose.own_notes():
            return prose.append_notes(prose.render_text(markdown, document.first_line + above))

    for name in document.values.keys() & NOT_FOR_AUTHORS:
        document.log.error(document.line_of(name), f"`{name}`: there is no such setting.")
        del document.values[name]
    # A fault in the settings as a whole is nearly always in the data.
    document.lines[()] = document.line_of("data")
    expected = document.values.pop("expect", None)
    kind = read_with_first_numbers(model, document, Source(render, prose.files.read_text))
    if kind is not None and expected is not None:
        check_expectations(kind.pose() if kind.plan.names else kind, expected, document)
    return kind
