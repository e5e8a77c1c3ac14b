"""The program that runs one lesson's cells: `kernel.py CELLS.json RESULTS.jsonl`."""

import ast
import io
import json
import sys
import traceback
from contextlib import redirect_stdout
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

MAX_OUTPUT = 1_000_000


class _Output(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() + len(text) > MAX_OUTPUT:
            raise OverflowError(f"a cell can print at most {MAX_OUTPUT:,} characters.")
        return super().write(text)


class _LessonModules(MetaPathFinder):
    """Lets a lesson import its own modules, and keeps them from standing in for a library's.

    With the lesson's folder on sys.path, a random.py there would run as soon as NumPy loaded.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = str(folder)
        self._importers = {"__main__"}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        callers = (frame.f_globals for frame, _ in traceback.walk_stack(sys._getframe(1)))
        scope = next(item for item in callers if "importlib" not in str(item.get("__name__")))
        importer = str(scope.get("__name__")).partition(".")[0]
        if path is not None or importer not in self._importers or scope is globals():
            return None
        spec = PathFinder.find_spec(name, [self._folder])
        # As in Python's own search, a plain folder is a package only if no installed one has its
        # name.
        if spec is None or (spec.loader is None and PathFinder.find_spec(name)):
            return None
        self._importers.add(name)
        return spec


def run_cell(source: str, name: str, scope: dict[str, Any]) -> dict[str, object]:
    """As in a notebook, a last expression shows its value unless a semicolon follows it."""
    try:
        with redirect_stdout(_Output()) as output:
            tree = ast.parse(source, name)
            last = tree.body[-1] if tree.body and not source.rstrip().endswith(";") else None
            if isinstance(last, ast.Expr):
                tree.body.pop()
            exec(compile(tree, name, "exec"), scope)
            if isinstance(last, ast.Expr):
                sys.displayhook(eval(compile(ast.Expression(last.value), name, "eval"), scope))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == name]
        line = lines[-1] if lines else getattr(error, "lineno", 0)
        return {"error": f"{type(error).__name__}: {error}"[:500], "line": line or 0}
    return {"output": output.getvalue()}


def run_cells(cells: Path, results: Path) -> None:
    sys.meta_path.insert(0, _LessonModules(Path.cwd()))
    sys.modules["__main__"] = lesson = ModuleType("__main__")
    with results.open("a", buffering=1) as file:
        for number, source in enumerate(json.loads(cells.read_text()), start=1):
            outcome = run_cell(source, f"cell {number}", vars(lesson))
            file.write(json.dumps(outcome) + "\n")
            if "error" in outcome:
                return


if __name__ == "__main__":
    run_cells(Path(sys.argv[1]), Path(sys.argv[2]))
