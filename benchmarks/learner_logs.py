"""Logs to score the learner model on, and plain Elo to score it against."""

import csv
import math
import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from datetime import datetime, timedelta
from pathlib import Path

from review.practice.evaluation import Row
from review.practice.learner_model import ELO_SLOWING, ELO_STEP, Encounter


def predict_with_elo(rows: Iterable[Row]) -> Iterator[float]:
    ratings: dict[Hashable, float] = defaultdict(float)
    seen: Counter[Hashable] = Counter()
    for row in rows:
        keys = list(enumerate((row.encounter.learner, row.encounter.question, row.encounter.skill)))
        chance = 1 / (1 + math.exp(-sum(ratings[key] for key in keys)))
        yield chance
        for key in keys:
            ratings[key] += ELO_STEP / (1 + ELO_SLOWING * seen[key]) * (row.correct - chance)
            seen[key] += 1


def read_anki_log(path: Path) -> list[Row]:
    """One person's flash cards: each card's first review of a day, with the card as its skill."""
    rows, taken = [], set()
    with path.open(newline="") as file:
        for review in csv.DictReader(file):
            card = review["card_id"]
            day = (datetime.fromisoformat(review["review_time"]) - timedelta(hours=11)).toordinal()
            if (card, day) not in taken:
                taken.add((card, day))
                rows.append(
                    Row(Encounter(1, card, card, day), review["review_rating"] != "1", True)
                )
    return rows


def simulate(seed: int, *, learns: bool, learners: int = 150, days: int = 40) -> list[Row]:
    """Learners of fixed ability or, if they `learn`, with uneven skills that grow and fade."""
    source = random.Random(seed)
    skills, per_skill = 20, 10
    easiness = [source.gauss(0.5, 1) for _ in range(skills * per_skill)]
    ability = [source.gauss(0, 0.8) for _ in range(learners)]
    knack: dict[tuple[int, int], float] = defaultdict(lambda: source.gauss(-0.5, 0.7) * learns)
    practised: dict[tuple[int, int], tuple[float, int]] = {}
    rows = []
    for day in range(days):
        for learner in source.sample(range(learners), learners // 3):
            skill = min(source.randrange(day // 2 + 2), skills - 1)
            gain, last = practised.get((learner, skill), (0.0, day))
            gain *= 0.97 ** (day - last)
            for offset in source.sample(range(per_skill), 6):
                question = skill * per_skill + offset
                logit = ability[learner] + knack[learner, skill] + easiness[question] + gain
                correct = source.random() < 1 / (1 + math.exp(-logit))
                rows.append(Row(Encounter(learner, question, skill, day), correct, True))
                gain += 0.12 * learns
            practised[learner, skill] = gain, day
    return rows
