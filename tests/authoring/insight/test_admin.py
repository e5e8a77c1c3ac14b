import csv
import io

import pytest

from authoring.insight.spreadsheets import write_csv
from authoring.insight.tasks import update_statistics
from tests.feedback.staff import log_in_with
from tests.support.content import RIGHT, lesson, question

QUESTIONS, COURSES = "/admin/insight/questionstatistics/", "/admin/insight/coursestatistics/"
TYPED = '=HYPERLINK("x");<script>é</script>'


def read_csv(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


@pytest.fixture
def statistics(publish, learner, gather):
    publish(lesson("T.1", question("word", "kind: text\nanswer: slope"), question("other")))
    learner.answer(learner.questions("T.1")["word"], {"text": TYPED})
    return gather()


def test_a_wrong_answer_stays_text_on_the_page_and_in_a_spreadsheet(statistics, admin_client):
    html = admin_client.get(f"{QUESTIONS}{statistics['word'].pk}/change/").text
    assert "&lt;script&gt;é" in html
    assert "<script>é" not in html
    (row,) = read_csv(admin_client.get(f"{QUESTIONS}wrong-answers.csv"))
    assert (row["question"], row["read_as"], row["learners"]) == ("word", f"'{TYPED}", "1")


@pytest.mark.parametrize("text", ["=1", "+1", "-1+A1", "@A1", "\t=1", "\r=1", " =1"])
def test_no_text_starts_a_formula_but_a_negative_number_is_a_number(text):
    assert write_csv([[text, -0.25]]).decode("utf-8-sig") == f'"\'{text}",-0.25\r\n'


def test_an_export_has_the_rows_of_the_list(statistics, admin_client):
    (row,) = read_csv(admin_client.get(f"{QUESTIONS}questions.csv?q=word"))
    assert (row["learners"], row["first_try_rate"], row["difficulty"]) == ("1", "0.0", "")
    (row,) = read_csv(admin_client.get(f"{COURSES}lessons.csv?course={statistics['T'].pk}"))
    assert (row["lesson"], row["started"], row["finished"]) == ("T.1", "1", "0")


def test_recall_is_drawn_and_exported(asked, learner, clock, gather):
    learner.answer(asked["seven"], RIGHT["seven"])
    clock("2030-03-04 12:00")
    learner.answer(asked["seven"], RIGHT["seven"])
    course, viewer = gather()["T"], log_in_with("insight.view_coursestatistics")
    assert "actual 100%, answers: 1</title>" in viewer.get(f"{COURSES}{course.pk}/change/").text
    row = read_csv(viewer.get(f"{COURSES}recall.csv"))[0]
    assert (row["model"], row["answers"], row["actual"]) == ("memory", "1", "1.0")


def test_update_now_cuts_the_rest_short(statistics, learner, admin_client):
    learner.answer(learner.questions("T.1")["other"], {"value": "7"})
    assert "being worked out" in admin_client.post(f"{QUESTIONS}update/", follow=True).text
    update_statistics()
    assert read_csv(admin_client.get(f"{QUESTIONS}questions.csv?q=other"))[0]["learners"] == "1"


def test_the_figures_need_the_permission_to_view_them(statistics):
    viewer = log_in_with("insight.view_questionstatistics", "insight.view_coursestatistics")
    outsider = log_in_with()
    for url in [
        *(
            f"{QUESTIONS}{end}"
            for end in ("", "questions.csv", f"{statistics['other'].pk}/change/")
        ),
        *(f"{COURSES}{end}" for end in ("", "recall.csv", f"{statistics['T'].pk}/change/")),
    ]:
        assert (viewer.get(url).status_code, outsider.get(url).status_code) == (200, 403)
    assert outsider.post(f"{QUESTIONS}update/").status_code == 403


@pytest.mark.parametrize("end", ["other.csv", "0/change/", f"{10**20}/change/"])
def test_an_address_that_names_nothing_is_not_found(admin_client, end):
    assert admin_client.get(QUESTIONS + end).status_code == 404
