"""How much memory processes have held, as Linux reports it."""

import resource
from pathlib import Path


def read_peak_mib(process: int | str) -> float:
    """Return the peak resident size, which includes pages shared with other processes."""
    return _read_kib(f"{process}/status", "VmHWM") / 1024


def read_own_mib(process: int | str) -> float:
    """Return the present resident size, with each shared page split between those who share it."""
    return _read_kib(f"{process}/smaps_rollup", "Pss") / 1024


def cap_growth(mib: int) -> None:
    """Make this process's allocations fail once it has grown by the given amount."""
    most = 1024 * _read_kib("self/status", "VmData") + mib * 2**20
    resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def _read_kib(path: str, name: str) -> int:
    return int(Path("/proc", path).read_text().partition(f"\n{name}:")[2].split()[0])
