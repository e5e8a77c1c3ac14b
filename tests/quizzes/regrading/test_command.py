import pytest

from quizzes.grading.kinds.number import NumberKind
from quizzes.models import Edit, Mark, Unscheduled
from quizzes.regrading.models import Regrade
from quizzes.regrading.services import declare
from tests.support.client import Api
from tests.support.content import FOUR_POINTS, RIGHT, lesson, question


def marks(learner):
    return [answer["correct"] for answer in reversed(learner.all("answers/"))]


def test_a_correction_raises_the_mark_keeps_the_old_one_and_repairs_the_card(key, learner, regrade):
    asked = key(8)
    learner.answer(asked, {"value": "7"})
    assert learner.states() == {"T.1": "started"}
    key(7)
    assert "Went up: 1 answer of 1 learner." in regrade()
    (answer,) = learner.all("answers/")
    assert (answer["correct"], answer["score"]) == (True, 1)
    assert [mark["correct"] for mark in answer["earlier_marks"]] == [False]
    assert learner.states() == {"T.1": "completed"}
    never_wronged = Api.guest()
    never_wronged.answer(key(7), {"value": "7"})
    assert learner.card(asked)["stability"] == never_wronged.card(asked)["stability"]


def test_a_dry_run_counts_answers_and_learners_and_stores_nothing(key, learner, regrade):
    asked, other = key(8), Api.guest()
    for who, typed in [(learner, "7"), (learner, "14/2"), (other, "7"), (other, "8"), (other, "9")]:
        who.answer(asked, {"value": typed})
    key(7)
    Unscheduled.objects.all().delete()
    output = regrade("--dry-run")
    assert "T.1#sum: 3 up, 1 down" in output
    assert "Would go up: 3 answers of 2 learners." in output
    assert "Kept from going down: 1 answer of 1 learner." in output
    assert [model.objects.count() for model in (Mark, Regrade, Unscheduled)] == [5, 0, 0]


def test_no_mark_is_lowered_unless_that_is_asked_for(key, learner, regrade):
    learner.answer(key(8), {"value": "8"})
    key(7)
    regrade()
    assert (marks(learner), Mark.objects.count()) == ([True], 1)
    assert "Went down: 1 answer" in regrade("--lower")
    assert marks(learner) == [False]
    assert learner.states() == {"T.1": "started"}


def test_running_it_again_adds_nothing(key, learner, regrade):
    learner.answer(key(8), {"value": "7"})
    learner.answer(key(8), {"value": "1"})
    key(7)
    regrade()
    assert "Went up: 0 answers" in regrade()
    assert Mark.objects.count() == 3


def test_answers_to_other_data_are_never_marked_against_the_new_numbers(
    publish, anyone, learner, regrade
):
    def fit(y):
        settings = f"kind: least_squares\ndata: {{x: [1, 2, 3], y: {y}}}\nask: [slope]"
        publish(lesson("T.1", question("fit", settings)))
        return anyone.questions("T.1")["fit"]

    learner.answer(fit([1, 2, 3]), {"slope": "2"})
    fit([2, 4, 6])
    regrade("--lower")
    assert marks(learner) == [False]


def test_a_fresh_variant_is_marked_again_on_its_own_numbers(
    publish, anyone, learner, regrade, clock
):
    def fit(more=""):
        settings = f"kind: least_squares\n{FOUR_POINTS}\nask: [mean_y]\nfresh: true\n{more}"
        publish(lesson("T.1", question("fit", settings)))

    fit()
    learner.answer(anyone.questions("T.1")["fit"], {"mean_y": "4"})
    clock("2030-04-01 12:00")
    (due,) = learner.all("review/due/")
    ys = [float(y) for y in due["question"]["data"]["y"]]
    mean = sum(ys) / len(ys)
    assert abs(mean - 4) > 0.2
    learner.answer(due["question"], {"mean_y": f"{mean + 0.0937:.4f}"})
    learner.answer(due["question"], {"mean_y": "4.0000"})
    assert marks(learner) == [True, False, False]
    fit("tolerance: 0.1")
    regrade()
    assert marks(learner) == [True, True, False]


def test_a_new_prompt_waits_for_the_authors_word(key, learner, regrade):
    learner.answer(key(8), {"value": "7"})
    key(8, "Add three and four.")
    key(7, "Add three and four.")
    assert "the prompt changed in revision 2" in regrade()
    assert marks(learner) == [False]
    declare(Edit.objects.earliest("pk"), True)
    assert "prompt changed" not in regrade()
    assert marks(learner) == [True]


def test_a_denied_correction_is_left_alone_and_can_be_taken_back(key, learner, regrade):
    learner.answer(key(8), {"value": "7"})
    key(7)
    for word, correct in [(False, False), (None, True), (False, False)]:
        declare(Edit.objects.get(), word)
        regrade("--lower")
        assert marks(learner) == [correct]


def test_rolling_back_a_wrong_correction_restores_the_marks_that_it_lowered(key, learner, regrade):
    learner.answer(key(7), {"value": "7"})
    key(8)
    regrade("--lower")
    assert marks(learner) == [False]
    key(7)
    regrade()
    assert marks(learner) == [True]


def test_the_right_choice_can_be_corrected(publish, anyone, learner, regrade):
    def offer(right):
        choices = [f"{{key: {key}, text: {key}, correct: {key == right}}}" for key in "ab"]
        publish(lesson("T.1", question("pick", f"kind: choice\nchoices: [{', '.join(choices)}]")))
        return anyone.questions("T.1")["pick"]

    learner.answer(offer("a"), {"choice": ["b"]})
    offer("b")
    regrade()
    assert marks(learner) == [True]


def test_a_descent_prediction_is_regraded_and_makes_no_card(publish, anyone, learner, regrade):
    def run(more=""):
        steps = "rate: 0.01\nsteps: [{ask: intercept, value: true}]"
        publish(lesson("T.1", question("run", f"kind: descent\n{FOUR_POINTS}\n{steps}\n{more}")))
        return anyone.questions("T.1")["run"]

    learner.answer(run(), {"step": 1, "prediction": "0.0851"})
    assert marks(learner) == [False]
    run("tolerance: 0.01")
    regrade()
    assert (marks(learner), learner.all("review/cards/")) == ([True], [])


def test_a_response_that_would_now_be_asked_again_keeps_its_mark(key, learner, regrade):
    learner.answer(key("14/3", more="tolerance: 0.1"), {"value": "4.7"})
    key("14/3", more="figures: 5")
    assert "so left alone: 1." in regrade("--lower")
    assert (marks(learner), Mark.objects.count()) == ([True], 1)


def test_the_old_key_can_be_lowered_though_it_is_a_rounding_of_the_new(key, learner, regrade):
    learner.answer(key(2), {"value": "2"})
    key(1.5)
    assert "Kept from going down: 1 answer" in regrade()
    assert marks(learner) == [True]
    regrade("--lower")
    (answer,) = learner.all("answers/")
    assert (answer["correct"], answer["score"]) == (False, 0)
    assert answer["parts"]["value"]["verdict"] == "wrong"


def test_a_response_that_trips_the_grader_holds_up_no_other(key, learner, regrade, monkeypatch):
    for typed in ("13", "7"):
        learner.answer(key(8), {"value": typed})
    key(7)
    mark = NumberKind.mark_checked
    monkeypatch.setattr(
        NumberKind,
        "mark_checked",
        lambda self, sent: 1 / 0 if sent["value"] == "13" else mark(self, sent),
    )
    assert "so left alone: 1." in regrade()
    assert marks(learner) == [False, True]


@pytest.mark.parametrize(("name", "correct"), [("fit", True), ("way", True), ("fact", False)])
def test_an_upgrade_of_the_grader_reaches_all_but_self_rated_answers(
    asked, learner, regrade, name, correct
):
    learner.answer(asked[name], RIGHT[name])
    Mark.objects.update(correct=False, score=0)
    regrade()
    assert marks(learner) == [False]
    Mark.objects.update(grader_version=0)
    regrade()
    assert marks(learner) == [correct]


def test_a_question_that_comes_back_with_a_corrected_key_can_be_regraded(publish, learner, regrade):
    publish(lesson("T.1", question("q", "kind: number\nanswer: 8")))
    learner.answer(learner.questions("T.1")["q"], {"value": "7"})
    publish(lesson("T.1", "Taken out for now."))
    assert [card["retired"] for card in learner.all("review/cards/")] == [True]
    publish(lesson("T.1", question("q", "kind: number\nanswer: 7")))
    regrade()
    assert [answer["correct"] for answer in learner.all("answers/")] == [True]
    assert [card["retired"] for card in learner.all("review/cards/")] == [False]
