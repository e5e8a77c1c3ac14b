"""The types that openapi-typescript writes from the schema narrow as a client needs."""

import json
import shutil
import subprocess

from tests.support.needs import need
from tests.support.site import REPOSITORY

FOLDER = REPOSITORY / "tests/api/typescript"


def test_blocks_outcomes_and_questions_narrow(schema, tmp_path):
    programs = FOLDER / "node_modules/.bin"
    need(programs.exists(), "needs openapi-typescript: run `npm ci`")
    (tmp_path / "schema.json").write_text(json.dumps(schema))
    shutil.copy(FOLDER / "narrowing.ts", tmp_path)
    for command in (
        [programs / "openapi-typescript", "schema.json", "--output", "schema.ts"],
        [REPOSITORY / "node_modules/.bin/tsc", "--strict", "--noEmit", "narrowing.ts"],
    ):
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert result.returncode == 0, result.stdout + result.stderr
