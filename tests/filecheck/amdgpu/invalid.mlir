// RUN: rr-opt %s --split-input-file --verify-diagnostics -p rrgpu-insert-waits | filecheck %s

// CHECK: error: rrgpu.v_xor3_b32 does not exist on gfx942
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v[0:1]>
  %a = rrgpu.v_xor3_b32 1, 2, 3 : !rrgpu.reg<v>
}

// -----

// CHECK: error: rrgpu.v_add_u32 takes 2 operands
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v[0:1]>
  %a = rrgpu.v_add_u32 1 : !rrgpu.reg<v>
}

// -----

// CHECK: error: rrgpu.v_not_b32 needs one register as operand 1
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v[0:1]>
  %a = rrgpu.v_not_b32 %i : !rrgpu.reg<v>
}

// -----

// CHECK: error: rrgpu.v_not_b32 gives one VGPR
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v[0:1]>
  %a = rrgpu.v_not_b32 1 : !rrgpu.reg<s>
}

// -----

// CHECK: error: rrgpu.v_not_b32 reads words 2 to 2 of a value that has 2
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v[0:1]>
  %a = rrgpu.v_not_b32 %i[2] : !rrgpu.reg<v>
}

// -----

// CHECK: error: rrgpu.v_mov_b64 needs its result at a multiple of 2
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v[0:1]>
  %a = rrgpu.v_mov_b64 1 : !rrgpu.reg<v[3:4]>
}

// -----

// CHECK: error: rrgpu.global_load_dword needs an offset from -4096 to 4095
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v[0:1]>
  %a = rrgpu.global_load_dword %i, off offset(4096) : !rrgpu.reg<v>
}

// -----

// CHECK: error: rrgpu.s_not_b32 takes no modifier 'clamp'
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v[0:1]>
  %a = rrgpu.s_not_b32 1 clamp : !rrgpu.reg<s>
}

// -----

// CHECK: error: rrgpu.v_mov_b32 needs a number or a word for 'dst_sel'
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v[0:1]>
  %a = "rrgpu.v_mov_b32"() <{sources = #rrgpu.sources<1>, dst_sel = "DWORD\ns_endpgm"}> : () -> !rrgpu.reg<v>
}

// -----

// CHECK: error: rrgpu.s_cselect_b32 reads SCC, which nothing has set
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v[0:1]>
  %a = rrgpu.s_cselect_b32 1, 2 : !rrgpu.reg<s>
}

// -----

// CHECK: error: rrgpu.kernarg matches no define_arg
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v[0:1]>
  %a = rrgpu.kernarg offset(0) : !rrgpu.reg<s>
}

// -----

// CHECK: error: rrgpu.v_mul_lo_u32 has operands that it cannot encode; run rrgpu-legalize first
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v[0:1]>
  %a = rrgpu.v_mul_lo_u32 0x1234, %i[0] : !rrgpu.reg<v>
}

// -----

// CHECK: error: rrgpu.v_not_b32 has no registers yet; run rrgpu-allocate-registers first
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v[0:1]>
  %a = rrgpu.v_not_b32 1 : !rrgpu.reg<v>
}

// -----

// CHECK: error: rrexpr.kernel @k is not compiled
rrexpr.kernel @k workgroup_size [64, 1, 1] {
}

// -----

// CHECK: error: rrgpu.loop is never closed
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.loop (0) : !rrgpu.reg<s>
}

// -----

// CHECK: error: rrgpu.else has no rrgpu.if before it
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  rrgpu.else ()
}

// -----

// CHECK: error: rrgpu.repeat needs one condition
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  rrgpu.loop ()
  rrgpu.repeat ()
}

// -----

// CHECK: error: rrgpu.if reads SCC, which nothing has set
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  rrgpu.s_cmp_eq_u32 1, 2
  rrgpu.loop ()
  rrgpu.if scc
  rrgpu.else ()
  rrgpu.end_if ()
  rrgpu.repeat () scc
}

// -----

// CHECK: error: rrgpu.v_not_b32 reads a value that is not defined here
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.loop (0) : !rrgpu.reg<s>
  rrgpu.s_cmp_eq_u32 %i, 2
  %j = rrgpu.repeat (1) scc : !rrgpu.reg<s>
  %k = rrgpu.v_not_b32 %i : !rrgpu.reg<v>
}

// -----

// CHECK: error: rrgpu.else passes 0 values, but there are 1 results
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  rrgpu.s_cmp_eq_u32 1, 2
  rrgpu.if scc
  rrgpu.else ()
  %j = rrgpu.end_if (1) : !rrgpu.reg<s>
}

// -----

// CHECK: error: rrgpu.loop needs the same registers as the results have
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.loop (0) : !rrgpu.reg<s>
  rrgpu.s_cmp_eq_u32 %i, 2
  %j = rrgpu.repeat (1) scc : !rrgpu.reg<v>
}

// -----

// CHECK: error: rrgpu.s_branch goes to label 3, which is not there
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  rrgpu.s_branch to(3)
}

// -----

// CHECK: error: rrgpu.label repeats an id
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  rrgpu.label id(1)
  rrgpu.label id(1)
}

// -----

// CHECK: error: rrgpu.label needs allocated code
rrexpr.kernel @k workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  rrgpu.label id(1)
  %a = rrgpu.v_not_b32 1 : !rrgpu.reg<v>
}
