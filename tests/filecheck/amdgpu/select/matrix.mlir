// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942},convert-rrexpr-to-rrgpu{target=gfx942},dce' \
// RUN:   | filecheck %s --check-prefixes=CHECK,GFX942
// tests/amdgpu/select/test_pinned_forms.py runs these kernels too.

// A product is one instruction, on whole tuples.
// launch: workgroups=1 a=random:64 c=zeros:64
// CHECK-LABEL: rrexpr.kernel @product{{ }}
// CHECK: rrgpu.v_mfma_f32_16x16x16_f16 %{{[0-9]+}}, %{{[0-9]+}}, 0 : !rrgpu.reg<vx4>
rrexpr.kernel @product workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<vector<4xf16>>
  %c = rrexpr.command_arg "c" : !rrexpr.ptr<vector<4xf32>>
  %1 = rrexpr.load %a[%0] : !rrexpr.ptr<vector<4xf16>>, ui32
  %2 = rrexpr.constant 63 : ui32
  %3 = rrexpr.sub %2, %0 : ui32
  %4 = rrexpr.load %a[%3] : !rrexpr.ptr<vector<4xf16>>, ui32
  %5 = rrexpr.constant 0.0 : vector<4xf32>
  %6 = rrexpr.matrix_multiply %1, %4, %5 shape [16, 16, 16] : vector<4xf16>, vector<4xf16>, vector<4xf32>
  rrexpr.store %6, %c[%0] : !rrexpr.ptr<vector<4xf32>>, ui32
}
