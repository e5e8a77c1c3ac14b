from accounts.mailing.sending import send_waiting
from feedback.models import Report
from feedback.tasks import send_daily_digest
from tests.feedback.staff import log_in_with


def run_jobs():
    send_daily_digest()
    send_waiting()


def test_those_who_handle_reports_get_one_digest_the_next_day(anyone, asked, clock, mailoutbox):
    handler = log_in_with("feedback.change_report").staff
    log_in_with("feedback.view_report")
    report = anyone.post("tell-us/", {"lesson": "T.1", "message": "One\nSubject: two"}, 201)
    Report.objects.update(assignee=handler)
    run_jobs()
    assert mailoutbox == []
    clock("2030-03-02 00:05")
    run_jobs()
    run_jobs()
    clock("2030-03-03 00:05")
    run_jobs()
    (letter,) = mailoutbox
    assert (letter.to, letter.subject) == ([handler.email], "Slopewise: 1 new report")
    assert "> One Subject: two\n" in letter.body
    assert f"http://127.0.0.1:8000/admin/feedback/report/{report['id']}/change/" in letter.body
    assert "Assigned to you: 1." in letter.body


def test_a_digest_covers_missed_days_and_leaves_out_what_is_closed(
    anyone, asked, clock, mailoutbox, admin_client
):
    for message in ("Still open", "Dealt with"):
        last = anyone.post("tell-us/", {"lesson": "T.1", "message": message}, 201)
    admin_client.post(
        "/admin/feedback/report/", {"action": "resolve", "_selected_action": [last["id"]]}
    )
    clock("2030-03-05 09:00")
    run_jobs()
    (letter,) = mailoutbox
    assert "Still open" in letter.body
    assert "Dealt with" not in letter.body
