// RUN: rr-opt %s -p rr-simplify | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @add_constant_right(
// CHECK-NEXT: %c3 = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.add %x, %c3 : ui32
// CHECK-NEXT: func.return %r
func.func @add_constant_right(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.add %c3, %x : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @add_constant_right_near_miss(
// CHECK: %r = rrexpr.add %k, %x : ui32
func.func @add_constant_right_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.add %k, %x : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @mul_constant_right(
// CHECK-NEXT: %c3 = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.mul %x, %c3 : ui32
// CHECK-NEXT: func.return %r
func.func @mul_constant_right(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.mul %c3, %x : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @mul_constant_right_near_miss(
// CHECK: %r = rrexpr.mul %k, %x : ui32
func.func @mul_constant_right_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.mul %k, %x : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @mul_hi_constant_right(
// CHECK-NEXT: %c3 = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.mul_hi %x, %c3 : ui32
// CHECK-NEXT: func.return %r
func.func @mul_hi_constant_right(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.mul_hi %c3, %x : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @mul_hi_constant_right_near_miss(
// CHECK: %r = rrexpr.mul_hi %k, %x : ui32
func.func @mul_hi_constant_right_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.mul_hi %k, %x : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @min_constant_right(
// CHECK-NEXT: %c3 = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.min %x, %c3 : ui32
// CHECK-NEXT: func.return %r
func.func @min_constant_right(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.min %c3, %x : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @min_constant_right_near_miss(
// CHECK: %r = rrexpr.min %k, %x : ui32
func.func @min_constant_right_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.min %k, %x : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @max_constant_right(
// CHECK-NEXT: %c3 = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.max %x, %c3 : ui32
// CHECK-NEXT: func.return %r
func.func @max_constant_right(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.max %c3, %x : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @max_constant_right_near_miss(
// CHECK: %r = rrexpr.max %k, %x : ui32
func.func @max_constant_right_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.max %k, %x : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @and_constant_right(
// CHECK-NEXT: %c3 = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.and %x, %c3 : ui32
// CHECK-NEXT: func.return %r
func.func @and_constant_right(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.and %c3, %x : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @and_constant_right_near_miss(
// CHECK: %r = rrexpr.and %k, %x : ui32
func.func @and_constant_right_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.and %k, %x : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @or_constant_right(
// CHECK-NEXT: %c3 = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.or %x, %c3 : ui32
// CHECK-NEXT: func.return %r
func.func @or_constant_right(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.or %c3, %x : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @or_constant_right_near_miss(
// CHECK: %r = rrexpr.or %k, %x : ui32
func.func @or_constant_right_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.or %k, %x : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @xor_constant_right(
// CHECK-NEXT: %c3 = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.xor %x, %c3 : ui32
// CHECK-NEXT: func.return %r
func.func @xor_constant_right(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.xor %c3, %x : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @xor_constant_right_near_miss(
// CHECK: %r = rrexpr.xor %k, %x : ui32
func.func @xor_constant_right_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.xor %k, %x : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @lt_constant_right(
// CHECK-NEXT: %c3 = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.cmp gt, %x, %c3 : ui32
// CHECK-NEXT: func.return %r
func.func @lt_constant_right(%x: ui32) -> i1 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.cmp lt, %c3, %x : ui32
  func.return %r : i1
}

// It stays: an operand is not constant.
// CHECK-LABEL: @lt_constant_right_near_miss(
// CHECK: %r = rrexpr.cmp lt, %k, %x : ui32
func.func @lt_constant_right_near_miss(%k: ui32, %x: ui32) -> i1 {
  %r = rrexpr.cmp lt, %k, %x : ui32
  func.return %r : i1
}

// CHECK-LABEL: @le_constant_right(
// CHECK-NEXT: %c3 = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.cmp ge, %x, %c3 : ui32
// CHECK-NEXT: func.return %r
func.func @le_constant_right(%x: ui32) -> i1 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.cmp le, %c3, %x : ui32
  func.return %r : i1
}

// It stays: an operand is not constant.
// CHECK-LABEL: @le_constant_right_near_miss(
// CHECK: %r = rrexpr.cmp le, %k, %x : ui32
func.func @le_constant_right_near_miss(%k: ui32, %x: ui32) -> i1 {
  %r = rrexpr.cmp le, %k, %x : ui32
  func.return %r : i1
}

// CHECK-LABEL: @gt_constant_right(
// CHECK-NEXT: %c3 = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.cmp lt, %x, %c3 : ui32
// CHECK-NEXT: func.return %r
func.func @gt_constant_right(%x: ui32) -> i1 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.cmp gt, %c3, %x : ui32
  func.return %r : i1
}

// It stays: an operand is not constant.
// CHECK-LABEL: @gt_constant_right_near_miss(
// CHECK: %r = rrexpr.cmp gt, %k, %x : ui32
func.func @gt_constant_right_near_miss(%k: ui32, %x: ui32) -> i1 {
  %r = rrexpr.cmp gt, %k, %x : ui32
  func.return %r : i1
}

// CHECK-LABEL: @ge_constant_right(
// CHECK-NEXT: %c3 = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.cmp le, %x, %c3 : ui32
// CHECK-NEXT: func.return %r
func.func @ge_constant_right(%x: ui32) -> i1 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.cmp ge, %c3, %x : ui32
  func.return %r : i1
}

// It stays: an operand is not constant.
// CHECK-LABEL: @ge_constant_right_near_miss(
// CHECK: %r = rrexpr.cmp ge, %k, %x : ui32
func.func @ge_constant_right_near_miss(%k: ui32, %x: ui32) -> i1 {
  %r = rrexpr.cmp ge, %k, %x : ui32
  func.return %r : i1
}

// CHECK-LABEL: @eq_constant_right(
// CHECK-NEXT: %c3 = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.cmp eq, %x, %c3 : ui32
// CHECK-NEXT: func.return %r
func.func @eq_constant_right(%x: ui32) -> i1 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.cmp eq, %c3, %x : ui32
  func.return %r : i1
}

// It stays: an operand is not constant.
// CHECK-LABEL: @eq_constant_right_near_miss(
// CHECK: %r = rrexpr.cmp eq, %k, %x : ui32
func.func @eq_constant_right_near_miss(%k: ui32, %x: ui32) -> i1 {
  %r = rrexpr.cmp eq, %k, %x : ui32
  func.return %r : i1
}

// CHECK-LABEL: @ne_constant_right(
// CHECK-NEXT: %c3 = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.cmp ne, %x, %c3 : ui32
// CHECK-NEXT: func.return %r
func.func @ne_constant_right(%x: ui32) -> i1 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.cmp ne, %c3, %x : ui32
  func.return %r : i1
}

// It stays: an operand is not constant.
// CHECK-LABEL: @ne_constant_right_near_miss(
// CHECK: %r = rrexpr.cmp ne, %k, %x : ui32
func.func @ne_constant_right_near_miss(%k: ui32, %x: ui32) -> i1 {
  %r = rrexpr.cmp ne, %k, %x : ui32
  func.return %r : i1
}
