"""C = A B^T in f16 with sums in f32, for M and N that are multiples of 256, and K of whole tiles.

Eight waves share a tile that fills LDS. The source says what each lane holds and where it lies in LDS. The compiler
starts the next tile's loads first, and puts the accesses to LDS and the barriers beneath the products.

python examples/tuned_gemm.py gfx942 | rr-run - --target gfx942
python examples/tuned_gemm.py gfx950 mxfp4 | rr-run - --target gfx950
"""

import itertools
import sys

from rocroller_dialect import builder as rb

SIZE, COLS, WAVES = 16, 256, 8
ACROSS = 4
"""How many products a wave has side by side. A lane's results in them are neighbours in C."""
CHUNKS = 8
"""A row of a tile has so many chunks of 16 bytes."""


def tuned_gemm(target: str, inputs: str = "f16") -> rb.Kernel:
    """With `mxfp4`, each chunk of 32 elements has a power of two, in `a_scales` or `b_scales`."""
    element, depth = (rb.f4E2M1FN, 128) if inputs == "mxfp4" else (rb.f16, 32 if target == "gfx950" else 16)
    product = rb.matrix_product((SIZE, SIZE, depth), element, element, rb.f32, target)
    chunk, threads, length = rb.vector(128 // element.bits, element), WAVES * product.lanes, product.a_layout.length
    wave_rows = 2 * product.lanes
    k = rb.Kernel("gemm", workgroup_size=threads, max_workgroups=(64, 128))
    a, b = (k.arg(name, rb.pointer(chunk), noalias=True) for name in "ab")
    c = k.arg("c", rb.pointer(rb.vector(ACROSS, rb.f16)), noalias=True)
    m, n = (k.arg(name, rb.ui32, range=(256, 16384), multiple_of=256) for name in "mn")
    tile_depth = CHUNKS * chunk.count
    tiles = k.arg("k", rb.ui32, range=(tile_depth, 65536), multiple_of=tile_depth) // tile_depth
    k.workgroups(n // COLS, m // (2 * wave_rows))

    wave, lane = divmod(k.workitem_id.x, product.lanes)
    (wave_y, wave_x), (group, line) = divmod(wave, WAVES // 2), divmod(lane, SIZE)
    top, left, steps = k.workgroup_id.y * 2 * wave_rows, k.workgroup_id.x * COLS, CHUNKS * SIZE // product.lanes

    class Factor:
        """A tile of A or B in LDS. The xor puts one chunk of neighbouring rows into different banks."""

        def __init__(self, name, matrix, height, source_row):
            self.matrix, self.source_row, self.tile = matrix, source_row, k.lds(chunk, (height, CHUNKS))
            if product.takes_scales:
                self.all_scales = k.arg(f"{name}_scales", rb.pointer(rb.vector(CHUNKS, rb.f8E8M0FNU)), noalias=True)
                self.scales = k.lds(rb.f8E8M0FNU, (height, CHUNKS))

        def stage(self, index):
            first_row, col = divmod(k.workitem_id.x, CHUNKS)
            for row in range(0, self.tile.shape[0], threads // CHUNKS):
                at = (self.source_row(first_row + row) * tiles + index) * CHUNKS + col
                self.tile[first_row + row, col ^ first_row % CHUNKS] = self.matrix[at]
            if product.takes_scales:
                row = k.workitem_id.x % self.tile.shape[0]
                of_row = self.all_scales[self.source_row(row) * tiles + index]
                self.scales.view(of_row.type)[row, 0] = of_row

        def share(self, first_row, step):
            """A chunk and its scale. A sum does not care which part of K a lane takes, if both factors agree."""
            row, col = first_row + line, group * steps + step
            return self.tile[row, col ^ line % CHUNKS], self.scales[row, col] if product.takes_scales else None

    a_tile = Factor("a", a, 2 * wave_rows, lambda row: top + row)
    b_tile = Factor("b", b, COLS, lambda row: left + row // 64 * 64 + row % SIZE * ACROSS + row // SIZE % ACROSS)

    def stage(index):
        a_tile.stage(index)
        b_tile.stage(index)
        k.barrier()

    sums = k.var([[0] * ACROSS] * (wave_rows // SIZE), product.operand_types[2])
    stage(0)
    for index in k.range(tiles):
        for step, i, at, j in itertools.product(*map(range, (steps, len(sums), chunk.count // length, ACROSS))):
            x, x_scale = a_tile.share(wave_y * wave_rows + i * SIZE, step)
            y, y_scale = b_tile.share((wave_x * ACROSS + j) * SIZE, step)
            part, scales = slice(at * length, (at + 1) * length), (x_scale, y_scale) if product.takes_scales else None
            sums[i][j] = rb.matrix_multiply(x[part], y[part], sums[i][j], product.shape, scales)
        k.barrier()
        stage(rb.minimum(index + 1, tiles - 1))

    for i, held in itertools.product(range(len(sums)), range(product.c_layout.length)):
        row = top + wave_y * wave_rows + i * SIZE + product.c_layout.place(lane, held)[0]
        neighbours = rb.concatenate([each[held] for each in sums[i]])
        c[row * (n // ACROSS) + left // ACROSS + wave_x * SIZE + line] = neighbours.convert(rb.f16)
    return k


if __name__ == "__main__":
    target = sys.argv[1] if len(sys.argv) > 1 else "gfx942"
    inputs = sys.argv[2] if len(sys.argv) > 2 else "f16"
    sizes = "k=512 a_scales=random:512 b_scales=random:512" if inputs == "mxfp4" else "k=128"
    print(f"// launch: m=256 n=256 {sizes} a=random:4096 b=random:4096 c=zeros:16384")
    print(tuned_gemm(target, inputs))
