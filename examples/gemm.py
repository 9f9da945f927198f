"""C = A B^T on the matrix cores, for a fixed K and any M and N. One wave computes a 32 by 32 tile, as 2 by 2 products.

A is M by K and B is N by K, both row-major, so that a lane's elements lie side by side. It shows how layouts are
used, and is not tuned: nothing is staged in LDS.

python examples/gemm.py gfx1201 | rr-run - --target gfx1201
python examples/gemm.py gfx942 fp8 | rr-run - --target gfx942
python examples/gemm.py gfx950 mxfp4 | rr-run - --target gfx950
"""

import itertools
import sys

from rocroller_dialect import builder as rb

TILE, SIZE = 32, 16
SCALE_BLOCK = 32


def find_product(target: str, inputs: str) -> rb.Product:
    element, depth = {
        "f16": (rb.f16, 16),
        "fp8": (rb.fp8(target), 16 if rb.lanes(target) == 32 else 32),
        "mxfp4": (rb.f4E2M1FN, 128),
    }[inputs]
    return rb.matrix_product((SIZE, SIZE, depth), element, element, rb.f32, target)


class Matrix:
    """A row-major argument with `depth` elements a row, which is loaded a layout's run at a time."""

    def __init__(self, k: rb.Kernel, name: str, element: rb.Type, layout: rb.Layout, rows: rb.Value, depth: int):
        self.runs = k.arg(name, rb.pointer(rb.vector(layout.run, element)), noalias=True)
        self.lane, self.layout, self.rows, self.depth = k.workitem_id.x, layout, rows, depth

    def share(self, first_row: rb.Value, first_k: int) -> rb.Value:
        """This lane's elements of the block that starts there. Rows beyond the last are zero."""
        layout, parts = self.layout, []
        for element in range(0, layout.length, layout.run):
            # B is stored transposed, so its columns are rows in memory.
            row, along = layout.place(self.lane, element)[:: 1 if layout.lines_are_rows else -1]
            index = (first_row + row) * (self.depth // layout.run) + (first_k + along) // layout.run
            parts.append(self.runs.load(index, when=first_row + row < self.rows))
        return rb.concatenate(parts)


def gemm(target: str, inputs: str = "f16", depth: int = 256) -> rb.Kernel:
    """With `mxfp4`, each 32 elements of a row share a power of two, from `a_scales` and `b_scales`."""
    product = find_product(target, inputs)
    k = rb.Kernel("gemm", workgroup_size=product.lanes, max_workgroups=(512, 512))
    m, n = k.arg("m", rb.ui32, range=(1, 16384)), k.arg("n", rb.ui32, range=(1, 16384))
    a = Matrix(k, "a", product.a, product.a_layout, m, depth)
    b = Matrix(k, "b", product.b, product.b_layout, n, depth)
    c = k.arg("c", rb.pointer(rb.f32), noalias=True)
    if product.takes_scales:
        a_scales = Matrix(k, "a_scales", rb.f8E8M0FNU, product.a_scale_layout, m, depth // SCALE_BLOCK)
        b_scales = Matrix(k, "b_scales", rb.f8E8M0FNU, product.b_scale_layout, n, depth // SCALE_BLOCK)
    k.workgroups(rb.ceil_div(n, TILE), rb.ceil_div(m, TILE))

    tops = [k.workgroup_id.y * TILE + offset for offset in range(0, TILE, SIZE)]
    lefts = [k.workgroup_id.x * TILE + offset for offset in range(0, TILE, SIZE)]
    corners = list(itertools.product(tops, lefts))
    sums = [rb.constant(0, product.operand_types[2])] * len(corners)
    # Equal loads and indices are one value, so each share is loaded once though two products ask for it.
    for first_k in range(0, depth, product.shape[2]):
        for i, (top, left) in enumerate(corners):
            block, scales = first_k // SCALE_BLOCK, None
            if product.takes_scales:
                scales = a_scales.share(top, block)[0], b_scales.share(left, block)[0]
            sums[i] = rb.matrix_multiply(a.share(top, first_k), b.share(left, first_k), sums[i], product.shape, scales)

    for (top, left), total in zip(corners, sums):
        for element, value in enumerate(total):
            row, col = product.c_layout.place(k.workitem_id.x, element)
            with k.when((left + col < n) & (top + row < m)):
                c[(top + row) * n + left + col] = value
    return k


if __name__ == "__main__":
    target = sys.argv[1] if len(sys.argv) > 1 else "gfx942"
    inputs = sys.argv[2] if len(sys.argv) > 2 else "f16"
    runs = 256 // find_product(target, inputs).a_layout.run
    scales = " a_scales=random:320 b_scales=random:400" if inputs == "mxfp4" else ""
    print(f"// launch: m=40 n=50 a=random:{40 * runs} b=random:{50 * runs} c=zeros:2000{scales}")
    print(gemm(target, inputs))
