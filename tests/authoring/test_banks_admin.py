import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile

from authoring.editing import save_lesson_text
from courses.models import Course, Lesson
from tests.support.banks import SVG, Asked, answer, file, question, quiz

URL = "/admin/courses/lesson/import-bank/"
BANK = quiz(
    question(
        "numerical",
        answer("4", 100),
        prompt='Count <img src="@@PLUGINFILE@@/dots.svg">',
        files=file("dots.svg", SVG),
    ),
    question("matching", name="<script>pairs</script>"),
)


@pytest.fixture
def upload(admin_client, asked):
    def send(bank=BANK, name="counting.xml", code="T.2", client=admin_client):
        form = {"course": Course.objects.get().pk, "code": code}
        return client.post(URL, {**form, "file": SimpleUploadedFile(name, bank.encode())})

    return send


def test_an_upload_becomes_a_draft_and_what_was_left_out_is_shown(upload, anyone, admin_user):
    page = upload().content.decode()
    assert "Questions carried over: 1. Left out: 1." in page
    assert "&lt;script&gt;pairs" in page
    assert "nothing to match" in page
    assert "has no alt text" in page
    lesson = Lesson.objects.get(code="T.2")
    assert (lesson.live, lesson.draft.author, lesson.draft.title) == (None, admin_user, "counting")
    assert f"/admin/courses/lesson/{lesson.pk}/change/" in page
    anyone.get("lessons/T.2/", 404)


def test_the_draft_can_go_live_with_its_picture_and_its_key(upload, learner, admin_user):
    upload()
    lesson = Lesson.objects.get(code="T.2")
    text = lesson.draft.source.replace("status: draft", "status: in_review")
    save_lesson_text(lesson.pk, text, admin_user, lesson.draft.number)
    (shown,) = learner.questions("T.2").values()
    assert Asked(learner, shown).scores("4", "5") == [1, 0]
    address = shown["prompt_html"].split('src="')[1].split('"')[0]
    assert learner.send("GET", address).content == SVG


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        ({"code": "T.1"}, "There is a lesson T.1 already"),
        ({"code": "../T"}, "be a lesson&#x27;s code"),
        ({"bank": "<quiz>"}, "the XML is broken"),
        ({"bank": ""}, "empty"),
        ({"bank": "Pair.{=a->b =c}", "name": "pairs.gift"}, "has no -"),
    ],
)
def test_a_bad_upload_is_explained_and_changes_nothing(upload, sent, message):
    assert message in upload(**sent).content.decode()
    assert [(item.code, item.draft) for item in Lesson.objects.all()] == [("T.1", None)]


def test_only_staff_who_may_add_lessons_can_import(upload, client, admin_user):
    assert upload(client=client).status_code == 302
    admin_user.is_superuser = False
    admin_user.save()
    admin_user.user_permissions.add(Permission.objects.get(codename="change_lesson"))
    client.force_login(admin_user)
    assert client.get(URL).status_code == upload(client=client).status_code == 403
    assert Lesson.objects.count() == 1
    admin_user.user_permissions.add(Permission.objects.get(codename="add_lesson"))
    assert upload(client=client).status_code == 200
    assert Lesson.objects.count() == 2
