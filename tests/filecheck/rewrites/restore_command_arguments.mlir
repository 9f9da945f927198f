// RUN: rr-opt %s --split-input-file --verify-diagnostics -p rr-restore-command-arguments | filecheck %s

// CHECK: rrexpr.define_arg "square"
// CHECK: rrexpr.define_arg "twice"
// CHECK: } execute {
// CHECK: %[[N:.*]] = rrexpr.command_arg "n"
// CHECK: %[[SQUARE:.*]] = rrexpr.mul %[[N]], %[[N]]
// CHECK-NEXT: %v = rrexpr.add %[[SQUARE]], %[[SQUARE]]
rrexpr.kernel @k workgroup_size [64, 1, 1] launch {
  %n = rrexpr.command_arg "n" : ui32
  %square = rrexpr.mul %n, %n : ui32
  rrexpr.define_arg "square" = %square : ui32
  %again = rrexpr.kernel_arg "square" : ui32
  %twice = rrexpr.add %again, %again : ui32
  rrexpr.define_arg "twice" = %twice : ui32
} execute {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %v = rrexpr.kernel_arg "twice" : ui32
  rrexpr.store %v, %p[%v] : !rrexpr.ptr<ui32>, ui32
}

// -----

// CHECK: :26:3: error: kernel argument 'lost' has no definition
func.func @f() -> ui32 {
  %v = rrexpr.kernel_arg "lost" : ui32
  func.return %v : ui32
}
