"""RMSNorm of f16 rows of up to 32,768 columns, scaled and saturated to the target's fp8. A workgroup takes a row.

python examples/rmsnorm.py gfx942 | rr-run - --target gfx942
"""

import sys

from rocroller_dialect import builder as rb

THREADS = 256


def rmsnorm(target: str, most_columns: int = 32768) -> rb.Kernel:
    fp8 = rb.fp8(target)
    k = rb.Kernel("rmsnorm", workgroup_size=THREADS, max_workgroups=1 << 16)
    src = k.arg("src", rb.pointer(rb.f16), noalias=True)
    weights = k.arg("weights", rb.pointer(rb.f16), noalias=True)
    dst = k.arg("dst", rb.pointer(fp8), noalias=True)
    rows = k.arg("rows", rb.ui32, range=(1, 1 << 16))
    cols = k.arg("cols", rb.ui32, range=(1, most_columns))
    epsilon, scale = k.arg("epsilon", rb.f32), k.arg("scale", rb.f32)
    k.workgroups(rows)

    start = k.workgroup_id.x * cols
    squares = k.var(0.0)
    for col in k.range(k.workitem_id.x, cols, THREADS):
        value = src[start + col].convert(rb.f32)
        squares.set(rb.mul_add(value, value, squares))
    # The host computes 1 / cols, once for the whole launch.
    mean = (k.workgroup_reduce("add", squares) * (1 / cols.convert(rb.f32))).named("mean")
    factor = rb.rsqrt(mean + epsilon) * scale
    for col in k.range(k.workitem_id.x, cols, THREADS):
        dst[start + col] = (src[start + col] * factor * weights[col]).convert(fp8, saturate=True)
    return k


if __name__ == "__main__":
    print("// launch: rows=3 cols=1000 epsilon=1e-6 scale=100 src=random:3000 weights=random:1000 dst=zeros:3000")
    print(rmsnorm(sys.argv[1] if len(sys.argv) > 1 else "gfx942"))
