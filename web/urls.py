from django.urls import path, re_path

from web import pages
from web.font import serve_maths_font
from web.installing import serve_build, serve_worker

# Pages whose content is all drawn by their scripts.
SHELLS = (
    "account",
    "classes",
    "confirm",
    "invitation",
    "join",
    "offline",
    "placement",
    "progress",
    "reports",
    "reset",
    "review",
    "search",
)
# Those whose script reads the ids in its address.
SHELLS_WITH_IDS = (
    ("classes/{id}/", "class"),
    ("classes/{id}/assignments/new/", "assignment_editor"),
    ("classes/{id}/briefing/", "briefing"),
    ("classes/{id}/gradebook/", "gradebook"),
    ("assignments/{id}/", "assignment"),
    ("assignments/{id}/edit/", "assignment_editor"),
    ("assignments/{id}/students/{id}/", "student_work"),
)

urlpatterns = [
    path("", pages.show_home),
    path("lessons/<str:code>/", pages.show_lesson),
    *(path(f"{name}/", pages.show_shell, {"name": name}) for name in SHELLS),
    *(
        re_path(f"^{address.format(id='[0-9]{1,15}')}$", pages.show_shell, {"name": name})
        for address, name in SHELLS_WITH_IDS
    ),
    path("unsubscribe/<str:code>/", pages.stop_reminders, name="unsubscribe"),
    path("fonts/stix-two-math.ttf", serve_maths_font),
    path("build.json", serve_build),
    path("service-worker.js", serve_worker),
]
