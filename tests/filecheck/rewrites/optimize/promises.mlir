// RUN: rr-opt %s --split-input-file -p 'rr-compile{target=gfx942}' -t amdgpu-asm | filecheck %s
// tests/optimize/test_kernels.py runs these kernels too.

// Without a promise, the product decides the remainder.
// launch: workgroups=1,1,1 src=random:64 dst=zeros:64 lda=24
// CHECK-LABEL: any_stride:
// CHECK: global_load_dword
// CHECK: {{v_mul|v_mad}}
rrexpr.kernel @any_stride workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %x = rrexpr.load %src[%i] : !rrexpr.ptr<ui32>, ui32
  %lda = rrexpr.command_arg "lda" : ui32
  %four = rrexpr.constant 4 : ui32
  %offset = rrexpr.mul_add %x, %lda, %i : ui32
  %r = rrexpr.rem %offset, %four : ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}

// -----

// With one, the product and its load are gone.
// launch: workgroups=1,1,1 src=random:64 dst=zeros:64 lda=24
// CHECK-LABEL: stride_of_fours:
// CHECK-NOT: {{global_load|v_mul|v_mad}}
// CHECK: s_endpgm
rrexpr.kernel @stride_of_fours workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %x = rrexpr.load %src[%i] : !rrexpr.ptr<ui32>, ui32
  %lda = rrexpr.command_arg "lda" multiple_of 4 : ui32
  %four = rrexpr.constant 4 : ui32
  %offset = rrexpr.mul_add %x, %lda, %i : ui32
  %r = rrexpr.rem %offset, %four : ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}

// -----

// Two halves that may lie across a word are two loads.
// launch: workgroups=1,1,1 src=random:1024 dst=zeros:64 stride=8
// CHECK-LABEL: halves:
// CHECK-COUNT-2: global_load_ushort
rrexpr.kernel @halves workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui16>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %stride = rrexpr.command_arg "stride" in [2, 1024] : ui32
  %i = rrexpr.workitem_id x : ui32
  %one = rrexpr.constant 1 : ui32
  %j = rrexpr.mul %i, %stride : ui32
  %k = rrexpr.add %j, %one : ui32
  %a = rrexpr.load %src[%j] : !rrexpr.ptr<ui16>, ui32
  %b = rrexpr.load %src[%k] : !rrexpr.ptr<ui16>, ui32
  %r = rrexpr.concatenate %a, %b : (ui16, ui16) -> ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}

// -----

// Aligned, they are one.
// launch: workgroups=1,1,1 src=random:1024 dst=zeros:64 stride=8
// CHECK-LABEL: aligned_halves:
// CHECK: global_load_dword
// CHECK-NOT: {{global_load|v_perm|v_lshl_or}}
// CHECK: s_endpgm
rrexpr.kernel @aligned_halves workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" multiple_of 4 : !rrexpr.ptr<ui16>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %stride = rrexpr.command_arg "stride" in [2, 1024] multiple_of 2 : ui32
  %i = rrexpr.workitem_id x : ui32
  %one = rrexpr.constant 1 : ui32
  %j = rrexpr.mul %i, %stride : ui32
  %k = rrexpr.add %j, %one : ui32
  %a = rrexpr.load %src[%j] : !rrexpr.ptr<ui16>, ui32
  %b = rrexpr.load %src[%k] : !rrexpr.ptr<ui16>, ui32
  %r = rrexpr.concatenate %a, %b : (ui16, ui16) -> ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}

// -----

// The loads must follow the store, and the scalar unit would not see it.
// launch: workgroups=1,1,1 src=random:64 dst=zeros:128
// CHECK-LABEL: may_overlap:
// CHECK: global_store_dword
// CHECK-COUNT-2: global_load_dword
rrexpr.kernel @may_overlap workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %c64 = rrexpr.constant 64 : ui32
  %j = rrexpr.add %i, %c64 : ui32
  rrexpr.store %i, %dst[%j] : !rrexpr.ptr<ui32>, ui32
  %x = rrexpr.load %src[%i] : !rrexpr.ptr<ui32>, ui32
  %scale = rrexpr.load %src[%group] : !rrexpr.ptr<ui32>, ui32
  %r = rrexpr.xor %x, %scale : ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}

// -----

// With noalias one load rises above the store, and the other is scalar.
// launch: workgroups=1,1,1 src=random:64 dst=zeros:128
// CHECK-LABEL: apart:
// CHECK-DAG: global_load_dword
// CHECK-DAG: s_load_dword s{{[0-9]+}}, s[{{[1-9]}}
// CHECK: global_store_dword
// CHECK-NOT: {{global_load}}
// CHECK: s_endpgm
rrexpr.kernel @apart workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" noalias : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %c64 = rrexpr.constant 64 : ui32
  %j = rrexpr.add %i, %c64 : ui32
  rrexpr.store %i, %dst[%j] : !rrexpr.ptr<ui32>, ui32
  %x = rrexpr.load %src[%i] : !rrexpr.ptr<ui32>, ui32
  %scale = rrexpr.load %src[%group] : !rrexpr.ptr<ui32>, ui32
  %r = rrexpr.xor %x, %scale : ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}
