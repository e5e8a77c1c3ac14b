"""Tell us: drafts, sending once, and the way back for a reply."""

from playwright.sync_api import expect

from accounts.models import Learner
from feedback import triage
from feedback.models import Report
from tests.support import content
from tests.web.visitor import press


def open_on(page, words):
    page.locator("#page-blocks").get_by_text(words).hover()
    press(page, "Tell us")
    return page.get_by_label("Your message")


def test_a_first_report_is_filed_once_and_its_reply_is_announced(asked, visitor, admin_user):
    visitor.expected_failures.append("ERR_FAILED")
    page = visitor.open("/lessons/T.1/")
    page.route("**/tell-us/", lambda route: (route.fetch(), route.abort()), times=1)
    open_on(page, "Some prose").fill("Unclear.")
    press(page, "Send")
    expect(page.get_by_role("dialog")).to_contain_text("can’t be reached")
    page.reload()
    press(page, "Finish it")
    press(page, "Send")
    expect(page.get_by_text("Your report has reached us")).to_be_visible()
    expect(page.locator(".unsent")).to_have_count(0)
    report = Report.objects.get()
    assert report.learner.is_guest

    expect(visitor.open("/").locator("#page-news")).not_to_contain_text("replied")
    triage.handle_report(report, admin_user, {"reply": "We’re on it.", "status": "in_progress"})
    visitor.open("/").get_by_role("link", name="Read the reply").click()
    page.wait_for_url("/reports/")
    expect(visitor.settle().locator(".report")).to_contain_text("In progress")
    expect(page.locator(".reply")).to_contain_text("We’re on it.")
    expect(visitor.open("/").locator("#page-news")).not_to_contain_text("replied")
    triage.handle_report(report, admin_user, {"status": "declined"})
    expect(visitor.open("/reports/").locator(".report")).to_contain_text("Declined")


def test_a_report_in_browser_only_makes_no_guest_and_says_so(asked, visitor):
    page = visitor.open("/lessons/T.1/")
    visitor.keep_to_browser()
    open_on(page, "Some prose").fill("Unclear.")
    expect(page.get_by_text("reply only by e-mail")).to_be_visible()
    press(page, "Send")
    expect(page.get_by_text("Your report has reached us")).to_be_visible()
    assert (Report.objects.count(), Learner.objects.count()) == (1, 0)


def test_a_cancelled_draft_stays_with_its_own_block(publish, visitor):
    maths = r"Then $2.5^2 + \frac{a+1}{2} x_i^{k} + \sqrt{y}$."
    publish(content.lesson("T.1", "First words.\n", "Second words.\n", maths))
    page = visitor.open("/lessons/T.1/")
    open_on(page, "First words").fill("About the first.")
    expect(page.get_by_label("About").locator("option").last).to_have_text(
        "Then 2.5²+((a+1)/2)x_i^k+√y."
    )
    press(page, "Cancel")
    expect(open_on(page, "Second words")).to_be_empty()
    page.reload()
    expect(open_on(page, "First words")).to_have_value("About the first.")
    page.get_by_label("About").select_option("Second words.")
    press(page, "Cancel")
    expect(page.locator(".unsent")).to_contain_text("Second words.About the first.")
    visitor.audit()
    press(page, "Discard it")
    expect(page.locator(".unsent")).to_have_count(0)
    assert visitor.list_stored() == []


def test_on_a_phone_the_button_is_beside_a_paragraph_low_in_a_folded_block(publish, arrive):
    inner = "\n\n".join(f"Paragraph {n}. {'Words to fill the page. ' * 12}" for n in range(9))
    publish(content.lesson("T.1", f"::: {{.deeper #proof}}\n{inner}\n:::\n"))
    page = arrive("phone").open("/lessons/T.1/#proof")
    paragraph = page.locator("#proof .block").last
    paragraph.tap()
    flag = page.get_by_role("button", name="Tell us", exact=True)
    expect(flag).to_be_in_viewport(ratio=1)
    assert abs(flag.bounding_box()["y"] - paragraph.bounding_box()["y"]) < 40
    flag.tap()
    expect(page.get_by_label("About").locator(":checked")).to_contain_text("Paragraph 8.")
