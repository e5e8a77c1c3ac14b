"""Counting what a regrade would change, and carrying it out a slice at a time."""

import math
import time
from contextlib import suppress

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from accounts.models import Learner
from common.refusal import Refusal
from courses.digest import digest_of
from quizzes.grading.results import GRADER_VERSION
from quizzes.models import Edit, Mark
from quizzes.regrading.keys import Keys, load_keys
from quizzes.regrading.models import Regrade
from quizzes.regrading.remarking import Batch, remark_batch
from quizzes.regrading.storing import OwnerChanged, store_changes
from quizzes.regrading.tally import Tally, add_batch, read_tally

State = Regrade.State

SLICE_SECONDS = 1.5

_RECOUNTED = "A key or the grader changed after the first count, so this is a new one."
_OVERTAKEN = "A key or the grader changed while this ran. The marks given so far stand."


@transaction.atomic
def declare(edit: Edit, is_same_question: bool | None) -> None:
    """Record whether the author says that an edit asks the same question. None means undecided."""
    if is_same_question and not edit.same_data:
        raise Refusal("other_data", "The data changed, so earlier answers can't be carried over.")
    Edit.objects.filter(pk=edit.pk).update(declared=is_same_question)


@transaction.atomic
def request_count(question_id: int | None) -> Regrade:
    """Have the changes counted, for one question or for all. No mark changes yet."""
    unfinished = Regrade.objects.select_for_update().filter(
        question=question_id, state__in=[State.COUNTING, State.COUNTED, State.RUNNING]
    )
    regrade = unfinished.last() or Regrade(question_id=question_id)
    if regrade.state != State.RUNNING:
        _begin_walk(regrade, State.COUNTING)
        regrade.save()
    return regrade


@transaction.atomic
def start(regrade_id: int, staff: Learner, *, lowers_marks: bool, keys_seen: str) -> None:
    """Carry out what was counted. If a key has changed since, count again instead."""
    regrade = Regrade.objects.select_for_update().filter(pk=regrade_id, state=State.COUNTED).first()
    if regrade is None:
        return
    if keys_seen != name_keys(regrade) or _is_overtaken(regrade, load_keys(regrade.question_id)):
        _begin_walk(regrade, State.COUNTING, _RECOUNTED)
    else:
        _begin_walk(regrade, State.RUNNING)
        regrade.lowers_marks, regrade.started_by = lowers_marks, staff
    regrade.save()


def name_keys(regrade: Regrade) -> str:
    """Return a hash of what was counted, so that a page with an older count can't start a newer."""
    return digest_of([regrade.keys, regrade.grader_version])


def stop(regrade_id: int, staff: Learner) -> None:
    unfinished = Regrade.objects.filter(pk=regrade_id).exclude(
        state__in=[State.DONE, State.STOPPED]
    )
    unfinished.update(state=State.STOPPED, notice=f"{staff} stopped this.")


def start_uncounted(*, lowers_marks: bool) -> Regrade:
    """Return a running regrade of every question: one that was interrupted, or a new one."""
    running = Regrade.objects.filter(state=State.RUNNING, question=None, lowers_marks=lowers_marks)
    regrade = running.last()
    if regrade is None or _is_overtaken(regrade, load_keys()):
        regrade = Regrade(lowers_marks=lowers_marks)
        _begin_walk(regrade, State.RUNNING)
        regrade.save()
    return regrade


def count_at_once() -> Tally:
    """Count the changes to every question, and store nothing."""
    regrade = Regrade()
    keys = _begin_walk(regrade, State.COUNTING)
    while regrade.reached_mark < regrade.last_mark:
        add_batch(regrade, remark_batch(regrade, keys, math.inf))
    return read_tally(regrade)


def advance_next() -> None:
    """Give one slice to the regrade that has waited longest for one."""
    waiting = Regrade.objects.filter(state__in=Regrade.WALKING).order_by("worked_at")
    if regrade_id := waiting.values_list("pk", flat=True).first():
        # Set this before the work, so that a regrade that keeps failing doesn't block the others.
        waiting.filter(pk=regrade_id).update(worked_at=timezone.now())
        advance(regrade_id)


def advance(regrade_id: int, seconds: float = SLICE_SECONDS) -> Regrade:
    """Work on a regrade for a short while. Safe to repeat, and to run twice at once."""
    deadline = time.monotonic() + seconds
    regrade = Regrade.objects.get(pk=regrade_id)
    # After an upgrade, a worker that still runs the old grader leaves this to the new ones.
    while regrade.state in Regrade.WALKING and regrade.grader_version <= GRADER_VERSION:
        keys = load_keys(regrade.question_id)
        # Marking is the slow part, so it is done with no lock held.
        batch = None if _is_overtaken(regrade, keys) else remark_batch(regrade, keys, deadline)
        moved = False
        with suppress(OwnerChanged):
            moved = _commit(regrade, batch)
        regrade.refresh_from_db()
        if not moved or time.monotonic() > deadline:
            break
    return regrade


@transaction.atomic
def _commit(read: Regrade, batch: Batch | None) -> bool:
    """Store a batch together with the progress past it, unless someone else got there first."""
    regrade = Regrade.objects.select_for_update().get(pk=read.pk)
    if _locate(regrade) != _locate(read):
        return False
    if batch is None and regrade.state == State.COUNTING:
        _begin_walk(regrade, State.COUNTING, _RECOUNTED)
    elif batch is None:
        regrade.state, regrade.notice = State.STOPPED, _OVERTAKEN
    else:
        if regrade.state == State.RUNNING:
            held = [] if regrade.lowers_marks else [one for one in batch.changes if not one.is_up]
            wanted = [one for one in batch.changes if one.is_up or regrade.lowers_marks]
            batch.changes = store_changes(wanted) + held
        add_batch(regrade, batch)
        if regrade.reached_mark == regrade.last_mark:
            _end_walk(regrade)
    regrade.worked_at = timezone.now()
    regrade.save()
    return True


def _locate(regrade: Regrade) -> tuple[object, ...]:
    return regrade.state, regrade.reached_mark, regrade.last_mark, name_keys(regrade)


def _begin_walk(regrade: Regrade, state: State, notice: str = "") -> Keys:
    keys = load_keys(regrade.question_id)
    regrade.state, regrade.notice = state, notice
    regrade.keys, regrade.grader_version = keys.digests, GRADER_VERSION
    # Answers that arrive later are marked against the corrected key as they come in.
    regrade.reached_mark, regrade.last_mark = 0, Mark.objects.aggregate(last=Max("pk"))["last"] or 0
    regrade.tally = Tally().model_dump(mode="json")
    regrade.learners_up = regrade.learners_down = b""
    regrade.worked_at = timezone.now()
    regrade.started_at = regrade.worked_at if state == State.RUNNING else None
    return keys


def _end_walk(regrade: Regrade) -> None:
    tally = read_tally(regrade)
    is_choice_left = regrade.state == State.COUNTING and (tally.up.answers or tally.down.answers)
    regrade.state = State.COUNTED if is_choice_left else State.DONE
    regrade.learners_up = regrade.learners_down = b""


def _is_overtaken(regrade: Regrade, keys: Keys) -> bool:
    return bool(regrade.keys != keys.digests or regrade.grader_version != GRADER_VERSION)
