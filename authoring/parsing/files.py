"""The pictures, data files and downloads that a lesson names."""

import hashlib
import posixpath
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from urllib.parse import quote

from courses.digest import digest_of

MAX_FILE_BYTES = 5 * 1024 * 1024
MAX_DOWNLOAD_BYTES = 25 * 1024 * 1024
MAX_TEXT_BYTES = 1024 * 1024

COURSE_FILE = "course.yaml"
EXPORT_FOLDER = "_slopewise"
LESSON_SUFFIXES = (".md", ".qmd")
IMAGE_TYPES = {
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}
# The files that a course keeps even while no lesson names them.
KEPT_SUFFIXES = (*IMAGE_TYPES, ".csv", ".tsv", ".txt", ".json")

# Takes a path within the course. Raises ValueError, saying why, where there is no such file.
Opener = Callable[[str], bytes]


class NotText(ValueError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True)
class File:
    path: str
    # A function reads the bytes each time that they are needed, so that a course's downloads are
    # never in memory together.
    source: bytes | Callable[[], bytes]

    @classmethod
    def open(cls, path: str, opener: Opener) -> "File":
        """Raises ValueError as the opener does."""
        file = cls(path, partial(opener, path))
        _ = file.digest
        return file

    @property
    def content(self) -> bytes:
        content = self._read()
        # Stored under the earlier hash, the new bytes would be served for the wrong file.
        if "digest" in vars(self) and hashlib.sha256(content).hexdigest() != self.digest:
            raise OSError(f"{self.path} changed while it was being read. Try again.")
        return content

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self._read()).hexdigest()

    def _read(self) -> bytes:
        return self.source if isinstance(self.source, bytes) else self.source()

    @property
    def media_type(self) -> str:
        suffix = posixpath.splitext(self.path)[1].lower()
        other = "text/plain" if suffix in KEPT_SUFFIXES else "application/octet-stream"
        return IMAGE_TYPES.get(suffix, other)


def find_size_limit(path: str) -> int:
    """Return the limit on keeping a file. Data has to be smaller if a question reads it."""
    is_used = path.lower().endswith((*IMAGE_TYPES, *LESSON_SUFFIXES, COURSE_FILE))
    return MAX_FILE_BYTES if is_used else MAX_DOWNLOAD_BYTES


def check_size(path: str, size: int, limit: int | None = None) -> None:
    limit = limit or find_size_limit(path)
    if size > limit:
        raise ValueError(f"{path} is over the limit of {limit // 2**20} MiB.")


def fingerprint_text(source: str) -> str:
    return digest_of(source.strip())[:24]


def fingerprint_file(path: str, digest: str) -> str:
    return digest_of([path, digest])[:24]


def download_address(path: str, digest: str) -> str:
    return f"/downloads/{digest}/{quote(posixpath.basename(path), safe='')}"


class LessonFiles:
    """Opens files for one lesson, and keeps those that it used."""

    def __init__(self, lesson_path: str, opener: Opener) -> None:
        self._folder = posixpath.dirname(lesson_path)
        self._opener = opener
        self.used: dict[str, File] = {}

    def link_image(self, name: str) -> str:
        if posixpath.splitext(name)[1].lower() not in IMAGE_TYPES:
            raise ValueError(f"{name} isn't a picture. Use {', '.join(IMAGE_TYPES)}.")
        return f"/figures/{self._open(name).digest}"

    def link_download(self, name: str) -> str:
        path = self._locate(name)
        # These would hand out secrets such as .env, or overwrite an export's own files.
        if path.lower().split("/")[0] in (COURSE_FILE, EXPORT_FOLDER) or "/." in f"/{path}":
            raise ValueError(f"{name} is hidden or is one of the course's own settings.")
        if path not in self.used:
            self.used[path] = File.open(path, self._opener)
        return download_address(path, self.used[path].digest)

    def read_text(self, name: str) -> str:
        content = self._open(name).content
        check_size(name, len(content), MAX_FILE_BYTES)
        try:
            return decode(content)
        except NotText as error:
            raise ValueError(f"{name}, row {error.line}: {error}") from error

    def peek_text(self, name: str) -> str:
        """Read another lesson, which isn't one of this lesson's files."""
        return decode(self._opener(self._locate(name)))

    def _locate(self, name: str) -> str:
        # As in a Quarto project, a leading slash stands for the course folder.
        joined = posixpath.join(self._folder, name.replace("\\", "/"))
        path = posixpath.normpath(joined.lstrip("/"))
        if path.startswith("../"):
            raise ValueError(f"{name} is outside the course folder. Move it inside.")
        return path

    def _open(self, name: str) -> File:
        path = self._locate(name)
        if path not in self.used:
            self.used[path] = File(path, self._opener(path))
        return self.used[path]


def decode(content: bytes) -> str:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise NotText(line, "this isn't UTF-8 text. Save the file as UTF-8.") from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise NotText(line, "this holds a null character. Save the file as UTF-8 text.")
    return unify_newlines(text)


def unify_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
