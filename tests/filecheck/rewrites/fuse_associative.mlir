// RUN: rr-opt %s -p rr-fuse-associative | filecheck %s

// CHECK-LABEL: @constants
// CHECK-NEXT: %[[C:.*]] = rrexpr.constant 40 : si32
// CHECK-NEXT: %r = rrexpr.add %x, %[[C]] : si32
func.func @constants(%x: si32) -> si32 {
  %c = rrexpr.constant 20 : si32
  %sum = rrexpr.add %c, %x : si32
  %r = rrexpr.add %sum, %c : si32
  func.return %r : si32
}

// CHECK-LABEL: @past_the_width
// CHECK-NEXT: %[[N:.*]] = rrexpr.constant 31 : ui32
// CHECK-NEXT: %r = rrexpr.ashr %x, %[[N]]
func.func @past_the_width(%x: si32) -> si32 {
  %n = rrexpr.constant 20 : ui32
  %once = rrexpr.ashr %x, %n : si32, ui32
  %r = rrexpr.ashr %once, %n : si32, ui32
  func.return %r : si32
}
