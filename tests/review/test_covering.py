import io
import random

import pytest
from django.core.management import call_command

from accounts.models import Learner
from review import scheduling
from review.models import Card
from review.rebuilding import rebuild_cards
from tests.accounts.people import sign_up
from tests.review.covering import RIGHT, WRONG, covering, on
from tests.support.client import Api, answer_body
from tests.support.content import lesson, question

BASE = lesson("T.1", covering("base"), covering("other"))


@pytest.fixture
def met(publish, learner, clock):
    """Two questions that were right on 1 March, so are due on the 3rd. `top` covers `base`."""
    publish(BASE, lesson("T.2", covering("top", "T.1#base"), needs=["T.1"]))
    asked = learner.questions("T.1") | learner.questions("T.2")
    for key in ("base", "top"):
        learner.answer(asked[key], RIGHT)
    clock("2030-03-03 12:00")
    return asked


def test_a_right_review_excuses_the_card_that_it_covers(learner, met):
    due = learner.all("review/due/")
    assert [(item["question"]["key"], item["covers"]) for item in due] == [
        ("top", [met["base"]["id"]]),
        ("base", []),
    ]
    learner.answer(met["top"], RIGHT)
    card, top = learner.card(met["base"]), learner.card(met["top"])
    assert (card["covered_on"], card["covered_by"]) == ("2030-03-03", met["top"]["id"])
    assert card["stability"] == top["stability"]
    assert (card["reviews"], card["last_reviewed"]) == (1, "2030-03-01")
    summary = learner.get("review/summary/")
    assert (summary["covered"], summary["remembered"], summary["due_count"]) == ([card], 1, 0)
    assert learner.states() == {"T.1": "started", "T.2": "mastered"}


@pytest.mark.parametrize(
    "answers",
    [
        [(WRONG, {}), (RIGHT, {})],
        [(RIGHT, {"hints_used": 1})],
        [(RIGHT, {"saw_solution": True})],
        [(RIGHT, {"practice": True})],
    ],
)
def test_a_miss_help_or_practice_gives_the_covered_card_nothing(learner, met, answers):
    before = learner.card(met["base"])
    for response, extra in answers:
        learner.answer(met["top"], response, **extra)
    assert learner.card(met["base"]) == before


def test_a_card_is_excused_only_when_nearly_due_and_never_twice_in_a_row(learner, met, clock):
    clock("2030-12-01 12:00")
    learner.answer(met["base"], RIGHT, **on(3))
    reviewed = learner.card(met["base"])
    due_day = int(reviewed["due"][-2:])
    learner.answer(met["top"], RIGHT, **on(due_day - 4))
    assert learner.card(met["base"]) == reviewed
    learner.answer(met["top"], RIGHT, **on(due_day - 1))
    excused = learner.card(met["base"])
    assert excused["due"] > reviewed["due"]
    learner.answer(met["top"], RIGHT)
    assert learner.card(met["base"]) == excused
    assert learner.due_keys() == ["base"]
    learner.answer(met["base"], RIGHT)
    assert learner.card(met["base"])["covered_on"] is None


def test_a_miss_on_the_same_day_outweighs_being_covered(learner, met):
    learner.answer(met["top"], RIGHT)
    learner.answer(met["base"], WRONG)
    card = learner.card(met["base"])
    assert (card["covered_on"], card["lapses"]) == (None, 1)


def test_a_covering_card_gets_a_place_first_and_what_it_excuses_uses_none(learner, met):
    learner.answer(met["other"], RIGHT, **on(1))
    learner.patch("me/", {"daily_limit": 2})
    assert learner.due_keys() == ["top", "base"]
    learner.answer(met["top"], RIGHT)
    assert learner.due_keys() == ["other"]


def test_cards_follow_an_edit_of_covers_at_once(publish, learner, met):
    learner.answer(met["top"], RIGHT)
    excused = learner.card(met["base"])
    publish(lesson("T.2", covering("top")))
    assert learner.due_keys() == ["base"]
    publish(lesson("T.2", covering("top", "T.1#base")))
    assert learner.card(met["base"]) == excused


def test_covering_starts_when_the_other_course_arrives(publish, learner, clock):
    outside = "outside: [{code: T.1, title: Elsewhere}]"
    publish(lesson("U.1", covering("top", "T.1#base")), code="U", settings=outside)
    publish(BASE)
    base = learner.questions("T.1")["base"]
    learner.answer(base, RIGHT)
    clock("2030-03-03 12:00")
    learner.answer(learner.questions("U.1")["top"], RIGHT)
    assert learner.card(base)["covered_on"] == "2030-03-03"


def test_a_replay_that_is_overtaken_leaves_no_old_covered_card(learner, met, monkeypatch):
    monkeypatch.setattr(scheduling, "BATCH_SIZE", 1)
    learner.get("review/cards/")
    learner.answer(met["top"], RIGHT)
    replay, store = scheduling.replay_cards, scheduling._store

    def store_one_batch(*arguments):
        assert store(*arguments)
        raise TimeoutError

    def be_overtaken(cards):
        """Another process takes a newer answer, and is killed after its first batch."""
        monkeypatch.setattr(scheduling, "replay_cards", replay)
        old = replay(cards)
        learner.answer(met["base"], WRONG)
        monkeypatch.setattr(scheduling, "_store", store_one_batch)
        with pytest.raises(TimeoutError):
            scheduling.catch_up(Learner.objects.get().pk)
        monkeypatch.setattr(scheduling, "_store", store)
        return old

    monkeypatch.setattr(scheduling, "replay_cards", be_overtaken)
    assert learner.card(met["base"])["lapses"] == 1


def write_web(covers, answer=7):
    """Four questions and a self-rated one. `covers` has the keys that each covers."""

    def write(key):
        kind = "recall" if key == "e" else f"number\nanswer: {answer if key == 'a' else 7}"
        return question(
            key, f"kind: {kind}\ncovers: [{', '.join(covers.get(key, ''))}]", solution="S"
        )

    return lesson("T.1", *map(write, "abcde"))


@pytest.mark.parametrize("seed", range(4))
def test_cards_agree_with_a_rebuild_whatever_arrives_when(publish, clock, monkeypatch, seed):
    chance = random.Random(seed)
    covers = {"a": "bc", "b": "cd", "e": "ad"}
    publish(write_web(covers))
    clock("2030-04-01 12:00")
    monkeypatch.setattr(scheduling, "BATCH_SIZE", 3)
    account, guest = sign_up("a@example.com"), Api.guest()
    asked = account.questions("T.1")

    def make_answer(key):
        response = {"rating": "good"} if key == "e" else chance.choice([RIGHT] * 4 + [WRONG])
        extra = on(chance.randint(1, 31), chance.randint(0, 23))
        extra |= chance.choice([{}] * 6 + [{"hints_used": 1}, {"practice": True}])
        return answer_body(asked[key], response, **extra)

    def check():
        kept = account.all("review/cards/")
        Card.objects.update(due="2000-01-01")
        rebuild_cards()
        assert account.all("review/cards/") == kept
        return any(card["covered_on"] for card in kept)

    def upload(sender):
        keys = chance.choices("abcde", k=chance.choice([1, 1, 5]))
        sender.post("answers/batch/", {"answers": list(map(make_answer, keys))})

    def undo():
        account.send("POST", "review/undo/", {})

    def edit_covers():
        covers["a"] = chance.choice(["", "b", "cd"])
        publish(write_web(covers))

    def regrade():
        publish(write_web(covers, answer=8))
        call_command("regrade", "--lower", stdout=io.StringIO())

    def merge():
        for _ in range(4):
            upload(guest)
        account.post("auth/merge/", {"guest_token": guest.token}, 204)

    steps = [lambda: upload(account)] * 8 + [undo, undo, edit_covers, merge]
    chance.shuffle(steps)
    were_covered = [(step(), check())[1] for step in (*steps, regrade)]
    assert any(were_covered)
