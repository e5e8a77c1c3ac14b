import csv
import io
import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import fsrs
import pytest
from django.core.management import call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from quizzes.models import Answer, Mark
from review.models import Card
from tests.support.client import answer_body
from tests.support.content import LINES, RIGHT, lesson, question
from tests.support.needs import reference_file

START = datetime(2020, 1, 1, tzinfo=UTC)
RATINGS = ["again", "hard", "good", "easy"]


def upload(learner, bodies):
    return [
        item["status"] for item in learner.post("answers/batch/", {"answers": bodies})["results"]
    ]


def rebuild():
    call_command("rebuild", stdout=io.StringIO())


def test_each_answer_in_a_batch_gets_the_status_that_it_would_get_alone(learner, asked):
    earlier, new = (answer_body(asked["seven"], RIGHT["seven"]) for _ in range(2))
    learner.post("answers/", earlier, 201)
    batch = [
        earlier,
        new,
        new,
        new | {"response": {"value": "8"}},
        answer_body(asked["seven"], {"value": "1,234"}),
        answer_body(asked["seven"], {"value": "\0"}),
        answer_body(asked["seven"] | {"variant": "gone"}, RIGHT["seven"]),
        "junk",
        None,
    ]
    results = learner.post("answers/batch/", {"answers": batch})["results"]
    assert [item["status"] for item in results] == [200, 201, 200, 409, 422, 400, 404, 400, 400]
    assert [item["id"] for item in results[:7]] == [body["id"] for body in batch[:7]]
    assert (results[1]["correct"], results[4]["code"]) == (True, "ambiguous")
    assert Answer.objects.count() == 2


def test_a_batch_past_the_limit_is_refused_whole(learner):
    assert learner.post("answers/batch/", {"answers": [{}] * 1001}, 400)["field"] == "answers"


@settings(max_examples=20)
@given(
    log=st.lists(
        st.tuples(st.sampled_from(["seven", "fact"]), st.integers(0, 3), st.integers(0, 60)),
        min_size=1,
        max_size=12,
    ),
    shuffler=st.randoms(),
)
def test_any_order_with_duplicates_and_a_rebuild_give_the_same_cards(learner, asked, log, shuffler):
    bodies = [
        answer_body(
            asked[key],
            {"rating": RATINGS[grade]} if key == "fact" else {"value": str(6 + grade % 2)},
            answered_at=(START + timedelta(hours=8 * time)).isoformat(),
            hints_used=grade // 2,
        )
        for key, grade, time in sorted(log, key=lambda entry: entry[2])
    ]

    def start_again():
        Answer.objects.all().delete()
        Card.objects.all().delete()

    start_again()
    for body in bodies:
        learner.post("answers/", body, 201)
    tidy = learner.all("review/cards/"), learner.get("progress/")
    start_again()
    jumbled = bodies + shuffler.choices(bodies, k=3)
    shuffler.shuffle(jumbled)
    for start in range(0, len(jumbled), 4):
        upload(learner, jumbled[start : start + 4])
        learner.all("review/cards/")
    assert (learner.all("review/cards/"), learner.get("progress/")) == tidy
    Card.objects.update(stability=1, known_at=None)
    rebuild()
    assert (learner.all("review/cards/"), learner.get("progress/")) == tidy


def test_a_rebuild_reads_marks_and_never_marks(learner, asked):
    learner.answer(asked["seven"], {"value": "8"})
    mark = Mark.objects.get()
    mark.pk, mark.correct = None, True
    mark.save()
    rebuild()
    assert (Mark.objects.count(), Card.objects.get().stability) == (2, 2.3065)


def test_two_devices_and_a_rebuild_at_once_count_each_answer_once(lines_site):
    site = lines_site
    site.serve("--workers", "2")
    token, shown = site.guest(), site.call("lessons/T.1/").json()["questions"][3]
    bodies = [
        answer_body(
            shown, {"rating": RATINGS[day % 4]}, answered_at=(START + timedelta(day)).isoformat()
        )
        for day in range(60)
    ]

    def send(order):
        statuses = []
        for start in range(0, len(order), 6):
            reply = site.call("answers/batch/", {"answers": order[start : start + 6]}, token)
            statuses += [item["status"] for item in reply.json()["results"]]
            assert site.call("review/due/", token=token).ok
        return statuses

    with ThreadPoolExecutor(4) as pool:
        rebuilding = pool.submit(site.run, "rebuild")
        statuses = [
            status for sent in pool.map(send, [bodies, bodies, bodies[::-1]]) for status in sent
        ]
    assert rebuilding.result().returncode == 0
    assert sorted(statuses) == [200] * 120 + [201] * 60
    cards = site.call("review/cards/", token=token).json()
    assert cards["results"][0]["reviews"] == 60
    site.run("rebuild")
    assert site.call("review/cards/", token=token).json() == cards


@pytest.mark.parametrize(
    ("edits", "typed", "correct"),
    [
        ([("Work it out.", 8)], "8", True),
        ([("Work it out.", 8)], "7", True),
        ([("Work it out.", 8)], "9", False),
        ([("Work it out.", 8), ("Reworded.", 8)], "8", True),
        ([("Work it out.", 8), ("Work it out.", 9)], "8", False),
        ([("Work it out.", 8), ("Work it out.", 7)], "8", False),
        ([("Other numbers.", 8)], "8", False),
    ],
)
def test_a_late_answer_gets_the_better_mark_only_if_its_key_was_corrected(
    publish, learner, edits, typed, correct
):
    publish(lesson("T.1", question("q")))
    shown = learner.questions("T.1")["q"]
    for prompt, key in edits:
        publish(lesson("T.1", question("q", f"kind: number\nanswer: {key}", prompt)))
    body = answer_body(shown, {"value": typed})
    receipt = learner.post("answers/", body, 201)
    assert receipt["correct"] is correct
    assert learner.post("answers/", body, 200) == receipt


def test_a_bundle_has_hints_and_self_rated_solutions_only(anyone, asked):
    bundle = anyone.get("courses/T/bundle/")
    (page,) = bundle["lessons"]
    questions = {item["key"]: item for item in page["questions"]}
    assert len(questions["fit"]["hints_html"]) == 2
    assert questions.pop("fact")["solution_html"] == "<p>A secret fact.</p>"
    assert "secret" not in json.dumps(questions).lower()
    online = anyone.get("lessons/T.1/")
    assert page | {"questions": None} == online | {"questions": None}


def test_a_bundles_etag_changes_with_the_course_but_not_with_a_draft(publish, anyone, asked):
    def fetch_again():
        return anyone.send("GET", "courses/T/bundle/", **{"If-None-Match": etag}).status_code

    etag = anyone.send("GET", "courses/T/bundle/")["ETag"]
    assert fetch_again() == 304
    publish(LINES.replace("published", "draft").replace("Count.", "Count again."))
    assert fetch_again() == 304
    publish(LINES.replace("Count.", "Count again."))
    assert fetch_again() == 200


def test_a_real_anki_log_gives_the_cards_that_fsrs_gives(publish, learner):
    with reference_file("memory/anki_reviews.csv").open(newline="") as file:
        reviews = sorted(csv.DictReader(file), key=lambda review: review["review_time"])
    keys = sorted({review["card_id"] for review in reviews})
    texts = [question(key, "kind: recall", solution="A") for key in keys]
    publish(lesson("T.1", *texts[:700]), lesson("T.2", *texts[700:]))
    asked = learner.questions("T.1") | learner.questions("T.2")
    learner.patch("me/", {"day_starts_at": 11, "longest_interval_days": 36_500})

    scheduler = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
    expected, bodies = {}, []
    for number, review in enumerate(reviews):
        key, rating = review["card_id"], int(review["review_rating"])
        body = answer_body(
            asked[key], {"rating": RATINGS[rating - 1]}, answered_at=review["review_time"]
        )
        bodies.append(body | {"id": str(uuid.UUID(int=number + 1))})
        shifted = datetime.fromisoformat(review["review_time"]) - timedelta(hours=11)
        day = shifted.replace(hour=0, minute=0, second=0, microsecond=0)
        card = expected.get(key) or fsrs.Card(card_id=1)
        if card.last_review != day:
            expected[key], _ = scheduler.review_card(card, fsrs.Rating(rating), day)
    for start in reversed(range(0, len(bodies), 1000)):
        assert set(upload(learner, bodies[start : start + 1000])) == {201}

    cards = {card["question_id"]: card for card in learner.all("review/cards/?limit=1000")}
    assert len(cards) == len(keys)
    for key, theirs in expected.items():
        ours = cards[asked[key]["id"]]
        assert (ours["stability"], ours["difficulty"]) == (theirs.stability, theirs.difficulty)
        moved = abs((datetime.fromisoformat(ours["due"]).date() - theirs.due.date()).days)
        interval = (theirs.due - theirs.last_review).days
        assert moved <= (0 if interval < 3 else 1 + interval // 20)
