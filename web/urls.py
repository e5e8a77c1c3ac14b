from django.urls import path

from web import pages
from web.font import serve_maths_font

# Pages whose content is all drawn by their scripts.
SHELLS = (
    "account",
    "confirm",
    "invitation",
    "placement",
    "progress",
    "reports",
    "reset",
    "review",
    "search",
)

urlpatterns = [
    path("", pages.show_home),
    path("lessons/<str:code>/", pages.show_lesson),
    *(path(f"{name}/", pages.show_shell, {"name": name}) for name in SHELLS),
    path("unsubscribe/<str:code>/", pages.stop_reminders, name="unsubscribe"),
    path("fonts/stix-two-math.ttf", serve_maths_font),
]
