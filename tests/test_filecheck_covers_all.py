"""FileCheck is the record of what each pass, output and importer does, so none may be without a case."""

import re
from pathlib import Path

import pytest

from rocroller_dialect.universe import UNIVERSE

SUITE = Path(__file__).parent / "filecheck"
TEXTS = [path.read_text(encoding="utf-8").replace("\\\n", " ") for path in SUITE.rglob("*.*") if path.is_file()]
CHECKED_RUNS = [line for text in TEXTS if "filecheck" in text for line in re.findall(r"RUN:.*", text)]
OFFERED = {"-p": UNIVERSE.all_passes, "-t": UNIVERSE.all_targets, "-f": UNIVERSE.all_frontends}


def named_by(flag):
    values = (value for line in CHECKED_RUNS for value in re.findall(rf" {flag} +('[^']*'|\S+)", line))
    return {name for value in values for name in re.sub(r"\{[^}]*\}|'", "", value).split(",")}


@pytest.mark.parametrize("flag", OFFERED)
def test_each_has_a_case(flag):
    assert sorted(set(OFFERED[flag]) - named_by(flag)) == []
