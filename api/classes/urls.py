from django.urls import path

from api.classes import assignments, briefing, classrooms, gradebook, members, work

_STUDENT = "assignments/<id:id>/students/<id:member>/"

urlpatterns = [
    path("classes/", classrooms.ClassListView.as_view()),
    path("classes/courses/", classrooms.TeachableCoursesView.as_view()),
    path("classes/join/", classrooms.JoinView.as_view()),
    path("classes/join/read/", classrooms.JoinPreviewView.as_view()),
    path("classes/<id:id>/", classrooms.ClassView.as_view()),
    path("classes/<id:id>/code/", classrooms.JoinCodeView.as_view()),
    path("classes/<id:id>/copy/", classrooms.CopyView.as_view()),
    path("classes/<id:id>/members/", members.RosterView.as_view()),
    path("classes/<id:id>/members/<id:member>/", members.RosterEntryView.as_view()),
    path("classes/<id:id>/teachers/", members.TeachersView.as_view()),
    path("classes/<id:id>/questions/", assignments.CandidatesView.as_view()),
    path("classes/<id:id>/assignments/", assignments.ClassAssignmentsView.as_view()),
    path("classes/<id:id>/gradebook/", gradebook.GradebookView.as_view()),
    path("classes/<id:id>/gradebook/csv/", gradebook.GradebookFileView.as_view()),
    path("classes/<id:id>/briefing/", briefing.BriefingView.as_view()),
    path("assignments/", assignments.HomeworkListView.as_view()),
    path("assignments/<id:id>/", assignments.AssignmentView.as_view()),
    path("assignments/<id:id>/reveal/", assignments.HomeworkRevealView.as_view()),
    path(_STUDENT, work.WorkView.as_view()),
    path(f"{_STUDENT}extension/", work.ExtensionView.as_view()),
    path(f"{_STUDENT}override/", work.OverrideView.as_view()),
    path(f"{_STUDENT}mark/", work.HandMarkView.as_view()),
]
