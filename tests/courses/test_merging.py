import pytest
from hypothesis import given
from hypothesis import strategies as st

from courses.forms.merging import find_conflict, merge_texts

ACTIONS = ["keep", "reword", "delete", "add after"]


def write(actions, who):
    paragraphs = []
    for at, (action, person) in enumerate(actions):
        action = action if person in who else "keep"
        if action != "delete":
            paragraphs.append(f"Reworded {at}." if action == "reword" else f"Paragraph {at}.")
        if action == "add after":
            paragraphs.append(f"Added {at}.")
        paragraphs.append(f"## Heading {at}")
    return "\n\n".join(paragraphs)


@given(
    st.lists(st.tuples(st.sampled_from(ACTIONS), st.sampled_from("ab=")), max_size=8),
    st.sampled_from([0, 80]),
)
def test_edits_to_different_paragraphs_and_identical_edits_all_arrive_once(actions, padding):
    actions += [("keep", "=")] * padding
    merged = merge_texts(write(actions, ""), write(actions, "a="), write(actions, "b="))
    assert merged == write(actions, "ab=")


@given(*[st.lists(st.sampled_from(["", "a", "b", "c", "d"]), max_size=7).map("\n".join)] * 3)
def test_no_new_line_is_ever_lost_and_one_sided_edits_win(base, mine, theirs):
    merged = set(merge_texts(base, mine, theirs).split("\n"))
    assert {*mine.split("\n"), *theirs.split("\n")} - set(base.split("\n")) <= merged
    assert merge_texts(base, mine, base) == merge_texts(base, base, mine) == mine
    assert merge_texts(base, mine, mine) == mine


def test_neighbouring_lines_merge():
    assert merge_texts("a: 1\nb: 1", "a: 2\nb: 1", "a: 1\nb: 2") == "a: 2\nb: 2"


@pytest.mark.parametrize(
    ("mine", "theirs", "marked"),
    [
        ("A\nmine\nC", "A\ntheirs\nC", "mine\n=======\ntheirs"),
        ("A\nC", "A\ntheirs\nC", "=======\ntheirs"),
        ("A\nmine\nB\nC", "A\ntheirs\nB\nC", "mine\n=======\ntheirs"),
    ],
)
def test_a_real_conflict_shows_both_sides(mine, theirs, marked):
    merged = merge_texts("A\nB\nC", mine, theirs)
    assert f"A\n<<<<<<< Your text\n{marked}\n>>>>>>> Saved meanwhile\n" in merged
    assert find_conflict(merged) == 2
