"""What is wrong with a course's text, and where."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass(frozen=True, order=True)
class Fault:
    path: str
    line: int
    message: str
    is_warning: bool = False

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {'warning: ' if self.is_warning else ''}{self.message}"


class Faulty(Exception):
    """There are errors, so nothing was stored."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = sorted(set(faults))
        super().__init__("\n".join(map(str, self.faults)))


@dataclass
class FaultLog:
    """Collects one file's faults, so that an author sees them all at once."""

    path: str
    faults: list[Fault] = field(default_factory=list)
    _is_lenient: bool = False

    def error(self, line: int, message: str) -> None:
        self.faults.append(Fault(self.path, line, message, is_warning=self._is_lenient))

    @contextmanager
    def lenient(self, is_lenient: bool = True) -> Iterator[None]:
        """Log errors as warnings, for text that may never have been meant as markup."""
        outer, self._is_lenient = self._is_lenient, self._is_lenient or is_lenient
        yield
        self._is_lenient = outer

    def warn(self, line: int, message: str) -> None:
        self.faults.append(Fault(self.path, line, message, is_warning=True))


def raise_errors(faults: list[Fault]) -> None:
    if any(not fault.is_warning for fault in faults):
        raise Faulty(faults)
