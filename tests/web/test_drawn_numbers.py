"""A question with drawn numbers, from the editor to Review."""

import math
import re

from playwright.sync_api import expect

from accounts.models import Learner
from courses.models import Lesson
from tests.authoring.steps import type_at_end
from tests.support.content import lesson
from tests.support.drawn import standard_error
from tests.web.visitor import press


def work_out(card):
    n, s = map(float, re.findall(r"[\d.]*\d", card.locator(".prompt").first.inner_text()))
    return f"{s / math.sqrt(n):.5g}"


def test_an_author_tries_each_draw_and_a_learner_meets_new_numbers_in_review(
    publish, learner, visitor, client, clock
):
    publish(lesson("T.1", "Some prose.", status="in_review"))
    client.force_login(Learner.objects.create_superuser("author@example.org", "a long phrase"))
    cookies = [{"name": name, "value": item.value} for name, item in client.cookies.items()]
    visitor.context.add_cookies([cookie | {"url": visitor.origin} for cookie in cookies])
    page = visitor.page
    page.goto(f"/admin/courses/lesson/{Lesson.objects.get().pk}/change/")
    type_at_end(page, "\n\n" + standard_error(prompt="A sample of {{n}} has a deviation of {{s}}."))
    trial = page.frame_locator("iframe").locator("#se")
    expect(trial).to_contain_text("A sample of 25 has a deviation of 6.2.")
    trial.get_by_text("Solution", exact=True).click()
    press(trial, "Next variant")
    expect(trial).to_contain_text("Variant 1 of 100")
    page.keyboard.press("Enter")
    expect(trial).to_contain_text("Variant 2 of 100")
    expect(trial.locator(".solution-for-staff")).to_be_visible()
    trial.get_by_label("Standard error").fill(work_out(trial))
    press(trial, "Check")
    expect(trial).to_contain_text("Score: 100%")
    page.locator("[name=_save]").click()
    expect(page.locator(".messagelist")).to_contain_text("changed successfully")

    visitor.become(learner)
    visitor.open("/lessons/T.1/")
    page.get_by_label("Standard error").fill("1.24")
    press(page, "Check")
    expect(visitor.block("se")).to_contain_text("Right.")
    clock("2030-03-20 12:00")
    card = visitor.open("/review/").locator(".sitting")
    expect(card).to_contain_text("A sample of")
    expect(card).not_to_contain_text("25 has a deviation of 6.2")
    page.get_by_label("Standard error").fill(work_out(card))
    press(page, "Check")
    expect(card).to_contain_text("Right.")
