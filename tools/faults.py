"""Mistakes that a change could plausibly make, for `plant_faults.py`."""

from typing import NamedTuple


class Fault(NamedTuple):
    file: str
    right: str
    wrong: str
    tests: str
    """Arguments for pytest that should find it in seconds."""


_KNOWN = "tests/regressions/test_known_mistakes.py"
_CASES = "tests/regressions/test_cases.py"
_STAGES = "tests/amdgpu/test_stages.py"
_PROGRAMS = "tests/amdgpu/test_random_programs.py"
_FORMS = "tests/test_filecheck.py -k"
_PROOFS = "tests/checks/prove/test_rules.py -k"

# fmt: off
FAULTS = {
    "rules/remainder-of-an-equal": Fault(
        "rewrites/optimize/quotients.py", "x % y, x, high(x) < low(y)", "x % y, x, high(x) <= low(y)",
        f"{_PROOFS} rem-of-smaller"),
    "rules/multiplier-for-32-bit-dividends": Fault(
        "rewrites/optimize/division.py", "half = high(x) <= 2**31", "half = high(x) <= MAX",
        f"{_PROOFS} div-whole-product"),
    "rules/narrowed-division-overflows": Fault(
        "rewrites/optimize/ranges.py", "both & (low(x) > least(SI32))", "both", f"{_PROOFS} signed-word-div"),
    "rules/shift-amount-not-reduced": Fault(
        "rewrites/optimize/canonical.py", "convert(s, UI32) & (W - 1)", "convert(s, UI32)",
        f"{_PROOFS} widen-signed-shl"),
    "optimiser/guard-holds-on-the-other-side": Fault(
        "rewrites/optimize/conditions.py", "user.condition, holds=False)]", "user.condition)]", _CASES),
    "optimiser/guard-off-by-one": Fault(
        "rewrites/optimize/guards.py", '"le": other.high,', '"le": other.high - 1,', _CASES),
    "optimiser/guard-of-one-user-only": Fault(
        "rewrites/optimize/conditions.py", "= known & context", "= known | context", _CASES),
    "optimiser/guarded-sum-filed-under-what-it-builds": Fault(
        "rewrites/optimize/sums/expansion.py", "self._expansions[expr] = _Expansion",
        "self._expansions[build(forms[-1], expr.type)] = self._expansions[expr] = _Expansion", _CASES),
    "optimiser/guarded-sum-lent-to-any": Fault(
        "rewrites/optimize/sums/regroup.py", "given=[] if form == best.form else [old]", "given=[]", _CASES),
    "optimiser/undefined-guard-bounds": Fault(
        "rewrites/optimize/conditions.py", " if first.is_total else context", "", _CASES),
    "optimiser/widened-sum-may-wrap": Fault(
        "rewrites/optimize/sums/expansion.py", " and integers[1] < values[0] + 2**32", "", _CASES),
    "optimiser/offset-may-pass-32-bits": Fault(
        "rewrites/optimize/sums/regroup.py", "high - bias >= 2**32", "high - bias >= 2**35", _CASES),
    "optimiser/divisor-may-wrap": Fault(
        "rewrites/optimize/chains.py", " and part.args[0].high * part.args[1].high <= part.type.max", "", _CASES),
    "optimiser/reciprocal-not-rounded-up": Fault(
        "rewrites/optimize/division.py", "RECIPROCAL_BIAS = 1 + 2**-51", "RECIPROCAL_BIAS = 1.0",
        "tests/rewrites/optimize/test_division.py"),
    "selection/add-as-or": Fault(
        "amdgpu/select/fusions.py", " and _share_no_bit(first, other)", "", _CASES),
    "selection/lost-carry": Fault(
        "amdgpu/select/wide.py", '"s_addc_u32" if op == "add"', '"s_add_u32" if op == "add"', _KNOWN),
    "selection/wide-shift-by-32": Fault(
        "amdgpu/select/wide.py", "amount % 64 >= 32", "amount % 64 > 32", _CASES),
    "selection/median-of-crossed-bounds": Fault(
        "amdgpu/select/fusions.py", "if floor.high <= ceiling.low:", "if floor.low <= ceiling.high:", _CASES),
    "selection/signed-offset-as-unsigned": Fault(
        "amdgpu/select/memory.py", "lane.facts.umax < 2**32", "lane.facts.smax < 2**32", _CASES),
    "selection/stores-merge-across-a-load": Fault(
        "amdgpu/lower/merge.py", " or effect.anchor in after_loads", "", _CASES),
    "selection/every-pointer-noalias": Fault(
        "amdgpu/lower/aliases.py", "index + 1 if arg.attrs[3] else 0", "index + 1", _CASES),
    "schedule/store-passes-a-load": Fault(
        "amdgpu/schedule/graph.py", "earlier += self.loads.pop(alias, [])", "self.loads.pop(alias, [])", _CASES),
    "allocation/life-ends-early": Fault(
        "amdgpu/allocate/lifetimes.py", "self.keep(operand, 2 * index)", "self.keep(operand, 2 * index - 2)", _STAGES),
    "allocation/early-write-overlaps": Fault(
        "amdgpu/allocate/lifetimes.py", "if instruction.opcode.has(Trait.EARLY_WRITE):", "if False:",
        f"{_STAGES} {_PROGRAMS}"),
    "allocation/tuple-misaligned": Fault(
        "amdgpu/allocate/placement.py", "if base % group.alignment == group.remainder:", "if base >= 0:", _PROGRAMS),
    "allocation/argument-reloaded-from-the-wrong-word": Fault(
        "amdgpu/allocate/spill.py", " + 4 * register.start}", "}", "tests/limits/test_large_inputs.py -k sgprs"),
    "allocation/vcc-shared": Fault("amdgpu/allocate/vcc.py", "if vcc.admits(life):", "if life:", _CASES),
    "waits/one-too-few": Fault(
        "amdgpu/finish/waits.py", "min(self.issued - last, _LARGEST_COUNT)",
        "min(self.issued - last + 1, _LARGEST_COUNT)",
        _KNOWN),
    "waits/counter-overflows": Fault("amdgpu/finish/waits.py", "_LARGEST_COUNT = 62", "_LARGEST_COUNT = 127", _STAGES),
    "waits/pending-result-overwritten": Fault(
        "amdgpu/finish/waits.py", "(read if lands_in_order else read + written)", "read", f"{_FORMS} insert_waits"),
    "waits/gfx12-counts-stores": Fault(
        "amdgpu/finish/waits.py", " and (instruction.results or not self.is_split)", "", f"{_KNOWN} {_PROGRAMS}"),
    "hazards/nop-too-short": Fault(
        "amdgpu/finish/hazards.py", "needed = max(needed, self._ready_at(instruction) - self.now)",
        "needed = max(needed, self._ready_at(instruction) - self.now - 1)", _CASES),
    "hazards/wide-store-data-overwritten": Fault(
        "amdgpu/finish/hazards.py", "data.width > 2", "data.width > 4", f"{_KNOWN} {_PROGRAMS}"),
    "hazards/replayed-run-not-broken": Fault(
        "amdgpu/finish/hazards.py", "return not writes or not (writes", "return not (writes", f"{_FORMS} pad_hazards"),
    "hazards/gfx12-misses-a-vector-write": Fault(
        "amdgpu/finish/alu_waits.py", "unsettled.values() if unit is Unit.VALU else ", "", f"{_FORMS} pad_hazards"),
}
# fmt: on
