"""A bank's text reads the same in the lesson, and is never taken for the lesson's own syntax."""

import re
from html import escape
from html.parser import HTMLParser

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from authoring.parsing.course import CourseSettings
from authoring.parsing.faults import FaultLog
from authoring.parsing.lesson import parse_lesson
from courses.markup.html import to_plain_text
from tests.support.banks import SVG, Taken, answer, category, convert, file, question, quiz, text

SYNTAX = (
    ":::\n::: {.solution}\n$5 or $6\n```yaml\nkind: number\nanswer: 1\n```\n---\n"
    "[a](lesson:X) @fig-one *b* <!-- c\n:::"
)
PIECES = [
    *"\\`*_$|~<>&#:=+-![](){}@\"'1a. \n\xa0",
    *(":::", "::: {.hint}", "```", "~~~", "---", "1. ", "&amp;", "@fig-a", "{#id}", "](", "    "),
    *("word", "<b>", "[a]: b", "é", "{.x}"),
    *("^", "^2^", "^[a]", "~2~", "@eq-a", "[@Tbl-a]"),
]
SHOWN_AS = {"strong", "em", "u", "sub", "code", "a", "li", "ol", "blockquote", "td", "th", "pre"}


def wrap(tags, contents):
    return st.tuples(st.sampled_from(tags), contents).map(
        lambda pair: f"<{pair[0]}>{pair[1]}</{pair[0].split()[0]}>"
    )


def several(items):
    return st.lists(items, min_size=1, max_size=4).map("".join)


words = several(st.sampled_from(PIECES)).map(escape)
leaves = st.sampled_from([r"\(|x_1|\)", "$$a*b$$", "<br>", '<img src="a.svg" alt="dot">'])
inline = st.recursive(
    st.one_of(words, words, leaves, wrap(["code"], words)),
    lambda inner: several(inner) | wrap(["strong", "em", "u", "sub"], several(inner)),
    max_leaves=6,
)
line = several(inline | wrap(['a href="https://example.org/a_(b)?c&amp;d"'], inline))
table = st.tuples(wrap(["th", "td"], line), wrap(["td"], line)).map(
    lambda cells: "<table><tr>{0}{0}</tr><tr>{1}{1}</tr></table>".format(*cells)
)
html = st.recursive(
    st.one_of(line, wrap(["p", "h3"], line), wrap(["pre"], words), table, st.just("<hr>")),
    lambda inner: st.one_of(
        several(inner),
        wrap(["blockquote"], inner),
        wrap(["ul", "ol"], several(wrap(["li"], inner))),
    ),
    max_leaves=4,
)


class Seen(HTMLParser):
    """Each visible character and picture, with the markup that is in force around it."""

    def __init__(self, markup):
        super().__init__()
        self.marks, self._open = [], []
        self.feed(
            re.sub(r"<math.*?<annotation[^>]*>(.*?)</ann.*?</math>", r"<tex>\1</tex>", markup)
        )
        self.close()

    def handle_starttag(self, tag, attrs):
        if tag == "img":
            self.handle_data(f"<{dict(attrs)['alt']}>")
        elif tag not in ("br", "hr"):
            self._open.append(tag)

    def handle_endtag(self, tag):
        self._open.pop()

    def handle_data(self, data):
        tags = set(self._open) & {*SHOWN_AS, "tex"}
        tags -= {"code"} if "pre" in tags else set()
        self.marks += [(character, tags) for character in data if not character.isspace()]


def read_back(draft):
    log = FaultLog("B.md")
    lesson = parse_lesson(
        draft.text, "B.md", CourseSettings(code="C", title="C"), draft.pictures.get, log
    )
    assert [fault for fault in log.faults if not fault.is_warning] == []
    return lesson


def write_prompt(source, format="html"):
    solution = text("generalfeedback", "So.")
    draft = convert(quiz(question("essay", solution, prompt=source, format=format)))
    return re.search(r"#B-q\}\n(.*)\n\n```yaml\n# Q", draft.text, re.DOTALL)[1], draft


@settings(max_examples=150)
@given(html)
def test_any_html_shows_the_same_characters_in_the_same_markup(markup):
    expected = markup.replace(r"\(|x_1|\)", "<tex>|x_1|</tex>").replace("$$a*b$$", "<tex>a*b</tex>")
    # Delimiters that came together by chance would make a formula that wasn't planned.
    assume(not re.search(r"\\[(\[]|\$\$|[$\\]<tex>|</tex>\$", expected))
    assume(Seen(expected).marks)
    picture = file("a.svg", SVG)
    choices = answer(markup, 100, inside=picture) + answer("other", 0)
    draft = convert(quiz(question("multichoice", choices, prompt=markup, files=picture)))
    (asked,) = read_back(draft).questions
    assert Seen(asked.prompt_html).marks == Seen(expected).marks
    assert Seen(asked.kind.choices[0].text).marks == Seen(expected).marks


@given(several(st.sampled_from([*PIECES, " {#id}", ".solution"])))
def test_any_category_is_a_heading_with_the_same_text(name):
    if shown := " ".join(name.split()):
        heading, _ = read_back(convert(quiz(category(name), question("essay")))).blocks
        assert heading["text"] == shown


@pytest.mark.parametrize("format", ["plain_text", "moodle_auto_format"])
def test_lesson_syntax_in_a_bank_stays_text_everywhere(db, tmp_path, format):
    choices = answer(SYNTAX, 100, "Well done.") + answer("no", 0)
    hidden = text("generalfeedback", f"{SYNTAX}\nSecret.", format) + text("hint", "Secret.")
    bank = Taken(
        quiz(
            category(SYNTAX),
            question("cloze", name=SYNTAX),
            question("description", prompt=SYNTAX, format=format),
            question("multichoice", choices, hidden, name=SYNTAX, prompt=SYNTAX, format=format),
        ),
        tmp_path,
    )
    (asked,), shown = bank.questions, " ".join(SYNTAX.split())
    assert [to_plain_text(block["html"]) for block in bank.lesson["blocks"][:2]] == [shown, shown]
    assert asked.prompt == shown
    assert asked.scores(shown, "no") == [1, 0]
    assert "Secret" not in str(bank.lesson)
    assert f"{shown} Secret." in to_plain_text(asked.reveal())


@pytest.mark.parametrize("wrapping", ["{}", "<code><b>{}</b></code>", "<a href='/a'>x</a> {}"])
@pytest.mark.parametrize("typed", ["2^3^ + 4^2", "a^[b]", "@eq-a, [@Sec-b] or @tbl-c", "H~2~O"])
def test_scripts_notes_and_references_in_a_bank_stay_as_typed(typed, wrapping):
    _, draft = write_prompt(wrapping.format(typed))
    log = FaultLog("B.md")
    lesson = parse_lesson(draft.text, "B.md", CourseSettings(code="C", title="C"), {}.get, log)
    assert typed in lesson.questions[0].prompt_html
    assert log.faults == []


def test_markdown_cannot_close_its_question_or_pass_for_its_settings(db, tmp_path):
    parts = answer("7", 100) + text("generalfeedback", f"{SYNTAX}\n\nSecret.\n\n```", "markdown")
    written = question("numerical", parts, prompt=SYNTAX, format="markdown")
    bank = Taken(quiz(written, question("numerical", answer("8", 100))), tmp_path)
    first, second = bank.questions
    assert first.prompt.startswith("::: ::: {.solution} $5 or $6 kind: number answer: 1")
    assert first.scores("7", "1") == second.scores("8", "7") == [1, 0]
    assert "Secret" not in str(bank.lesson)


def test_a_remark_on_a_description_is_a_comment_that_learners_are_not_shown():
    link = '<a href="a-->b.pdf">Notes</a>'
    draft = convert(quiz(question("description", prompt=link), question("essay")))
    assert "<!-- To check: the link to a--" in draft.text
    assert [block["html"] for block in read_back(draft).blocks[:-1]] == ["<p>Notes</p>"]


def test_a_banks_python_is_not_a_cell_that_a_check_would_run():
    draft = convert("[markdown]```python\\nprint(1)\\n```\n\nQ{T}")
    assert "print(1)" in draft.text
    assert read_back(draft).cells == []


@pytest.mark.parametrize(
    ("source", "markdown"),
    [
        ("<p>A <b>bold </b>and <i>slanted</i> word!</p>", "A **bold** and *slanted* word!"),
        ('<span style="font-weight: bold">Note:</span> x', "**Note:** x"),
        ("<ol start='3'><li>c</li><li><p>d</p></li></ol>", "3. c\n4. d"),
        ("<ul><li>a</li></ul><ul><li>b</li></ul>", "- a\n\n<!-- -->\n\n- b"),
        ("<table><tr><th>x</th></tr><tr><td>\\(y\\)</td></tr></table>", "| x |\n|---|\n| $y$ |"),
        ('<a href="https://example.org/?a=1&amp;b">go</a>', "[go](https://example.org/?a=1&b)"),
        ("<b>Title:<br></b>Use <code>&lt;br></code>", "**Title:**<br>\nUse `<br>`"),
        ("<pre>if a:\n    b</pre>", "```\nif a:\n    b\n```"),
        ("H<sub>2</sub>O, snake_case, [0, 1]", "H<sub>2</sub>O, snake_case, [0, 1]"),
        (r"\(a<b\) and \(c&gt;d\) or [tex]e[/tex]", "$a<b$ and $c>d$ or $e$"),
        (r"\[a \\<br>b % why<br>c\]", r"$$a \\ b c$$"),
        (r"\(x\)2 and <code>\(y\)</code>", r"\(x\)2 and `\(y\)`"),
        ("List<T> if a<b and c>d", "List&lt;T> if a&lt;b and c>d"),
        ("<p class=Mso>Word<o:p></o:p><!-- key: 4 --></p>", "Word"),
    ],
)
def test_html_becomes_the_markdown_that_an_author_would_write(source, markdown):
    written, draft = write_prompt(source)
    assert written == markdown
    assert draft.report.to_check == []


@pytest.mark.parametrize(
    ("format", "source", "markdown"),
    [
        ("plain_text", "<b>a</b>\nb", "&lt;b>a&lt;/b><br>\nb"),
        ("moodle_auto_format", "<b>a</b>\nb \nc", "**a**<br>\nb<br>\nc"),
        ("moodle_auto_format", "<ul>\n<li>a</li>\n<li>b</li>\n</ul>\nc", "- a\n- b\n\nc"),
        ("markdown", r"\(a*b*c\) and \\(d\\) *e*", "$a*b*c$ and $d$ *e*"),
    ],
)
def test_each_of_moodles_formats_is_read_in_its_own_way(format, source, markdown):
    assert write_prompt(source, format)[0] == markdown


@pytest.mark.parametrize(
    ("source", "markdown", "note"),
    [
        ("A<script>alert(1)</script>", "A", "<script> is dropped"),
        ('A<video controls><source src="a.mp4"></video>', "A", "<video> is dropped"),
        ('A<span style="display: none">key</span>', "A", "hidden text"),
        ('<font color="red">A</font>', "A", "colours"),
        ('<ol type="a"><li>A</li></ol>', "1. A", "letters"),
        ('<a href="@@PLUGINFILE@@/n.pdf">A</a>', "A", "link to n.pdf"),
        ('<img src="https://example.org/a.png" alt="A">', "[A](https://example.org/a.png)", "site"),
        (r"\(\nosuch\)", r"\\(\\nosuch\\)", "shown as it was typed"),
        ("$x^2$", r"\$x\^2\$", "single dollars"),
    ],
)
def test_what_a_lesson_cannot_show_is_listed(source, markdown, note):
    written, draft = write_prompt(source)
    assert written == markdown
    (remark,) = draft.report.to_check
    assert note in remark.message
