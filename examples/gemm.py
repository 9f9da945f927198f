"""C = A B^T on the matrix cores, through LDS, with M, N and K given at launch.

A is M by K and B is N by K, both row-major, with rows of whole 16-byte chunks. Four waves compute a 64 by 64 tile.

python examples/gemm.py gfx1201 | rr-run - --target gfx1201
python examples/gemm.py gfx942 fp8 | rr-run - --target gfx942
python examples/gemm.py gfx950 mxfp4 | rr-run - --target gfx950
"""

import itertools
import sys

from rocroller_dialect import builder as rb

TILE, SIZE = 64, 16
CHUNKS = 4
"""How many chunks of each row one trip of the K loop takes."""


def find_product(target: str, inputs: str) -> rb.Product:
    fp8 = (rb.fp8(target), 16 if rb.lanes(target) == 32 else 32)
    element, depth = {"f16": (rb.f16, 16), "fp8": fp8, "mxfp4": (rb.f4E2M1FN, 128)}[inputs]
    return rb.matrix_product((SIZE, SIZE, depth), element, element, rb.f32, target)


def gemm(target: str, inputs: str = "f16") -> rb.Kernel:
    """With `mxfp4`, each chunk of 32 elements has a power of two, in `a_scales` or `b_scales`."""
    product = find_product(target, inputs)
    layout, chunk, threads = product.a_layout, rb.vector(128 // product.a.bits, product.a), 4 * product.lanes
    k = rb.Kernel("gemm", workgroup_size=threads, max_workgroups=(256, 256))
    a, b = (k.arg(name, rb.pointer(chunk), noalias=True) for name in "ab")
    c = k.arg("c", rb.pointer(rb.f32), noalias=True)
    m, n = (k.arg(name, rb.ui32, range=(1, 16384)) for name in "mn")
    width = k.arg("k", rb.ui32, range=(0, 65536), multiple_of=chunk.count) // chunk.count
    k.workgroups(rb.ceil_div(n, TILE), rb.ceil_div(m, TILE))

    wave, lane = divmod(k.workitem_id.x, product.lanes)
    top, left = k.workgroup_id.y * TILE, k.workgroup_id.x * TILE
    rows, cols = ([half * 2 * SIZE + offset for offset in (0, SIZE)] for half in divmod(wave, 2))
    # The spare chunk puts neighbouring rows into different banks.
    a_tile, b_tile = k.lds(chunk, (TILE, CHUNKS + 1)), k.lds(chunk, (TILE, CHUNKS + 1))

    def stage(tile, matrix, first_row, height, first_chunk):
        """Copies a block to LDS. What lies beyond the matrix is zero."""
        for start in range(0, TILE * CHUNKS, threads):
            row, col = divmod(k.workitem_id.x + start, CHUNKS)
            inside = (first_row + row < height) & (first_chunk + col < width)
            tile[row, col] = matrix.load((first_row + row) * width + first_chunk + col, when=inside)

    def share(tile, first_row, first_k):
        """This lane's elements of one factor. B is stored transposed, so it is read as A is."""
        runs = tile.view(rb.vector(layout.run, product.a))
        places = (layout.place(lane, element) for element in range(0, layout.length, layout.run))
        return rb.concatenate([runs[first_row + row, (first_k + along) // layout.run] for row, along in places])

    def scale(name, first_row, height, first_chunk):
        row, col = product.a_scale_layout.place(lane)
        inside = (first_row + row < height) & (first_chunk + col < width)
        return k.arg(name, rb.pointer(rb.f8E8M0FNU)).load((first_row + row) * width + first_chunk + col, when=inside)

    sums = k.var([[0, 0], [0, 0]], product.operand_types[2])
    for first in k.range(0, width, CHUNKS):
        stage(a_tile, a, top, m, first)
        stage(b_tile, b, left, n, first)
        k.barrier()
        # Equal loads are one value, so each share is read once though two products ask for it.
        for at, i, j in itertools.product(range(0, CHUNKS * chunk.count, product.shape[2]), (0, 1), (0, 1)):
            scales = None
            if product.takes_scales:
                scales = scale("a_scales", top + rows[i], m, first), scale("b_scales", left + cols[j], n, first)
            factors = share(a_tile, rows[i], at), share(b_tile, cols[j], at)
            sums[i][j] = rb.matrix_multiply(*factors, sums[i][j], product.shape, scales)
        k.barrier()

    for i, j in itertools.product((0, 1), (0, 1)):
        for element, value in enumerate(sums[i][j]):
            row, col = product.c_layout.place(lane, element)
            row, col = top + rows[i] + row, left + cols[j] + col
            c.store(row * n + col, value, when=(row < m) & (col < n))
    return k


if __name__ == "__main__":
    target = sys.argv[1] if len(sys.argv) > 1 else "gfx942"
    inputs = sys.argv[2] if len(sys.argv) > 2 else "f16"
    chunks = 160 * find_product(target, inputs).a.bits // 128
    scales = f" a_scales=random:{70 * chunks} b_scales=random:{50 * chunks}" if inputs == "mxfp4" else ""
    print(f"// launch: m=70 n=50 k=160 a=random:{70 * chunks} b=random:{50 * chunks} c=zeros:3500{scales}")
    print(gemm(target, inputs))
