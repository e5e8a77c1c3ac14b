"""Points the pictures and links of raw HTML at the course's files, and reports what is lost."""

import re
from html import escape, unescape
from urllib.parse import unquote

from authoring.parsing.faults import FaultLog
from authoring.parsing.files import LessonFiles
from authoring.parsing.html_syntax import strip_comments
from authoring.parsing.links import Linker
from courses.markup.html import ALLOWED_TAGS

_TAG = re.compile(r"<([A-Za-z][\w-]*)")
_ADDRESS = re.compile(
    r"""(?P<opening><(?:(?P<img>img)|a)(?=\s)(?:"[^"]*+"|'[^']*+'|[^<>"'])*?"""
    r"""\s(?(img)src|href)\s*=\s*)(?P<address>"[^"]*"|'[^']*'|[^\s<>"']+)""",
    re.IGNORECASE,
)


class RawHtml:
    def __init__(self, files: LessonFiles, linker: Linker, log: FaultLog) -> None:
        self._files = files
        self._linker = linker
        self._log = log

    def prepare(self, html: str, line: int) -> str:
        html = strip_comments(html)
        if html.lstrip().startswith("<!--"):
            self._log.error(line, "this comment would hide all that follows. End it with -->.")
        if tags := {tag.lower() for tag in _TAG.findall(html)} - ALLOWED_TAGS:
            self._log.warn(line, f"HTML that isn't allowed is left out: <{min(tags)}>.")
        return _ADDRESS.sub(
            lambda found: self._rewrite(found, line + html.count("\n", 0, found.start())), html
        )

    def link_image(self, source: str, line: int) -> str:
        try:
            return self._files.link_image(unquote(source))
        except ValueError as error:
            self._log.error(line, str(error))
            return ""

    def _rewrite(self, found: re.Match[str], line: int) -> str:
        address = unescape(found["address"].strip("\"'")).strip()
        if not found["img"]:
            try:
                address = self._linker.resolve(address, line, is_checked=False)
            except ValueError as error:
                self._log.warn(line, str(error))
                return found["opening"].lower().replace("href", "data-href") + '""'
        elif is_remote(address):
            self._log.warn(line, "a picture outside the course folder is shown as its alt text.")
        else:
            address = self.link_image(address, line)
        return f'{found["opening"]}"{escape(address)}"'


def is_remote(source: str) -> bool:
    return bool(re.match(r"data:|(?:[a-z][a-z0-9+.-]*:)?//", source, re.IGNORECASE))


def is_placeholder(html: str, neighbours: set[str]) -> bool:
    """Say whether a tag is really text, such as List<int> or <your name>, that would vanish."""
    tag = _TAG.match(html)
    name = tag[1].lower() if tag else "p"
    return name not in ALLOWED_TAGS and "=" not in html and f"</{name}>" not in neighbours
