"""Course folders as zips."""

import io
import stat
import zlib
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from accounts.models import Learner
from authoring.exporting import gather_course
from authoring.importing import Imported, import_courses
from authoring.parsing.files import COURSE_FILE
from authoring.parsing.folder import is_hidden
from courses.models import Course

MAX_ZIP_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 200 * 2**20
MAX_ENTRIES = 5000
_DEEPEST = 20


class BadArchive(ValueError):
    pass


def export_zip(course: Course) -> tuple[IO[bytes], list[str]]:
    """Return the zip as an open temporary file, and the export's warnings."""
    exported, stream = gather_course(course), TemporaryFile()  # noqa: SIM115
    with ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        for path in sorted(exported.files):
            archive.writestr(f"{course.code}/{path}", exported.files[path].content)
    stream.seek(0)
    return stream, exported.warnings


def import_zip(
    stream: IO[bytes], author: Learner, *, overwrite: bool = False, may_publish: bool = False
) -> Imported:
    """Import every course folder in a zip. Raises BadArchive or Faulty, having stored nothing."""
    if stream.seek(0, io.SEEK_END) > MAX_ZIP_BYTES:
        raise BadArchive(f"A zip can be at most {MAX_ZIP_BYTES // 2**20} MiB.")
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        folders = [
            root / path.parent
            for path in _unpack(stream, root)
            if path.name == COURSE_FILE and not is_hidden(str(path))
        ]
        if not folders:
            raise BadArchive(f"There is no {COURSE_FILE} in this zip. Zip the whole course folder.")
        return import_courses(
            folders,
            overwrite=overwrite,
            author=author,
            may_publish=may_publish,
            shown_from=root,
            how_to_overwrite="tick Overwrite",
        )


def _unpack(stream: IO[bytes], root: Path) -> list[PurePosixPath]:
    try:
        with ZipFile(stream) as archive:
            entries = archive.infolist()
            if len(entries) > MAX_ENTRIES:
                raise BadArchive(f"A zip can hold at most {MAX_ENTRIES:,} files and folders.")
            if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
                raise BadArchive(f"A zip can unpack to at most {MAX_UNPACKED_BYTES // 2**20} MiB.")
            files = [entry for entry in entries if not entry.filename.endswith(("/", "\\"))]
            paths = [_check_entry(entry) for entry in files]
            for entry, path in zip(files, paths, strict=True):
                # zipfile reads no more than the entry's stated size, so the total checked above
                # holds.
                with archive.open(entry) as packed:
                    _write(root, path, packed.read(entry.file_size + 1))
            return paths
    except BadArchive:
        raise
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError) as error:
        raise BadArchive("This isn't a zip file, or it is damaged.") from error


def _check_entry(entry: ZipInfo) -> PurePosixPath:
    path = PurePosixPath(entry.filename.replace("\\", "/"))
    name = entry.filename[:120]
    if path.is_absolute() or ".." in path.parts or ":" in "".join(path.parts[:1]):
        raise BadArchive(f"{name} would land outside the course folder.")
    if not 0 < len(path.parts) <= _DEEPEST:
        raise BadArchive(f"“{name}” has no name, or is more than {_DEEPEST} folders deep.")
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise BadArchive(f"{name} is a link. Put the file itself in the zip.")
    if entry.flag_bits & 1:
        raise BadArchive(f"{name} has a password. Zip the folder without one.")
    # The other methods unpack a whole block before its size can be checked.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadArchive(f"{name} is packed in an unusual way. Make an ordinary (deflate) zip.")
    return path


def _write(root: Path, path: PurePosixPath, content: bytes) -> None:
    try:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        with (root / path).open("xb") as file:
            file.write(content)
    except FileExistsError as error:
        raise BadArchive(f"The zip holds {path} twice.") from error
    except OSError as error:
        raise BadArchive(f"{str(path)[:120]} can't be unpacked: {error.strerror}.") from error
