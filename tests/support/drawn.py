"""Questions whose numbers are drawn."""

from tests.support.content import question

STANDARD_ERROR = """
kind: number
given:
  n: {first: 25, one_of: [16, 25, 36, 49]}
  s: {first: 6.2, from: 4, to: 9, by: 0.1}
steps:
  se: {is: s / sqrt(n), label: Standard error}
answer: se
"""
SAMPLE = "A sample of {{n}} has $s = {{s}}$."


def standard_error(settings=STANDARD_ERROR, prompt=SAMPLE, **texts):
    return question("se", settings, prompt, **texts)
