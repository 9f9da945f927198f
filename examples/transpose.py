"""The kernel of transpose.mlir, written with the builder.

python examples/transpose.py | rr-run - --target gfx942
"""

from rocroller_dialect import builder as rb


def transpose() -> rb.Kernel:
    k = rb.Kernel("transpose", workgroup_size=256, max_workgroups=65536)
    src, dst = k.arg("src", rb.pointer(rb.f32)), k.arg("dst", rb.pointer(rb.f32))
    rows, cols = k.arg("rows", rb.ui32, range=(1, 4096)), k.arg("cols", rb.ui32, range=(1, 4096))
    i = k.workgroup_id.x * 256 + k.workitem_id.x
    with k.when(i < rows * cols):
        row, col = divmod(i, cols)
        dst[rb.mul_add(col, rows, row)] = src[i]
    k.workgroups(rb.ceil_div(rows * cols, 256))
    return k


if __name__ == "__main__":
    print("// launch: rows=30 cols=33 src=random:990 dst=zeros:990")
    print(transpose())
