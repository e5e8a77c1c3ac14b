"""From a learner's "this is marked wrong" to their corrected mark and the reply, with no shell."""

import uuid

from playwright.sync_api import expect

from tests.authoring.steps import replace_text
from tests.support.content import lesson, question, write_course
from tests.support.site import wait_for

PASSWORD = "a long enough phrase"
CREATE_STAFF = f"""
from django.contrib.auth.models import Group
staff = Learner.objects.create_user("staff@example.com", "{PASSWORD}", is_staff=True)
staff.groups.set(Group.objects.filter(name__in=["author", "support"]))
"""


def test_a_report_leads_to_a_corrected_mark_and_a_reply(site, page, tmp_path):
    site.hurry()
    miskeyed = question("sum", "kind: number\nanswer: 8", "What is $3 + 4$?")
    folder = write_course(tmp_path / "T", [lesson("T.1", miskeyed, status="in_review")])
    for command in (["import_course", folder], ["shell", "-c", CREATE_STAFF]):
        result = site.run(*command)
        assert result.returncode == 0, result.stderr
    server = site.serve()

    (asked,) = site.call("lessons/T.1/").json()["questions"]

    def answer(token, typed):
        body = {"id": str(uuid.uuid4()), "question": asked["id"], "variant": asked["variant"]}
        return site.call("answers/", body | {"response": {"value": typed}}, token).json()

    def read(path, token):
        (row,) = site.call(path, token=token).json()["results"]
        return row

    reporter, silent, lucky = (site.guest() for _ in range(3))
    wronged = answer(reporter, "14/2")
    others = [answer(silent, "7"), answer(lucky, "8")]
    assert [mark["correct"] for mark in (wronged, *others)] == [False, False, True]
    stability = read("review/cards/", reporter)["stability"]
    report = {"lesson": "T.1", "answer": wronged["id"], "category": "marking"}
    report |= {"message": "<b>Surely</b> this is 7?", "email": "pupil@example.com"}
    assert site.call("tell-us/", report, reporter).status_code == 201

    page.set_default_timeout(60_000)
    page.goto(f"{site.url}/admin/")
    page.get_by_label("Email").fill("staff@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("link", name="Reports", exact=True).click()
    page.get_by_role("link", name="<b>Surely</b> this is 7?").click()
    expect(page.locator(".as-shown").get_by_label("Answer")).to_have_value("14/2")
    expect(page.locator(".as-shown math")).to_contain_text("3+4")
    report_page = page.url

    page.get_by_role("link", name="Open in the editor").click()
    page.wait_for_url("**/change/?block=sum")
    replace_text(page, page.locator("#id_text").input_value().replace("answer: 8", "answer: 7"))
    with page.expect_navigation():
        page.locator("[name=_save]").first.click()

    page.goto(report_page)
    page.get_by_role("link", name="Last edit and regrading").click()
    expect(page.get_by_role("row", name="answer 8 7")).to_be_visible()
    page.get_by_role("button", name="Save and count what would change").click()
    page.get_by_text("Counted, not started").wait_for()
    expect(page.get_by_role("row", name="Would go up")).to_have_text("Would go up 2 2")
    expect(page.get_by_role("row", name="Would go down")).to_have_text("Would go down 1 1")
    assert not read("answers/", reporter)["correct"]
    page.get_by_role("button", name="Regrade").click()
    page.get_by_text("Done.").wait_for()

    page.goto(report_page)
    expect(page.locator(".marks tbody tr")).to_contain_text(["Right", "replaced"])
    page.get_by_label("Reply").fill("You were right. Your mark is corrected.")
    page.get_by_label("Private note").fill("Our slip.")
    page.get_by_label("Status").select_option("Resolved")
    page.get_by_label("Fixed in").select_option("T.1 revision 2")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#result_list .field-standing")).to_have_text("Resolved, replied")

    for token in (reporter, silent):
        regraded = read("answers/", token)
        assert regraded["correct"]
        assert [mark["correct"] for mark in regraded["earlier_marks"]] == [False]
        assert site.call("progress/", token=token).json()["lessons"][0]["state"] == "completed"
    assert read("review/cards/", reporter)["stability"] > stability
    kept = read("answers/", lucky)
    assert (kept["correct"], kept["earlier_marks"]) == (True, [])
    own = read("tell-us/", reporter)
    assert (own["status"], own["fixed_in_revision"]) == ("resolved", 2)
    assert [reply["message"] for reply in own["replies"]] == [
        "You were right. Your mark is corrected."
    ]
    assert "slip" not in str(own)
    # With no mail server set, letters are written to the log.
    wait_for(lambda: "Your mark is corrected." in server.log.read_text())
    assert "To: pupil@example.com" in server.log.read_text()
