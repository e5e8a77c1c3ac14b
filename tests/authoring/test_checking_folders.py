"""Whatever is in a folder, check_course reports on it and runs nothing that it wasn't asked to."""

import io
import os

import pytest
from django.core.management import CommandError, call_command

from tests.support.content import lesson, write_course


def check(folder, *options):
    output = io.StringIO()
    try:
        call_command("check_course", folder, *options, stdout=output)
    except CommandError as error:
        return f"{output.getvalue()}Failed. {error}"
    return output.getvalue()


@pytest.mark.parametrize("status", ["published", "draft"])
@pytest.mark.parametrize(
    ("needs", "loop"),
    [({"T.1": "T.2", "T.2": "T.1"}, "T.1 → T.2 → T.1"), ({"T.1": "T.1"}, "T.1 → T.1")],
)
def test_a_loop_of_prerequisites_is_named_once(tmp_path, status, needs, loop):
    lessons = [lesson(code, needs=[other], status=status) for code, other in needs.items()]
    output = check(write_course(tmp_path, lessons))
    assert f"T.1.md:5: the prerequisites form a loop: {loop}." in output
    assert "Errors: 1." in output


def test_a_library_never_imports_a_file_of_the_lessons_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", f".{os.pathsep}")
    trap = "raise SystemExit"
    files = dict.fromkeys(("json.py", "numbers.py", "unicodedata.py", "sitecustomize.py"), trap)
    files |= {"common.py": "from inner import seven", "inner.py": "seven = 7"}
    code = "import fractions, common\nprint(common.seven, '\\N{DEGREE SIGN}')"
    text = lesson("T.1", f"```python\n{code}\n```\n\n```output\n7 °\n```")
    output = check(write_course(tmp_path, [text], files=files), "--run-code")
    assert output == "Lessons: 1. Python cells: 1. Errors: 0. Warnings: 0.\n"


def test_a_folder_of_oddities_gives_faults_and_no_traceback(tmp_path):
    write_course(
        tmp_path, [lesson("T.1", "> " * 3000 + "a\n", "[a](%00.pdf) [b](loop) ![c](d.png)")]
    )
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "d.png").mkdir()
    (tmp_path / "binary.md").write_bytes(bytes(range(256)))
    (tmp_path / os.fsdecode(b"caf\xe9.md")).write_text(lesson("T.2"))
    output = check(tmp_path)
    for words in (
        "nested too deeply",
        "no file d.png",
        "binary.md:2: this isn't UTF-8",
        "name isn't UTF-8",
    ):
        assert words in output


@pytest.mark.parametrize("name", ["absent", "course.yaml", "x" * 300])
def test_a_path_that_is_no_course_folder_is_an_error(tmp_path, name):
    write_course(tmp_path, [])
    assert "Errors: 1." in check(tmp_path / name)
