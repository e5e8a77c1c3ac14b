"""Gaps: the places in a prompt, written [[name]], where a part is answered."""

import re
from collections.abc import Collection

PART_NAME = re.compile(r"[^\W_][\w-]{0,39}")
GAP = re.compile(rf"\[\[({PART_NAME.pattern})\]\]")

# A control can't stand inside a formula, a drawing or a tag, so those are matched and passed over.
_IN_HTML = re.compile(
    rf'{GAP.pattern}|<(?P<element>math|svg)\b.*?</(?P=element)>|<(?:[^>"]|"[^"]*")*>', re.DOTALL
)


def list_gaps(html: str) -> list[str]:
    """Return the name in each gap, whether or not a part has that name."""
    return [found[1] for found in _IN_HTML.finditer(html) if found[1]]


def open_gaps(html: str, names: Collection[str]) -> str:
    """Turn these parts' gaps into elements, which read as blanks where no control replaces them."""

    def replace(found: re.Match[str]) -> str:
        if found[1] not in names:
            return found[0]
        return f'<span class="gap" data-part="{found[1]}">_____</span>'

    return _IN_HTML.sub(replace, html) if names and "[[" in html else html
