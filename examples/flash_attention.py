"""softmax(Q K^T * scale) V in f16, for rows of 128, queries in 256s, keys in 64s, and a positive scale.

A wave takes some blocks of 16 queries, and goes through the keys a tile at a time with a running maximum and sum. It
computes both products transposed. A lane then keeps one query of a block, and the first result is laid out as a factor.

python examples/flash_attention.py gfx942 | rr-run - --target gfx942
"""

import itertools
import math
import sys
from functools import reduce

from rocroller_dialect import builder as rb

HEAD, KEYS, WAVES, SIZE = 128, 64, 8, 16
CHUNK, QUAD = rb.vector(8, rb.f16), rb.vector(4, rb.f16)


def flash_attention(target: str) -> rb.Kernel:
    product = rb.matrix_product((SIZE, SIZE, SIZE), rb.f16, rb.f16, rb.f32, target)
    threads, groups, run = WAVES * product.lanes, product.lanes // SIZE, product.c_layout.run
    blocks = range(product.lanes // 32)
    k = rb.Kernel("attention", workgroup_size=threads, max_workgroups=1 << 13)
    q, key_rows = (k.arg(name, rb.pointer(CHUNK), noalias=True) for name in "qk")
    value_rows, out = (k.arg(name, rb.pointer(QUAD), noalias=True) for name in ("v", "out"))
    queries = k.arg("queries", rb.ui32, range=(256, 1 << 20), multiple_of=256)
    keys = k.arg("keys", rb.ui32, range=(KEYS, 1 << 20), multiple_of=KEYS)
    scale = k.arg("scale", rb.f32) * math.log2(math.e)
    k.workgroups(queries // (WAVES * len(blocks) * SIZE))

    wave, lane = divmod(k.workitem_id.x, product.lanes)
    group, line = divmod(lane, SIZE)
    query = [((k.workgroup_id.x * WAVES + wave) * len(blocks) + block) * SIZE + line for block in blocks]
    # The spare elements put neighbouring rows into different banks. Column 4 i + j of V is row 32 j + i of its tile.
    key_tile, value_tile = k.lds(CHUNK, (KEYS, HEAD // 8 + 1)), k.lds(rb.f16, (HEAD, KEYS + run))

    def stage(first_key):
        for start in range(0, KEYS * HEAD // 8, threads):
            key, chunk = divmod(k.workitem_id.x + start, HEAD // 8)
            key_tile[key, chunk] = key_rows[(first_key + key) * (HEAD // 8) + chunk]
        for start in range(0, KEYS * HEAD // 16, threads):
            down, across = divmod(k.workitem_id.x + start, HEAD // 4)
            square = [value_rows[(first_key + 4 * down + n) * (HEAD // 4) + across] for n in range(4)]
            for j, column in enumerate(zip(*square)):
                value_tile.view(QUAD)[32 * j + across, down] = rb.concatenate(column)

    def shares(chunks):
        """This lane's part of a row, as factors. A sum does not care which part, if both factors agree."""
        own = (chunks[first + group] for first in range(0, HEAD // 8, groups))
        return [chunk[at : at + run] for chunk in own for at in range(0, 8, run)]

    def over_query(combine, value):
        """Combines the lanes that hold parts of one query."""
        for distance in (16, 32)[: groups // 2]:
            value = combine(value, rb.shuffle(value, lane ^ distance))
        return value

    zeros, q_shares = rb.constant(0, product.operand_types[2]), [shares(q + row * (HEAD // 8)) for row in query]
    largest, total = k.var([-math.inf for _ in blocks]), k.var([0.0 for _ in blocks])
    sums = k.var([[zeros] * (HEAD // SIZE) for _ in blocks])
    for first_key in k.range(0, keys, KEYS):
        stage(first_key)
        k.barrier()
        scores = [[zeros] * (KEYS // SIZE) for _ in blocks]
        for block, part in itertools.product(blocks, range(KEYS // SIZE)):
            for x, y in zip(shares(key_tile[part * SIZE + line]), q_shares[block]):
                scores[block][part] = rb.matrix_multiply(x, y, scores[block][part], product.shape)
        for block in blocks:
            peak = over_query(rb.maximum, reduce(rb.maximum, itertools.chain(*scores[block]), largest[block]))
            shrink = rb.exp2((largest[block] - peak) * scale)
            largest[block], total[block] = peak, total[block] * shrink
            sums[block].set([each * shrink for each in sums[block]])
        for block, part in itertools.product(blocks, range(KEYS // SIZE)):
            weights = rb.exp2(rb.mul_add(scores[block][part], scale, -(largest[block] * scale)))
            total[block] = sum(weights, total[block])
            for n in range(HEAD // SIZE):
                values = value_tile.view(rb.vector(run, rb.f16))[n * SIZE + line, part * groups + group]
                sums[block][n] = rb.matrix_multiply(values, weights.convert(rb.f16), sums[block][n], product.shape)
        k.barrier()

    for block, half, held in itertools.product(blocks, (0, 1), range(run)):
        quad = rb.concatenate([sums[block][2 * j + half][held] for j in range(4)])
        norm = rb.rcp(over_query(lambda a, b: a + b, total[block]))
        out[query[block] * (HEAD // 4) + half * SIZE + group * run + held] = (quad * norm).convert(rb.f16)
    return k


if __name__ == "__main__":
    print("// launch: queries=256 keys=128 scale=0.088 q=random:4096 k=random:2048 v=random:4096 out=zeros:8192")
    print(flash_attention(sys.argv[1] if len(sys.argv) > 1 else "gfx942"))
