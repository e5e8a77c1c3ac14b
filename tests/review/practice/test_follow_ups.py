import json

import pytest

from quizzes.withholding import WITHHELD
from review.practice.tasks import train_learner_model
from tests.classes.school import LESSON, School, double, read_number
from tests.review.covering import RIGHT, WRONG, covering, on
from tests.support.client import Api
from tests.support.content import lesson, question


@pytest.fixture
def asked(publish, learner, clock):
    publish(
        lesson("T.1", covering("easy"), covering("hard")),
        lesson("T.2", covering("part", is_drawn=True), covering("unrelated")),
        lesson("T.3", covering("top", "T.2#part", is_drawn=True), needs=["T.1"]),
    )
    clock("2030-03-20 12:00")
    return {key: item for code in "123" for key, item in learner.questions(f"T.{code}").items()}


def follow_up(learner, shown):
    return learner.get(f"review/after-miss/{shown['id']}/")


def test_no_numbers_come_back_on_the_day_that_they_were_answered_or_solved(learner, asked):
    learner.answer(asked["top"], WRONG)
    seen = [asked["top"]["variant"]]
    while retry := follow_up(learner, asked["top"])["retry"]:
        assert learner.all("review/due/")[0]["question"]["variant"] not in seen
        seen.append(retry["variant"])
        if len(seen) % 2:
            learner.reveal(retry, "solution")
        else:
            learner.answer(retry, WRONG, practice=True)
    assert len(seen) == len(set(seen)) == 9


@pytest.mark.parametrize("is_trained", [False, True])
@pytest.mark.parametrize(("weak", "link"), [("hard", "prerequisite"), ("part", "covered")])
def test_a_second_miss_steps_back_to_the_weakest_question(learner, asked, weak, link, is_trained):
    for key in ("easy", "hard", "part", "unrelated"):
        for day in (1, 5):
            learner.answer(asked[key], WRONG if key in (weak, "unrelated") else RIGHT, **on(day))
    if is_trained:
        train_learner_model()
    learner.answer(asked["top"], WRONG)
    first = follow_up(learner, asked["top"])
    assert (first["misses"], first["step_back"]) == (1, None)
    learner.answer(first["retry"], WRONG, practice=True)
    step = follow_up(learner, asked["top"])["step_back"]
    assert (step["question"]["key"], step["link"]) == (weak, link)


def test_the_learners_own_miss_outweighs_what_others_find_hard(learner, asked):
    for other in (Api.guest() for _ in range(3)):
        other.answer(asked["hard"], WRONG, **on(1))
        other.answer(asked["easy"], RIGHT, **on(1))
    for key in ("easy", "hard", "part"):
        learner.answer(asked[key], WRONG if key == "easy" else RIGHT, **on(2))
    train_learner_model()
    for _ in range(2):
        learner.answer(asked["top"], WRONG)
    assert follow_up(learner, asked["top"])["step_back"]["question"]["key"] == "easy"
    first, second = learner.all("review/practice/?lesson=T.1")
    assert first["question"]["key"] == "easy"
    assert first["chance"] > second["chance"]


def test_the_same_options_in_another_order_are_not_offered_as_new_numbers(publish, learner):
    choices = "[{key: a, text: A, correct: true}, {key: b, text: B}]"
    publish(lesson("T.1", question("pick", f"kind: choice\nshuffle: true\nchoices: {choices}")))
    shown = learner.questions("T.1")["pick"]
    learner.reveal(shown, "solution")
    assert follow_up(learner, shown)["retry"] is None


def test_practice_moves_no_date_but_puts_a_miss_right(learner, asked):
    learner.answer(asked["part"], RIGHT, **on(1))
    learner.answer(asked["top"], WRONG)
    before = learner.all("review/cards/")
    for key, response in [("part", WRONG), ("easy", RIGHT), ("top", RIGHT)]:
        learner.answer(asked[key], response, practice=True)
    assert learner.all("review/cards/") == before
    assert learner.due_keys() == ["part"]
    assert learner.states()["T.3"] == "completed"
    learner.answer(asked["part"], RIGHT)
    assert learner.card(asked["part"])["lapses"] == 0


def test_any_lesson_has_more_practice_with_other_numbers(learner, asked):
    def list_variants():
        items = learner.all("review/practice/?lesson=T.2")
        return {item["question"]["key"]: item["question"] for item in items}

    first = list_variants()
    assert first["unrelated"] == asked["unrelated"]
    assert first["part"]["variant"] != asked["part"]["variant"]
    learner.answer(first["part"], RIGHT, practice=True)
    assert list_variants()["part"]["variant"] not in (
        first["part"]["variant"],
        asked["part"]["variant"],
    )


def test_a_binding_lock_keeps_a_lesson_out_of_practice(publish, learner, asked):
    publish(settings="locks: binding")
    assert learner.get("review/practice/?lesson=T.3", 403)["code"] == "locked"
    learner.get(f"review/after-miss/{asked['top']['id']}/", 404)


def test_homework_gives_neither_its_numbers_to_practice_nor_its_key_to_sync(publish, clock):
    publish(LESSON)
    school = School()
    student = school.enrol()
    own = school.assign("T.1#double").open(student)["double"]
    key = 2 * read_number(own)
    # The author's feedback on trebling states the key.
    student.answer(own, double(own, off_by=key // 2))
    paths = f"after-miss/{own['id']}/", "practice/?lesson=T.1", "ahead/"
    for path in paths:
        assert "Double" in (text := json.dumps(student.get(f"review/{path}")))
        assert own["variant"] not in text
    (synced,) = student.get("sync/")["answers"]
    assert [synced] == student.all("answers/")
    assert synced["parts"]["value"]["feedback"] == WITHHELD
