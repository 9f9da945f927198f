"""The check of a fragment: its results and memory are the evaluator's, and it changes no other register."""

import struct
from random import Random

import numpy as np

from rocroller_dialect.amdgpu.isa.syntax import parse_register
from rocroller_dialect.checks.evaluator.arrays import Array
from rocroller_dialect.checks.evaluator.kernel import KernelFault
from rocroller_dialect.checks.run.compare import Mismatch
from rocroller_dialect.checks.run.launch import Invocation, Runner
from rocroller_dialect.checks.run.launches import arguments
from rocroller_dialect.checks.simulator import read_assembly, simulate
from rocroller_dialect.core.datatypes import I1
from rocroller_dialect.core.errors import Error
from rocroller_dialect.driver.fragment import Fragment, compile_fragment

from ..case import Case, Pasting, signature
from ..outcome import Outcome, count_changes
from .cut import ACTIVE, FUNCTION, Port, function_of, ports, reference_of
from .wrapper import KERNARG_OFFSET, NAME, State, every_register, wrap

_TOO_FEW_REGISTERS = ("needs more than", "cannot hold the argument")


def check_fragment(case: Case, outcome: Outcome) -> None:
    assert case.pasting is not None
    runner, all_ports = Runner(reference_of(case.op), case.target), ports(case.op)
    lanes = np.array([lane for lane in range(64) if case.pasting.active >> lane & 1])
    launch = _prepare(runner, case, all_ports, lanes)
    try:
        expected = runner.evaluate(launch)
    except KernelFault:  # The kernel was made for one run of all its lanes.
        outcome.skipped = "that may not run twice"
        return
    function = function_of(case.op)
    results = [port.register for port in all_ports if port.is_result]
    options = {"free": case.pasting.free, "kernarg": case.pasting.kernarg, "kernarg_offset": KERNARG_OFFSET}
    try:
        fragment = compile_fragment(function, FUNCTION, case.target, results=results, **options)  # type: ignore[arg-type]
    except Error as error:
        if not any(words in error.message for words in _TOO_FEW_REGISTERS):
            raise
        outcome.skipped = "with too few free registers"
        return
    if not set(fragment.clobbers) <= {"vcc", "scc", *(word for name in case.pasting.free for word in _words(name))}:
        raise Mismatch(f"the fragment clobbers {fragment.clobbers}, and not all of them are free")
    if "vcc" in fragment.clobbers and any(port.register.startswith("vcc") for port in all_ports):
        raise Mismatch("the fragment clobbers vcc, which is an input")
    outcome.assembly = fragment.assembly * 2
    given = launch.given | {name: buffer.address for name, buffer in launch.buffers.items()}
    packed = fragment.pack({name: given[name] for name in signature(function)})
    for port in all_ports:
        if not port.is_result:
            launch.buffers[port.buffer].data[:] = expected[port.buffer].data
    changed = count_changes(launch, expected)
    before, after = _Run(runner, launch, case.pasting, all_ports, lanes).of(fragment, packed)
    _check_bystanders(before, after, every_register(runner.target), results, fragment, lanes, runner.target.wave_size)
    outcome.compare(launch, expected, changed)


def _prepare(runner: Runner, case: Case, all_ports: list[Port], lanes: Array) -> Invocation:
    types = {name: argument.type for name, argument in runner.arguments.items()}
    given = arguments({name: case.launches[0][name] for name in signature(case.op)}, types)
    given |= {port.buffer: "zeros:64" for port in all_ports} | {ACTIVE: np.isin(np.arange(64), lanes).astype(np.uint32)}
    return runner.prepare(given, 1)


class _Run:
    """Takes the inputs from their buffers, runs the wrapper, and puts the results in theirs."""

    def __init__(self, runner: Runner, launch: Invocation, pasting: Pasting, all_ports: list[Port], lanes: Array):
        self._target, self._launch, self._pasting, self._lanes = runner.target, launch, pasting, lanes
        self._inputs = [port for port in all_ports if not port.is_result]
        self._results = [port for port in all_ports if port.is_result]
        self._rng = Random(pasting.active)

    def of(self, fragment: Fragment, packed: bytes) -> tuple[State, State]:
        """The registers before and after."""
        memory = np.concatenate([State.random(self._rng).words] * 2)
        before, after = State.pair(memory)
        self._fill(before, fragment, packed)
        last_write, first_read = self._any_word(self._inputs), self._any_word(self._results)
        assembly = wrap(fragment.assembly, self._target, before, self._pasting.kernarg, last_write, first_read)
        address = self._launch.memory.add("registers", memory.view(np.uint8))
        kernarg = struct.pack(f"<Q{KERNARG_OFFSET - 8}x", address) + packed
        simulate(read_assembly(assembly), NAME, (1,), kernarg, self._launch.memory, (self._target.wave_size,))
        if self._pasting.kernarg:
            before[self._pasting.kernarg][:] = after["kernarg"]
        for port in self._results:
            self._take_result(port, after)
        return before, after

    def _any_word(self, choices: list[Port]) -> str:
        names = [name for port in choices if port.register[:3] not in ("vcc", "exe") for name in _words(port.register)]
        return self._rng.choice(names or ["v0"])

    def _rows(self, port: Port) -> Array:
        """The bytes of a port's value in each lane."""
        return self._launch.buffers[port.buffer].data.reshape(64, -1)

    def _fill(self, state: State, fragment: Fragment, packed: bytes) -> None:
        """Inactive lanes, and the bits above a narrow value, keep their junk."""
        for port in self._inputs:
            words, rows = state[port.register], self._rows(port)[self._lanes]
            if port.type is I1:
                bits = np.unpackbits(words.view(np.uint8), bitorder="little")
                bits[self._lanes] = rows[:, 0]
                words[:] = np.packbits(bits, bitorder="little").view(np.uint32)
            elif len(words) == 1:
                words.view(np.uint8)[0, : rows.shape[1]] = rows[0]
            else:
                words.view(np.uint8)[self._lanes, : rows.shape[1]] = rows
        for name, home in fragment.arguments.items():
            state[home][:] = np.frombuffer(packed, np.uint32, state[home].size, fragment.offsets[name])
        state["exec"][:] = self._pasting.active & 0xFFFFFFFF, self._pasting.active >> 32
        state["scc"][:] &= 1

    def _take_result(self, port: Port, state: State) -> None:
        held, rows = state[port.register].view(np.uint8), self._rows(port)
        if port.type is I1 and len(held) == 1:
            rows[self._lanes, 0] = np.unpackbits(held, bitorder="little")[self._lanes]
        else:
            rows[self._lanes] = np.broadcast_to(held, (64, held.shape[1]))[self._lanes, : rows.shape[1]]


def _words(name: str) -> list[str]:
    if name in ("vcc", "scc"):
        return ["vcc_lo", "vcc_hi"] if name == "vcc" else [name]
    register = parse_register(name)
    assert register is not None
    return [f"{register.file}{register.first + n}" for n in range(register.width)]


def _check_bystanders(
    before: State, after: State, names: list[str], results: list[str], fragment: Fragment, lanes: Array, wave_size: int
) -> None:
    """An inactive lane is a bystander even in a result."""
    clobbered = {word for name in fragment.clobbers for word in _words(name)}
    written = {word for name in results for word in _words(name)}
    inactive = np.setdiff1d(np.arange(wave_size), lanes)
    for name in names:
        if name in clobbered or (name in written and name.startswith("s")):
            continue
        differs = (before[name] != after[name])[:wave_size]
        if differs[inactive if name in written else slice(None)].any():
            raise Mismatch(f"the fragment changed {name}, which it should keep")
