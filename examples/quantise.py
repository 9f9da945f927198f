"""Quantises bf16 to MXFP4: each block of 32 values becomes 4-bit floats that share one E8M0 scale.

python examples/quantise.py | rr-run - --target gfx950
"""

from functools import reduce

from rocroller_dialect import builder as rb

THREADS, BLOCK = 256, 32
LARGEST_EXPONENT = 2
"""Of an f4E2M1FN, whose largest value is 1.5 * 2^2."""


def quantise() -> rb.Kernel:
    k = rb.Kernel("quantise", workgroup_size=THREADS, max_workgroups=1 << 16)
    src = k.arg("src", rb.pointer(rb.vector(BLOCK, rb.bf16)), noalias=True)
    codes = k.arg("codes", rb.pointer(rb.vector(BLOCK, rb.f4E2M1FN)), noalias=True)
    scales = k.arg("scales", rb.pointer(rb.f8E8M0FNU), noalias=True)
    blocks = k.arg("blocks", rb.ui32, range=(1, THREADS << 16))
    k.workgroups(rb.ceil_div(blocks, THREADS))

    i = k.workgroup_id.x * THREADS + k.workitem_id.x
    with k.if_(i < blocks):
        values = src[i].convert(rb.f32)
        largest = reduce(rb.maximum, (abs(values[n]) for n in range(BLOCK)))
        # As the OCP's specification has it, the scale gives the largest value the largest exponent.
        exponent = rb.maximum(largest.reinterpret(rb.ui32) >> 23, LARGEST_EXPONENT) - LARGEST_EXPONENT
        scale = exponent.convert(rb.ui8).reinterpret(rb.f8E8M0FNU)
        codes[i] = rb.scaled_convert(values, scale, rb.f4E2M1FN)
        scales[i] = scale
    return k


if __name__ == "__main__":
    print("// launch: blocks=100 src=random:100 codes=zeros:100 scales=zeros:100")
    print(quantise())
