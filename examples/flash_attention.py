"""softmax(Q K^T * scale) V in f16, for rows of 128 and any number of queries and keys. The scale is positive.

A wave takes 16 queries, and goes through the keys a tile at a time with a running maximum and sum. It computes both
products transposed. A lane then holds one query throughout, and the first result is already laid out as a factor.

python examples/flash_attention.py gfx942 | rr-run - --target gfx942
"""

import math
import sys
from functools import reduce

from rocroller_dialect import builder as rb

HEAD, KEYS, WAVES, SIZE = 128, 32, 4, 16
CHUNK = rb.vector(8, rb.f16)


def flash_attention(target: str) -> rb.Kernel:
    product = rb.matrix_product((SIZE, SIZE, SIZE), rb.f16, rb.f16, rb.f32, target)
    factor, result, threads = product.a_layout, product.c_layout, WAVES * product.lanes
    factor_run, result_run = rb.vector(factor.run, rb.f16), rb.vector(result.run, rb.f16)
    k = rb.Kernel("attention", workgroup_size=threads, max_workgroups=1 << 14)
    q = k.arg("q", rb.pointer(factor_run), noalias=True)
    key_rows, value_rows = (k.arg(name, rb.pointer(CHUNK), noalias=True) for name in "kv")
    out = k.arg("out", rb.pointer(result_run), noalias=True)
    queries, keys = (k.arg(name, rb.ui32, range=(1, 1 << 20)) for name in ("queries", "keys"))
    scale = k.arg("scale", rb.f32) * math.log2(math.e)
    k.workgroups(rb.ceil_div(queries, WAVES * SIZE))

    wave, lane = divmod(k.workitem_id.x, product.lanes)
    first_row, line = result.place(lane)
    query = (k.workgroup_id.x * WAVES + wave) * SIZE + line
    key_tile, value_tile = k.lds(rb.f16, (KEYS, HEAD + 8)), k.lds(rb.f16, (HEAD, KEYS + 8))

    def share(runs, first):
        """This lane's elements of a factor, from the runs of its row."""
        starts = (first + factor.place(lane, element)[1] for element in range(0, factor.length, factor.run))
        return rb.concatenate([runs[start // factor.run] for start in starts])

    def over_query(combine, value):
        """Combines the lanes that hold parts of one query."""
        for distance in (16, 32)[: product.lanes // 32]:
            value = combine(value, rb.shuffle(value, lane ^ distance))
        return value

    with k.when(query < queries):
        q_shares = [share(q + query * (HEAD // factor.run), first) for first in range(0, HEAD, SIZE)]
    zeros = rb.constant(0, product.operand_types[2])
    largest, total, sums = k.var(-math.inf), k.var(0.0), k.var([zeros] * (HEAD // SIZE))

    for first_key in k.range(0, keys, KEYS):
        for start in range(0, KEYS * HEAD // 8, threads):
            key, chunk = divmod(k.workitem_id.x + start, HEAD // 8)
            at, inside = (first_key + key) * (HEAD // 8) + chunk, first_key + key < keys
            key_tile.view(CHUNK)[key, chunk] = key_rows.load(at, when=inside)
            for column, element in enumerate(value_rows.load(at, when=inside)):
                value_tile[chunk * 8 + column, key] = element
        k.barrier()

        logits = {}
        for block in range(0, KEYS, SIZE):
            scores, runs = zeros, key_tile.view(factor_run)[block + line]
            for first, q_share in zip(range(0, HEAD, SIZE), q_shares):
                scores = rb.matrix_multiply(share(runs, first), q_share, scores, product.shape)
            key = first_key + block + first_row
            logits[block] = [rb.select(key + n < keys, score * scale, -math.inf) for n, score in enumerate(scores)]

        peak = over_query(rb.maximum, reduce(rb.maximum, (x for row in logits.values() for x in row), largest))
        shrink = rb.exp2(largest - peak)
        largest.set(peak)
        total *= shrink
        sums.set([each * shrink for each in sums])
        for block, row in logits.items():
            weights = rb.exp2(rb.concatenate(row) - peak)
            total += sum(weights)
            for n in range(len(sums)):
                values = value_tile.view(result_run)[n * SIZE + line, (block + first_row) // result.run]
                sums[n] = rb.matrix_multiply(values, weights.convert(rb.f16), sums[n], product.shape)
        k.barrier()

    norm = rb.rcp(over_query(lambda a, b: a + b, total.get()))
    for n, each in enumerate(sums):
        at = (query * HEAD + n * SIZE + first_row) // result.run
        out.store(at, (each * norm).convert(rb.f16), when=query < queries)
    return k


if __name__ == "__main__":
    target = sys.argv[1] if len(sys.argv) > 1 else "gfx942"
    outputs = 20 * HEAD * rb.lanes(target) // 256
    print(f"// launch: queries=20 keys=50 scale=0.088 q=random:640 k=random:800 v=random:800 out=zeros:{outputs}")
    print(flash_attention(target))
