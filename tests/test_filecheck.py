"""Runs each file of the lit suite as a test of its own."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.tools import require

SUITE = Path(__file__).parent / "filecheck"
FILES = sorted(
    str(path.relative_to(SUITE))
    for path in SUITE.rglob("*")
    if path.suffix in (".mlir", ".yaml", ".s", ".test") and "Inputs" not in path.parts
)


@pytest.mark.parametrize("name", FILES)
def test_filecheck(name, tmp_path):
    for tools in re.findall(r"REQUIRES:(.*)", (SUITE / name).read_text(encoding="utf-8")):
        for tool in tools.split(","):
            require(tool.strip())
    command = [sys.executable, "-c", "from lit.main import main; main()", "-v", f"-Dscratch={tmp_path}", SUITE / name]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "PASS: " in done.stdout, done.stdout + done.stderr
