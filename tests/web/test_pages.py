"""What the server sends, before any script runs."""

import gzip
import re

import pytest

from quizzes.lessons import list_block_ids
from tests.support import content

NESTED = content.lesson(
    "T.1",
    "## A *heading*\n\nProse with $x$, a note[^1] and `code`.\n\n[^1]: The note.\n",
    "::::: {.callout-tip title='Outer'}\n:::: {.deeper}\nInner words.\n",
    content.question("deep"),
    "::::\n:::::\n",
    "::: {#fig-pair}\nA first panel.\n\nThe caption of both.\n:::\n",
)


def read(client, path, status=200, **headers):
    response = client.get(path, headers=headers)
    assert response.status_code == status
    return response.content.decode()


def test_each_block_is_on_the_page_once_under_its_own_id(publish, anyone, client):
    publish(NESTED)
    html = read(client, "/lessons/T.1/")
    ids = re.findall(r'<div class="block" id="([^"]+)"', html)
    assert sorted(ids) == sorted(list_block_ids(anyone.get("lessons/T.1/")["blocks"]))
    for words in ("Outer", "Inner words.", "The note.", "The caption of both."):
        assert html.count(words) == 1


def test_a_page_holds_prompts_and_choices_but_no_key_or_solution(asked, client):
    html = read(client, "/lessons/T.1/")
    assert "<li>Down</li>" in html
    assert "Work it out." in html
    assert "secret" not in html.lower()
    assert "First hint" not in html


@pytest.mark.parametrize("path", ["/", "/lessons/T.1/", "/review/", "/account/", "/reset/"])
def test_a_page_sets_no_cookie_and_allows_only_our_own_scripts(asked, client, path):
    response = client.get(path)
    assert not response.cookies
    policy = dict(rule.split(" ", 1) for rule in response["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == "'none'"
    assert policy["script-src"] == policy["style-src"] == policy["connect-src"] == "'self'"


def test_an_authors_title_stays_text(publish, client):
    publish(content.lesson("T.1", "Words.").replace("About T.1", "a <b>bold</b> claim"))
    for path in ("/", "/lessons/T.1/"):
        assert "a &lt;b&gt;bold&lt;/b&gt; claim" in read(client, path)
        assert "<b>bold" not in read(client, path)


@pytest.mark.parametrize("path", ["/lessons/T.2/", "/lessons/T.3/", "/nowhere/"])
def test_a_draft_is_as_missing_as_a_page_that_never_was(publish, client, path):
    publish(content.LINES, content.lesson("T.2", "Unready words.", status="draft"))
    html = read(client, path, 404)
    assert "search the lessons" in html
    assert "Unready" not in html


def test_a_binding_lock_keeps_the_text_from_all_but_those_who_opened_it(publish, learner, client):
    later = content.lesson("T.2", "Later words.", needs=["T.1"])
    publish(content.LINES, later, settings="locks: binding")
    token = {"Authorization": f"Bearer {learner.token}"}
    assert "Later words" not in read(client, "/lessons/T.2/", 403, **token)
    for key, shown in learner.questions("T.1").items():
        learner.answer(shown, content.RIGHT[key])
    assert "Later words" in read(client, "/lessons/T.2/", **token)
    assert "Later words" not in read(client, "/lessons/T.2/", 403)


def test_a_site_without_courses_says_how_to_add_one(db, client):
    assert "no lessons here yet" in read(client, "/")


def test_the_maths_font_is_compressed_for_browsers_that_take_it(client):
    plain = client.get("/fonts/stix-two-math.ttf").content
    packed = client.get("/fonts/stix-two-math.ttf", headers={"Accept-Encoding": "gzip, br"})
    assert b"MATH" in plain[:1000]
    assert packed["Content-Encoding"] == "gzip"
    assert gzip.decompress(packed.content) == plain
