// RUN: rr-opt %s -p rr-identity,rr-lower-bitfield-values | filecheck %s

// CHECK: %r = rrexpr.mul %x, %one : ui32
// CHECK-NEXT: func.return %r
func.func @f(%x: ui32) -> ui32 {
  %one = rrexpr.constant 1 : ui32
  %r = rrexpr.mul %x, %one : ui32
  func.return %r : ui32
}
