// RUN: rr-opt %s -p 'rr-compile{target=gfx942}' -t amdgpu-asm | filecheck %s --check-prefixes=CHECK,GFX942
// RUN: rr-opt %s -p 'rr-compile{target=gfx1201}' -t amdgpu-asm | filecheck %s --check-prefixes=CHECK,GFX1201

// A reduction needs no memory.
// CHECK-LABEL: sum:
// CHECK: v_add_f32{{.*}} quad_perm:[1,0,3,2]
// CHECK: v_add_f32{{.*}} quad_perm:[2,3,0,1]
// CHECK: v_add_f32{{.*}} row_half_mirror
// CHECK: v_add_f32{{.*}} row_mirror
// GFX942: v_add_f32_dpp {{.*}} row_bcast:15
// GFX942: v_add_f32_dpp {{.*}} row_bcast:31
// GFX942: v_readlane_b32 {{.*}}, 63
// GFX1201: v_readlane_b32 {{.*}}, 16
rrexpr.kernel @sum workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<f32>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<f32>, ui32
  %r = rrexpr.wave_reduce add, %a : f32
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<f32>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<f32>, ui32
}

// A fixed exchange needs no address.
// CHECK-LABEL: neighbour:
// GFX942: ds_swizzle_b32
// GFX1201: v_mov_b32 {{.*}} row_xmask:4
rrexpr.kernel @neighbour workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<f32>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<f32>, ui32
  %lane = rrexpr.lane_id : ui32
  %four = rrexpr.constant 4 : ui32
  %other = rrexpr.xor %lane, %four : ui32
  %r = rrexpr.shuffle %a, %other : f32
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<f32>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<f32>, ui32
}

// Nor does a uniform lane.
// CHECK-LABEL: broadcast:
// CHECK: v_readlane_b32
rrexpr.kernel @broadcast workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<f32>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<f32>, ui32
  %lane = rrexpr.command_arg "lane" : ui32
  %r = rrexpr.shuffle %a, %lane : f32
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<f32>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<f32>, ui32
}

// Any other lane does.
// CHECK-LABEL: gather:
// CHECK: ds_bpermute_b32
rrexpr.kernel @gather workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %as = rrexpr.command_arg "a" : !rrexpr.ptr<f32>
  %a = rrexpr.load %as[%i] : !rrexpr.ptr<f32>, ui32
  %lanes = rrexpr.command_arg "lane" : !rrexpr.ptr<ui32>
  %lane = rrexpr.load %lanes[%i] : !rrexpr.ptr<ui32>, ui32
  %r = rrexpr.shuffle %a, %lane : f32
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<f32>
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<f32>, ui32
}
