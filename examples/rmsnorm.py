"""RMSNorm of f16 rows of up to 1,024 columns, scaled and saturated to the target's fp8. One wave takes a row.

python examples/rmsnorm.py gfx942 | rr-run - --target gfx942
"""

import sys

from rocroller_dialect import builder as rb


def rmsnorm(target: str, most_columns: int = 1024) -> rb.Kernel:
    lanes, fp8 = rb.lanes(target), rb.fp8(target)
    k = rb.Kernel("rmsnorm", workgroup_size=lanes, max_workgroups=1 << 20)
    src = k.arg("src", rb.pointer(rb.f16), noalias=True)
    weights = k.arg("weights", rb.pointer(rb.f16), noalias=True)
    dst = k.arg("dst", rb.pointer(fp8), noalias=True)
    rows = k.arg("rows", rb.ui32, range=(1, 1 << 20))
    cols = k.arg("cols", rb.ui32, range=(1, most_columns))
    epsilon, scale = k.arg("epsilon", rb.f32), k.arg("scale", rb.f32)
    k.workgroups(rows)

    start = k.workgroup_id.x * cols
    columns = [k.workitem_id.x + first for first in range(0, most_columns, lanes)]
    values = [src.load(start + col, when=col < cols).convert(rb.f32) for col in columns]
    squares = rb.constant(0, rb.f32)
    for value in values:
        squares = rb.mul_add(value, value, squares)
    # The host computes 1 / cols, once for the whole launch.
    mean = (rb.wave_reduce("add", squares) * (1 / cols.convert(rb.f32))).named("mean")
    factor = rb.rsqrt(mean + epsilon) * scale
    for col, value in zip(columns, values):
        with k.when(col < cols):
            dst[start + col] = (value * factor * weights[col]).convert(fp8, saturate=True)
    return k


if __name__ == "__main__":
    print("// launch: rows=3 cols=1000 epsilon=1e-6 scale=100 src=random:3000 weights=random:1000 dst=zeros:3000")
    print(rmsnorm(sys.argv[1] if len(sys.argv) > 1 else "gfx942"))
