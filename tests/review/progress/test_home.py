import pytest

from tests.support.content import RIGHT, RIGHT_LINE, lesson, question

SEVEN = {"value": "7"}


def tell(learner, code, kind, **extra):
    learner.post(f"lessons/{code}/events/", {"kind": kind, **extra}, 204)


@pytest.fixture
def diamond(publish):
    """T.1 needs T.2 and T.3, which both need T.4. T.5 stands apart."""
    needs = {"T.1": ["T.2", "T.3"], "T.2": ["T.4"], "T.3": ["T.4"], "T.4": [], "T.5": []}
    lessons = [
        lesson(
            code, question(f"q{code}"), question(f"r{code}"), needs=needed, front="minutes: 10\n"
        )
        for code, needed in needs.items()
    ]
    return lambda **options: publish(*lessons, **options)


def path_to(learner, code):
    path = learner.get(f"progress/path/{code}/")
    return [item["code"] for item in path["lessons"]], path["minutes"]


def test_the_path_holds_just_what_is_still_needed_in_an_order_that_works(diamond, learner):
    diamond()
    assert path_to(learner, "T.1") == (["T.4", "T.2", "T.3", "T.1"], 40)
    tell(learner, "T.2", "known")
    assert path_to(learner, "T.1") == (["T.4", "T.3", "T.1"], 30)
    tell(learner, "T.3", "known")
    assert path_to(learner, "T.1") == (["T.1"], 10)
    assert path_to(learner, "T.2") == ([], 0)
    learner.get("progress/path/NOPE/", 404)


def test_already_known_unlocks_and_can_be_taken_back(diamond, learner):
    diamond()
    tell(learner, "T.4", "known")
    assert learner.states()["T.2"] == "ready"
    (course,) = learner.get("progress/")["courses"]
    assert (course["lessons"], course["completed"], course["minutes_left"]) == (5, 1, 40)
    tell(learner, "T.4", "not_known")
    assert learner.states()["T.2"] == "locked"


def test_a_binding_lock_shuts_the_lesson_but_loses_no_answer(diamond, learner, anyone):
    diamond()
    shown = learner.questions("T.2")["qT.2"]
    diamond(settings="locks: binding")
    for reader in (learner, anyone):
        assert reader.get("lessons/T.2/", 403)["missing"] == ["T.4"]
    assert [page["code"] for page in learner.get("courses/T/bundle/")["lessons"]] == ["T.4", "T.5"]
    assert learner.answer(shown, SEVEN)["correct"]
    for shown in learner.questions("T.4").values():
        learner.answer(shown, SEVEN)
    assert learner.get("lessons/T.2/")


def test_nothing_that_a_learner_only_says_opens_a_binding_lock(publish, learner):
    publish(lesson("A.1", question("a")), lesson("A.2", question("b")), code="A")
    shut = lesson("T.2", "Words.", needs=["T.1", "A.1"])
    publish(lesson("T.1", question("q")), shut, settings="locks: binding")
    for code in ("A.1", "A.2", "T.1", "T.2"):
        tell(learner, code, "known")
    assert learner.post("lessons/T.2/events/", {"kind": "read"}, 403)["code"] == "locked"
    assert sorted(learner.get("lessons/T.2/", 403)["missing"]) == ["A.1", "T.1"]
    home = learner.get("progress/")
    assert [item["code"] for item in home["lessons"] if item["can_skip"]] == ["A.2"]
    assert learner.states() == {"A.1": "ready", "A.2": "completed", "T.1": "ready", "T.2": "locked"}
    assert path_to(learner, "T.2")[0] == ["A.1", "T.1", "T.2"]


def test_the_resume_point_is_the_last_place_in_a_lesson_under_way(diamond, learner):
    diamond()
    assert learner.get("progress/")["resume"] is None
    tell(learner, "T.2", "visit", block="rT.2")
    home = learner.get("progress/")
    assert (home["resume"], home["next_lesson"]) == ({"lesson": "T.2", "block": "rT.2"}, "T.4")
    asked = learner.questions("T.5")
    learner.answer(asked["qT.5"], SEVEN)
    assert learner.get("progress/")["resume"] == {"lesson": "T.5", "block": "qT.5"}
    learner.answer(asked["rT.5"], SEVEN)
    assert learner.get("progress/")["resume"]["lesson"] == "T.2"


def test_reading_completes_only_a_lesson_with_no_questions_and_for_good(publish, learner):
    publish(lesson("T.1", "Prose."), lesson("T.2", question("q")))
    for code in ("T.1", "T.2"):
        tell(learner, code, "read")
    publish(lesson("T.1", question("added")))
    assert learner.states() == {"T.1": "completed", "T.2": "started"}


def test_a_streak_lasts_until_a_whole_day_is_missed(learner, asked, clock):
    for day in ("02-26", "02-28", "03-01", "03-01"):
        learner.answer(asked["seven"], RIGHT["seven"], answered_at=f"2030-{day}T11:00:00Z")
    learner.answer(asked["seven"], {"value": "8"})
    assert learner.all("progress/activity/?days=3") == [
        {"date": "2030-02-28", "answers": 1, "right": 1},
        {"date": "2030-03-01", "answers": 3, "right": 2},
    ]
    for moment, streak in [("03-01 12:00", 2), ("03-03 03:00", 2), ("03-03 04:00", 0)]:
        clock(f"2030-{moment}")
        assert learner.get("progress/")["streak"] == streak


def test_usual_mistakes_come_most_frequent_first(learner, asked):
    for wrong in ({"slope": "28/15"}, {"intercept": "7.5"}, {"intercept": "7.5"}, {"mse": "77"}):
        learner.answer(asked["fit"], RIGHT_LINE | wrong)
    mistakes = learner.all("progress/mistakes/")
    assert [(item["code"], item["count"]) for item in mistakes] == [
        ("intercept_sign", 2),
        ("mixed_divisors", 1),
    ]
    assert (mistakes[0]["lesson"], "7.5" in mistakes[0]["example"]) == ("T.1", True)
