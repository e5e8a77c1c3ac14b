"""Questions that cover others, for tests."""

from tests.support.content import question

RIGHT, WRONG = {"value": "7"}, {"value": "8"}
# Its numbers change, but its answer is always 7.
_DRAWN = "given: {n: {first: 1, from: 1, to: 9}}\n"


def covering(key, *covered, is_drawn=False):
    settings = f"kind: number\nanswer: 7\n{_DRAWN * is_drawn}covers: [{', '.join(covered)}]"
    prompt = "Add 7 to {{n}} less itself." if is_drawn else "Work it out."
    return question(key, settings, prompt, hints=["Count."], solution="Seven.")


def on(day, hour=12):
    """Arguments for an answer that was given on a day of March 2030."""
    return {"answered_at": f"2030-03-{day:02}T{hour:02}:00:00Z"}
