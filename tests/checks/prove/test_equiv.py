"""`rr-equiv` and `check_equivalence`."""

import subprocess
import sys
from pathlib import Path

import pytest

import rocroller_dialect as rr
from rocroller_dialect.cli.equiv import main
from rocroller_dialect.rewrites.optimize import steps

ROOT = Path(__file__).parents[3]


def operations(text):
    """`name = op ...` lines split by `;`, with the prefixes left out."""
    lines = (line.strip() for line in text.split(";") if line.strip())
    return "\n".join(line.replace("= ", "= rrexpr.", 1) if line[0] == "%" else f"rrexpr.{line}" for line in lines)


def function(text, t="ui32", result=None, name="f"):
    """Of `%x` and `%y`. It returns `%r`, and `T` is their type."""
    body = operations(text).replace("T", t)
    return f"func.func @{name}(%x: {t}, %y: {t}) -> {result or t} {{\n{body}\nfunc.return %r : {result or t}\n}}\n"


def kernel(text, promise=""):
    head = f'%p = command_arg "p" {promise} : P; %q = command_arg "q" : P; %n = command_arg "n" : ui32;'
    inside = "%i = workitem_id x : ui32; %c = cmp lt, %i, %n : ui32;"
    body = operations(head + inside + text).replace("P", "!rrexpr.ptr<ui32>")
    return f"rrexpr.kernel @k workgroup_size [64, 1, 1] {{\n{body}\n}}\n"


def verdict(before, after, **options):
    (comparison,) = rr.check_equivalence(before, after, **options)
    return comparison


SAME = "%r = reinterpret %x : T to T"
EIGHTH = "%c = constant 8 : T; %r = div %x, %c : T"
SHIFTED = "%c = constant 3 : ui32; %r = ashr %x, %c : T, ui32"
NEEDLE = "%c = constant 123456789 : T; %e = cmp eq, %x, %c : T; %r = select %e, %y, %x : T"


@pytest.mark.parametrize(
    ("t", "before", "after"),
    [
        ("ui64", EIGHTH, SHIFTED),
        ("si32", "%a = assume %x in [0, 99] : T; %c = constant 8 : T; %r = div %a, %c : T", SHIFTED),
        ("si64", "%r = rem %x, %y : T", "%q = div %x, %y : T; %m = mul %q, %y : T; %r = sub %x, %m : T"),
        (
            "ui32",
            "%c = constant 10 : T; %r = div %x, %c : T",
            "%m = constant 3435973837 : T; %h = mul_hi %x, %m : T; %c = constant 3 : T; %r = lshr %h, %c : T, T",
        ),
        ("si32", "%r = div %x, %x : T", "%r = constant 1 : T"),
        ("vector<4xsi8>", "%a = add %x, %y : T; %r = sub %a, %y : T", SAME),
        ("f32", "%r = add %x, %y : T", "%r = add %y, %x : T"),
        ("vector<2xf16>", "%a = neg %x : T; %r = neg %a : T", SAME),
        ("ui32", "%r = shuffle %x, %y : T", "%a = not %x : T; %b = not %a : T; %r = shuffle %b, %y : T"),
        ("ui32", "define_tag 1 = %x : T; %r = dataflow_tag 1 : T", SAME),
        ("ui32", "%l = lane_id : T; %w = wave_size : T; %r = div %l, %w : T", "%r = constant 0 : T"),
    ],
)
def test_equal(t, before, after):
    assert verdict(function(before, t), function(after, t)).verdict == "equal"


@pytest.mark.parametrize(
    ("t", "before", "after"),
    [
        ("si32", EIGHTH, SHIFTED),
        ("ui64", SAME, NEEDLE),
        ("f32", "%z = constant 0.0 : T; %r = add %x, %z : T", SAME),
        ("f32", "%m = mul %x, %x : T; %r = add %m, %y : T", "%r = mul_add %x, %x, %y : T"),
        ("vector<2xsi16>", "%r = sub %x, %y : T", "%r = sub %y, %x : T"),
    ],
)
def test_the_inputs_show_the_difference(t, before, after):
    modules = [rr.parse(function(text, t)) for text in (before, after)]
    found = verdict(*modules)
    assert found.verdict == "different" and not found
    old, new = (rr.evaluate(module, "f", [found.inputs["%x"], found.inputs["%y"]])[0] for module in modules)
    assert found.reason == f"result 0 is {old} before, and {new} after" and str(old) != str(new)


def test_a_defined_value_may_not_become_undefined():
    found = verdict(function("%r = constant 1 : T"), function("%r = div %x, %x : T"))
    assert (found.reason, found.inputs["%x"]) == ("result 0 is 1 before, and undefined after", 0)


@pytest.mark.parametrize(
    ("promise", "expected"), [("in [0, 99]", "equal"), ("multiple_of 8", "equal"), ("in [-1, 99]", "different")]
)
def test_promises_are_honoured(promise, expected):
    texts = (f'%n = command_arg "n" {promise} : T; ' + text.replace("%x", "%n") for text in (EIGHTH, SHIFTED))
    assert verdict(*(function(text, "si32") for text in texts)).verdict == expected


def test_the_code_after_may_not_be_promised_more():
    wide, narrow = (function(f'%r = command_arg "n" in [0, {high}] : T') for high in (1000001, 1000000))
    assert verdict(narrow, wide).verdict == "equal"
    assert verdict(wide, narrow).inputs['"n"'] == 1000001


@pytest.mark.parametrize(
    ("t", "before", "after", "reason"),
    [
        ("f32", "%c = constant 1.0 : T; %r = mul %x, %c : T", SAME, "only tested: they agree on 100"),
        ("f32", "%r = rsqrt %x : T", "%s = sqrt %x : T; %r = rcp %s : T", "is only approximate"),
        (
            "ui32",
            "%r = wave_reduce max, %x : T",
            "%m = wave_reduce max, %x : T; %r = wave_reduce min, %m : T",
            "other lanes",
        ),
    ],
)
def test_unknown(t, before, after, reason):
    found = verdict(function(before, t), function(after, t))
    assert found.verdict == "unknown" and reason in found.reason


def test_a_lane_may_not_rely_on_its_own_condition_for_what_other_lanes_see():
    text = "%e = cmp eq, %x, %y : T; %s = shuffle {}, %y : T; %r = select %e, %s, %x : T"
    assert verdict(function(text.format("%x")), function(text.format("%y"))).verdict == "different"


LOAD, STORE = "%v = load %p[%i] if %c : P, ui32;", "store %v, %q[%i] if %c : P, ui32;"
CLEAR = "store %n, %q[%i] if %c : P, ui32;"


@pytest.mark.parametrize(
    ("before", "after", "expected", "reason"),
    [
        (LOAD + STORE, "%v = load %p[%i] if %c else %n : P, ui32;" + STORE, "equal", ""),
        ("%v = load %p[%i] : P, ui32;" + STORE, LOAD + STORE, "equal", ""),
        (LOAD + STORE, "%v = load %p[%i] : P, ui32;" + STORE, "different", "which it did not touch before"),
        (LOAD + STORE, LOAD + "store %v, %q[%i] : P, ui32", "different", "alone; after, it stores 0"),
        (LOAD + STORE, LOAD + "store %v, %q[%n] if %c : P, ui32", "different", "stores"),
        (CLEAR + LOAD + STORE, LOAD + CLEAR + STORE, "different", "stores"),
        (LOAD + CLEAR + STORE, LOAD + STORE, "unknown", "only tested"),
        (
            LOAD + STORE,
            "%x = load %p[%i] if %c : P, ui32;"
            + NEEDLE.replace("%c", "%k").replace("%y", "%i").replace("%r", "%v").replace("T", "ui32")
            + ";"
            + STORE,
            "different",
            "stores 123456789",
        ),
    ],
)
def test_kernels(before, after, expected, reason):
    found = verdict(kernel(before), kernel(after))
    assert found.verdict == expected and reason in found.reason, found


def test_noalias_pointers_never_meet():
    assert (
        verdict(kernel(CLEAR + LOAD + STORE, "noalias"), kernel(LOAD + CLEAR + STORE, "noalias")).verdict != "different"
    )


def test_assume_noalias_after_is_never_proved_harmless():
    plain, assuming = (
        kernel(f"%r = {op}; store %i, %r[%i] : P, ui32") for op in ("reinterpret %p : P to P", "assume_noalias %p : P")
    )
    pairs = (plain, assuming), (assuming, assuming), (assuming, plain)
    assert [verdict(*pair).verdict for pair in pairs] == ["unknown", "unknown", "equal"]


STORE_ID = "store %i, %p[%i] : P, ui32"


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        (
            kernel(STORE_ID).replace("] {", "] max_workgroups [1000, 1, 1] {"),
            kernel(STORE_ID).replace("] {", "] max_workgroups [1, 1, 1] {"),
            "workgroup_id x is promised more",
        ),
        (kernel(STORE_ID), kernel(STORE_ID, "noalias"), '"p" is promised more'),
        (kernel(STORE_ID), kernel(STORE_ID, "multiple_of 16"), '"p" is promised more'),
        (kernel(STORE_ID), kernel(f'%m = command_arg "m" in [0, 5] : ui32; {STORE_ID}'), '"m" is promised more'),
        (kernel(STORE_ID), kernel("%s = to_scalar %i : ui32; store %s, %p[%i] : P, ui32"), "to_scalar"),
        (kernel(STORE_ID), kernel("%s = assume %i in [0, 62] : ui32; store %s, %p[%i] : P, ui32"), "undefined"),
        (kernel(STORE_ID), kernel(f"%unused = load %q[%n] : P, ui32; {STORE_ID}"), "did not touch before"),
        (function(SAME), function("%r = to_scalar %x : T"), "to_scalar"),
    ],
    ids=["grid", "noalias", "alignment", "new argument", "to_scalar", "assume", "unused load", "in a function"],
)
def test_only_the_promises_of_the_code_before_count(before, after, reason):
    found = verdict(before, after)
    assert found.verdict == "different" and reason in found.reason, found
    assert verdict(after, before).verdict == "equal"


def test_to_scalar_of_a_uniform_value_promises_nothing():
    after = kernel("%s = to_scalar %n : ui32; store %s, %p[%i] : P, ui32")
    assert verdict(kernel("store %n, %p[%i] : P, ui32"), after).verdict == "equal"


def test_namesakes_in_two_modules_are_both_compared():
    def modules(first):
        return f"builtin.module @one {{ {function(first)} }} builtin.module @two {{ {function(SAME)} }}"

    found = rr.check_equivalence(modules("%r = neg %x : T"), modules(SAME))
    assert [(each.name, each.verdict) for each in found] == [("one::f", "different"), ("two::f", "equal")]


def test_an_approximate_value_does_not_hide_an_exact_address():
    text = '%x = command_arg "x" : f32; %r = rcp %x : f32; %v = reinterpret %r : f32 to ui32; %j = add %i, %i : ui32;'
    found = verdict(*(kernel(f"{text} store %v, %p[{index}] : P, ui32") for index in ("%i", "%j")))
    assert found.verdict == "different"


def summing(term="%t = mul %v, %two : ui32", stop="%n"):
    """Stores the sum of a term over `p[0:n]`."""
    head = kernel("%zero = constant 0 : ui32; %one = constant 1 : ui32; %two = constant 2 : ui32").removesuffix("}\n")
    body = operations(f"%v = load %p[%k] : P, ui32; {term}; %next = add %sum, %t : ui32; yield %next : ui32")
    loop = f"%total = rrexpr.for %k = %zero to {stop} step %one iter_args(%sum = %zero) -> (ui32) : ui32 {{\n{body}\n}}"
    store = "scf.if %c {\nrrexpr.store %total, %q[%i] : P, ui32\n}"
    return f"{head}{loop}\n{store}\n}}".replace("P", "!rrexpr.ptr<ui32>")


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (summing("%t = shl %v, %one : ui32, ui32"), "equal"),
        (summing("%b = cmp lt, %k, %n : ui32; %d = add %v, %v : ui32; %t = select %b, %d, %k : ui32"), "equal"),
        (summing("%t = shl %v, %two : ui32, ui32"), "different"),
        (summing(stop="%two"), "different"),
        (summing("%b = cmp eq, %k, %two : ui32; %d = add %v, %v : ui32; %t = select %b, %v, %d : ui32"), "different"),
        (summing("%t = not %v : ui32").replace("%total, %q", "%n, %q"), "different"),
    ],
    ids=["a shift", "the counter's range", "another factor", "another bound", "one trip", "another result"],
)
def test_loops_of_one_shape_are_compared_by_their_bodies(after, expected):
    assert verdict(summing(), after).verdict == expected


def test_loops_of_other_shapes_are_tested():
    before = summing(stop="%two")
    loads = "%zero = constant 0 : ui32; %one = constant 1 : ui32; %a = load %p[%zero] : P, ui32;"
    unrolled = f"{loads} %b = load %p[%one] : P, ui32; %s = add %a, %b : ui32; %v = {{}} %s, %s : ui32; {STORE}"
    found = verdict(before, kernel(unrolled.format("add")))
    assert found.verdict == "unknown" and found.tested >= 3
    assert verdict(before, kernel(unrolled.format("mul"))).verdict == "different"


def test_a_deep_shared_chain():
    def chain(step):
        lines = (f"%v{k + 1} = {step.replace('%v', f'%v{k}')}" for k in range(1100))
        return function(f"%v0 = xor %x, %y : T; {'; '.join(lines)}; %r = not %v1100 : T")

    assert verdict(chain("mul_add %v, %v, %y : T"), chain("mul_add %v, %v, %x : T")).verdict == "different"
    assert verdict(chain("mul_add %v, %x, %v : T"), chain("mul_add %x, %v, %v : T"), effort=0.01).verdict != "different"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    files = {
        "unsigned": function(EIGHTH, name="slow") + function(SHIFTED, name="fast"),
        "signed": function(EIGHTH, "si32", name="slow") + function(SHIFTED, "si32", name="fast"),
        "swapped": function(SHIFTED, name="slow") + function(NEEDLE, name="fast"),
        "floats": function("%c = constant 1.0 : T; %r = mul %x, %c : T", "f32"),
        "foreign": "func.func @f(%x: i32) -> i32 {\n%r = arith.addi %x, %x : i32\nfunc.return %r : i32\n}",
        "index": "func.func @f(%x: index) {\nfunc.return\n}",
        "cycle": function("%r = dataflow_tag 1 : T; define_tag 1 = %r : T"),
        "empty": "",
        "loop": summing(),
    }
    for name, text in files.items():
        Path(name).write_text(text)

    def run(line):
        status = main(line.split())
        return status, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("line", "status", "output"),
    [
        ("unsigned", 0, "@slow: equal\n"),
        ("signed", 2, "@slow: different: result 0 is"),
        ("signed --before @fast", 2, "@fast: different"),
        ("signed -p rr-fast-division", 0, "@slow: equal\n@fast: equal\n"),
        ("unsigned swapped", 2, "@slow: equal\n@fast: different"),
        ("unsigned --before fast swapped --after slow", 0, "@fast: equal\n"),
        ("floats -p rr-simplify", 3, "@f: unknown: not proved, only tested"),
        (f"{ROOT}/examples/transpose.mlir -p rr-fast-arithmetic", 0, "@transpose: equal\n"),
        ("unsigned signed", 1, "their parameters are [ui32, ui32] and [si32, si32]"),
        ("unsigned --before slo --after fast", 1, "no function or kernel @slo; did you mean 'slow'?"),
        ("unsigned floats", 1, "the code after has no function or kernel @slow"),
        ("floats", 1, "must have two functions"),
        ("empty empty", 1, "there is no function or kernel"),
        ("missing", 1, "cannot read missing"),
        ("foreign foreign", 1, "foreign:2:1: error: cannot compare @f: arith.addi is not an operation of rrexpr"),
        ("index index", 1, "rrexpr has no type index"),
        ("cycle cycle", 1, "a tag is defined by itself"),
        ("signed signed -p cse", 1, "not both"),
        ("signed -p nothing", 1, "unknown pass 'nothing'"),
        ("loop --steps gfx9", 1, "gfx942"),
        ("signed --steps gfx942", 1, "there is no rrexpr.kernel"),
        ("loop loop --steps gfx942", 1, "--steps takes one file"),
        ("signed --effort nan", 1, "effort must be above 0"),
        (f"{ROOT}/examples/transpose.mlir -p rr-compile{{target=gfx942}}", 1, "error: "),
    ],
)
def test_command(command, line, status, output):
    found, printed = command(line)
    assert found == status and output in printed, printed


@pytest.mark.parametrize(("options", "step"), [("gfx942", "tidy"), ("gfx1201 --no-hoist", "pass-arguments")])
def test_each_step_of_the_optimiser_gets_a_verdict(command, options, step):
    status, printed = command(f"loop --effort 0.1 --steps {options}")
    assert status != 2 and f"@k, step '{step}': equal\n" in printed, printed


def test_a_wrong_step_is_named(command, monkeypatch):
    def subtract(body, target):
        body.map(lambda expr: expr.args[0] - expr.args[1] if expr.op == "add" else None)

    monkeypatch.setattr(steps, "simplify_floats", subtract)
    status, printed = command("loop --steps gfx942")
    assert status == 2 and printed.split("@")[-1].startswith("k, step 'floats': different"), printed


def test_without_z3(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "z3", None)
    status, printed = command("unsigned")
    assert status == 1 and "pip install z3-solver" in printed


def test_as_a_program_on_the_standard_input():
    text = function(EIGHTH, "si32")
    program = [sys.executable, "-c", "from rocroller_dialect.cli.equiv import main; exit(main())"]
    done = subprocess.run([*program, "-", "-p", "rr-fast-division"], input=text, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "@f: equal\n")
