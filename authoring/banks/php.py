"""Translates the PHP of Moodle's calculated questions into the expressions of `steps`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

from lark import Lark, Token, UnexpectedInput

from authoring.banks.bank import CannotCarry, shorten
from quizzes.grading.steps.language import MAX_DEPTH, MAX_LENGTH
from quizzes.grading.typed.grammar import Branch

_PARSER = Lark(
    r"""
    ?choice: either | either "?" choice ":" either
    ?either: both | either OR both -> logic
    ?both: equal | both AND equal -> logic
    ?equal: compared | compared EQUALS compared -> compare
    ?compared: sum | sum COMPARES sum -> compare
    ?sum: product | sum SIGN product -> infix
    ?product: signed | product TIMES signed -> infix
    ?signed: power | SIGN signed -> prefix | "!" signed -> deny
    ?power: atom | atom POWER signed -> infix
    ?atom: NUMBER -> number | WILDCARD -> wildcard | "(" choice ")"
        | WORD "(" (choice ("," choice)*)? ")" -> call | WORD -> constant

    OR: "||"
    AND: "&&"
    EQUALS.2: "==" | "!=" | "<>"
    COMPARES: "<=" | ">=" | "<" | ">"
    SIGN: "+" | "-"
    POWER.2: "**"
    TIMES: "*" | "/" | "%"
    NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
    WILDCARD: /\{[^{}]+\}/
    WORD: /[a-zA-Z_][a-zA-Z0-9_]*/
    %ignore /\s+/
    """,
    start="choice",
    parser="lalr",
    lexer="basic",
)


class _Binding(IntEnum):
    CONDITION = 0
    SUM = 1
    PRODUCT = 2
    SIGNED = 3
    POWER = 4
    ATOM = 5


@dataclass(frozen=True)
class _Written:
    text: str
    binding: _Binding = _Binding.ATOM

    def at_least(self, binding: _Binding) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    def as_condition(self) -> str:
        return self.text if self.binding is _Binding.CONDITION else f"{self.text} != 0"


# By name and number of arguments.
_SAME_FUNCTIONS = {
    *((name, 1) for name in ("abs", "ceil", "exp", "floor", "log10", "round", "sqrt")),
    *((name, 1) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")),
    *(("log", 2), ("round", 2)),
}
_RENAMED_FUNCTIONS = {
    "log": "ln",
    **{f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
}
# The rest are defined in PHP themselves, with {0} and {1} for their arguments.
_DEFINED_FUNCTIONS = {
    ("pi", 0): "M_PI",
    ("pow", 2): "{0} ** {1}",
    ("deg2rad", 1): "{0} * M_PI / 180",
    ("rad2deg", 1): "{0} * 180 / M_PI",
    ("expm1", 1): "exp({0}) - 1",
    ("log1p", 1): "log(1 + {0})",
    ("hypot", 2): "sqrt({0} ** 2 + {1} ** 2)",
    ("intval", 1): "{0} < 0 ? ceil({0}) : floor({0})",
    ("fmod", 2): "{0} - {1} * intval({0} / {1})",
    ("atan2", 2): "{0} == 0 ? ({1} < 0 ? M_PI : 0)"
    " : ({0} < 0 ? -M_PI : M_PI) / 2 - atan({1} / {0})",
}
_REMAINDER = "fmod(intval({0}), intval({1}))"
_CONSTANTS = {"M_PI": "pi", "M_E": "exp(1)"}


class _NoEqual(Exception):
    pass


def translate_php(formula: str, names: Mapping[str, str]) -> str:
    """`names` has the lesson's name for each wildcard. Raises CannotCarry."""
    try:
        if "^" in re.sub(r"\{[^{}]+\}", "", formula):
            raise _NoEqual("has ^, which in Moodle is no power. Write pow(x, 2) if one is meant")
        if len(formula) > MAX_LENGTH:
            raise _NoEqual(f"is over the limit of {MAX_LENGTH:,} characters")
        return _translate(formula, {old: _Written(new) for old, new in names.items()}).text
    except UnexpectedInput:
        reason = "isn't arithmetic that can be read"
    except _NoEqual as error:
        reason = str(error)
    raise CannotCarry(f"its formula “{shorten(formula)}” {reason}.")


def _translate(formula: str, values: Mapping[str, _Written]) -> _Written:
    return _write(_PARSER.parse(formula), values, MAX_DEPTH)


def _write(tree: Branch, values: Mapping[str, _Written], room: int) -> _Written:
    if not room:
        raise _NoEqual(f"goes over {MAX_DEPTH} operations deep")
    word = next((str(child) for child in tree.children if isinstance(child, Token)), "")
    inner = [
        _write(child, values, room - 1) for child in tree.children if not isinstance(child, Token)
    ]
    if sum(len(item.text) for item in inner) > MAX_LENGTH:
        raise _NoEqual(f"would be over the limit of {MAX_LENGTH:,} characters")
    match tree.data:
        case "number":
            if re.fullmatch(r"0+[1-9]\d+", word):
                raise _NoEqual(f"has {word}, which Moodle reads in base 8. Remove the first 0")
            return _Written(word)
        case "wildcard" if word[1:-1] in values:
            return values[word[1:-1]]
        case "wildcard":
            raise _NoEqual(f"uses {shorten(word)}, which has no data set")
        case "constant" if word in _CONSTANTS:
            return _Written(_CONSTANTS[word])
        case "constant":
            raise _NoEqual(f"has the word {shorten(word)} outside braces")
        case "call":
            return _call(word.lower(), inner)
    return _operate(str(tree.data), word, inner)


def _operate(rule: str, sign: str, operands: list[_Written]) -> _Written:
    first, last = operands[0], operands[-1]
    match rule, sign:
        case "prefix", "+":
            return first
        case "prefix", _:
            return _Written(f"-{first.at_least(_Binding.POWER)}", _Binding.SIGNED)
        case "deny", _:
            return _Written(f"not ({first.as_condition()})", _Binding.CONDITION)
        case "choice", _:
            return _Written(f"if({first.as_condition()}, {operands[1].text}, {last.text})")
        case "logic", _:
            joiner = " and " if sign == "&&" else " or "
            text = joiner.join(f"({item.as_condition()})" for item in operands)
            return _Written(text, _Binding.CONDITION)
        case "compare", _:
            left, right = (item.at_least(_Binding.SUM) for item in operands)
            return _Written(f"{left} {sign.replace('<>', '!=')} {right}", _Binding.CONDITION)
        case _, "%":
            return _apply(_REMAINDER, operands)
        case _, "**":
            text = "^".join(item.at_least(_Binding.ATOM) for item in operands)
            return _Written(text, _Binding.POWER)
    binding = _Binding.SUM if sign in "+-" else _Binding.PRODUCT
    text = f"{first.at_least(binding)} {sign} {last.at_least(_Binding(binding + 1))}"
    return _Written(text, binding)


def _call(name: str, arguments: list[_Written]) -> _Written:
    count, listed = len(arguments), ", ".join(item.text for item in arguments)
    if (name, count) in _SAME_FUNCTIONS or (name in ("min", "max") and count > 1):
        return _Written(f"{name}({listed})")
    if name in _RENAMED_FUNCTIONS and count == 1:
        return _Written(f"{_RENAMED_FUNCTIONS[name]}({listed})")
    if (name, count) in _DEFINED_FUNCTIONS:
        return _apply(_DEFINED_FUNCTIONS[name, count], arguments)
    raise _NoEqual(f"calls {shorten(name)}() in a way that has no equal here")


def _apply(definition: str, arguments: list[_Written]) -> _Written:
    return _translate(definition, {str(at): item for at, item in enumerate(arguments)})
