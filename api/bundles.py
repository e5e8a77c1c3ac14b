"""A whole course in one response, for reading offline."""

import hashlib
import threading
import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile

from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response
from drf_spectacular.utils import extend_schema
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request

from api.base import OpenView, Serializer
from api.bundled_files import BundledFileSerializer, find_addresses, write_files
from api.courses import CourseSerializer
from api.lessons import LessonSerializer, Page
from api.questions import HelpSerializer, QuestionSerializer
from courses.catalogue import LessonLink, list_entries_outside
from courses.content_version import cached_until_content_changes
from courses.graph import natural_key
from courses.outlines import Outline, find_course_outside, outline_courses
from courses.visibility import list_hidden_courses
from quizzes.lessons import assemble_bodies, list_related_courses
from review.progress.locks import list_closed

_LESSONS_AT_ONCE = 20
_MOST_BYTES_IN_MEMORY = 2**20
_COURSES_KEPT = 8


class BundledQuestionSerializer(QuestionSerializer, HelpSerializer):
    pass


class BundledLessonSerializer(LessonSerializer):
    questions = BundledQuestionSerializer(many=True, source="body.questions")


class BundleSerializer(Serializer):
    course = CourseSerializer()
    lessons = BundledLessonSerializer(many=True, help_text="Less any behind a binding lock.")
    files = BundledFileSerializer(many=True, help_text="Those lessons' figures and downloads.")


class BundleView(OpenView):
    @extend_schema(responses={200: BundleSerializer, 304: None})
    def get(self, request: Request, code: str) -> HttpResponseBase:
        """A course with its lessons and hints. Send its ETag as If-None-Match to spot changes."""
        hidden = list_hidden_courses(self.learner)
        bundle = _build_bundle(code, hidden and hidden & list_related_courses(code))
        closed = list_closed(self.learner)
        spans = [span for lesson, span in bundle.lessons.items() if lesson not in closed]
        digests = b"".join(span.digest for span in (bundle.head, *spans))
        etag = f'"{hashlib.sha256(digests).hexdigest()[:32]}"'
        response = get_conditional_response(request, etag) or _respond(bundle, spans)
        response["Cache-Control"] = "private, no-cache"
        response["ETag"] = etag
        return response


@dataclass(frozen=True)
class _Span:
    start: int
    size: int
    digest: bytes
    addresses: frozenset[str]


class _Bundle:
    """A course's JSON in a temporary file, with each lesson's offsets for leaving it out."""

    def __init__(self, outline: Outline, hidden: frozenset[str]) -> None:
        self._file = SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        course = JSONRenderer().render(CourseSerializer(outline).data)
        self.head = self._append(b'{"course":%b,"lessons":[' % course)
        writer = BundledLessonSerializer()
        self.lessons = {
            page.lesson.code: self._append(JSONRenderer().render(writer.to_representation(page)))
            for page in _read_pages(outline, hidden)
        }
        self._files = write_files(_join_addresses(self.lessons.values()))

    def read(self, lessons: Sequence[_Span]) -> Iterator[bytes]:
        yield self._read_span(self.head)
        for position, span in enumerate(lessons):
            yield b"," * bool(position) + self._read_span(span)
        addresses = sorted(_join_addresses(lessons) & self._files.keys())
        yield b'],"files":[%b]}' % b",".join(self._files[address] for address in addresses)

    def _append(self, content: bytes) -> _Span:
        digest = hashlib.sha256(content).digest()
        span = _Span(self._file.tell(), len(content), digest, find_addresses(content))
        self._file.write(content)
        return span

    def _read_span(self, span: _Span) -> bytes:
        with self._lock:
            self._file.seek(span.start)
            return self._file.read(span.size)


def _join_addresses(spans: Iterable[_Span]) -> set[str]:
    return {address for span in spans for address in span.addresses}


@cached_until_content_changes(_COURSES_KEPT)
def _build_bundle(code: str, hidden: frozenset[str]) -> _Bundle:
    (outline,) = outline_courses([find_course_outside(hidden, code)], hidden)
    return _Bundle(outline, hidden)


def _respond(bundle: _Bundle, lessons: Sequence[_Span]) -> HttpResponseBase:
    is_large = sum(span.size for span in lessons) > _MOST_BYTES_IN_MEMORY
    kind = StreamingHttpResponse if is_large else HttpResponse
    return kind(bundle.read(lessons), content_type="application/json")


def _read_pages(outline: Outline, hidden: frozenset[str]) -> Iterator[Page]:
    unlocks: dict[str, list[LessonLink]] = defaultdict(list)
    for entry in sorted(list_entries_outside(hidden), key=lambda entry: natural_key(entry.code)):
        for link in entry.prerequisites:
            unlocks[link.code].append(LessonLink(entry.code, entry.title))
    # Through the course, so that its lessons share one copy of it.
    rows = outline.course.lessons.public().select_related("live", "module")
    for start in range(0, len(outline.lessons), _LESSONS_AT_ONCE):
        entries = outline.lessons[start : start + _LESSONS_AT_ONCE]
        lessons = rows.in_bulk([entry.id for entry in entries])
        entries = [entry for entry in entries if entry.id in lessons]
        revisions = [live for entry in entries if (live := lessons[entry.id].live)]
        bodies = assemble_bodies(revisions, hidden)
        for entry, body in zip(entries, bodies, strict=True):
            yield Page(lessons[entry.id], list(entry.prerequisites), unlocks[entry.code], body)
