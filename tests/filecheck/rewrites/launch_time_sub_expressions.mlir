// RUN: rr-opt %s -p 'rr-launch-time-sub-expressions{threshold=5}' | filecheck %s
// RUN: rr-opt %s -p rr-launch-time-sub-expressions | filecheck %s --check-prefix DEFAULT

// The product weighs 12. Its sum with `a` needs no third argument, and its other spelling is the same argument.
// CHECK-LABEL: @threshold
// CHECK: rrexpr.define_arg "Multiply_0" = %abc
// CHECK-NEXT: rrexpr.define_arg "p_1" = %p
// CHECK-NEXT: rrexpr.define_arg "a_2" = %a
// CHECK-NEXT: } execute {
// CHECK-DAG: %[[PRODUCT:.*]] = rrexpr.kernel_arg "Multiply_0"
// CHECK-DAG: %[[A:.*]] = rrexpr.kernel_arg "a_2"
// CHECK: rrexpr.add %[[PRODUCT]], %[[A]]
// CHECK-NOT: rrexpr.{{mul|command_arg}}

// DEFAULT-LABEL: @threshold
// DEFAULT-NOT: Multiply
// DEFAULT: } execute {
// DEFAULT-NOT: rrexpr.command_arg
// DEFAULT: rrexpr.mul
rrexpr.kernel @threshold workgroup_size [64, 1, 1] {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %a = rrexpr.command_arg "a" : ui32
  %b = rrexpr.command_arg "b" : ui32
  %c = rrexpr.command_arg "c" : ui32
  %five = rrexpr.constant 5 : ui32
  %a5 = rrexpr.mul %a, %five : ui32
  %ab = rrexpr.mul %a5, %b : ui32
  %abc = rrexpr.mul %ab, %c : ui32
  rrexpr.store %abc, %p[%a] : !rrexpr.ptr<ui32>, ui32
  %cab = rrexpr.mul %c, %ab : ui32
  %sum = rrexpr.add %cab, %a : ui32
  rrexpr.store %sum, %p[%five] : !rrexpr.ptr<ui32>, ui32
}

// `n * (n / n)` simplifies to `n`, but holds any value for n = 0, so it cannot serve as `n`.
// CHECK-LABEL: @undefined
// CHECK: rrexpr.define_arg "partial"
// CHECK: rrexpr.define_arg "n_{{.*}}" = %n
// CHECK-NOT: rrexpr.kernel_arg "partial"
rrexpr.kernel @undefined workgroup_size [64, 1, 1] launch {
  %n = rrexpr.command_arg "n" : ui32
  %one = rrexpr.div %n, %n : ui32
  %same = rrexpr.mul %n, %one : ui32
  rrexpr.define_arg "partial" = %same : ui32
} execute {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" : ui32
  rrexpr.store %n, %p[%n] : !rrexpr.ptr<ui32>, ui32
}

// CHECK-LABEL: @nested
// CHECK: rrexpr.command_arg "n" in [1, 9]
// CHECK: rrexpr.define_arg "Divide_{{.*}}"
// CHECK: } execute {
// CHECK-NOT: rrexpr.{{div|command_arg}}
// CHECK: scf.if
// CHECK-NOT: rrexpr.{{div|command_arg}}
// CHECK: rrexpr.store
rrexpr.kernel @nested workgroup_size [64, 1, 1] {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %c = rrexpr.constant 10 : ui32
  %few = rrexpr.cmp lt, %i, %c : ui32
  scf.if %few {
    %n = rrexpr.command_arg "n" in [1, 9] : ui32
    %q = rrexpr.div %c, %n : ui32
    rrexpr.store %q, %p[%i] : !rrexpr.ptr<ui32>, ui32
  }
}
