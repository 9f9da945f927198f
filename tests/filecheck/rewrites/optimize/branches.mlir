// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942 until=branches}' | filecheck %s

// launch: workgroups=1 p=random:64 wanted=1
// launch: workgroups=1 p=random:64 wanted=0
// CHECK-LABEL: rrexpr.kernel @much_work
// CHECK:       scf.if %wanted {
// CHECK:       rrexpr.load %{{\w+}}[%{{\w+}}] : !rrexpr.ptr<ui32>
// CHECK:       rrexpr.store %{{\w+}}, %{{\w+}}[%{{\w+}}] : !rrexpr.ptr<ui32>
rrexpr.kernel @much_work workgroup_size [64, 1, 1] {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %wanted = rrexpr.command_arg "wanted" : i1
  %i = rrexpr.workitem_id x : ui32
  %v0 = rrexpr.load %p[%i] if %wanted : !rrexpr.ptr<ui32>, ui32
  %v1 = rrexpr.mul %v0, %i : ui32
  %v2 = rrexpr.xor %v1, %i : ui32
  %v3 = rrexpr.mul %v2, %i : ui32
  %v4 = rrexpr.xor %v3, %i : ui32
  %v5 = rrexpr.mul %v4, %i : ui32
  %v6 = rrexpr.xor %v5, %i : ui32
  %v7 = rrexpr.mul %v6, %i : ui32
  %v8 = rrexpr.xor %v7, %i : ui32
  %v9 = rrexpr.mul %v8, %i : ui32
  %v10 = rrexpr.xor %v9, %i : ui32
  %v11 = rrexpr.mul %v10, %i : ui32
  %v12 = rrexpr.xor %v11, %i : ui32
  %v13 = rrexpr.mul %v12, %i : ui32
  %v14 = rrexpr.xor %v13, %i : ui32
  %v15 = rrexpr.mul %v14, %i : ui32
  %v16 = rrexpr.xor %v15, %i : ui32
  %v17 = rrexpr.mul %v16, %i : ui32
  %v18 = rrexpr.xor %v17, %i : ui32
  %v19 = rrexpr.mul %v18, %i : ui32
  %v20 = rrexpr.xor %v19, %i : ui32
  %v21 = rrexpr.mul %v20, %i : ui32
  %v22 = rrexpr.xor %v21, %i : ui32
  %v23 = rrexpr.mul %v22, %i : ui32
  %v24 = rrexpr.xor %v23, %i : ui32
  rrexpr.store %v24, %p[%i] if %wanted : !rrexpr.ptr<ui32>, ui32
  rrexpr.barrier
}

// -----

// launch: workgroups=1 p=random:64 wanted=1
// launch: workgroups=1 p=random:64 wanted=0
// CHECK-LABEL: rrexpr.kernel @little_work
// CHECK-NOT:   scf.if
// CHECK:       rrexpr.store %{{\w+}}, %{{\w+}}[%{{\w+}}] if %wanted
rrexpr.kernel @little_work workgroup_size [64, 1, 1] {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %wanted = rrexpr.command_arg "wanted" : i1
  %i = rrexpr.workitem_id x : ui32
  %v0 = rrexpr.load %p[%i] if %wanted : !rrexpr.ptr<ui32>, ui32
  %v1 = rrexpr.mul %v0, %i : ui32
  %v2 = rrexpr.xor %v1, %i : ui32
  %v3 = rrexpr.mul %v2, %i : ui32
  %v4 = rrexpr.xor %v3, %i : ui32
  rrexpr.store %v4, %p[%i] if %wanted : !rrexpr.ptr<ui32>, ui32
  rrexpr.barrier
}
