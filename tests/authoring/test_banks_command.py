from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from authoring.importing import import_courses
from tests.support import content
from tests.support.banks import SVG

BANK = '::One::[html]See <img src\\="dot.svg" alt\\="Dot">{#1}\n\n::Pairs::Pair.{=a->b =c}\n'


@pytest.fixture
def bank(tmp_path):
    (tmp_path / "banks").mkdir()
    (tmp_path / "banks" / "dot.svg").write_bytes(SVG)
    (tmp_path / "banks" / "week_one.gift").write_text(BANK)
    return tmp_path / "banks" / "week_one.gift"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my course"


def run(*arguments):
    output = StringIO()
    call_command("import_bank", *map(str, arguments), stdout=output)
    return output.getvalue()


def list_files(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_command_makes_a_course_folder_with_no_database(site, bank, folder):
    site.environment["DATABASE_URL"] = f"sqlite:///{site.folder}/no/such/database"
    done = site.run("import_bank", bank, folder, "--code", "B.1")
    assert done.returncode == 0, done.stderr
    assert "line 3, “Pairs”: its pair “c” has no ->" in done.stdout
    assert "Questions carried over: 1. Left out: 1." in done.stdout
    files = list_files(folder)
    assert set(files) == {"course.yaml", "B.1.md", "figures/B.1/dot.svg"}
    assert files["course.yaml"] == b"code: MY-COURSE\ntitle: my course\n"
    assert files["B.1.md"].startswith(b"---\ncode: B.1\ntitle: week one\nstatus: draft\n# Left out")


def test_the_report_is_printed_whatever_the_terminals_encoding(site, bank, folder):
    site.environment["PYTHONIOENCODING"] = "ascii"
    done = site.run("import_bank", bank, folder, "--code", "B")
    assert done.returncode == 0, done.stderr
    assert "has no -" in done.stdout


def test_the_lesson_imports_as_a_draft_that_learners_cannot_see(anyone, bank, folder):
    run(bank, folder, "--code", "B", "--title", "Week 1: 'sums' # and more")
    assert import_courses([folder]).changed == ["B"]
    anyone.get("lessons/B/", 404)


def test_an_existing_course_keeps_its_files_and_lends_its_macros_but_not_its_keys(db, bank, folder):
    taken = content.lesson("T.1", content.question("B-one"))
    content.write_course(folder, [taken], settings="macros: {half: '\\frac12'}")
    before = list_files(folder)
    bank.write_text(r"::One::Is \(\half\) small?{T}")
    run(bank, folder, "--code", "B")
    assert before.items() <= list_files(folder).items()
    assert r"Is $\half$ small?" in (folder / "B.md").read_text()
    assert sorted(import_courses([folder]).changed) == ["B", "T.1"]


@pytest.mark.parametrize("edited", ["B.md", "figures/B/dot.svg"])
def test_an_edited_file_is_replaced_only_on_request(bank, folder, edited):
    run(bank, folder, "--code", "B")
    first = list_files(folder)
    run(bank, folder, "--code", "B")
    (folder / edited).write_text("My own work.")
    with pytest.raises(CommandError, match=f"would replace .*{edited}.*--overwrite"):
        run(bank, folder, "--code", "B")
    assert list_files(folder) == first | {edited: b"My own work."}
    run(bank, folder, "--code", "B", "--overwrite")
    assert list_files(folder) == first


def test_a_code_that_another_file_has_is_refused(bank, folder):
    content.write_course(folder, [], files={"intro.md": content.lesson("B")})
    with pytest.raises(CommandError, match=r"intro\.md has the code B"):
        run(bank, folder, "--code", "B", "--overwrite")


@pytest.mark.parametrize("code", ["../B", "a b", "", ".B", "B\n", "B" * 41, "README"])
def test_a_code_that_no_lesson_could_have_is_refused(bank, folder, code):
    with pytest.raises(CommandError, match="code"):
        run(bank, folder, "--code", code)
    assert not folder.exists()


def test_a_bank_with_nothing_to_carry_over_lists_why_and_writes_nothing(bank, folder):
    bank.write_text("Pair.{=a->b =c}")
    output = StringIO()
    with pytest.raises(CommandError, match="none of its questions"):
        call_command("import_bank", bank, folder, "--code", "B", stdout=output)
    assert "has no ->" in output.getvalue()
    assert not folder.exists()


def test_a_path_that_cannot_be_used_is_named(bank, folder):
    with pytest.raises(CommandError, match=r"gone\.gift: No such file"):
        run(bank.with_name("gone.gift"), folder, "--code", "B")
    with pytest.raises(CommandError, match=r"dot\.svg.*Not a directory"):
        run(bank, bank.with_name("dot.svg"), "--code", "B")


def test_a_broken_course_file_is_reported_and_left_alone(bank, folder):
    folder.mkdir()
    (folder / "course.yaml").write_text("code: T")
    with pytest.raises(CommandError, match=r"course\.yaml:1: `title`"):
        run(bank, folder, "--code", "B", "--overwrite")
    assert list_files(folder) == {"course.yaml": b"code: T"}


def test_pictures_are_not_taken_from_outside_the_banks_folder(bank, folder, tmp_path):
    (tmp_path / "private.svg").write_bytes(SVG)
    bank.with_name("link.svg").symlink_to(tmp_path / "private.svg")
    names = ["../private.svg", tmp_path / "private.svg", "link.svg"]
    bank.write_text("\n\n".join(f"[markdown]![x]({name}){{T}}" for name in names))
    assert run(bank, folder, "--code", "B").count("neither in the bank nor in its folder") == 3
    assert set(list_files(folder)) == {"course.yaml", "B.md"}


def test_nothing_is_written_through_a_link_that_leaves_the_course(bank, folder, tmp_path):
    folder.mkdir()
    (tmp_path / "elsewhere").mkdir()
    (folder / "figures").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(CommandError, match="outside the course folder"):
        run(bank, folder, "--code", "B", "--overwrite")
    assert list_files(tmp_path / "elsewhere") == {}
