// RUN: rr-opt %s -p rr-simplify | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @add_zero(
// CHECK-NEXT: func.return %x
func.func @add_zero(%x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.add %x, %c0 : ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @add_zero_near_miss(
// CHECK: %r = rrexpr.add %x, %c1 : ui32
func.func @add_zero_near_miss(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.add %x, %c1 : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @sub_zero(
// CHECK-NEXT: func.return %x
func.func @sub_zero(%x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.sub %x, %c0 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @sub_zero_near_miss(
// CHECK: %r = rrexpr.sub %x, %k : ui32
func.func @sub_zero_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.sub %x, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @sub_constant(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4294967293 : ui32
// CHECK-NEXT: %r = rrexpr.add %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @sub_constant(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.sub %x, %c3 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @sub_constant_near_miss(
// CHECK: %r = rrexpr.sub %x, %k : ui32
func.func @sub_constant_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.sub %x, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @sub_self(
// CHECK-NEXT: %r = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %r
func.func @sub_self(%x: ui32) -> ui32 {
  %r = rrexpr.sub %x, %x : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @sub_self_near_miss(
// CHECK: %r = rrexpr.sub %x, %other : ui32
func.func @sub_self_near_miss(%other: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.sub %x, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @zero_sub(
// CHECK-NEXT: %r = rrexpr.neg %x : ui32
// CHECK-NEXT: func.return %r
func.func @zero_sub(%x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.sub %c0, %x : ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @zero_sub_near_miss(
// CHECK: %r = rrexpr.sub %c1, %x : ui32
func.func @zero_sub_near_miss(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.sub %c1, %x : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @neg_neg(
// CHECK-NEXT: func.return %x
func.func @neg_neg(%x: ui32) -> ui32 {
  %negated = rrexpr.neg %x : ui32
  %r = rrexpr.neg %negated : ui32
  func.return %r : ui32
}

// It stays: `not` stands in place of `neg`.
// CHECK-LABEL: @neg_neg_near_miss(
// CHECK: %r = rrexpr.neg %inverse : ui32
func.func @neg_neg_near_miss(%x: ui32) -> ui32 {
  %inverse = rrexpr.not %x : ui32
  %r = rrexpr.neg %inverse : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @neg_sub(
// CHECK-NEXT: %r = rrexpr.sub %y, %x : ui32
// CHECK-NEXT: func.return %r
func.func @neg_sub(%x: ui32, %y: ui32) -> ui32 {
  %difference = rrexpr.sub %x, %y : ui32
  %r = rrexpr.neg %difference : ui32
  func.return %r : ui32
}

// It stays: these are floats.
// CHECK-LABEL: @neg_sub_near_miss(
// CHECK: %r = rrexpr.neg %difference : f32
func.func @neg_sub_near_miss(%x: f32, %y: f32) -> f32 {
  %difference = rrexpr.sub %x, %y : f32
  %r = rrexpr.neg %difference : f32
  func.return %r : f32
}

// CHECK-LABEL: @add_neg(
// CHECK-NEXT: %r = rrexpr.sub %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @add_neg(%x: ui32, %y: ui32) -> ui32 {
  %negated = rrexpr.neg %y : ui32
  %r = rrexpr.add %x, %negated : ui32
  func.return %r : ui32
}

// It stays: these are floats.
// CHECK-LABEL: @add_neg_near_miss(
// CHECK: %r = rrexpr.add %x, %negated : f32
func.func @add_neg_near_miss(%x: f32, %y: f32) -> f32 {
  %negated = rrexpr.neg %y : f32
  %r = rrexpr.add %x, %negated : f32
  func.return %r : f32
}

// CHECK-LABEL: @sub_neg(
// CHECK-NEXT: %r = rrexpr.add %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @sub_neg(%x: ui32, %y: ui32) -> ui32 {
  %negated = rrexpr.neg %y : ui32
  %r = rrexpr.sub %x, %negated : ui32
  func.return %r : ui32
}

// It stays: these are floats.
// CHECK-LABEL: @sub_neg_near_miss(
// CHECK: %r = rrexpr.sub %x, %negated : f32
func.func @sub_neg_near_miss(%x: f32, %y: f32) -> f32 {
  %negated = rrexpr.neg %y : f32
  %r = rrexpr.sub %x, %negated : f32
  func.return %r : f32
}

// CHECK-LABEL: @not_plus_one(
// CHECK-NEXT: %r = rrexpr.neg %x : ui32
// CHECK-NEXT: func.return %r
func.func @not_plus_one(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %inverse = rrexpr.not %x : ui32
  %r = rrexpr.add %inverse, %c1 : ui32
  func.return %r : ui32
}

// It stays: 2 stands in place of 1.
// CHECK-LABEL: @not_plus_one_near_miss(
// CHECK: %r = rrexpr.add %inverse, %c2 : ui32
func.func @not_plus_one_near_miss(%x: ui32) -> ui32 {
  %c2 = rrexpr.constant 2 : ui32
  %inverse = rrexpr.not %x : ui32
  %r = rrexpr.add %inverse, %c2 : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @add_then_sub(
// CHECK-NEXT: func.return %x
func.func @add_then_sub(%x: ui32, %y: ui32) -> ui32 {
  %sum = rrexpr.add %x, %y : ui32
  %r = rrexpr.sub %sum, %y : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %y.
// CHECK-LABEL: @add_then_sub_near_miss(
// CHECK: %r = rrexpr.sub %sum, %other : ui32
func.func @add_then_sub_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %sum = rrexpr.add %x, %y : ui32
  %r = rrexpr.sub %sum, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @sub_then_add(
// CHECK-NEXT: func.return %x
func.func @sub_then_add(%x: ui32, %y: ui32) -> ui32 {
  %difference = rrexpr.sub %x, %y : ui32
  %r = rrexpr.add %difference, %y : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %y.
// CHECK-LABEL: @sub_then_add_near_miss(
// CHECK: %r = rrexpr.add %difference, %other : ui32
func.func @sub_then_add_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %difference = rrexpr.sub %x, %y : ui32
  %r = rrexpr.add %difference, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @sub_then_sub(
// CHECK-NEXT: %r = rrexpr.neg %y : ui32
// CHECK-NEXT: func.return %r
func.func @sub_then_sub(%x: ui32, %y: ui32) -> ui32 {
  %difference = rrexpr.sub %x, %y : ui32
  %r = rrexpr.sub %difference, %x : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @sub_then_sub_near_miss(
// CHECK: %r = rrexpr.sub %difference, %other : ui32
func.func @sub_then_sub_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %difference = rrexpr.sub %x, %y : ui32
  %r = rrexpr.sub %difference, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @sub_of_sum(
// CHECK-NEXT: %r = rrexpr.neg %y : ui32
// CHECK-NEXT: func.return %r
func.func @sub_of_sum(%x: ui32, %y: ui32) -> ui32 {
  %sum = rrexpr.add %x, %y : ui32
  %r = rrexpr.sub %x, %sum : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @sub_of_sum_near_miss(
// CHECK: %r = rrexpr.sub %x, %sum : ui32
func.func @sub_of_sum_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %sum = rrexpr.add %other, %y : ui32
  %r = rrexpr.sub %x, %sum : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @sub_of_difference(
// CHECK-NEXT: func.return %y
func.func @sub_of_difference(%x: ui32, %y: ui32) -> ui32 {
  %difference = rrexpr.sub %x, %y : ui32
  %r = rrexpr.sub %x, %difference : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @sub_of_difference_near_miss(
// CHECK: %r = rrexpr.sub %x, %difference : ui32
func.func @sub_of_difference_near_miss(%other: ui32, %x: ui32, %y: ui32) -> ui32 {
  %difference = rrexpr.sub %other, %y : ui32
  %r = rrexpr.sub %x, %difference : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @mul_zero(
// CHECK-NEXT: %c0 = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %c0
func.func @mul_zero(%x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.mul %x, %c0 : ui32
  func.return %r : ui32
}

// It stays: 2 stands in place of 0.
// CHECK-LABEL: @mul_zero_near_miss(
// CHECK: %r = rrexpr.mul %x, %c2 : ui32
func.func @mul_zero_near_miss(%x: ui32) -> ui32 {
  %c2 = rrexpr.constant 2 : ui32
  %r = rrexpr.mul %x, %c2 : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @mul_one(
// CHECK-NEXT: func.return %x
func.func @mul_one(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.mul %x, %c1 : ui32
  func.return %r : ui32
}

// It stays: 2 stands in place of 1.
// CHECK-LABEL: @mul_one_near_miss(
// CHECK: %r = rrexpr.mul %x, %c2 : ui32
func.func @mul_one_near_miss(%x: ui32) -> ui32 {
  %c2 = rrexpr.constant 2 : ui32
  %r = rrexpr.mul %x, %c2 : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @mul_minus_one(
// CHECK-NEXT: %r = rrexpr.neg %x : ui32
// CHECK-NEXT: func.return %r
func.func @mul_minus_one(%x: ui32) -> ui32 {
  %c = rrexpr.constant 4294967295 : ui32
  %r = rrexpr.mul %x, %c : ui32
  func.return %r : ui32
}

// It stays: 4294967294 stands in place of 4294967295.
// CHECK-LABEL: @mul_minus_one_near_miss(
// CHECK: %r = rrexpr.mul %x, %c : ui32
func.func @mul_minus_one_near_miss(%x: ui32) -> ui32 {
  %c = rrexpr.constant 4294967294 : ui32
  %r = rrexpr.mul %x, %c : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @mul_of_neg(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4294967293 : ui32
// CHECK-NEXT: %r = rrexpr.mul %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @mul_of_neg(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %negated = rrexpr.neg %x : ui32
  %r = rrexpr.mul %negated, %c3 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @mul_of_neg_near_miss(
// CHECK: %r = rrexpr.mul %negated, %k : ui32
func.func @mul_of_neg_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %negated = rrexpr.neg %x : ui32
  %r = rrexpr.mul %negated, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @mul_hi_zero(
// CHECK-NEXT: %c0 = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %c0
func.func @mul_hi_zero(%x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.mul_hi %x, %c0 : ui32
  func.return %r : ui32
}

// It stays: 2 stands in place of 0.
// CHECK-LABEL: @mul_hi_zero_near_miss(
// CHECK: %r = rrexpr.mul_hi %x, %c2 : ui32
func.func @mul_hi_zero_near_miss(%x: ui32) -> ui32 {
  %c2 = rrexpr.constant 2 : ui32
  %r = rrexpr.mul_hi %x, %c2 : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @mul_hi_one(
// CHECK-NEXT: %r = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %r
func.func @mul_hi_one(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.mul_hi %x, %c1 : ui32
  func.return %r : ui32
}

// It stays: the type is signed.
// CHECK-LABEL: @mul_hi_one_near_miss(
// CHECK: %r = rrexpr.mul_hi %x, %c1 : si32
func.func @mul_hi_one_near_miss(%x: si32) -> si32 {
  %c1 = rrexpr.constant 1 : si32
  %r = rrexpr.mul_hi %x, %c1 : si32
  func.return %r : si32
}

// CHECK-LABEL: @div_one(
// CHECK-NEXT: func.return %x
func.func @div_one(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.div %x, %c1 : ui32
  func.return %r : ui32
}

// It stays: 2 stands in place of 1.
// CHECK-LABEL: @div_one_near_miss(
// CHECK: %r = rrexpr.div %x, %c2 : ui32
func.func @div_one_near_miss(%x: ui32) -> ui32 {
  %c2 = rrexpr.constant 2 : ui32
  %r = rrexpr.div %x, %c2 : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @rem_one(
// CHECK-NEXT: %r = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %r
func.func @rem_one(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.rem %x, %c1 : ui32
  func.return %r : ui32
}

// It stays: 2 stands in place of 1.
// CHECK-LABEL: @rem_one_near_miss(
// CHECK: %r = rrexpr.rem %x, %c2 : ui32
func.func @rem_one_near_miss(%x: ui32) -> ui32 {
  %c2 = rrexpr.constant 2 : ui32
  %r = rrexpr.rem %x, %c2 : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @div_minus_one(
// CHECK-NEXT: %r = rrexpr.neg %x : si32
// CHECK-NEXT: func.return %r
func.func @div_minus_one(%x: si32) -> si32 {
  %cm1 = rrexpr.constant -1 : si32
  %r = rrexpr.div %x, %cm1 : si32
  func.return %r : si32
}

// It stays: the type is unsigned.
// CHECK-LABEL: @div_minus_one_near_miss(
// CHECK: %r = rrexpr.div %x, %c : ui32
func.func @div_minus_one_near_miss(%x: ui32) -> ui32 {
  %c = rrexpr.constant 4294967295 : ui32
  %r = rrexpr.div %x, %c : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @rem_minus_one(
// CHECK-NEXT: %r = rrexpr.constant 0 : si32
// CHECK-NEXT: func.return %r
func.func @rem_minus_one(%x: si32) -> si32 {
  %cm1 = rrexpr.constant -1 : si32
  %r = rrexpr.rem %x, %cm1 : si32
  func.return %r : si32
}

// It stays: the type is unsigned.
// CHECK-LABEL: @rem_minus_one_near_miss(
// CHECK: %r = rrexpr.rem %x, %c : ui32
func.func @rem_minus_one_near_miss(%x: ui32) -> ui32 {
  %c = rrexpr.constant 4294967295 : ui32
  %r = rrexpr.rem %x, %c : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @zero_div(
// CHECK-NEXT: %c0 = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %c0
func.func @zero_div(%x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.div %c0, %x : ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @zero_div_near_miss(
// CHECK: %r = rrexpr.div %c1, %x : ui32
func.func @zero_div_near_miss(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.div %c1, %x : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @zero_rem(
// CHECK-NEXT: %c0 = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %c0
func.func @zero_rem(%x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.rem %c0, %x : ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @zero_rem_near_miss(
// CHECK: %r = rrexpr.rem %c1, %x : ui32
func.func @zero_rem_near_miss(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.rem %c1, %x : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @div_self(
// CHECK-NEXT: %r = rrexpr.constant 1 : ui32
// CHECK-NEXT: func.return %r
func.func @div_self(%x: ui32) -> ui32 {
  %r = rrexpr.div %x, %x : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @div_self_near_miss(
// CHECK: %r = rrexpr.div %x, %other : ui32
func.func @div_self_near_miss(%other: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.div %x, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @rem_self(
// CHECK-NEXT: %r = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %r
func.func @rem_self(%x: ui32) -> ui32 {
  %r = rrexpr.rem %x, %x : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @rem_self_near_miss(
// CHECK: %r = rrexpr.rem %x, %other : ui32
func.func @rem_self_near_miss(%other: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.rem %x, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @min_self(
// CHECK-NEXT: func.return %x
func.func @min_self(%x: ui32) -> ui32 {
  %r = rrexpr.min %x, %x : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @min_self_near_miss(
// CHECK: %r = rrexpr.min %x, %other : ui32
func.func @min_self_near_miss(%other: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.min %x, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @max_self(
// CHECK-NEXT: func.return %x
func.func @max_self(%x: ui32) -> ui32 {
  %r = rrexpr.max %x, %x : ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @max_self_near_miss(
// CHECK: %r = rrexpr.max %x, %other : ui32
func.func @max_self_near_miss(%other: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.max %x, %other : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @min_of_least(
// CHECK-NEXT: %c0 = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %c0
func.func @min_of_least(%x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.min %x, %c0 : ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @min_of_least_near_miss(
// CHECK: %r = rrexpr.min %x, %c1 : ui32
func.func @min_of_least_near_miss(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.min %x, %c1 : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @min_of_greatest(
// CHECK-NEXT: func.return %x
func.func @min_of_greatest(%x: ui32) -> ui32 {
  %c = rrexpr.constant 4294967295 : ui32
  %r = rrexpr.min %x, %c : ui32
  func.return %r : ui32
}

// It stays: 4294967294 stands in place of 4294967295.
// CHECK-LABEL: @min_of_greatest_near_miss(
// CHECK: %r = rrexpr.min %x, %c : ui32
func.func @min_of_greatest_near_miss(%x: ui32) -> ui32 {
  %c = rrexpr.constant 4294967294 : ui32
  %r = rrexpr.min %x, %c : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @max_of_least(
// CHECK-NEXT: func.return %x
func.func @max_of_least(%x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.max %x, %c0 : ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @max_of_least_near_miss(
// CHECK: %r = rrexpr.max %x, %c1 : ui32
func.func @max_of_least_near_miss(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.max %x, %c1 : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @max_of_greatest(
// CHECK-NEXT: %c = rrexpr.constant 4294967295 : ui32
// CHECK-NEXT: func.return %c
func.func @max_of_greatest(%x: ui32) -> ui32 {
  %c = rrexpr.constant 4294967295 : ui32
  %r = rrexpr.max %x, %c : ui32
  func.return %r : ui32
}

// It stays: 4294967294 stands in place of 4294967295.
// CHECK-LABEL: @max_of_greatest_near_miss(
// CHECK: %r = rrexpr.max %x, %c : ui32
func.func @max_of_greatest_near_miss(%x: ui32) -> ui32 {
  %c = rrexpr.constant 4294967294 : ui32
  %r = rrexpr.max %x, %c : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @abs_unsigned(
// CHECK-NEXT: func.return %x
func.func @abs_unsigned(%x: ui32) -> ui32 {
  %r = rrexpr.abs %x : ui32
  func.return %r : ui32
}

// It stays: the type is signed.
// CHECK-LABEL: @abs_unsigned_near_miss(
// CHECK: %r = rrexpr.abs %x : si32
func.func @abs_unsigned_near_miss(%x: si32) -> si32 {
  %r = rrexpr.abs %x : si32
  func.return %r : si32
}

// CHECK-LABEL: @abs_abs(
// CHECK-NEXT: %inner = rrexpr.abs %x : si32
// CHECK-NEXT: func.return %inner
func.func @abs_abs(%x: si32) -> si32 {
  %inner = rrexpr.abs %x : si32
  %r = rrexpr.abs %inner : si32
  func.return %r : si32
}

// It stays: the types differ.
// CHECK-LABEL: @abs_abs_near_miss(
// CHECK: %r = rrexpr.abs %inner : f32
func.func @abs_abs_near_miss(%x: f32) -> f32 {
  %inner = rrexpr.abs %x : f32
  %r = rrexpr.abs %inner : f32
  func.return %r : f32
}

// CHECK-LABEL: @abs_neg(
// CHECK-NEXT: %r = rrexpr.abs %x : si32
// CHECK-NEXT: func.return %r
func.func @abs_neg(%x: si32) -> si32 {
  %negated = rrexpr.neg %x : si32
  %r = rrexpr.abs %negated : si32
  func.return %r : si32
}

// It stays: these are floats.
// CHECK-LABEL: @abs_neg_near_miss(
// CHECK: %r = rrexpr.abs %negated : f32
func.func @abs_neg_near_miss(%x: f32) -> f32 {
  %negated = rrexpr.neg %x : f32
  %r = rrexpr.abs %negated : f32
  func.return %r : f32
}

// CHECK-LABEL: @shl_by_zero(
// CHECK-NEXT: func.return %x
func.func @shl_by_zero(%x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.shl %x, %c0 : ui32, ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @shl_by_zero_near_miss(
// CHECK: %r = rrexpr.shl %x, %c1 : ui32, ui32
func.func @shl_by_zero_near_miss(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.shl %x, %c1 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @shl_of_zero(
// CHECK-NEXT: %c0 = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %c0
func.func @shl_of_zero(%s: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.shl %c0, %s : ui32, ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @shl_of_zero_near_miss(
// CHECK: %r = rrexpr.shl %c1, %s : ui32, ui32
func.func @shl_of_zero_near_miss(%s: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.shl %c1, %s : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @shl_long_amount(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 28 : ui32
// CHECK-NEXT: %r = rrexpr.shl %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @shl_long_amount(%x: ui32) -> ui32 {
  %c = rrexpr.constant 4294967292 : ui32
  %r = rrexpr.shl %x, %c : ui32, ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @shl_long_amount_near_miss(
// CHECK: %r = rrexpr.shl %x, %k : ui32, ui32
func.func @shl_long_amount_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.shl %x, %k : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @shl_masked_amount(
// CHECK-NEXT: %r = rrexpr.shl %x, %s : ui8, ui32
// CHECK-NEXT: func.return %r
func.func @shl_masked_amount(%s: ui32, %x: ui8) -> ui8 {
  %c7 = rrexpr.constant 7 : ui32
  %both = rrexpr.and %s, %c7 : ui32
  %r = rrexpr.shl %x, %both : ui8, ui32
  func.return %r : ui8
}

// It stays: 8 stands in place of 7.
// CHECK-LABEL: @shl_masked_amount_near_miss(
// CHECK: %r = rrexpr.shl %x, %both : ui8, ui32
func.func @shl_masked_amount_near_miss(%s: ui32, %x: ui8) -> ui8 {
  %c8 = rrexpr.constant 8 : ui32
  %both = rrexpr.and %s, %c8 : ui32
  %r = rrexpr.shl %x, %both : ui8, ui32
  func.return %r : ui8
}

// CHECK-LABEL: @lshr_by_zero(
// CHECK-NEXT: func.return %x
func.func @lshr_by_zero(%x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.lshr %x, %c0 : ui32, ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @lshr_by_zero_near_miss(
// CHECK: %r = rrexpr.lshr %x, %c1 : ui32, ui32
func.func @lshr_by_zero_near_miss(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.lshr %x, %c1 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @lshr_of_zero(
// CHECK-NEXT: %c0 = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %c0
func.func @lshr_of_zero(%s: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.lshr %c0, %s : ui32, ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @lshr_of_zero_near_miss(
// CHECK: %r = rrexpr.lshr %c1, %s : ui32, ui32
func.func @lshr_of_zero_near_miss(%s: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.lshr %c1, %s : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @lshr_long_amount(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 28 : ui32
// CHECK-NEXT: %r = rrexpr.lshr %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @lshr_long_amount(%x: ui32) -> ui32 {
  %c = rrexpr.constant 4294967292 : ui32
  %r = rrexpr.lshr %x, %c : ui32, ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @lshr_long_amount_near_miss(
// CHECK: %r = rrexpr.lshr %x, %k : ui32, ui32
func.func @lshr_long_amount_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.lshr %x, %k : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @lshr_masked_amount(
// CHECK-NEXT: %r = rrexpr.lshr %x, %s : ui8, ui32
// CHECK-NEXT: func.return %r
func.func @lshr_masked_amount(%s: ui32, %x: ui8) -> ui8 {
  %c7 = rrexpr.constant 7 : ui32
  %both = rrexpr.and %s, %c7 : ui32
  %r = rrexpr.lshr %x, %both : ui8, ui32
  func.return %r : ui8
}

// It stays: 8 stands in place of 7.
// CHECK-LABEL: @lshr_masked_amount_near_miss(
// CHECK: %r = rrexpr.lshr %x, %both : ui8, ui32
func.func @lshr_masked_amount_near_miss(%s: ui32, %x: ui8) -> ui8 {
  %c8 = rrexpr.constant 8 : ui32
  %both = rrexpr.and %s, %c8 : ui32
  %r = rrexpr.lshr %x, %both : ui8, ui32
  func.return %r : ui8
}

// CHECK-LABEL: @ashr_by_zero(
// CHECK-NEXT: func.return %x
func.func @ashr_by_zero(%x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.ashr %x, %c0 : ui32, ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @ashr_by_zero_near_miss(
// CHECK: %r = rrexpr.ashr %x, %c1 : ui32, ui32
func.func @ashr_by_zero_near_miss(%x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.ashr %x, %c1 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @ashr_of_zero(
// CHECK-NEXT: %c0 = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %c0
func.func @ashr_of_zero(%s: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.ashr %c0, %s : ui32, ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @ashr_of_zero_near_miss(
// CHECK: %r = rrexpr.ashr %c1, %s : ui32, ui32
func.func @ashr_of_zero_near_miss(%s: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.ashr %c1, %s : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @ashr_long_amount(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 28 : ui32
// CHECK-NEXT: %r = rrexpr.ashr %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @ashr_long_amount(%x: ui32) -> ui32 {
  %c = rrexpr.constant 4294967292 : ui32
  %r = rrexpr.ashr %x, %c : ui32, ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @ashr_long_amount_near_miss(
// CHECK: %r = rrexpr.ashr %x, %k : ui32, ui32
func.func @ashr_long_amount_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.ashr %x, %k : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @ashr_masked_amount(
// CHECK-NEXT: %r = rrexpr.ashr %x, %s : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @ashr_masked_amount(%s: ui32, %x: ui32) -> ui32 {
  %c255 = rrexpr.constant 255 : ui32
  %both = rrexpr.and %s, %c255 : ui32
  %r = rrexpr.ashr %x, %both : ui32, ui32
  func.return %r : ui32
}

// It stays: 256 stands in place of 255.
// CHECK-LABEL: @ashr_masked_amount_near_miss(
// CHECK: %r = rrexpr.ashr %x, %both : ui32, ui32
func.func @ashr_masked_amount_near_miss(%s: ui32, %x: ui32) -> ui32 {
  %c256 = rrexpr.constant 256 : ui32
  %both = rrexpr.and %s, %c256 : ui32
  %r = rrexpr.ashr %x, %both : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @ashr_of_ones(
// CHECK-NEXT: %cm1 = rrexpr.constant -1 : si32
// CHECK-NEXT: func.return %cm1
func.func @ashr_of_ones(%s: ui32) -> si32 {
  %cm1 = rrexpr.constant -1 : si32
  %r = rrexpr.ashr %cm1, %s : si32, ui32
  func.return %r : si32
}

// It stays: the type is unsigned.
// CHECK-LABEL: @ashr_of_ones_near_miss(
// CHECK: %r = rrexpr.ashr %c, %s : ui32, ui32
func.func @ashr_of_ones_near_miss(%s: ui32) -> ui32 {
  %c = rrexpr.constant 4294967295 : ui32
  %r = rrexpr.ashr %c, %s : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @mul_add_zero_left(
// CHECK-NEXT: func.return %z
func.func @mul_add_zero_left(%y: ui32, %z: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.mul_add %c0, %y, %z : ui32
  func.return %r : ui32
}

// It stays: 2 stands in place of 0.
// CHECK-LABEL: @mul_add_zero_left_near_miss(
// CHECK: %r = rrexpr.mul_add %c2, %y, %z : ui32
func.func @mul_add_zero_left_near_miss(%y: ui32, %z: ui32) -> ui32 {
  %c2 = rrexpr.constant 2 : ui32
  %r = rrexpr.mul_add %c2, %y, %z : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @mul_add_zero_right(
// CHECK-NEXT: func.return %z
func.func @mul_add_zero_right(%x: ui32, %z: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.mul_add %x, %c0, %z : ui32
  func.return %r : ui32
}

// It stays: 2 stands in place of 0.
// CHECK-LABEL: @mul_add_zero_right_near_miss(
// CHECK: %r = rrexpr.mul_add %x, %c2, %z : ui32
func.func @mul_add_zero_right_near_miss(%x: ui32, %z: ui32) -> ui32 {
  %c2 = rrexpr.constant 2 : ui32
  %r = rrexpr.mul_add %x, %c2, %z : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @mul_add_one_left(
// CHECK-NEXT: %r = rrexpr.add %y, %z : ui32
// CHECK-NEXT: func.return %r
func.func @mul_add_one_left(%y: ui32, %z: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.mul_add %c1, %y, %z : ui32
  func.return %r : ui32
}

// It stays: 2 stands in place of 1.
// CHECK-LABEL: @mul_add_one_left_near_miss(
// CHECK: %r = rrexpr.mul_add %c2, %y, %z : ui32
func.func @mul_add_one_left_near_miss(%y: ui32, %z: ui32) -> ui32 {
  %c2 = rrexpr.constant 2 : ui32
  %r = rrexpr.mul_add %c2, %y, %z : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @mul_add_one_right(
// CHECK-NEXT: %r = rrexpr.add %x, %z : ui32
// CHECK-NEXT: func.return %r
func.func @mul_add_one_right(%x: ui32, %z: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.mul_add %x, %c1, %z : ui32
  func.return %r : ui32
}

// It stays: 2 stands in place of 1.
// CHECK-LABEL: @mul_add_one_right_near_miss(
// CHECK: %r = rrexpr.mul_add %x, %c2, %z : ui32
func.func @mul_add_one_right_near_miss(%x: ui32, %z: ui32) -> ui32 {
  %c2 = rrexpr.constant 2 : ui32
  %r = rrexpr.mul_add %x, %c2, %z : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @mul_add_no_addend(
// CHECK-NEXT: %r = rrexpr.mul %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @mul_add_no_addend(%x: ui32, %y: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.mul_add %x, %y, %c0 : ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @mul_add_no_addend_near_miss(
// CHECK: %r = rrexpr.mul_add %x, %y, %c1 : ui32
func.func @mul_add_no_addend_near_miss(%x: ui32, %y: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.mul_add %x, %y, %c1 : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @mul_add_constants(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 32 : ui32
// CHECK-NEXT: %r = rrexpr.add %z, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @mul_add_constants(%z: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %r = rrexpr.mul_add %c4, %c8, %z : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @mul_add_constants_near_miss(
// CHECK: %r = rrexpr.mul_add %c4, %k, %z : ui32
func.func @mul_add_constants_near_miss(%k: ui32, %z: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %r = rrexpr.mul_add %c4, %k, %z : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @shl_add_by_zero(
// CHECK-NEXT: %r = rrexpr.add %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @shl_add_by_zero(%x: ui32, %y: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.shl_add %x, %c0, %y : ui32, ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @shl_add_by_zero_near_miss(
// CHECK: %r = rrexpr.shl_add %x, %c1, %y : ui32, ui32
func.func @shl_add_by_zero_near_miss(%x: ui32, %y: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.shl_add %x, %c1, %y : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @shl_add_no_addend(
// CHECK-NEXT: %r = rrexpr.shl %x, %s : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @shl_add_no_addend(%s: ui32, %x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.shl_add %x, %s, %c0 : ui32, ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @shl_add_no_addend_near_miss(
// CHECK: %r = rrexpr.shl_add %x, %s, %c1 : ui32, ui32
func.func @shl_add_no_addend_near_miss(%s: ui32, %x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.shl_add %x, %s, %c1 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @shl_add_constants(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 1024 : ui32
// CHECK-NEXT: %r = rrexpr.add %y, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @shl_add_constants(%y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %r = rrexpr.shl_add %c4, %c8, %y : ui32, ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @shl_add_constants_near_miss(
// CHECK: %r = rrexpr.shl_add %c4, %k, %y : ui32, ui32
func.func @shl_add_constants_near_miss(%k: ui32, %y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %r = rrexpr.shl_add %c4, %k, %y : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @add_shl_by_zero(
// CHECK-NEXT: %r = rrexpr.add %x, %y : ui32
// CHECK-NEXT: func.return %r
func.func @add_shl_by_zero(%x: ui32, %y: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.add_shl %x, %y, %c0 : ui32, ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @add_shl_by_zero_near_miss(
// CHECK: %r = rrexpr.add_shl %x, %y, %c1 : ui32, ui32
func.func @add_shl_by_zero_near_miss(%x: ui32, %y: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.add_shl %x, %y, %c1 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @add_shl_zero_left(
// CHECK-NEXT: %r = rrexpr.shl %y, %s : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @add_shl_zero_left(%s: ui32, %y: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.add_shl %c0, %y, %s : ui32, ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @add_shl_zero_left_near_miss(
// CHECK: %r = rrexpr.add_shl %c1, %y, %s : ui32, ui32
func.func @add_shl_zero_left_near_miss(%s: ui32, %y: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.add_shl %c1, %y, %s : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @add_shl_zero_right(
// CHECK-NEXT: %r = rrexpr.shl %x, %s : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @add_shl_zero_right(%s: ui32, %x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.add_shl %x, %c0, %s : ui32, ui32
  func.return %r : ui32
}

// It stays: 1 stands in place of 0.
// CHECK-LABEL: @add_shl_zero_right_near_miss(
// CHECK: %r = rrexpr.add_shl %x, %c1, %s : ui32, ui32
func.func @add_shl_zero_right_near_miss(%s: ui32, %x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %r = rrexpr.add_shl %x, %c1, %s : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @add_shl_constants(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 6 : ui32
// CHECK-NEXT: %r = rrexpr.shl %[[V0]], %s : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @add_shl_constants(%s: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.add_shl %c3, %c3, %s : ui32, ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @add_shl_constants_near_miss(
// CHECK: %r = rrexpr.add_shl %c3, %k, %s : ui32, ui32
func.func @add_shl_constants_near_miss(%k: ui32, %s: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.add_shl %c3, %k, %s : ui32, ui32
  func.return %r : ui32
}
