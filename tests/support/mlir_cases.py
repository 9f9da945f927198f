"""For each operation that `convert-gpu-to-rrexpr` takes, a few lines that use it, and NumPy's value of their `%r`.

A case runs in 128 work-items `%i` (`%n` as an `i32`). `%x`, `%y` and `%f`, `%g` are the elements `%i` and `%i + 128`
of the integers `%a` and the floats `%b`. `%v` is the four integers from `%a[%i]` on, and `%t` is LDS for 128.
"""

import math
import re
from typing import NamedTuple

import ml_dtypes
import numpy as np

RNG = np.random.default_rng(0)
A, B = RNG.integers(-999, 999, 256).astype(np.int32) | 1, RNG.uniform(0.1, 4, 256).astype(np.float32)
N = np.arange(128)
X, Y, F, G, V = A[:128], A[128:], B[:128], B[128:], np.stack([A[n : n + 128] for n in range(4)], 1)
UX, UY, ROWS = X.view(np.uint32), Y.view(np.uint32), A.reshape(16, 16)
PLACES = {"A": "memref<256xi32>", "V": "vector<4xi32>", "M": "vector<4xi1>", "T": "memref<128xi32, 3>"}


class Case(NamedTuple):
    text: str
    type: str
    expected: np.ndarray


CASES: list[Case] = []


def case(text, expected, t="i32"):
    """`$A` and the like stand for the types of `PLACES`, and `;` ends a line."""
    text = re.sub(r"\$(\w)", lambda match: PLACES[match[1]], text).replace(";", "\n")
    CASES.append(Case(text, t, np.broadcast_to(expected, 128)))


def truncated(a, b):
    return (a - np.fmod(a, b)) // b


INTEGERS = {
    "add": X + Y,
    "sub": X - Y,
    "mul": X * Y,
    "and": X & Y,
    "or": X | Y,
    "xor": X ^ Y,
    "divs": truncated(X, Y),
    "rems": np.fmod(X, Y),
    "ceildivs": -(-X // Y),
    "floordivs": X // Y,
    "mins": np.minimum(X, Y),
    "maxs": np.maximum(X, Y),
    "minu": np.minimum(UX, UY),
    "maxu": np.maximum(UX, UY),
}
for name, expected in INTEGERS.items():
    case(f"%r = arith.{name}i %x, %y : i32", expected)
    case(
        f"%p = index.casts %x : i32 to index; %q = index.casts %y : i32 to index; %r = index.{name} %p, %q",
        expected,
        "index",
    )
for name, expected in {"divu": N // 3, "remu": N % 3, "ceildivu": -(-N // 3), "shl": N << 3, "shru": N >> 3}.items():
    case(f"%r = arith.{name}i %i, %c3 : index", expected, "index")
    case(f"%p = index.constant 3; %r = index.{name} %i, %p", expected, "index")
case("%p = arith.constant 3 : i32; %r = arith.shrsi %x, %p : i32", X >> 3)
case("%p = arith.index_cast %x : i32 to index; %r = index.shrs %p, %c3", X >> 3, "index")
case(
    "%p = index.castu %x : i32 to index; %q = arith.index_castui %y : i32 to index; %r = index.cmp ult(%p, %q)",
    UX < UY,
    "i1",
)
case("%p = index.bool.constant true; %s = index.sizeof; %r = arith.select %p, %s, %i : index", 64, "index")
case("%p, %r = arith.addui_extended %x, %y : i32, i1", UX + UY < UX, "i1")
case("%p, %r = arith.mului_extended %x, %y : i32", UX.astype(np.uint64) * UY >> 32)
case("%p, %r = arith.mulsi_extended %x, %y : i32", X.astype(np.int64) * Y >> 32)
case("%p = arith.trunci %x : i32 to i8; %r = arith.extsi %p : i8 to i32", X.astype(np.int8))
case("%p = arith.trunci %x : i32 to i8; %r = arith.extui %p : i8 to i32", X.astype(np.uint8))
case("%r = arith.cmpi sle, %x, %y : i32", X <= Y, "i1")
case("%r = math.absi %x : i32", abs(X))
case("%r = math.ctlz %n : i32", [32 - int(n).bit_length() for n in N])
case("%r = math.cttz %n : i32", [(int(n & -n) or 1 << 32).bit_length() - 1 for n in N])
case("%p = ub.poison : i32; %q = arith.cmpi sge, %i, %c0 : index; %r = arith.select %q, %x, %p : i32", X)

FLOATS = {"add": F + G, "sub": F - G, "mul": F * G, "div": F / G, "rem": np.fmod(F, G)}
FLOATS |= dict.fromkeys(("minnum", "minimum"), np.minimum(F, G)) | dict.fromkeys(
    ("maxnum", "maximum"), np.maximum(F, G)
)
for name, expected in FLOATS.items():
    case(f"%r = arith.{name}f %f, %g : f32", expected, "f32")
FUNCTIONS = {"rsqrt": F**-0.5, "roundeven": np.rint(F), "absf": F, "erf": [math.erf(each) for each in F]}
for name in [
    "exp",
    "exp2",
    "expm1",
    "log",
    "log2",
    "log10",
    "log1p",
    "sqrt",
    "sin",
    "cos",
    "tanh",
    "trunc",
    "floor",
    "ceil",
    "round",
    "rsqrt",
    "roundeven",
    "absf",
    "erf",
]:
    case(f"%r = math.{name} %f : f32", FUNCTIONS[name] if name in FUNCTIONS else getattr(np, name)(F), "f32")
for name, expected in {"isnan": False, "isinf": F > 2, "isfinite": F <= 2}.items():
    case(
        f"%p = arith.constant 1.7014117e38 : f32; %q = arith.mulf %f, %p : f32; %r = math.{name} %q : f32",
        expected,
        "i1",
    )
case("%r = math.powf %f, %g : f32", F**G, "f32")
case("%r = math.fma %f, %g, %f : f32", F * G + F, "f32")
case("%p = arith.sitofp %x : i32 to f32; %r = math.copysign %f, %p : f32", np.copysign(F, X), "f32")
case("%p = arith.constant 4.0 : f32; %r = math.clampf %f to [%g, %p] : f32", np.maximum(F, G), "f32")
case("%p = arith.negf %f : f32; %r = arith.fptosi %p : f32 to i32", -np.trunc(F))
case("%p = arith.fptoui %f : f32 to i32; %r = arith.uitofp %p : i32 to f32", np.trunc(F), "f32")
case("%r = arith.bitcast %f : f32 to i32", F.view(np.int32))
case("%r = arith.cmpf ult, %f, %g : f32", F < G, "i1")
case("%p = arith.truncf %f : f32 to bf16; %r = arith.extf %p : bf16 to f32", F.astype(ml_dtypes.bfloat16), "f32")
CUT = (F.view(np.uint32) & ~np.uint32(0x1FFF)).view(np.float32)
for mode, expected in {
    "toward_zero": CUT,
    "downward": CUT,
    "upward": ((F.view(np.uint32) + 0x1FFF) & ~np.uint32(0x1FFF)).view(np.float32),
}.items():
    case(f"%p = arith.truncf %f {mode} : f32 to f16; %r = arith.extf %p : f16 to f32", expected, "f32")

case(
    "%r = affine.apply affine_map<(d0)[s0] -> (d0 * s0 + d0 floordiv 7 + d0 mod 5)>(%i)[%c3]",
    3 * N + N // 7 + N % 5,
    "index",
)
case("%r = affine.min affine_map<(d0) -> (d0, 50 - d0)>(%i)", np.minimum(N, 50 - N), "index")
case("%r = affine.max affine_map<(d0) -> (d0 ceildiv 4, 9)>(%i)", np.maximum(-(-N // 4), 9), "index")
case(
    "%p:3 = affine.delinearize_index %i into (8, %c4, 4) : index, index, index;"
    "%r = affine.linearize_index [%p#2, %p#0] by (4, 100) : index",
    N % 4 * 100 + N // 16,
    "index",
)
case(
    "%r = affine.for %j = 1 to 8 step 3 iter_args(%s = %x) -> i32 {; %p = affine.load %a[%j * 2 + 1] : $A;"
    "%q = arith.addi %s, %p : i32; affine.yield %q : i32; }",
    X + A[3:16:6].sum(),
)
case(
    "%r = affine.if affine_set<(d0) : (d0 - 9 >= 0, d0 mod 2 == 0)>(%i) -> i32 {; affine.yield %x : i32; }"
    "else {; affine.yield %y : i32; }",
    np.where((N >= 9) & (N % 2 == 0), X, Y),
)
case("affine.store %x, %t[%i] : $T; gpu.barrier; %r = affine.load %t[127 - %i] : $T", X[::-1])
case(
    "%p = affine.vector_load %a[%i + 1] : $A, vector<1xi32>; affine.vector_store %p, %t[%i] : $T, vector<1xi32>;"
    "amdgpu.lds_barrier; %r = memref.load %t[%c3] : $T",
    A[4],
)

case(
    "%r = scf.for unsigned %j = %c0 to %i step %c3 iter_args(%s = %x) -> i32 {; %q = arith.addi %s, %y : i32;"
    "scf.yield %q : i32; }",
    X + -(-N // 3) * Y,
)
case(
    "%r = scf.while (%s = %x) : (i32) -> i32 {; %p = arith.cmpi slt, %s, %n : i32; scf.condition(%p) %s : i32; }"
    "do {; ^bb0(%u: i32):; %k = arith.constant 500 : i32; %q = arith.addi %u, %k : i32; scf.yield %q : i32; }",
    X + 500 * np.maximum(-((X - N) // 500), 0),
)
case(
    "%p = arith.cmpi slt, %x, %y : i32; %r = scf.if %p -> i32 {; scf.yield %n : i32; } else {; scf.yield %y : i32; }",
    np.where(X < Y, N, Y),
)
case(
    "%p = arith.remui %i, %c4 : index; %r = scf.index_switch %p -> i32 case 1 {; scf.yield %x : i32; }"
    "case 3 {; scf.yield %y : i32; } default {; scf.yield %n : i32; }",
    np.choose(N % 4, [N, X, N, Y]),
)
case("%r = scf.execute_region -> i32 {; %p = func.call @twice(%x) : (i32) -> i32; scf.yield %p : i32; }", 2 * X)
case(
    "%p = arith.cmpi slt, %x, %y : i32; cf.cond_br %p, ^early, ^late(%y : i32); ^early:; gpu.return; ^late(%r: i32):",
    np.where(X < Y, 0, Y),
)

for name, expected in {"block_id": 0, "global_id": N, "block_dim": 128, "grid_dim": 1}.items():
    case(f"%r = gpu.{name} x", expected, "index")
for name, expected in {"subgroup_size": 64, "subgroup_id": N // 64, "num_subgroups": 2}.items():
    case(f"%r = gpu.{name} : index", expected, "index")
case("%r = gpu.lane_id", N % 64, "index")
for mode, lanes in {
    "xor": N ^ 5,
    "up": np.where(N % 64 < 5, N, N - 5),
    "down": np.where(N % 64 > 58, N, N + 5),
}.items():
    case(
        f"%p = arith.constant 5 : i32; %q = arith.constant 64 : i32; %s, %ok = gpu.shuffle {mode} %x, %p, %q : i32;"
        "%r = arith.select %ok, %s, %x : i32",
        X[lanes],
    )
case("%r = gpu.subgroup_reduce maxsi %x : (i32) -> i32", X.reshape(2, 64).max(1).repeat(64))
case("%r = gpu.subgroup_reduce add %x cluster(size = 8) : (i32) -> i32", X.reshape(16, 8).sum(1).repeat(8))
case(
    "%r = gpu.subgroup_reduce xor %x cluster(size = 4, stride = 2) : (i32) -> i32",
    X ^ X[N ^ 2] ^ X[N ^ 4] ^ X[N ^ 6],
)
case("%r = gpu.all_reduce add %x uniform {} : (i32) -> i32", X.sum())
case("%r = gpu.all_reduce mul %x {} : (i32) -> i32", X.prod(dtype=np.int32))
case(
    "%r = gpu.all_reduce %x {; ^bb0(%p: i32, %q: i32):; %s = arith.xori %p, %q : i32; gpu.yield %s : i32;"
    "} : (i32) -> i32",
    np.bitwise_xor.reduce(X),
)
case(
    "%p = arith.constant dense<0.5> : vector<4xf16>; %z = vector.broadcast %f : f32 to vector<4xf32>;"
    "%q = amdgpu.mfma 16x16x16 %p * %p + %z blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32>;"
    "%r = vector.extract %q[2] : f32 from vector<4xf32>",
    F + 4,
    "f32",
)

SQUARE = "%m = memref.expand_shape %a [[0, 1]] output_shape [16, 16] : $A into memref<16x16xi32>;"
case(
    SQUARE + "%p = arith.remui %i, %c4 : index;"
    "%s = memref.subview %m[%p, 3] [4, 5] [2, 1] : memref<16x16xi32> to memref<4x5xi32, strided<[32, 1], offset: ?>>;"
    "%r = memref.load %s[%c3, %p] {nontemporal = true} : memref<4x5xi32, strided<[32, 1], offset: ?>>",
    ROWS[N % 4 + 6, 3 + N % 4],
)
case(SQUARE + "%s = memref.collapse_shape %m [[0, 1]] : memref<16x16xi32> into $A; %r = memref.load %s[%i] : $A", X)
case(
    SQUARE + "%s = memref.cast %m : memref<16x16xi32> to memref<?x?xi32>; %r = memref.dim %s, %c0 : memref<?x?xi32>",
    16,
    "index",
)
case(
    SQUARE
    + "%p:6 = memref.extract_strided_metadata %m : memref<16x16xi32> -> memref<i32>, index, index, index, index, index;"
    "%s = memref.reinterpret_cast %p#0 to offset: [%p#4], sizes: [128], strides: [1]"
    " : memref<i32> to memref<128xi32, strided<[1], offset: ?>>;"
    "%r = memref.load %s[%i] : memref<128xi32, strided<[1], offset: ?>>",
    A[16:144],
)
case(
    "%p = memref.assume_alignment %a, 16 : $A; %s = memref.memory_space_cast %p : $A to memref<256xi32, 1>;"
    "%r = memref.load %s[%i] : memref<256xi32, 1>",
    X,
)
case(
    "%m = memref.alloca() : memref<4xi32, 5>; vector.store %v, %m[%c0] : memref<4xi32, 5>, $V;"
    "%p = arith.remui %i, %c3 : index; memref.store %y, %m[%p] : memref<4xi32, 5>;"
    "%q = arith.remui %i, %c4 : index; %r = memref.load %m[%q] : memref<4xi32, 5>",
    np.where(N % 3 == N % 4, Y, V[N, N % 4]),
)
case(
    "%m = memref.alloc() : memref<128xi1, 3>; %p = arith.cmpi slt, %x, %y : i32;"
    "memref.store %p, %m[%i] : memref<128xi1, 3>;"
    "gpu.barrier; %q = arith.xori %i, %c3 : index; %r = memref.load %m[%q] : memref<128xi1, 3>;"
    "memref.dealloc %m : memref<128xi1, 3>",
    (X < Y)[N ^ 3],
    "i1",
)
case(
    "%m = memref.get_global @shared : $T; memref.store %x, %m[%i] : $T;"
    "%p = memref.atomic_rmw maxs %y, %m[%i] : (i32, $T) -> i32; %r = memref.load %m[%i] : $T",
    np.maximum(X, Y),
)


def vector_case(text, expected):
    """`%w` is a `$V`, whose elements get different weights."""
    weighted = "%k = arith.constant dense<[1, 10, 100, 1000]> : $V; %e = arith.muli %w, %k : $V;"
    case(f"{text}; {weighted} %r = vector.reduction <add>, %e : $V into i32", np.array(expected) @ [1, 10, 100, 1000])


FIRST = np.arange(4) < (N % 4)[:, None]
MASK = "%p = arith.remui %i, %c4 : index; %m = vector.create_mask %p : $M; %z = vector.broadcast %y : i32 to $V;"
OWN = "%u = memref.alloca() : memref<4xi32, 5>; vector.store %z, %u[%c0] : memref<4xi32, 5>, $V;"
vector_case("%w = vector.insert %y, %v[1] : i32 into $V", np.where(np.arange(4) == 1, Y[:, None], V))
vector_case(
    "%p:4 = vector.to_elements %v : $V; %w = vector.from_elements %p#3, %y, %p#0, %p#0 : $V",
    np.stack([V[:, 3], Y, X, X], 1),
)
vector_case("%w = vector.shuffle %v, %v [6, 0, 3, 5] : $V, $V", V[:, [2, 0, 3, 1]])
vector_case(
    "%p = vector.extract_strided_slice %v {offsets = [2], sizes = [2], strides = [1]} : $V to vector<2xi32>;"
    "%w = vector.insert_strided_slice %p, %v {offsets = [1], strides = [1]} : vector<2xi32> into $V",
    V[:, [0, 2, 3, 3]],
)
vector_case("%p = vector.bitcast %v : $V to vector<2xi64>; %w = vector.bitcast %p : vector<2xi64> to $V", V)
vector_case("%w = vector.shape_cast %v : $V to $V", V)
vector_case("%p = vector.step : vector<4xindex>; %w = arith.index_cast %p : vector<4xindex> to $V", np.arange(4))
vector_case(
    "%p = arith.sitofp %v : $V to vector<4xf32>; %q = vector.fma %p, %p, %p : vector<4xf32>;"
    "%w = arith.fptosi %q : vector<4xf32> to $V",
    V * V + V,
)
vector_case(MASK + "%q = arith.cmpi slt, %v, %z : $V; %w = arith.select %q, %v, %z : $M, $V", np.minimum(V, Y[:, None]))
vector_case("%m = vector.constant_mask [3] : $M; %w = arith.extui %m : $M to $V", [1, 1, 1, 0])
vector_case(MASK + "%w = vector.maskedload %a[%i], %m, %z : $A, $M, $V into $V", np.where(FIRST, V, Y[:, None]))
vector_case(
    MASK
    + OWN
    + "vector.maskedstore %u[%c0], %m, %v : memref<4xi32, 5>, $M, $V; %w = vector.load %u[%c0] : memref<4xi32, 5>, $V",
    np.where(FIRST, V, Y[:, None]),
)
vector_case(
    "%p = arith.addi %i, %c128 : index; %w = vector.transfer_read %a[%p], %n : $A, $V",
    [[A[128 + n + at] if n + at < 128 else n for at in range(4)] for n in N],
)
vector_case(
    MASK
    + OWN
    + "vector.transfer_write %v, %u[%c3] : $V, memref<4xi32, 5>; %w = vector.load %u[%c0] : memref<4xi32, 5>, $V",
    np.stack([Y, Y, Y, X], 1),
)
