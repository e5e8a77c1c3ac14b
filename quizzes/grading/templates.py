"""An author's HTML with {{name}} in it. It is rendered once, and filled in for each variant.

A formula that uses a name is stored as its TeX, because a value changes what stands around it.
"""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import lru_cache
from html import escape, unescape

from courses.markup.html import sanitise
from courses.markup.maths import Typesetter, typeset
from courses.markup.tex.tokens import Reader, TexError, join, tokenise
from quizzes.grading.steps.filling import PLACEHOLDER, fill_plain, fill_tex, list_placeholders
from quizzes.grading.steps.plan import Draw

_PIECE = re.compile(
    r'<math class="template"(?P<display> display="block")?>'
    r"<annotation>(?P<tex>[^<]*)</annotation></math>"
    r"|(?P<code><(?P<element>code|math)\b(?:(?!</(?P=element)>).)*)"
    r'|(?P<tag><(?:[^>"]|"[^"]*")*>)'
    r"|[^<]+",
    re.DOTALL,
)
_TEXT = re.compile(r'(?P<tag><(?:[^>"]|"[^"]*")*>)|[^<]+')
_DESCRIPTION = re.compile(r'(?<= alt=")[^"]*|(?<= title=")[^"]*')
_INVISIBLE = (r"\phantom", r"\hphantom", r"\vphantom")
# Characters of Unicode's private area stand in for the names while macros are expanded.
_FIRST_STAND_IN = 0x100000
_STAND_IN = re.compile("[\U00100000-\U0010fffd]")


def uses_names(text: str, names: Collection[str]) -> bool:
    return any(name in names for name in list_placeholders(text))


def prepare_formula(tex: str, names: Collection[str], typesetter: Typesetter) -> str:
    """Return TeX that needs no macro of its lesson's, and hides no value. Raises TexError."""
    placeholders: list[str] = []

    def take(found: re.Match[str]) -> str:
        if found[1] not in names:
            return found[0]
        placeholders.append(found[0])
        return chr(_FIRST_STAND_IN + len(placeholders) - 1)

    def put_back(found: re.Match[str]) -> str:
        at = ord(found[0]) - _FIRST_STAND_IN
        return placeholders[at] if at < len(placeholders) else found[0]

    # Reading it as tokens drops its comments, which a client would get in the annotation.
    reader = Reader(typesetter.expand_own_macros(tokenise(PLACEHOLDER.sub(take, tex))))
    shown = []
    for token in reader:
        shown.append(token)
        if token in _INVISIBLE:
            shown += ["{", _STAND_IN.sub("00", join(reader.argument())), "}"]
    # A macro's own braces may have doubled those around a letter.
    apart = PLACEHOLDER.sub(lambda found: f"{{ {found[0][1:]}", join(shown))
    return _STAND_IN.sub(put_back, apart)


def write_formula_template(tex: str, *, display: bool) -> str:
    block = ' display="block"' if display else ""
    return f'<math class="template"{block}><annotation>{escape(tex)}</annotation></math>'


def fill_html(template: str, draw: Draw, *, typesets: bool = True) -> str:
    """Without `typesets`, formulas stay as TeX, which is enough to compare two texts."""

    def fill(piece: re.Match[str]) -> str:
        if piece["tex"] is not None:
            tex, display = fill_tex(unescape(piece["tex"]), draw), bool(piece["display"])
            if typesets:
                return _typeset(tex, display)
            return write_formula_template(tex, display=display)
        if "{{" not in piece[0]:
            return piece[0]
        if piece["code"] or piece["tag"]:
            return _TEXT.sub(lambda inner: _fill_as_text(inner, draw), piece[0])
        # Odd pieces are matrices, which read best as formulas.
        pieces = _split_at_matrices(unescape(piece[0]), draw) if typesets else [unescape(piece[0])]
        return "".join(
            _typeset(fill_tex(text, draw), False) if at % 2 else _fill_text(text, draw)
            for at, text in enumerate(pieces)
        )

    return _PIECE.sub(fill, template) if draw.plan.names else template


def find_same_texts(templates: Sequence[str], draw: Draw) -> tuple[int, int] | None:
    """Return the places of two texts that read the same once a value is filled in."""
    if not any("{{" in template for template in templates):
        return None
    seen: dict[str, int] = {}
    for at, template in enumerate(templates):
        earlier = seen.setdefault("".join(fill_html(template, draw, typesets=False).split()), at)
        if earlier != at and "{{" in templates[earlier] + template:
            return earlier, at
    return None


def _fill_as_text(piece: re.Match[str], draw: Draw) -> str:
    if piece["tag"]:
        return _DESCRIPTION.sub(lambda text: escape(fill_plain(unescape(text[0]), draw)), piece[0])
    return _fill_text(unescape(piece[0]), draw)


def _fill_text(text: str, draw: Draw) -> str:
    return escape(fill_plain(text, draw), quote=False)


def _split_at_matrices(text: str, draw: Draw) -> list[str]:
    pieces, done = [], 0
    for found in PLACEHOLDER.finditer(text):
        if found[1] in draw.plan.sources and not found[2]:
            value = draw.value(found[1])
            if isinstance(value, tuple) and isinstance(value[0], tuple):
                pieces += [text[done : found.start()], found[0]]
                done = found.end()
    return [*pieces, text[done:]]


@lru_cache(maxsize=1000)
def _typeset(tex: str, display: bool) -> str:
    """check_course names a formula that breaks on some draw. A learner still gets its TeX."""
    with suppress(TexError):
        return sanitise(typeset(tex, display=display))
    return f"<code>{escape(tex)}</code>"
