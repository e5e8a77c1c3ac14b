"""The learner's pages. They are the same for everyone: scripts add what is the learner's own."""

import json
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from api.guest_cookie import GUEST_COOKIE
from api.lessons import LessonView
from classes.lti.framing import list_platform_origins
from courses.catalogue import find_lesson_outside
from courses.outlines import outline_courses, select_public_courses
from courses.visibility import list_hidden_courses
from feedback.models import Report
from quizzes.lessons import Block
from review.reminders import unsubscribe
from web.installing import find_build
from web.policy import set_policy

# These take a password or a mailed code. A registered LMS may frame the others.
_NEVER_FRAMED = ("account", "confirm", "invitation", "reset", "unsubscribe")

_call_lesson = LessonView.as_view()


@require_safe
@gzip_page
def show_home(request: HttpRequest) -> HttpResponse:
    courses = []
    hidden = list_hidden_courses(None)
    for outline in outline_courses(list(select_public_courses(hidden).order_by("code")), hidden):
        titles = {module.code: module.title for module in outline.modules}
        groups = groupby(outline.lessons, lambda entry: entry.module or "")
        modules = [(titles.get(code), list(lessons)) for code, lessons in groups]
        courses.append((outline.course, modules))
    return _render(request, "home", {"courses": courses})


@require_safe
@gzip_page
@vary_on_headers("Authorization")
def show_lesson(request: HttpRequest, code: str) -> HttpResponse:
    """Show what the API sends. For a locked or hidden one, the script asks again with the token."""
    reply = _call_lesson(request, code=code)
    lesson = json.loads(reply.content) if reply.status_code == HTTPStatus.OK else reply.data
    if reply.status_code not in (HTTPStatus.OK, HTTPStatus.FORBIDDEN):
        return _render(request, "missing", {"detail": _explain(lesson)}, reply.status_code)
    row, revision = find_lesson_outside(frozenset(), code)
    if reply.status_code == HTTPStatus.FORBIDDEN:
        context = {"code": code, "title": revision.title, "missing": lesson["missing"]}
        return _render(request, "locked", context, reply.status_code)
    context = {
        "lesson": lesson,
        "course": row.course,
        "question_count": revision.question_count,
        "contents": _list_sections(lesson["blocks"]),
        "choices": {question["id"]: question["choices"] for question in lesson["questions"]},
        "for_script": {
            "code": lesson["code"],
            "questions": lesson["questions"],
            "blocks": [
                {name: block.get(name) for name in ("id", "type", "question", "name", "settings")}
                for block in _walk(lesson["blocks"])
                if block["type"] in ("question", "widget")
            ],
        },
    }
    page = _render(request, "lesson", context)
    # The lesson's figures may need the cookie that the API set.
    page.cookies.update(reply.cookies)
    return page


@require_safe
def show_shell(request: HttpRequest, name: str) -> HttpResponse:
    return _render(request, name, {})


@csrf_exempt
def stop_reminders(request: HttpRequest, code: str) -> HttpResponse:
    """Unsubscribe on POST only, since mail scanners fetch every link. The page posts by itself."""
    posted = request.method == "POST"
    stopped = posted and unsubscribe(code)
    status = HTTPStatus.NOT_FOUND if posted and not stopped else HTTPStatus.OK
    return _render(request, "unsubscribe", {"posted": posted, "stopped": stopped}, status)


def _render(
    request: HttpRequest, name: str, context: dict[str, Any], status: int = HTTPStatus.OK
) -> HttpResponse:
    build = find_build().name
    shared = {
        "build": build,
        "page": name,
        "categories": Report.Category.choices,
        "has_guest_cookie": GUEST_COOKIE in request.COOKIES,
    }
    response = render(request, f"web/{name}.html", shared | context, status=status)
    set_policy(response, framed_by=() if name in _NEVER_FRAMED else list_platform_origins())
    response["Cache-Control"] = "private, no-cache"
    response["Slopewise-Build"] = build
    return response


def _explain(problem: dict[str, Any]) -> str:
    """Return a refusal's message without the names of the API's fields."""
    messages = [error["message"] for error in problem.get("errors", ())]
    return " ".join(messages) or problem["detail"]


def _walk(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from _walk(block.get("blocks", ()))


def _list_sections(blocks: Sequence[Block]) -> list[Block]:
    """Return the headings of the highest level that has more than one."""
    headings = [block for block in blocks if block["type"] == "heading"]
    levels = [block["level"] for block in headings]
    top = min((level for level in levels if levels.count(level) > 1), default=0)
    return [block for block in headings if block["level"] <= top]
