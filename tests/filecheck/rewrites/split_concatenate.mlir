// RUN: rr-opt %s -p rr-split-concatenate | filecheck %s

// CHECK: %[[LOW:.*]] = rrexpr.constant 2 : i32
// CHECK-NEXT: %[[HIGH:.*]] = rrexpr.constant 1 : i32
// CHECK-NEXT: rrexpr.concatenate %[[LOW]], %[[HIGH]], %x : (i32, i32, ui64) -> vector<4xi32>
func.func @f(%x: ui64) -> vector<4xi32> {
  %c = rrexpr.constant 0x100000002 : si64
  %r = rrexpr.concatenate %c, %x : (si64, ui64) -> vector<4xi32>
  func.return %r : vector<4xi32>
}
