"""Random programs in the machine IR, each with the result that NumPy computes for it."""

import random
import struct
from typing import NamedTuple

import numpy as np

from rocroller_dialect.amdgpu.machine import SGPR, VGPR, MachineKernel, Slot
from rocroller_dialect.checks.simulator import Memory, read_assembly, simulate
from rocroller_dialect.core.targets import Feature

ITEMS = 83
"""The last wave is partial."""
ROWS = 6
WORD = 2**32 - 1
CONSTANTS = (0, 1, 7, 64, 65, -1, -16, -17, 0x12345, 0x3F800000, 0xDEADBEEF)

VECTOR = {
    "v_add_u32": lambda a, b: a + b,
    "v_sub_u32": lambda a, b: a - b,
    "v_and_b32": lambda a, b: a & b,
    "v_xor_b32": lambda a, b: a ^ b,
    "v_mul_lo_u32": lambda a, b: a * b,
    "v_lshlrev_b32": lambda a, b: b << (a & 31),
    "v_add3_u32": lambda a, b, c: a + b + c,
    "v_and_or_b32": lambda a, b, c: a & b | c,
    "v_mov_b32": lambda a: a,
}
SCALAR = {"s_add_u32": lambda a, b: a + b, "s_mul_i32": lambda a, b: a * b, "s_xor_b32": lambda a, b: a ^ b}
LOGIC = {"and": lambda a, b: a & b, "or": lambda a, b: a | b, "andn2": lambda a, b: a & ~b, "orn2": lambda a, b: a | ~b}


class Value(NamedTuple):
    operand: object
    lanes: np.ndarray


def constant(bits):
    return Value(bits, np.full(ITEMS, bits & WORD, np.uint64))


class RandomProgram:
    """Work-item i owns 16 bytes in each row of two buffers, so there are no races."""

    def __init__(self, target, seed, steps, arguments=5, preload=0):
        self.random = random.Random(seed)
        self.reach = self.random.choice((3, 8, 50))
        self.arguments = [self.random.getrandbits(32) for _ in range(arguments)]
        slots = [Slot("a", 0, 8, True), Slot("b", 8, 8, True)]
        slots += [Slot(f"n{index}", 16 + 4 * index, 4, False) for index in range(arguments)]
        self.kernel = kernel = MachineKernel("k", target, (ITEMS, 1, 1), slots, preload)
        self.before = np.random.default_rng(seed).integers(0, 2**32, (2, ITEMS, ROWS, 4), np.uint32)
        self.after = self.before.copy()
        item = kernel.workitem_ids(0)
        self.offset = kernel.emit("v_mul_u32_u24", item, 16 * ROWS)
        self.scalars = [
            Value(kernel.kernarg(slot.offset), constant(n).lanes) for slot, n in zip(slots[2:], self.arguments)
        ]
        self.vectors = [Value(item, np.arange(ITEMS, dtype=np.uint64))]
        self.masks = []
        self.load()
        self.compare()
        self.common_guard = self.masks[0] if self.random.random() < 0.5 else None
        actions = [self.vector] * 4 + [self.scalar, self.compare, self.logic, self.select, self.load] * 2
        actions += [self.store, self.wide, self.carry, self.scalar_carry, self.first_lane, self.floats, self.swap]
        actions += [self.uniform_compare]
        for _ in range(steps):
            self.random.choice(actions)()
        self.vectors.append(self.sum_of(self.scalars * 2 + self.vectors[-3:]))
        self.store([self.vectors[-1]])

    def check(self, assembly, **options):
        memory, buffers = Memory(), self.before.copy()
        addresses = [memory.add(name, buffer.reshape(-1).view(np.uint8)) for name, buffer in zip("ab", buffers)]
        kernarg = struct.pack(f"<2Q{len(self.arguments)}I", *addresses, *self.arguments)
        kernarg = kernarg.ljust(self.kernel.kernarg_size, b"\0")
        simulate(read_assembly(assembly), "k", (1,), kernarg, memory, (ITEMS,), **options)
        np.testing.assert_array_equal(buffers, self.after)

    def recent(self, values):
        return self.random.choice(values[-self.reach :])

    def uniform(self):
        return self.recent(self.scalars) if self.random.random() < 0.6 else constant(self.random.choice(CONSTANTS))

    def any(self):
        return self.recent(self.vectors) if self.random.random() < 0.6 else self.uniform()

    def apply(self, mnemonic, function, values):
        lanes = function(*(value.lanes for value in values))
        result = self.kernel.emit(mnemonic, *(value.operand for value in values))
        return Value(result, lanes if lanes.dtype == bool else lanes & np.uint64(WORD))

    def sum_of(self, values):
        total = self.vectors[-1]
        for value in values:
            total = self.apply("v_add_u32", VECTOR["v_add_u32"], [total, value])
        return total

    def vector(self):
        mnemonic, function = self.random.choice(list(VECTOR.items()))
        self.vectors.append(self.apply(mnemonic, function, [self.any() for _ in range(function.__code__.co_argcount)]))

    def scalar(self):
        self.scalars.append(self.apply(*self.random.choice(list(SCALAR.items())), [self.uniform(), self.uniform()]))

    def compare(self):
        self.masks.append(self.apply("v_cmp_lt_u32", np.less, [self.any(), self.recent(self.vectors)]))

    def uniform_compare(self):
        a, b, bits = self.uniform(), self.uniform(), self.kernel.target.wave_size
        self.kernel.emit_all("s_cmp_ge_u32", a.operand, b.operand)
        self.masks.append(Value(self.kernel.emit(f"s_cselect_b{bits}", -1, 0), a.lanes >= b.lanes))

    def logic(self, name=None, first=None):
        name = name or self.random.choice(["and", *LOGIC])
        operands = [first or self.recent(self.masks), self.recent(self.masks)]
        self.masks.append(self.apply(f"s_{name}_b{self.kernel.target.wave_size}", LOGIC[name], operands))
        return self.masks[-1]

    def select(self):
        operands = [self.any(), self.any(), self.recent(self.masks)]
        self.vectors.append(self.apply("v_cndmask_b32", lambda a, b, mask: np.where(mask, b, a), operands))

    def pair(self, file=VGPR):
        low, high = (self.any() if file is VGPR else self.uniform() for _ in range(2))
        return Value(self.kernel.gather(file, [low.operand, high.operand]), high.lanes << np.uint64(32) | low.lanes)

    def wide(self):
        a, b, c = self.any(), self.any(), self.pair(self.random.choice((SGPR, VGPR)))
        if self.random.random() < 0.5:
            result = self.kernel.emit("v_mad_u64_u32", a.operand, b.operand, c.operand)
            lanes = a.lanes * b.lanes + c.lanes
        else:
            result, lanes = self.kernel.emit("v_lshlrev_b64", a.operand, c.operand), c.lanes << (a.lanes & 63)
        self.vectors += [Value(result.slice(0), lanes & WORD), Value(result.slice(1), lanes >> 32)]

    def carry(self):
        a, b, c, d = (self.any() for _ in range(4))
        low, carry = self.kernel.emit_all("v_add_co_u32", a.operand, b.operand)
        high = self.kernel.emit("v_addc_co_u32", c.operand, d.operand, carry)
        total = a.lanes + b.lanes
        self.vectors += [Value(low, total & WORD), Value(high, (c.lanes + d.lanes + (total >> 32)) & WORD)]

    def scalar_carry(self):
        a, b, c, d = (self.uniform() for _ in range(4))
        self.scalars.append(self.apply("s_add_u32", np.add, [a, b]))
        self.scalars.append(self.apply("s_addc_u32", lambda x, y: x + y + (a.lanes + b.lanes >> 32), [c, d]))

    def first_lane(self):
        value = self.uniform()
        spread = self.apply("v_xor_b32", np.bitwise_xor, [value, constant(5)])
        self.scalars.append(Value(self.kernel.copy(SGPR, spread.operand), spread.lanes))

    def swap(self):
        """Neighbours exchange a value. The last work-item has none, and keeps the old value."""
        value, old = self.recent(self.vectors), self.any()
        result = self.kernel.emit(
            "v_mov_b32", value.operand, old=old.operand, quad_perm=(1, 0, 3, 2), row_mask=15, bank_mask=15
        )
        lanes = np.append(value.lanes[np.arange(ITEMS - 1) ^ 1], old.lanes[-1])
        self.vectors.append(Value(result, lanes))

    def floats(self):
        """On small whole numbers, which are exact."""
        numbers = [self.apply("v_cvt_f32_ubyte0", lambda a: a & 255, [self.any()]) for _ in range(3)]
        numbers[self.random.randrange(3)] = Value(0x42F60000, constant(123).lanes)
        result = self.apply("v_fma_f32", lambda a, b, c: a * b + c, numbers)
        if self.random.random() < 0.5:
            result = self.apply("v_mul_f32", np.multiply, [result, self.random.choice(numbers)])
        self.vectors.append(self.apply("v_cvt_u32_f32", lambda a: a, [result]))

    def access(self, guard):
        """The mnemonic's end, the operands of the address, the options, and the words of the reference."""
        buffer, row, count = self.random.randrange(2), self.random.randrange(ROWS), self.random.randint(1, 4)
        options = {"guard": guard and guard.operand, "alias": self.random.choice((buffer, buffer, None))}
        words = self.after[buffer, :, row, :count]
        name = "dword" if count == 1 else f"dwordx{count}"
        return name, self.kernel.kernarg(8 * buffer), options | {"offset": 16 * row}, words

    def guard(self):
        if not self.masks or self.random.random() < 0.3:
            return getattr(self, "common_guard", None) if self.random.random() < 0.7 else None
        return self.logic("and", self.common_guard) if self.common_guard else self.recent(self.masks)

    def load(self):
        guard = self.guard()
        name, base, options, words = self.access(guard)
        lanes = words.T.astype(np.uint64)
        if guard:
            old = [self.random.choice((constant(0), self.any())) for _ in lanes]
            options["old"] = self.kernel.gather(VGPR, [value.operand for value in old])
            lanes = np.where(guard.lanes, lanes, [value.lanes for value in old])
        result = self.kernel.emit(f"global_load_{name}", self.offset, base, **options)
        self.vectors += map(Value, result.words(), lanes)

    def store(self, values=()):
        guard = self.guard()
        name, base, options, words = self.access(guard)
        values = [*values, *(self.any() for _ in range(4))][: words.shape[1]]
        data = self.kernel.gather(VGPR, [value.operand for value in values])
        self.kernel.emit_all(f"global_store_{name}", self.offset, data, base, **options)
        active = guard.lanes if guard else slice(None)
        words[active] = np.array([value.lanes for value in values]).T[active]


def preload_for(target, seed):
    return seed % 9 if target.has(Feature.KERNARG_PRELOAD) and seed % 3 == 0 else 0
