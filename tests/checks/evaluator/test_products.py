"""Matrix products: the layouts, and the evaluator against NumPy."""

import numpy as np
import pytest

from rocroller_dialect.checks.evaluator.exact import as_numbers
from rocroller_dialect.checks.evaluator.floats import encode
from rocroller_dialect.checks.evaluator.products import multiply
from rocroller_dialect.checks.evaluator.value import Value
from rocroller_dialect.core.datatypes import E8M0, F16, F32, F64, FP4, FP8, FP8_FNUZ, vector
from rocroller_dialect.core.errors import UnsupportedError
from rocroller_dialect.core.matrices import find_product, products
from rocroller_dialect.core.targets import TARGETS


def spread(matrix, layout, t):
    lanes = np.stack([matrix[layout.place(np.arange(layout.lanes), e)] for e in range(layout.length)], axis=1)
    return Value(vector(layout.length, t), encode(lanes, t) if t.is_float else lanes.astype(f"i{t.size}"))


@pytest.mark.parametrize(
    ("target", "shape", "types", "operand", "lane", "element", "place"),
    [
        ("gfx90a", (16, 16, 16), (F16, F16, F32), "a", 37, 3, (5, 11)),
        ("gfx90a", (16, 16, 16), (F16, F16, F32), "b", 37, 3, (11, 5)),
        ("gfx942", (32, 32, 8), (F16, F16, F32), "c", 37, 9, (21, 5)),
        ("gfx942", (16, 16, 4), (F64, F64, F64), "c", 37, 3, (14, 5)),
        ("gfx950", (16, 16, 128), (FP8, FP4, F32), "a", 37, 17, (5, 97)),
        ("gfx950", (16, 16, 128), (FP8, FP4, F32), "b", 37, 17, (81, 5)),
        ("gfx950", (32, 32, 64), (FP8, FP8, F32), "a", 37, 17, (5, 49)),
        ("gfx950", (16, 16, 128), (FP8, FP4, F32), "b_scale", 37, 0, (2, 5)),
        ("gfx1201", (16, 16, 16), (F16, F16, F32), "a", 21, 5, (5, 13)),
        ("gfx1201", (16, 16, 16), (FP8, FP8, F32), "a", 21, 1, (5, 9)),
        ("gfx1201", (16, 16, 16), (F16, F16, F16), "c", 21, 1, (9, 5)),
    ],
)
def test_layouts(target, shape, types, operand, lane, element, place):
    assert getattr(find_product(shape, types, TARGETS[target]), f"{operand}_layout").place(lane, element) == place


@pytest.mark.parametrize("target", TARGETS.values(), ids=str)
def test_every_product_is_exact_on_small_integers(target):
    rng = np.random.default_rng(0)
    for product in products(target):
        m, n, k = product.shape
        a, b, c = (rng.integers(0, 4, size) for size in ((m, k), (k, n), (m, n)))
        c += 1
        operands = [spread(a, product.a_layout, product.a), spread(b, product.b_layout, product.b)]
        operands.append(spread(c, product.c_layout, product.c))
        if product.takes_scales:
            a_scales, b_scales = (2.0 ** rng.integers(-2, 3, size) for size in ((m, k // 32), (k // 32, n)))
            operands += [spread(a_scales, product.a_scale_layout, E8M0), spread(b_scales, product.b_scale_layout, E8M0)]
            a, b = a * a_scales.repeat(32, 1), b * b_scales.repeat(32, 0)
        with np.errstate(all="ignore"):
            result = multiply(product, operands, product.lanes)
        np.testing.assert_array_equal(result.data, spread(a @ b + c, product.c_layout, product.c).data)
        assert result.tolerance is None


def test_a_sum_in_any_order_is_admitted_and_a_lost_term_is_not():
    product, rng = find_product((16, 16, 4), (F32, F32, F32), TARGETS["gfx942"]), np.random.default_rng(0)
    a, b, c = (rng.uniform(0.5, 2, size).astype(np.float32) for size in ((16, 4), (4, 16), (16, 16)))
    layouts = (product.a_layout, product.b_layout, product.c_layout)
    result = multiply(product, [spread(matrix, layout, F32) for matrix, layout in zip((a, b, c), layouts)], 64)
    terms = [c, *(np.outer(a[:, k], b[k]) for k in range(4))]
    for _ in range(10):
        total = sum(terms[i] for i in rng.permutation(5))
        assert result.bounds.admit(spread(total, product.c_layout, F32).data, F32).all()
    assert not result.bounds.admit(spread(sum(terms[:4]), product.c_layout, F32).data, F32).any()
    low, high = (as_numbers(end, F32) for end in result.bounds.ends(F32))
    assert (high / low).max() < 1 + 2e-6


@pytest.mark.parametrize(
    ("target", "row", "column", "results"),
    [
        ("gfx90a", [2.0**-15], [1024], [0, 2.0**-5]),
        ("gfx942", [2.0**-24, 2.0**-14], [1024, 2.0**-15], [2.0**-14, 2.0**-14 + 2.0**-29]),
        ("gfx1201", [2.0**-24, 2.0**-14], [1024, 2.0**-15], [2.0**-14, 2.0**-14 + 2.0**-29]),
    ],
)
def test_subnormals_may_be_flushed_or_lose_bits_in_their_alignment(target, row, column, results):
    product, (a, b, c) = find_product((16, 16, 16), (F16, F16, F32), TARGETS[target]), np.zeros((3, 16, 16))
    a[0, : len(row)], b[: len(column), 0] = row, column
    operands = [spread(a, product.a_layout, F16), spread(b, product.b_layout, F16), spread(c, product.c_layout, F32)]
    with np.errstate(all="ignore"):
        bounds = multiply(product, operands, product.lanes).bounds
    for result in [*results, 3 * results[-1]]:
        c[0, 0] = result
        assert bounds.admit(spread(c, product.c_layout, F32).data, F32).all() == (result in results)


def test_a_missing_product_names_the_targets_that_have_it():
    with pytest.raises(UnsupportedError, match=r"gfx90a has no matrix_multiply .* it is on gfx942$"):
        find_product((16, 16, 32), (FP8_FNUZ, FP8_FNUZ, F32), TARGETS["gfx90a"])
    with pytest.raises(UnsupportedError, match="no target has it"):
        find_product((16, 16, 16), (F16, F16, F32), TARGETS["gfx950"], scaled=True)
