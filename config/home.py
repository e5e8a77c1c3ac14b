"""The data folder and the secret key that is kept in it."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from config.environment import BadValue


def open_home(chosen: str) -> Path:
    """Return the data folder, creating it for its owner's eyes only."""
    source_root = Path(__file__).resolve().parent.parent
    beside = source_root if (source_root / "manage.py").exists() else Path.home()
    home = Path(chosen).expanduser().resolve() if chosen else beside / ".slopewise"
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise BadValue(
            f"is {home}, which can't be created ({error.strerror}). Choose another folder."
        ) from error
    return home


def load_secret_key(home: Path) -> str:
    """Return the site's key, generating it on first use."""
    path = home / "secret_key"
    if not path.exists():
        # Write the file and then link it, so that processes that start together all read one whole
        # key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()


def locate_database(home: Path) -> Path:
    """Return the SQLite file, private even when the folder around it is not."""
    path = home / "slopewise.sqlite3"
    if not path.exists():
        path.touch(mode=0o600)
    return path


def save_served_url(home: Path, url: str) -> None:
    """Let other commands, such as `invite`, write the same links as the server does."""
    # A site has to start on a full disk too.
    with suppress(OSError):
        (home / "served_url").touch(mode=0o600)
        (home / "served_url").write_text(url)


def load_served_url(home: Path) -> str:
    path = home / "served_url"
    return (path.read_text().strip() if path.exists() else "") or "http://127.0.0.1:8000"
