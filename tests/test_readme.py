import re
from datetime import date, timedelta

from tests.support.content import lesson
from tests.support.readme import walk
from tests.support.site import REPOSITORY


def test_the_readmes_calls_work_and_the_report_reaches_the_admin(library_site, page):
    site = library_site
    walk(site)
    page.goto(f"{site.url}/admin/feedback/report/")
    page.get_by_label("Email").fill(site.admin_login[0])
    page.get_by_label("Password").fill(site.admin_login[1])
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("link", name="The springs made it click.").click()
    page.get_by_label("Status").select_option("resolved")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_text("was changed successfully").wait_for()
    assert site.query("SELECT status FROM feedback_report") == [("resolved",)]


def test_the_readmes_calls_print_what_it_says(library_site):
    site = library_site
    output = walk(site)
    assert '"correct":true' in output
    due, reviewed = map(
        date.fromisoformat, re.search(r'"due":"(.*?)","last_reviewed":"(.*?)"', output).groups()
    )
    assert due - reviewed == timedelta(days=2)
    assert '"next_lesson":"M04.3"' in output
    assert site.query("SELECT message FROM feedback_report") == [("The springs made it click.",)]


def test_the_readmes_question_is_marked_as_its_picture_shows(publish, anyone):
    text = (REPOSITORY / "README.md").read_text()
    (written,) = re.findall(r"````markdown\n(.*?)````", text, re.DOTALL)
    publish(lesson("T.1", written))
    question = anyone.questions("T.1")["t-statistic"]
    shown = {"question": question["id"], "variant": question["variant"]}
    parts = anyone.post("grade/", shown | {"response": {"se": "0.248", "t": "9.68"}})["parts"]
    assert (parts["se"]["verdict"], parts["t"]["verdict"]) == ("wrong", "follow_through")
    assert "root" in parts["se"]["feedback"]
