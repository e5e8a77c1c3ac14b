"""What a pass through the marks has found, in a size that doesn't grow with the answers."""

import zlib
from collections.abc import Iterable, Sequence
from uuid import UUID

from pydantic import BaseModel

from quizzes.regrading.models import Regrade
from quizzes.regrading.remarking import Batch, Change

MOST_EXAMPLES = 8


class Movement(BaseModel):
    """The marks that go up, or those that go down."""

    answers: int = 0
    learners: int = 0
    by_question: dict[int, int] = {}
    # One example answer for each kind of outcome.
    examples: dict[int, UUID] = {}

    def add(self, changes: Sequence[Change], seen: bytes) -> bytes:
        """Count the changes, and return the bit set `seen` with their learners added."""
        self.answers += len(changes)
        for change in changes:
            self.by_question[change.question_id] = self.by_question.get(change.question_id, 0) + 1
            if len(self.examples) < MOST_EXAMPLES:
                self.examples.setdefault(_name_outcome(change), change.answer_id)
        seen = _set_bits(seen, (change.learner_id for change in changes))
        self.learners = int.from_bytes(seen).bit_count()
        return seen


class Tally(BaseModel):
    examined: int = 0
    unmarkable: int = 0
    up: Movement = Movement()
    down: Movement = Movement()


def read_tally(regrade: Regrade) -> Tally:
    return Tally.model_validate(regrade.tally)


def add_batch(regrade: Regrade, batch: Batch) -> None:
    """Move the regrade past a batch, without saving it."""
    tally = read_tally(regrade)
    tally.examined += batch.examined
    tally.unmarkable += batch.unmarkable
    up = [change for change in batch.changes if change.is_up]
    down = [change for change in batch.changes if not change.is_up]
    regrade.learners_up = tally.up.add(up, bytes(regrade.learners_up))
    regrade.learners_down = tally.down.add(down, bytes(regrade.learners_down))
    regrade.tally, regrade.reached_mark = tally.model_dump(mode="json"), batch.reached_mark


def _name_outcome(change: Change) -> int:
    readings = [part["read_as"] for part in change.mark.parts.values()]
    return zlib.crc32(repr((change.question_id, readings)).encode())


def _set_bits(bitmap: bytes, positions: Iterable[int]) -> bytes:
    bits = bytearray(bitmap)
    for position in positions:
        index, bit = divmod(position, 8)
        bits.extend(bytes(max(0, index + 1 - len(bits))))
        bits[index] |= 1 << bit
    return bytes(bits)
