"""Reads one lesson's text."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from authoring.parsing.blocks import BlockBuilder
from authoring.parsing.cells import Cell, list_cells
from authoring.parsing.course import Code, CourseSettings, Named
from authoring.parsing.faults import FaultLog
from authoring.parsing.files import MAX_TEXT_BYTES, File, LessonFiles, Opener
from authoring.parsing.foreign_syntax import find_yaml_blocks
from authoring.parsing.front_matter import FRONT_MATTER, write_setting
from authoring.parsing.labels import number_labels
from authoring.parsing.links import Link, Linker
from authoring.parsing.prose import Prose
from authoring.parsing.questions import OwnQuestion, ParsedQuestion
from authoring.parsing.shaping import shape
from authoring.parsing.tree import build_tree
from authoring.parsing.yaml_text import Document, read_yaml
from courses.digest import digest_of
from courses.markup.maths import Typesetter
from quizzes.grading.fields import OneOrMore, Settings
from quizzes.grading.regression.settings import ResidualSign

MAX_QUESTIONS = 1000

_CONTROL_CHARACTER = re.compile(r"[\x01-\x08\x0b\x0c\x0e-\x1f]")


class Term(Settings):
    term: str
    definition: str = ""


class Source(Settings):
    title: str
    author: str = ""
    url: Annotated[str, Field(pattern=r"^(https?://\S+)?$")] = ""
    section: str = ""
    note: str = ""
    checked: str = ""


class FrontMatter(Named):
    status: Literal["draft", "in_review", "published", "retired"] = "draft"
    prerequisites: Annotated[tuple[Code, ...], OneOrMore] = ()
    residual: ResidualSign = "prediction-minus-target"
    summary: str = ""
    level: str = ""
    minutes: Annotated[int, Field(ge=0, le=10_000)] | None = None
    order: Annotated[int, Field(ge=-1_000_000, le=1_000_000)] | None = None
    objectives: Annotated[tuple[str, ...], OneOrMore] = ()
    terms: tuple[Term, ...] = ()
    sources: tuple[Source, ...] = ()

    @field_validator("terms", mode="before")
    @classmethod
    def _allow_short_terms(cls, value: object) -> object:
        if isinstance(value, dict):
            return [{"term": term, "definition": meaning} for term, meaning in value.items()]
        return _name_bare_items(value, "term")

    @field_validator("sources", mode="before")
    @classmethod
    def _allow_short_sources(cls, value: object) -> object:
        return _name_bare_items(value, "title")


@dataclass(frozen=True)
class ParsedLesson:
    # Its file within the course, and the same file as faults name it.
    path: str
    shown_path: str
    source: str
    course: CourseSettings
    front: FrontMatter
    front_lines: dict[str, int]
    rendered_front: dict[str, Any]
    blocks: list[dict[str, Any]]
    questions: list[ParsedQuestion]
    files: list[File]
    block_lines: dict[str, int]
    links: list[Link]
    cells: list[Cell]

    @property
    def code(self) -> str:
        return self.front.code

    @property
    def is_draft(self) -> bool:
        return self.front.status == "draft"

    @property
    def is_public(self) -> bool:
        return self.front.status in ("in_review", "published")

    @property
    def own_questions(self) -> list[OwnQuestion]:
        return [question for question in self.questions if isinstance(question, OwnQuestion)]

    @cached_property
    def covers(self) -> dict[str, list[list[str]]]:
        """For each question's `key`, the lesson code and `key` of each question that it covers."""
        return {
            question.key: [[item.lesson_code or self.code, item.key] for item in question.covers]
            for question in self.own_questions
            if question.covers
        }

    @cached_property
    def content(self) -> dict[str, Any]:
        """What a revision stores, by field."""
        titles = {item.code: item.title for item in self.course.outside}
        needs = list(dict.fromkeys(self.front.prerequisites))
        links = {(link.lesson_code, link.block) for link in self.links}
        return {
            "status": self.front.status,
            "source": self.source,
            "title": self.front.title,
            "order": self.front.order,
            "minutes": self.front.minutes,
            "front": self.rendered_front
            | {
                "needs": needs,
                "outside": [
                    {"code": code, "title": titles[code]} for code in needs if code in titles
                ],
                "links": sorted(link for link in links if link[0] != self.code),
            }
            # `covers` isn't in the question's revision, so that editing it changes no variant or
            # mark.
            | ({"covers": self.covers} if self.covers else {}),
            "blocks": self.blocks,
        }

    @cached_property
    def digest(self) -> str:
        """A hash that changes if the text does, or anything that learners get from it."""
        questions = [
            (item.kind.stored, item.prompt_html, item.hints_html, item.solution_html)
            for item in self.own_questions
        ]
        return digest_of([self.content, questions])

    def with_status(self, status: str) -> "ParsedLesson":
        front = self.front.model_copy(update={"status": status})
        return replace(self, front=front, source=write_setting(self.source, "status", status))

    def line_of(self, setting: str) -> int:
        return self.front_lines.get(setting, 1)


def parse_lesson(
    text: str, path: str, course: CourseSettings, opener: Opener, log: FaultLog
) -> ParsedLesson | None:
    """Return the lesson, or None if its front matter is unusable. Faults go to the log."""
    if len(text.encode()) > MAX_TEXT_BYTES:
        log.error(1, f"a lesson can be at most {MAX_TEXT_BYTES // 1024} KiB. Split it.")
        return None
    if "\0" in text:
        log.error(text.count("\n", 0, text.index("\0")) + 1, "this holds a null character.")
        return None
    head = FRONT_MATTER.match(text)
    if head and (control := _CONTROL_CHARACTER.search(text, head.end())):
        message = f"this holds the invisible control character U+{ord(control[0]):04X}. Remove it."
        log.warn(text.count("\n", 0, control.start()) + 1, message)
    if head is None:
        log.error(1, "a lesson starts with its `code:` and `title:` between two lines of ---.")
        return None
    document = read_yaml(head[2], head[1].count("\n") + 2, log)
    if document is not None:
        document.drop_unknown(FrontMatter)
    front = document.validate(FrontMatter) if document else None

    files = LessonFiles(path, opener)
    linker = Linker(front.code if front else "", files, read_code)
    prose = Prose(Typesetter(course.macros), files, linker, log)
    builder = BlockBuilder(prose, front.residual if front else "prediction-minus-target")
    # Blank lines stand in for the front matter, so that every token keeps its line in the file.
    body = "\n" * head[0].count("\n") + text[head.end() :]
    tokens = prose.parse(body)
    for line, message in find_yaml_blocks(body, tokens):
        log.warn(line, message)
    tree = shape(build_tree(tokens, log))
    prose.labels = number_labels(tree, log)
    prose.definitions.guard(tree)
    prose.terms = {item.term.lower(): item.definition for item in front.terms} if front else {}
    blocks = builder.build(tree)
    if len(builder.questions) > MAX_QUESTIONS:
        log.error(1, f"a lesson can have at most {MAX_QUESTIONS} questions. Split it.")
    if document is None or front is None:
        return None
    rendered_front = _render_front(front, document, prose)
    blocks += builder.build_notes()
    prose.definitions.warn_of_uncited()
    return ParsedLesson(
        path=path,
        shown_path=log.path,
        source=text,
        course=course,
        front=front,
        front_lines={key: document.line_of(key) for key in document.values},
        rendered_front=rendered_front,
        blocks=[block.as_json() for block in blocks],
        questions=builder.questions,
        files=list(files.used.values()),
        block_lines={item.id: item.line for block in blocks for item in block.walk()},
        links=linker.links,
        cells=list_cells(tokens),
    )


def read_code(text: str) -> str:
    """Return the code that a lesson's text gives itself, or nothing."""
    head = FRONT_MATTER.match(text)
    document = read_yaml(head[2], 1, FaultLog("")) if head else None
    code = document.values.get("code") if document else None
    return code if isinstance(code, str) else ""


def _render_front(front: FrontMatter, document: Document, prose: Prose) -> dict[str, Any]:
    def render(text: str, *path: str | int) -> str:
        return prose.render_text(text, document.line_of(*path))

    return {
        "summary": front.summary,
        "level": front.level,
        "residual": front.residual,
        "objectives": [render(text, "objectives", at) for at, text in enumerate(front.objectives)],
        "terms": [
            {"term": item.term, "html": render(item.definition, "terms", at)}
            for at, item in enumerate(front.terms)
        ],
        "sources": [source.model_dump() for source in front.sources],
    }


def _name_bare_items(value: object, name: str) -> object:
    if isinstance(value, list):
        return [{name: item} if isinstance(item, str) else item for item in value]
    return value
