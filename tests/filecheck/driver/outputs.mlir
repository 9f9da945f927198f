// RUN: rr-opt %s -t 'amdgpu-fragment{function=tile target=gfx942 results=v8}' | filecheck %s --check-prefix FRAGMENT
// RUN: rr-opt %s -t 'report{target=gfx942}' | filecheck %s --check-prefix REPORT
// RUN: rr-opt %s -p 'rr-compile{target=gfx942}' -t c-header | filecheck %s --check-prefix HEADER

// FRAGMENT: v_lshlrev_b32{{.*}} v8, 3, v4
// FRAGMENT-NOT: s_endpgm
func.func @tile() -> ui32 {
  %x = rrexpr.register "v4" : ui32
  %c8 = rrexpr.constant 8 : ui32
  %r = rrexpr.mul %x, %c8 : ui32
  func.return %r : ui32
}

// REPORT: fill
// REPORT: cycles
// HEADER: fill_pack(
// HEADER: fill_grid(
rrexpr.kernel @fill workgroup_size [64, 1, 1] {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" in [1, 64] : ui32
  %one = rrexpr.constant 1 : ui32
  rrexpr.workgroups %n, %one, %one : ui32
  %i = rrexpr.workitem_id x : ui32
  rrexpr.store %n, %p[%i] : !rrexpr.ptr<ui32>, ui32
}
