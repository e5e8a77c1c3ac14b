"""Checks the gaps in a question's prompt against its parts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from authoring.parsing.faults import FaultLog
from authoring.parsing.tree import Div, Node
from quizzes.grading.gaps import GAP, list_gaps


def check_gaps(names: Sequence[str], prompt: Sequence[Node], html: str, log: FaultLog) -> None:
    """`names` are the parts that may have a gap, and `html` is the prompt as it was rendered."""
    if not names:
        return
    rendered = Counter(list_gaps(html))
    for name, line in dict(_list_written(prompt)).items():
        gap = f"[[{name}]]"
        if name not in names:
            if rendered[name]:
                close = get_close_matches(name, names, n=1)
                advice = f"Did you mean [[{close[0]}]]?" if close else "Add the part to `ask`."
                log.warn(line, f"{gap} names no part, so it is shown as typed. {advice}")
        elif rendered[name] > 1:
            log.error(line, f"{gap} is in the prompt twice, but a part has one box. Remove one.")
        elif not rendered[name]:
            log.error(
                line,
                f"no box can stand where {gap} is. End a formula before it, as in $t =$ {gap}, "
                "and put a space between it and a ^ before it or a bracket after it.",
            )


def _list_written(nodes: Sequence[Node]) -> Iterator[tuple[str, int]]:
    for node in nodes:
        if isinstance(node, Div):
            yield from _list_written(node.children)
            continue
        for token in node.tokens:
            first_line = token.map[0] + 1 if token.map else node.line
            for found in GAP.finditer(token.content):
                yield found[1], first_line + token.content.count("\n", 0, found.start())
