// RUN: rr-opt %s -p rr-simplify | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @and_zero(
// CHECK-NEXT: %c0 = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %c0
func.func @and_zero(%x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.and %x, %c0 : ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @and_zero_near_miss(
// CHECK: %r = rrexpr.and %x, %c1 : ui32
func.func @and_zero_near_miss(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.and %x, %c1 : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @and_clears_nothing(
// CHECK-NEXT: func.return %x
func.func @and_clears_nothing(%x: ui8) -> ui8 {
  %c255 = rrexpr.constant 255 : ui8
  %r = rrexpr.and %x, %c255 : ui8
  func.return %r : ui8
}

// It stays: 254 stands in place of 255.
// CHECK-LABEL: @and_clears_nothing_near_miss(
// CHECK: %r = rrexpr.and %x, %c254 : ui8
func.func @and_clears_nothing_near_miss(%x: ui8) -> ui8 {
  %c254 = rrexpr.constant 254 : ui8
  %r = rrexpr.and %x, %c254 : ui8
  func.return %r : ui8
}

// CHECK-LABEL: @and_true(
// CHECK-NEXT: func.return %p
func.func @and_true(%p: i1) -> i1 {
  %true = rrexpr.constant true : i1
  %r = rrexpr.and %p, %true : i1
  func.return %r : i1
}

// It stays: an operand is not constant.
// CHECK-LABEL: @and_true_near_miss(
// CHECK: %r = rrexpr.and %p, %k : i1
func.func @and_true_near_miss(%k: i1, %p: i1) -> i1 {
  %r = rrexpr.and %p, %k : i1
  func.return %r : i1
}

// CHECK-LABEL: @or_zero(
// CHECK-NEXT: func.return %x
func.func @or_zero(%x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.or %x, %c0 : ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @or_zero_near_miss(
// CHECK: %r = rrexpr.or %x, %c1 : ui32
func.func @or_zero_near_miss(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.or %x, %c1 : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @or_ones(
// CHECK-NEXT: %c = rrexpr.constant 4294967295 : ui32
// CHECK-NEXT: func.return %c
func.func @or_ones(%x: ui32) -> ui32 {
  %c = rrexpr.constant 4294967295 : ui32
  %r = rrexpr.or %x, %c : ui32
  func.return %r : ui32
}

// It stays: 4294967294 stands in place of 4294967295.
// CHECK-LABEL: @or_ones_near_miss(
// CHECK: %r = rrexpr.or %x, %c : ui32
func.func @or_ones_near_miss(%x: ui32) -> ui32 {
  %c = rrexpr.constant 4294967294 : ui32
  %r = rrexpr.or %x, %c : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @xor_zero(
// CHECK-NEXT: func.return %x
func.func @xor_zero(%x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.xor %x, %c0 : ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @xor_zero_near_miss(
// CHECK: %r = rrexpr.xor %x, %c1 : ui32
func.func @xor_zero_near_miss(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.xor %x, %c1 : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @xor_ones(
// CHECK-NEXT: %r = rrexpr.not %x : ui32
// CHECK-NEXT: func.return %r
func.func @xor_ones(%x: ui32) -> ui32 {
  %c = rrexpr.constant 4294967295 : ui32
  %r = rrexpr.xor %x, %c : ui32
  func.return %r : ui32
}

// It stays: 4294967294 stands in place of 4294967295.
// CHECK-LABEL: @xor_ones_near_miss(
// CHECK: %r = rrexpr.xor %x, %c : ui32
func.func @xor_ones_near_miss(%x: ui32) -> ui32 {
  %c = rrexpr.constant 4294967294 : ui32
  %r = rrexpr.xor %x, %c : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @and_self(
// CHECK-NEXT: func.return %x
func.func @and_self(%x: ui32) -> ui32 {
  %r = rrexpr.and %x, %x : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @and_self_near_miss(
// CHECK: %r = rrexpr.and %x, %other : ui32
func.func @and_self_near_miss(%other: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.and %x, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @or_self(
// CHECK-NEXT: func.return %x
func.func @or_self(%x: ui32) -> ui32 {
  %r = rrexpr.or %x, %x : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @or_self_near_miss(
// CHECK: %r = rrexpr.or %x, %other : ui32
func.func @or_self_near_miss(%other: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.or %x, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @xor_self(
// CHECK-NEXT: %r = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %r
func.func @xor_self(%x: ui32) -> ui32 {
  %r = rrexpr.xor %x, %x : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @xor_self_near_miss(
// CHECK: %r = rrexpr.xor %x, %other : ui32
func.func @xor_self_near_miss(%other: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.xor %x, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @not_not(
// CHECK-NEXT: func.return %x
func.func @not_not(%x: ui32) -> ui32 {
  %inverse = rrexpr.not %x : ui32
  %r = rrexpr.not %inverse : ui32
  func.return %r : ui32
}

// It stays: `neg` stands in place of `not`.
// CHECK-LABEL: @not_not_near_miss(
// CHECK: %r = rrexpr.not %negated : ui32
func.func @not_not_near_miss(%x: ui32) -> ui32 {
  %negated = rrexpr.neg %x : ui32
  %r = rrexpr.not %negated : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @and_complement(
// CHECK-NEXT: %r = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %r
func.func @and_complement(%x: ui32) -> ui32 {
  %inverse = rrexpr.not %x : ui32
  %r = rrexpr.and %x, %inverse : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @and_complement_near_miss(
// CHECK: %r = rrexpr.and %x, %inverse : ui32
func.func @and_complement_near_miss(%other: ui32, %x: ui32) -> ui32 {
  %inverse = rrexpr.not %other : ui32
  %r = rrexpr.and %x, %inverse : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @or_complement(
// CHECK-NEXT: %r = rrexpr.constant 4294967295 : ui32
// CHECK-NEXT: func.return %r
func.func @or_complement(%x: ui32) -> ui32 {
  %inverse = rrexpr.not %x : ui32
  %r = rrexpr.or %x, %inverse : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @or_complement_near_miss(
// CHECK: %r = rrexpr.or %x, %inverse : ui32
func.func @or_complement_near_miss(%other: ui32, %x: ui32) -> ui32 {
  %inverse = rrexpr.not %other : ui32
  %r = rrexpr.or %x, %inverse : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @xor_complement(
// CHECK-NEXT: %r = rrexpr.constant 4294967295 : ui32
// CHECK-NEXT: func.return %r
func.func @xor_complement(%x: ui32) -> ui32 {
  %inverse = rrexpr.not %x : ui32
  %r = rrexpr.xor %x, %inverse : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @xor_complement_near_miss(
// CHECK: %r = rrexpr.xor %x, %inverse : ui32
func.func @xor_complement_near_miss(%other: ui32, %x: ui32) -> ui32 {
  %inverse = rrexpr.not %other : ui32
  %r = rrexpr.xor %x, %inverse : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @and_absorbs_or(
// CHECK-NEXT: func.return %x
func.func @and_absorbs_or(%x: ui32, %y: ui32) -> ui32 {
  %either = rrexpr.or %x, %y : ui32
  %r = rrexpr.and %x, %either : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @and_absorbs_or_near_miss(
// CHECK: %r = rrexpr.and %x, %either : ui32
func.func @and_absorbs_or_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %either = rrexpr.or %other, %y : ui32
  %r = rrexpr.and %x, %either : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @or_absorbs_and(
// CHECK-NEXT: func.return %x
func.func @or_absorbs_and(%x: ui32, %y: ui32) -> ui32 {
  %both = rrexpr.and %x, %y : ui32
  %r = rrexpr.or %x, %both : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @or_absorbs_and_near_miss(
// CHECK: %r = rrexpr.or %x, %both : ui32
func.func @or_absorbs_and_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %both = rrexpr.and %other, %y : ui32
  %r = rrexpr.or %x, %both : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @and_twice(
// CHECK-NEXT: %both = rrexpr.and %x, %y : ui32
// CHECK-NEXT: func.return %both
func.func @and_twice(%x: ui32, %y: ui32) -> ui32 {
  %both = rrexpr.and %x, %y : ui32
  %r = rrexpr.and %x, %both : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @and_twice_near_miss(
// CHECK: %r = rrexpr.and %x, %both : ui32
func.func @and_twice_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %both = rrexpr.and %other, %y : ui32
  %r = rrexpr.and %x, %both : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @or_twice(
// CHECK-NEXT: %either = rrexpr.or %x, %y : ui32
// CHECK-NEXT: func.return %either
func.func @or_twice(%x: ui32, %y: ui32) -> ui32 {
  %either = rrexpr.or %x, %y : ui32
  %r = rrexpr.or %x, %either : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @or_twice_near_miss(
// CHECK: %r = rrexpr.or %x, %either : ui32
func.func @or_twice_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %either = rrexpr.or %other, %y : ui32
  %r = rrexpr.or %x, %either : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @xor_twice(
// CHECK-NEXT: func.return %y
func.func @xor_twice(%x: ui32, %y: ui32) -> ui32 {
  %flipped = rrexpr.xor %x, %y : ui32
  %r = rrexpr.xor %x, %flipped : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @xor_twice_near_miss(
// CHECK: %r = rrexpr.xor %x, %flipped : ui32
func.func @xor_twice_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %flipped = rrexpr.xor %other, %y : ui32
  %r = rrexpr.xor %x, %flipped : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @and_of_nots(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.or %x, %y : ui32
// CHECK-NEXT: %r = rrexpr.not %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @and_of_nots(%x: ui32, %y: ui32) -> ui32 {
  %inverse = rrexpr.not %x : ui32
  %inverse2 = rrexpr.not %y : ui32
  %r = rrexpr.and %inverse, %inverse2 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @and_of_nots_near_miss(
// CHECK: %r = rrexpr.and %inverse, %inverse2 : ui32
func.func @and_of_nots_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %inverse = rrexpr.not %x : ui32
  %inverse2 = rrexpr.not %y : ui32
  %r = rrexpr.and %inverse, %inverse2 : ui32
  func.return %r, %inverse : ui32, ui32
}

// CHECK-LABEL: @or_of_nots(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.and %x, %y : ui32
// CHECK-NEXT: %r = rrexpr.not %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @or_of_nots(%x: ui32, %y: ui32) -> ui32 {
  %inverse = rrexpr.not %x : ui32
  %inverse2 = rrexpr.not %y : ui32
  %r = rrexpr.or %inverse, %inverse2 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @or_of_nots_near_miss(
// CHECK: %r = rrexpr.or %inverse, %inverse2 : ui32
func.func @or_of_nots_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %inverse = rrexpr.not %x : ui32
  %inverse2 = rrexpr.not %y : ui32
  %r = rrexpr.or %inverse, %inverse2 : ui32
  func.return %r, %inverse : ui32, ui32
}

// CHECK-LABEL: @xor_of_nots(
// CHECK-NEXT: %r = rrexpr.xor %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @xor_of_nots(%x: ui32, %y: ui32) -> ui32 {
  %inverse = rrexpr.not %x : ui32
  %inverse2 = rrexpr.not %y : ui32
  %r = rrexpr.xor %inverse, %inverse2 : ui32
  func.return %r : ui32
}

// It stays: `neg` stands in place of `not`.
// CHECK-LABEL: @xor_of_nots_near_miss(
// CHECK: %r = rrexpr.xor %inverse, %negated : ui32
func.func @xor_of_nots_near_miss(%x: ui32, %y: ui32) -> ui32 {
  %inverse = rrexpr.not %x : ui32
  %negated = rrexpr.neg %y : ui32
  %r = rrexpr.xor %inverse, %negated : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @xor_of_not(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4294967292 : ui32
// CHECK-NEXT: %r = rrexpr.xor %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @xor_of_not(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %inverse = rrexpr.not %x : ui32
  %r = rrexpr.xor %inverse, %c3 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @xor_of_not_near_miss(
// CHECK: %r = rrexpr.xor %inverse, %k : ui32
func.func @xor_of_not_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %inverse = rrexpr.not %x : ui32
  %r = rrexpr.xor %inverse, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @lt_self(
// CHECK-NEXT: %r = rrexpr.constant false : i1
// CHECK-NEXT: func.return %r
func.func @lt_self(%x: ui32) -> i1 {
  %r = rrexpr.cmp lt, %x, %x : ui32
  func.return %r : i1
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @lt_self_near_miss(
// CHECK: %r = rrexpr.cmp lt, %x, %other : ui32
func.func @lt_self_near_miss(%other: ui32, %x: ui32) -> i1 {
  %r = rrexpr.cmp lt, %x, %other : ui32
  func.return %r : i1
}

// CHECK-LABEL: @not_lt(
// CHECK-NEXT: %r = rrexpr.cmp ge, %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @not_lt(%x: ui32, %y: ui32) -> i1 {
  %test = rrexpr.cmp lt, %x, %y : ui32
  %r = rrexpr.not %test : i1
  func.return %r : i1
}

// It stays: an inner value has another user.
// CHECK-LABEL: @not_lt_near_miss(
// CHECK: %r = rrexpr.not %test : i1
func.func @not_lt_near_miss(%x: ui32, %y: ui32) -> (i1, i1) {
  %test = rrexpr.cmp lt, %x, %y : ui32
  %r = rrexpr.not %test : i1
  func.return %r, %test : i1, i1
}

// CHECK-LABEL: @le_self(
// CHECK-NEXT: %r = rrexpr.constant true : i1
// CHECK-NEXT: func.return %r
func.func @le_self(%x: ui32) -> i1 {
  %r = rrexpr.cmp le, %x, %x : ui32
  func.return %r : i1
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @le_self_near_miss(
// CHECK: %r = rrexpr.cmp le, %x, %other : ui32
func.func @le_self_near_miss(%other: ui32, %x: ui32) -> i1 {
  %r = rrexpr.cmp le, %x, %other : ui32
  func.return %r : i1
}

// CHECK-LABEL: @not_le(
// CHECK-NEXT: %r = rrexpr.cmp gt, %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @not_le(%x: ui32, %y: ui32) -> i1 {
  %test = rrexpr.cmp le, %x, %y : ui32
  %r = rrexpr.not %test : i1
  func.return %r : i1
}

// It stays: an inner value has another user.
// CHECK-LABEL: @not_le_near_miss(
// CHECK: %r = rrexpr.not %test : i1
func.func @not_le_near_miss(%x: ui32, %y: ui32) -> (i1, i1) {
  %test = rrexpr.cmp le, %x, %y : ui32
  %r = rrexpr.not %test : i1
  func.return %r, %test : i1, i1
}

// CHECK-LABEL: @gt_self(
// CHECK-NEXT: %r = rrexpr.constant false : i1
// CHECK-NEXT: func.return %r
func.func @gt_self(%x: ui32) -> i1 {
  %r = rrexpr.cmp gt, %x, %x : ui32
  func.return %r : i1
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @gt_self_near_miss(
// CHECK: %r = rrexpr.cmp gt, %x, %other : ui32
func.func @gt_self_near_miss(%other: ui32, %x: ui32) -> i1 {
  %r = rrexpr.cmp gt, %x, %other : ui32
  func.return %r : i1
}

// CHECK-LABEL: @not_gt(
// CHECK-NEXT: %r = rrexpr.cmp le, %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @not_gt(%x: ui32, %y: ui32) -> i1 {
  %test = rrexpr.cmp gt, %x, %y : ui32
  %r = rrexpr.not %test : i1
  func.return %r : i1
}

// It stays: an inner value has another user.
// CHECK-LABEL: @not_gt_near_miss(
// CHECK: %r = rrexpr.not %test : i1
func.func @not_gt_near_miss(%x: ui32, %y: ui32) -> (i1, i1) {
  %test = rrexpr.cmp gt, %x, %y : ui32
  %r = rrexpr.not %test : i1
  func.return %r, %test : i1, i1
}

// CHECK-LABEL: @ge_self(
// CHECK-NEXT: %r = rrexpr.constant true : i1
// CHECK-NEXT: func.return %r
func.func @ge_self(%x: ui32) -> i1 {
  %r = rrexpr.cmp ge, %x, %x : ui32
  func.return %r : i1
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @ge_self_near_miss(
// CHECK: %r = rrexpr.cmp ge, %x, %other : ui32
func.func @ge_self_near_miss(%other: ui32, %x: ui32) -> i1 {
  %r = rrexpr.cmp ge, %x, %other : ui32
  func.return %r : i1
}

// CHECK-LABEL: @not_ge(
// CHECK-NEXT: %r = rrexpr.cmp lt, %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @not_ge(%x: ui32, %y: ui32) -> i1 {
  %test = rrexpr.cmp ge, %x, %y : ui32
  %r = rrexpr.not %test : i1
  func.return %r : i1
}

// It stays: an inner value has another user.
// CHECK-LABEL: @not_ge_near_miss(
// CHECK: %r = rrexpr.not %test : i1
func.func @not_ge_near_miss(%x: ui32, %y: ui32) -> (i1, i1) {
  %test = rrexpr.cmp ge, %x, %y : ui32
  %r = rrexpr.not %test : i1
  func.return %r, %test : i1, i1
}

// CHECK-LABEL: @eq_self(
// CHECK-NEXT: %r = rrexpr.constant true : i1
// CHECK-NEXT: func.return %r
func.func @eq_self(%x: ui32) -> i1 {
  %r = rrexpr.cmp eq, %x, %x : ui32
  func.return %r : i1
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @eq_self_near_miss(
// CHECK: %r = rrexpr.cmp eq, %x, %other : ui32
func.func @eq_self_near_miss(%other: ui32, %x: ui32) -> i1 {
  %r = rrexpr.cmp eq, %x, %other : ui32
  func.return %r : i1
}

// CHECK-LABEL: @not_eq(
// CHECK-NEXT: %r = rrexpr.cmp ne, %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @not_eq(%x: ui32, %y: ui32) -> i1 {
  %test = rrexpr.cmp eq, %x, %y : ui32
  %r = rrexpr.not %test : i1
  func.return %r : i1
}

// It stays: an inner value has another user.
// CHECK-LABEL: @not_eq_near_miss(
// CHECK: %r = rrexpr.not %test : i1
func.func @not_eq_near_miss(%x: ui32, %y: ui32) -> (i1, i1) {
  %test = rrexpr.cmp eq, %x, %y : ui32
  %r = rrexpr.not %test : i1
  func.return %r, %test : i1, i1
}

// CHECK-LABEL: @ne_self(
// CHECK-NEXT: %r = rrexpr.constant false : i1
// CHECK-NEXT: func.return %r
func.func @ne_self(%x: ui32) -> i1 {
  %r = rrexpr.cmp ne, %x, %x : ui32
  func.return %r : i1
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @ne_self_near_miss(
// CHECK: %r = rrexpr.cmp ne, %x, %other : ui32
func.func @ne_self_near_miss(%other: ui32, %x: ui32) -> i1 {
  %r = rrexpr.cmp ne, %x, %other : ui32
  func.return %r : i1
}

// CHECK-LABEL: @not_ne(
// CHECK-NEXT: %r = rrexpr.cmp eq, %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @not_ne(%x: ui32, %y: ui32) -> i1 {
  %test = rrexpr.cmp ne, %x, %y : ui32
  %r = rrexpr.not %test : i1
  func.return %r : i1
}

// It stays: an inner value has another user.
// CHECK-LABEL: @not_ne_near_miss(
// CHECK: %r = rrexpr.not %test : i1
func.func @not_ne_near_miss(%x: ui32, %y: ui32) -> (i1, i1) {
  %test = rrexpr.cmp ne, %x, %y : ui32
  %r = rrexpr.not %test : i1
  func.return %r, %test : i1, i1
}

// CHECK-LABEL: @lt_least(
// CHECK-NEXT: %r = rrexpr.constant false : i1
// CHECK-NEXT: func.return %r
func.func @lt_least(%x: ui32) -> i1 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.cmp lt, %x, %c0 : ui32
  func.return %r : i1
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @lt_least_near_miss(
// CHECK: %r = rrexpr.cmp lt, %x, %c1 : ui32
func.func @lt_least_near_miss(%x: ui32) -> i1 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.cmp lt, %x, %c1 : ui32
  func.return %r : i1
}

// CHECK-LABEL: @ge_least(
// CHECK-NEXT: %r = rrexpr.constant true : i1
// CHECK-NEXT: func.return %r
func.func @ge_least(%x: ui32) -> i1 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.cmp ge, %x, %c0 : ui32
  func.return %r : i1
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @ge_least_near_miss(
// CHECK: %r = rrexpr.cmp ge, %x, %c1 : ui32
func.func @ge_least_near_miss(%x: ui32) -> i1 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.cmp ge, %x, %c1 : ui32
  func.return %r : i1
}

// CHECK-LABEL: @gt_greatest(
// CHECK-NEXT: %r = rrexpr.constant false : i1
// CHECK-NEXT: func.return %r
func.func @gt_greatest(%x: ui32) -> i1 {
  %c = rrexpr.constant 4294967295 : ui32
  %r = rrexpr.cmp gt, %x, %c : ui32
  func.return %r : i1
}

// It stays: 4294967294 stands in place of 4294967295.
// CHECK-LABEL: @gt_greatest_near_miss(
// CHECK: %r = rrexpr.cmp gt, %x, %c : ui32
func.func @gt_greatest_near_miss(%x: ui32) -> i1 {
  %c = rrexpr.constant 4294967294 : ui32
  %r = rrexpr.cmp gt, %x, %c : ui32
  func.return %r : i1
}

// CHECK-LABEL: @le_greatest(
// CHECK-NEXT: %r = rrexpr.constant true : i1
// CHECK-NEXT: func.return %r
func.func @le_greatest(%x: ui32) -> i1 {
  %c = rrexpr.constant 4294967295 : ui32
  %r = rrexpr.cmp le, %x, %c : ui32
  func.return %r : i1
}

// It stays: 4294967294 stands in place of 4294967295.
// CHECK-LABEL: @le_greatest_near_miss(
// CHECK: %r = rrexpr.cmp le, %x, %c : ui32
func.func @le_greatest_near_miss(%x: ui32) -> i1 {
  %c = rrexpr.constant 4294967294 : ui32
  %r = rrexpr.cmp le, %x, %c : ui32
  func.return %r : i1
}

// CHECK-LABEL: @eq_truth(
// CHECK-NEXT: func.return %p
func.func @eq_truth(%p: i1) -> i1 {
  %true = rrexpr.constant true : i1
  %r = rrexpr.cmp eq, %p, %true : i1
  func.return %r : i1
}

// It stays: an operand is not constant.
// CHECK-LABEL: @eq_truth_near_miss(
// CHECK: %r = rrexpr.cmp eq, %p, %k : i1
func.func @eq_truth_near_miss(%k: i1, %p: i1) -> i1 {
  %r = rrexpr.cmp eq, %p, %k : i1
  func.return %r : i1
}

// CHECK-LABEL: @ne_truth(
// CHECK-NEXT: %r = rrexpr.not %p : i1
// CHECK-NEXT: func.return %r
func.func @ne_truth(%p: i1) -> i1 {
  %true = rrexpr.constant true : i1
  %r = rrexpr.cmp ne, %p, %true : i1
  func.return %r : i1
}

// It stays: an operand is not constant.
// CHECK-LABEL: @ne_truth_near_miss(
// CHECK: %r = rrexpr.cmp ne, %p, %k : i1
func.func @ne_truth_near_miss(%k: i1, %p: i1) -> i1 {
  %r = rrexpr.cmp ne, %p, %k : i1
  func.return %r : i1
}

// CHECK-LABEL: @eq_of_sub(
// CHECK-NEXT: %r = rrexpr.cmp eq, %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @eq_of_sub(%x: ui32, %y: ui32) -> i1 {
  %c0 = rrexpr.constant 0 : ui32
  %difference = rrexpr.sub %x, %y : ui32
  %r = rrexpr.cmp eq, %difference, %c0 : ui32
  func.return %r : i1
}

// It stays: an inner value has another user.
// CHECK-LABEL: @eq_of_sub_near_miss(
// CHECK: %r = rrexpr.cmp eq, %difference, %c0 : ui32
func.func @eq_of_sub_near_miss(%x: ui32, %y: ui32) -> (i1, ui32) {
  %c0 = rrexpr.constant 0 : ui32
  %difference = rrexpr.sub %x, %y : ui32
  %r = rrexpr.cmp eq, %difference, %c0 : ui32
  func.return %r, %difference : i1, ui32
}

// CHECK-LABEL: @eq_of_add(
// CHECK-NEXT: %c4 = rrexpr.constant 4 : ui32
// CHECK-NEXT: %r = rrexpr.cmp eq, %x, %c4 : ui32
// CHECK-NEXT: func.return %r
func.func @eq_of_add(%x: ui32) -> i1 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %sum = rrexpr.add %x, %c4 : ui32
  %r = rrexpr.cmp eq, %sum, %c8 : ui32
  func.return %r : i1
}

// It stays: an inner value has another user.
// CHECK-LABEL: @eq_of_add_near_miss(
// CHECK: %r = rrexpr.cmp eq, %sum, %c8 : ui32
func.func @eq_of_add_near_miss(%x: ui32) -> (i1, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %sum = rrexpr.add %x, %c4 : ui32
  %r = rrexpr.cmp eq, %sum, %c8 : ui32
  func.return %r, %sum : i1, ui32
}

// CHECK-LABEL: @eq_of_truth(
// CHECK-NEXT: %r = rrexpr.not %p : i1
// CHECK-NEXT: func.return %r
func.func @eq_of_truth(%p: i1) -> i1 {
  %c0 = rrexpr.constant 0 : ui32
  %converted = rrexpr.convert %p : i1 to ui32
  %r = rrexpr.cmp eq, %converted, %c0 : ui32
  func.return %r : i1
}

// It stays: 2 stands in place of 0.
// CHECK-LABEL: @eq_of_truth_near_miss(
// CHECK: %r = rrexpr.cmp eq, %converted, %c2 : ui32
func.func @eq_of_truth_near_miss(%p: i1) -> i1 {
  %c2 = rrexpr.constant 2 : ui32
  %converted = rrexpr.convert %p : i1 to ui32
  %r = rrexpr.cmp eq, %converted, %c2 : ui32
  func.return %r : i1
}

// CHECK-LABEL: @ne_of_sub(
// CHECK-NEXT: %r = rrexpr.cmp ne, %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @ne_of_sub(%x: ui32, %y: ui32) -> i1 {
  %c0 = rrexpr.constant 0 : ui32
  %difference = rrexpr.sub %x, %y : ui32
  %r = rrexpr.cmp ne, %difference, %c0 : ui32
  func.return %r : i1
}

// It stays: an inner value has another user.
// CHECK-LABEL: @ne_of_sub_near_miss(
// CHECK: %r = rrexpr.cmp ne, %difference, %c0 : ui32
func.func @ne_of_sub_near_miss(%x: ui32, %y: ui32) -> (i1, ui32) {
  %c0 = rrexpr.constant 0 : ui32
  %difference = rrexpr.sub %x, %y : ui32
  %r = rrexpr.cmp ne, %difference, %c0 : ui32
  func.return %r, %difference : i1, ui32
}

// CHECK-LABEL: @ne_of_add(
// CHECK-NEXT: %c4 = rrexpr.constant 4 : ui32
// CHECK-NEXT: %r = rrexpr.cmp ne, %x, %c4 : ui32
// CHECK-NEXT: func.return %r
func.func @ne_of_add(%x: ui32) -> i1 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %sum = rrexpr.add %x, %c4 : ui32
  %r = rrexpr.cmp ne, %sum, %c8 : ui32
  func.return %r : i1
}

// It stays: an inner value has another user.
// CHECK-LABEL: @ne_of_add_near_miss(
// CHECK: %r = rrexpr.cmp ne, %sum, %c8 : ui32
func.func @ne_of_add_near_miss(%x: ui32) -> (i1, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %sum = rrexpr.add %x, %c4 : ui32
  %r = rrexpr.cmp ne, %sum, %c8 : ui32
  func.return %r, %sum : i1, ui32
}

// CHECK-LABEL: @ne_of_truth(
// CHECK-NEXT: func.return %p
func.func @ne_of_truth(%p: i1) -> i1 {
  %c0 = rrexpr.constant 0 : ui32
  %converted = rrexpr.convert %p : i1 to ui32
  %r = rrexpr.cmp ne, %converted, %c0 : ui32
  func.return %r : i1
}

// It stays: 2 stands in place of 0.
// CHECK-LABEL: @ne_of_truth_near_miss(
// CHECK: %r = rrexpr.cmp ne, %converted, %c2 : ui32
func.func @ne_of_truth_near_miss(%p: i1) -> i1 {
  %c2 = rrexpr.constant 2 : ui32
  %converted = rrexpr.convert %p : i1 to ui32
  %r = rrexpr.cmp ne, %converted, %c2 : ui32
  func.return %r : i1
}

// CHECK-LABEL: @select_true(
// CHECK-NEXT: func.return %x
func.func @select_true(%x: ui32, %y: ui32) -> ui32 {
  %true = rrexpr.constant true : i1
  %r = rrexpr.select %true, %x, %y : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @select_true_near_miss(
// CHECK: %r = rrexpr.select %k, %x, %y : ui32
func.func @select_true_near_miss(%k: i1, %x: ui32, %y: ui32) -> ui32 {
  %r = rrexpr.select %k, %x, %y : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @select_false(
// CHECK-NEXT: func.return %y
func.func @select_false(%x: ui32, %y: ui32) -> ui32 {
  %false = rrexpr.constant false : i1
  %r = rrexpr.select %false, %x, %y : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @select_false_near_miss(
// CHECK: %r = rrexpr.select %k, %x, %y : ui32
func.func @select_false_near_miss(%k: i1, %x: ui32, %y: ui32) -> ui32 {
  %r = rrexpr.select %k, %x, %y : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @select_same(
// CHECK-NEXT: func.return %x
func.func @select_same(%p: i1, %x: ui32) -> ui32 {
  %r = rrexpr.select %p, %x, %x : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @select_same_near_miss(
// CHECK: %r = rrexpr.select %p, %x, %other : ui32
func.func @select_same_near_miss(%other: ui32, %p: i1, %x: ui32) -> ui32 {
  %r = rrexpr.select %p, %x, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @select_not(
// CHECK-NEXT: %r = rrexpr.select %p, %y, %x : ui32
// CHECK-NEXT: func.return %r
func.func @select_not(%p: i1, %x: ui32, %y: ui32) -> ui32 {
  %inverse = rrexpr.not %p : i1
  %r = rrexpr.select %inverse, %x, %y : ui32
  func.return %r : ui32
}

// It stays: an unknown value stands in place of the `not`.
// CHECK-LABEL: @select_not_near_miss(
// CHECK: %r = rrexpr.select %other, %x, %y : ui32
func.func @select_not_near_miss(%other: i1, %x: ui32, %y: ui32) -> ui32 {
  %r = rrexpr.select %other, %x, %y : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @select_again_if_true(
// CHECK-NEXT: %r = rrexpr.select %p, %x, %z : ui32
// CHECK-NEXT: func.return %r
func.func @select_again_if_true(%p: i1, %x: ui32, %y: ui32, %z: ui32) -> ui32 {
  %choice = rrexpr.select %p, %x, %y : ui32
  %r = rrexpr.select %p, %choice, %z : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %p.
// CHECK-LABEL: @select_again_if_true_near_miss(
// CHECK: %r = rrexpr.select %p, %choice, %z : ui32
func.func @select_again_if_true_near_miss(%other: i1, %p: i1, %x: ui32, %y: ui32, %z: ui32) -> ui32 {
  %choice = rrexpr.select %other, %x, %y : ui32
  %r = rrexpr.select %p, %choice, %z : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @select_again_if_false(
// CHECK-NEXT: %r = rrexpr.select %p, %x, %z : ui32
// CHECK-NEXT: func.return %r
func.func @select_again_if_false(%p: i1, %x: ui32, %y: ui32, %z: ui32) -> ui32 {
  %choice = rrexpr.select %p, %y, %z : ui32
  %r = rrexpr.select %p, %x, %choice : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %p.
// CHECK-LABEL: @select_again_if_false_near_miss(
// CHECK: %r = rrexpr.select %p, %x, %choice : ui32
func.func @select_again_if_false_near_miss(%other: i1, %p: i1, %x: ui32, %y: ui32, %z: ui32) -> ui32 {
  %choice = rrexpr.select %other, %y, %z : ui32
  %r = rrexpr.select %p, %x, %choice : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @select_one_or_zero(
// CHECK-NEXT: %r = rrexpr.convert %p : i1 to ui32
// CHECK-NEXT: func.return %r
func.func @select_one_or_zero(%p: i1) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.select %p, %c1, %c0 : ui32
  func.return %r : ui32
}

// It stays: 2 stands in place of 1.
// CHECK-LABEL: @select_one_or_zero_near_miss(
// CHECK: %r = rrexpr.select %p, %c2, %c0 : ui32
func.func @select_one_or_zero_near_miss(%p: i1) -> ui32 {
  %c2 = rrexpr.constant 2 : ui32
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.select %p, %c2, %c0 : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @select_false_or_true(
// CHECK-NEXT: %r = rrexpr.not %p : i1
// CHECK-NEXT: func.return %r
func.func @select_false_or_true(%p: i1) -> i1 {
  %false = rrexpr.constant false : i1
  %true = rrexpr.constant true : i1
  %r = rrexpr.select %p, %false, %true : i1
  func.return %r : i1
}

// It stays: an operand is not constant.
// CHECK-LABEL: @select_false_or_true_near_miss(
// CHECK: %r = rrexpr.select %p, %false, %k : i1
func.func @select_false_or_true_near_miss(%k: i1, %p: i1) -> i1 {
  %false = rrexpr.constant false : i1
  %r = rrexpr.select %p, %false, %k : i1
  func.return %r : i1
}

// CHECK-LABEL: @select_as_and(
// CHECK-NEXT: %r = rrexpr.and %p, %q : i1
// CHECK-NEXT: func.return %r
func.func @select_as_and(%p: i1, %q: i1) -> i1 {
  %false = rrexpr.constant false : i1
  %r = rrexpr.select %p, %q, %false : i1
  func.return %r : i1
}

// It stays: an operand is not constant.
// CHECK-LABEL: @select_as_and_near_miss(
// CHECK: %r = rrexpr.select %p, %q, %k : i1
func.func @select_as_and_near_miss(%k: i1, %p: i1, %q: i1) -> i1 {
  %r = rrexpr.select %p, %q, %k : i1
  func.return %r : i1
}

// CHECK-LABEL: @select_as_or(
// CHECK-NEXT: %r = rrexpr.or %p, %q : i1
// CHECK-NEXT: func.return %r
func.func @select_as_or(%p: i1, %q: i1) -> i1 {
  %true = rrexpr.constant true : i1
  %r = rrexpr.select %p, %true, %q : i1
  func.return %r : i1
}

// It stays: an operand is not constant.
// CHECK-LABEL: @select_as_or_near_miss(
// CHECK: %r = rrexpr.select %p, %k, %q : i1
func.func @select_as_or_near_miss(%k: i1, %p: i1, %q: i1) -> i1 {
  %r = rrexpr.select %p, %k, %q : i1
  func.return %r : i1
}

// CHECK-LABEL: @select_lt_as_min(
// CHECK-NEXT: %r = rrexpr.min %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @select_lt_as_min(%x: ui32, %y: ui32) -> ui32 {
  %test = rrexpr.cmp lt, %x, %y : ui32
  %r = rrexpr.select %test, %x, %y : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %y.
// CHECK-LABEL: @select_lt_as_min_near_miss(
// CHECK: %r = rrexpr.select %test, %x, %other : ui32
func.func @select_lt_as_min_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %test = rrexpr.cmp lt, %x, %y : ui32
  %r = rrexpr.select %test, %x, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @select_lt_as_max(
// CHECK-NEXT: %r = rrexpr.max %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @select_lt_as_max(%x: ui32, %y: ui32) -> ui32 {
  %test = rrexpr.cmp lt, %x, %y : ui32
  %r = rrexpr.select %test, %y, %x : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @select_lt_as_max_near_miss(
// CHECK: %r = rrexpr.select %test, %y, %other : ui32
func.func @select_lt_as_max_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %test = rrexpr.cmp lt, %x, %y : ui32
  %r = rrexpr.select %test, %y, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @select_le_as_min(
// CHECK-NEXT: %r = rrexpr.min %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @select_le_as_min(%x: ui32, %y: ui32) -> ui32 {
  %test = rrexpr.cmp le, %x, %y : ui32
  %r = rrexpr.select %test, %x, %y : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %y.
// CHECK-LABEL: @select_le_as_min_near_miss(
// CHECK: %r = rrexpr.select %test, %x, %other : ui32
func.func @select_le_as_min_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %test = rrexpr.cmp le, %x, %y : ui32
  %r = rrexpr.select %test, %x, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @select_le_as_max(
// CHECK-NEXT: %r = rrexpr.max %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @select_le_as_max(%x: ui32, %y: ui32) -> ui32 {
  %test = rrexpr.cmp le, %x, %y : ui32
  %r = rrexpr.select %test, %y, %x : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @select_le_as_max_near_miss(
// CHECK: %r = rrexpr.select %test, %y, %other : ui32
func.func @select_le_as_max_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %test = rrexpr.cmp le, %x, %y : ui32
  %r = rrexpr.select %test, %y, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @select_gt_as_max(
// CHECK-NEXT: %r = rrexpr.max %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @select_gt_as_max(%x: ui32, %y: ui32) -> ui32 {
  %test = rrexpr.cmp gt, %x, %y : ui32
  %r = rrexpr.select %test, %x, %y : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %y.
// CHECK-LABEL: @select_gt_as_max_near_miss(
// CHECK: %r = rrexpr.select %test, %x, %other : ui32
func.func @select_gt_as_max_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %test = rrexpr.cmp gt, %x, %y : ui32
  %r = rrexpr.select %test, %x, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @select_gt_as_min(
// CHECK-NEXT: %r = rrexpr.min %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @select_gt_as_min(%x: ui32, %y: ui32) -> ui32 {
  %test = rrexpr.cmp gt, %x, %y : ui32
  %r = rrexpr.select %test, %y, %x : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @select_gt_as_min_near_miss(
// CHECK: %r = rrexpr.select %test, %y, %other : ui32
func.func @select_gt_as_min_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %test = rrexpr.cmp gt, %x, %y : ui32
  %r = rrexpr.select %test, %y, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @select_ge_as_max(
// CHECK-NEXT: %r = rrexpr.max %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @select_ge_as_max(%x: ui32, %y: ui32) -> ui32 {
  %test = rrexpr.cmp ge, %x, %y : ui32
  %r = rrexpr.select %test, %x, %y : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %y.
// CHECK-LABEL: @select_ge_as_max_near_miss(
// CHECK: %r = rrexpr.select %test, %x, %other : ui32
func.func @select_ge_as_max_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %test = rrexpr.cmp ge, %x, %y : ui32
  %r = rrexpr.select %test, %x, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @select_ge_as_min(
// CHECK-NEXT: %r = rrexpr.min %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @select_ge_as_min(%x: ui32, %y: ui32) -> ui32 {
  %test = rrexpr.cmp ge, %x, %y : ui32
  %r = rrexpr.select %test, %y, %x : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @select_ge_as_min_near_miss(
// CHECK: %r = rrexpr.select %test, %y, %other : ui32
func.func @select_ge_as_min_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %test = rrexpr.cmp ge, %x, %y : ui32
  %r = rrexpr.select %test, %y, %other : ui32
  func.return %r : ui32
}
