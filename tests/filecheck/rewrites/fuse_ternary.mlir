// RUN: rr-opt %s -p rr-fuse-ternary | filecheck %s
// RUN: rr-opt %s -p 'rr-fuse-ternary{contract_floats=true}' | filecheck %s --check-prefix CONTRACT

// CHECK-LABEL: @integers
// CHECK-NEXT: %sum = rrexpr.shl_add %x, %n, %y : ui32, ui32
// CHECK-NEXT: %r = rrexpr.mul_add %sum, %y, %n : ui32
func.func @integers(%x: ui32, %y: ui32, %n: ui32) -> ui32 {
  %up = rrexpr.shl %x, %n : ui32, ui32
  %sum = rrexpr.add %y, %up : ui32
  %product = rrexpr.mul %sum, %y : ui32
  %r = rrexpr.add %product, %n : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @floats
// CHECK-NEXT: rrexpr.mul %x, %y
// CHECK-NEXT: rrexpr.add
// CONTRACT-LABEL: @floats
// CONTRACT-NEXT: %r = rrexpr.mul_add %x, %y, %z : f32
func.func @floats(%x: f32, %y: f32, %z: f32) -> f32 {
  %product = rrexpr.mul %x, %y : f32
  %r = rrexpr.add %z, %product : f32
  func.return %r : f32
}
