"""The course that simulated learners take."""

import random
import tempfile
from pathlib import Path
from string import Template

from authoring.importing import import_courses

LESSONS, FITS_PER_LESSON = 40, 4
T_TESTS = 100

_T_TEST_PROMPT = "A sample of {{n}} has mean {{xbar}} and deviation {{s}}. Is the true mean {{mu}}?"
_T_TEST = Template("""kind: parts
given:
  n: {first: $n, one_of: [16, 20, 25, 30]}
  xbar: {first: $xbar, from: 45, to: 55, by: 0.1}
  s: {first: $s, from: 4, to: 9, by: 0.1}
  mu: 50
steps:
  se: {is: s / sqrt(n), label: Standard error}
  t: (xbar - mu) / se
  p: 2 * (1 - t_cdf(abs(t), n - 1))
require: [abs(t) > 0.5]
ask:
  - se
  - t
  - name: decision
    kind: choice
    choices:
      - {key: reject, text: Reject at 5%, correct: p < 0.05}
      - {key: keep, text: Don't reject, correct: p >= 0.05}""")


def import_course(*, is_corrected: bool) -> None:
    """Until it is corrected, each lesson's last question has a wrong key."""
    rng = random.Random(1)
    lessons = []
    for lesson in range(1, LESSONS + 1):
        text = ""
        for place in range(FITS_PER_LESSON):
            x, y = (sorted(rng.sample(range(1, end), 5)) for end in (10, 30))
            settings = f"kind: least_squares\ndata: {{x: {x}, y: {y}}}"
            text += write_question(f"fit-{lesson}-{place}", "Fit a line.", settings)
        settings = f"kind: number\nanswer: {7 if is_corrected else 8}"
        lessons.append(text + write_question(f"sum-{lesson}", "Add 3 and 4.", settings))
    _import_lessons("B", lessons)


def import_t_tests() -> None:
    """A course of `parts` questions, as long as one learner's run of answers."""
    rng = random.Random(1)
    questions = []
    for place in range(T_TESTS):
        n, shift = rng.choice([16, 20, 25, 30]), rng.choice([-1, 1]) * rng.randint(12, 30)
        settings = _T_TEST.substitute(n=n, xbar=(500 + shift) / 10, s=rng.randint(45, 85) / 10)
        questions.append(write_question(f"t-{place}", _T_TEST_PROMPT, settings))
    _import_lessons("P", ["".join(questions[at : at + 10]) for at in range(0, T_TESTS, 10)])


def _import_lessons(code: str, lessons: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "course.yaml").write_text(f"code: {code}\ntitle: A benchmark\n")
        for number, body in enumerate(lessons, start=1):
            needs = f"prerequisites: [{code}.{number - 1}]\n" if number > 1 else ""
            head = f"code: {code}.{number}\ntitle: Lesson {number}\nstatus: in_review\n{needs}"
            (folder / f"{code}.{number}.md").write_text(f"---\n{head}---\n{body}")
        import_courses([folder])


def write_question(key: str, prompt: str, settings: str) -> str:
    return f"\n::: {{.question #{key}}}\n{prompt}\n\n```yaml\n{settings}\n```\n:::\n"
