"""Equation numbers. The converter sees one formula at a time, so it would call every one (1)."""

import re
from collections.abc import Mapping

from courses.markup.maths import NUMBERED_ENVIRONMENT, TexError

_LABEL = re.compile(r"\\label\{([^{}]*)\}")
_REFERENCE = re.compile(r"\\(eq)?ref\{([^{}]*)\}")
_TAG = re.compile(r"\\tag\*?\{([^{}]*)\}")


def list_labels(tex: str) -> list[str]:
    return _LABEL.findall(tex)


def read_tag(tex: str) -> str | None:
    """Return the number that the author gave the equation, if any."""
    found = _TAG.search(tex)
    return found[1] if found else None


def asks_for_number(tex: str) -> bool:
    environment = NUMBERED_ENVIRONMENT.search(tex)
    return bool(_LABEL.search(tex) or (environment and not environment["star"]))


def write_number(tex: str, number: int) -> str:
    """Give the whole display one number, on its last line."""
    environment = NUMBERED_ENVIRONMENT.search(tex)
    if environment is None:
        return rf"{tex} \tag{{{number}}}"
    name, written = environment["name"], environment["name"] + environment["star"]
    tex = tex.replace(environment[0], rf"\begin{{{name}*}}")
    return tex.replace(rf"\end{{{written}}}", rf"\tag{{{number}}}\end{{{name}*}}")


def resolve_references(tex: str, numbers: Mapping[str, str]) -> str:
    def write(found: re.Match[str]) -> str:
        if found[2] not in numbers:
            raise TexError(f"no numbered equation has the label {found[2]}.")
        return rf"\text{{({numbers[found[2]]})}}" if found[1] else rf"\text{{{numbers[found[2]]}}}"

    return _REFERENCE.sub(write, _LABEL.sub("", tex))
