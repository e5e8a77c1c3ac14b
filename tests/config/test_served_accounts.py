"""Accounts, locks and limits as people meet them: on one real server, with a real mail server."""

import re
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
import requests

from tests.accounts.people import NEW_PASSWORD, PASSWORD
from tests.authoring.steps import read_form
from tests.support import crowd
from tests.support.content import lesson, question, write_course
from tests.support.mail import MailServer
from tests.support.site import wait_for
from tests.support.site_templates import find_suite_postgres, make_migrated_site

# The default settings, but for the hashes and pauses that would only make these tests wait.
HURRIED = """
from config import cli, settings
settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
settings.JOB_GROUPS["mail"] = dict.fromkeys(settings.JOB_GROUPS["mail"], 0.2)
settings.JOB_GROUPS["short"]["review.tasks.send_reminders"] = 0.5
cli.main()
"""
CHOICE = "kind: choice\nchoices: [{key: up, text: Up, correct: true}, {key: down, text: Down}]"
DRAFT = lesson("T.3", "New wrods.").replace("published", "draft")


class Browser(requests.Session):
    def __init__(self, site, token=None):
        super().__init__()
        self.site, self.token = site, token

    def call(self, path, body=None, status=200, method=None):
        reply = self.request(
            method or ("GET" if body is None else "POST"),
            f"{self.site.url}/api/v1/{path}",
            json=body,
            headers={"Authorization": f"Bearer {self.token}"} if self.token else {},
        )
        assert reply.status_code == status, reply.text
        return reply.json() if reply.content else None

    def enter(self, path, status=200, **body):
        session = self.call(path, body, status)
        self.token, self.id = session["token"], session["learner"]
        return self

    def answer(self, code="T.1", response=None, **more):
        shown = self.call(f"lessons/{code}/")["questions"][0]
        named = {"question": shown["id"], "variant": shown["variant"]}
        body = crowd.write_answer(named | more, response or {"value": "7"})
        return self.call("answers/", body, 201)

    def count_answers(self):
        return len(self.call("answers/")["results"])

    def submit(self, path, **typed):
        """Send an admin form as it is shown, with some changes. None unticks a box."""
        page = self.get(f"{self.site.url}/admin/{path}")
        form = read_form(page) | {"csrfmiddlewaretoken": self.cookies["csrftoken"]} | typed
        reply = self.post(page.url, form)
        assert reply.status_code == 200
        return reply.text


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("accounts")
    with closing(make_migrated_site(folder, find_suite_postgres())) as site:
        site.command, site.mail = [sys.executable, "-c", HURRIED], MailServer().start()
        site.environment["EMAIL_URL"] = site.mail.url
        lessons = [
            lesson("T.1", question("q")),
            lesson("T.2", "Words.", needs=["T.1"]),
            lesson("T.3", "Old words."),
            lesson("T.4", question("way", CHOICE)),
        ]
        course = write_course(folder / "course", lessons, settings="locks: binding")
        assert site.run("import_course", course).returncode == 0
        site.serve()
        site.admin = open_admin(site, *site.admin_login)
        yield site
        site.mail.stop()


def open_admin(site, email, password):
    browser = Browser(site)
    assert "Log out" in browser.submit("", username=email, password=password)
    return browser


def become_guest(site):
    return Browser(site).enter("guests/", 201)


def sign_up(site, email):
    return Browser(site).enter("auth/signup/", 201, email=email, password=PASSWORD)


def read_code(site, address, page):
    def find():
        letters = [item.get_content() for item in site.mail.messages if item["To"] == address]
        return re.findall(rf"/{page}/#(\S+)", "".join(letters))

    return wait_for(find)[-1]


def invite(site, email, group):
    ((group_id,),) = site.query(f"SELECT id FROM auth_group WHERE name = '{group}'")
    site.admin.submit("accounts/invitation/add/", email=email, group=group_id)
    code = read_code(site, email, "invitation")
    return Browser(site).enter("auth/invitation/", code=code, password=NEW_PASSWORD)


def edit_learner(site, learner_id, **typed):
    return site.admin.submit(f"accounts/learner/{learner_id}/change/", **typed)


def test_a_stranger_with_a_teachers_address_gets_no_rights(served):
    stranger = sign_up(served, "teacher@example.com")
    assert "errornote" in edit_learner(served, stranger.id, is_staff="on")
    teacher = invite(served, "teacher@example.com", "support")
    assert teacher.id != stranger.id
    open_admin(served, "teacher@example.com", NEW_PASSWORD)
    assert stranger.call("me/")["lost_email"] == "teacher@example.com"
    form = {"username": "teacher@example.com", "password": PASSWORD}
    assert "Log out" not in Browser(served).submit("", **form)


def test_a_mistyped_address_gives_its_owner_no_work_and_can_be_corrected(served):
    learner, owner = sign_up(served, "typo@example.com"), Browser(served)
    learner.answer()
    owner.call("auth/confirm/", {"code": read_code(served, "typo@example.com", "confirm")}, 403)
    owner.call("auth/reset/", {"email": "typo@example.com"}, 202)
    code = read_code(served, "typo@example.com", "reset")
    owner.enter("auth/reset/confirm/", code=code, password=NEW_PASSWORD)
    assert (owner.call("me/export/")["answers"], learner.count_answers()) == ([], 1)

    learner.call("me/", {"email": "meant@example.com", "password": PASSWORD}, method="PATCH")
    learner.call("auth/confirm/", {"code": read_code(served, "meant@example.com", "confirm")})
    profile = learner.call("me/")
    assert (profile["email"], profile["email_confirmed"]) == ("meant@example.com", True)


def test_a_guests_cookie_restores_their_token_and_gives_nobody_their_work(served):
    sign_up(served, "pupil@example.com")
    shared = become_guest(served)
    shared.call("lessons/T.1/")
    assert not shared.cookies
    shared.answer()
    guest_token, shared.token = shared.token, None
    shared.call("answers/", status=401)
    assert shared.call("guests/restore/", {})["token"] == guest_token
    shared.enter("auth/login/", email="pupil@example.com", password=PASSWORD)
    assert shared.count_answers() == 0
    shared.call("auth/merge/", {"guest_token": guest_token}, 204)
    assert (shared.count_answers(), "slopewise_guest" in shared.cookies) == (1, False)


def test_deleting_needs_the_password_and_leaves_a_superuser(served):
    learner = sign_up(served, "leaver@example.com")
    learner.call("me/", {}, 400, "DELETE")
    learner.call("me/", {"password": PASSWORD}, 204, "DELETE")
    email, password = served.admin_login
    admin = Browser(served).enter("auth/login/", email=email, password=password)
    admin.call("me/", {"password": password}, 409, "DELETE")
    for box in ("is_superuser", "is_staff", "is_active"):
        assert "errornote" in edit_learner(served, admin.id, **{box: None})


def test_a_guest_can_be_switched_off(served):
    guest = become_guest(served)
    edit_learner(served, guest.id, is_active=None)
    guest.call("me/", status=401)


def test_a_fixed_typo_lets_no_writer_sign_and_a_signers_name_stays(served):
    accounts, staff = {}, {}
    for name, groups in {"ann": ["author", "reviewer"], "cy": ["reviewer"]}.items():
        email = f"{name}@example.com"
        for group in groups:
            served.mail.messages.clear()
            accounts[name] = invite(served, email, group)
        staff[name] = open_admin(served, email, NEW_PASSWORD)
    ((lesson_id,),) = served.query("SELECT id FROM courses_lesson WHERE code = 'T.3'")
    pages = f"courses/lesson/{lesson_id}"
    staff["ann"].submit(f"{pages}/change/", text=DRAFT)
    served.admin.submit(f"{pages}/change/", text=DRAFT.replace("wrods", "words"), _review="")
    assert "another reviewer has to" in staff["ann"].submit(f"{pages}/sign-off/")
    assert "Old words." in str(Browser(served).call("lessons/T.3/"))
    staff["cy"].submit(f"{pages}/sign-off/")
    assert "New words." in str(Browser(served).call("lessons/T.3/"))
    accounts["cy"].call("me/", {"password": NEW_PASSWORD}, 204, "DELETE")
    assert "cy@example.com" in served.admin.get(f"{served.url}/admin/{pages}/history/").text


def test_only_an_answer_opens_a_binding_lock(served):
    guest = become_guest(served)
    for code in ("T.1", "T.2"):
        guest.call(f"lessons/{code}/events/", {"kind": "known"}, 204)
    guest.call("lessons/T.2/", status=403)
    guest.answer()
    guest.call("lessons/T.2/")


def test_an_address_that_would_grow_in_lower_case_is_refused(served):
    login = {"email": "İ" * 200 + "@x.example", "password": PASSWORD}
    assert Browser(served).call("auth/signup/", login, 400)["field"] == "email"


def test_a_guesser_at_the_same_school_locks_nobody_out(served):
    owner, guesser = sign_up(served, "owner@example.com"), Browser(served)
    guess = {"email": "owner@example.com", "password": "a guess"}
    for status in [401] * 31 + [429] * 5:
        guesser.call("auth/login/", guess, status)
    owner.token = None
    owner.enter("auth/login/", email="owner@example.com", password=PASSWORD)
    sign_up(served, "classmate@example.com")


def test_an_answer_is_stored_without_its_padding(served):
    guest = become_guest(served)
    guest.answer("T.4", {"choice": ["up"] * 20_000})
    assert guest.call("answers/")["results"][0]["response"] == {"choice": ["up"]}


def test_a_reminder_that_waits_for_the_mail_server_stops_when_reminders_do(served):
    learner, now = sign_up(served, "sleeper@example.com"), datetime.now(UTC)
    learner.call("auth/confirm/", {"code": read_code(served, "sleeper@example.com", "confirm")})
    learner.answer(answered_at=(now - timedelta(days=30)).isoformat())
    waiting = "SELECT 1 FROM mailing_letter WHERE is_reminder AND next_try_at IS NOT NULL"
    served.mail.stop()
    try:
        learner.call("me/", {"reminders": True, "reminder_hour": now.hour}, method="PATCH")
        wait_for(lambda: served.query(waiting))
        learner.call("me/", {"reminders": False}, method="PATCH")
    finally:
        served.mail.start()
    wait_for(lambda: not served.query(waiting))
    assert not any("to review" in letter["Subject"] for letter in served.mail.messages)


def test_refusals_use_up_no_allowance_and_a_spent_budget_stops_no_classmate(site):
    # One guest an hour, and two milliseconds of work a minute.
    site.environment["SLOPEWISE_RATE_LIMIT_FACTOR"] = "0.0001"
    formula = question("q", "kind: formula\npoints: [x, y]\nanswer: sum(xy)")
    course = write_course(site.folder / "course", [lesson("T.1", formula)])
    assert site.run("import_course", course).returncode == 0
    site.serve()
    pupil = Browser(site)
    for _ in range(5):
        pupil.call("guests/", {"time_zone": "Nowhere"}, 400)
    classmate, points = become_guest(site), {"x": ["1", "2", "3"], "y": ["2", "3", "5"]}
    statuses = [site.call("fit/", points).status_code for _ in range(4)]
    assert (statuses[0], statuses[-1]) == (200, 429)
    classmate.call("fit/", points)

    # Marking that ends in 422 is charged too, with a token or without one.
    (shown,) = pupil.call("lessons/T.1/")["questions"]
    named = {"question": shown["id"], "variant": shown["variant"]}
    costly = crowd.write_costly_batch(named)["answers"][:100]
    bodies = [named | {"response": answer["response"]} for answer in costly[:4]]
    statuses = [site.call("grade/", body).status_code for body in bodies]
    assert (statuses[0], statuses[-1]) == (422, 429)
    spender = sign_up(site, "spender@example.com")
    assert spender.call("answers/batch/", {"answers": costly})["results"][0]["status"] == 422
    spender.call("answers/batch/", {"answers": costly}, 429)
    spender.answer(response={"formula": "sum(xy)"})
    own = {"answers": [crowd.write_answer(named, {"formula": "sum(xy)"})]}
    assert classmate.call("answers/batch/", own)["results"][0]["status"] == 201
