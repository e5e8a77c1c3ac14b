"""Lists, matrices and units as answers."""

import subprocess
import sys
import time
from fractions import Fraction

import numpy as np
import pytest
from pydantic import TypeAdapter

from quizzes.grading import conversion
from quizzes.grading.fields import read_exact
from quizzes.grading.marking_values import ValueMistake, mark_value, write_answer
from quizzes.grading.precision import Precision
from quizzes.grading.previews import preview
from quizzes.grading.results import AskAgain, Malformed
from quizzes.grading.typed import unit_names
from quizzes.grading.typed.units import UnitText, read_unit
from tests.quizzes.grading import helpers


def exact(value):
    return tuple(map(exact, value)) if isinstance(value, list) else read_exact(value)


SQUARE = [["1/2", -1], ["3/2", 2]]


def mark(typed, key, unit=None, mistakes=(), **precision):
    return mark_value(
        "value", typed, exact(key), Precision(**precision), unit=unit, mistakes=mistakes
    )


def outcome(*arguments, **settings):
    try:
        return mark(*arguments, **settings).verdict
    except AskAgain as error:
        return f"{error.faults[0].code}: {error}"


@pytest.mark.parametrize(
    "typed",
    [
        *("[[0.5, -1], [1.5, 2]]", "[[0.5,-1],[1.5,2]]", "1/2 -1; 3/2 2", "[.5 -1; 1.5 2;]"),
        *("0.5, -1\r\n1.5, 2", "0,5; -1\n1,5; 2", "0,5\t-1\n1 1/2\t2\n", "0.5 -1;\n1.5 2"),
        *("((1/2, -1), (3/2, 2))", "{{1/2, -1}, {3/2, 2}}", "[1/2 -1] [3/2 2]", "[.5 -1][1.5 2]"),
        *("(1/2) (-1); (3/2) (2)", "A^{-1} = [[0.5, -1], [1.5, 2]].", "X = 0.5 -1; 1.5 2"),
        r"$\begin{bmatrix} \frac12 & -1 \\ \tfrac{3}{2} & 2 \\ \end{bmatrix}$",
        r"\[\left(\begin{array}{cc}0.5&-1\\[2pt]1.5&\,2\end{array}\right)\]",
        r"\frac{1}{2}\begin{pmatrix}1&-2\\3&4\end{pmatrix}",
        *("1/2 [[1, -2], [3, 4]]", "(1/2)*[1 -2; 3 4]", "[[1, -2], [3, 4]]/2", "-[-.5 1; -1.5 -2]"),
        *("[[0.5, 1.5], [-1, 2]]^T", "[0.5 1.5; -1 2]'", "Matrix([[1/2, -1], [3/2, 2]])"),
        "tensor([[ 0.5000, -1.0000],\n        [ 1.5000,  2.0000]], grad_fn=<MmBackward0>)",
        "W = tensor([[0.5, -1.], [1.5, 2.]], device='cuda:0', dtype=torch.float64)",
        str(np.array([[0.5, -1], [1.5, 2]])),
        repr(np.array([[0.5, -1], [1.5, 2]], dtype=np.float32)),
        [[0.5, "-1"], ["3/2", 2]],
    ],
)
def test_a_matrix_may_be_typed_pasted_or_sent_as_lists(typed):
    assert outcome(typed, SQUARE) == "right"


@pytest.mark.parametrize("key", [[1, 2, 30], [[1], [2], [30]], [[1, 2, 30]]])
@pytest.mark.parametrize(
    "typed", ["1 2 30", "1; 2; 30", "1\n2\n30", "(1, 2, 30)", "⟨1, 2, 30⟩", "[1,2,30]", [1, 2, 30]]
)
def test_a_single_row_or_column_may_be_typed_as_a_list(key, typed):
    assert outcome(typed, key) == "right"


@pytest.mark.parametrize(
    "typed",
    [
        *("[[1], [2], [30]]", "[[1, 2, 30]]", "(1, 2, 30)^T", "[[ 1.]\n [ 2.]\n [30.]]"),
        *(
            r"\begin{pmatrix}1\\2\\30\end{pmatrix}",
            "2 (0.5, 1, 15)",
            "[1]  1  2\n[3] 30",
            "(2, 4, 60)/sqrt(4)",
            [[1], [2], [30]],
        ),
    ],
)
def test_a_list_may_be_typed_as_a_row_or_column(typed):
    assert outcome(typed, [1, 2, 30]) == "right"


def test_numpy_may_wrap_its_rows_and_use_exponents():
    values = np.random.default_rng(1).normal(size=(3, 9)) * [[1], [1e-6], [1e4]]
    assert outcome(str(values), values.tolist()) == "right"
    assert outcome(repr(values), values.tolist()) == "right"


@pytest.mark.parametrize(
    ("typed", "key", "message"),
    [
        ("1 2 3 4", SQUARE, "That is one row. Give 2 rows of 2 values"),
        ("1 2; 3 4; 5 6", SQUARE, "That has 3 rows"),
        ("[[1, 2, 3], [4, 5, 6]]", SQUARE, "Row 1 has 3 values"),
        ("1,2,-3; 4,5,-6", SQUARE, "Row 1 has 3 values"),
        ("1 2; 3", SQUARE, "Row 2 has 1 value."),
        ("[[1, 2], [3, 4]]^-1", SQUARE, "work out any operation"),
        ("1 + 1 [[1, 2], [3, 4]]", SQUARE, "work out any operation"),
        ("2^3*" * 30 + "1 [" + "1 " * 20 + "]", [1] * 20, "too much arithmetic"),
        ("[1 -2; 3 -4]", [[-1], [-1]], "ambiguous: 1 -2 could be several values"),
        ("1; 9^9^9", [1, 2], "unreadable: Value 2: That number has too many digits"),
        ("1/0; tan(pi/2)", [1, 2], "unreadable: Value 1"),
        ("5", SQUARE, "Give 2 rows"),
        ([1, 2, 3, 4], SQUARE, "That has 1 row"),
        ([[1, 2], [3, ""]], SQUARE, "Row 2, column 2: This is empty"),
        ("1 1,000; 3 4", SQUARE, "ambiguous: Row 1, column 2: 1,000 could be"),
        ("[[1, 2]]", [[1], [2]], "That has 1 row"),
        ("[[1,2],[3,4]]", [[1], [2]], "Row 1 has 2 values"),
        ("[[1,2],[3,4]]", [1, 2], "Value 1"),
        ("[[1, 2], [3, 4]]", [1, 2, 3, 4], "Give 4 values"),
        ([[1, 2], [3, 4]], [1, 2, 3, 4], "That is a matrix"),
        ("1, 2", [1, 2, 3], "That looks like 2 values"),
        ([], [1, 2], "Give 2 values, not 0"),
        ("1 " * 400, [1, 2], "too long"),
        ("0.3; 0.667", ["1/3", "2/3"], "too_coarse: Value 1"),
    ],
)
def test_a_wrong_shape_or_an_unclear_entry_is_sent_back_saying_why(typed, key, message):
    assert message in outcome(typed, key)


@pytest.mark.parametrize("typed", [[[[1]]], {"a": 1}, [None], [True], None])
def test_other_json_is_the_clients_fault(typed):
    with pytest.raises(Malformed):
        mark(typed, SQUARE)


def test_the_wrong_entries_are_shown():
    found = mark("0.5 1; 1.5 2", SQUARE)
    assert found.entries == (("right", "wrong"), ("right", "right"))
    assert (found.read_as, found.feedback) == ("[[0.5, 1], [1.5, 2]]", "Check row 1, column 2.")


def test_a_mistake_is_named_only_if_every_entry_fits_it():
    mistakes = [ValueMistake("transposed", exact([["1/2", "3/2"], [-1, 2]]), "Not {yours}.")]
    named = mark("0.5 1.5; -1 2", SQUARE, mistakes=mistakes)
    assert (named.mistake, named.feedback) == ("transposed", "Not [[0.5, 1.5], [-1, 2]].")
    assert mark("0.5 1.5; 1.5 2", SQUARE, mistakes=mistakes).mistake is None


@pytest.mark.parametrize("piece", ["$", " ", "],a=", "(", "[", "1 ", "\\", "[1]", "array(", ";"])
@pytest.mark.parametrize("unit", [None, "m"])
def test_no_matrix_stalls_the_reader(piece, unit):
    started = time.process_time()
    assert outcome("[" + piece * (5400 // len(piece)) + "]", [[1] * 10] * 10, unit) != "right"
    assert time.process_time() - started < 1


@pytest.mark.parametrize(
    ("key", "unit", "answers"),
    [
        (12, "cm/year", ["12 cm/yr", "12cm/a", "120 mm per year", "1 cm a month", "0.12 m y^-1"]),
        (12, "cm/year", ["12 Centimetres per Year", "0.329 mm/day", "3.80e-9 m/s", "12 m/century"]),
        (365, "cm/year", ["1 cm/day", "0.99932 cm/day"]),
        (10, "m/s", ["36 km/h", "36 kph", "10 ms^-1", "10 m s-1", "v = 20/2 = 10 m/s", "22.4 mph"]),
        (10, "m/s", ["10 (m/s)", r"10\,\frac{\text{m}}{\text{s}}", "about 10 m/s (2 s.f.)"]),
        ("9.81", "m/s^2", ["9.81 m s^-2", "9.81 m/s²", "981 cm·s⁻²", "9.8 N/kg", "9,81 m/s/s"]),
        ("9.81", "m/s^2", [r"$9.81~\mathrm{m\,s^{-2}}$", "9.81 metres per second squared"]),
        ("0.005", "m", ["5 mm", "5e-3 m", "5e-3m", "5000 µm", "5000 μm", "5000 um", "5×10^6 nm"]),
        (
            "0.005",
            "m",
            ["1/2 cm", "½ cm", r"5000 \mu m", "0.197 in.", "0.197 inches", "5 x 10^-3 m"],
        ),
        (90, "s", ["1.5 min", "1 1/2 mins", "90 sec", "90 secs", "0.025 h", "90000 ms"]),
        (20, "°C", ["20°C", "20 ℃", "293.15 K", "293 K", "68 degrees Fahrenheit", "20 C", "68F"]),
        (20, "degC", [r"20^\circ C", r"20^{\circ}\mathrm{C}", "20 deg C", "20 celsius", "20 ° C"]),
        (0, "°C", ["32 °F", "273.15 K"]),
        (72, "/min", ["72 beats/min"]),
        (52, "week", ["1 year"]),
        (5, "km", ["5 kms"]),
        (5, "Δ°C", ["5 K", "5 °C", "9 °F"]),
        (5, "°C/min", ["5 K/min", "540 °F/h"]),
        ("12.5", "%", ["12.5%", "12.5 per cent", "12.5 percent", r"12.5\%", "125‰"]),
        (30, "degrees", ["30°", "pi/6 rad", "0.524 radians", "30 deg"]),
        (2, "N m", ["2 Nm", "2 J", "2 N.m", "2 newton-metres", "2 kg m2 s-2"]),
        (2, "eV", ["2 eV", "2eV", "3.20e-19 J"]),
        (2, "m^2", ["2 square metres", "20000 cm2", "21.5 sq ft", "sqrt(4) m²"]),
        (2, "L", ["2000 cc", "2 dm³", "2000 ml", "2 litres"]),
        (50, "Hz", ["50/s", "50 1/s", "50 s^-1", "50 per second", "0.05 ms^-1"]),
        (72, "beats/min", ["72 bpm", "72/min", "1.2 beats per second", "1.2 Hz"]),
        (12, "$/h", ["$12/h", "$12 an hour", "0.2 dollars per minute", "12 USD/hr"]),
        (5, "cases per 100,000 people", ["0.05 cases per 1000 people", "5e-5 cases/person"]),
        (8, "MB", ["64 Mbit", "8000 kB", "7.63 MiB", "8 megabytes"]),
        (4200, "J/(kg K)", ["4.2 J/g/°C", "4.2 kJ kg^-1 K^-1"]),
        (2, "kΩ", ["2000 ohms", r"2 k\Omega", "2 kohm", "2000 V/A"]),
        ([1, 2], "m", ["[1, 2] m", "100 cm; 2 m", "100, 200 cm", ["1 m", "2 m"], "(1, 2) m"]),
        ([[1, 2], [3, 4]], "J/(kg K)", ["[1 2; 3 4] J/(kg K)"]),
    ],
)
def test_any_convertible_unit_will_do(key, unit, answers):
    answers = [*answers, write_answer(exact(key), unit)]
    assert [
        (typed, found) for typed in answers if (found := outcome(typed, key, unit)) != "right"
    ] == []


@pytest.mark.parametrize(
    ("typed", "key", "unit", "expected"),
    [
        ("5", 5, "m", "unreadable: The unit is missing"),
        ("5e-3", "0.005", "m", "unreadable: The unit is missing"),
        ("0.125", "12.5", "%", "unreadable: The unit is missing"),
        ("2 e", 2, "C", "unreadable: The unit is missing"),
        ("5 m", "0.005", "m", "wrong"),
        ("5 kg", 5, "m", "wrong"),
        ("5 Mm", 5, "mm", "wrong"),
        ("20 K", 20, "°C", "wrong"),
        ("1 year", 360, "day", "too_coarse"),
        ("1.000 year", 360, "day", "wrong"),
        ("5 samples/s", 5, "examples/s", "ambiguous: Name what is counted"),
        ("2 e/s", 2, "A", "ambiguous"),
        ("5 bit", 5, "rad", "wrong"),
        ("5 €", 5, "$", "wrong"),
        ("5 m", 5, "min", "ambiguous: m is another unit than min"),
        ("5 M", 5, "m", "ambiguous"),
        ("20 degrees", 20, "°C", "ambiguous"),
        ("5 Hz", 5, "rad/s", "ambiguous"),
        ("5 pcs", 5, "m", "unreadable: “pcs” isn't a unit"),
        ("5 kw", 5, "kW", "unreadable: “kw” isn't a unit that is known here. Capitals matter"),
        ("5k", 5000, "m", "unreadable"),
        ("$5m", 5, "$", "ambiguous"),
        ("1 h 30 min", 90, "min", "ambiguous: Give one number and then one unit"),
        ("5 m/s = 18 km/h", 5, "m/s", "ambiguous: Give the result alone"),
        ("5 J/kg K", 5, "J/(kg K)", "ambiguous"),
        ("1·4 m", "1.4", "m", "ambiguous"),
        ("5 m^999", 5, "m", "unreadable"),
        ("m", 1, "m", "unreadable"),
        ("1 m; 2", [1, 2], "m", "unreadable: Some values have no unit"),
        ("1 km", 1234, "m", "too_coarse: 1 km has too few figures"),
        ("1.2 km", 1234, "m", "right"),
        ("1.20 km", 1234, "m", "wrong"),
        ("1200 m", "1.234", "km", "too_coarse"),
    ],
)
def test_a_unit_is_never_silently_misread(typed, key, unit, expected):
    assert outcome(typed, key, unit).startswith(expected)


def test_a_tolerance_is_in_the_authors_unit_and_a_mistake_is_found_in_any():
    assert outcome("104 cm", 1, "m", tolerance="0.05") == "right"
    assert outcome("106 cm", 1, "m", tolerance="0.05") == "wrong"
    assert outcome("5°", "pi/36", "rad", figures="exact") == "right"
    mistakes = [ValueMistake("third", Fraction(1, 3), "Not {yours}.")]
    assert mark("33.3 cm", 1, "m", mistakes).feedback == "Not 33.3 cm."


@pytest.mark.parametrize(("unit", "message"), [("ms^-1", "/ms or m/s"), ("cm/yaer", "“yaer”")])
def test_an_authors_unit_has_to_be_known_and_clear(unit, message):
    with pytest.raises(ValueError, match=message):
        TypeAdapter(UnitText).validate_python(unit)


def test_an_optional_unit_may_be_left_out_but_counts_when_typed():
    kind = helpers.make("number", answer=2, unit="m", unit_optional=True)
    found = [helpers.outcome(kind, value=text) for text in ("2", "200 cm", "2 cm", "2 xyz")]
    assert found == ["right", "right", "wrong", "unreadable"]
    (part,) = kind.show("").parts
    assert "It is in m" in part.precision
    assert preview(part.input, "2", part.format).read_as == "2"


def test_every_unit_is_known_to_pint_and_reads_back_as_it_is_written():
    symbols, words = unit_names._list_names()
    for word in (*symbols, *words, *unit_names.ABBREVIATIONS):
        unit = read_unit(word)
        again = read_unit(str(unit))
        assert conversion._find_kind(again) == conversion._find_kind(unit), word
        assert conversion._find_size(again, {}) == conversion._find_size(unit, {}) > 0, word


def test_pint_is_not_loaded_for_an_answer_in_the_authors_unit():
    script = (
        "import sys; from quizzes.grading.conversion import find_conversions;"
        "find_conversions('centimetres per year', 'cm/year'); sys.exit('pint' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
