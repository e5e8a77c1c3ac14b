"""The reviews that `covers` saves in a simulated year: python -m benchmarks.covering

Simulated learners take the bundled lessons and do all of Review every day, with the real replay
and the real order. Whether they recall a card is drawn from FSRS, so this shows what the rule does
to the schedule. It is no evidence about people.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from statistics import fmean, stdev
from uuid import UUID

import fsrs

import authoring
from authoring.parsing.faults import Fault, raise_errors
from authoring.parsing.folder import read_folders
from courses.graph import measure_depths, natural_key
from quizzes.grading.results import Rating
from quizzes.history import History, PastAnswer
from review import memory
from review.ordering import Structure, Waiting, choose
from review.replay import CardState, Cover, Preferences, list_covering_dates, replay

LEARNERS = 40
DAYS = 365
DAYS_A_LESSON = 3
RIGHT_AT_FIRST = 0.75

_START = date(2030, 1, 1)
_FSRS = fsrs.Scheduler()


@dataclass(frozen=True)
class Library:
    # Each lesson's questions, in an order that respects the prerequisites.
    lessons: list[list[int]]
    structure: Structure


def read_library() -> Library:
    faults: list[Fault] = []
    files = sorted((Path(authoring.__file__).parent / "library").glob("*/course.yaml"))
    courses = read_folders([file.parent for file in files], faults)
    raise_errors(faults)
    lessons = {lesson.code: lesson for course in courses for lesson in course.lessons}
    depths = measure_depths({code: item.front.prerequisites for code, item in lessons.items()})
    codes = sorted(lessons, key=lambda code: (depths[code], natural_key(code)))
    ids: dict[tuple[str, str], int] = {}

    def number(code: str, key: str) -> int:
        return ids.setdefault((lessons[code].course.code, key), len(ids) + 1)

    asked = [
        [number(code, item.key) for item in lessons[code].own_questions if item.kind.makes_card]
        for code in codes
    ]
    covers = {
        number(code, key): [number(*target) for target in targets]
        for code in codes
        for key, targets in lessons[code].covers.items()
    }
    return Library(asked, Structure({at: depths[code] for at, code in enumerate(codes)}, covers))


@dataclass
class SimulatedLearner:
    seed: int
    library: Library
    structure: Structure
    # Whether being covered does their memory as much good as a review, or none.
    covering_helps: bool
    histories: dict[int, History] = field(default_factory=lambda: defaultdict(History))
    cards: dict[int, CardState] = field(default_factory=dict)
    # What they really remember, which the cards only estimate.
    memories: dict[int, memory.Memory] = field(default_factory=dict)
    recalled: list[bool] = field(default_factory=list)

    def live_a_year(self) -> None:
        for count in range(DAYS):
            day = _START + timedelta(days=count)
            for card in choose(list(self._list_due(day)), self.structure, room=1000):
                if self.cards[card.question_id].due <= day:
                    self.recalled.append(self._answer(card.question_id, day))
            lesson, wait = divmod(count, DAYS_A_LESSON)
            if not wait and lesson < len(self.library.lessons):
                for question in self.library.lessons[lesson]:
                    self._answer(question, day)

    def _list_due(self, day: date) -> Iterator[Waiting]:
        for lesson, questions in enumerate(self.library.lessons):
            for key in questions:
                if (card := self.cards.get(key)) and card.due <= day:
                    was_covered = card.covered_on is not None
                    yield Waiting(key, lesson, "", card.due, card.reviews, was_covered=was_covered)

    def _answer(self, question: int, day: date) -> bool:
        state, answers = self.memories.get(question), self.histories[question].answers
        # Seeded by the answer, so that a learner has the same luck with and without covers.
        luck = random.Random(f"{self.seed} {question} {len(answers)}").random()
        is_right = luck < (_find_chance(state, day) if state else RIGHT_AT_FIRST)
        moment = datetime.combine(day, time(), UTC)
        answers.append(PastAnswer(moment, UUID(int=len(answers)), day, is_right, None, 0, False))
        self.memories[question] = memory.review(
            state, Rating.GOOD if is_right else Rating.AGAIN, day
        )
        self._replay(question)
        for other in self.cards.keys() & self.structure.covers.get(question, ()):
            before = self.cards[other].covered_on
            self._replay(other)
            if self.covering_helps and before != day == self.cards[other].covered_on:
                self.memories[other] = memory.review(self.memories[other], Rating.GOOD, day)
        return is_right

    def _replay(self, question: int) -> None:
        covers = [
            Cover(day, other)
            for other, covered in self.structure.covers.items()
            if question in covered
            for day in list_covering_dates(self.histories[other])
        ]
        card = replay(self.histories[question], Preferences(), f"{self.seed}:{question}", covers)
        assert card is not None
        self.cards[question] = card


def _find_chance(state: memory.Memory, day: date) -> float:
    then = datetime.combine(state.reviewed_on, time(), UTC)
    card = fsrs.Card(card_id=0, stability=state.stability, due=then, last_review=then)
    return _FSRS.get_card_retrievability(card, datetime.combine(day, time(), UTC))


def simulate(library: Library, structure: Structure, covering_helps: bool) -> list[list[bool]]:
    """Return, for each learner, whether they got each of their reviews right."""
    learners = [SimulatedLearner(n, library, structure, covering_helps) for n in range(LEARNERS)]
    for learner in learners:
        learner.live_a_year()
    return [learner.recalled for learner in learners]


def _report(runs: Mapping[str, Sequence[Sequence[bool]]]) -> None:
    print("| Simulation | Reviews a learner | Saved | Right |\n|---|--:|--:|--:|")
    plain = [len(reviews) for reviews in next(iter(runs.values()))]
    for name, run in runs.items():
        saved = [(before - len(own)) / fmean(plain) for before, own in zip(plain, run, strict=True)]
        error = 2 * stdev(saved) / len(saved) ** 0.5
        right = fmean(is_right for reviews in run for is_right in reviews)
        print(
            f"| {name} | {fmean(map(len, run)):,.0f} | {fmean(saved):.1%} ± {error:.1%} "
            f"| {right:.1%} |"
        )


def main() -> None:
    library = read_library()
    covers = library.structure.covers
    print(
        f"{len(library.lessons)} lessons, {sum(map(len, library.lessons))} questions, of which "
        f"{len(covers)} cover {len({key for keys in covers.values() for key in keys})}.\n"
    )
    plain = Structure(library.structure.depths, {})
    _report(
        {
            "Without `covers`": simulate(library, plain, False),
            "Being covered helps as much as a review": simulate(library, library.structure, True),
            "Being covered doesn't help at all": simulate(library, library.structure, False),
        }
    )


if __name__ == "__main__":
    main()
