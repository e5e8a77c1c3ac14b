import random
import re
import tracemalloc
from urllib.parse import quote

import pytest
from django.test import Client

from authoring.archives import export_zip, import_zip
from authoring.editing import save_lesson_text
from authoring.exporting import export_course
from authoring.parsing.files import MAX_DOWNLOAD_BYTES, MAX_FILE_BYTES, File
from authoring.parsing.folder import read_folder
from authoring.storing import store_files
from courses.models import Course, Lesson
from tests.support.content import lesson

PDF = b"%PDF-1.4\n\xff\xfe\0"


def fetch_links(api):
    html = "".join(block["html"] for block in api.get("lessons/T.1/")["blocks"])
    return [Client().get(href) for href in re.findall(r'href="([^"]*)"', html)]


@pytest.mark.parametrize(
    ("name", "disposition"),
    [
        ("data.csv", 'filename="data.csv"'),
        ("files/slides.pdf", 'filename="slides.pdf"'),
        ("page.html", 'filename="page.html"'),
        ("Makefile", 'filename="Makefile"'),
        ('a "b"; c%20#?.ipynb', r'filename="a \"b\"; c%20#?.ipynb"'),
        ("données.xlsx", "filename*=utf-8''donn%C3%A9es.xlsx"),
        ("a\r\nb\u202e.py", 'filename="a__b_.py"'),
    ],
)
def test_a_linked_file_is_saved_and_never_shown(publish, anyone, name, disposition):
    assert publish(lesson("T.1", f"[get it]({quote(name)})"), files={name: PDF}).warnings == []
    (response,) = fetch_links(anyone)
    assert response.getvalue() == PDF
    assert response["Content-Disposition"] == f"attachment; {disposition}"
    assert response["Content-Type"] == "application/octet-stream"
    assert response["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize(
    "text",
    ['<a href="s.pdf">a</a>', "<p><A HREF=s.pdf>a</A></p>", "[a](/s.pdf)", "[a](./s.pdf?raw=1)"],
)
def test_every_way_to_write_a_link_offers_the_file(publish, anyone, text):
    publish(lesson("T.1", text), files={"s.pdf": PDF})
    assert [response.getvalue() for response in fetch_links(anyone)] == [PDF]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("absent.pdf", "no file absent.pdf"),
        ("big.pdf", "over the limit"),
        (".env", "hidden"),
        ("course.yaml", "own settings"),
        ("../outside.pdf", "outside the course folder"),
    ],
)
def test_a_file_that_cannot_be_offered_leaves_text_and_a_warning(publish, anyone, name, reason):
    files = {"big.pdf": bytes(MAX_DOWNLOAD_BYTES + 1), ".env": "KEY=1"}
    (warning,) = publish(lesson("T.1", f"[a]({name})"), files=files).warnings
    assert (warning.line, reason in warning.message) == (8, True)
    assert fetch_links(anyone) == []


def test_a_name_from_a_mac_matches_its_link(publish, anyone):
    publish(lesson("T.1", "[a](caf\u00e9.pdf)"), files={"cafe\u0301.pdf": PDF})
    assert [response.getvalue() for response in fetch_links(anyone)] == [PDF]


def test_a_file_cannot_be_fetched_under_a_made_up_name(publish):
    publish(lesson("T.1", "[a](s.pdf)"), files={"s.pdf": PDF})
    address = f"/downloads/{File('', PDF).digest}"
    statuses = [Client().get(f"{address}/{name}").status_code for name in ("s.pdf", "s.bat", "%00")]
    assert statuses == [200, 404, 404]


def test_a_link_to_a_lessons_page_leads_to_the_lesson(publish, anyone):
    publish(lesson("T.1", "[a](T.2.html#b)"), lesson("T.2", "## B"))
    assert 'href="/lessons/T.2/#b"' in anyone.get("lessons/T.1/")["blocks"][0]["html"]


def test_downloads_survive_the_editor_a_zip_and_an_export(publish, anyone, staff, tmp_path):
    publish(lesson("T.1", "[a](s.pdf)", status="in_review"), files={"s.pdf": PDF, "no.zip": PDF})
    course, author = Course.objects.get(), staff("author").user
    edited = lesson("T.1", "Now [b](s.pdf)", status="in_review")
    assert save_lesson_text(Lesson.objects.get().pk, edited, author, based_on=1) == []
    store_files(course, [File("unlinked.pdf", b"later")])

    with export_zip(course)[0] as exported:
        assert import_zip(exported, author).changed == []
    assert [response.getvalue() for response in fetch_links(anyone)] == [PDF]
    assert "/downloads/" in anyone.get("courses/T/bundle/")["lessons"][0]["blocks"][0]["html"]
    export_course(course, tmp_path / "out")
    files = read_folder(tmp_path / "out", []).files
    assert {path: file.content for path, file in files.items()} == {
        "s.pdf": PDF,
        "unlinked.pdf": b"later",
    }


def test_large_downloads_are_never_in_memory_together_nor_served_whole(publish, anyone, tmp_path):
    size = MAX_FILE_BYTES + 3
    files = {f"{at}.pdf": random.Random(at).randbytes(size) for at in range(6)}
    links = " ".join(f"[slides]({name})" for name in files)
    assert publish(lesson("T.1", links), files=files).warnings == []
    pieces = list(fetch_links(anyone)[5])
    assert (b"".join(pieces) == files["5.pdf"], max(map(len, pieces))) == (True, 2**20)

    tracemalloc.start()
    try:
        export_course(Course.objects.get(), tmp_path / "out")
        assert len(read_folder(tmp_path / "out", []).files) == 6
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 4 * size


def test_a_file_that_changes_during_an_import_is_not_stored_under_its_old_hash():
    versions = iter([b"before", b"after"])
    file = File.open("s.pdf", lambda path: next(versions))
    with pytest.raises(OSError, match="changed while"):
        _ = file.content
