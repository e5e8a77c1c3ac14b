"""Finds every fault in course folders, with no database."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from authoring.checking.draws import check_draws
from authoring.checking.running import check_cells
from authoring.parsing.consistency import find_course_conflicts
from authoring.parsing.faults import Fault, FaultLog
from authoring.parsing.folder import read_folders


@dataclass(frozen=True)
class Checked:
    lesson_count: int
    cell_count: int
    faults: list[Fault]


def check_courses(folders: Sequence[Path], *, run_for_secs: float | None = None) -> Checked:
    """With `run_for_secs`, also run each lesson's Python cells for at most that long."""
    faults: list[Fault] = []
    courses = read_folders(folders, faults)
    lessons = [lesson for course in courses for lesson in course.lessons]
    drafts = [draft for course in courses for draft in course.drafts]
    faults += find_course_conflicts(courses, {})
    cell_count = 0
    for lesson in (*lessons, *drafts):
        for question in lesson.own_questions:
            check_draws(question, FaultLog(lesson.shown_path, faults))
        if run_for_secs is not None and lesson.cells:
            faults += check_cells(lesson, run_for_secs)
            cell_count += len(lesson.cells)
    return Checked(len(lessons), cell_count, sorted(set(faults)))
