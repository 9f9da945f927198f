// RUN: rr-opt %s -p 'rr-compile{target=gfx942}' -t amdgpu-asm | filecheck %s --check-prefixes=CHECK,GFX942
// RUN: rr-opt %s -p 'rr-compile{target=gfx1201}' -t amdgpu-asm | filecheck %s --check-prefixes=CHECK,GFX1201

// Negation and magnitude cost nothing.
// CHECK-LABEL: modifiers:
// CHECK-NOT: v_xor
// CHECK: v_mul_f32 v{{[0-9]+}}, -|v{{[0-9]+}}|, v{{[0-9]+}}
rrexpr.kernel @modifiers workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<f32>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<f32>, ui32
  %bs = rrexpr.command_arg "b" : !rrexpr.ptr<f32>
  %b = rrexpr.load %bs[%i] : !rrexpr.ptr<f32>, ui32
  %size = rrexpr.abs %a : f32
  %minus = rrexpr.neg %size : f32
  %r = rrexpr.mul %minus, %b : f32
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<f32>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<f32>, ui32
}

// The widening joins the product, and adding -0 keeps the sign of a zero. The narrowing must round on its own.
// CHECK-LABEL: mixed:
// CHECK-NOT: v_cvt
// CHECK: v_fma_mix_f32 {{.*}}, neg(0) op_sel_hi:[0,1,0]
// CHECK: v_cvt_f16_f32
rrexpr.kernel @mixed workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<f16>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<f16>, ui32
  %bs = rrexpr.command_arg "b" : !rrexpr.ptr<f32>
  %b = rrexpr.load %bs[%i] : !rrexpr.ptr<f32>, ui32
  %wide = rrexpr.convert %a : f16 to f32
  %product = rrexpr.mul %wide, %b : f32
  %r = rrexpr.convert %product : f32 to f16
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<f16>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<f16>, ui32
}

// On gfx9 what was loaded may be a signalling NaN, but a sum cannot be.
// CHECK-LABEL: quiet:
// GFX942: v_max_f32 v{{[0-9]+}}, [[B:v[0-9]+]], [[B]]
// CHECK: v_max{{(_num)?}}_f32
// CHECK-NOT: v_max
rrexpr.kernel @quiet workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<f32>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<f32>, ui32
  %bs = rrexpr.command_arg "b" : !rrexpr.ptr<f32>
  %b = rrexpr.load %bs[%i] : !rrexpr.ptr<f32>, ui32
  %sum = rrexpr.add %a, %b : f32
  %r = rrexpr.max %sum, %b : f32
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<f32>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<f32>, ui32
}

// A byte is converted where it lies.
// CHECK-LABEL: byte:
// CHECK-NOT: v_bfe
// CHECK: v_cvt_f32_ubyte2
rrexpr.kernel @byte workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<ui32>, ui32
  %r = rrexpr.bitfield_extract %a offset 16 width 8 : ui32 to f32
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<f32>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<f32>, ui32
}

// Where doubles are quick, the host finds the reciprocal.
// CHECK-LABEL: known_divisor:
// GFX942-NOT: v_rcp
// GFX942: v_mul_f64
// GFX942: v_cvt_f32_f64
// GFX1201: v_div_fixup_f32
rrexpr.kernel @known_divisor workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<f32>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<f32>, ui32
  %d = rrexpr.command_arg "d" : f32
  %r = rrexpr.div %a, %d : f32
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<f32>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<f32>, ui32
}

// The conversion saturates at zero anyway, and the other bound is cheaper on the integer.
// CHECK-LABEL: clamped:
// CHECK-NOT: v_max
// GFX942: v_cvt_u32_f64
// GFX1201-NOT: _f64
// CHECK: v_min_u32 v{{[0-9]+}}, 63,
rrexpr.kernel @clamped workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<f64>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<f64>, ui32
  %zero = rrexpr.constant 0.0 : f64
  %top = rrexpr.constant 63.5 : f64
  %above = rrexpr.max %a, %zero : f64
  %within = rrexpr.min %above, %top : f64
  %r = rrexpr.convert %within : f64 to ui32
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<ui32>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<ui32>, ui32
}

// gfx12 has floats on the scalar unit.
// CHECK-LABEL: uniform:
// GFX942: v_fma_f32
// GFX1201: s_fmac_f32
rrexpr.kernel @uniform workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : f32
  %b = rrexpr.command_arg "b" : f32
  %r = rrexpr.mul_add %a, %b, %a : f32
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<f32>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<f32>, ui32
}
