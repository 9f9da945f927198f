// RUN: rr-opt %s -p rr-fast-multiplication | filecheck %s

// CHECK-DAG: %[[FIVE:.*]] = rrexpr.constant 5 : ui32
// CHECK-DAG: %[[TWO:.*]] = rrexpr.constant 2 : ui32
// CHECK-DAG: %a = rrexpr.shl %x, %[[FIVE]] : si64, ui32
// CHECK-DAG: %b = rrexpr.shl_add %x, %[[TWO]], %x : si64, ui32
func.func @f(%x: si64) -> (si64, si64) {
  %c32 = rrexpr.constant 32 : si64
  %c5 = rrexpr.constant 5 : si64
  %a = rrexpr.mul %c32, %x : si64
  %b = rrexpr.mul %x, %c5 : si64
  func.return %a, %b : si64, si64
}
