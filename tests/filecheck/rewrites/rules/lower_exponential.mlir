// RUN: rr-opt %s -p rr-lower-exponential | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @float_exp_as_exp2(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 1.442695 : f32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.mul %x, %[[V0]] : f32
// CHECK-NEXT: %r = rrexpr.exp2 %[[V1]] : f32
// CHECK-NEXT: func.return %r
func.func @float_exp_as_exp2(%x: f32) -> f32 {
  %r = rrexpr.exp %x : f32
  func.return %r : f32
}

// It stays: it is `exp2` already.
// CHECK-LABEL: @float_exp_as_exp2_near_miss(
// CHECK: %r = rrexpr.exp2 %x : f32
func.func @float_exp_as_exp2_near_miss(%x: f32) -> f32 {
  %r = rrexpr.exp2 %x : f32
  func.return %r : f32
}
