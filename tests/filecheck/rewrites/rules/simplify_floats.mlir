// RUN: rr-opt %s -p rr-simplify | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @float_constant_right(
// CHECK-NEXT: %c = rrexpr.constant 1.5 : f32
// CHECK-NEXT: %r = rrexpr.add %x, %c : f32
// CHECK-NEXT: func.return %r
func.func @float_constant_right(%x: f32) -> f32 {
  %c = rrexpr.constant 1.5 : f32
  %r = rrexpr.add %c, %x : f32
  func.return %r : f32
}

// It stays: a difference does not commute.
// CHECK-LABEL: @float_constant_right_near_miss(
// CHECK: %r = rrexpr.sub %c, %x : f32
func.func @float_constant_right_near_miss(%x: f32) -> f32 {
  %c = rrexpr.constant 1.5 : f32
  %r = rrexpr.sub %c, %x : f32
  func.return %r : f32
}

// CHECK-LABEL: @float_neutral(
// CHECK-NEXT: func.return %x
func.func @float_neutral(%x: f32) -> f32 {
  %c = rrexpr.constant -0.0 : f32
  %r = rrexpr.add %x, %c : f32
  func.return %r : f32
}

// It stays: -0.0 + 0.0 is 0.0.
// CHECK-LABEL: @float_neutral_near_miss(
// CHECK: %r = rrexpr.add %x, %c : f32
func.func @float_neutral_near_miss(%x: f32) -> f32 {
  %c = rrexpr.constant 0.0 : f32
  %r = rrexpr.add %x, %c : f32
  func.return %r : f32
}

// CHECK-LABEL: @float_neg_neg(
// CHECK-NEXT: func.return %x
func.func @float_neg_neg(%x: f32) -> f32 {
  %negated = rrexpr.neg %x : f32
  %r = rrexpr.neg %negated : f32
  func.return %r : f32
}

// It stays: `abs` stands in place of `neg`.
// CHECK-LABEL: @float_neg_neg_near_miss(
// CHECK: %r = rrexpr.neg %inner : f32
func.func @float_neg_neg_near_miss(%x: f32) -> f32 {
  %inner = rrexpr.abs %x : f32
  %r = rrexpr.neg %inner : f32
  func.return %r : f32
}

// CHECK-LABEL: @float_widen_then_convert(
// CHECK-NEXT: %r = rrexpr.convert %x : f16 to f64
// CHECK-NEXT: func.return %r
func.func @float_widen_then_convert(%x: f16) -> f64 {
  %converted = rrexpr.convert %x : f16 to f32
  %r = rrexpr.convert %converted : f32 to f64
  func.return %r : f64
}

// It stays: the first conversion rounds.
// CHECK-LABEL: @float_widen_then_convert_near_miss(
// CHECK: %r = rrexpr.convert %converted : f16 to f64
func.func @float_widen_then_convert_near_miss(%x: f32) -> f64 {
  %converted = rrexpr.convert %x : f32 to f16
  %r = rrexpr.convert %converted : f16 to f64
  func.return %r : f64
}
