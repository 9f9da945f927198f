"""Runs the examples of the README and of each page of the manual, a page at a time in an empty directory.

- A `python` block is run, in one namespace for the page.
  The lines of an `output` block after it must appear in what it printed, as for a command.
- An `mlir` block is saved if its first line is `// name.mlir`, as is a `yaml` block after `# name.yaml`. One that is
  not saved is parsed.
- In a `console` block, bash runs each `$ ` line, and the lines below it must appear in its output in order.
  `...` stands for anything. A command must succeed, unless the lines below it show an error.
"""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import rocroller_dialect as rr
from tools import generate_docs

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(text):
    for found in re.finditer(r"^( *)```(\w*)\n(.*?)^\1```$", text, re.MULTILINE | re.DOTALL):
        yield found[2], re.sub(rf"(?m)^{found[1]}", "", found[3]), text.count("\n", 0, found.start(3)) + 1


def first_missing(expected, output):
    """The first expected line that does not follow the one before it. Runs of spaces count as one."""
    lines = iter(" ".join(line.split()) for line in output.splitlines())
    for line in expected:
        pieces = [re.escape(" ".join(piece.split())) for piece in line.split("...")]
        if any(pieces) and not any(re.search(".*".join(pieces), found) for found in lines):
            return line
    return None


def run_console(text, where):
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        report = f"{where}: $ {command}\n{done.stdout[-4000:]}"
        if "was not found; install" in done.stdout or done.returncode == 127:
            (pytest.fail if os.environ.get("RR_REQUIRE_TOOLS") else pytest.skip)(report)
        # `head` closes its input early, which is no failure of the command before it.
        assert done.returncode in (0, 141) or re.search("error|differ|unknown", shown), report
        missing = first_missing(shown.splitlines(), done.stdout)
        assert missing is None, f"{report}\ndid not print: {missing}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    for folder in ("examples", "benchmarks"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    namespace = {"__name__": "__main__"}
    for language, text, line in blocks(page.read_text(encoding="utf-8")):
        if language in ("mlir", "yaml") and (name := re.match(rf"(?://|#) ([\w-]+\.{language})\n", text)):
            Path(name[1]).write_text(text, encoding="utf-8")
        elif language == "mlir":
            rr.parse("\n" * (line - 1) + text, page.name)
        elif language == "python":
            capsys.readouterr()
            exec(compile("\n" * (line - 1) + text, page, "exec"), namespace)
        elif language == "output":
            printed = capsys.readouterr().out
            assert first_missing(text.splitlines(), printed) is None, f"{page.name}:{line}: it printed\n{printed}"
        elif language == "console":
            run_console(text, f"{page.name}:{line}")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)", prose):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{file}#{anchor}"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_a_wrong_transcript_is_noticed():
    assert first_missing(["a ... c", "...", "d"], "a  b c\nx\nd") is None
    assert first_missing(["b", "a"], "a\nb") == "a"
    with pytest.raises(AssertionError, match="did not print: two"):
        run_console("$ echo one\ntwo\n", "page")
    with pytest.raises(AssertionError):
        run_console("$ false\n", "page")


@pytest.mark.parametrize("name", generate_docs.PAGES)
def test_generated_pages_are_current(name):
    found = (generate_docs.DOCS / name).read_text(encoding="utf-8")
    assert found == generate_docs.current_text(name), "run: python -m tools.generate_docs"


def test_the_api_page_names_everything_public():
    page = (ROOT / "docs/compiling.md").read_text()
    assert [name for name in rr.__all__ if not re.search(rf"`{name}[`(]", page)] == []
