"""Past each limit, at its real value, a command gives one short message. It has 2 GiB and little time to do so."""

import os
import re
import resource
import shlex
import subprocess
import sys

import pytest
from support.kernels import ROOT, kernel

from rocroller_dialect.checks.evaluator import kernel as evaluator
from rocroller_dialect.checks.run import buffers
from rocroller_dialect.checks.simulator import launch
from rocroller_dialect.core import datatypes, files
from rocroller_dialect.formats.mlir.kernel import translator
from rocroller_dialect.formats.rocroller import document, exporter, importer
from rocroller_dialect.graph import body
from rocroller_dialect.ops import parsing
from rocroller_dialect.rewrites import replace_kernel_args

CPU_SECONDS = 60
"""This only ends a command that would never stop."""

COMPILE = "opt in.mlir -p 'rr-compile{target=gfx942 hoist=false}'"
RUN = "run in.mlir --target gfx942"
STORE = '%p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>\nrrexpr.store %i, %p[%i] : !rrexpr.ptr<ui32>, ui32'
DOUBLINGS = "".join(f"%x{n + 1} = rrexpr.mul %x{n}, %x{n} : ui32\n" for n in range(200))
SHARED = f'func.func @f() -> ui32 {{\n%x0 = rrexpr.command_arg "x" : ui32\n{DOUBLINGS}func.return %x200 : ui32\n}}'
WIDE = "".join(f'%a{n} = rrexpr.command_arg "a{n}" : vector<256xui64>\n' for n in range(33))

# The command, its file, and what the message says.
REFUSALS = {
    "endless input": ("opt /dev/zero", "", "longer than 64 MiB"),
    "regions": ("opt in.mlir", "builtin.module {" * 100_000, "nested more than 48 deep"),
    "brackets": ("opt in.mlir", "builtin.module attributes {a = " + "[" * 100_000, "nested too deeply"),
    "digits": ("opt in.mlir", kernel(f"%c = rrexpr.constant {'9' * 10**6} : ui64"), "too long"),
    "vector": ("opt in.mlir", kernel("%c = rrexpr.constant 0 : vector<99999999999xui64>"), "1 to 256 numbers"),
    "workgroup": ("opt in.mlir", kernel("", 1025), "1024"),
    "kernarg": (COMPILE, kernel(WIDE), "the limit is 65536"),
    "yaml nesting": ("opt in.mlir -f rocroller", "[" * 901, "900"),
    "yaml aliases": ("opt in.mlir -f rocroller", "[&a x" + ", *a" * 100_001 + "]", "100,?000"),
    "yaml export": ("opt in.mlir -t rocroller", SHARED, "200,?000"),
    "buffers": (f"{RUN} --workgroups 1 --arg p=random:99999999999", kernel(STORE), "256 MiB"),
    "steps": (f"{RUN} --workgroups 2000000,1000 --arg p=zeros:64", kernel(STORE), "limit of 4294967296 steps"),
}


def confine():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_is_short_and_names_the_limit(name, tmp_path):
    line, text, expected = REFUSALS[name]
    (tmp_path / "in.mlir").write_text(text)
    command, *arguments = shlex.split(line)
    program = f"from rocroller_dialect.cli.{command} import main; raise SystemExit(main())"
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT), "OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=confine,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert re.search(f"error: .*{expected}", done.stderr) and len(done.stderr) < 1500


@pytest.mark.parametrize(
    ("row", "value"),
    [
        ("a file", f"{files.LONGEST_INPUT >> 20} MiB"),
        ("nested regions", parsing.DEEPEST_NESTING),
        ("elements of a vector", datatypes.LONGEST_VECTOR),
        ("work-items of a workgroup", body.LARGEST_WORKGROUP),
        ("bytes of kernel arguments", replace_kernel_args.LARGEST_KERNARG),
        ("operations after `convert-gpu-to-rrexpr`", translator.MOST_OPERATIONS),
        ("nesting", document.DEEPEST_NESTING),
        ("nodes", document.MOST_NODES),
        ("aliases", document.MOST_ALIASES),
        ("imported operations", importer.MOST_OPERATIONS),
        ("mappings and lists", exporter.MOST_WRITTEN),
        ("buffers of a launch", f"{buffers.MOST_BYTES >> 20} MiB"),
        ("work-items times operations", evaluator.MOST_STEPS),
        ("instructions of a launch", launch.MOST_STEPS),
    ],
)
def test_the_manual_has_the_limit_of_the_code(row, value):
    [line] = [line for line in (ROOT / "docs/limits.md").read_text().splitlines() if line.startswith(f"| {row}")]
    assert line.split(" | ")[1] == (value if isinstance(value, str) else f"{value:,}")
