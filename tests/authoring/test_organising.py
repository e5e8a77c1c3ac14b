import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.drawing import HEIGHT, WIDTH, draw_prerequisites
from authoring.organising import list_lessons
from authoring.parsing.files import MAX_FILE_BYTES
from authoring.parsing.front_matter import write_setting
from courses.models import Course, CourseFile
from tests.authoring.steps import change_course, course_url, find, read_html, save, upload
from tests.authoring.test_parsing import parse
from tests.support.content import lesson, question

OPEN = {"status": "in_review"}


@pytest.fixture
def author(staff, publish):
    publish(
        lesson("T.1", r"$\v$", needs=["P1"], **OPEN),
        lesson("T.2", needs=["T.1"], **OPEN),
        settings="macros: {v: a}\noutside: [{code: P1, title: Python}]",
    )
    return staff("author")


def arrange(client, **rows):
    form = {}
    for name, (order, needs, *based_on) in rows.items():
        row = find(name.replace("_", "."))
        values = {"order": order, "prerequisites": needs, "based_on": based_on or row.latest.number}
        form |= {f"lesson-{row.pk}-{field}": value for field, value in values.items()}
    return client.post(course_url("outline/"), form, follow=True).text


def test_an_author_adds_a_course_with_a_module_and_a_lesson(staff, anyone):
    author = staff("author")
    form = {"code": "N", "title": "New", "macros": r"\half: '\frac12'", "outside": "P1: Python"}
    author.post("/admin/courses/course/add/", form | {"module_list": "N.1: One"})
    text = lesson("N.1.1", r"$\half$", needs=["P1"], **OPEN)
    author.post("/admin/courses/lesson/add/", {"course": Course.objects.get().pk, "text": text})
    assert anyone.get("lessons/N.1.1/")["module"] == "N.1"
    assert "<mfrac>" in read_html(anyone, "N.1.1")


def test_lessons_join_a_module_that_is_added_later(author, anyone):
    change_course(author, module_list="T.2: Two")
    assert [anyone.get(f"lessons/{code}/")["module"] for code in ("T.1", "T.2")] == [None, "T.2"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"macros": ""}, "This breaks T.1, line 8"),
        ({"outside": ""}, "it needs P1"),
        ({"macros": "v: [a"}, "the YAML can"),
        ({"macros": r"v: '\nope'"}, "Unknown command"),
        ({"macros": "v: {a: b}"}, "valid string"),
        ({"outside": "P 1: Python"}, "Use letters, digits"),
        ({"module_list": "a b: Spaced"}, "Use letters, digits"),
        ({"module_list": "M: One\nM: Two"}, "Line 2: another module has the code M."),
    ],
)
def test_a_course_setting_that_is_wrong_or_breaks_a_lesson_is_refused(author, changes, message):
    assert message in change_course(author, title="Renamed", **changes).text
    assert Course.objects.get().title == "Course T"


def test_two_modules_swap_their_codes(author, anyone):
    change_course(author, module_list="T.1: First\nT.2: Second: the end")
    change_course(author, module_list="T.2: First\n\nT.1: Second: the end")
    modules = anyone.get("courses/T/")["modules"]
    assert [(item["code"], item["title"]) for item in modules] == [
        ("T.2", "First"),
        ("T.1", "Second: the end"),
    ]


def test_a_reviewer_can_read_a_courses_modules(author, staff):
    change_course(author, module_list="T.1: First")
    assert "T.1 First" in staff("reviewer").get(course_url("change/")).text


def test_two_lessons_swap_their_order_and_prerequisites_in_one_save(author, anyone):
    arrange(author, T_1=(2, "P1, T.2"), T_2=(1, ""))
    assert [item["code"] for item in anyone.get("courses/T/")["lessons"]] == ["T.2", "T.1"]
    assert [item["code"] for item in anyone.get("lessons/T.2/")["unlocks"]] == ["T.1"]
    assert "prerequisites: [P1, T.2]\norder: 2\n---" in find().live.source


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("", "T.2"), "form a loop"),
        (("", "T.9"), "no lesson T.9"),
        (("", "]}'"), "use letters"),
        (("soon", ""), "whole number"),
        ((5, "T.2", 9), "while you had it open"),
    ],
)
def test_a_bad_arrangement_changes_no_lesson(author, row, message):
    assert message in arrange(author, T_1=row, T_2=(7, "T.1"))
    assert find("T.2").live.order is None


@given(
    st.sampled_from(
        [
            "code: T.1\ntitle: 'é: x' # why\n",
            "prerequisites:\n  - A\n  - B\n\n# why\ncode: T.1\ntitle: 'é: x'\n",
            "code: T.1\nprerequisites:\ntitle: 'é: x' # why\n",
            "  code: T.1 # why\n  title: 'é: x'\n  prerequisites: A\n",
            "code: T.1\nprerequisites: [A,\n  B] # why\ntitle: 'é: x'\n",
            "{prerequisites: [A], code: T.1, title: 'é: x'} # why\n",
        ]
    ),
    st.lists(st.sampled_from([None, "[C]"]), min_size=1, max_size=3),
)
def test_writing_one_setting_leaves_the_others_and_their_comments(front, values):
    text = f"---\n{front}---\nprerequisites: prose\n"
    for value in values:
        text = write_setting(text, "prerequisites", value)
    parsed, faults = parse(text)
    assert (faults, parsed.front.title) == ([], "é: x")
    assert parsed.front.prerequisites == (("C",) if values[-1] else ())
    assert "# why" in text
    assert text.endswith("---\nprerequisites: prose\n")


def test_the_graph_puts_each_lesson_after_what_it_needs_and_none_on_another(author, publish):
    publish(lesson("U.1"), code="U")
    more = lesson("T.3", needs=["T.1", "T.2", "U.1"], status="draft"), lesson("T.4", needs=["T.1"])
    publish(*more, settings="macros: {v: a}\noutside: [{code: P1, title: Python}]")
    course = Course.objects.get(code="T")
    drawing = draw_prerequisites(course, list_lessons(course))
    boxes = {box.code: box for box in drawing.boxes}
    assert [boxes[code].style for code in ("P1", "U.1", "T.3")] == ["outside", "other", "draft"]
    assert len(drawing.arrows) == 6
    assert all(boxes[arrow.needed].x + WIDTH < boxes[arrow.by].x for arrow in drawing.arrows)
    assert abs(boxes["T.2"].y - boxes["T.4"].y) > HEIGHT


def test_the_graph_is_still_drawn_when_two_drafts_need_each_other(author):
    save(author, lesson("T.2", **OPEN), "T.2")
    save(author, lesson("T.2", needs=["T.1"], status="draft"), "T.2")
    save(author, lesson("T.1", status="draft"))
    # Saving refuses such a loop, but earlier versions stored them.
    draft = find().draft
    draft.front["needs"] = ["T.2"]
    draft.save()
    assert author.get(course_url("outline/")).text.count('class="arrow"') == 2


def test_an_uploaded_figure_and_data_file_can_be_used(author, anyone, client):
    upload(author, "dot.svg", "<svg><script>alert(1)</script></svg>", folder="figures/")
    upload(author, "d.csv", "\ufeffx,y\r\n1,2\r\n2,4\r\n")
    asked = question("q", "kind: least_squares\ndata: d.csv")
    save(author, lesson("T.1", "![A](figures/dot.svg)\n", asked, **OPEN))
    assert anyone.questions("T.1")["q"]["data"]["y"] == ["2", "4"]
    assert "sandbox" in client.get(read_html(anyone).split('"')[1])["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("name", "content", "folder", "message"),
    [
        ("a.md", "Text", "", "would be read as a lesson"),
        ("b.svg", "<svg/>", "../up", "be a file"),
        ("b.svg", "<svg/>", "_slopewise", "be a file"),
        ("b.svg", "<svg/>", "a.svg", "in one folder with a.svg"),
        ("A.svg", "<svg/>", "", "in one folder with a.svg"),
        ("a.svg", "<svg>2</svg>", "", "has another a.svg"),
        ("b.csv", b"x\n\xe9", "", "row 2: this isn"),
        ("b.png", b"x" * (MAX_FILE_BYTES + 1), "", "over the limit of 5 MiB"),
    ],
    ids=range(8),
)
def test_a_bad_upload_is_refused_with_its_reason(author, name, content, folder, message):
    upload(author, "a.svg", "<svg/>")
    assert message in upload(author, name, content, folder=folder).text
    assert bytes(CourseFile.objects.get().asset.content) == b"<svg/>"
