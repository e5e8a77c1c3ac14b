import io

import fsrs
import pytest
from django.core.management import call_command

from accounts.models import Learner
from authoring.insight import logs, updating
from authoring.insight.journeys import CourseDetail
from authoring.insight.models import CourseStatistics, QuestionStatistics
from authoring.insight.tasks import update_statistics
from quizzes.events import log_event
from quizzes.models import Answer, Event, Question
from review.practice.models import Prediction
from tests.support.client import Api
from tests.support.content import FOUR_POINTS, LINES, RIGHT, RIGHT_LINE, lesson, question


def wrong_answers(statistics):
    return [
        (row["part"], row["read_as"], row["learners"]) for row in statistics.detail["wrong_answers"]
    ]


def test_each_learner_counts_once_by_their_first_try(asked, gather):
    for tries in (["7", "1"], ["1.50", "7"], ["3/2", "3/2"], ["9"]):
        learner = Api.guest()
        for typed in tries:
            learner.answer(asked["seven"], {"value": typed})
    statistics = gather()
    assert (statistics["seven"].learners, statistics["seven"].first_try_rate) == (4, 0.25)
    assert wrong_answers(statistics["seven"]) == [("value", "1.50", 2), ("value", "9", 1)]
    assert (statistics["way"].learners, statistics["way"].first_try_rate) == (0, None)


def test_a_copied_solution_is_a_miss_and_staff_and_undone_answers_do_not_count(asked, gather):
    copier, undoer, staff = (Api.guest() for _ in range(3))
    copier.reveal(asked["seven"], "solution")
    copier.answer(asked["seven"], RIGHT["seven"])
    undone = Answer.objects.get(pk=undoer.answer(asked["seven"], {"value": "77"})["id"])
    log_event(
        undone.learner,
        Event.Kind.UNDO,
        question_id=undone.question_id,
        detail={"answer": str(undone.pk)},
    )
    undoer.answer(asked["seven"], RIGHT["seven"])
    own = staff.answer(asked["seven"], {"value": "0"})
    Learner.objects.filter(answers=own["id"]).update(email="staff@example.com", is_staff=True)
    seven = gather()["seven"]
    assert (seven.learners, seven.first_try_rate, wrong_answers(seven)) == (2, 0.5, [])


def test_named_mistakes_are_counted(asked, learner, gather):
    learner.answer(asked["fit"], RIGHT_LINE | {"slope": "28/15"})
    learner.answer(asked["fact"], {"rating": "again"})
    statistics = gather()
    assert statistics["fit"].detail["mistakes"] == [["mixed_divisors", 1]]
    assert (statistics["fact"].first_try_rate, wrong_answers(statistics["fact"])) == (0, [])


def test_a_value_that_fits_two_mistakes_is_counted_under_both_names(
    publish, learner, gather, admin_client
):
    both = "[{answer: 4, code: doubled, feedback: A}, {answer: 4, code: squared, feedback: B}]"
    publish(lesson("T.1", question("q", f"kind: number\nanswer: 2\nmistakes: {both}")))
    learner.answer(learner.questions("T.1")["q"], {"value": "4"})
    statistics = gather()["q"]
    assert statistics.detail["mistakes"] == [["doubled or squared", 1]]
    page = admin_client.get(f"/admin/insight/questionstatistics/{statistics.pk}/change/").text
    assert page.count("doubled or squared") == 2


def test_a_run_of_predictions_scores_the_share_of_its_steps(publish, learner, gather):
    settings = f"kind: descent\n{FOUR_POINTS}\nrate: 0.01\nsteps: [slope, loss]"
    publish(lesson("T.1", question("run", settings)))
    run = learner.questions("T.1")["run"]
    for step, prediction in [(1, "up"), (2, "up"), (2, "down")]:
        learner.answer(run, {"step": step, "prediction": prediction})
    statistics = gather()["run"]
    assert (statistics.first_try_rate, wrong_answers(statistics)) == (0.5, [("step 2", "up", 1)])


def test_rewording_keeps_the_figures_and_other_data_starts_them_again(
    asked, learner, publish, gather
):
    learner.answer(asked["fit"], RIGHT_LINE)
    publish(LINES.replace("Work it out.", "Reworded."))
    assert gather()["fit"].learners == 1
    publish(LINES.replace("[2, 3, 5, 6]", "[2, 3, 5, 9]"))
    assert gather()["fit"].learners == 0
    publish(lesson("T.1", "No questions."))
    assert list(gather()) == ["T"]


def test_a_wrong_key_is_flagged_until_it_is_corrected_and_regraded(publish, anyone, gather):
    def set_key(answer):
        last = question("last", f"kind: number\nanswer: {answer}")
        publish(lesson("T.1", *map(question, "abc"), last))

    set_key(8)
    asked = anyone.questions("T.1")
    for is_strong in [True] * 5 + [False] * 6:
        learner = Api.guest()
        for item in asked.values():
            learner.answer(item, {"value": "7" if is_strong else "8"})
    before = gather()
    assert [key for key in asked if before[key].is_flagged] == ["last"]
    assert before["last"].discrimination == pytest.approx(-1)
    set_key(7)
    call_command("regrade", "--lower", stdout=io.StringIO())
    after = gather()["last"]
    assert (after.is_flagged, after.discrimination) == (False, pytest.approx(1))


def test_learners_stop_where_they_last_met_something_new(publish, anyone, clock, gather):
    publish(lesson("T.1", question("a")), lesson("T.2", question("b"), question("c")))
    asked = anyone.questions("T.1") | anyone.questions("T.2")
    finisher, skipper, reviewer, stuck, active = (Api.guest() for _ in range(5))
    for learner, keys in [(finisher, "abc"), (skipper, "bc"), (reviewer, "aba"), (active, "a")]:
        for key in keys:
            learner.answer(asked[key], {"value": "7"})
    stuck.answer(asked["a"], {"value": "0"})
    log_event(
        Learner.objects.create(),
        Event.Kind.VISIT,
        lesson_id=Question.objects.get(key="b").lesson_id,
    )
    clock("2030-03-20 12:00")
    active.answer(asked["a"], {"value": "7"})
    statistics = gather()
    course = statistics["T"]
    assert (course.learners, course.finished, course.stopped) == (6, 2, 3)
    stages = [(row["started"], row["finished"], row["stopped"]) for row in course.detail["stages"]]
    assert stages == [(4, 3, 1), (4, 2, 2)]
    assert [statistics[key].stopped for key in "abc"] == [1, 1, 0]


def test_recall_is_compared_with_what_each_model_said_beforehand(asked, learner, clock, gather):
    learner.answer(asked["seven"], RIGHT["seven"])
    stability = learner.card(asked["seven"])["stability"]
    clock("2030-03-11 12:00")
    missed = learner.answer(asked["seven"], {"value": "0"})
    learner.answer(asked["seven"], RIGHT["seven"])
    Prediction.objects.all().delete()
    Prediction.objects.create(answer_id=missed["id"], probability=0.6, correct=False)
    detail = CourseDetail.model_validate(gather()["T"].detail)
    decay = -fsrs.Scheduler().parameters[20]
    chance = (1 + (0.9 ** (1 / decay) - 1) * 10 / stability) ** decay
    (memory,), (model,) = detail.memory_model.rows, detail.learner_model.rows
    assert (memory.answers, memory.predicted, memory.actual) == (1, pytest.approx(chance), 0)
    assert (model.answers, model.predicted, model.actual) == (1, 0.6, 0)


def test_slices_and_a_second_worker_give_the_figures_of_one_pass(asked, gather, monkeypatch):
    for typed in ("7", "1", "1", "7", "2"):
        learner = Api.guest()
        for key, response in (RIGHT | {"seven": {"value": typed}}).items():
            learner.answer(asked[key], response)

    def read_figures():
        return [
            list(model.objects.order_by("pk").values())
            for model in (QuestionStatistics, CourseStatistics)
        ]

    gather()
    at_once = read_figures()
    QuestionStatistics.objects.all().delete()
    monkeypatch.setattr(logs, "ANSWERS_AT_ONCE", 2)
    rivals = [lambda: updating.advance_run(seconds=0)] * 2

    def read_logs(*window):
        if rivals:
            rivals.pop()()
        return logs.read_logs(*window)

    monkeypatch.setattr(updating, "read_logs", read_logs)
    updating.request_run()
    updating.advance_run(seconds=0)
    assert not QuestionStatistics.objects.exists()
    while updating.get_run().began_at:
        updating.advance_run(seconds=0)
    assert read_figures() == at_once


def test_the_job_rests_between_walks_and_while_nothing_happens(asked, learner, clock):
    def run_at(moment):
        clock(moment)
        update_statistics()
        return f"{updating.get_run().statistics_at:%d %H:%M}"

    assert run_at("2030-03-01 12:00") == "01 12:00"
    learner.answer(asked["seven"], RIGHT["seven"])
    assert run_at("2030-03-01 12:00:30") == "01 12:00"
    assert QuestionStatistics.objects.get(pk=asked["seven"]["id"]).learners == 0
    assert run_at("2030-03-01 13:00") == "01 13:00"
    assert run_at("2030-03-01 18:00") == "01 13:00"
    assert run_at("2030-03-02 14:00") == "02 14:00"
