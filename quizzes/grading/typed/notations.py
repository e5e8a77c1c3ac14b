"""Rewrites as ordinary calls the notations that have no brackets to parse: |x| and 5C2."""

import re
from collections.abc import Collection

from quizzes.grading.typed.errors import Ambiguous
from quizzes.grading.typed.functions import FUNCTION_WORDS

_FUNCTION_AT_END = re.compile(
    rf"(?:{'|'.join(word for word in FUNCTION_WORDS if len(word) > 1)})(?:\^\(?\d\)?|_\d+)?$"
)
_OPERAND = r"\d+|[^\W\d_]|\([^(),]*\)|\{[^{},]*\}"
_COUNTING = re.compile(
    rf"(?P<small>(?:\{{\}} ?|(?<![\w)}}\]!])(?<![\w)}}\]!] ))[\^_])?"
    rf"(?(small)|(?<![\w.^_\\]))(?P<total>{_OPERAND})"
    rf" ?(?P<word>choose|nCr|nPr|[CP]|(?<=\d)[cp](?=\d))[_ ]?(?P<chosen>{_OPERAND})"
    r"(?![.,]?\d| ?\([^()]*,)"
)


def write_bars_as_calls(text: str) -> str:
    """Turn |x| into abs(x). A bar opens wherever it doesn't follow a value."""
    if text.count("|") < 2:
        return text
    written = ""
    # The bars and brackets that are open.
    opened: list[str] = []
    for at, character in enumerate(text):
        if character != "|":
            written += character
            if character in "([{":
                opened.append(character)
            elif character in ")]}" and opened:
                opened.pop()
        elif opened[-1:] == ["|"] and _ends_in_value(written):
            _refuse_unclear_bar(text, at)
            written += ")"
            opened.pop()
        else:
            written += " abs("
            opened.append("|")
    return text if "|" in opened else written


def write_counting_as_calls(text: str, names: Collection[str]) -> str:
    """Turn 5C2, ⁵C₂ and `n choose k` into binomial(…), and 5P2 into perm(…)."""

    def rewrite(match: re.Match[str]) -> str:
        total, word, chosen = match["total"], match["word"], match["chosen"]
        has_unknown = any(part.isalpha() and part not in names for part in (total, chosen))
        if has_unknown or any(word in name for name in names):
            return match[0]
        before, after = text[: match.start()], text[match.end() :]
        if word == "choose":
            before, after = before.rstrip(), after.lstrip()
        runs_back = before.endswith(("+", "-")) and len(before) > 1 and total[0].isalnum()
        runs_on = after.startswith(("+", "-")) and chosen[0].isalnum()
        function = "perm" if word in ("nPr", "P", "p") else "binomial"
        if names and (runs_back or runs_on):
            raise Ambiguous(f"It isn't clear how far {word} reaches. Write {function}(n, k).")
        return f" {function}({total}, {chosen})"

    return _COUNTING.sub(rewrite, text) if re.search("[CPcp]", text) else text


def _ends_in_value(text: str) -> bool:
    text = text.rstrip()
    return bool(re.match(r"[^-+*/^(\[{,]", text[-1:])) and not _FUNCTION_AT_END.search(text[-20:])


def _refuse_unclear_bar(text: str, at: int) -> None:
    """In |2|x|-1|, the second bar could as well open as close."""
    between, bar, rest = text[at + 1 :].partition("|")
    could_open = re.match(r" ?[\w(\\]", between) or re.match(r" ?[-+]", rest)
    if bar and could_open and _ends_in_value(between):
        raise Ambiguous(
            "It isn't clear which bars belong together. Write abs(…) for each pair.",
            stored_meaning=re.sub(r"\|([^|]+)\|", r" abs(\1)", text),
        )
