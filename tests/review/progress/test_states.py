from tests.support.content import RIGHT, lesson, question

SEVEN = {"value": "7"}


def test_a_lesson_goes_from_ready_to_mastered(learner, asked, clock):
    assert learner.states() == {"T.1": "ready"}
    for key in ("fit", "seven", "way"):
        learner.answer(asked[key], RIGHT[key])
    learner.answer(asked["fact"], {"rating": "again"})
    assert learner.states() == {"T.1": "started"}
    for key in RIGHT:
        learner.answer(asked[key], RIGHT[key])
    assert learner.states() == {"T.1": "completed"}
    clock("2030-03-05 12:00")
    for key in RIGHT:
        assert learner.states() == {"T.1": "completed"}
        learner.answer(asked[key], RIGHT[key])
    assert learner.states() == {"T.1": "mastered"}


def test_a_lock_names_what_is_missing_and_only_advises(publish, learner):
    outside = "outside: [{code: P01, title: Python}]"
    later = lesson("T.1", question("a"), question("b"), needs=["T.2", "P01"])
    publish(later, lesson("T.2", question("c")), settings=outside)
    learner.answer(learner.questions("T.1")["a"], SEVEN)
    home = learner.get("progress/")
    first = home["lessons"][0]
    assert (first["state"], first["missing"], first["questions_known"]) == ("locked", ["T.2"], 1)
    assert home["next_lesson"] == "T.2"
    learner.answer(learner.questions("T.2")["c"], SEVEN)
    assert learner.states() == {"T.1": "started", "T.2": "completed"}


def test_a_reused_question_counts_in_both_lessons_but_starts_only_its_own(publish, learner):
    publish(
        lesson("T.1", question("a")),
        lesson("T.2", '::: {.question from="T.1#a"}\n:::', question("b")),
    )
    learner.answer(learner.questions("T.2")["a"], SEVEN)
    assert learner.states() == {"T.1": "completed", "T.2": "ready"}
    learner.answer(learner.questions("T.2")["b"], SEVEN)
    assert learner.states()["T.2"] == "completed"


def test_a_later_edit_never_takes_completed_away(publish, learner, clock):
    publish(lesson("T.1", question("a")))
    shown = learner.questions("T.1")["a"]
    clock("2030-03-02 12:00")
    publish(lesson("T.1", question("a"), question("b")))
    learner.answer(shown, SEVEN)
    assert learner.states() == {"T.1": "started"}
    learner.answer(shown, SEVEN, answered_at="2030-03-01T13:00:00Z")
    assert learner.states() == {"T.1": "completed"}


def test_removing_the_last_unanswered_question_completes_the_lesson(publish, learner):
    publish(lesson("T.1", question("a"), question("b")))
    learner.answer(learner.questions("T.1")["a"], SEVEN)
    publish(lesson("T.1", question("a")))
    assert learner.states() == {"T.1": "completed"}
