import pytest

from accounts.mailing.sending import send_waiting
from courses.models import Lesson
from feedback.models import Note, Reply, Report
from tests.feedback.staff import log_in_with
from tests.support.content import LINES, lesson, question

INBOX = "/admin/feedback/report/"
SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def support(db):
    return log_in_with("feedback.change_report")


@pytest.fixture
def tell(learner, asked):
    def send(message="Hello", **more):
        return learner.post("tell-us/", {"lesson": "T.1", "message": message, **more}, 201)["id"]

    return send


def save(client, report_id, page=None, **changes):
    """Send a report's form as a browser would, with all that the page had in it."""
    url = f"{INBOX}{report_id}/change/"
    shown = {
        name: value or ""
        for name, value in (page or client.get(url)).context["form"].initial.items()
    }
    return client.post(url, shown | {f"initial-{name}": shown[name] for name in shown} | changes)


def listed(client, query):
    return [report.message for report in client.get(INBOX + query).context["cl"].result_list]


def test_staff_see_the_numbers_shown_what_was_typed_and_how_it_was_marked(
    learner, asked, tell, clock, publish
):
    learner.answer(asked["fit"], {"slope": "1.4", "intercept": "0.5", "mse": "0.05"})
    clock("2030-04-01 12:00")
    (due,) = learner.all("review/due/")
    answer = learner.answer(due["question"], {"slope": "777/2", "intercept": "99", "mse": "9999"})
    report_id = tell(answer=answer["id"])
    publish(LINES.replace("Work it out.", "Reworded."))
    html = log_in_with("feedback.view_report").get(f"{INBOX}{report_id}/change/").text
    assert due["question"]["prompt_html"] in html
    assert due["question"]["prompt_html"] != asked["fit"]["prompt_html"]
    assert "777/2" in html
    assert "<b>Wrong</b>" in html


def test_staff_see_a_block_as_it_read_with_a_link_to_edit_it(anyone, tell, publish, admin_client):
    block = anyone.get("lessons/T.1/")["blocks"][1]["id"]
    report_id = tell(block=block)
    publish(LINES.replace("Some prose", "Better prose"))
    html = admin_client.get(f"{INBOX}{report_id}/change/").text
    assert "Some prose" in html
    assert f"/admin/courses/lesson/{Lesson.objects.get().pk}/change/?block={block}" in html


def test_a_borrowed_question_is_shown_as_it_read_and_edited_in_its_own_lesson(
    asked, tell, publish, admin_client
):
    publish(lesson("T.2", '::: {.question from="T.1#seven"}\n:::'))
    report_id = tell(lesson="T.2", question=asked["seven"]["id"])
    publish(LINES.replace("Work it out.", "Reworded."))
    page = admin_client.get(f"{INBOX}{report_id}/change/")
    owner = Lesson.objects.get(code="T.1")
    assert "Work it out." in page.text
    assert f"/lesson/{owner.pk}/change/?block=seven" in page.text
    assert list(page.context["form"].fields["fixed_in"].queryset) == [owner.live]


def test_a_reply_reaches_the_api_and_the_address_left_once(learner, tell, support, mailoutbox):
    report_id = tell("It is\nBcc: x@example.com", email="pupil@example.com")
    for _ in range(2):
        save(support, report_id, reply="Fixed, <thanks> & sorry.", note="A secret")
    send_waiting()
    (letter,) = mailoutbox
    assert (letter.recipients(), letter.content_subtype) == (["pupil@example.com"], "plain")
    assert letter.body.startswith("Fixed, <thanks> & sorry.")
    assert "secret" not in letter.body
    (own,) = learner.all("tell-us/")
    assert [reply["message"] for reply in own["replies"]] == ["Fixed, <thanks> & sorry."]


def test_no_letter_goes_where_no_address_was_left(tell, support, mailoutbox):
    save(support, tell(), reply="Thanks")
    send_waiting()
    assert (mailoutbox, Reply.objects.count()) == ([], 1)


def test_resolving_names_the_fix_and_reopening_forgets_it(learner, tell, support, publish):
    report_id = tell()
    publish(LINES.replace("Some prose", "Better prose"))
    fix = Lesson.objects.get().live_id
    refused = save(support, report_id, fixed_in=fix, reply="My careful reply")
    assert "Choose “Resolved”" in refused.text
    assert "My careful reply" in refused.text
    save(support, report_id, status="resolved", fixed_in=fix)
    (own,) = learner.all("tell-us/")
    assert (own["status"], own["fixed_in_revision"]) == ("resolved", 2)
    assert Report.objects.get().closed_by == support.staff
    save(support, report_id, status="open")
    assert learner.all("tell-us/")[0]["fixed_in_revision"] is None


def test_a_note_from_an_old_page_does_not_undo_a_colleagues_work(tell, support, admin_client):
    report_id = tell()
    old_page = support.get(f"{INBOX}{report_id}/change/")
    save(admin_client, report_id, status="declined", assignee=support.staff.pk)
    save(support, report_id, old_page, note="Looking")
    report = Report.objects.get()
    assert (report.status, report.assignee, Note.objects.count()) == ("declined", support.staff, 1)


def test_only_those_who_handle_reports_can_be_assigned_one(tell, support):
    assert save(support, tell(), assignee=log_in_with().staff.pk).context["form"].errors["assignee"]


def test_the_inbox_is_searched_filtered_and_grouped_by_block(asked, tell, support):
    first = tell("The key is off", question=asked["seven"]["id"], category="marking")
    tell("Seven again", block="seven")
    save(support, tell("A typo", block="lines"), status="resolved", reply="Done")
    support.post(INBOX, {"action": "take", "_selected_action": [first]})
    assert listed(support, "?q=key") == listed(support, "?assigned=me") == ["The key is off"]
    assert listed(support, "?category__exact=marking") == ["The key is off"]
    assert listed(support, "?status=waiting&assigned=nobody") == ["Seven again"]
    assert listed(support, "?replied=yes") == ["A typo"]
    groups = support.get(f"{INBOX}blocks/").context["groups"]
    counts = [(group["block"], group["waiting"], group["total"]) for group in groups]
    assert counts == [("seven", 2, 2), ("lines", 0, 1)]
    assert listed(support, groups[0]["query"]) == ["Seven again", "The key is off"]
    assert len(support.get(f"{INBOX}blocks/?q=typo").context["groups"]) == 1


@pytest.mark.parametrize(
    ("action", "status"), [("resolve", "resolved"), ("decline", "declined"), ("reopen", "open")]
)
def test_a_bulk_action_changes_the_chosen_reports_only(tell, support, action, status):
    chosen, _ = tell(), tell()
    Report.objects.update(status="in_progress")
    support.post(f"{INBOX}?q=T.1&replied=no", {"action": action, "_selected_action": [chosen]})
    assert [report.status for report in Report.objects.order_by("pk")] == [status, "in_progress"]


def test_one_reply_resolves_many_reports(learner, tell, support, publish):
    ids = [tell(), tell()]
    publish(LINES.replace("Some prose", "Better prose"))
    chosen = {"action": "handle_together", "_selected_action": [*ids, tell("After the fix")]}
    page = support.post(INBOX, chosen, follow=True)
    assert "For each of 3 reports" in page.text
    assert not Reply.objects.exists()
    support.post(
        page.redirect_chain[0][0], {"reply": "Fixed", "status": "resolved", "name_fix": "on"}
    )
    seen = [(own["fixed_in_revision"], len(own["replies"])) for own in learner.all("tell-us/")]
    assert seen == [(None, 1), (2, 1), (2, 1)]


def test_what_people_write_stays_text_on_every_page(publish, anyone, learner, admin_client):
    publish(lesson("T.1", question("word", "kind: text\nanswer: slope")))
    answer = learner.answer(anyone.questions("T.1")["word"], {"text": SCRIPT})
    body = {"lesson": "T.1", "message": SCRIPT, "answer": answer["id"]}
    report_id = learner.post("tell-us/", body, 201)["id"]
    save(admin_client, report_id, reply=SCRIPT, note=SCRIPT)
    answers = "/admin/quizzes/answer/"
    urls = [INBOX, f"{INBOX}blocks/", f"{INBOX}{report_id}/change/"]
    pages = [admin_client.get(url) for url in [*urls, answers, f"{answers}{answer['id']}/change/"]]
    together = {"action": "handle_together", "_selected_action": [report_id]}
    for page in [*pages, admin_client.post(INBOX, together, follow=True)]:
        assert "&lt;script&gt;alert(1)" in page.text
        assert SCRIPT not in page.text


def test_viewing_reports_gives_no_way_to_change_them(tell):
    report_id = tell()
    viewer, outsider = log_in_with("feedback.view_report"), log_in_with()
    detail = f"{INBOX}{report_id}/change/"
    for url in (INBOX, f"{INBOX}blocks/", detail):
        assert (viewer.get(url).status_code, outsider.get(url).status_code) == (200, 403)
    assert viewer.post(detail, {"status": "resolved"}).status_code == 403
    together = f"{INBOX}together/?reports={report_id}"
    assert viewer.post(together, {"status": "resolved"}).status_code == 403
    viewer.post(INBOX, {"action": "resolve", "_selected_action": [report_id]})
    assert Report.objects.get().status == "open"


def test_the_inbox_takes_no_more_queries_for_more_reports(
    asked, tell, support, django_assert_max_num_queries
):
    for key in [*asked] * 4:
        tell(question=asked[key]["id"])
    Report.objects.update(assignee=support.staff)
    for url in (INBOX, f"{INBOX}blocks/"):
        with django_assert_max_num_queries(10):
            support.get(url)


@pytest.mark.parametrize(
    ("form", "entry"),
    [
        ({"action": "take"}, "Changed assignee."),
        ({"action": "resolve"}, "Changed status."),
        ({"action": "handle_together", "reply": "Thanks"}, "Changed reply."),
    ],
)
def test_a_bulk_action_is_in_the_history_of_each_report(tell, support, form, entry):
    chosen = [tell("One"), tell("Two")]
    next_page = support.post(f"{INBOX}?status=open", form | {"_selected_action": chosen}).url
    if "reply" in form:
        next_page = support.post(next_page, form).url
    assert next_page == f"{INBOX}?status=open"
    for report_id in chosen:
        assert entry in support.get(f"{INBOX}{report_id}/history/").text


def test_support_can_open_the_lesson_and_see_that_its_fix_is_not_live_yet(tell):
    url = f"{INBOX}{tell()}/change/"
    reader = log_in_with("feedback.view_report", "courses.view_lesson")
    assert "Open the lesson" in reader.get(url).text
    assert "waiting for sign-off" not in reader.get(url).text
    Lesson.objects.update(draft=Lesson.objects.get().live)
    assert "An edit to T.1 is still a draft" in reader.get(url).text
    Lesson.objects.update(proposed=True)
    assert "An edit to T.1 is waiting for sign-off" in reader.get(url).text
