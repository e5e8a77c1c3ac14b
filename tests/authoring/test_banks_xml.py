import base64
import re

import pytest

from authoring.banks.bank import BankError
from tests.support.banks import SVG, Taken, answer, convert, file, question, quiz, reason_for, text

YES_NO = answer("yes", 100) + answer("no", 0)


@pytest.fixture
def take(db, tmp_path):
    return lambda *questions: Taken(quiz(*questions), tmp_path)


def unit(name, multiplier):
    return f"<unit><multiplier>{multiplier}</multiplier><unit_name>{name}</unit_name></unit>"


def test_true_and_false_are_told_by_their_text_and_not_their_order(take):
    bank = take(question("truefalse", answer("false", 100, "Good."), answer("true", 0, "Bad.")))
    (asked,) = bank.questions
    assert asked.scores("False", "True") == [1, 0]
    assert asked.feedback("True") == "Bad."


def test_a_choice_is_single_unless_the_bank_says_otherwise(take):
    ticks = answer("a", 60) + answer("b", 40) + answer("c", -40)
    single, several = take(
        question("multichoice", YES_NO), question("multichoice", "<single>0</single>", ticks)
    ).questions
    assert single.shown["parts"][0]["input"] == "choice"
    assert [several.score(*chosen) for chosen in ("ab", "a", "ac", "c")] == [1, 0.6, 0.2, 0]


def test_case_matters_only_where_the_bank_says_so(take):
    strict, easy = take(
        question("shortanswer", "<usecase>1</usecase>", answer("Co", 100), answer("CO", 0, "Gas.")),
        question("shortanswer", answer("<Co> & co", 100)),
    ).questions
    assert strict.scores("Co", "CO", "co") == [1, 0, 0]
    assert easy.scores("<co> & CO", "co") == [1, 0]


def test_hints_and_overall_feedback_come_along_but_moodles_stock_phrases_do_not(take):
    bank = take(
        question(
            "multichoice",
            answer("yes", 100) + answer("no", 0, "Hardly."),
            text("correctfeedback", "Your answer is correct."),
            text("incorrectfeedback", "Read chapter 2."),
            text("hint", "Be positive."),
        )
    )
    (asked,) = bank.questions
    assert "positive" not in str(bank.lesson)
    assert "Be positive." in asked.reveal("hint")
    assert (asked.feedback("no"), asked.feedback("yes")) == ("Hardly. Read chapter 2.", None)


def test_a_number_with_an_unknown_unit_is_asked_in_its_own_and_that_is_listed(take):
    units = f"<units>{unit('m', 1)}{unit('thumbs', 100)}</units>"
    bank = take(question("numerical", answer("2.5", 100, "", "<tolerance>0.1</tolerance>"), units))
    (asked,) = bank.questions
    assert asked.shown["parts"][0]["label"] == "Answer in m"
    assert asked.scores("2.4", "250") == [1, 0]
    (note,) = bank.notes
    assert note.endswith("units (m, thumbs) aren't read or marked. It asks for the number in m.")


def test_an_old_export_with_bare_answers_and_fraction_elements_keeps_its_key(take):
    old = "<answer>7<fraction>1</fraction></answer><answer>8<fraction>0.5</fraction></answer>"
    assert take(question("numerical", old)).questions[0].scores("7", "8", "9") == [1, 0.5, 0]


def test_html_written_without_cdata_is_kept():
    bank = quiz(question("essay", prompt="HERE")).replace("HERE", "Is <b>this</b> kept?")
    assert "Is **this** kept?" in convert(bank).text


def test_pictures_reach_the_learner_from_files_data_addresses_and_old_exports(take):
    other, third = SVG.replace(b"4", b"3"), SVG.replace(b"4", b"2")
    tag = '<img src="@@PLUGINFILE@@/in/a%20b.svg?time=1" alt="A &quot;dot&quot;">'
    inline = f'<img src="data:image/svg+xml;base64,{base64.b64encode(third).decode()}">'
    old = f"<image>x/y.svg</image><image_base64>{base64.b64encode(other).decode()}</image_base64>"
    bank = take(
        question("essay", prompt=tag, files=file("a b.svg", SVG, "/in/")),
        question("essay", prompt=tag, files=file("a b.svg", other, "/in/")),
        question("multichoice", answer(inline, 100), answer("no", 0)),
        question("essay", old),
    )
    addresses = re.findall(r"/figures/[0-9a-f]{64}", str(bank.lesson["questions"]))
    assert [bank.api.send("GET", path).content for path in addresses] == [SVG, other, third, other]
    assert bank.questions[0].prompt == ""
    assert 'alt="A &quot;dot&quot;"' in bank.questions[0].shown["prompt_html"]


@pytest.mark.parametrize(
    "name", ["../../out.svg", "/tmp/out.svg", "..\\..\\out.svg", "..%2Fout.svg"]
)
def test_a_pictures_name_cannot_lead_out_of_the_folder(name):
    tag = f'<img alt="x" src="@@PLUGINFILE@@/{name.replace("%", "%25")}">'
    (path,) = convert(quiz(question("essay", prompt=tag, files=file(name, SVG)))).pictures
    assert re.fullmatch(r"figures/B/[a-z0-9-]+\.svg", path)


def test_the_pictures_of_a_question_that_is_left_out_are_not_written():
    tag, files = '<img src="@@PLUGINFILE@@/a.svg">', file("a.svg", SVG)
    assert (
        convert(quiz(question("numerical", prompt=tag, files=files), question("essay"))).pictures
        == {}
    )


@pytest.mark.parametrize(
    ("name", "files", "note"),
    [
        ("a.png", "", "a.png isn't in the bank"),
        ("a.bmp", file("a.bmp", b"BM"), "a.bmp isn't one of"),
        ("a.png", '<file name="a.png">not base64!</file>', "a.png is damaged"),
        ("a.png", file("a.png", bytes(5 * 2**20 + 1)), "over the limit of 5 MiB"),
    ],
    ids=["missing", "type", "damaged", "size"],
)
def test_a_picture_that_cannot_be_used_is_listed_and_its_place_is_marked(name, files, note):
    tag = f'See <img src="@@PLUGINFILE@@/{name}" alt="a graph">'
    draft = convert(quiz(question("multichoice", YES_NO, prompt=tag, files=files)))
    assert note in draft.report.to_check[0].message
    assert "See [missing picture: a graph]" in draft.text


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        (question("cloze"), "no gaps"),
        (question("calculatedsimple"), "no answers"),
        (question("ddmarker"), "“ddmarker”"),
        (question(""), "no type"),
        (question("multichoice", YES_NO, "<hidden>1</hidden>"), "hidden"),
        (question("multichoice", answer("a", 50), answer("b", 50)), "no key"),
        (question("multichoice", answer("a", "all"), answer("b", 0)), "“all”, isn't a number"),
        (question("truefalse", answer("Faux", 100), answer("Vrai", 0)), "key is uncertain"),
        (question("truefalse", answer("true", 100), answer("false", 100)), "exactly one"),
        (question("shortanswer", answer("", 100)), "no answers"),
        (question("numerical", answer("1", 100), f"<units>{unit('cm', 100)}</units>"), "no unit"),
        (question("essay", "<responseformat>noinline</responseformat>"), "uploading a file"),
        (question("essay", prompt="<div>" * 70 + "deep"), "nested more than 60"),
        (question("essay", prompt="x" * 100_001), "100,000 characters"),
    ],
    ids=lambda value: "" if value.startswith("<") else value,
)
def test_a_question_that_cannot_be_carried_over_is_given_its_reason(written, reason):
    assert reason in reason_for(quiz(written))


def test_everything_that_is_dropped_from_a_question_is_listed_with_its_line():
    draft = convert(
        quiz(
            question(
                "essay",
                text("graderinfo", "Mentions gravity."),
                text("responsetemplate", "I think"),
                "<attachments>1</attachments><maxwordlimit>50</maxwordlimit>",
                "<defaultgrade>2.0</defaultgrade><tags><tag><text>easy</text></tag></tags>",
            ),
            question(
                "multichoice",
                "<single>false</single>",
                answer("a", 100) + answer("b", -100) + text("correctfeedback", "Splendid."),
            ),
        )
    )
    words = ["graders", "template", "attach", "word limits", "feedback for any right"]
    for remark, word, line in zip(draft.report.to_check, words, [3, 3, 3, 3, 4], strict=True):
        assert word in remark.message
        assert remark.line == line
    assert draft.report.notes == ["Slopewise has no use for the bank's marks per question, tags."]
    assert "::: {.solution}\nMentions gravity.\n:::" in draft.text


def test_xml_cannot_read_a_file_or_expand_entities(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    for entity in (f'SYSTEM "{(tmp_path / "private.txt").as_uri()}"', '"ha ha"'):
        bank = f"<!DOCTYPE quiz [<!ENTITY e {entity}>]><quiz>{question('essay')}</quiz>"
        with pytest.raises(BankError, match="declares entities"):
            convert(bank.replace("Well?", "&e;"))


@pytest.mark.parametrize(
    ("bank", "message"),
    [
        ("<quiz>\n<question></quiz>", "mismatched tag: line 2"),
        ("", "broken"),
        ("<html/>", "starts with <html>"),
        ("<quiz/>", "no questions"),
        ('<?xml version="1.0" encoding="runes"?><quiz/>', "encoding"),
        ("<quiz>" + "<a>" * 70, "nested more than 60"),
    ],
)
def test_xml_that_is_no_bank_is_refused_with_the_cause(bank, message):
    with pytest.raises(BankError, match=message):
        convert(bank, "bank.xml")


def test_xml_is_read_in_the_encoding_that_it_declares():
    bank = quiz(question("essay", prompt="Café?")).replace("UTF-8", "ISO-8859-1")
    assert "Café?" in convert(bank.encode("latin-1")).text
