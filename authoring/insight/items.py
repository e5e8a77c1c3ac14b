"""A question's statistics, from sums to which each learner adds their first try."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

# Ability is the share of a learner's other first tries in the course that were right.
LEAST_OTHER_QUESTIONS = 3
# Fewer learners than this give no difficulty or discrimination worth showing.
LEAST_LEARNERS = 10
LEAST_STRONG_AGREEING = 5
MOST_WRONG_ANSWERS_SHOWN = 15

_MOST_WRONG_ANSWERS_KEPT = 200
_BANDS = 20


@dataclass(frozen=True)
class WrongPart:
    """One part of a first try that was marked wrong."""

    # The same for all the ways of writing one value.
    identity: str
    part: str
    read_as: str
    variant: int
    mistake: str | None
    # The mistakes that fit, when more than one does.
    candidates: tuple[str, ...] = ()


class WrongAnswer(BaseModel):
    part: str
    read_as: str
    variant: int
    mistake: str | None
    candidates: tuple[str, ...] = ()
    learners: int = 0
    by_band: dict[int, int] = Field(default_factory=dict)
    strong: int = 0
    is_suspect: bool = False

    @property
    def mistake_name(self) -> str:
        return _name_mistake(self)


class Group(BaseModel):
    """Learners of about the same ability."""

    name: str = ""
    learners: int = 0
    right: float = 0

    @property
    def rate(self) -> float:
        return self.right / self.learners


class QuestionDetail(BaseModel):
    groups: list[Group]
    strong_learners: int
    mistakes: list[tuple[str, int]]
    wrong_answers: list[WrongAnswer]


class QuestionSums(BaseModel):
    learners: int = 0
    right: float = 0
    stopped: int = 0
    mistakes: dict[str, int] = Field(default_factory=dict)
    wrong_answers: dict[str, WrongAnswer] = Field(default_factory=dict)
    # The fields below count only learners who have an ability. x is the score on this question, and
    # y is the ability.
    bands: dict[int, Group] = Field(default_factory=dict)
    n: int = 0
    x: float = 0
    y: float = 0
    xx: float = 0
    xy: float = 0
    yy: float = 0
    ability_logits: float = 0

    def add(
        self, score: float, others_right: float, others: int, wrong_parts: Sequence[WrongPart]
    ) -> None:
        self.learners += 1
        self.right += score
        band = None
        if others >= LEAST_OTHER_QUESTIONS:
            band = self._add_pair(score, others_right / others)
            self.ability_logits += _logit(others_right, others)
        for name in set(map(_name_mistake, wrong_parts)) - {""}:
            self.mistakes[name] = self.mistakes.get(name, 0) + 1
        for wrong_part in wrong_parts:
            wrong = self.wrong_answers.get(wrong_part.identity) or self._make_room_for(wrong_part)
            wrong.learners += 1
            if band is not None:
                wrong.by_band[band] = wrong.by_band.get(band, 0) + 1

    @property
    def first_try_rate(self) -> float | None:
        return self.right / self.learners if self.learners else None

    @property
    def difficulty(self) -> float | None:
        """In logits, against the other questions that the same learners tried. Higher is harder."""
        if self.n < LEAST_LEARNERS:
            return None
        # The rate of right answers is over all learners: one who fails and leaves has no ability,
        # but still shows that the question is hard.
        return self.ability_logits / self.n - _logit(self.right, self.learners)

    @property
    def discrimination(self) -> float | None:
        """The correlation of the first try with ability, which leaves this question out."""
        spreads = self.n * self.xx - self.x**2, self.n * self.yy - self.y**2
        # Where everyone scores the same, rounding can leave a spread a hair above zero.
        if self.n < LEAST_LEARNERS or min(spreads) < 1e-9 * self.n**2:
            return None
        return (self.n * self.xy - self.x * self.y) / math.sqrt(math.prod(spreads))

    def describe(self) -> QuestionDetail:
        thirds = self._split_into_thirds()
        strong = thirds.get("Strongest third", [])
        strong_learners = sum(self.bands[band].learners for band in strong)
        wrong_answers = []
        for wrong in self.wrong_answers.values():
            agreeing = sum(wrong.by_band.get(band, 0) for band in strong)
            is_suspect = agreeing >= LEAST_STRONG_AGREEING and 2 * agreeing > strong_learners
            update = {"by_band": {}, "strong": agreeing, "is_suspect": is_suspect}
            wrong_answers.append(wrong.model_copy(update=update))
        wrong_answers.sort(key=lambda wrong: (not wrong.is_suspect, -wrong.learners, wrong.read_as))
        return QuestionDetail(
            groups=[
                Group(
                    name=name,
                    learners=sum(self.bands[band].learners for band in bands),
                    right=sum(self.bands[band].right for band in bands),
                )
                for name, bands in thirds.items()
            ],
            strong_learners=strong_learners,
            mistakes=sorted(self.mistakes.items(), key=lambda pair: (-pair[1], pair[0])),
            wrong_answers=wrong_answers[:MOST_WRONG_ANSWERS_SHOWN],
        )

    def _add_pair(self, x: float, y: float) -> int:
        self.n += 1
        self.x += x
        self.y += y
        self.xx += x * x
        self.xy += x * y
        self.yy += y * y
        band = round(y * _BANDS)
        group = self.bands.get(band) or self.bands.setdefault(band, Group())
        group.learners += 1
        group.right += x
        return band

    def _make_room_for(self, wrong_part: WrongPart) -> WrongAnswer:
        """Forget the rarest wrong answers when the list is full, to bound its size."""
        if len(self.wrong_answers) >= _MOST_WRONG_ANSWERS_KEPT:
            commonest = sorted(self.wrong_answers.items(), key=lambda pair: -pair[1].learners)
            self.wrong_answers = dict(commonest[: _MOST_WRONG_ANSWERS_KEPT // 2])
        self.wrong_answers[wrong_part.identity] = WrongAnswer(
            part=wrong_part.part,
            read_as=wrong_part.read_as,
            variant=wrong_part.variant,
            mistake=wrong_part.mistake,
            candidates=wrong_part.candidates,
        )
        return self.wrong_answers[wrong_part.identity]

    def _split_into_thirds(self) -> dict[str, list[int]]:
        """Return the ability bands in each third, from the top. Ties go in the higher third."""
        names = ["Strongest third", "Middle third", "Weakest third"]
        thirds: dict[str, list[int]] = {}
        above = 0
        for band in sorted(self.bands, reverse=True):
            thirds.setdefault(names[3 * above // self.n], []).append(band)
            above += self.bands[band].learners
        return thirds


def _name_mistake(wrong: WrongPart | WrongAnswer) -> str:
    return wrong.mistake or " or ".join(sorted(wrong.candidates))


def _logit(right: float, tries: int) -> float:
    # Adding half a try to each side keeps the logit of a perfect score finite.
    return math.log((right + 0.5) / (tries - right + 0.5))
