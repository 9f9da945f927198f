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
_FRAGMENTS = "tests/driver/test_fragments.py"
_CONTROL = "tests/regressions/test_loops.py"
_EDGE = "reach(following[number], tracker.facts())"
_ONLY_FORWARD = f"(following[number] > index or type(tracker).__name__ != '{{}}') and {_EDGE}"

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
        "rewrites/optimize/conditions.py", '"le": other.high,', '"le": other.high - 1,', _CASES),
    "optimiser/guard-of-one-user-only": Fault(
        "rewrites/optimize/conditions.py", "= known & context", "= known | context", _CASES),
    "guards/guarded-sum-filed-under-what-it-builds": Fault(
        "rewrites/optimize/sums/expansion.py", "self._expansions[expr] = _Expansion",
        "self._expansions[build(forms[-1], expr.type)] = self._expansions[expr] = _Expansion", _CASES),
    "guards/guarded-sum-lent-to-any": Fault(
        "rewrites/optimize/sums/regroup.py", "given=[] if form == best.form else [old]", "given=[]", _CASES),
    "guards/undefined-guard-bounds": Fault(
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
        "amdgpu/select/addresses.py", "lane.facts.umax < 2**32", "lane.facts.smax < 2**32", _CASES),
    "selection/stores-merge-across-a-load": Fault(
        "amdgpu/lower/merge.py", "not (is_load and of_loads)", "not (is_load or of_loads)", _CASES),
    "selection/every-pointer-noalias": Fault(
        "graph/aliases.py", " and arg.noalias]", " and arg.type.is_pointer]", _CASES),
    "schedule/store-passes-a-load": Fault(
        "amdgpu/schedule/graph.py", "earlier += self.loads.pop(alias, [])", "self.loads.pop(alias, [])", _CASES),
    "allocation/life-ends-early": Fault(
        "amdgpu/allocate/lifetimes.py", "self._keep(register, 2 * position)", "self._keep(register, 2 * position - 2)",
        _STAGES),
    "allocation/early-write-overlaps": Fault(
        "amdgpu/allocate/lifetimes.py", "instruction.opcode.has(Trait.EARLY_WRITE) or ", "",
        f"{_STAGES} {_PROGRAMS}"),
    "allocation/tuple-misaligned": Fault(
        "amdgpu/allocate/placement.py", "if base % group.alignment == group.remainder:", "if base >= 0:", _PROGRAMS),
    "allocation/argument-reloaded-from-the-wrong-word": Fault(
        "amdgpu/allocate/spill.py", " + 4 * register.start,", ",", "tests/limits/test_large_inputs.py -k sgprs"),
    "allocation/vcc-shared": Fault(
        "amdgpu/allocate/vcc.py", "if self._timeline.admits(life):", "if life:", _CASES),
    "waits/one-too-few": Fault(
        "amdgpu/finish/waits.py", "min(self.issued[counter] - access.number,",
        "min(self.issued[counter] - access.number + 1,", _KNOWN),
    "waits/counter-overflows": Fault("amdgpu/finish/wait_syntax.py", "else 62", "else 127", _STAGES),
    "waits/pending-result-overwritten": Fault(
        "amdgpu/finish/waits.py", "(read if lands_in_order else read + written)", "read", f"{_FORMS} insert_waits"),
    "waits/gfx12-counts-stores": Fault(
        "amdgpu/finish/waits.py", "Counter.STORE and not self.is_split:", "Counter.STORE:", f"{_KNOWN} {_PROGRAMS}"),
    "hazards/nop-too-short": Fault(
        "amdgpu/finish/padding.py", "max(ready, self._after_writes(instruction),",
        "max(ready, self._after_writes(instruction) - 1,", _CASES),
    "hazards/wide-store-data-overwritten": Fault(
        "amdgpu/finish/hazards.py", "data.width > 2", "data.width > 4", f"{_KNOWN} {_PROGRAMS}"),
    "hazards/replayed-run-not-broken": Fault(
        "amdgpu/finish/padding.py", "return overwrites or access", "return access", f"{_FORMS} pad_hazards"),
    "hazards/gfx12-misses-a-vector-write": Fault(
        "amdgpu/finish/alu_waits.py", "unsettled.values() if unit is Unit.VALU else ", "", f"{_FORMS} pad_hazards"),
    "loops/wait-missed-on-a-back-edge": Fault(
        "amdgpu/finish/flow.py", _EDGE, _ONLY_FORWARD.format("_Counters"), _CONTROL),
    "loops/hazard-missed-on-a-back-edge": Fault(
        "amdgpu/finish/flow.py", _EDGE, _ONLY_FORWARD.format("_Padder"), _CONTROL),
    "loops/exec-not-restored": Fault(
        "amdgpu/finish/linearize.py", 'after.append(self._write_exec(tail, "s_mov", self.saved_exec[head]))', "pass",
        _CONTROL),
    "loops/barrier-dropped-round-a-loop": Fault("amdgpu/lower/barriers.py", "point.leads_to(head)", "pass", _CONTROL),
    "loops/uniform-value-leaves-a-divergent-loop": Fault(
        "graph/control.py", "if self.control.is_divergent:",
        "if isinstance(self.control, If) and self.control.is_divergent:", _CONTROL),
    "loops/load-hoisted-over-a-store": Fault(
        "rewrites/optimize/loops/batches.py", "if is_free and all(", "if all(", _CONTROL),
    "loops/place-kept-though-another-writes-it": Fault(
        "rewrites/optimize/loops/promote.py", "(is_written or other.has(Effect.WRITES))", "is_written", _CONTROL),
    "fragments/lane-id-read-from-v0": Fault(
        "amdgpu/select/waves.py", "s.kernel.surroundings is None and (x", "(x", _FRAGMENTS),
    "fragments/mask-taken-for-uniform": Fault("graph/nodes.py", " or self.type.bits == 1", "", _FRAGMENTS),
    "fragments/vcc-overwritten": Fault(
        "amdgpu/allocate/vcc.py", "is not None and kernel.surroundings.keeps_vcc", "is not None and False", _FRAGMENTS),
    "fragments/exec-read-after-it-narrows": Fault("amdgpu/stages.py", "accesses, copy_exec,", "accesses,", _FRAGMENTS),
    "fragments/stale-scalar-load": Fault("amdgpu/select/selector.py", "set() if is_fragment else ", "", _FRAGMENTS),
}
# fmt: on
