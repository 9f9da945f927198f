// RUN: rr-opt %s -p rr-combine-shifts | filecheck %s

// CHECK-LABEL: @mask
// CHECK-NEXT: %[[MASK:.*]] = rrexpr.constant 4095 : ui16
// CHECK-NEXT: %r = rrexpr.and %x, %[[MASK]] {comment = "up; down"} : ui16
func.func @mask(%x: ui16) -> ui16 {
  %four = rrexpr.constant 4 : ui32
  %twenty = rrexpr.constant 20 : si64
  %up = rrexpr.shl %x, %four {comment = "up"} : ui16, ui32
  %r = rrexpr.lshr %up, %twenty {comment = "down"} : ui16, si64
  func.return %r : ui16
}

// CHECK-LABEL: @sign_extension
// CHECK: rrexpr.shl
// CHECK-NEXT: rrexpr.ashr
func.func @sign_extension(%x: si32) -> si32 {
  %four = rrexpr.constant 4 : ui32
  %up = rrexpr.shl %x, %four : si32, ui32
  %r = rrexpr.ashr %up, %four : si32, ui32
  func.return %r : si32
}
