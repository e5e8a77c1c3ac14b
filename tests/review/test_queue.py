import pytest

from tests.support.content import RIGHT, lesson, question

SEVEN, EIGHT = {"value": "7"}, {"value": "8"}


@pytest.fixture
def two_lessons(publish, learner, clock):
    """Three answered questions in each. T.1 needs T.2, though it sorts first."""
    later = lesson("T.1", *(question(f"b{n}") for n in range(3)), needs=["T.2"])
    publish(later, lesson("T.2", *(question(f"a{n}") for n in range(3))))
    asked = learner.questions("T.1") | learner.questions("T.2")
    for shown in asked.values():
        learner.answer(shown, SEVEN)
    return asked


def test_the_queue_mixes_lessons_and_each_question_names_its_own(two_lessons, learner, clock):
    clock("2030-03-03 12:00")
    lessons = [item["question"]["lesson"]["code"] for item in learner.all("review/due/")]
    assert lessons == ["T.2", "T.1"] * 3


def test_after_an_absence_a_days_work_is_bounded_and_prerequisites_come_first(
    two_lessons, learner, clock
):
    learner.patch("me/", {"daily_limit": 4})
    clock("2031-03-01 12:00")
    assert learner.due_keys() == ["a0", "b0", "a1", "a2"]
    for key in learner.due_keys():
        assert learner.get("progress/")["due_count"] == len(learner.due_keys())
        learner.answer(two_lessons[key], SEVEN)
    assert learner.due_keys() == []
    clock("2031-03-02 12:00")
    assert learner.due_keys() == ["b1", "b2"]


def test_a_missed_card_comes_last_until_it_is_put_right(two_lessons, learner, clock):
    clock("2030-03-03 12:00")
    learner.answer(two_lessons["a0"], EIGHT)
    scheduled = learner.card(two_lessons["a0"])
    learner.answer(two_lessons["a0"], EIGHT)
    last = learner.all("review/due/")[-1]
    assert (last["question"]["key"], last["again"]) == ("a0", True)
    learner.answer(two_lessons["a0"], SEVEN)
    assert "a0" not in learner.due_keys()
    assert learner.card(two_lessons["a0"]) == scheduled


def test_a_card_that_keeps_failing_points_to_its_lesson_and_prerequisites(
    two_lessons, learner, clock
):
    for day in (2, 3, 4):
        clock(f"2030-03-0{day} 12:00")
        assert all(item["leech"] is None for item in learner.all("review/due/"))
        learner.answer(two_lessons["b0"], EIGHT)
    leech = learner.all("review/due/")[-1]["leech"]
    assert (leech["lesson"]["code"], leech["prerequisites"][0]["code"]) == ("T.1", "T.2")


def test_a_question_met_alone_states_its_lessons_residual_sign(publish, learner):
    settings = "kind: least_squares\ndata: {x: [1, 2], y: [1, 3]}\nline: {slope: 1}\nask: residuals"
    publish(lesson("T.1", question("q", settings), front="residual: target-minus-prediction\n"))
    shown = learner.questions("T.1")["q"]
    assert learner.answer(shown, {"residuals": "0; 1"}, answered_at="2020-01-01T12:00:00Z")[
        "correct"
    ]
    assert "target − prediction" in learner.all("review/due/")[0]["question"]["prompt_html"]


def test_a_suspended_card_waits_until_it_is_resumed(two_lessons, learner, clock):
    path = f"review/cards/{two_lessons['a0']['id']}/"
    clock("2030-03-03 12:00")
    learner.post(f"{path}suspend/", None, 204)
    assert "a0" not in learner.due_keys()
    assert learner.all("review/forecast/?days=1")[0]["due"] == 5
    learner.post(f"{path}resume/", None, 204)
    assert "a0" in learner.due_keys()
    learner.post("review/cards/999/suspend/", None, 404)


def test_the_forecast_counts_each_day_and_puts_the_overdue_on_today(two_lessons, learner, clock):
    assert [day["due"] for day in learner.all("review/forecast/?days=4")] == [0, 0, 6, 0]
    clock("2030-03-09 12:00")
    assert learner.all("review/forecast/")[0] == {"date": "2030-03-09", "due": 6, "offered": 6}


def test_undo_takes_back_the_last_rating_and_lets_another_count(learner, asked, clock):
    learner.post("review/undo/", None, 409)
    learner.answer(asked["fact"], {"rating": "good"})
    before = learner.card(asked["fact"])
    clock("2030-03-03 12:00")
    slip = learner.answer(asked["fact"], {"rating": "again"})
    learner.answer(asked["seven"], RIGHT["seven"])
    for _ in range(2):
        assert learner.post("review/undo/", {"answer": slip["id"]})["answer"] == slip["id"]
    assert learner.card(asked["fact"]) == before
    assert len(learner.all("answers/")) == 3
    learner.answer(asked["fact"], {"rating": "good"})
    assert learner.card(asked["fact"])["stability"] > 10


def test_undoing_the_only_rating_leaves_no_card(learner, asked):
    learner.answer(asked["fact"], {"rating": "easy"})
    assert learner.card(asked["fact"])
    learner.post("review/undo/")
    assert (learner.card(asked["fact"]), learner.states()) == (None, {"T.1": "ready"})


def test_retention_and_the_longest_interval_move_due_dates(learner, asked, clock):
    learner.answer(asked["fact"], {"rating": "easy"})
    usual = learner.card(asked["fact"])["due"]
    learner.patch("me/", {"retention": 0.8})
    assert learner.card(asked["fact"])["due"] > usual
    learner.patch("me/", {"longest_interval_days": 2})
    assert learner.card(asked["fact"])["due"] == "2030-03-03"


def test_a_lessons_cards_do_not_all_return_together(publish, learner):
    publish(lesson("T.1", *(question(f"q{n}", "kind: recall", solution="A") for n in range(30))))
    for shown in learner.questions("T.1").values():
        learner.answer(shown, {"rating": "easy"})
    assert len({card["due"] for card in learner.all("review/cards/")}) > 1
