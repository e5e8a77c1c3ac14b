"""What a step comes to, exactly, when it is worked from the learner's own earlier parts."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product
from typing import cast

from quizzes.grading.working.steps import Use, Value, Working

# Each earlier part may have been used as typed or unrounded. This limits the mixtures tried.
_MOST_MIXTURES = 16


@dataclass(frozen=True)
class Carried:
    """A value that the learner gave, or that follows correctly from those that they gave."""

    value: Value
    from_right_parts: bool


@dataclass(frozen=True)
class Mixture:
    """One of the learner's values for each of several steps."""

    values: tuple[Value, ...]
    from_right_parts: bool


class OwnWork:
    """One response's values so far. A step that wasn't asked is worked out from those that were."""

    def __init__(self, working: Working) -> None:
        self.working = working
        self._typed: dict[str, list[Carried]] = {}
        self._unlike_key: set[str] = set()
        self._derived: dict[str, list[Carried]] = {}

    def record(self, name: str, values: Iterable[Value], *, right: bool) -> None:
        """Note what the learner may have gone on with: the value as typed, then unrounded."""
        typed, key = self._typed.setdefault(name, []), self.working.key(name)
        for value in values:
            if (item := Carried(value, right)) not in typed:
                typed.append(item)
            if value != key:
                self._unlike_key.add(name)
        self._derived.clear()

    def record_list(self, name: str, entries: Sequence[str]) -> None:
        """Gather entries that were recorded one by one into the list that later steps use."""
        typed = [self._typed[entry] for entry in entries]
        lists = [tuple(items[end].value for items in typed) for end in (0, -1)]
        right = all(items[0].from_right_parts for items in typed)
        self.record(name, cast(list[Value], lists), right=right)

    def list_typed(self, name: str) -> Sequence[Carried]:
        return self._typed.get(name, ())

    def list_typed_before(self, name: str) -> dict[str, list[Carried]]:
        """Return the learner's values for the steps that lead to this one."""
        sources = self.working.find_sources(name)
        return {step: items for step, items in self._typed.items() if step in sources}

    def carry(self, name: str) -> list[Carried]:
        """Return what the step comes to by each route that meets a value unlike the key."""
        if name not in self._derived:
            self._derived[name] = self._derive(name)
        return self._derived[name]

    def _derive(self, name: str) -> list[Carried]:
        # The same number may be asked twice, as a slope and again within the line.
        found = list(self.list_typed(name))
        if not self._unlike_key.isdisjoint(self.working.find_sources(name)):
            for route in self.working.steps[name].list_routes(Use.FOLLOW_THROUGH):
                for mixture in self.mix(route.inputs):
                    with suppress(ArithmeticError, ValueError):
                        item = Carried(route.work(*mixture.values), mixture.from_right_parts)
                        if item not in found:
                            found.append(item)
        return found

    def mix(self, names: Sequence[str]) -> Iterator[Mixture]:
        """Yield the learner's values for these steps, wherever they aren't all the keys."""
        own = [self._typed.get(name) or self.carry(name) for name in names]
        if not any(own):
            return
        keys = tuple(map(self.working.key, names))
        options = [
            items or ([] if key is None else [Carried(key, True)])
            for items, key in zip(own, keys, strict=True)
        ]
        if not all(options):
            return
        # All as typed and all unrounded come first, so that the limit can't leave them out.
        places = [range(len(items)) for items in options]
        uniform = [tuple(place[end] for place in places) for end in (0, -1)]
        for choice in dict.fromkeys([*uniform, *islice(product(*places), _MOST_MIXTURES)]):
            chosen = [items[at] for items, at in zip(options, choice, strict=True)]
            values = tuple(item.value for item in chosen)
            if values != keys and not any(map(self._is_trivial, names, chosen)):
                yield Mixture(values, all(item.from_right_parts for item in chosen))

    def _is_trivial(self, name: str, item: Carried) -> bool:
        wrongly_zero = not item.from_right_parts and item.value == 0
        return wrongly_zero and self.working.steps[name].trivial_at_zero
