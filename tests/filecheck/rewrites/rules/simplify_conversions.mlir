// RUN: rr-opt %s -p rr-simplify | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @convert_same(
// CHECK-NEXT: func.return %x
func.func @convert_same(%x: ui32) -> ui32 {
  %r = rrexpr.convert %x : ui32 to ui32
  func.return %r : ui32
}

// It stays: the sign changes.
// CHECK-LABEL: @convert_same_near_miss(
// CHECK: %r = rrexpr.convert %x : ui32 to si32
func.func @convert_same_near_miss(%x: ui32) -> si32 {
  %r = rrexpr.convert %x : ui32 to si32
  func.return %r : si32
}

// CHECK-LABEL: @reinterpret_same(
// CHECK-NEXT: func.return %x
func.func @reinterpret_same(%x: ui32) -> ui32 {
  %r = rrexpr.reinterpret %x : ui32 to ui32
  func.return %r : ui32
}

// It stays: the sign changes.
// CHECK-LABEL: @reinterpret_same_near_miss(
// CHECK: %r = rrexpr.reinterpret %x : ui32 to si32
func.func @reinterpret_same_near_miss(%x: ui32) -> si32 {
  %r = rrexpr.reinterpret %x : ui32 to si32
  func.return %r : si32
}

// CHECK-LABEL: @convert_convert(
// CHECK-NEXT: func.return %x
func.func @convert_convert(%x: ui32) -> ui32 {
  %converted = rrexpr.convert %x : ui32 to si32
  %r = rrexpr.convert %converted : si32 to ui32
  func.return %r : ui32
}

// It stays: the types differ.
// CHECK-LABEL: @convert_convert_near_miss(
// CHECK: %r = rrexpr.convert %converted : si32 to ui32
func.func @convert_convert_near_miss(%x: f32) -> ui32 {
  %converted = rrexpr.convert %x : f32 to si32
  %r = rrexpr.convert %converted : si32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @convert_reinterpret(
// CHECK-NEXT: func.return %x
func.func @convert_reinterpret(%x: ui32) -> ui32 {
  %bits = rrexpr.reinterpret %x : ui32 to si32
  %r = rrexpr.convert %bits : si32 to ui32
  func.return %r : ui32
}

// It stays: the types differ.
// CHECK-LABEL: @convert_reinterpret_near_miss(
// CHECK: %r = rrexpr.convert %bits : si32 to ui32
func.func @convert_reinterpret_near_miss(%x: f32) -> ui32 {
  %bits = rrexpr.reinterpret %x : f32 to si32
  %r = rrexpr.convert %bits : si32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @convert_then_test(
// CHECK-NEXT: %r = rrexpr.convert %x : ui32 to i1
// CHECK-NEXT: func.return %r
func.func @convert_then_test(%x: ui32) -> i1 {
  %converted = rrexpr.convert %x : ui32 to si32
  %r = rrexpr.convert %converted : si32 to i1
  func.return %r : i1
}

// It stays: the types differ.
// CHECK-LABEL: @convert_then_test_near_miss(
// CHECK: %r = rrexpr.convert %converted : ui32 to i1
func.func @convert_then_test_near_miss(%x: ui64) -> i1 {
  %converted = rrexpr.convert %x : ui64 to ui32
  %r = rrexpr.convert %converted : ui32 to i1
  func.return %r : i1
}

// CHECK-LABEL: @reinterpret_convert(
// CHECK-NEXT: func.return %x
func.func @reinterpret_convert(%x: ui32) -> ui32 {
  %converted = rrexpr.convert %x : ui32 to si32
  %r = rrexpr.reinterpret %converted : si32 to ui32
  func.return %r : ui32
}

// It stays: the types differ.
// CHECK-LABEL: @reinterpret_convert_near_miss(
// CHECK: %r = rrexpr.reinterpret %converted : si32 to ui32
func.func @reinterpret_convert_near_miss(%x: f32) -> ui32 {
  %converted = rrexpr.convert %x : f32 to si32
  %r = rrexpr.reinterpret %converted : si32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @reinterpret_reinterpret(
// CHECK-NEXT: func.return %x
func.func @reinterpret_reinterpret(%x: ui32) -> ui32 {
  %bits = rrexpr.reinterpret %x : ui32 to si32
  %r = rrexpr.reinterpret %bits : si32 to ui32
  func.return %r : ui32
}

// It stays: an unknown value stands in place of the `reinterpret`.
// CHECK-LABEL: @reinterpret_reinterpret_near_miss(
// CHECK: %r = rrexpr.reinterpret %other : si32 to ui32
func.func @reinterpret_reinterpret_near_miss(%other: si32) -> ui32 {
  %r = rrexpr.reinterpret %other : si32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @concatenate_one(
// CHECK-NEXT: func.return %x
func.func @concatenate_one(%x: ui32) -> ui32 {
  %r = rrexpr.concatenate %x : (ui32) -> ui32
  func.return %r : ui32
}

// It stays: there are two operands.
// CHECK-LABEL: @concatenate_one_near_miss(
// CHECK: %r = rrexpr.concatenate %x, %y : (ui16, ui16) -> ui32
func.func @concatenate_one_near_miss(%x: ui16, %y: ui16) -> ui32 {
  %r = rrexpr.concatenate %x, %y : (ui16, ui16) -> ui32
  func.return %r : ui32
}
