"""Cuts respelled text into the grammar's tokens."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from quizzes.grading.figures import write_decimal, write_exact
from quizzes.grading.typed.errors import Ambiguous, NotRead, Unreadable, offer_choices
from quizzes.grading.typed.functions import FUNCTIONS, Function
from quizzes.grading.typed.notations import write_bars_as_calls, write_counting_as_calls
from quizzes.grading.typed.numerals import read_number_at, starts_number
from quizzes.grading.typed.words import PYTHON_MODULE, find_vocabulary

MAX_NESTING = 20

_SIGNS = {"+": "_PLUS", "-": "_MINUS", "*": "_TIMES", "/": "_OVER", "^": "_CARET", "!": "_BANG"}
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_ENDS_OF_VALUES = ("NUMBER", "NAME", "CONSTANT", "_CLOSE", "_BANG", "_DEGREE")

_SEVERAL = re.compile(r"[,;±∓]|\b(?:or|and|to)\b", re.IGNORECASE)
_ATTACHED_BASE = re.compile(r"(\d+)(?: ?(?=[(\[{]|\\frac)| (?=[\w\\.]))")


@dataclass(frozen=True)
class Piece:
    type: str
    value: str | Decimal | Fraction
    start: int
    end: int


@dataclass(frozen=True)
class _Bracket:
    closer: str
    # The function whose arguments it holds.
    function: Function | None
    # Whether a comma in it ends an argument, rather than marking decimals.
    is_list: bool


def tokenise(text: str, spellings: Mapping[str, str]) -> list[Piece]:
    """Return the tokens. `spellings` maps each way to type a variable to its name."""
    text = write_counting_as_calls(write_bars_as_calls(text), spellings)
    return _Tokeniser(text, spellings).read_all()


class _Tokeniser:
    def __init__(self, text: str, spellings: Mapping[str, str]) -> None:
        self._text = text
        self._spellings = spellings
        self._vocabulary = find_vocabulary(spellings)
        self._at = 0
        self._pieces: list[Piece] = []
        self._brackets: list[_Bracket] = []

    def read_all(self) -> list[Piece]:
        while self._at < len(self._text):
            if self._text[self._at] == " ":
                self._at += 1
            else:
                self._read_next()
        if self._brackets:
            raise Unreadable(f"A closing {self._brackets[-1].closer} is missing.")
        return self._pieces

    def _read_next(self) -> None:
        text, at = self._text, self._at
        character = text[at]
        in_list = bool(self._brackets) and self._brackets[-1].is_list
        is_number = starts_number(text, at)
        if character == "," and in_list:
            self._add("_COMMA")
        elif (
            self._pieces
            and _SEVERAL.match(text, at)
            and (not is_number or self._last() in _ENDS_OF_VALUES)
        ):
            raise Ambiguous("That looks like more than one value. Give one.")
        elif is_number:
            self._read_number(in_list)
        elif word := self._vocabulary.read(text, at):
            (kind, name), end = word
            self._add(kind, name, end)
            if (kind, name) == ("FUNCTION", "log"):
                self._read_base()
        elif character == "!" and self._last() == "_BANG":
            raise Ambiguous("!! could be a double factorial, or two factorials. Write it out.")
        elif character in _SIGNS:
            self._add(_SIGNS[character])
        elif character in _BRACKETS:
            self._open(character)
        elif character in _BRACKETS.values():
            if not self._brackets or self._brackets.pop().closer != character:
                raise Unreadable(f"The bracket {character} closes nothing.")
            self._add("_CLOSE")
        elif character == "°" and self._is_in_angle():
            self._add("_DEGREE")
        else:
            raise self._explain_unit() or self._explain_stray()

    def _add(self, kind: str, value: str | Decimal | Fraction = "", end: int | None = None) -> None:
        end = self._at + 1 if end is None else end
        self._pieces.append(Piece(kind, value, self._at, end))
        self._at = end

    def _last(self, back: int = 1) -> str:
        return self._pieces[-back].type if back <= len(self._pieces) else ""

    def _read_number(self, in_list: bool) -> None:
        before = self._last(2 if self._last() in ("_MINUS", "_PLUS") else 1)
        value, end = read_number_at(
            self._text,
            self._at,
            raised=before in ("_CARET", "_BASE"),
            divides=before == "_OVER",
            in_list=in_list,
        )
        self._add("NUMBER", value, end)

    def _read_base(self) -> None:
        """Read the base of log_2 x or log2(x). With nothing after it, log2 is the log of 2."""
        text, start = self._text, self._pieces[-1].start
        if match := re.compile(" ?_").match(text, self._at):
            self._add("_BASE", end=match.end())
        elif match := _ATTACHED_BASE.match(text, self._at):
            following = self._vocabulary.read(text, match.end())
            if following and following[0][0] == "FUNCTION" and following[0][1] != "abs":
                choices = [f"log_{match[1]}", f"ln({match[1]})"]
                raise offer_choices(text, (start, match.end(1)), choices, stored=choices[1])
            self._add("_BASE", end=self._at)
            self._add("NUMBER", Decimal(match[1]), match.end(1))

    def _open(self, opener: str) -> None:
        if len(self._brackets) == MAX_NESTING:
            raise Unreadable(f"Brackets can be nested at most {MAX_NESTING} deep.")
        function = self._find_waiting_function(len(self._pieces))
        is_list = function is not None and function.arguments > 1
        if function is FUNCTIONS["log"]:
            is_list = self._last() == "FUNCTION" and self._has_base_argument()
        self._brackets.append(_Bracket(_BRACKETS[opener], function, is_list))
        self._add("_OPEN")

    def _find_waiting_function(self, position: int) -> Function | None:
        """Return the function whose argument starts at a token, as in sin( and sin^2(."""
        before = self._pieces[max(position - 5, 0) : position]
        for head in ([], ["_CARET", "NUMBER"], ["_CARET", "_OPEN", "NUMBER", "_CLOSE"]):
            if [piece.type for piece in before[-len(head) - 1 :]] == ["FUNCTION", *head]:
                return FUNCTIONS.get(str(before[-len(head) - 1].value))
        return None

    def _has_base_argument(self) -> bool:
        """Say whether this bracket holds a value and a base, as in log(8, 2).

        Programs disagree on which comes first, and in log(8,2) the comma may mark decimals.
        """
        text, start = self._text, self._pieces[-1].start
        arguments, end = _split_arguments(text, self._at)
        if len(arguments) != 2 or re.match(PYTHON_MODULE, text[start:]):
            return len(arguments) == 2
        first, second = (argument.strip() for argument in arguments)
        choices = [_write_logarithm(first, second)]
        stored = None
        if arguments[0][-1:].isdigit() and arguments[1][:1].isdigit():
            # In 1,000 and 1.234,5 the comma is part of the number.
            if re.match(r"\d{3}(?!\d)", second) or re.search(r"[1-9]\d*\.\d{3}$", first):
                return False
            if not re.search(r"\.\d+$", first) and not re.match(r"\d+\.", second):
                choices.append(stored := f"ln({first}.{second})")
        is_smaller = first.isdigit() and (not second.isdigit() or int(first) < int(second))
        if first in ("2", "10", "e") or (is_smaller and first not in ("0", "1") and second != "e"):
            choices.append(_write_logarithm(second, first))
        if len(choices := list(dict.fromkeys(choices))) > 1:
            raise offer_choices(text, (start, end), choices, stored)
        return True

    def _is_in_angle(self) -> bool:
        functions = [bracket.function for bracket in self._brackets]
        functions.append(self._find_waiting_function(len(self._pieces) - 1))
        return any(function and function.takes_angle for function in functions)

    def _explain_unit(self) -> Ambiguous | None:
        """Offer both meanings of 85% or 30°, since only the question says which is wanted."""
        text, at = self._text, self._at
        sign = text[at]
        if sign not in "%‰°" or not self._pieces or re.match(r" ?[\w(]", text[at + 1 :]):
            return None
        number = self._pieces[-1]
        if isinstance(number.value, str) or self._last(2) in ("_OVER", "_CARET"):
            return Ambiguous(f"It isn't clear what {sign} applies to. Work it into the number.")
        start = 0 if text[: number.start].strip() == "-" else number.start
        plain, minus = text[start : number.end], "-" if start < number.start else ""
        if sign == "°":
            return offer_choices(text, (start, at + 1), [plain, f"({plain}*pi/180)"])
        places = 2 if sign == "%" else 3
        if isinstance(number.value, Fraction):
            share = f"({write_exact(number.value / 10**places)})"
        else:
            _, digits, exponent = number.value.as_tuple()
            share = write_decimal(Decimal((0, digits, int(exponent) - places)))
        return offer_choices(text, (start, at + 1), [minus + share, plain])

    def _explain_stray(self) -> NotRead:
        text, at = self._text, self._at
        if text[at] in "±∓":
            return Ambiguous("± gives two values. Give one.")
        if text[at] == "|":
            return Unreadable("A bar | has no partner.")
        stray = re.compile(r"\\?[^\W\d]+|.").match(text, at)
        assert stray
        while at and text[at - 1].isalpha() and stray[0].isalpha():
            at -= 1
        shown = text[at : stray.end()][:20]
        if names := list(dict.fromkeys(self._spellings.values())):
            return Unreadable(f"“{shown}” isn't known here. You can use {', '.join(names)}.")
        return Unreadable(f"“{shown}” isn't part of a number. Type one such as 0.25 or 1/4.")


def _split_arguments(text: str, opener: int) -> tuple[list[str], int]:
    """Return what stands between the commas of a bracket, and where the bracket ends."""
    arguments, start, depth = [], opener + 1, 0
    for at in range(opener, len(text)):
        depth += (text[at] in _BRACKETS) - (text[at] in _BRACKETS.values())
        if depth == 0 or (depth == 1 and text[at] == ","):
            arguments.append(text[start:at])
            start = at + 1
        if depth == 0:
            return arguments, start
    return [], len(text)


def _write_logarithm(value: str, base: str) -> str:
    return f"log_{base}({value})" if re.fullmatch(r"\d+|\w", base) else f"log_({base})({value})"
