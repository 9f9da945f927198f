// RUN: rr-opt %s -p rr-simplify | filecheck %s

// CHECK-LABEL: @identities
// CHECK-NEXT: %[[C:.*]] = rrexpr.constant -5 : si32
// CHECK-NEXT: %r = rrexpr.add %x, %[[C]] {comment = "scaled; less five"} : si32
// CHECK-NEXT: func.return %r
func.func @identities(%x: si32) -> si32 {
  %one = rrexpr.constant 1 : si32
  %five = rrexpr.constant 5 : si32
  %same = rrexpr.mul %one, %x {comment = "scaled"} : si32
  %r = rrexpr.sub %same, %five {comment = "less five"} : si32
  func.return %r : si32
}

// CHECK-LABEL: @long_shift
// CHECK-NEXT: %[[N:.*]] = rrexpr.constant 1 : ui32
// CHECK-NEXT: rrexpr.shl %x, %[[N]]
func.func @long_shift(%x: si32) -> si32 {
  %n = rrexpr.constant 33 : ui32
  %r = rrexpr.shl %x, %n : si32, ui32
  func.return %r : si32
}

// The field must still extend with zeros.
// CHECK-LABEL: @field_of_field
// CHECK-NEXT: %[[BITS:.*]] = rrexpr.reinterpret %x : si32 to ui32
// CHECK-NEXT: rrexpr.bitfield_extract %[[BITS]] offset 6 width 8 : ui32 to ui32
func.func @field_of_field(%x: si32) -> ui32 {
  %half = rrexpr.bitfield_extract %x offset 4 width 16 : si32 to ui32
  %r = rrexpr.bitfield_extract %half offset 2 width 8 : ui32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @always
// CHECK-NEXT: rrexpr.store %x, %p[%x] {comment = "in bounds"}
func.func @always(%x: ui32, %p: !rrexpr.ptr<ui32>) {
  %inside = rrexpr.cmp le, %x, %x {comment = "in bounds"} : ui32
  rrexpr.store %x, %p[%x] if %inside : !rrexpr.ptr<ui32>, ui32
  func.return
}

// CHECK-LABEL: @kept
// CHECK: rrexpr.add %x, %zero : f32
// CHECK: rrexpr.div %none, %none : ui32
func.func @kept(%x: f32) -> (f32, ui32) {
  %zero = rrexpr.constant 0.0 : f32
  %r = rrexpr.add %x, %zero : f32
  %none = rrexpr.constant 0 : ui32
  %q = rrexpr.div %none, %none : ui32
  func.return %r, %q : f32, ui32
}
