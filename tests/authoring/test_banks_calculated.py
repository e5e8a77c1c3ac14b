"""Calculated questions and units keep their numbers, formulas and tolerances."""

import math
from fractions import Fraction

import pytest

from authoring.banks.bank import CannotCarry
from authoring.banks.php import translate_php
from quizzes.grading.steps.plan import Draw, Plan
from tests.support.banks import Taken, answer, question, quiz, reason_for


@pytest.fixture
def take(db, tmp_path):
    return lambda *questions: Taken(quiz(*questions), tmp_path)


def data(**wildcards):
    def define(name, values):
        items = "".join(
            f"<dataset_item><number>{at}</number><value>{value}</value></dataset_item>"
            for at, value in enumerate(values, start=1)
        )
        bounds = {"name": name, "minimum": 1, "maximum": 10, "decimals": 1}
        fields = "".join(f"<{tag}><text>{value}</text></{tag}>" for tag, value in bounds.items())
        fields += f"<dataset_items>{items}</dataset_items>"
        return f"<dataset_definition>{fields}</dataset_definition>"

    defined = "".join(define(name, values) for name, values in wildcards.items())
    return f"<dataset_definitions>{defined}</dataset_definitions>"


def fields(**values):
    return "".join(f"<{tag}>{value}</{tag}>" for tag, value in values.items())


def formula(source, percent=100, feedback="", **values):
    return answer(source, percent, feedback, fields(**values))


def measured(units, **values):
    listed = "".join(f"<unit>{fields(unit_name=u, multiplier=m)}</unit>" for u, m in units.items())
    key = formula("2", tolerance="0.1")
    return question("numerical", key, f"<units>{listed}</units>", fields(**values))


@pytest.mark.parametrize(
    ("php", "value"),
    [
        ("-{a}**2 + {b}**2", -49 + 6.25),
        ("2**3**2 / 2 ** -1", 1024),
        ("pow(-{a}, 2) - ({a} - {b}) / ({a} * 2)", 49 - 9.5 / 14),
        ("pow(pow(2, 3), 2)", 64),
        ("-{a} % 4 + 7.9 % 2.9", -3 + 1),
        ("fmod(-{a}, 2.5)", -2),
        ("LOG({a}) + log(8, 2) + log10(1e3) + log1p(1)", math.log(14) + 6),
        ("round({b}) + round(1234.5, -2) + ceil({b}) + floor({b})", -3 + 1200 - 2 - 3),
        ("sin(deg2rad(30)) + rad2deg(pi()) + asinh(1)", 180.5 + math.asinh(1)),
        ("atan2({a}, {b}) + 2*atan2({b}, {a})", math.atan2(7, -2.5) + 2 * math.atan2(-2.5, 7)),
        ("atan2(-1, -1) + atan2(0, -1) + atan2(1, 0)", math.pi * 3 / 4),
        ("{a} > 1 && !({b} >= 0) ? max(1, {a}, 3) : 0", 7),
        ("({a} <> 7) + 2 * ({a} == 7 || 0) + ({b} ? 10 : 20)", 12),
    ],
)
def test_a_formula_has_the_value_that_php_gives_it(php, value):
    plan = Plan(("a", "b"), {})
    plan = plan.add_step("y", plan.read(translate_php(php, {"a": "a", "b": "b"})))
    found = Draw(plan, {"a": Fraction(7), "b": Fraction(-5, 2)}).value("y")
    assert float(found) == pytest.approx(value, rel=1e-12)


@pytest.mark.parametrize(
    ("php", "reason"),
    [
        ("{a}^2", "no power"),
        ("rand()", "rand"),
        ("010", "base 8"),
        ("{c}", "no data set"),
        ("2{a}", "isn't arithmetic"),
        ("fmod(" * 20 + "1" + ",2)" * 20, "limit"),
    ],
)
def test_a_formula_with_no_equal_is_refused(php, reason):
    with pytest.raises(CannotCarry, match=reason):
        translate_php(php, {"a": "a"})


def test_each_type_of_tolerance_keeps_its_bounds(take):
    relative, nominal, geometric = take(
        *(
            question(kind, formula("{a}*{b}", tolerance=size, tolerancetype=way), numbers)
            for numbers in [data(a=[-4, 1], b=[25, 2])]
            for kind, size, way in [
                ("calculated", "0.25", 1),
                ("calculatedsimple", "0.25", 2),
                ("calculated", "0.25", 3),
            ]
        )
    ).questions
    assert relative.scores("-75", "-125", "-74.9", "-125.1") == [1, 1, 0, 0]
    assert nominal.scores("-99.75", "-100.25", "-99.7", "-100.3") == [1, 1, 0, 0]
    assert geometric.scores("-80", "-100", "-125", "-79.9", "-125.1") == [1, 1, 1, 0, 0]


def test_sets_of_numbers_stay_together_and_fill_every_text(take):
    bank = take(
        question(
            "calculated",
            formula("sqrt({a}*{a} + {pi}*{pi})", tolerance="0.001"),
            formula("{a}+{pi}", 50, "Not {={a}+{pi}}.", tolerance="0.001"),
            formula("*", 0, "No."),
            data(a=[3, 5, 8], pi=[4, 12, 15]),
            prompt=r"<p>Sides {a} and {pi}, {c}: \(\frac{{a}}{2}\)</p><table><tr><td>{=2*{a}}",
        )
    )
    (asked,) = bank.questions
    assert asked.prompt.startswith("Sides 3 and 4, {c}:")
    assert "<mn>3</mn>" in asked.shown["prompt_html"]
    assert "<td>6</td>" in asked.shown["prompt_html"]
    assert asked.scores("5", "7", "6") == [1, 0.5, 0]
    assert [asked.feedback("7"), asked.feedback("6")] == ["Not 7.", "No."]
    assert "- [3, 4]\n    - [5, 12]\n    - [8, 15]\n" in bank.draft.text
    assert bank.notes == []


def test_a_one_stays_before_its_unit(take):
    prompt = r"\(I = {a} A, R = {a}\Omega\)"
    (asked,) = take(question("calculated", formula("{a}"), data(a=[1, 2]), prompt=prompt)).questions
    assert asked.shown["prompt_html"].count("<mn>1</mn>") == 2


def test_calculated_choices_are_rounded_as_the_bank_says(take):
    (asked,) = take(
        question(
            "calculatedmulti",
            formula("{={a}/3} m", correctanswerlength=2, correctanswerformat=1),
            formula("{={a}*123} m", 0, correctanswerlength=2, correctanswerformat=2),
            formula("{={a}*10} m", 0, correctanswerlength=1, correctanswerformat=2),
            data(a=[10, 20]),
        )
    ).questions
    assert asked.scores("3.33 m", "1200 m", "100 m") == [1, 0, 0]


def test_choices_that_coincide_and_values_too_long_to_show_are_remarked_on(take):
    choices = formula("{={a}*{a}}"), formula("{=2*{a}}", 0), formula("{={a}+{a}}", 0)
    bank = take(question("calculatedmulti", *choices, data(a=[2, 3]), prompt="{=sqrt({a})}"))
    (asked,) = bank.questions
    assert asked.prompt == "1.732050808"
    assert (len(asked.shown["choices"]), asked.scores("9", "6")) == (2, [1, 0])
    dropped_choice, dropped_set, rounded = bank.notes
    assert "a choice that always reads the same" in dropped_choice
    assert "1 of its sets" in dropped_set
    assert "9 decimals" in rounded


def test_what_cant_be_kept_of_a_data_set_is_remarked_on(take):
    key = formula("sqrt({a})", tolerance="0.01")
    bank = take(
        question("calculated", key, data(a=[-1, 4, 9]), prompt="{a}"),
        question("calculated", key, data(a=[]), prompt="Of {a}"),
    )
    dropped, drawn = bank.questions
    assert (dropped.prompt, dropped.score("2")) == ("4", 1)
    assert drawn.score(f"sqrt({drawn.prompt[3:]})") == 1
    assert "1 of its sets" in bank.notes[0]
    assert "drawn from its ranges" in bank.notes[1]
    assert "none of its sets" in reason_for(quiz(question("calculated", key, data(a=[-1]))))


def test_units_are_converted_only_as_the_bank_converts_them(take):
    metres = {"m": 1, "cm": 100}
    bank = take(
        measured(metres, unitgradingtype=1, unitpenalty=1, showunits=0),
        measured(metres, unitgradingtype=0, showunits=0),
        measured(metres, showunits=3),
        measured({"m": 1, "cm": "0.01"}),
        measured({"widgets": 1}),
    )
    needed, optional, *bare = bank.questions
    assert needed.scores("2 m", "209 cm", "211 cm", "2 s") == [1, 1, 0, 0]
    assert optional.scores("2", "209 cm", "200") == [1, 1, 0]
    assert [asked.score("2") for asked in bare] == [1, 1, 1]
    assert [note.split(",")[0] for note in bank.notes] == [
        "its unit cm doesn't convert to m that way",
        "its unit widgets isn't known here",
    ]
