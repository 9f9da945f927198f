"""Adds to `counts` how often each byte occurs. A workgroup counts its part in LDS, and then adds that to the whole.

python examples/histogram.py | rr-run - --target gfx942
"""

from rocroller_dialect import builder as rb

BINS = 256
BYTES_PER_GROUP = 4096


def histogram() -> rb.Kernel:
    k = rb.Kernel("histogram", workgroup_size=BINS, max_workgroups=1 << 18)
    data = k.arg("data", rb.pointer(rb.ui8), noalias=True)
    counts = k.arg("counts", rb.pointer(rb.ui32), noalias=True)
    size = k.arg("size", rb.ui32, range=(1, 1 << 30))
    k.workgroups(rb.ceil_div(size, BYTES_PER_GROUP))

    item, start = k.workitem_id.x, k.workgroup_id.x * BYTES_PER_GROUP
    local = k.lds(rb.ui32, BINS)
    local[item] = 0
    k.barrier()
    for i in k.range(start + item, rb.minimum(start + BYTES_PER_GROUP, size), BINS):
        local.atomic("add", data[i], 1)
    k.barrier()
    counts.atomic("add", item, local[item], when=local[item] != 0)
    return k


if __name__ == "__main__":
    print("// launch: size=10000 data=random:10000 counts=zeros:256")
    print(histogram())
