"""How many textbook slips get a name, and how often a random wrong value does.

Run it as `python -m benchmarks.slips [unseen | second | development] [--list]`.
"""

import argparse
from collections import Counter

from benchmarks.slips.measuring import Outcome, classify, load, try_random_values, try_slips

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "slips", nargs="?", choices=["unseen", "second", "development"], default="unseen"
)
parser.add_argument("--list", action="store_true", help="print what each slip is called")
parser.add_argument("--tries", type=int, default=100, help="random values for each step")
options = parser.parse_args()
exercises = load(options.slips)

for figures in (3, 4):
    marks = list(try_slips(exercises, figures))
    if options.list and figures == 3:
        for words, mark in marks:
            codes = mark and (mark.mistake or " or ".join(mark.candidates))
            print(f"{words}: {codes or classify(mark).upper()}")
    outcomes = Counter(classify(mark) for _, mark in marks)
    counts = ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in Outcome)
    print(f"{len(marks)} slips typed to {figures} figures: {counts}")

for figures in (2, 3) if options.tries else ():
    for spread in (2, 10):
        outcomes = try_random_values(exercises, figures, options.tries, spread)
        named, offered = (outcomes[item] / outcomes.total() for item in list(Outcome)[:2])
        print(
            f"{outcomes.total():,} wrong values of {figures} figures, within {spread} times the "
            f"key: {named:.1%} named, {offered:.1%} offered as a possibility"
        )
