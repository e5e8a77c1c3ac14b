import pytest

from quizzes.models import Edit, Mark
from quizzes.regrading.models import Regrade
from quizzes.regrading.tasks import advance_regrades
from tests.authoring.steps import send
from tests.feedback.staff import log_in_with
from tests.support.content import lesson, question

REGRADES, EDITS = "/admin/regrading/regrade/", "/admin/regrading/questionedit/"


@pytest.fixture
def corrected(key, learner):
    for typed in ("7", "8"):
        learner.answer(key(8), {"value": typed})
    return key(7)


def count(client, question_id=""):
    url = client.post(f"{REGRADES}add/", {"question": question_id}).url
    advance_regrades()
    return url


def start(client, url, page=None, **form):
    page = page or client.get(url)
    client.post(url, {"_start": "", "keys_seen": page.context["keys_seen"], **form})
    advance_regrades()


def test_nothing_changes_until_the_count_has_been_seen_and_agreed_to(corrected, admin_client):
    assert "not regraded since" in admin_client.get(REGRADES).text
    url = count(admin_client, corrected["id"])
    page = admin_client.get(url)
    tally = page.context["tally"]
    assert (tally.up.answers, tally.down.answers, Mark.objects.count()) == (1, 1, 2)
    assert "value: 7" in page.text
    start(admin_client, url)
    assert "Kept from going down" in admin_client.get(url).text
    assert [mark.correct for mark in Mark.objects.order_by("pk")] == [False, True, True]
    assert "not regraded since" not in admin_client.get(REGRADES).text


def test_ticking_the_box_lowers_marks(corrected, admin_client):
    start(admin_client, count(admin_client), lowers_marks="on")
    assert [mark.correct for mark in Mark.objects.order_by("pk")] == [False, True, True, False]


def test_a_regrade_of_one_question_leaves_the_others(publish, anyone, learner, admin_client):
    def set_keys(answer):
        publish(lesson("T.1", *(question(key, f"kind: number\nanswer: {answer}") for key in "ab")))
        return anyone.questions("T.1")

    asked = set_keys(8)
    for item in asked.values():
        learner.answer(item, {"value": "7"})
    set_keys(7)
    start(admin_client, count(admin_client, asked["a"]["id"]))
    assert {row["key"]: row["correct"] for row in learner.all("answers/")} == {
        "a": True,
        "b": False,
    }
    assert [item.key for item in admin_client.get(REGRADES).context["waiting"]] == ["b"]


@pytest.mark.parametrize("is_counted_again", [False, True])
def test_a_count_made_under_an_older_key_cannot_be_started(
    corrected, key, admin_client, is_counted_again
):
    url = count(admin_client)
    page = admin_client.get(url)
    key(7, more="tolerance: 0.5")
    key(7.25, more="tolerance: 0.5")
    if is_counted_again:
        assert count(admin_client) == url
    start(admin_client, url, page)
    assert (Regrade.objects.get().state, Mark.objects.count()) == ("counted", 2)
    assert "this is a new one" in admin_client.get(url).text


def test_a_stopped_regrade_goes_no_further(corrected, admin_client):
    url = count(admin_client)
    admin_client.post(url, {"_start": "", "keys_seen": admin_client.get(url).context["keys_seen"]})
    assert admin_client.get(url)["Refresh"]
    admin_client.post(url, {"_stop": ""})
    advance_regrades()
    assert (Regrade.objects.get().state, Mark.objects.count()) == ("stopped", 2)


def test_an_upgraded_grader_is_announced_until_the_site_is_regraded(key, learner, admin_client):
    learner.answer(key(7), {"value": "7"})
    assert "has been upgraded" not in admin_client.get(REGRADES).text
    Mark.objects.update(grader_version=0)
    assert "has been upgraded" in admin_client.get(REGRADES).text
    assert "No mark needed changing" in admin_client.get(count(admin_client)).text
    assert "has been upgraded" not in admin_client.get(REGRADES).text


def test_the_author_declares_a_reworded_question_the_same(key, learner, admin_client):
    learner.answer(key(8), {"value": "7"})
    key(7, "Add three and four.")
    url = f"{EDITS}{Edit.objects.get().pk}/change/"
    assert url in admin_client.get(REGRADES).text
    assert "undecided" in admin_client.get(url).text
    old = admin_client.get(url)
    counting = admin_client.post(url, {"declared": "True", "_count": ""}).url
    advance_regrades()
    assert admin_client.get(counting).context["tally"].up.answers == 1
    send(admin_client, old)
    assert "Someone else changed this to “Yes." in send(admin_client, old, declared="False").text
    assert Edit.objects.get().declared is True
    send(admin_client, admin_client.get(url), declared="")
    assert Edit.objects.get().declared is None


def test_other_data_cannot_be_declared_the_same_question(key, publish, admin_client):
    key(7)
    publish(lesson("T.1", question("sum", "kind: text\nanswer: seven")))
    url = f"{EDITS}{Edit.objects.get().pk}/change/"
    assert "The data changed" in admin_client.post(url, {"declared": "True"}, follow=True).text
    assert Edit.objects.get().declared is None


def test_staff_who_may_only_view_can_change_nothing(corrected, admin_client):
    pages = [count(admin_client), f"{EDITS}{Edit.objects.get().pk}/change/"]
    viewer = log_in_with("regrading.view_regrade", "regrading.view_questionedit")
    outsider = log_in_with()
    for url in pages:
        assert (viewer.get(url).status_code, outsider.get(url).status_code) == (200, 403)
    for url in [*pages, f"{REGRADES}add/"]:
        assert viewer.post(url, {"_start": "", "declared": "False"}).status_code == 403
    assert outsider.get(REGRADES).status_code == 403
