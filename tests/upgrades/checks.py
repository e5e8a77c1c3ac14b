"""Runs inside an upgraded site's own process, with the clock set back to the day of its record."""

import json
from operator import attrgetter
from pathlib import Path

import time_machine
from django.conf import settings
from django.core import mail
from django.core.management import call_command
from django.test import Client
from django.test.utils import setup_test_environment
from django.utils.module_loading import import_string

from courses.models import Lesson
from quizzes.corrections import describe_edit, load_kind
from quizzes.models import Edit, QuestionRevision
from quizzes.revisions import Wording
from quizzes.variants import find_variant
from tests.support.client import Api

# Replies that were wrong, and are mended on purpose. The guest's undone rating no longer counts.
MENDED = {
    "0.1.0": [
        "progress/activity/.results[1].answers: 3 became 2",
        "progress/activity/.results[1].right: 2 became 1",
    ]
}


def check_site(release):
    record = json.loads(Path(release, "record.json").read_text())
    record["mended"] = MENDED.get(Path(release).name, [])
    setup_test_environment()
    with time_machine.travel(record["moment"]):
        check_revisions()
        check_replies(record)
        for sent in record["sent"]:
            Api(sent["token"]).post("answers/", sent["body"], 200)
        call_command("rebuild", verbosity=0)
        check_revisions()
        check_replies(record)
        check_staff_pages(record)
        check_jobs_and_mail(record)
        Api().post("auth/reset/confirm/", {"code": record["reset_code"], "password": "new phrase"})
        Api().post("auth/login/", record["login"] | {"password": "new phrase"})


def check_revisions():
    """Importing an unchanged question adds no revision, and an edit means what it meant."""
    for revision in QuestionRevision.objects.all():
        texts = revision.prompt_html, revision.hints_html, revision.solution_html
        assert Wording(revision.kind, load_kind(revision), *texts).digest == revision.digest
    classify = attrgetter("same_data", "same_prompt", "changes_marking")
    edits = Edit.objects.all()
    assert any(edit.changes_marking for edit in edits)
    for edit in edits:
        assert classify(describe_edit(edit.before, edit.after)) == classify(edit)


def check_replies(record):
    changes = []
    for reply in record["replies"]:
        now = Api(reply["token"]).get(reply["path"])
        if reply["path"] == "review/due/":
            check_and_drop_variants(reply["body"], now)
        changes += list_changes(reply["body"], now, reply["path"])
    assert changes == record["mended"], "\n".join(changes)


def check_and_drop_variants(old, new):
    """Which of its variants a card shows is up to each version, but the old one has to work."""
    for before, after in zip(old["results"], new["results"], strict=True):
        shown = before["question"]
        if shown["variant"] != after["question"]["variant"]:
            variant = find_variant(shown["id"], shown["variant"])
            assert variant.prompt_html == shown["prompt_html"]
            after["question"] |= {name: shown[name] for name in ("variant", "prompt_html", "data")}


def list_changes(old, new, where):
    """Replies may gain fields. Anything else is a change."""
    if isinstance(old, dict) and isinstance(new, dict):
        pairs = [(old[name], new.get(name, "<gone>"), f"{where}.{name}") for name in old]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        pairs = [(item, new[at], f"{where}[{at}]") for at, item in enumerate(old)]
    else:
        return [] if old == new else [f"{where}: {old!r} became {new!r}"]
    return [change for pair in pairs for change in list_changes(*pair)]


def check_staff_pages(record):
    author = Client()
    author.cookies["sessionid"] = record["session"]
    lesson = Lesson.objects.get(code="T.1")
    assert list(Lesson.objects.filter(proposed=True)) == [lesson]
    assert (
        "A paragraph that waits." in author.get(f"/admin/courses/lesson/{lesson.pk}/change/").text
    )
    assert "reviewer@example.com" in author.get(f"/admin/courses/lesson/{lesson.pk}/history/").text
    assert "The key was wrong." in author.get("/admin/feedback/report/1/change/").text


def check_jobs_and_mail(record):
    for jobs in settings.JOB_GROUPS.values():
        for task in jobs:
            import_string(task).apply(throw=True)
    letters = [letter.body for letter in mail.outbox if letter.to == [record["login"]["email"]]]
    assert any("to review today" in body for body in letters), letters
    assert any(record["reset_code"] in body for body in letters), letters
