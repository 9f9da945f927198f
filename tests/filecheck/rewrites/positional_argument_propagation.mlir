// RUN: rr-opt %s --split-input-file --verify-diagnostics -p 'rr-positional-argument-propagation{arguments=given}' | filecheck %s

// CHECK-LABEL: @template
// CHECK: %[[N:.*]] = rrexpr.command_arg "n" {comment = "columns"} : ui32
// CHECK: %[[SQUARE:.*]] = rrexpr.mul %[[N]], %[[N]]
// CHECK: %tag = rrexpr.dataflow_tag 1
// CHECK-NEXT: %r = rrexpr.mul_add %x, %[[SQUARE]], %tag
func.func @template(%x: ui32) -> ui32 {
  %hole = rrexpr.positional_arg 0 : ui32
  %tag = rrexpr.dataflow_tag 1 : ui32
  %r = rrexpr.mul_add %x, %hole, %tag : ui32
  func.return %r : ui32
}
func.func @given() -> (ui32, ui32) {
  %second = rrexpr.positional_arg 1 : ui32
  %square = rrexpr.mul %second, %second : ui32
  %n = rrexpr.command_arg "n" {comment = "columns"} : ui32
  func.return %square, %n : ui32, ui32
}

// -----

// CHECK: error: positional argument 1 is not among the 1 given
func.func @given() -> ui32 {
  %r = rrexpr.positional_arg 1 : ui32
  func.return %r : ui32
}

// -----

// CHECK: error: positional argument 0 is defined in terms of itself
func.func @given() -> ui32 {
  %r = rrexpr.positional_arg 0 : ui32
  func.return %r : ui32
}

// -----

// CHECK: error: positional argument 0 is read as si32, but is ui32
func.func @given(%x: ui32) -> (ui32, si32) {
  %r = rrexpr.positional_arg 0 : si32
  func.return %x, %r : ui32, si32
}

// -----

// CHECK: error: the positional arguments read a value of their own function
func.func @given(%x: ui32) -> ui32 {
  func.return %x : ui32
}
func.func @template() -> ui32 {
  %r = rrexpr.positional_arg 0 : ui32
  func.return %r : ui32
}

// -----

// CHECK: error: @k declares 'p' with another type or other promises
func.func @given() -> ui32 {
  %p = rrexpr.command_arg "p" : ui32
  func.return %p : ui32
}
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %v = rrexpr.positional_arg 0 : ui32
  rrexpr.store %v, %p[%v] : !rrexpr.ptr<ui32>, ui32
}

// -----

// CHECK: error: there is no func.func @given
func.func @other() {
  func.return
}
