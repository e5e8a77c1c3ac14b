from tests.classes.school import DOUBLE, SEVEN, School, double, read_number
from tests.support.content import lesson, question

RIGHT, WRONG = {"value": "7"}, {"value": "500"}


def test_a_briefing_names_who_needs_what_and_knows_only_this_course(publish, clock):
    publish(lesson("U.1", question("elsewhere")), code="U")
    publish(
        lesson("T.1", SEVEN, needs=["U.1"]),
        lesson("T.2", question("middle"), needs=["T.1"]),
        lesson("T.3", DOUBLE, needs=["T.2"]),
    )
    school = School()
    homework = school.assign(lessons=["T.3"], due_at="2030-03-30T17:00")
    idle, missed, skipped, ready, done = (
        school.enrol(name) for name in ("idle", "missed", "skipped", "ready", "done")
    )
    seven, middle = idle.questions("T.1")["seven"], idle.questions("T.2")["middle"]
    ready.answer(idle.questions("U.1")["elsewhere"], WRONG)
    missed.answer(seven, WRONG)
    for student in (skipped, ready):
        student.answer(seven, RIGHT)
    ready.answer(middle, RIGHT)
    for student in (missed, skipped, ready):
        shown = homework.open(student)["double"]
        for _ in range(2):
            student.answer(shown, {"value": str(read_number(shown) + 2)})
    shown = homework.open(done)["double"]
    done.answer(shown, double(shown))
    homework.open(idle)

    briefing = school.teacher.get(f"{school.path}briefing/")
    assert [item["name"] for item in briefing["not_started"][0]["students"]] == ["idle"]
    assert {item["student"]["name"]: item["prerequisite"] for item in briefing["stuck"]} == {
        "missed": {"code": "T.1", "title": "About T.1", "reason": "missed"},
        "skipped": {"code": "T.2", "title": "About T.2", "reason": "not_completed"},
        "ready": None,
    }
    assert [(item["code"], item["students"]) for item in briefing["mistakes"]] == [("added", 3)]
    first = briefing["forgetting"][0]
    assert (first["code"], first["students"], first["students_fading"]) == ("T.1", 2, 2)
    assert first["recall_then"] < 0.9 < first["recall_now"]
    assert "U.1" not in str(briefing)
    assert school.teacher.get(f"{school.path}briefing/?days=0")["forgetting"] == []

    clock("2030-03-29 12:00")
    stuck = school.teacher.get(f"{school.path}briefing/?assignment={homework.id}")["stuck"]
    assert stuck[1]["prerequisite"] == {"code": "T.2", "title": "About T.2", "reason": "forgotten"}


def test_the_note_that_replaces_withheld_feedback_is_no_example_of_a_mistake(school, student):
    shown = school.assign("double").open(student)["double"]
    student.answer(shown, {"value": str(3 * read_number(shown))})
    student.answer(shown, {"value": str(read_number(shown) + 2)})
    mistakes = school.teacher.get(f"{school.path}briefing/")["mistakes"]
    assert {item["code"]: item["example"] for item in mistakes} == {
        "added": "You added two.",
        "trebled": None,
    }
