"""Small question banks, and a learner who answers what they become."""

import base64
from xml.sax.saxutils import escape, quoteattr

import pytest

from authoring.banks.folder import import_bank
from authoring.banks.lesson import NothingCarried, convert_bank
from authoring.importing import import_courses
from authoring.parsing.course import CourseSettings
from courses.markup.html import to_plain_text
from tests.support.client import Api

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>'


def text(tag, source, format="html", inside=""):
    return f'<{tag} format="{format}"><text>{escape(source)}</text>{inside}</{tag}>'


def answer(source, percent, feedback="", inside=""):
    told = text("feedback", feedback)
    return f'<answer fraction="{percent}"><text>{escape(source)}</text>{told}{inside}</answer>'


def file(name, content, path="/"):
    encoded = base64.encodebytes(content).decode()
    return f'<file name={quoteattr(name)} path="{path}" encoding="base64">{encoded}</file>'


def question(type, *parts, name="Q", prompt="Well?", format="html", files=""):
    head = f"<name><text>{escape(name)}</text></name>{text('questiontext', prompt, format, files)}"
    return f'<question type="{type}">{head}{"".join(parts)}</question>'


def category(name):
    path = f"<text>$course$/{escape(name)}</text>"
    return f'<question type="category"><category>{path}</category></question>'


def quiz(*questions):
    return '<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n' + "\n".join(questions) + "\n</quiz>"


def convert(bank, name="bank.txt"):
    content = bank if isinstance(bank, bytes) else bank.encode()
    return convert_bank(name, content, "B", CourseSettings(code="C", title="C"))


def reason_for(bank):
    """Return why a bank's only question is left out."""
    with pytest.raises(NothingCarried) as refused:
        convert(bank)
    (remark,) = refused.value.left_out
    return remark.message


class Taken:
    """A bank that was written to a folder, published and opened by a learner."""

    def __init__(self, bank, scratch):
        if isinstance(bank, str):
            (scratch / "bank.txt").write_bytes(bank.encode())
            bank = scratch / "bank.txt"
        self.draft = import_bank(bank, scratch / "course", "B")
        self.notes = [remark.message for remark in self.draft.report.to_check]
        path = scratch / "course" / "B.md"
        path.write_bytes(path.read_bytes().replace(b"status: draft", b"status: published", 1))
        import_courses([scratch / "course"])
        self.api = Api.guest()
        self.lesson = self.api.get("lessons/B/")
        self.questions = [Asked(self.api, item) for item in self.lesson["questions"]]


class Asked:
    def __init__(self, api, shown):
        self.api, self.shown = api, shown
        self.prompt = to_plain_text(shown["prompt_html"])

    def mark(self, *given):
        """Type an answer, or pick choices by their text."""
        if self.shown["kind"] == "choice":
            keys = _find_keys(self.shown["choices"])
            response = {"choice": [keys[choice] for choice in given]}
        else:
            response = {self.shown["parts"][0]["name"]: given[0]}
        return self.api.answer(self.shown, response)

    def fill(self, *given):
        """Answer each gap: with a text to type, or a list of the choices to pick."""
        response = {}
        for gap, own in zip(self.shown["data"]["ask"], given, strict=True):
            keys = _find_keys(gap["choices"])
            response[gap["name"]] = own if isinstance(own, str) else [keys[item] for item in own]
        return self.api.answer(self.shown, response)

    def match(self, **pairs):
        items, options = _find_keys(self.shown["data"]["items"]), _find_keys(self.shown["choices"])
        chosen = {items[item]: options[option] for item, option in pairs.items()}
        return self.api.answer(self.shown, {"match": chosen})["score"]

    def order(self, *items):
        keys = _find_keys(self.shown["choices"])
        return self.api.answer(self.shown, {"order": [keys[item] for item in items]})["score"]

    def score(self, *given):
        marked = self.mark(*given)
        assert marked["correct"] == (marked["score"] == 1)
        return marked["score"]

    def scores(self, *answers):
        return [self.score(given) for given in answers]

    def feedback(self, *given):
        (part,) = self.mark(*given)["parts"].values()
        return part["feedback"]

    def reveal(self, what="solution", **extra):
        return self.api.reveal(self.shown, what, **extra)["html"]


def _find_keys(options):
    return {to_plain_text(item["html"]): item["key"] for item in options}
