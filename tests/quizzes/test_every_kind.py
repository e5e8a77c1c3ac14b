"""What must hold for every registered kind. A new kind fails here until it has a sample."""

import io
import json
import re
from dataclasses import dataclass
from typing import Annotated

import pytest
import yaml
from django.core.management import call_command

from authoring.importing import import_courses
from quizzes.grading.kinds.base import Kind
from quizzes.grading.kinds.registry import KINDS
from quizzes.grading.roles import DATA, KEY, WORDING
from quizzes.models import Edit, QuestionRevision
from tests.api.test_shapes import close, fits
from tests.support.content import FOUR_POINTS, lesson, question
from tests.support.site import REPOSITORY
from tests.web.visitor import find_kind


@dataclass
class Sample:
    settings: str
    # Text that no reply may hold before the question is answered.
    secrets: list[str]
    # A response that is wrong, given the question as a client has it.
    wrong: object
    # An edit to the key, as (old, new), that makes that response right. None if it is self-rated.
    correction: tuple[str, str] | None
    # An edit that asks something else. None if it has no data in its settings.
    other_data: tuple[str, str] | None


def find_key(options, text):
    (key,) = (option["key"] for option in options if option["text"] == text)
    return key


def put_in_order(shown, *texts):
    return {"order": [find_key(shown["choices"], text) for text in texts]}


def pair_up(shown, **pairs):
    items, options = shown["data"]["items"], shown["choices"]
    return {"match": {find_key(items, text): find_key(options, pairs[text]) for text in pairs}}


SAMPLES = {
    "choice": Sample(
        "choices: [{key: a, text: Up, correct: true}, {key: b, text: Down, feedback: Not so.}]",
        ["correct", "Not so"],
        lambda shown: {"choice": ["b"]},
        ("feedback: Not so.", "correct: true"),
        ("Down", "Sideways"),
    ),
    "descent": Sample(
        f"{FOUR_POINTS}\nrate: 0.05\nsteps: [{{ask: slope, value: true}}]\ntolerance: 0.001",
        ["1.175"],
        lambda shown: {"step": 1, "prediction": "1.3"},
        ("0.001", "0.2"),
        ("0.05", "0.06"),
    ),
    "explain": Sample(
        "rubric: [{key: signs, text: Signs cancel}]",
        ["signs", "cancel"],
        lambda shown: {"text": "Because.", "ticked": []},
        None,
        ("cancel", "vanish"),
    ),
    "formula": Sample(
        "answer: 271x + 1\nvariables: [x]",
        ["271x"],
        lambda shown: {"formula": "3x + 1"},
        ("271x", "3x"),
        ("[x]", "[x, y]"),
    ),
    "least_squares": Sample(
        f"{FOUR_POINTS}\nask: mse\ntolerance: 0.001",
        ["0.05", "1/20"],
        lambda shown: {"mse": "0.083"},
        ("0.001", "0.04"),
        ("5, 6", "5, 7"),
    ),
    "match": Sample(
        "pairs: [{key: pair1, text: Dog, with: Mews}, {key: pair2, text: Cow, with: Lows}]\n"
        "distractors: [Barks]",
        ["pair1", "pair2"],
        lambda shown: pair_up(shown, Dog="Barks", Cow="Lows"),
        (
            "Mews}, {key: pair2, text: Cow, with: Lows}]\ndistractors: [Barks]",
            "Barks}, {key: pair2, text: Cow, with: Lows}]",
        ),
        ("Cow", "Ox"),
    ),
    "number": Sample(
        "answer: 27.18", ["27.18"], lambda shown: {"value": "7"}, ("27.18", "7"), None
    ),
    "order": Sample(
        "items: [{key: step1, text: Sum}, {key: step2, text: Square}, {key: step3, text: Root}]",
        ["step1", "step2", "step3"],
        lambda shown: put_in_order(shown, "Square", "Sum", "Root"),
        ("Sum}, {key: step2, text: Square", "Square}, {key: step2, text: Sum"),
        ("Root", "Halve"),
    ),
    "parts": Sample(
        "given: {a: 31.41}\nsteps: {twice: 2 * a}\n"
        "ask: [twice, {name: word, kind: text, answer: ordinate}]",
        ["31.41", "62.82", "ordinate"],
        lambda shown: {"twice": "94.23", "word": "ordinate"},
        ("2 * a", "3 * a"),
        ("name: word", "name: term"),
    ),
    "recall": Sample("", [], lambda shown: {"rating": "again"}, None, None),
    "text": Sample(
        "answer: ordinate", ["ordinate"], lambda shown: {"text": "gap"}, ("ordinate", "gap"), None
    ),
}


@pytest.fixture(params=KINDS)
def kind_name(request):
    return request.param


@pytest.fixture
def sample(kind_name):
    assert kind_name in SAMPLES, f"Add a sample of `{kind_name}` to SAMPLES."
    return SAMPLES[kind_name]


@pytest.fixture
def ask(kind_name, sample, publish, anyone):
    """Publish the sample, after an edit if there is one, and return it as learners get it."""

    def publish_sample(edit=("", "")):
        settings = f"kind: {kind_name}\n{sample.settings.replace(*edit)}"
        publish(lesson("T.1", question("q", settings, hints=["Psst."], solution="Worked.")))
        return anyone.questions("T.1")["q"]

    return publish_sample


@pytest.fixture(scope="module")
def schema():
    output = io.StringIO()
    call_command("spectacular", "--format", "openapi-json", stdout=output)
    return close(json.loads(output.getvalue()))


def test_it_is_shown_without_its_key_and_marked_as_the_schema_says(ask, sample, learner, schema):
    shown = ask()
    kind = find_kind(shown)
    assert fits(schema, "Question", shown)
    assert {part["input"] for part in shown["parts"]} <= set(kind.inputs)
    sent = json.dumps(learner.get("lessons/T.1/"))
    assert [secret for secret in (*sample.secrets, "Psst", "Worked") if secret in sent] == []

    for response, is_right in ((sample.wrong(shown), False), (kind.model_response(), True)):
        assert sum(fits(schema, model.__name__, response) for model in kind.response_models) == 1
        receipt = learner.answer(shown, response)
        assert fits(schema, "Receipt", receipt)
        assert (receipt["correct"], receipt["score"] == 1) == (is_right, is_right)
        assert ("Worked" in json.dumps(receipt)) == is_right
        assert learner.answer(shown, response | {"more": "1"}, 400)["code"] == "invalid"
        for part in response:
            assert learner.answer(shown, response | {part: None}, 400)["code"] == "invalid"


def test_a_corrected_key_regrades_and_other_edits_do_not(ask, sample, learner):
    shown = ask()
    learner.answer(shown, sample.wrong(shown))
    assert (sample.correction is None) == find_kind(shown).self_rated
    for edit, same_data, is_right in [
        ((sample.settings, f"{sample.settings}\nstars: 2"), True, False),
        (sample.correction, True, True),
        (sample.other_data, False, sample.correction is not None),
    ]:
        if edit:
            ask(edit)
            latest = Edit.objects.latest("pk")
            assert latest.same_data == same_data
            assert not same_data or latest.changes_marking == is_right
            call_command("regrade", stdout=io.StringIO())
            assert learner.all("answers/")[0]["correct"] == is_right


def test_it_survives_export_and_staff_can_read_it(ask, sample, learner, admin_client, tmp_path):
    shown = ask()
    kind, response = find_kind(shown), sample.wrong(shown)
    answer = learner.answer(shown, response)
    (exported,) = json.loads(learner.send("GET", "me/export/").getvalue())["answers"]
    assert exported["response"] == response
    page = admin_client.get(f"/admin/quizzes/answer/{answer['id']}/change/")
    assert kind.describe_response(response) in page.text
    assert bool(kind.list_key()) != kind.self_rated

    call_command("export_course", "T", tmp_path / "exported", stdout=io.StringIO())
    import_courses([tmp_path / "exported"])
    stored = QuestionRevision.objects.get()
    assert kind.model_dump(mode="json", exclude_defaults=True) == stored.settings


def test_every_kind_has_a_control_and_is_in_the_manual():
    registry = (REPOSITORY / "web/static/web/questions/controls.js").read_text()
    assert set(re.findall(r"^  (\w+): (?:\{ draw: )?draw\w+", registry, re.MULTILINE)) == set(KINDS)
    manual = (REPOSITORY / "docs/questions.md").read_text()
    table = manual.partition("| `kind` |")[2].partition("\n\n")[0]
    assert set(re.findall(r"^\| `(\w+)` \|", table, re.MULTILINE)) == set(KINDS)


def test_a_setting_without_a_role_is_an_error():
    with pytest.raises(TypeError, match=r"Careless\.answer has no role"):

        class Careless(Kind):
            answer: str

    with pytest.raises(TypeError, match="Extend describe_marking"):

        class Unsplit(Kind):
            rows: Annotated[list[str], KEY, WORDING]


def test_a_new_setting_is_classed_by_its_role_alone(kind_name):
    class Extended(KINDS[kind_name]):
        leniency: Annotated[int, KEY] = 0
        size: Annotated[int, DATA] = 0
        caption: Annotated[int, WORDING] = 0

    settings = yaml.safe_load(SAMPLES[kind_name].settings) or {}
    before = Extended(**settings)
    for name, expected in {"leniency": (1, 0), "size": (0, 1), "caption": (0, 0)}.items():
        after = Extended(**settings, **{name: 1})
        changes_marking = after.describe_marking() != before.describe_marking()
        assert (changes_marking, not after.asks_the_same_as(before)) == expected
