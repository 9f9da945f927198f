// RUN: rr-opt %s -p rr-lower-unsigned-arithmetic-shift-r | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @unsigned_ashr(
// CHECK-NEXT: %r = rrexpr.lshr %x, %s : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @unsigned_ashr(%s: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.ashr %x, %s : ui32, ui32
  func.return %r : ui32
}

// It stays: the type is signed.
// CHECK-LABEL: @unsigned_ashr_near_miss(
// CHECK: %r = rrexpr.ashr %x, %s : si32, ui32
func.func @unsigned_ashr_near_miss(%s: ui32, %x: si32) -> si32 {
  %r = rrexpr.ashr %x, %s : si32, ui32
  func.return %r : si32
}
