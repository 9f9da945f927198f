// RUN: rr-opt %s -p rr-lower-prng | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @lower_prng(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 1 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.shl %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.constant 31 : ui32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.lshr %x, %[[V2]] : ui32, ui32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.constant 197 : ui32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.mul %[[V3]], %[[V4]] : ui32
// CHECK-NEXT: %r = rrexpr.xor %[[V1]], %[[V5]] : ui32
// CHECK-NEXT: func.return %r
func.func @lower_prng(%x: ui32) -> ui32 {
  %r = rrexpr.random_number %x : ui32
  func.return %r : ui32
}

// It stays: `not` stands in place of `random_number`.
// CHECK-LABEL: @lower_prng_near_miss(
// CHECK: %r = rrexpr.not %x : ui32
func.func @lower_prng_near_miss(%x: ui32) -> ui32 {
  %r = rrexpr.not %x : ui32
  func.return %r : ui32
}
