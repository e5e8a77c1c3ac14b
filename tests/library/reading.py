"""The library's lessons, parsed once for all of its tests."""

from functools import cache

from authoring.bundled import list_bundled_folders
from authoring.parsing.folder import read_folders

# What the parser found, once it has run.
FAULTS = []


@cache
def read_lessons():
    courses = read_folders(list_bundled_folders(), FAULTS)
    return {lesson.code: lesson for course in courses for lesson in course.lessons}


def list_marked(lesson):
    return [question for question in lesson.own_questions if not question.kind.self_rated]
