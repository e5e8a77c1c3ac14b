"""Reads one word: a variable, a constant or a function."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from quizzes.grading.typed.errors import offer_choices
from quizzes.grading.typed.functions import CONSTANTS, FUNCTION_WORDS, RESERVED_NAMES

PYTHON_MODULE = r"(?:np|numpy|math|torch|sp|sympy|(?:scipy\.)?special)\."

# A token's type and its value.
Meaning = tuple[str, str]

_BUILT_IN: dict[str, Meaning] = {
    **{name: ("CONSTANT", name) for name in CONSTANTS},
    **{word: ("FUNCTION", name) for word, name in FUNCTION_WORDS.items()},
}
_COMMANDS: dict[str, Meaning] = {
    r"\frac": ("_FRAC", ""),
    r"\binom": ("_BINOM", ""),
    "Σ": ("_SIGMA", ""),
}


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"


# After a backslash or a module's name, a word can't be a product of variables.
_QUALIFIED = re.compile(rf"(?:\\|{PYTHON_MODULE})({_any_of(_BUILT_IN)})")
_FUNCTION = _any_of(word for word in FUNCTION_WORDS if len(word) > 1)
_ARGUMENT_FOLLOWS = re.compile(r" ?[\w(\[{\\^]")


class Vocabulary:
    def __init__(self, spellings: Mapping[str, str]) -> None:
        variables: dict[str, Meaning] = {word: ("NAME", name) for word, name in spellings.items()}
        self._meanings = _BUILT_IN | variables | _COMMANDS
        self._word = re.compile(_any_of(self._meanings))
        self._variable = re.compile(_any_of(variables))
        name = self._variable.pattern
        self._product = re.compile(rf"((?:{name})+?)({_FUNCTION})?|({_FUNCTION})(?:{name})")

    def read(self, text: str, at: int) -> tuple[Meaning, int] | None:
        """Return the longest word that starts at a place, and where it ends."""
        word, qualified = self._word.match(text, at), _QUALIFIED.match(text, at)
        if qualified and (not word or qualified.end() > word.end()):
            return _BUILT_IN[qualified[1]], qualified.end()
        if not word:
            return None
        kind, name = self._meanings[word[0]]
        if kind == "FUNCTION" and word[0].lower() not in RESERVED_NAMES:
            return self._read_function(word, name)
        return (kind, name), word.end()

    def _read_function(self, word: re.Match[str], name: str) -> tuple[Meaning, int] | None:
        """In a question with a variable a, asin(x) may well be a × sin(x)."""
        text, (start, end) = word.string, word.span()
        if len(word[0]) == 1 and not text.startswith("(", end):
            return None
        product = self._product.fullmatch(word[0])
        if product and product[2]:
            spaced = f"{product[1]} {product[2]}"
            whole = rf"\{name}" if self._product.fullmatch(name) else name
            raise offer_choices(text, word.span(), [spaced, whole], stored=spaced)
        if product and product[3] and not _ARGUMENT_FOLLOWS.match(text, end):
            return _BUILT_IN[product[3]], start + len(product[3])
        if product and product[1] and (variable := self._variable.match(text, start)):
            return self._meanings[variable[0]], variable.end()
        return ("FUNCTION", name), end


def find_vocabulary(spellings: Mapping[str, str]) -> Vocabulary:
    return _build_vocabulary(tuple(spellings.items()))


@lru_cache(maxsize=500)
def _build_vocabulary(spellings: tuple[tuple[str, str], ...]) -> Vocabulary:
    return Vocabulary(dict(spellings))
