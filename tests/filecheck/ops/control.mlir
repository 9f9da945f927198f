// RUN: rr-opt %s | filecheck %s
// RUN: rr-opt %s --print-op-generic | rr-opt | filecheck %s

rrexpr.kernel @nested workgroup_size [64, 1, 1] {
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<f32>
  %n = rrexpr.command_arg "n" : ui32
  %one = rrexpr.constant 1 : ui32
  %zero = rrexpr.constant 0.0 : f32
  %item = rrexpr.workitem_id x : ui32
  %sum, %last = rrexpr.for %i = %item to %n step %one iter_args(%a = %zero, %b = %one) -> (f32, ui32) : ui32 {
    %small = rrexpr.cmp lt, %i, %b : ui32
    %next = scf.if %small -> (f32) {
      %x = rrexpr.load %out[%i] : !rrexpr.ptr<f32>, ui32
      scf.yield %x : f32
    } else {
      scf.yield %a : f32
    }
    %halved = scf.while (%v = %i) : (ui32) -> ui32 {
      %more = rrexpr.cmp gt, %v, %b : ui32
      scf.condition(%more) %v : ui32
    } do {
    ^bb0(%w: ui32):
      %half = rrexpr.lshr %w, %one : ui32, ui32
      scf.yield %half : ui32
    }
    rrexpr.yield %next, %halved : f32, ui32
  }
  rrexpr.for %j = %one to %last step %n : ui32 {
    rrexpr.store %sum, %out[%j] : !rrexpr.ptr<f32>, ui32
  } {comment = "no carried values"}
  %tile = rrexpr.reinterpret %n : ui32 to !rrexpr.ptr<vector<4xf32>, lds>
  rrexpr.for %k = %one to %n step %one : ui32 {}
}
// CHECK:      %sum, %last = rrexpr.for %i = %item to %n step %one iter_args(%a = %zero, %b = %one) -> (f32, ui32) : ui32 {
// CHECK:        %next = scf.if %small -> (f32) {
// CHECK:        %halved = scf.while (%v = %i) : (ui32) -> ui32 {
// CHECK:        rrexpr.yield %next, %halved : f32, ui32
// CHECK-NEXT: }
// CHECK-NEXT: rrexpr.for %j = %one to %last step %n : ui32 {
// CHECK-NEXT:   rrexpr.store %sum, %out[%j] : !rrexpr.ptr<f32>, ui32
// CHECK-NEXT: } {comment = "no carried values"}
// CHECK-NEXT: %tile = rrexpr.reinterpret %n : ui32 to !rrexpr.ptr<vector<4xf32>, lds>
// CHECK-NEXT: rrexpr.for %k = %one to %n step %one : ui32 {
// CHECK-NEXT: }
