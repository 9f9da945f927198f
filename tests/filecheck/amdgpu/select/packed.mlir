// RUN: rr-opt %s -p 'rr-compile{target=gfx942}' -t amdgpu-asm | filecheck %s --check-prefixes=CHECK,GFX942
// RUN: rr-opt %s -p 'rr-compile{target=gfx950}' -t amdgpu-asm | filecheck %s --check-prefixes=CHECK,GFX950

// Two elements an instruction.
// CHECK-LABEL: halves:
// CHECK: v_pk_add_f16 {{.*}} neg_lo:[0,1] neg_hi:[0,1]
// CHECK-NEXT: v_pk_add_f16
// CHECK-NEXT: global_store_dwordx2
rrexpr.kernel @halves workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<vector<4xf16>>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<vector<4xf16>>, ui32
  %bs = rrexpr.command_arg "b" : !rrexpr.ptr<vector<4xf16>>
  %b = rrexpr.load %bs[%i] : !rrexpr.ptr<vector<4xf16>>, ui32
  %r = rrexpr.sub %a, %b : vector<4xf16>
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<vector<4xf16>>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<vector<4xf16>>, ui32
}

// Likewise for a pair of registers.
// CHECK-LABEL: singles:
// CHECK: v_pk_fma_f32
// CHECK-NEXT: global_store_dwordx2
rrexpr.kernel @singles workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<vector<2xf32>>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<vector<2xf32>>, ui32
  %bs = rrexpr.command_arg "b" : !rrexpr.ptr<vector<2xf32>>
  %b = rrexpr.load %bs[%i] : !rrexpr.ptr<vector<2xf32>>, ui32
  %r = rrexpr.mul_add %a, %b, %a : vector<2xf32>
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<vector<2xf32>>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<vector<2xf32>>, ui32
}

// And for 16-bit integers.
// CHECK-LABEL: shorts:
// CHECK: v_pk_min_i16
// CHECK-NEXT: global_store_dword
rrexpr.kernel @shorts workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<vector<2xsi16>>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<vector<2xsi16>>, ui32
  %bs = rrexpr.command_arg "b" : !rrexpr.ptr<vector<2xsi16>>
  %b = rrexpr.load %bs[%i] : !rrexpr.ptr<vector<2xsi16>>, ui32
  %r = rrexpr.min %a, %b : vector<2xsi16>
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<vector<2xsi16>>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<vector<2xsi16>>, ui32
}

// Narrowed elements are written into their places.
// CHECK-LABEL: to_halves:
// GFX942: v_cvt_f16_f32
// GFX942: v_fma_mixhi_f16
// GFX950: v_cvt_pk_f16_f32
// CHECK-NEXT: global_store_dword
rrexpr.kernel @to_halves workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<vector<2xf32>>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<vector<2xf32>>, ui32
  %r = rrexpr.convert %a : vector<2xf32> to vector<2xf16>
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<vector<2xf16>>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<vector<2xf16>>, ui32
}

// The instructions of gfx942 have the FNUZ form, which is another type.
// CHECK-LABEL: to_bytes:
// GFX942-NOT: v_cvt_pk_fp8
// GFX950: v_cvt_pk_fp8_f32
// GFX950: v_cvt_pk_fp8_f32 {{.*}} op_sel:[0,0,1]
// CHECK: global_store_dword
rrexpr.kernel @to_bytes workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<vector<4xf32>>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<vector<4xf32>>, ui32
  %r = rrexpr.convert %a : vector<4xf32> to vector<4xf8E4M3FN>
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<vector<4xf8E4M3FN>>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<vector<4xf8E4M3FN>>, ui32
}

// And the other way round.
// CHECK-LABEL: from_bytes:
// GFX942: v_cvt_pk_f32_bf8
// GFX950-NOT: v_cvt_pk
// CHECK: global_store_dwordx2
rrexpr.kernel @from_bytes workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<vector<2xf8E5M2FNUZ>>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<vector<2xf8E5M2FNUZ>>, ui32
  %r = rrexpr.convert %a : vector<2xf8E5M2FNUZ> to vector<2xf32>
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<vector<2xf32>>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<vector<2xf32>>, ui32
}

// A whole block of 6-bit floats takes one instruction.
// CHECK-LABEL: six_bits:
// GFX950: v_cvt_scalef32_2xpk16_fp6_f32
// CHECK: s_endpgm
rrexpr.kernel @six_bits workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<vector<32xf32>>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<vector<32xf32>>, ui32
  %r = rrexpr.convert %a : vector<32xf32> to vector<32xf6E2M3FN>
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<vector<32xf6E2M3FN>>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<vector<32xf6E2M3FN>>, ui32
}
