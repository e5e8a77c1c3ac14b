"""Equation numbers. The converter sees one formula at a time, so it would call every one (1)."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from courses.markup.tex.environments import NUMBERED, ROW_END
from courses.markup.tex.tokens import Reader, TexError, Tokens, is_blank, join, split, tokenise

REFERENCE = re.compile(r"\\(eq)?ref ?\{([^{}]*)\}")


@dataclass
class NumberedDisplay:
    tex: str = ""
    # What each numbered row shows, from the top.
    tags: list[str] = field(default_factory=list)
    # Each \label with its row's tag.
    labels: list[tuple[str, str]] = field(default_factory=list)


def number_display(tex: str, numbers: Iterator[int], *, has_id: bool) -> NumberedDisplay:
    """Give a \\tag to each row that LaTeX numbers, and to whatever has a label.

    A display that has a Quarto id and no labels of its own gets one number, as in Quarto.
    """
    display, tokens = NumberedDisplay(), tokenise(tex)
    as_one = has_id and not {r"\label", r"\tag"} & set(tokens)
    reader, written, has_rows = Reader(tokens), list[str](), False
    for token in reader:
        name = reader.word() if token == r"\begin" else ""
        if name.rstrip("*") not in NUMBERED:
            written += [token, "{", *name, "}"] if name else [token]
            continue
        has_rows, body = True, reader.environment(name)
        rows = [body] if name.startswith(("equation", "multline")) else split(body, [ROW_END])
        if len(rows) > 1 and is_blank(rows[-1]):
            rows.pop()
        for at, row in enumerate(rows, start=1):
            is_due = not name.endswith("*") and not {r"\notag", r"\nonumber"} & set(row)
            _number_row(row, at == len(rows) if as_one else is_due, numbers, display)
        starred = name.rstrip("*") + "*"
        written.append(rf"\begin{{{starred}}}{ROW_END.join(map(join, rows))}\end{{{starred}}}")
    if not has_rows:
        _number_row(written, as_one or has_id, numbers, display)
    display.tex = join(written) if has_rows or display.tags else tex
    return display


def _number_row(
    row: Tokens, is_due: bool, numbers: Iterator[int], display: NumberedDisplay
) -> None:
    reader, labels, tag = Reader(row), [], None
    for token in reader:
        if token == r"\label":
            labels.append(reader.word())
        elif token == r"\tag":
            reader.take_if("*")
            tag = join(reader.argument())
    if tag is None and (is_due or labels):
        tag = str(next(numbers))
        row += tokenise(rf" \tag{{{tag}}}")
    if tag is not None:
        display.tags.append(tag)
        display.labels += [(label, tag) for label in labels]


def resolve_references(tex: str, tags: Mapping[str, str]) -> str:
    def write(found: re.Match[str]) -> str:
        if (tag := tags.get(found[2].strip())) is None:
            raise TexError(f"no numbered equation has the label {found[2]}.")
        return rf"\text{{({tag})}}" if found[1] else rf"\text{{{tag}}}"

    return REFERENCE.sub(write, tex)
