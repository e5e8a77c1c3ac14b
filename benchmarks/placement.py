"""Places simulated learners on generated graphs, and times a step.

python -m benchmarks.placement [LEARNERS_PER_ROW] [SEED]

No learner here is drawn from the prior. It was designed with all but the last two in view.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from time import process_time

from review.placement.graph import Graph
from review.placement.inference import Belief, Evidence, Outcome

QUESTIONS = 30
LESSONS = 776
SLIP = 0.1
# This share of questions are a choice of one in four, at which those who don't know guess.
CHOICE_SHARE, CHOICE_GUESS = 0.3, 0.25


def make_deep_graph(size: int, random: Random) -> Graph:
    """One long subject: each lesson needs one to three of the twelve before it."""
    needs = [
        _pick(range(max(lesson - 12, 0), lesson), random.randint(1, 3), random)
        for lesson in range(size)
    ]
    return Graph(tuple(needs), (0,) * size, tuple(lesson // 20 for lesson in range(size)))


def make_wide_graph(size: int, random: Random) -> Graph:
    """Eight layers: each lesson needs one to three from anywhere in the layer before."""
    width = -(-size // 8)
    starts = [lesson - lesson % width for lesson in range(size)]
    needs = [_pick(range(max(at - width, 0), at), random.randint(1, 3), random) for at in starts]
    return Graph(tuple(needs), (0,) * size, tuple(lesson // 20 for lesson in range(size)))


def make_curriculum(size: int, random: Random) -> Graph:
    """Eight courses side by side. One lesson in seven also needs one from an earlier course."""
    length = -(-size // 8)
    needs = []
    for lesson in range(size):
        course, place = divmod(lesson, length)
        own = _pick(range(lesson - min(place, 8), lesson), random.randint(1, 2), random)
        if course and random.random() < 1 / 7:
            own += (random.randrange(course) * length + random.randint(0, place),)
        needs.append(own)
    courses = tuple(lesson // length for lesson in range(size))
    return Graph(tuple(needs), courses, tuple(lesson // 20 for lesson in range(size)))


def make_tree(size: int, random: Random) -> Graph:
    """Each lesson opens three, so two thirds of the lessons are needed by no other."""
    needs = [((lesson - 1) // 3,) if lesson else () for lesson in range(size)]
    return Graph(tuple(needs), (0,) * size, tuple(lesson // 20 for lesson in range(size)))


def _pick(lessons: range, count: int, random: Random) -> tuple[int, ...]:
    return tuple(sorted(random.sample(lessons, min(count, len(lessons)))))


def learn_in_class(graph: Graph, random: Random) -> set[int]:
    """Follows the reading order up to some point, and misses up to a third of the last stretch."""
    end, absence = random.randint(0, len(graph)), random.uniform(0, 1 / 3)
    known: set[int] = set()
    for lesson in range(end):
        is_missed = lesson > end - len(graph) / 8 and random.random() < absence
        if not is_missed and known.issuperset(graph.needs[lesson]):
            known.add(lesson)
    return known


def learn_oldest_first(graph: Graph, random: Random) -> set[int]:
    """Takes the lessons roughly as they open up: any of the ten that have waited longest."""
    return _study(graph, random, lambda ready: random.randrange(min(len(ready), 10)))


def learn_newest_first(graph: Graph, random: Random) -> set[int]:
    """Follows one branch as far as it goes: takes any of the three lessons that opened last."""
    return _study(graph, random, lambda ready: -1 - random.randrange(min(len(ready), 3)))


def learn_by_module(graph: Graph, random: Random) -> set[int]:
    """Reads whole modules in order up to some point, but skips one in ten and what needs it."""
    last = random.randint(0, max(graph.modules))
    skipped = {module for module in range(1, last) if random.random() < 0.1}
    gaps = (at for at, module in enumerate(graph.modules) if module in skipped or module > last)
    return {at for at, is_out in enumerate(graph.mask_building_on(gaps)) if not is_out}


def learn_at_random(graph: Graph, random: Random) -> set[int]:
    """Takes any lesson whose prerequisites are done."""
    return _study(graph, random, lambda ready: random.randrange(len(ready)))


def learn_for_goals(graph: Graph, random: Random) -> set[int]:
    """Knows up to five lessons from anywhere, what they need, and nothing else."""
    goals = random.sample(range(len(graph)), random.randint(1, 5))
    return {lesson for lesson, is_needed in enumerate(graph.mask_needed_by(goals)) if is_needed}


def learn_by_ability(graph: Graph, random: Random) -> set[int]:
    """Masters each open lesson that isn't too hard. Deeper lessons tend to be harder."""
    ability, deepest = random.uniform(0, 1.3), max(graph.depths.values())
    known: set[int] = set()
    for lesson, depth in graph.depths.items():
        is_within_reach = random.gauss(depth / max(deepest, 1), 0.15) < ability
        if is_within_reach and known.issuperset(graph.needs[lesson]):
            known.add(lesson)
    return known


def learn_by_interest(graph: Graph, random: Random) -> set[int]:
    """Likes some modules many times as much as others, and picks among open lessons by that."""
    interests = [random.lognormvariate(0, 1.5) for _ in range(max(graph.modules) + 1)]

    def choose(ready: list[int]) -> int:
        weights = [interests[graph.modules[lesson]] for lesson in ready]
        return random.choices(range(len(ready)), weights)[0]

    return _study(graph, random, choose)


def learn_and_forget(graph: Graph, random: Random) -> set[int]:
    """Read up to some point, and has lost a third of the lessons that nothing since has used."""
    end = random.randint(0, len(graph))
    used = {needed for lesson in range(end) for needed in graph.needs[lesson]}
    return {lesson for lesson in range(end) if lesson in used or random.random() > 1 / 3}


def learn_goal_after_goal(graph: Graph, random: Random) -> set[int]:
    """Picks lessons from anywhere, and learns each with what it needs, until they know enough."""
    enough, goals = random.randint(0, len(graph)), random.sample(range(len(graph)), len(graph))
    known: set[int] = set()
    while len(known) < enough:
        known.update(graph.mask_needed_by([goals.pop()]).nonzero()[0].tolist())
    return known


def learn_and_fade(graph: Graph, random: Random) -> set[int]:
    """Once knew everything. Each lesson that was lost was one that nothing still known needs."""
    known = set(range(len(graph)))
    unused = [lesson for lesson, later in enumerate(graph.unlocks) if not later]
    for _ in range(random.randint(0, len(graph))):
        known.remove(lesson := unused.pop(random.randrange(len(unused))))
        unused += [need for need in graph.needs[lesson] if known.isdisjoint(graph.unlocks[need])]
    return known


def learn_by_browsing(graph: Graph, random: Random) -> set[int]:
    """Takes the open lesson nearest in the reading order to the last. One time in twenty, any."""
    last = 0

    def choose(ready: list[int]) -> int:
        nonlocal last
        nearest = min(ready, key=lambda lesson: abs(lesson - last))
        last = random.choice(ready) if random.random() < 0.05 else nearest
        return ready.index(last)

    return _study(graph, random, choose)


def _study(graph: Graph, random: Random, choose: Callable[[list[int]], int]) -> set[int]:
    ready = [lesson for lesson, needs in enumerate(graph.needs) if not needs]
    known: set[int] = set()
    for _ in range(random.randint(0, len(graph))):
        known.add(lesson := ready.pop(choose(ready)))
        ready += [later for later in graph.unlocks[lesson] if known.issuperset(graph.needs[later])]
    return known


GRAPHS = {
    "deep": make_deep_graph,
    "wide": make_wide_graph,
    "curriculum": make_curriculum,
    "tree": make_tree,
}
LEARNERS = {
    "in class": learn_in_class,
    "oldest first": learn_oldest_first,
    "newest first": learn_newest_first,
    "by module": learn_by_module,
    "at random": learn_at_random,
    "for goals": learn_for_goals,
    "by ability": learn_by_ability,
    "by interest": learn_by_interest,
    "rusty": learn_and_forget,
    "goal after goal": learn_goal_after_goal,
    "faded": learn_and_fade,
    "browsing": learn_by_browsing,
}


@dataclass
class Tally:
    """Lessons and questions, added up over learners."""

    known: int = 0
    credited: int = 0
    credited_rightly: int = 0
    questions: int = 0

    @property
    def found_share(self) -> float:
        return self.credited_rightly / self.known

    @property
    def wrong_share(self) -> float:
        return 1 - self.credited_rightly / self.credited if self.credited else 0


def place(graph: Graph, known: set[int], random: Random) -> tuple[set[int], int]:
    """Return the credit and the number of questions.

    Two things make this harder than life: each lesson has only one question, and the learner tries
    every question instead of saying that they haven't learned it.
    """
    evidence: list[Evidence] = []
    guesses = {
        lesson: CHOICE_GUESS if random.random() < CHOICE_SHARE else 0
        for lesson in range(len(graph))
    }
    belief = Belief(graph, evidence)
    while len(evidence) < QUESTIONS and (lesson := belief.choose_lesson(guesses)) is not None:
        is_right = random.random() < (1 - SLIP if lesson in known else guesses[lesson])
        evidence.append(
            Evidence(lesson, Outcome.RIGHT if is_right else Outcome.WRONG, guesses[lesson])
        )
        del guesses[lesson]
        belief = Belief(graph, evidence)
    return set(belief.list_credited()), len(evidence)


def measure(
    graph: Graph, learn: Callable[[Graph, Random], set[int]], learners: int, random: Random
) -> Tally:
    tally = Tally()
    for _ in range(learners):
        known = learn(graph, random)
        credited, questions = place(graph, known, random)
        tally.known += len(known)
        tally.credited += len(credited)
        tally.credited_rightly += len(known & credited)
        tally.questions += questions
    return tally


def time_steps(graph: Graph, random: Random) -> tuple[float, float]:
    """Return the processor's milliseconds to prepare a graph's prior, and for each step after."""
    known = learn_at_random(graph, random)
    began = process_time()
    Belief(graph, [])
    sampled = process_time()
    _, questions = place(graph, known, random)
    return 1000 * (sampled - began), 1000 * (process_time() - sampled) / (questions + 1)


def main(learners: int = 60, seed: int = 4) -> None:
    print("| Graph | Learner | Known lessons credited | Credit that is wrong | Questions |")
    for graph_name, make in GRAPHS.items():
        random = Random(f"{seed} {graph_name}")
        graph = make(LESSONS, random)
        for name, learn in LEARNERS.items():
            tally = measure(graph, learn, learners, random)
            shares = f"{tally.found_share:.1%} | {tally.wrong_share:.1%}"
            print(f"| {graph_name} | {name} | {shares} | {tally.questions / learners:.0f} |")
    for graph_name, make in GRAPHS.items():
        first, step = time_steps(make(2000, random), random)
        print(f"2,000 lessons, {graph_name}: {first:.0f} ms once, then {step:.0f} ms a step")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
