"""Softmax along rows of up to 1,024 columns. One wave holds a row in its registers.

python examples/softmax.py gfx942 | rr-run - --target gfx942
"""

import math
import sys
from functools import reduce

from rocroller_dialect import builder as rb

ROWS_PER_GROUP = 4


def softmax(target: str, most_columns: int = 1024) -> rb.Kernel:
    lanes = rb.lanes(target)
    k = rb.Kernel("softmax", workgroup_size=(lanes, ROWS_PER_GROUP), max_workgroups=1 << 16)
    src = k.arg("src", rb.pointer(rb.f32), noalias=True)
    dst = k.arg("dst", rb.pointer(rb.f32), noalias=True)
    rows = k.arg("rows", rb.ui32, range=(1, 1 << 18))
    cols = k.arg("cols", rb.ui32, range=(1, most_columns))
    k.workgroups(rb.ceil_div(rows, ROWS_PER_GROUP))

    row = (k.workgroup_id.x * ROWS_PER_GROUP + k.workitem_id.y).named("row")
    columns = [k.workitem_id.x + first for first in range(0, most_columns, lanes)]
    with k.when(row < rows):
        # Beyond the row's end, minus infinity changes neither the maximum nor the sum.
        logits = [src.load(row * cols + col, when=col < cols, otherwise=-math.inf) for col in columns]
        largest = rb.wave_reduce("max", reduce(rb.maximum, logits)).named("largest")
        powers = [rb.exp(logit - largest) for logit in logits]
        scale = rb.rcp(rb.wave_reduce("add", sum(powers[1:], powers[0]))).named("scale")
        for col, power in zip(columns, powers):
            dst.store(row * cols + col, power * scale, when=col < cols)
    return k


if __name__ == "__main__":
    print("// launch: rows=5 cols=1000 src=random:5000 dst=zeros:5000")
    print(softmax(sys.argv[1] if len(sys.argv) > 1 else "gfx942"))
