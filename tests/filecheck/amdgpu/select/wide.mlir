// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942},convert-rrexpr-to-rrgpu{target=gfx942},dce' \
// RUN:   | filecheck %s --check-prefixes=CHECK,GFX942
// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx1201},convert-rrexpr-to-rrgpu{target=gfx1201},dce' \
// RUN:   | filecheck %s --check-prefixes=CHECK,GFX1201
// tests/amdgpu/select/test_pinned_forms.py runs these kernels too.

// A sum of 64 bits passes a carry.
// launch: workgroups=1 a=random:256
// CHECK-LABEL: rrexpr.kernel @wide_sum{{ }}
// CHECK: [[CARRY:%[0-9]+]] = rrgpu.v_add_co_u32
// CHECK: rrgpu.v_addc_co_u32 {{.*}}, [[CARRY]]
rrexpr.kernel @wide_sum workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui64>
  %1 = rrexpr.load %a[%0] : !rrexpr.ptr<ui64>, ui32
  %2 = rrexpr.constant 64 : ui32
  %3 = rrexpr.add %0, %2 : ui32
  %4 = rrexpr.load %a[%3] : !rrexpr.ptr<ui64>, ui32
  %5 = rrexpr.add %1, %4 : ui64
  rrexpr.store %5, %a[%0] : !rrexpr.ptr<ui64>, ui32
}

// -----

// A product of two extended words is one instruction.
// launch: workgroups=1 a=random:256 b=zeros:64
// CHECK-LABEL: rrexpr.kernel @product_of_words{{ }}
// CHECK: rrgpu.v_mad_u64_u32
// CHECK-NOT: v_mul_lo_u32
rrexpr.kernel @product_of_words workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %b = rrexpr.command_arg "b" : !rrexpr.ptr<ui64>
  %1 = rrexpr.load %a[%0] : !rrexpr.ptr<ui32>, ui32
  %2 = rrexpr.convert %1 : ui32 to ui64
  %3 = rrexpr.constant 64 : ui32
  %4 = rrexpr.add %0, %3 : ui32
  %5 = rrexpr.load %a[%4] : !rrexpr.ptr<ui32>, ui32
  %6 = rrexpr.convert %5 : ui32 to ui64
  %7 = rrexpr.mul %2, %6 : ui64
  rrexpr.store %7, %b[%0] : !rrexpr.ptr<ui64>, ui32
}
