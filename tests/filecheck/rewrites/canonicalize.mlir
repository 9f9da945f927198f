// RUN: rr-opt %s -p canonicalize | filecheck %s

// CHECK-LABEL: @f
// CHECK-NEXT: %r = rrexpr.xor %x, %y {comment = "nothing added"} : ui32
// CHECK-NEXT: func.return %r
func.func @f(%x: ui32, %y: ui32) -> ui32 {
  %zero = rrexpr.sub %y, %y : ui32
  %same = rrexpr.add %zero, %x {comment = "nothing added"} : ui32
  %r = rrexpr.xor %same, %y : ui32
  func.return %r : ui32
}
