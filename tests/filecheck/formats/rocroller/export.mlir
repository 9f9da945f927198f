// RUN: rr-opt %s --split-input-file --verify-diagnostics -t rocroller | filecheck %s

func.func @lone(%n: ui32) -> ui32 {
  %c33 = rrexpr.constant 33 : ui32
  %r = rrexpr.shl %n, %c33 : ui32, ui32
  return %r : ui32
}
// CHECK:      {type: ShiftL, lhs: {type: CommandArgument, size: 4, offset: 0, name: n,
// CHECK-SAME: variableType: {dataType: UInt32, pointerType: Value}, direction: read_only},
// CHECK-SAME: rhs: {type: LiteralValue.UInt32, dataType: UInt32, value: 1}

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %n = rrexpr.command_arg "n" : ui8
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<f16>
}
// CHECK:      amdhsa.kernels:
// CHECK-NEXT: - .name: k
// CHECK:      - .name: p
// CHECK-NEXT:   .size: 8
// CHECK-NEXT:   .offset: 8
// CHECK:        .variableType: {dataType: Half, pointerType: PointerGlobal}
// CHECK:        .value_kind: global_buffer

// -----
func.func @f(%x: f32) -> f32 {
  %r = rrexpr.sqrt %x : f32
  return %r : f32
}
// CHECK:      error: cannot export rrexpr.sqrt: rocRoller has no such expression
// CHECK-NEXT: %r = rrexpr.sqrt %x : f32

// -----
func.func @f(%x: f32) -> f8E4M3FNUZ {
  %r = rrexpr.convert %x : f32 to f8E4M3FNUZ
  return %r : f8E4M3FNUZ
}
// CHECK: error: cannot export rrexpr.convert: rocRoller has no name for f8E4M3FNUZ; the option target=

// -----
func.func @f(%x: f32) -> f32 {
  %r = math.sin %x : f32
  return %r : f32
}
// CHECK:      error: cannot export this: a function may hold only expressions
// CHECK-NEXT: %r = math.sin %x : f32

// -----
func.func @f(%x: f32) -> (f32, f32) {
  return %x, %x : f32, f32
}
func.func @f_1(%x: f32) -> f32 {
  return %x : f32
}
// CHECK: error: two results would be named 'f_1'
