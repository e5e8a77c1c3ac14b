"""The words of \\text{…} and its relatives, which may hold formulas of their own."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from courses.markup.tex.converter import can_convert
from courses.markup.tex.tokens import TEXT_COMMANDS, Reader, Tokens, join

# The converter refuses ^ and turns every " into ”, so both are swapped out while it runs.
RESTORE_CHARACTERS = str.maketrans("\ufdd1\ufdd2", '^"')
_CHARACTERS = {"^": "\ufdd1", '"': "\ufdd2", "\\\\": " ", **{sign: f"\\{sign}" for sign in "_&#%"}}
_FONT_SWITCHES = {
    **{f"\\{font}": rf"\text{font}" for font in ("rm", "bf", "it", "sf", "tt", "sc")},
    r"\em": r"\emph",
    r"\bfseries": r"\textbf",
    r"\itshape": r"\textit",
}
_FORMULA_ENDS = {"$": "$", r"\(": r"\)"}

# Rewrites the tokens of a formula for the converter.
Rewrite = Callable[[Tokens], str]


def rewrite_words(tokens: Tokens, fonts: tuple[str, ...], rewrite: Rewrite) -> str:
    """Return a run of \\text commands and formulas. `fonts` lists the commands in force."""
    pieces = []
    for is_words, run in groupby(_read(tokens, fonts, rewrite), key=lambda piece: piece[0]):
        tex = join(piece for _, piece in run)
        pieces.append(_set_in(fonts, tex) if is_words else tex)
    return "{" + "".join(pieces) + "}"


def rewrite_verbatim(text: str, font: str) -> str:
    special = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", " ": "~"}
    special |= {sign: f"\\{sign}" for sign in "${}"} | _CHARACTERS
    return _set_in((font,), "".join(special.get(char, char) for char in text))


def _set_in(fonts: tuple[str, ...], words: str) -> str:
    # The converter would drop the space of "5\% off".
    words = re.sub(r"(\\[%&#_${}]) ", r"\1~", words)
    return "".join(f"{font}{{" for font in fonts) + words + "}" * len(fonts)


def _read(tokens: Tokens, fonts: tuple[str, ...], rewrite: Rewrite) -> Iterator[tuple[bool, str]]:
    """Yield each piece of TeX, and whether it is words that still need their \\text."""
    reader = Reader(tokens)
    for token in reader:
        if token in _FORMULA_ENDS:
            yield False, rf"{{\textstyle {rewrite(reader.until(_FORMULA_ENDS[token]))}}}"
        elif token in TEXT_COMMANDS:
            yield False, rewrite_words(reader.argument(), (*fonts, TEXT_COMMANDS[token]), rewrite)
        elif token in _FONT_SWITCHES:
            reader.peek()
            yield False, rewrite_words(reader.rest(), (*fonts, _FONT_SWITCHES[token]), rewrite)
        elif token in (r"\color", r"\textcolor", r"\underline"):
            colour = [] if token == r"\underline" else ["{", *reader.argument(), "}"]
            words = reader.rest() if token == r"\color" else reader.argument()
            yield False, f"{{{rewrite([token, *colour, '{', fonts[-1], '{', *words, '}', '}'])}}}"
        elif token == "{":
            group = reader.until("}")
            if all(len(item) == 1 and item not in "${" for item in group):
                yield True, "{" + "".join(_CHARACTERS.get(item, item) for item in group) + "}"
            else:
                yield False, rewrite_words(group, fonts, rewrite)
        elif token in _CHARACTERS or token[0] != "\\" or can_convert(rf"\text{{{token} a}}"):
            yield (
                True,
                _CHARACTERS.get(token, token.replace("#", r"\#") if token[0] == "#" else token),
            )
        else:
            # A command of maths, such as \alpha or \mathbf{x}, is typeset as maths.
            formula = [token]
            while reader.next_token == "{" and not can_convert(token):
                formula += ["{", *reader.argument(), "}"]
            yield False, f"{{{rewrite(formula)}}}"
