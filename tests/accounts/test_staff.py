import io
import re

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission
from django.core.management import CommandError, call_command
from django.test import Client

from accounts.models import EmailState, Learner
from records.deleting import remove_idle_guests
from tests.accounts.people import NEW_PASSWORD, PASSWORD, log_in, sign_up
from tests.authoring.steps import read_form, send
from tests.support.client import Api
from tests.support.content import RIGHT

TEACHER = "teacher@example.com"


def invite(email, group):
    printed = io.StringIO()
    call_command("invite", email, group, stdout=printed)
    return re.fullmatch(r"http://\S+/invitation/#(\S+)\n", printed.getvalue())[1]


def accept(code, password=NEW_PASSWORD):
    return Api(Api().post("auth/invitation/", {"code": code, "password": password})["token"])


def opens_the_admin(email, password):
    reply = Client().post("/admin/login/?next=/admin/", {"username": email, "password": password})
    return reply.status_code == 302


def open_form(client, learner):
    return client.get(f"/admin/accounts/learner/{learner.pk}/change/")


def save(client, learner, page=None, **changes):
    """Send the learner's admin form as it is shown, with some changes."""
    reply = send(client, page or open_form(client, learner), **changes)
    learner.refresh_from_db()
    assert reply.status_code == 200
    return reply.text


@pytest.mark.parametrize(("group", "is_staff"), [("support", True), ("teacher", False)])
def test_an_invitation_works_once_and_with_no_mail(anyone, group, is_staff):
    code = invite(TEACHER.upper(), group)
    offer = {"email": TEACHER, "group": group, "is_staff": is_staff}
    assert anyone.post("auth/invitation/read/", {"code": code}) == offer
    anyone.post("auth/invitation/", {"code": code, "password": "short"}, 400)
    assert accept(code).get("me/")["email_confirmed"] is True
    assert Learner.objects.get().groups.get().name == group
    assert opens_the_admin(TEACHER, NEW_PASSWORD) == is_staff
    anyone.post("auth/invitation/", {"code": code, "password": PASSWORD}, 400)


def test_an_invitation_expires_or_is_replaced(anyone, clock):
    first, second = invite(TEACHER, "author"), invite(TEACHER, "author")
    anyone.post("auth/invitation/read/", {"code": first}, 400)
    anyone.post("auth/invitation/read/", {"code": second})
    clock("2030-03-08 12:01")
    anyone.post("auth/invitation/", {"code": second, "password": PASSWORD}, 400)


@pytest.mark.parametrize(
    ("email", "group", "words"),
    [("nobody", "author", "valid email"), (TEACHER, "authors", "author, reviewer, support")],
)
def test_the_command_says_what_is_wrong(db, email, group, words):
    with pytest.raises(CommandError, match=words):
        invite(email, group)


def test_a_stranger_with_a_teachers_address_gets_no_rights(boss, client, mailbox):
    stranger = sign_up(TEACHER)
    row, support = Learner.objects.get(email=TEACHER), Group.objects.get(name="support")
    permission = Permission.objects.get(codename="view_answer")
    for right in (
        *({"is_staff": True}, {"is_superuser": True}),
        *({"groups": [support.pk]}, {"user_permissions": [permission.pk]}),
    ):
        assert "Send an invitation" in save(client, row, **right)
    assert (row.is_staff, row.is_superuser, row.get_all_permissions()) == (False, False, set())
    form = {"email": TEACHER, "group": support.pk}
    shown = client.post("/admin/accounts/invitation/add/", form, follow=True).text
    code = mailbox.code(TEACHER, "invitation")
    assert code in shown
    assert accept(code).get("me/")["id"] != row.pk
    assert stranger.get("me/")["lost_email"] == TEACHER
    assert (opens_the_admin(TEACHER, NEW_PASSWORD), opens_the_admin(TEACHER, PASSWORD)) == (1, 0)


@pytest.mark.parametrize("is_confirmed", [False, True])
def test_a_learner_who_is_invited_keeps_their_work(asked, mailbox, is_confirmed):
    sign_up(TEACHER, mailbox if is_confirmed else None).answer(asked["seven"], RIGHT["seven"])
    account = accept(invite(TEACHER, "author"), NEW_PASSWORD if is_confirmed else PASSWORD)
    assert len(account.all("answers/")) == 1


def test_rights_can_be_ticked_for_a_confirmed_address_or_for_earlier_staff(boss, client, mailbox):
    sign_up(TEACHER, mailbox)
    row = Learner.objects.get(email=TEACHER)
    save(client, row, is_staff=True)
    Learner.objects.update(email_state=EmailState.UNASKED)
    save(client, row, groups=[Group.objects.get(name="author").pk])
    assert (row.is_staff, row.groups.count()) == (True, 1)
    save(client, row, is_staff=False)
    assert "Send an invitation" in save(client, row, is_staff=True)


def test_an_address_that_an_admin_types_has_to_be_confirmed_too(boss, client, mailbox):
    form = {"email": TEACHER, "password1": PASSWORD, "password2": PASSWORD, "is_staff": "on"}
    assert client.post("/admin/accounts/learner/add/", form).status_code == 302
    added = Learner.objects.get(email=TEACHER)
    assert (added.is_unconfirmed, added.is_staff) == (True, False)
    assert mailbox.code(TEACHER, "confirm")
    save(client, boss, email="head@example.com")
    assert (boss.email, boss.pending_email) == ("boss@example.com", "head@example.com")
    assert "plain i" in save(client, added, email="İ" * 200 + "@x.example")
    assert "already an account" in save(client, added, email=boss.email)


def test_the_last_superuser_cannot_go_or_step_down(boss, client):
    for right in ("is_active", "is_staff", "is_superuser"):
        assert "only superuser" in save(client, boss, **{right: False})
        assert getattr(boss, right)
    form = {"usable_password": "false", "unset-password": ""}
    assert (
        "only superuser" in client.post(f"/admin/accounts/learner/{boss.pk}/password/", form).text
    )
    refusal = log_in(boss.email).call("DELETE", "me/", {"password": PASSWORD}, 409)
    assert refusal["code"] == "last_superuser"


@pytest.mark.parametrize("right", ["is_active", "is_staff", "is_superuser"])
def test_one_of_two_superusers_can_step_down(boss, client, right):
    Learner.objects.create_superuser(TEACHER, PASSWORD)
    save(client, boss, **{right: False})
    assert not getattr(boss, right)


def test_the_admins_log_outlives_an_admin(boss, client, clock):
    other = Learner.objects.create_superuser(TEACHER, PASSWORD)
    client.force_login(boss)
    save(client, other, day_starts_at=5)
    save(client, boss, day_starts_at=5)
    log_in(boss.email).call("DELETE", "me/", {"password": PASSWORD}, 204)
    clock("2031-03-01 12:00")
    remove_idle_guests()
    entries = LogEntry.objects.order_by("pk")
    assert [entry.object_repr for entry in entries] == [TEACHER, "a deleted learner"]
    assert str(entries[0].user).startswith("deleted account")


def test_a_guest_can_be_switched_off(boss, client, learner):
    save(client, Learner.objects.get(email=None), is_active=False)
    learner.get("me/", 401)


def test_deleting_an_account_needs_its_password(mailbox):
    account = sign_up(TEACHER)
    for body in (None, {"password": NEW_PASSWORD}):
        assert account.call("DELETE", "me/", body, 400)["field"] == "password"
    account.call("DELETE", "me/", {"password": PASSWORD}, 204)
    assert not Learner.objects.exists()


def test_last_login_follows_the_api(db, clock):
    sign_up(TEACHER)
    clock("2030-04-05 12:00")
    log_in(TEACHER)
    assert f"{Learner.objects.get().last_login:%F}" == "2030-04-05"


def test_an_old_form_does_not_bring_back_what_has_changed_since(boss, client):
    row = Learner.objects.create_user(TEACHER, PASSWORD, is_staff=True)
    author, reviewer, support = (
        Group.objects.get(name=name) for name in ("author", "reviewer", "support")
    )
    row.groups.add(author)
    old = open_form(client, row)
    save(client, row, is_staff=False, groups=[reviewer.pk], time_zone="Asia/Tokyo")
    save(client, row, old, groups=[author.pk, support.pk], day_starts_at=5)
    assert (row.is_staff, row.time_zone, row.day_starts_at) == (False, "Asia/Tokyo", 5)
    assert set(row.groups.all()) == {reviewer, support}

    refusal = send(client, old, time_zone="Europe/Paris")
    assert "changed this to “Asia/Tokyo”" in refusal.text
    assert read_form(refusal)["time_zone"] == "Europe/Paris"
    save(client, row, refusal)
    assert (row.is_staff, row.time_zone) == (False, "Europe/Paris")


def test_an_invitation_that_is_sent_twice_keeps_its_first_link(boss, client):
    page = client.get("/admin/accounts/invitation/add/")
    typed = {"email": TEACHER, "group": Group.objects.get(name="author").pk}
    code = re.search(r"/invitation/#(\w+)", send(client, page, **typed).text)[1]
    assert "saved already" in send(client, page, **typed).text
    assert accept(code).get("me/")["email"] == TEACHER


def test_lists_of_permissions_leave_out_those_that_open_nothing_unless_they_are_held(boss, client):
    boss.user_permissions.add(Permission.objects.get(codename="view_token"))
    group = Group.objects.get(name="author")
    granted = set(group.permissions.all())
    group_page = client.get(f"/admin/auth/group/{group.pk}/change/")
    for page in (group_page, open_form(client, boss)):
        for name in ("view answer", "add course file", "sign off lesson", "view token"):
            assert f"Can {name}<" in page.text
        assert "unscheduled" not in page.text
    chosen = {"name": "author", "permissions": [item.pk for item in granted]}
    assert client.post(f"/admin/auth/group/{group.pk}/change/", chosen).status_code == 302
    assert set(group.permissions.all()) == granted
