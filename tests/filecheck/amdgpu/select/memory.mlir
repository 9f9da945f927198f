// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942},convert-rrexpr-to-rrgpu{target=gfx942},dce' \
// RUN:   | filecheck %s --check-prefixes=CHECK,GFX942
// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx1201},convert-rrexpr-to-rrgpu{target=gfx1201},dce' \
// RUN:   | filecheck %s --check-prefixes=CHECK,GFX1201
// tests/amdgpu/select/test_pinned_forms.py runs these kernels too.

// Neighbours are one access, from a scalar base and a word.
// launch: workgroups=1 a=random:256 b=zeros:64
// CHECK-LABEL: rrexpr.kernel @neighbours{{ }}
// CHECK: rrgpu.global_load_dwordx2
// CHECK-NOT: global_load
rrexpr.kernel @neighbours workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %b = rrexpr.command_arg "b" : !rrexpr.ptr<ui32>
  %1 = rrexpr.constant 2 : ui32
  %2 = rrexpr.mul %1, %0 : ui32
  %3 = rrexpr.load %a[%2] : !rrexpr.ptr<ui32>, ui32
  %4 = rrexpr.constant 1 : ui32
  %5 = rrexpr.add %2, %4 : ui32
  %6 = rrexpr.load %a[%5] : !rrexpr.ptr<ui32>, ui32
  %7 = rrexpr.xor %3, %6 : ui32
  rrexpr.store %7, %b[%0] : !rrexpr.ptr<ui32>, ui32
}

// -----

// Uniform loads use the scalar unit, and hoisting does not split them.
// launch: workgroups=1 a=random:4 b=zeros:64
// CHECK-LABEL: rrexpr.kernel @uniform_loads{{ }}
// CHECK: rrgpu.s_load_dwordx4
// CHECK-NOT: _load_
rrexpr.kernel @uniform_loads workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" noalias : !rrexpr.ptr<ui32>
  %b = rrexpr.command_arg "b" noalias : !rrexpr.ptr<ui32>
  %1 = rrexpr.constant 0 : ui32
  %2 = rrexpr.load %a[%1] : !rrexpr.ptr<ui32>, ui32
  %3 = rrexpr.add %0, %2 : ui32
  %4 = rrexpr.constant 1 : ui32
  %5 = rrexpr.load %a[%4] : !rrexpr.ptr<ui32>, ui32
  %6 = rrexpr.mul %3, %5 : ui32
  %7 = rrexpr.constant 2 : ui32
  %8 = rrexpr.load %a[%7] : !rrexpr.ptr<ui32>, ui32
  %9 = rrexpr.xor %6, %8 : ui32
  %10 = rrexpr.constant 3 : ui32
  %11 = rrexpr.load %a[%10] : !rrexpr.ptr<ui32>, ui32
  %12 = rrexpr.xor %9, %11 : ui32
  rrexpr.store %12, %b[%0] : !rrexpr.ptr<ui32>, ui32
}

// -----

// The scalar unit would not see the store before it.
// launch: workgroups=1 a=random:4 b=zeros:128
// CHECK-LABEL: rrexpr.kernel @after_a_store{{ }}
// CHECK: rrgpu.global_store_dword
// CHECK: rrgpu.global_load_dword
rrexpr.kernel @after_a_store workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %b = rrexpr.command_arg "b" : !rrexpr.ptr<ui32>
  rrexpr.store %0, %b[%0] : !rrexpr.ptr<ui32>, ui32
  %1 = rrexpr.constant 0 : ui32
  %2 = rrexpr.load %a[%1] : !rrexpr.ptr<ui32>, ui32
  %3 = rrexpr.constant 64 : ui32
  %4 = rrexpr.add %0, %3 : ui32
  rrexpr.store %2, %b[%4] : !rrexpr.ptr<ui32>, ui32
}

// -----

// Arrays in LDS share an address register, and the barrier orders only LDS.
// launch: workgroups=1 a=random:256
// CHECK-LABEL: rrexpr.kernel @lds{{ }}
// CHECK: rrgpu.ds_write_b32 [[AT:%[0-9]+]], %{{[0-9]+}} offset(0)
// CHECK: rrgpu.ds_write_b32 [[AT]], %{{[0-9]+}} offset(512)
// CHECK: rrgpu.barrier lds{{$}}
// CHECK: rrgpu.ds_read_b32
rrexpr.kernel @lds workgroup_size [128, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %1 = rrexpr.alloc_lds count 128 align 64 : !rrexpr.ptr<ui32, lds>
  %2 = rrexpr.alloc_lds count 128 align 64 : !rrexpr.ptr<ui32, lds>
  %3 = rrexpr.mul %0, %0 : ui32
  rrexpr.store %3, %1[%0] : !rrexpr.ptr<ui32, lds>, ui32
  %4 = rrexpr.constant 5 : ui32
  %5 = rrexpr.add %0, %4 : ui32
  rrexpr.store %5, %2[%0] : !rrexpr.ptr<ui32, lds>, ui32
  rrexpr.barrier
  %6 = rrexpr.constant 127 : ui32
  %7 = rrexpr.sub %6, %0 : ui32
  %8 = rrexpr.load %1[%7] : !rrexpr.ptr<ui32, lds>, ui32
  %9 = rrexpr.constant 1 : ui32
  %10 = rrexpr.xor %0, %9 : ui32
  %11 = rrexpr.load %2[%10] : !rrexpr.ptr<ui32, lds>, ui32
  %12 = rrexpr.add %8, %11 : ui32
  rrexpr.store %12, %a[%0] : !rrexpr.ptr<ui32>, ui32
}
