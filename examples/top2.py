"""The router of a mixture of experts: each token's two best experts of up to 256, and their softmax weights.

One wave takes a token. Logits must be finite; of equal ones, the lower expert wins.

python examples/top2.py gfx942 | rr-run - --target gfx942
"""

import math
import sys
from functools import reduce

from rocroller_dialect import builder as rb


def best(logits: list[rb.Value], numbers: list[rb.Value], none: int) -> tuple[rb.Value, rb.Value]:
    """The wave's greatest logit, and the number of the first expert that has it."""
    greatest = rb.wave_reduce("max", reduce(rb.maximum, logits))
    candidates = [rb.select(logit == greatest, number, none) for logit, number in zip(logits, numbers)]
    return greatest, rb.wave_reduce("min", reduce(rb.minimum, candidates))


def top2(target: str, most_experts: int = 256) -> rb.Kernel:
    lanes = rb.lanes(target)
    k = rb.Kernel("top2", workgroup_size=lanes, max_workgroups=1 << 20)
    src = k.arg("logits", rb.pointer(rb.f32), noalias=True)
    choices = k.arg("choices", rb.pointer(rb.vector(2, rb.ui32)), noalias=True)
    weights = k.arg("weights", rb.pointer(rb.vector(2, rb.f32)), noalias=True)
    tokens = k.arg("tokens", rb.ui32, range=(1, 1 << 20))
    experts = k.arg("experts", rb.ui32, range=(2, most_experts))
    k.workgroups(tokens)

    token = k.workgroup_id.x
    numbers = [k.workitem_id.x + first for first in range(0, most_experts, lanes)]
    logits = [src.load(token * experts + n, when=n < experts, otherwise=-math.inf) for n in numbers]
    first_logit, first = best(logits, numbers, most_experts)
    others = [rb.select(n == first, -math.inf, logit) for n, logit in zip(numbers, logits)]
    second_logit, second = best(others, numbers, most_experts)
    ratio = rb.exp(second_logit - first_logit)
    with k.when(k.workitem_id.x == 0):
        choices[token] = rb.concatenate([first, second])
        weights[token] = rb.concatenate([rb.constant(1, rb.f32), ratio]) * rb.rcp(1 + ratio)
    return k


if __name__ == "__main__":
    print("// launch: tokens=5 experts=160 logits=random:800 choices=zeros:5 weights=zeros:5")
    print(top2(sys.argv[1] if len(sys.argv) > 1 else "gfx942"))
