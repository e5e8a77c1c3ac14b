import pytest

from quizzes.grading.fields import Source
from quizzes.grading.kinds.registry import KINDS
from quizzes.grading.regression.table import DataFile, Labels, read_table

CLEAN = [[1.5, 1200], [2, 55], [-4, 65.25]]


def read(text, many_features=False, **spec):
    return read_table(text, DataFile(file="d.csv", **spec), many_features=many_features)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.5,1200\n2,55\n-4,65.25",
        "1.5,1200\n2,55\n-4,65.25\n",
        "Y , X\n1200, 1.5\n55, 2\n65.25, −4\n",
        "sep=;\nHours;Score\n1,5;1.200\n2;55\n-4;65,25\n",
        "Test results, 2024\n\nx\ty\n\n1,5\t1 200\n\t\n2\t55\n-4\t65,25\n\t\n",
        'Results,,\nname,x,y\nfirst,"1.5","1,200"\n"a, b",2,55\nlast,-4,65.25\n,,\n',
        'x,y\n"1,5",1200\n2,55\n-4,"65,25"\n',
        ",hours,score\n0,1.5,1.2E+03\n1,2,55\n2,-4,65.25\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert read(text) == CLEAN


def test_columns_and_the_decimal_mark_can_be_named():
    text = "id;score;hours worked\n1;1,500;2\n2;2,250;3\n"
    assert read(text, x="Hours_Worked", y="score", decimal=",") == [[2, 1.5], [3, 2.25]]
    assert read("a,y,b\n1,2,3\n", many_features=True) == [[1, 3, 2]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n2,\n3,4\n", "row 3, column 2 is empty"),
        ("x,y\n,2\n3,4\n", "row 2, column 1 is empty"),
        ("1,\n2,3\n3,4\n", "row 1, column 2 is empty"),
        ("x,y\n1,n/a\n3,4\n", "row 2, column 2: “n/a”"),
        ("x,y\n2024-01-05,4\n2,3\n", "row 2, column 1"),
        ("x;y\n1;1,234\n2;5\n", "row 2, column 2: 1,234 could be 1234 or 1.234"),
        ("x;y\n1;1.234\n2;5\n", "row 2, column 2: 1.234 could be 1234 or 1.234"),
        ("x,y\n1,5,2,5\n", "row 2 has more cells"),
        ("name,x,y\na,1,2\nTotal,1,2\n", "row 3 is labelled “Total”"),
        ("a,b,c\n1,2,3\n", "which hold x and y"),
        ('x,y\n1,"2\n', "quotes"),
        ("x,y\n", "no rows of numbers"),
        ("", "no rows of numbers"),
    ],
)
def test_a_doubtful_table_names_the_row_and_the_cause(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "spec", "message"),
    [
        ("x;y\n1;1.125\n2;1.25\n3;1.375\n", {"decimal": ","}, "row 3, column 2: 1.25 contradicts"),
        ("x;y\n1;0,125\n2;1,375\n", {"decimal": "."}, "row 2, column 2: 0,125 contradicts"),
        ("x;y\n1;1,234.5\n", {"decimal": ","}, "contradicts"),
        ("x;y\n1;1.234.567\n", {"decimal": "."}, "contradicts"),
        *(
            (f"x,y\n1,5\n{date},4\n", {}, "row 3, column 1: .* looks like a date")
            for date in ("01/2020", "3/2020", "2020/3", "2019/20", "12/05", "01.2020", "5.1.2020")
        ),
        ("x,y\n1/5,4\n2/5,6\n", {}, "row 2, column 1: .* could be dates"),
        ("2023,2024\n1,2\n3,5\n", {}, "row 1 could be headings or a point"),
        ("0,1\n1,2\n3,5\n", {}, "row 1 could be headings or a point"),
        ("500,100\n1,2\n3,5\n4,7\n", {}, "row 1 could be headings or a point"),
    ],
)
def test_a_table_that_could_be_misread_is_refused_at_its_row(text, spec, message):
    with pytest.raises(ValueError, match=message):
        read(text, **spec)


@pytest.mark.parametrize(
    ("text", "spec", "rows"),
    [
        ("0,1\n1,2\n3,5\n", {"header": True}, [[1, 2], [3, 5]]),
        ("0,1\n1,2\n", {"header": False}, [[0, 1], [1, 2]]),
        (",0,1\n0,1,2\n1,3,5\n", {"header": True}, [[1, 2], [3, 5]]),
        ("2023,2024\n1,2\n", {"x": "2024", "y": "2023"}, [[2, 1]]),
        ("1990,2015\n1985,2011\n", {}, [[1990, 2015], [1985, 2011]]),
        ("x,y\n1/2,1/4\n", {"fractions": True}, [[0.5, 0.25]]),
        ("x,y\n1/2,1\n2,1 1/4\n", {}, [[0.5, 1], [2, 1.25]]),
        ("x;y\n1,5;1,234E+03\n", {}, [[1.5, 1234]]),
        ("x,y\r1,2\r3,5\r", {}, [[1, 2], [3, 5]]),
        ("# y,x\n1,2\n# a note\n3,5\n", {}, [[2, 1], [5, 3]]),
    ],
)
def test_settings_and_context_settle_a_doubtful_table(text, spec, rows):
    assert read(text, **spec) == rows


@pytest.mark.parametrize("kind", ["least_squares", "descent"])
@pytest.mark.parametrize(
    "text",
    [
        "Score,Hours\n50,1\n70,2\n",
        "score (%),Time\n50,1\n70,2\n",
        "Points,hours\n50,1\n70,2\n",
        "Name,Score,Age,Hours\na,50,9,1\nb,70,9,2\n",
        "Score,Hours\npoints,h\n50,1\n70,2\n",
    ],
)
def test_columns_are_found_by_the_questions_labels(kind, text):
    settings = {"data": "d.csv", "labels": {"x": "Hours (a week)", "y": "Score"}}
    if kind == "descent":
        settings |= {"rate": "0.1", "steps": ["slope"]}
    data = KINDS[kind].model_validate(settings, context=Source(str, lambda _: text)).data
    assert (data.features, data.y) == ([(1, 2)], (50, 70))


def test_several_features_are_taken_in_the_order_of_their_labels():
    labels, spec = Labels(x=("Rooms", "Area"), y="Price"), DataFile(file="d.csv")
    rows = read_table("Price,Area,Rooms\n9,70,3\n", spec, labels, many_features=True)
    assert rows == [[3, 70, 9]]
