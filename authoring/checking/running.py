"""Runs a lesson's Python cells and compares their output. Only `check_course` calls this."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from authoring.parsing.cells import Cell
from authoring.parsing.faults import Fault
from authoring.parsing.folder import DRAFTS_FOLDER
from authoring.parsing.lesson import ParsedLesson

_KERNEL = Path(__file__).with_name("kernel.py")


def check_cells(lesson: ParsedLesson, limit_secs: float) -> Iterator[Fault]:
    with TemporaryDirectory() as scratch:
        cells, results = Path(scratch, "cells.json"), Path(scratch, "results.jsonl")
        cells.write_text(json.dumps([cell.source for cell in lesson.cells]))
        results.touch()
        # An exported draft runs where its lesson does.
        folder = Path(lesson.shown_path.replace(f"{DRAFTS_FOLDER}/", "")).parent
        folder = folder if folder.is_dir() else Path(lesson.shown_path).parent
        in_time = _run_kernel([cells, results], folder, limit_secs)
        # A kernel that was stopped may have left half a line.
        outcomes = [json.loads(line) for line in results.read_text().split("\n")[:-1]]
    for cell, outcome in zip_longest(lesson.cells, outcomes):
        if outcome is None:
            late = f"the cells were stopped here, at their limit of {limit_secs:g} seconds."
            yield Fault(lesson.shown_path, cell.line, "this cell ends Python." if in_time else late)
            return
        if "error" in outcome:
            message = f"this cell fails: {outcome['error']}"
            yield Fault(lesson.shown_path, cell.line + outcome["line"], message)
            return
        if difference := _compare(cell, outcome["output"]):
            yield Fault(lesson.shown_path, *difference)


def _run_kernel(arguments: list[Path], folder: Path, limit_secs: float) -> bool:
    """Run the cells in a child process, and say whether it finished within the time limit."""
    # Python would look for a relative entry, such as an empty one, in the lesson's folder.
    paths = filter(os.path.isabs, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    settings = {"MPLBACKEND": "agg", "PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(paths)}
    process = subprocess.Popen(
        [sys.executable, "-P", "-B", "-X", "utf8", _KERNEL, *arguments],
        cwd=folder,
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        process.wait(limit_secs)
    except subprocess.TimeoutExpired:
        return False
    finally:
        _kill_with_children(process)
        process.wait()
    return True


def _kill_with_children(process: subprocess.Popen[bytes]) -> None:
    """The cells may have started processes of their own."""
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


def _compare(cell: Cell, printed: str) -> tuple[int, str] | None:
    if cell.output is None:
        return None
    written, actual = (
        [line.rstrip() for line in text.rstrip().splitlines()] for text in (cell.output, printed)
    )
    for at, pair in enumerate(zip_longest(written, actual), start=1):
        if pair[0] != pair[1]:
            says, prints = ("nothing" if line is None else f"“{line[:200]}”" for line in pair)
            return cell.output_line + at, f"the cell prints {prints} where its output has {says}."
    return None
