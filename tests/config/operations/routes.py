"""Who may use each route of the site. A new route needs a line here."""

from dataclasses import dataclass, field

NOBODY = frozenset()
ADMIN = frozenset({"superuser"})
AUTHOR, REVIEWER, SUPPORT = (ADMIN | {group} for group in ("author", "reviewer", "support"))
EDITORS = AUTHOR | REVIEWER
GROUPS = EDITORS | SUPPORT
STAFF = GROUPS | {"staff in no group"}
# The owner and the student are in the teacher's class.
TEACHER = frozenset({"teacher"})
IN_CLASS = TEACHER | {"owner", "student"}
TEACHERS = TEACHER | ADMIN | {"another teacher"}
ACCOUNTS = STAFF | IN_CLASS | TEACHERS | {"another learner"}
TOKEN = ACCOUNTS | {"guest"}
ANYONE = TOKEN | {"anonymous"}
# Those calls that name something of the owner's.
OWNER = frozenset({"owner"})


@dataclass(frozen=True)
class Route:
    """Who gets through, by method. `{name}` in the address and `body` name parts of the scene."""

    allowed: dict
    address: str | None = None
    body: str | None = None
    # What a visitor who gets through is sent, where that isn't a success.
    statuses: dict = field(default_factory=dict)


def _route(address=None, body=None, statuses=None, **allowed):
    return Route(allowed, address, body, statuses or {})


def _under(prefix, routes, address=None):
    return {
        prefix + pattern: Route(
            route.allowed,
            f"/{address or prefix}{pattern if route.address is None else route.address}",
            route.body,
            route.statuses,
        )
        for pattern, route in routes.items()
    }


_API = {
    "guests/": _route(POST=ANYONE),
    "guests/restore/": _route(POST=ANYONE),
    "auth/signup/": _route(body="signup", POST=ANYONE),
    "auth/login/": _route(body="login", POST=ANYONE),
    "auth/merge/": _route(body="the owner as a guest", POST=NOBODY),
    "auth/logout/": _route(POST=TOKEN),
    "auth/password/": _route(body="password", POST=ACCOUNTS),
    "auth/reset/": _route(body="login", POST=ANYONE),
    "auth/reset/confirm/": _route(body="forged reset", POST=NOBODY),
    **{
        f"auth/{call}/": _route(body="forged reset", POST=NOBODY)
        for call in ("reset/read", "confirm", "invitation", "invitation/read")
    },
    # The superuser is the last, the teacher has a class, and every address is confirmed already.
    "me/": _route(body="settings", GET=TOKEN, PATCH=TOKEN, DELETE=TOKEN - ADMIN - TEACHER),
    "me/confirmation/": _route(POST=NOBODY, DELETE=TOKEN),
    "me/courses/": _route(body="my courses", GET=TOKEN, PATCH=TOKEN),
    "me/export/": _route(GET=TOKEN),
    "me/tokens/": _route(GET=TOKEN),
    "me/tokens/<id:id>/": _route("me/tokens/{token}/", DELETE=OWNER),
    "courses/": _route(GET=ANYONE),
    "courses/<str:code>/": _route("courses/T/", GET=ANYONE),
    "courses/<str:code>/bundle/": _route("courses/T/bundle/", GET=ANYONE),
    "lessons/<str:code>/": _route("lessons/T.1/", GET=ANYONE),
    "lessons/<str:code>/events/": _route("lessons/T.1/events/", "event", POST=TOKEN),
    "search/": _route("search/?q=words", GET=ANYONE),
    "answers/": _route(body="same answer", GET=TOKEN, POST=OWNER),
    "answers/batch/": _route(body="batch", POST=TOKEN),
    "grade/": _route(body="grade", POST=ANYONE),
    "reveal/": _route(body="reveal", POST=ANYONE),
    "runs/<id:question>/": _route("runs/{run}/", GET=TOKEN),
    "numbers/read/": _route(body="number", POST=ANYONE),
    "typed/read/": _route(body="typed", POST=ANYONE),
    "fit/": _route(body="points", POST=ANYONE),
    "descend/": _route(body="points", POST=ANYONE),
    **{f"review/{name}/": _route(GET=TOKEN) for name in ("due", "cards", "forecast", "practice")},
    "review/summary/": _route(GET=TOKEN),
    "review/ahead/": _route(GET=TOKEN),
    "review/after-miss/<id:question>/": _route("review/after-miss/{question}/", GET=TOKEN),
    "sync/": _route(GET=TOKEN),
    "events/batch/": _route(body="events", POST=TOKEN),
    "review/cards/<id:question>/suspend/": _route("review/cards/{question}/suspend/", POST=OWNER),
    "review/cards/<id:question>/resume/": _route("review/cards/{question}/resume/", POST=OWNER),
    "review/undo/": _route(body="undo", POST=OWNER),
    "progress/": _route(GET=TOKEN),
    **{f"progress/{name}/": _route(GET=TOKEN) for name in ("activity", "mistakes", "weakest")},
    "progress/path/<str:code>/": _route("progress/path/T.1/", GET=TOKEN),
    "placement/": _route(body="course", POST=TOKEN),
    "placement/<id:id>/": _route("placement/{placement}/", "placement", GET=OWNER, POST=OWNER),
    "tell-us/read/": _route(body="replies read", POST=TOKEN),
    "tell-us/": _route(body="report on the answer", GET=TOKEN, POST=OWNER),
    "schema/": _route(GET=ANYONE),
    "docs/": _route(GET=ANYONE),
}

_CLASS = {
    "": _route(body="class", GET=IN_CLASS, PATCH=TEACHER, DELETE=TEACHER, statuses={"DELETE": 409}),
    "code/": _route(POST=TEACHER, DELETE=TEACHER),
    "copy/": _route(body="class", POST=TEACHER),
    "lms/": _route(body="class", GET=TEACHER, POST=TEACHER),
    "lms/scores/": _route(GET=TEACHER),
    "members/<id:member>/": _route(
        "members/{member}/", "class", PATCH=TEACHER, DELETE=TEACHER | OWNER
    ),
    "teachers/": _route(body="class", POST=TEACHER),
    "questions/": _route("questions/?lesson=T.1", GET=TEACHER),
    "assignments/": _route(body="class", GET=IN_CLASS, POST=TEACHER),
    **{
        f"{name}/": _route(GET=TEACHER)
        for name in ("members", "gradebook", "gradebook/csv", "briefing")
    },
}
_ASSIGNMENT = {
    "": _route("?with_marks=true", "class", GET=IN_CLASS, PATCH=TEACHER, DELETE=TEACHER),
    "reveal/": _route(body="class", POST=IN_CLASS),
    "students/<id:member>/": _route("students/{member}/", GET=TEACHER),
    **{
        f"students/<id:member>/{name}/": _route(
            f"students/{{member}}/{name}/", "class", POST=TEACHER
        )
        for name in ("extension", "override", "mark")
    },
}
_CLASSES = {
    "classes/": _route(body="class", GET=TOKEN, POST=TEACHERS),
    "classes/courses/": _route(GET=TEACHERS),
    "classes/join/": _route(body="class", POST=TOKEN),
    "classes/join/read/": _route(body="class", POST=ANYONE),
    "assignments/": _route(GET=TOKEN),
    "lti/launches/": _route(body="class", POST=ANYONE),
    "lti/launches/<id:id>/": _route("lti/launches/{launch}/", "class", GET=TEACHER, PATCH=TEACHER),
    "lti/launches/<id:id>/link/": _route("lti/launches/{launch}/link/", "class", POST=TEACHER),
}
_LTI_PAGES = {
    **{f"{name}/": _route(GET=ANYONE) for name in ("keys", "account")},
    **{f"{name}/": _route(GET=NOBODY, POST=NOBODY) for name in ("login", "launch")},
    "register/<slug:code>/": _route("register/guessed/", GET=NOBODY, POST=NOBODY),
    "choose/<int:id>/": _route("choose/{launch}/", GET=ANYONE),
}

_PAGES = {
    "": _route(GET=ANYONE),
    "lessons/<str:code>/": _route("lessons/T.1/", GET=ANYONE),
    **{
        f"{name}/": _route(GET=ANYONE)
        for name in (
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
    },
    # These hold no data. Their scripts get it from the API.
    **{
        f"^{address.format(id='[0-9]{1,15}')}$": _route(address.format(id=1), GET=ANYONE)
        for address in (
            "classes/{id}/",
            "classes/{id}/assignments/new/",
            "classes/{id}/briefing/",
            "classes/{id}/gradebook/",
            "assignments/{id}/",
            "assignments/{id}/edit/",
            "assignments/{id}/students/{id}/",
        )
    },
    "build.json": _route(GET=ANYONE),
    "service-worker.js": _route(GET=ANYONE),
    "fonts/stix-two-math.ttf": _route(GET=ANYONE),
    "^figures/(?P<digest>[0-9a-f]{64})$": _route("figures/{figure}", GET=ANYONE),
    "^downloads/(?P<digest>[0-9a-f]{64})/(?P<name>[^/]+)$": _route(
        "downloads/{figure}/dot.svg", GET=ANYONE
    ),
    "unsubscribe/<str:code>/": _route("unsubscribe/{learner}:forged/", GET=ANYONE, POST=NOBODY),
    "^api/": _route("api/v0/"),
}


def _page(address=None, *, read, write=None, statuses=None):
    """An admin page. Most take a POST from anyone who may read them, and ignore it."""
    return _route(address, None, statuses, GET=read, POST=read if write is None else write)


def _model(name, row, *, read, add=NOBODY, change=NOBODY, delete=NOBODY, more=None):
    """The routes that the admin gives each model, and `more` of its own."""
    one = "<path:object_id>/"
    routes = {
        "": _page(read=read),
        "add/": _page(read=add),
        one: _page(f"{{{row}}}/", read=STAFF),
        f"{one}change/": _page(f"{{{row}}}/change/", read=read, write=change),
        f"{one}history/": _page(f"{{{row}}}/history/", read=read),
        f"{one}delete/": _page(f"{{{row}}}/delete/", read=delete),
    }
    return _under(f"admin/{name}/", routes | (more or {}))


def _figures(name, row, export):
    more = {
        "<slug:name>.csv": _page(f"{export}.csv", read=EDITORS),
        "update/": _route(POST=EDITORS),
    }
    return _model(f"insight/{name}", row, read=EDITORS, more=more)


_NOT_FOUND, _INCOMPLETE = {"GET": 404, "POST": 404}, {"POST": 400}
_ADMIN_SITE = {
    "": _page(read=STAFF),
    "login/": _page(read=ANYONE),
    "logout/": _route(POST=STAFF),
    "password_change/": _page(read=STAFF),
    "password_change/done/": _route(GET=STAFF),
    "jsi18n/": _route(GET=STAFF),
    "autocomplete/": _route(
        "autocomplete/?app_label=feedback&model_name=report&field_name=learner", GET=ADMIN
    ),
    "r/<path:content_type_id>/<path:object_id>/": _page(
        "r/{learner_type}/{learner}/", read=STAFF, statuses=_NOT_FOUND
    ),
    "^(?P<app_label>APPS)/$": _page("accounts/", read=ADMIN),
    "(?P<url>.*)$": _page("nothing/", read=STAFF, statuses=_NOT_FOUND),
}
_LEARNER_PAGES = {"<id>/password/": _page("{learner}/password/", read=ADMIN)}
_COURSE_PAGES = {
    "import/": _page(read=AUTHOR),
    "<int:pk>/export/": _page("{course}/export/", read=EDITORS),
    "<int:pk>/files/": _page("{course}/files/", read=EDITORS, write=AUTHOR),
    "<int:pk>/outline/": _page("{course}/outline/", read=EDITORS, write=AUTHOR),
}
_LESSON_PAGES = {
    "import-bank/": _page(read=AUTHOR),
    "preview/": _route(POST=GROUPS, statuses=_INCOMPLETE),
    "preview/frame/": _page(read=GROUPS),
    "preview/try/": _route(POST=GROUPS, statuses=_INCOMPLETE),
    "<int:pk>/diff/": _page("{lesson}/diff/?old=1&new=2", read=GROUPS),
    "<int:pk>/sign-off/": _page("{lesson}/sign-off/", read=REVIEWER),
    "<int:pk>/restore/<int:number>/": _page("{lesson}/restore/1/", read=AUTHOR),
}

ROUTES = {
    **_under("api/v1/", _API),
    **_under("api/v1/", _CLASSES),
    **_under("api/v1/classes/<id:id>/", _CLASS, "api/v1/classes/{class}/"),
    **_under("api/v1/assignments/<id:id>/", _ASSIGNMENT, "api/v1/assignments/{assignment}/"),
    **_under("", _PAGES),
    **_under("lti/", _LTI_PAGES),
    **_under("admin/", _ADMIN_SITE),
    **_model("auth/group", "group", read=ADMIN, add=ADMIN, change=ADMIN, delete=ADMIN),
    **_model(
        "accounts/learner", "learner", read=ADMIN, add=ADMIN, change=ADMIN, more=_LEARNER_PAGES
    ),
    **_model("accounts/invitation", "invitation", read=ADMIN, add=ADMIN, delete=ADMIN),
    **_model("lti/platform", "platform", read=ADMIN, add=ADMIN, change=ADMIN, delete=ADMIN),
    **_model("lti/registrationlink", "link", read=ADMIN, add=ADMIN, delete=ADMIN),
    **_model("lti/toolkey", "key", read=ADMIN, add=ADMIN, delete=ADMIN),
    **_model("quizzes/answer", "answer", read=SUPPORT),
    **_model(
        "feedback/report",
        "report",
        read=GROUPS,
        change=SUPPORT,
        more={
            "blocks/": _page(read=GROUPS),
            "together/": _page("together/?reports={report}", read=SUPPORT),
        },
    ),
    **_model("regrading/questionedit", "edit", read=EDITORS, change=EDITORS),
    **_model("regrading/regrade", "regrade", read=EDITORS, add=EDITORS, change=EDITORS),
    **_figures("questionstatistics", "question", "wrong-answers"),
    **_figures("coursestatistics", "course", "lessons"),
    **_model(
        "courses/course", "course", read=EDITORS, add=AUTHOR, change=AUTHOR, more=_COURSE_PAGES
    ),
    **_model(
        "courses/lesson", "lesson", read=GROUPS, add=AUTHOR, change=AUTHOR, more=_LESSON_PAGES
    ),
    **_model("courses/lessonrevision", "revision", read=GROUPS),
    **_model("operations/jobrun", "job", read=STAFF),
}
