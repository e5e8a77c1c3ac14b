"""Links to lessons, blocks and files: where they lead, and whether anything is there."""

import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, unquote

from authoring.parsing.files import IMAGE_TYPES, LESSON_SUFFIXES, LessonFiles

_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")


@dataclass(frozen=True)
class Link:
    line: int
    lesson_code: str
    block: str


class Unservable(ValueError):
    """A link to a file that the site doesn't hand out."""


class Linker:
    """Rewrites one lesson's links, and keeps them to be checked once every lesson is read."""

    def __init__(self, code: str, files: LessonFiles, read_code: Callable[[str], str]) -> None:
        self.links: list[Link] = []
        # Review shows a question without its lesson, where `#id` alone would lead nowhere.
        self.in_question = False
        self._code = code
        self._files = files
        self._read_code = read_code
        self._codes: dict[str, str] = {}

    def resolve(self, href: str, line: int, *, is_checked: bool = True) -> str:
        """Return the address that learners follow. Raises ValueError if there can be none."""
        address, _, fragment = href.partition("#")
        target, block = unquote(address.partition("?")[0]), unquote(fragment)
        suffix = posixpath.splitext(target)[1].lower()
        if target.startswith("lesson:"):
            code = target.removeprefix("lesson:")
        elif _ELSEWHERE.match(target) or not (target or block):
            return href
        elif not target:
            code = self._code
        elif suffix in LESSON_SUFFIXES:
            code = self._find_code(target)
        elif suffix == ".html" and (page_code := self._find_code_of_page(target)):
            code = page_code
        elif target.startswith("/"):
            # It is a file of the course if there is one, and otherwise a page of the site.
            with suppress(ValueError):
                return self._files.link_download(target)
            return href
        elif suffix in IMAGE_TYPES:
            return self._files.link_image(target)
        else:
            return self._link_download(target)
        if is_checked:
            self.links.append(Link(line, code, block))
        page = f"/lessons/{quote(code)}/" if target or self.in_question else ""
        return f"{page}#{quote(block)}" if block else page

    def _link_download(self, name: str) -> str:
        try:
            return self._files.link_download(name)
        except ValueError as error:
            raise Unservable(f"the link to {name} is shown as text: {error}") from error

    def _find_code_of_page(self, name: str) -> str:
        """Quarto lessons often link to other.html, the page that other.qmd becomes."""
        for suffix in LESSON_SUFFIXES:
            with suppress(ValueError):
                return self._find_code(posixpath.splitext(name)[0] + suffix)
        return ""

    def _find_code(self, name: str) -> str:
        if name not in self._codes:
            self._codes[name] = self._read_code(self._files.peek_text(name))
        if not self._codes[name]:
            raise Unservable(f"{name} has no `code:`, so the link to it is shown as text.")
        return self._codes[name]
