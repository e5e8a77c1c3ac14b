"""`update_library`, on a small library of its own and on a site of the first release."""

import gzip
from contextlib import closing
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from authoring import bundled
from authoring.organising import upload_files
from authoring.parsing.faults import Faulty
from courses.models import Course, LessonRevision
from tests.authoring import steps
from tests.library.released_site import RELEASE
from tests.support.content import lesson, question, write_course
from tests.support.site import REPOSITORY, Site

FIGURE = '![A dot](dot.svg){fig-alt="A dot"}'


def draw(radius):
    return f'<svg xmlns="http://www.w3.org/2000/svg"><circle r="{radius}"/></svg>'


def write(code, *body, **options):
    return lesson(code, *body, status="in_review", **options)


FIRST = [write("T.1", "Old.", question("one")), write("T.2", "Old.", FIGURE)]
SECOND = [write("T.1", "New.", question("one"), question("two")), write("T.2", "New.", FIGURE)]


@pytest.fixture
def ship(db, tmp_path, monkeypatch):
    """Make these lessons the library's course T, run the command, and return what it says."""
    monkeypatch.setattr(bundled, "LIBRARY", tmp_path / "library")
    bundled.LIBRARY.mkdir()

    def update(*lessons, settings="", radius=1):
        write_course(tmp_path / "library/T", lessons, "T", settings, {"dot.svg": draw(radius)})
        call_command("update_library", stdout=(output := StringIO()), stderr=output)
        return output.getvalue()

    return update


def read(code):
    return steps.find(code).live.source


def test_it_adds_and_updates_and_then_finds_nothing_to_do(ship):
    assert "Lessons added: 2 (T.1, T.2)." in ship(*FIRST)
    assert ship(*SECOND, write("T.3", "More."), settings="summary: New.", radius=2) == (
        "Lessons added: 1 (T.3).\nLessons updated: 2 (T.1, T.2).\n"
        "Also changed, in T: summary, dot.svg.\n"
    )
    again = ship(*SECOND, settings="summary: New.", radius=2)
    assert again == "Lessons added: 0.\nLessons updated: 0.\n"
    assert LessonRevision.objects.count() == 5


def test_an_edit_is_left_until_the_librarys_text_is_restored(ship, admin_client):
    ship(*FIRST)
    steps.save(admin_client, FIRST[0] + "\nOurs.\n")
    said = ship(*SECOND)
    assert "Lessons updated: 1 (T.2).\nLeft T.1: it was edited" in said
    assert "Ours." in read("T.1")
    steps.save(admin_client, FIRST[0])
    assert ship(*SECOND) == "Lessons added: 0.\nLessons updated: 1 (T.1).\n"


def test_a_draft_and_an_edit_that_came_from_a_folder_are_left(ship, publish, admin_client):
    ship(*FIRST)
    publish(FIRST[0], write("T.2", "Ours."))
    steps.save(admin_client, lesson("T.1", "Unfinished.", status="draft"))
    said = ship(*SECOND)
    assert "Left T.1: it has a draft" in said
    assert "Left T.2: it was edited" in said
    assert "Unfinished." in steps.find().draft.source
    assert "Ours." in read("T.2")


def test_own_settings_and_files_are_kept_and_stay_safe_from_other_imports(ship, publish):
    ship(*FIRST)
    Course.objects.update(title="Ours", binding_locks=True, macros={"half": "0.5"})
    upload_files(Course.objects.get(), {"dot.svg": draw(9).encode()}, replace=True)
    ours = Course.objects.get().files.get().asset_id
    settings = "macros: {half: '1/2', third: '1/3'}\nmodules: [{code: T.9, title: More}]"
    said = ship(*SECOND, write("T.9.1", r"$\third$"), settings=settings, radius=2)
    assert "Left T's settings" in said
    assert "Left T/dot.svg" in said
    course = Course.objects.get()
    assert (course.title, course.binding_locks) == ("Ours", True)
    assert course.macros == {"half": "0.5", "third": "1/3"}
    assert steps.find("T.9.1").module.title == "More"
    assert steps.find("T.2").live.files == {"dot.svg": ours}
    with pytest.raises(Faulty, match=r"(?s)edited in the admin.*uploaded in the admin"):
        publish(*SECOND, files={"dot.svg": draw(3)})


def test_a_lesson_that_clashes_is_left_out_with_those_that_need_it(ship, admin_client):
    ship(*FIRST)
    steps.save(admin_client, FIRST[0] + question("taken"))
    new = write("T.3", question("taken")), write("T.4", "On.", needs=["T.3"]), write("T.5", "Free.")
    said = ship(*SECOND, *new)
    assert "Lessons added: 1 (T.5)." in said
    assert "Left T.3: the new text doesn't fit this site: the key #taken is in use" in said
    assert "Left T.4: the new text doesn't fit this site: there is no lesson T.3" in said


def test_a_course_of_the_sites_own_with_the_same_code_gains_nothing(ship, publish):
    publish(lesson("T.7", "Ours."))
    assert "Lessons added: 0.\nLessons updated: 0.\nLeft T: this site has a course" in ship(*FIRST)


def test_settings_that_are_saved_during_an_update_stop_it(ship, monkeypatch):
    ship(*FIRST)
    import_courses = bundled.import_courses

    def save_and_import(*folders, **options):
        Course.objects.update(title="Saved just now")
        return import_courses(*folders, **options)

    monkeypatch.setattr(bundled, "import_courses", save_and_import)
    with pytest.raises(CommandError, match="Nothing was changed"):
        ship(*SECOND)
    assert (Course.objects.get().title, read("T.1")) == ("Saved just now", FIRST[0])


def test_a_site_of_the_first_release_keeps_its_edit_and_its_learners_progress(tmp_path):
    with closing(Site(tmp_path)) as site:
        site.environment |= {"SECRET_KEY": "upgrade-test", "PYTHONPATH": str(REPOSITORY)}
        site.home.mkdir()
        stored = gzip.decompress((RELEASE / "library-site.sqlite3.gz").read_bytes())
        (site.home / "slopewise.sqlite3").write_bytes(stored)
        script = "from tests.library.released_site import update_and_check; update_and_check()"
        result = site.run("shell", "-v", "0", "-c", script)
        assert result.returncode == 0, result.stderr
