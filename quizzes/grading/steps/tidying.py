"""Puts values into a formula as a person would write it: x² - 3, never 1x² + 0x + -3.

Only what stands next to a value changes. Sums of bare numbers keep every term, as in 3 - (-2),
since there the arithmetic is the question.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from quizzes.grading.steps.showing import GREEK


@dataclass(frozen=True)
class Slot:
    """A value, written out."""

    text: str

    @property
    def is_number(self) -> bool:
        return not self.text.startswith(("[", r"\begin"))

    @property
    def is_negative(self) -> bool:
        return self.text.startswith("-")

    @property
    def is_compound(self) -> bool:
        return self.is_number and not re.fullmatch(r"-?[\d.]+", self.text)


@dataclass(frozen=True)
class _Group:
    """A group in brackets or braces, already written out with them."""

    text: str
    has_letter: bool = False
    only_slot: Slot | None = None


_Item = str | Slot | _Group


@dataclass
class _Term:
    # With the spaces around it.
    sign: str = ""
    items: list[_Item] = field(default_factory=list)


def _commands(names: str) -> set[str]:
    return {f"\\{name}" for name in names.split()}


_TOKEN = re.compile(
    r"\\(?:left|right|[bB]igg?[lr]?)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\?.)|\\(?:begin|end)\{[^{}]*\}"
    r"|(?:\\,|\s)\s{0,9}(?:d|\\mathrm\{d\})[a-z](?![a-zA-Z])"
    r"|\\[a-zA-Z]+|\\.|\d+(?:\.\d+)?|[^\W\d_²³]+|\*\*|\s+|.",
    re.DOTALL,
)
_OPENER = re.compile(r"(?:\\[bB]igg?l?\s*)?(?:[(\[]|\\\{)|\{|\\left(?![a-zA-Z]).*", re.DOTALL)
_CLOSER = re.compile(r"(?:\\[bB]igg?r?\s*)?(?:[)\]]|\\\})|\}|\\right(?![a-zA-Z]).*", re.DOTALL)
_SPACE = re.compile(r"\s+|\\[,;:! ]|~")
_ENDS_SUM = re.compile(r"[=<>≤≥≈≠,;:.&|$]|\\[\\()\[\]|]|\\(?:begin|end)\{.*|(?:\\,|\s)\s*[d\\].+")
_RELATIONS = _commands(
    "le leq ge geq lt gt ne neq approx sim equiv propto in to mapsto mid implies iff quad qquad "
    "rightarrow Rightarrow leftarrow gets displaystyle lvert rvert"
)
_BIG_OPERATORS = _commands("int iint oint sum prod lim")
_WORDS = _commands("text textrm textbf textit mbox")
_TIMES = {"*", "×", "·", "/"} | _commands("cdot times div")
_PLUS_OR_MINUS = {"±"} | _commands("pm mp")
_POWERS = {"^", "**", "²", "³", "!"}
_FUNCTIONS = _commands("sin cos tan sec csc cot sinh cosh tanh exp ln log arcsin arccos arctan")
_SYMBOLS = _commands(" ".join(GREEK) + " varepsilon varphi ell")
_STYLES = _commands("sqrt mathbf boldsymbol vec hat bar")
_TWO_ARGUMENTS = _commands("frac dfrac tfrac binom")
_TAKE_NO_ARGUMENT = _RELATIONS | _BIG_OPERATORS | _TIMES | _PLUS_OR_MINUS | _FUNCTIONS | _SYMBOLS
_MINUS = ("-", "−")
# After a number that stands alone these are units, so 1m keeps its 1.
_UNIT = re.compile(r"[kcmµ]?[mgsLlJNWV]|h|hr|min|K|Hz|st|th|nd|rd|[a-z]{4,}")
_UNIT_IN_PROSE = re.compile(r"[a-df-su-vA-Z]")
_SEPARATORS = _RELATIONS | _BIG_OPERATORS | _WORDS


def tidy(pieces: Iterable[str | Slot], *, is_tex: bool) -> str:
    writer = _Writer(is_tex)
    # The items so far inside each open bracket, after the bracket itself.
    levels: list[list[_Item]] = [[""]]
    for piece in pieces:
        for token in [piece] if isinstance(piece, Slot) else _TOKEN.findall(piece):
            if isinstance(token, Slot):
                is_argument = is_tex and _awaits_argument(levels[-1])
                levels[-1].append(
                    _Group(f"{{{token.text}}}", False, token) if is_argument else token
                )
            elif _OPENER.fullmatch(token):
                levels.append([token])
            elif _CLOSER.fullmatch(token) and len(levels) > 1:
                group = writer.close(levels.pop(), token, levels[-1])
                levels[-1].append(group)
            else:
                levels[-1].append(token)
    return _join(_text(level[0]) + writer.write(level[1:]) for level in levels)


@dataclass(frozen=True)
class _Writer:
    is_tex: bool

    def close(self, level: list[_Item], closer: str, outside: list[_Item]) -> _Item:
        opener, items = _text(level[0]), level[1:]
        if outside[-1] in _WORDS:
            inside = (_as_words(item) for item in items)
            return _Group(opener + "".join(inside) + closer)
        solid = _strip(items)
        slot = solid[0] if len(solid) == 1 and isinstance(solid[0], Slot) else None
        if slot and self.is_tex and opener == "{" and not _awaits_argument(outside):
            return slot
        if slot and self.is_tex and opener != "{" and slot.text.startswith("["):
            # The author has given the list brackets of their own.
            return _Group(opener + slot.text[1:-1] + closer)
        has_letter = any(map(_is_letter, items)) and outside[-1] != r"\mathrm"
        return _Group(_join([opener, self.write(items), closer]), has_letter, slot)

    def write(self, items: Sequence[_Item]) -> str:
        return _join(
            self._write_sum(run) if any(isinstance(item, Slot) for item in run) else _write_all(run)
            for run in _split_sums(_drop_first_powers(items))
        )

    def _write_sum(self, items: list[_Item]) -> str:
        solid = _strip(items)
        start = next(at for at, item in enumerate(items) if item is solid[0])
        terms = _split_terms(solid)
        if any(map(_is_letter, solid)) and not (len(terms) == 1 and self._has_unit(solid)):
            written = self._write_polynomial(terms)
        else:
            written = _join(term.sign + self._write_term(term, False) for term in terms)
        return _join([_write_all(items[:start]), written, _write_all(items[start + len(solid) :])])

    def _has_unit(self, term: Sequence[_Item]) -> bool:
        at = next(at for at, item in enumerate(term) if _is_letter(item))
        is_set_apart = at > 0 and _is_space(term[at - 1]) and not _text(term[at - 1]).isspace()
        return is_set_apart or _matches(_UNIT if self.is_tex else _UNIT_IN_PROSE, term[at])

    def _write_polynomial(self, terms: list[_Term]) -> str:
        written: list[str] = []
        for term in terms:
            sign, items = term.sign, term.items
            lead = items[0] if items else None
            if isinstance(lead, Slot) and lead.is_number and _stands_first(items):
                if lead.text == "0":
                    continue
                if lead.is_negative:
                    sign, items = _flip(sign), [Slot(lead.text[1:]), *items[1:]]
            if not written and (term is not terms[0] or sign != term.sign):
                sign = sign.strip().replace("+", "")
            written.append(sign + self._write_term(_Term(sign, items), True))
        return _join(written) or "0"

    def _write_term(self, term: _Term, is_algebra: bool) -> str:
        written = []
        before: _Item = term.sign.strip()
        for at, item in enumerate(term.items):
            if isinstance(item, Slot) and item.is_number:
                written.append(self._write_number(item, before, term.items[at + 1 :], is_algebra))
            elif not (written == [""] and _is_space(item)):
                written.append(_text(item))
            before = before if _is_space(item) else item
        return _join(written)

    def _write_number(self, slot: Slot, before: _Item, rest: list[_Item], is_algebra: bool) -> str:
        after = _strip(rest[:8])
        following = after[0] if after else ""
        is_raised = following in _POWERS and "circ" not in _write_all(after[:2])
        is_coefficient = is_algebra and _starts_with_symbol(after)
        if is_coefficient and slot.text == "1" and before not in ("/", r"\div", "^", "**"):
            return ""
        if slot.is_negative:
            is_factor = following in _TIMES - {"/"} or isinstance(following, Slot)
            needs_brackets = is_raised or is_factor or bool(before)
        else:
            is_run_on = before in ("/", r"\div", "^", "**") or (is_coefficient and not self.is_tex)
            needs_brackets = slot.is_compound and (is_raised or is_run_on)
        if needs_brackets:
            return f"({slot.text})"
        follows_number = isinstance(before, Slot) or _text(before)[:1].isdecimal()
        return rf" \cdot {slot.text}" if self.is_tex and follows_number else slot.text


def _split_sums(items: Sequence[_Item]) -> Iterator[list[_Item]]:
    """Yield the runs between relations, commas and words, and what stands between them."""
    run: list[_Item] = []
    # How many items still belong to the last separator: its words, or its limits.
    attached, takes_limits = 0, False
    for item in items:
        if takes_limits and not attached and item in ("^", "_", r"\limits"):
            attached = 1 if item == r"\limits" else 2
        if attached:
            attached -= not _is_space(item)
            yield [item]
        elif item in _SEPARATORS or _matches(_ENDS_SUM, item):
            yield from (run, [item])
            run, attached, takes_limits = [], int(item in _WORDS), item in _BIG_OPERATORS
        else:
            run.append(item)
            takes_limits = False
    yield run


def _split_terms(items: Sequence[_Item]) -> list[_Term]:
    terms = [_Term()]
    for item in items:
        term = terms[-1]
        solid = _strip(term.items[-4:])
        is_unary = bool(solid) and solid[-1] in _TIMES | {"^", "_", "**"}
        if item in ("+", *_MINUS) and not is_unary:
            gap = ""
            while term.items and _is_space(term.items[-1]):
                gap = _text(term.items.pop()) + gap
            terms.append(_Term(gap + _text(item)))
        elif _is_space(item) and not term.items:
            term.sign += _text(item)
        else:
            term.items.append(item)
    return terms if terms[0].items else terms[1:]


def _drop_first_powers(items: Sequence[_Item]) -> list[_Item]:
    """Write x for x^1. In the limits of a sum or an integral, the 1 stays."""
    kept: list[_Item] = []
    for item in items:
        slot = item.only_slot if isinstance(item, _Group) else item
        is_power = len(kept) > 1 and kept[-1] == "^" and slot == Slot("1")
        if is_power and _is_letter(kept[-2]) and kept[-3:-2] != ["_"]:
            kept.pop()
        else:
            kept.append(item)
    return kept


def _awaits_argument(items: Sequence[_Item]) -> bool:
    r"""In x^{{n}} and \frac{{a}}{{b}}, TeX needs one pair of the braces for itself."""
    *_, earlier, last = ["", "", *(item for item in items[-6:] if not _is_space(item))]
    if last in ("^", "_", *_TWO_ARGUMENTS, *_STYLES) or earlier in _TWO_ARGUMENTS:
        return True
    if earlier == r"\sqrt" and _text(last).startswith("["):
        return True
    is_command = isinstance(last, str) and re.fullmatch(r"\\[a-zA-Z]+", last)
    return bool(is_command) and last is items[-1] and last not in _TAKE_NO_ARGUMENT


def _stands_first(items: Sequence[_Item]) -> bool:
    """Say whether a term's first number is all of it, or its coefficient."""
    return len(items) == 1 or _starts_with_symbol(_strip(items[1:9]))


def _starts_with_symbol(items: Sequence[_Item]) -> bool:
    if not items:
        return False
    first, second = items[0], items[1] if len(items) > 1 else ""
    if isinstance(first, _Group):
        return first.has_letter
    # The x of 1x3 is a times sign.
    is_times = first == "x" and (isinstance(second, Slot) or _text(second)[:1].isdecimal())
    return (_is_letter(first) or first in _FUNCTIONS | _STYLES) and not is_times


def _is_letter(item: _Item) -> bool:
    if isinstance(item, str):
        return item.isalpha() or item in _SYMBOLS
    return isinstance(item, _Group) and item.has_letter


def _flip(sign: str) -> str:
    return sign.translate(str.maketrans("+-−", "-++")) or "-"


def _as_words(item: _Item) -> str:
    needs_maths = isinstance(item, Slot) and "\\" in item.text
    return f"${_text(item)}$" if needs_maths else _text(item)


def _strip(items: Sequence[_Item]) -> list[_Item]:
    solid = [at for at, item in enumerate(items) if not _is_space(item)]
    return list(items[solid[0] : solid[-1] + 1]) if solid else []


def _is_space(item: _Item) -> bool:
    return _matches(_SPACE, item)


def _matches(pattern: re.Pattern[str], item: _Item) -> bool:
    return isinstance(item, str) and bool(pattern.fullmatch(item))


def _text(item: _Item) -> str:
    return item if isinstance(item, str) else item.text


def _write_all(items: Iterable[_Item]) -> str:
    return _join(map(_text, items))


def _join(texts: Iterable[str]) -> str:
    r"""Keep \sin apart from x when the 1 between them has gone."""
    joined = [""]
    for text in filter(None, texts):
        runs_on = text[0].isascii() and text[0].isalpha() and re.search(r"\\[a-zA-Z]+$", joined[-1])
        joined.append(f" {text}" if runs_on else text)
    return "".join(joined)
