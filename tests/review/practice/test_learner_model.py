import io
import math

import pytest
from django.core.management import CommandError, call_command

from benchmarks.learner_logs import predict_with_elo, read_anki_log, simulate
from review.practice.evaluation import measure_log_loss, predict_in_order, read_log
from tests.support.needs import reference_file

HEADER = "learner,question,skill,day,correct,scored\n"


def compare_with_elo(rows):
    return measure_log_loss(rows, predict_in_order(rows)) / measure_log_loss(
        rows, predict_with_elo(rows)
    )


def evaluate(path, tmp_path):
    output, predictions = io.StringIO(), tmp_path / "predictions.txt"
    call_command("evaluate_model", path, predictions=predictions, stdout=output)
    return output.getvalue(), list(map(float, predictions.read_text().split()))


def test_it_matches_elo_on_the_reference_log(tmp_path):
    path = reference_file("memory/forget_se.csv")
    output, chances = evaluate(path, tmp_path)
    rows = read_log(path)
    assert measure_log_loss(rows, predict_with_elo(rows)) == pytest.approx(0.586, abs=0.0005)
    assert measure_log_loss(rows, chances) <= 0.586
    assert f"{measure_log_loss(rows, chances):.4f} over 2927 rows" in output


def test_it_beats_elo_on_another_real_log():
    assert compare_with_elo(read_anki_log(reference_file("memory/anki_reviews.csv"))) < 0.99


def test_it_beats_elo_where_skills_grow_and_loses_nothing_where_they_do_not():
    assert compare_with_elo(simulate(7, learns=True)) < 0.99
    assert compare_with_elo(simulate(7, learns=False)) < 1.005


def test_a_prediction_never_depends_on_its_own_outcome_or_a_later_one(tmp_path):
    def predict(last_two):
        rows = [f"a,q,s,{day},{correct},1\n" for day, correct in enumerate([1, 0, 1, *last_two])]
        (tmp_path / "log.csv").write_text(HEADER + "".join(rows))
        return evaluate(tmp_path / "log.csv", tmp_path)[1]

    right, wrong = predict([1, 1]), predict([0, 0])
    assert right[:4] == wrong[:4]
    assert right[4] > wrong[4]


def test_a_long_run_of_one_outcome_leaves_it_finite(tmp_path):
    (tmp_path / "log.csv").write_text(HEADER + "a,q,s,1,1,0\n" * 5000 + "a,q,s,1,0,1\n")
    assert math.isfinite(math.log(1 - evaluate(tmp_path / "log.csv", tmp_path)[1][-1]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("who,what\n", "needs a header"),
        (HEADER + "a,q,s,1,1,1\na,q,s,2,maybe,1\n", r"log.csv:3: `correct` is “maybe”"),
        (HEADER + "a,q,s,soon,1,1\n", "`day` is “soon”"),
        (HEADER + "a,q\n", "`skill` is empty"),
        (HEADER, "no row to score"),
    ],
)
def test_a_bad_log_is_refused_with_its_cause(tmp_path, text, message):
    (tmp_path / "log.csv").write_text(text)
    with pytest.raises(CommandError, match=message):
        evaluate(tmp_path / "log.csv", tmp_path)
