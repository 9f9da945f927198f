// RUN: rr-opt %s --split-input-file -p rrgpu-load-arguments,rrgpu-legalize | filecheck %s

// Ten words take one load, since the segment is padded to 64 bytes. Only the ids that are read get SGPRs.
// CHECK-LABEL: @one_load {{.*}} rrgpu.workgroup_ids = [2
// CHECK:       %[[POINTER:.*]] = rrgpu.live_in : !rrgpu.reg<s[0:1]>
// CHECK-NEXT:  %[[ALL:.*]] = rrgpu.s_load_dwordx16 %[[POINTER]], off offset(0)
// CHECK-NEXT:  %[[Z:.*]] = rrgpu.live_in : !rrgpu.reg<s2>
// CHECK-NEXT:  rrgpu.s_add_u32 %[[ALL]][9], %[[Z]]
// CHECK:       rrgpu.global_store_dword %{{.*}}, %{{.*}}, %[[ALL]][0:1]
rrexpr.kernel @one_load workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} launch {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" : ui32
  rrexpr.define_arg "p" = %p offset 0 : !rrexpr.ptr<ui32>
  rrexpr.define_arg "n" = %n offset 36 : ui32
} execute {
  %p = rrgpu.kernarg offset(0) : !rrgpu.reg<sx2>
  %n = rrgpu.kernarg offset(36) : !rrgpu.reg<s>
  %x = rrgpu.live_in workgroup_id(0) : !rrgpu.reg<s>
  %z = rrgpu.live_in workgroup_id(2) : !rrgpu.reg<s>
  %sum = rrgpu.s_add_u32 %n, %z : !rrgpu.reg<s>
  rrgpu.global_store_dword 0, %sum, %p
}

// -----

// Preloaded words follow the pointer, and the ids follow them. The rest is loaded.
// CHECK-LABEL: @preloaded
// CHECK:       %[[P:.*]] = rrgpu.live_in : !rrgpu.reg<s[2:3]>
// CHECK:       %[[N:.*]] = rrgpu.s_load_dword %{{.*}}, off offset(8)
// CHECK-NEXT:  %[[X:.*]] = rrgpu.live_in : !rrgpu.reg<s4>
// CHECK-NEXT:  rrgpu.s_add_u32 %[[N]], %[[X]]
// CHECK:       rrgpu.global_store_dword %{{.*}}, %{{.*}}, %[[P]]
rrexpr.kernel @preloaded workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942", rrgpu.preload = 2} launch {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" : ui32
  rrexpr.define_arg "p" = %p offset 0 : !rrexpr.ptr<ui32>
  rrexpr.define_arg "n" = %n offset 8 : ui32
} execute {
  %p = rrgpu.kernarg offset(0) : !rrgpu.reg<sx2>
  %n = rrgpu.kernarg offset(8) : !rrgpu.reg<s>
  %x = rrgpu.live_in workgroup_id(0) : !rrgpu.reg<s>
  %sum = rrgpu.s_add_u32 %n, %x : !rrgpu.reg<s>
  rrgpu.global_store_dword 0, %sum, %p
}

// -----

// gfx12 packs y and z into one register.
// CHECK-LABEL: @packed_ids
// CHECK:       %[[YZ:.*]] = rrgpu.live_in : !rrgpu.reg<ttmp7>
// CHECK-NEXT:  %[[Z:.*]] = rrgpu.s_lshr_b32 %[[YZ]], 16
// CHECK-NEXT:  %[[Y:.*]] = rrgpu.s_and_b32 %[[YZ]], 0xffff
// CHECK-NEXT:  rrgpu.s_sub_u32 %[[Y]], %[[Z]]
rrexpr.kernel @packed_ids workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx1201"} {
  %y = rrgpu.live_in workgroup_id(1) : !rrgpu.reg<s>
  %z = rrgpu.live_in workgroup_id(2) : !rrgpu.reg<s>
  %difference = rrgpu.s_sub_u32 %y, %z : !rrgpu.reg<s>
  rrgpu.live_out %difference
}
