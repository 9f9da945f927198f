// RUN: rr-opt %s -p rr-convert-propagation | filecheck %s

// CHECK-LABEL: @f
// CHECK-NEXT: %high = rrexpr.ashr %y, %n : si64, ui32
// CHECK-DAG: %[[HIGH:.*]] = rrexpr.convert %high : si64 to si32
// CHECK: %r = rrexpr.add %x, %[[HIGH]] : si32
// CHECK-NEXT: func.return %r
func.func @f(%x: si32, %y: si64, %n: ui32) -> si32 {
  %wide = rrexpr.convert %x : si32 to si64
  %high = rrexpr.ashr %y, %n : si64, ui32
  %sum = rrexpr.add %wide, %high : si64
  %r = rrexpr.convert %sum : si64 to si32
  func.return %r : si32
}
