"""Cuts a typed list or matrix of numbers apart."""

import re
from collections.abc import Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate

from quizzes.grading.typed.errors import Ambiguous, NotRead, Unreadable
from quizzes.grading.typed.numbers import read_number
from quizzes.grading.typed.spelling import MAX_LENGTH

_MARKS = str.maketrans({"；": ";", "؛": ";", "，": ",", "、": ",", "،": ",", "\r": None})
# Surest first: a space may sit inside a mixed number, and a bare comma may be a decimal mark.
_SURE = [re.compile(pattern) for pattern in (r";\s*|\n\s*", r"\t\s*", r",\s|,(?=[-+−]|\d*\.)")]
_DOUBTFUL = [re.compile(pattern) for pattern in (r"\s+", ",")]
_LABEL = re.compile(r"^[^\W\d]+\s*[=:](?=[^=]*$)")
_AND = re.compile(r"[,;]?\sand\s")
_MATHS = re.compile(r"\$\$?([^$]*)\$\$?|\\[(\[](.*)\\[)\]]|`+([^`]*)`+", re.DOTALL)
_SIZING = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)(?![a-zA-Z])|\\!")
_TEX_SPACE = re.compile(r"\\[,;: ]|\\q?quad")
_TEX_ROW_END = re.compile(r"\\\\(?:\[[\d.]+[a-z]{2}\])?")
# It stands in for TeX's two backslashes, the second of which could be taken for a command's start.
_ROW_END = "\N{SYMBOL FOR NEWLINE}"
_TEX_BRACKETS = {r"\{": "{", r"\}": "}", r"\langle": "⟨", r"\rangle": "⟩"}
_ENVIRONMENT = re.compile(
    r"\\begin\{(?:[pbB]?matrix|smallmatrix|array\}\s*\{[lcr| ]*)\}(.*)\\end\{\w+\}", re.DOTALL
)
_CALL = r"(?:\w+\.)?(?:[aA]rray|tensor|[mM]atrix)\("
_WRAPPINGS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        rf"{_CALL}\s*(\[.*\])(?:,\s*\w+=(?:[^,\]()]|\([\d, ]*\))*)*\)",
        r"c?[(\[{](.*)[)\]}]",
        r"[<⟨](.*)[>⟩]",
    )
]
_OPENING = re.compile(rf"(?<![\w.]){_CALL}|\\begin|\[|\((?=\s*(?:\(|\\begin)|[^()]*(?:, |;))")
_NAME_OF_WHOLE = re.compile(r"(?!\d)[^=≈:;,\[]{1,40}[=≈:]\s*")
_TRANSPOSED = re.compile(r"(?<=[)\]}])(?: ?\^ ?\{?(?:[Tt⊤]|\\top|\\mathsf\{T\})\}?|[ᵀ'′]|\.T)$")
_SCALED = re.compile(r"(?<=[)\]}]) ?([*/]) ?((?:sqrt|√)?\(?[\d.]+\)?)$")
_PLUS_OR_MINUS = re.compile(r"(?<=[\d)}]) ?[-+−]")
_SIGNED_RUN = re.compile(r"[-−]?[\d./]+(?: +[-−][\d./]+)+")
# R numbers each line that it prints.
_R_INDEX = re.compile(r"^ *\[\d+\] +(?=[-\d])", re.MULTILINE)
_ROW_IN_BRACKETS = re.compile(r"[(\[{].*[)\]}]", re.DOTALL)
_LINE_END, _SEMICOLON = re.compile(r"\n\s*"), re.compile(";")
_BETWEEN_ROWS = re.compile(r"[,;\s]+|(?<=\])(?=\[)")
_ITEM_LABEL = re.compile(r"\s*([^=:≈\s]+)\s*[=:≈]")
_INTERCEPT = re.compile(r"intercept|bias|const(?:ant)?|\D+[0₀]\}?", re.IGNORECASE)
_WEIGHT = re.compile(r"slope|[wm][_\d₁-₉]*", re.IGNORECASE)


@dataclass(frozen=True)
class _Whole:
    """A list or matrix without what stands around it: its name, a factor, a transpose."""

    body: str
    factor: str = ""
    # What follows it, such as /(5).
    scaling: str = ""
    transposed: bool = False

    def complete(self, item: str) -> str:
        """Return an item with the whole's factor worked in."""
        if _SIGNED_RUN.fullmatch(item := item.strip()):
            raise Ambiguous(
                f"{item[:40]} could be several values, or a difference. Check how many are asked "
                "for, and put a space on each side of a minus sign that subtracts."
            )
        if self.factor:
            item = f"({self.factor})*({item})"
        return f"({item}){self.scaling}" if self.scaling else item


def split_list(text: str, length: int) -> list[str]:
    """Return the items. Knowing how many there are settles what separates them."""
    whole = _find_whole(text, length)
    if (rows := _split_tex(whole.body)) is None:
        items = _split_items(whole.body, length) if length > 1 else [whole.body]
    elif len(rows) > 1 and any(len(row) > 1 for row in rows):
        raise Unreadable(f"That is a matrix. Give {length} values, in one row or one column.")
    elif len(items := [item for row in rows for item in row]) != length:
        raise Unreadable(f"That has {_count(len(items), 'value')}. Give {length} values.")
    return [whole.complete(item) for item in items]


def split_matrix(text: str, height: int, width: int) -> list[list[str]]:
    """Return the rows. A single row or column may also be typed as a list."""
    whole = _find_whole(text, height * width)
    shape = (width, height) if whole.transposed else (height, width)
    rows = _split_tex(whole.body) or _split_rows(whole.body, *shape)
    if whole.transposed and len(set(map(len, rows))) == 1:
        rows = [list(column) for column in zip(*rows, strict=True)]
    check_rows(rows, height, width)
    return [[whole.complete(item) for item in row] for row in rows]


def check_rows(rows: Sequence[Sized], height: int, width: int) -> None:
    wanted = f"Give {_count(height, 'row')} of {_count(width, 'value')}."
    if len(rows) != height:
        raise Unreadable(f"That has {_count(len(rows), 'row')}. {wanted}")
    for number, row in enumerate(rows, start=1):
        if len(row) != width:
            raise Unreadable(f"Row {number} has {_count(len(row), 'value')}. {wanted}")


def put_intercept_first(items: list[str]) -> list[str]:
    """Order the items by their labels, as in `w = 1.4; b = 0.5`. In y = a + bx, b is the slope."""
    labels = [match[1] if (match := _ITEM_LABEL.match(item)) else "" for item in items]
    weights = sum(bool(_WEIGHT.fullmatch(label)) for label in labels)
    for at, label in enumerate(labels):
        the_only_other = weights == len(items) - 1 and not _WEIGHT.fullmatch(label)
        if the_only_other or _INTERCEPT.fullmatch(label):
            return [items[at], *items[:at], *items[at + 1 :]]
    return items


def _find_whole(text: str, entries: int) -> _Whole:
    if len(text) > MAX_LENGTH * entries:
        raise Unreadable(f"That is too long: the limit is {MAX_LENGTH} characters a value.")
    if not (text := text.strip()):
        raise Unreadable("This is empty. Type an answer.")
    text = text.translate(_MARKS)
    if _R_INDEX.match(text) and text.startswith("[1]"):
        text = _R_INDEX.sub("", text)
    if maths := _MATHS.fullmatch(text.removesuffix(".")):
        text = maths[maths.lastindex or 0].strip()
    text = _TEX_ROW_END.sub(_ROW_END, text)
    for command, sign in _TEX_BRACKETS.items():
        text = text.replace(command, sign)
    text = _SIZING.sub("", text)
    text = _TEX_SPACE.sub(" ", text).strip()
    if entries > 1:
        text = _LABEL.sub("", text).removesuffix(".").strip()
    name = _NAME_OF_WHOLE.match(text)
    body, transposed = _TRANSPOSED.subn("", text[name.end() :] if name else text)
    factor, body = _take_factor(body)
    scaling = ""
    if (after := _SCALED.search(body[-MAX_LENGTH:])) and _is_one_factor(after[2]):
        body, scaling = body.removesuffix(after[0]), f"{after[1]}({after[2]})"
    if _unwrap(body) == body and not _ENVIRONMENT.fullmatch(body):
        # What was cut off belonged to the first and last items, as in `w = 1; b = [2]/3`.
        return _Whole(text)
    return _Whole(body, factor, scaling, bool(transposed))


def _take_factor(text: str) -> tuple[str, str]:
    """Cut `1/5 [[1, 2], [3, 4]]` in two."""
    if (opening := _OPENING.search(text[:MAX_LENGTH])) and opening.start():
        before = text[: opening.start()].strip().removesuffix(r"\cdot").removesuffix(r"\times")
        before = "-1" if before in ("-", "−") else before.rstrip("*×· ")
        if _is_one_factor(before):
            return before, text[opening.start() :]
    return "", text


def _is_one_factor(text: str) -> bool:
    try:
        read_number(text)
    except NotRead:
        return False
    return len(_split_outside_brackets(text, _PLUS_OR_MINUS)) == 1


def _unwrap(text: str) -> str:
    """Take off one pair of brackets, with any call around them."""
    for wrapping in _WRAPPINGS:
        if (wrapped := wrapping.fullmatch(text)) and _is_balanced(wrapped[1]):
            text = wrapped[1].strip()
    return text


def _split_tex(text: str) -> list[list[str]] | None:
    if not (environment := _ENVIRONMENT.fullmatch(_unwrap(text))):
        return None
    rows = environment[1].strip().removesuffix(_ROW_END).split(_ROW_END)
    return [[item.strip() for item in row.split("&")] for row in rows]


def _split_rows(text: str, height: int, width: int) -> list[list[str]]:
    body = _unwrap(text).rstrip(",; \n")
    rows = _split_outside_brackets(body, _BETWEEN_ROWS)
    # Round brackets may as well hold single values: (1/2) (3/4); (1/4) (1/2).
    is_nested = all(map(_ROW_IN_BRACKETS.fullmatch, rows)) and (
        len(rows) == height or not body.startswith("(")
    )
    if not is_nested:
        if 1 in (height, width):
            with suppress(Unreadable):
                items = _split_items(text, height * width)
                return [items] if height == 1 else [[item] for item in items]
        rows = _split_outside_brackets(body, _LINE_END)
        if len(rows) != height and ";" in body:
            rows = _split_outside_brackets(body, _SEMICOLON)
        if len(rows) == 1 < height and (_OPENING.search(body[:MAX_LENGTH]) or "&" in body):
            raise Unreadable(
                "That can't be read as a matrix. Check its brackets, work out any operation, and "
                "write it like [[1, 2], [3, 4]]."
            )
        if len(rows) == 1 < height:
            raise Unreadable(
                f"That is one row. Give {height} rows of {_count(width, 'value')}, with a "
                "semicolon between each row and the next."
            )
    return [_guess_items(row, width) for row in rows]


def _split_items(text: str, length: int) -> list[str]:
    if len(items := _guess_items(text, length)) != length:
        raise Unreadable(
            f"That looks like {_count(len(items), 'value')}. Give {length} values, with a "
            "semicolon between each and the next."
        )
    return items


def _guess_items(text: str, length: int) -> list[str]:
    """Return `length` items if the text can be cut so, and else the likeliest other cut."""
    # A row vector has two pairs of brackets.
    inner = _unwrap(_unwrap(text.strip()))
    inner = _AND.sub("; " if ";" in inner else ", ", inner).strip().rstrip(",;")
    # A printed list breaks its lines wherever they are full.
    inner = re.sub(r",\s*\n", ", ", inner)
    if length == 1 and inner == text.strip() and not re.search(r"[;\t]|,\s", inner):
        return [inner]
    cuts = []
    for separator in (*_SURE, *_DOUBTFUL):
        items = _split_outside_brackets(inner, separator)
        # In 1,2,-3 the second comma has to be a separator, so the first is one too.
        if len(items) > 1 and separator is _SURE[-1] and not re.search(r",\s", inner):
            items = _split_outside_brackets(inner, _DOUBTFUL[-1])
        if len(items) == length > 1:
            return items
        cuts.append(items)
        # Beside clear separators a bare comma is a decimal mark, so stop here: a value is missing.
        if len(items) > 1 and separator in _SURE and re.search(r";|,\s", inner):
            break
    others = [items for items in cuts if len(items) > 1]
    return min(others, key=lambda items: abs(len(items) - length), default=[inner])


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def _split_outside_brackets(text: str, separator: re.Pattern[str]) -> list[str]:
    items, start, seen, depth = [], 0, 0, 0
    for match in separator.finditer(text):
        depth += sum(map(_depth_change, text[seen : match.start()]))
        seen = match.end()
        if depth <= 0:
            items.append(text[start : match.start()])
            start = seen
    return [*items, text[start:]]


def _is_balanced(text: str) -> bool:
    """Tell `(1, 2)`, which is wrapped in brackets, from `(1), (2)`."""
    return min(accumulate(map(_depth_change, text)), default=0) >= 0


def _depth_change(character: str) -> int:
    return (character in "([{") - (character in ")]}")
