from tests.support.content import lesson, question


def test_a_part_called_step_is_no_step_of_a_run(publish, learner, gather):
    publish(lesson("T.1", question("q", "kind: parts\nask: [{name: step, answer: 7}]")))
    for typed in ("5", "7"):
        learner.answer(learner.questions("T.1")["q"], {"step": typed})
    assert gather()["q"].first_try_rate == 0
