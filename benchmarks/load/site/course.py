"""The course that simulated learners take."""

import random
import tempfile
from pathlib import Path

from authoring.importing import import_courses

LESSONS, FITS_PER_LESSON = 40, 4


def import_course(*, is_corrected: bool) -> None:
    """Until it is corrected, each lesson's last question has a wrong key."""
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "course.yaml").write_text("code: B\ntitle: A benchmark\n")
        for lesson in range(1, LESSONS + 1):
            needs = f"prerequisites: [B.{lesson - 1}]\n" if lesson > 1 else ""
            text = f"---\ncode: B.{lesson}\ntitle: Lesson {lesson}\nstatus: in_review\n{needs}---\n"
            for place in range(FITS_PER_LESSON):
                x, y = (sorted(rng.sample(range(1, end), 5)) for end in (10, 30))
                settings = f"kind: least_squares\ndata: {{x: {x}, y: {y}}}"
                text += write_question(f"fit-{lesson}-{place}", "Fit a line.", settings)
            settings = f"kind: number\nanswer: {7 if is_corrected else 8}"
            text += write_question(f"sum-{lesson}", "Add 3 and 4.", settings)
            (folder / f"B.{lesson}.md").write_text(text)
        import_courses([folder])


def write_question(key: str, prompt: str, settings: str) -> str:
    return f"\n::: {{.question #{key}}}\n{prompt}\n\n```yaml\n{settings}\n```\n:::\n"
