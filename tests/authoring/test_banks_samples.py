"""Banks that other tools wrote. The expected marks come from reading those files."""

import re

import pytest

from tests.support.banks import Taken, convert
from tests.support.needs import reference_file


@pytest.fixture
def take(db, tmp_path):
    return lambda name: Taken(reference_file(f"banks/{name}"), tmp_path)


def test_the_gift_examples_keep_their_keys_and_pairs(take):
    bank = take("pegjs_format_examples.gift")
    who, gap, buried, short, born, capitals, titled, difficult, town, close = bank.questions
    assert who.scores("no one", "Grant", "Jefferson") == [1, 0, 0]
    assert gap.prompt == "Grant is _____ in Grant's tomb."
    assert gap.scores("entombed", "buried") == [1, 0]
    assert buried.scores("False", "True") == [1, 0]
    assert short.scores("no one", "Nobody", "Grant") == [1, 1, 0]
    assert born.scores("1817", "1827", "1816", "1828") == [1, 1, 0, 0]
    assert titled.feedback("living") == "We hope not!"
    assert difficult.scores(*(f"{w} answer" for w in ("full credit", "half credit", "wrong"))) == [
        1,
        0.5,
        0,
    ]
    assert town.scores("Nazareth", "Nazereth", "Bethlehem", "Rome") == [1, 0.75, 0.25, 0]
    assert town.feedback("Nazareth") == "Yes! That's right!"
    assert close.scores("1822", "1820", "1824", "1825") == [1, 0.5, 0.5, 0]
    assert capitals.match(Canada="Ottawa", Italy="Rome", Japan="Tokyo") == 1
    assert bank.draft.report.left_out == []


def test_gift_numbers_keep_their_tolerances_and_ranges(take):
    year, one, pi, minus_pi, span, minus_span, five, both, _, grasp = take(
        "pegjs_numerical.gift"
    ).questions
    assert year.scores("1822", "1823", "1800") == [1, 0, 0]
    assert one.scores("-1", "1") == [1, 0]
    assert pi.scores("3.141", "3.142", "3.14", "3.1421") == [1, 1, 0, 0]
    assert minus_pi.scores("-3.143", "-3.141", "3.142") == [1, 1, 0]
    assert span.scores("3.141", "3.142", "3.1409") == [1, 1, 0]
    assert minus_span.scores("-3.142", "-3.141", "-3.143") == [1, 1, 0]
    assert five.scores("1", "5", "0.9", "5.1") == [1, 1, 0, 0]
    assert both.scores("-5", "0", "5", "6") == [1, 1, 1, 0]
    assert grasp.scores("9", "5", "23") == [1, 0, 0]
    (part,) = grasp.mark("23")["parts"].values()
    assert 'href="http://fr.wikipedia.org/wiki/Design_Patterns"' in part["feedback_html"]


def test_gift_options_keep_their_weights_and_escapes(take):
    questions = take("pegjs_options.gift").questions
    assert len(questions) == 14
    assert "<strong>Grant's tomb</strong>" in questions[5].shown["prompt_html"]
    assert questions[6].feedback("True") == "No one is buried in Grant's tomb."
    assert questions[8].scores("Nazareth", "Galilee", "Bethlehem", "Jerusalem") == [1, 0.5, 0.25, 0]
    free, penalised, sums, marks = questions[10:]
    assert free.score("Grant", "Grant's wife") == penalised.score("Grant", "Grant's wife") == 1
    assert free.score("Grant", "No one") == 0.5
    assert penalised.score("Grant", "No one") == 0
    assert sums.scores("= 2 + 3", "= 2 + 2") == [1, 0]
    assert marks.scores("\\", "~", "=", "#", "{", "}") == [1, 0, 0, 0, 0, 0]


def test_a_lone_backslash_is_a_choice_like_any_other(take):
    (marks,) = take("pegjs_escapes.gift").questions
    assert marks.scores("\\", ":") == [1, 0]
    assert marks.feedback("#") == "# is a control character."


def test_markdown_essays_keep_their_model_answers_hidden(take):
    bank = take("lille_markdown_fr.gift")
    assert [item.shown["kind"] for item in bank.questions] == ["explain"] * 3
    assert "Lord Byron" not in str(bank.lesson)
    assert "Lord Byron" in bank.questions[1].reveal()
    assert bank.questions[1].shown["prompt_html"].count("<li>") == 4
    assert sum("is neither in the bank nor" in note for note in bank.notes) == 7


def test_a_moodle_export_keeps_its_keys_pictures_and_calculated_questions(take):
    bank = take("amc_moodle_bank.xml")
    area, same = (item for item in bank.questions if re.search("rectangle|fp", item.prompt))
    rest = (item for item in bank.questions if item not in (area, same))
    essay, layout, table, code, whole, pi, imaginary, root, markdown, plain = rest
    assert essay.shown["kind"] == "explain"
    assert layout.scores("This is the good underlined answer.", "This a wrong bold answer.") == [
        1,
        0,
    ]
    assert layout.shown["prompt_html"].count('src="/figures/') == 2
    assert r"\int_{2\pi}" in layout.shown["prompt_html"]
    assert table.score("wrong answer") == 0
    assert "table legend</caption>" in table.shown["prompt_html"]
    (weird,) = [item for item in table.shown["choices"] if "<td><math" in item["html"]]
    assert bank.api.answer(table.shown, {"choice": [weird["key"]]})["correct"]
    assert code.scores("the good answer", "wrong answer") == [1, 0]
    assert "use <code> is an inline tag" in code.prompt
    assert whole.scores("150", "151") == [1, 0]
    assert pi.scores("3.141", "3.14") == [1, 0]
    assert imaginary.scores("2", "3") == [1, 0]
    assert imaginary.feedback("3") == "No, this is the real part"
    assert root.scores("1.414", "1.4", "1.3") == [1, 0.5, 0]
    assert markdown.scores("perhaps", "yes", "non") == [1, 0, 0]
    assert plain.scores("yes", "no", "no in html") == [1, 0, 0]
    assert "longueur 6.7 et de largeur 8.8" in area.prompt
    assert area.scores("58.96", "15.5") == [1, 0]
    assert same.scores("5.7", "1") == [1, 0]
    assert bank.draft.report.left_out == []
    assert any("Provide a <strong>" in block["html"] for block in bank.lesson["blocks"])


def test_bands_of_partial_credit_around_a_key_are_kept(take):
    exact, banded, loose, tight, both = take("amc_numerical.xml").questions
    assert exact.scores("150", "150.1") == [1, 0]
    assert banded.scores("150", "149", "151", "151.1") == [1, 0.25, 0.25, 0]
    assert loose.scores("3.12", "3.1") == [1, 0]
    assert tight.scores("3.14159", "3.1415") == [1, 0]
    assert both.scores("3.14159", "3.142", "3.141", "3.14") == [1, 0.5, 0.5, 0]


@pytest.mark.parametrize("name", ["lille_markdown_fr.gift", "amc_moodle_bank.xml"])
def test_windows_line_ends_and_a_byte_order_mark_change_nothing(name):
    unix = reference_file(f"banks/{name}").read_bytes().replace(b"\r\n", b"\n")
    assert convert(b"\xef\xbb\xbf" + unix.replace(b"\n", b"\r\n"), name) == convert(unix, name)
