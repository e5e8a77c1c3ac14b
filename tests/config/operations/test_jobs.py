import re

from config.operations import jobs
from review import tasks
from tests.support.content import RIGHT


def test_staff_see_the_lag_and_each_jobs_last_run(clock, learner, asked, admin_client, monkeypatch):
    def read_page():
        return admin_client.get("/admin/operations/jobrun/").text

    monkeypatch.setattr(jobs, "_noted_at", {})
    learner.answer(asked["seven"], RIGHT["seven"])
    clock("2030-03-01 12:05")
    assert re.search(r"lag: <strong>[23]\d\d s", read_page())
    tasks.find_unscheduled.apply()
    monkeypatch.setattr(tasks, "queue_reminders", lambda: 1 / 0)
    tasks.send_reminders.apply()
    page = read_page()
    assert all(
        text in page for text in ("lag: <strong>0 s", "2030-03-01 12:05", "ZeroDivisionError")
    )
    assert "(late" not in page
    clock("2030-03-01 13:00")
    assert "(late" in read_page()
