// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942},convert-rrexpr-to-rrgpu{target=gfx942},dce' \
// RUN:   | filecheck %s --check-prefixes=CHECK,GFX942
// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx1201},convert-rrexpr-to-rrgpu{target=gfx1201},dce' \
// RUN:   | filecheck %s --check-prefixes=CHECK,GFX1201
// tests/amdgpu/select/test_pinned_forms.py runs these kernels too.

// A uniform loop is tested in SCC, and counts in an SGPR.
// launch: workgroups=1 a=random:256 n=5
// CHECK-LABEL: rrexpr.kernel @uniform_loop{{ }}
// CHECK: rrgpu.loop {{.*}} scc : !rrgpu.reg<v>, !rrgpu.reg<s>
// CHECK: rrgpu.repeat {{.*}} scc
rrexpr.kernel @uniform_loop workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" in [0, 9] : ui32
  %1 = rrexpr.constant 0 : ui32
  %2 = rrexpr.constant 1 : ui32
  %3 = rrexpr.for %4 = %1 to %n step %2 iter_args(%5 = %0) -> (ui32) : ui32 {
    %6 = rrexpr.mul %5, %5 : ui32
    %7 = rrexpr.add %6, %4 : ui32
    rrexpr.yield %7 : ui32
  }
  rrexpr.store %3, %a[%0] : !rrexpr.ptr<ui32>, ui32
}

// -----

// A divergent one is tested in a mask.
// launch: workgroups=1 a=random:256
// CHECK-LABEL: rrexpr.kernel @divergent_loop{{ }}
// CHECK: rrgpu.loop {{.*}} if %
// CHECK: rrgpu.repeat {{.*}} if %
rrexpr.kernel @divergent_loop workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %1 = rrexpr.load %a[%0] : !rrexpr.ptr<ui32>, ui32
  %2 = rrexpr.constant 1 : ui32
  %3 = scf.while (%4 = %1) : (ui32) -> ui32 {
    %5 = rrexpr.cmp gt, %4, %0 : ui32
    scf.condition(%5) %4 : ui32
  } do {
  ^bb0(%6: ui32):
    %7 = rrexpr.lshr %6, %2 : ui32, ui32
    scf.yield %7 : ui32
  }
  rrexpr.store %3, %a[%0] : !rrexpr.ptr<ui32>, ui32
}
