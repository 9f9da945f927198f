"""Runs functions on the CPU with MLIR's own tools, which share nothing with us."""

from rocroller_dialect.core.toolchain import run_tool
from support.tools import require

_LOWERING = "lower-affine convert-scf-to-cf convert-arith-to-llvm convert-vector-to-llvm convert-to-llvm canonicalize"
PRINTINGS = {
    "custom": (),
    "custom with locations": ("--mlir-print-debuginfo",),
    "generic": ("--mlir-print-op-generic",),
    "generic with locations": ("--mlir-print-op-generic", "--mlir-print-debuginfo"),
}


def mlir_opt(text, *options):
    require("mlir-opt")
    return run_tool("mlir-opt", *options, stdin=text.encode()).decode()


def bits_of(t):
    """The size of a type, from its name."""
    count, _, element = t.removeprefix("vector<").removesuffix(">").partition("x")
    if t.startswith("vector"):
        return int(count) * bits_of(element)
    return 64 if t == "index" else int(t.lstrip("sufib").partition("E")[0])


def _steps(t):
    """The casts that lead from an `i64` to a type of at most that size, as (forward, backward, type)."""
    bits, plain = bits_of(t), t.replace("si", "i").replace("ui", "i")
    steps = [("llvm.trunc", "llvm.zext", f"i{bits}")] if bits < 64 else []
    if t == "index":
        return [("arith.index_cast", "arith.index_cast", t)]
    if plain != f"i{bits}":
        steps.append(("llvm.bitcast", "llvm.bitcast", plain))
    return steps + [("builtin.unrealized_conversion_cast",) * 2 + (t,)] * (plain != t)


def _driver(name, inputs, output, rows):
    table = f"vector<{len(rows)}xi64>"
    lines = [f"func.func @run_{name}(%format: !llvm.ptr) {{"]
    for k, column in enumerate(zip(*rows)):
        lines.append(f"%column{k} = arith.constant dense<{[value % 2**64 for value in column]}> : {table}")
    lines += [f"%c{label} = arith.constant {n} : index" for label, n in (("0", 0), ("1", 1), ("n", len(rows)))]
    lines.append("scf.for %i = %c0 to %cn step %c1 {")
    arguments = []
    for k, t in enumerate(inputs):
        value, source = f"%a{k}", "i64"
        lines.append(f"{value} = vector.extract %column{k}[%i] : i64 from {table}")
        for cast, _, to in _steps(t):
            lines.append(f"{value}x = {cast} {value} : {source} to {to}")
            value, source = f"{value}x", to
        arguments.append(value)
    lines.append(f"%r = func.call @{name}({', '.join(arguments)}) : ({', '.join(inputs)}) -> {output}")
    value, steps = "%r", _steps(output)
    for (_, cast, source), to in reversed(list(zip(steps, ["i64", *(step[2] for step in steps)]))):
        lines.append(f"{value}x = {cast} {value} : {source} to {to}")
        value += "x"
    signature = "vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32"
    return "\n".join([*lines, f"llvm.call @printf(%format, {value}) {signature}", "}", "return", "}"])


def run_functions(module, calls):
    """For each (name, input types, output type, rows of argument bits), the bits of the result for each row."""
    require("mlir-runner")
    body = mlir_opt(module).strip().removesuffix("}")
    main = [
        'llvm.mlir.global constant @format("%llu\\0A\\00")',
        "llvm.func @printf(!llvm.ptr, ...) -> i32",
        *(_driver(*call) for call in calls),
        "func.func @main() { %format = llvm.mlir.addressof @format : !llvm.ptr",
        *(f"func.call @run_{call[0]}(%format) : (!llvm.ptr) -> ()" for call in calls),
        "return } }",
    ]
    lowered = mlir_opt(body + "\n".join(main), *(f"--{step}" for step in _LOWERING.split()))
    printed = iter(run_tool("mlir-runner", "--entry-point-result=void", "--O0", stdin=lowered.encode()).split())
    return [[int(next(printed)) for _ in rows] for *_, rows in calls]
