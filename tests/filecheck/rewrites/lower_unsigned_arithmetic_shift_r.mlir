// RUN: rr-opt %s -p rr-lower-unsigned-arithmetic-shift-r | filecheck %s

// CHECK: %a = rrexpr.lshr %x, %n {comment = "kept"} : ui32, si32
// CHECK-NEXT: %b = rrexpr.ashr %n, %n : si32, si32
func.func @f(%x: ui32, %n: si32) -> (ui32, si32) {
  %a = rrexpr.ashr %x, %n {comment = "kept"} : ui32, si32
  %b = rrexpr.ashr %n, %n : si32, si32
  func.return %a, %b : ui32, si32
}
