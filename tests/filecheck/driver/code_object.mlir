// RUN: rr-opt %s -p 'rr-compile{target=gfx942}' -t amdgpu-asm | filecheck %s
// RUN: xdsl-opt %s -p 'rr-compile{target=gfx942}' -t amdgpu-asm | filecheck %s

// A whole code object: the code, its descriptor and the metadata. The host squares `n`.
rrexpr.kernel @scale workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" : ui32
  %i = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %square = rrexpr.mul %n, %n : ui32
  %value = rrexpr.xor %square, %group : ui32
  rrexpr.store %value, %p[%i] : !rrexpr.ptr<ui32>, ui32
}

// CHECK:      .amdgcn_target "amdgcn-amd-amdhsa--gfx942"
// CHECK-NEXT: .amdhsa_code_object_version 5
// CHECK:      .text
// CHECK-NEXT: .globl scale
// CHECK-NEXT: .p2align 8
// CHECK-NEXT: .type scale,@function
// CHECK-NEXT: scale:

// The launch puts the kernarg pointer in s[0:1], the workgroup's id in s2 and the work-item's in v0.
// CHECK-NEXT: s_load_dwordx4 s[4:7], s[0:1], 0x0
// CHECK-NEXT: v_lshlrev_b32 v0, 2, v0
// CHECK-NEXT: s_waitcnt lgkmcnt(0)
// CHECK-NEXT: s_xor_b32 [[VALUE:s[0-9]]], s6, s2
// CHECK-NEXT: v_mov_b32 v1, [[VALUE]]
// CHECK-NEXT: global_store_dword v0, v1, s[4:5]
// CHECK-NEXT: s_endpgm
// CHECK-NEXT: .size scale, .-scale

// CHECK:      .rodata
// CHECK-NEXT: .p2align 6
// CHECK-NEXT: .amdhsa_kernel scale
// CHECK-DAG:  .amdhsa_kernarg_size 12
// CHECK-DAG:  .amdhsa_user_sgpr_kernarg_segment_ptr 1
// CHECK-DAG:  .amdhsa_system_sgpr_workgroup_id_x 1
// CHECK-DAG:  .amdhsa_system_sgpr_workgroup_id_y 0
// CHECK-DAG:  .amdhsa_system_sgpr_workgroup_id_z 0
// CHECK-DAG:  .amdhsa_system_vgpr_workitem_id 0
// CHECK-DAG:  .amdhsa_next_free_vgpr 2
// CHECK-DAG:  .amdhsa_next_free_sgpr 8
// CHECK-DAG:  .amdhsa_accum_offset 4
// CHECK-DAG:  .amdhsa_float_denorm_mode_32 3
// CHECK:      .end_amdhsa_kernel

// Instruction prefetch finds `s_nop` after the last kernel.
// CHECK:      .fill 256, 4, 0xbf800000

// CHECK:      .amdgpu_metadata
// CHECK-NEXT: ---
// CHECK-NEXT: amdhsa.version: [1, 2]
// CHECK-NEXT: amdhsa.target: amdgcn-amd-amdhsa--gfx942
// CHECK-NEXT: amdhsa.kernels:
// CHECK-NEXT:   - .name: scale
// CHECK-DAG:      .symbol: scale.kd
// CHECK-DAG:      .kernarg_segment_size: 12
// CHECK-DAG:      .kernarg_segment_align: 16
// CHECK-DAG:      .group_segment_fixed_size: 0
// CHECK-DAG:      .private_segment_fixed_size: 0
// CHECK-DAG:      .wavefront_size: 64
// CHECK-DAG:      .sgpr_count: 14
// CHECK-DAG:      .vgpr_count: 2
// CHECK-DAG:      .max_flat_workgroup_size: 64
// CHECK-DAG:      .reqd_workgroup_size: [64, 1, 1]
// CHECK:          .args:
// CHECK-NEXT:       - .name: p_0
// CHECK-NEXT:         .offset: 0
// CHECK-NEXT:         .size: 8
// CHECK-NEXT:         .value_kind: global_buffer
// CHECK-NEXT:         .address_space: global
// CHECK-NEXT:       - .name: square # n * n
// CHECK-NEXT:         .offset: 8
// CHECK-NEXT:         .size: 4
// CHECK-NEXT:         .value_kind: by_value
// CHECK-NEXT: ...
// CHECK-NEXT: .end_amdgpu_metadata
