// RUN: rr-opt %s -p 'convert-gpu-to-rrexpr{workgroup_size=128 index_bitwidth=32}' | filecheck %s

gpu.module @kernels {
  gpu.func @root(%data: memref<?xf32, strided<[?]>> {llvm.noalias}, %scale: f32) kernel {
    %c0 = arith.constant 0 : index
    %i = gpu.thread_id x
    %n = memref.dim %data, %c0 : memref<?xf32, strided<[?]>>
    %inside = arith.cmpi slt, %i, %n : index
    scf.if %inside {
      %x = memref.load %data[%i] : memref<?xf32, strided<[?]>>
      %y = math.rsqrt %x {comment = "kept"} : f32
      memref.store %y, %data[%i] : memref<?xf32, strided<[?]>>
    }
    gpu.return
  }
  gpu.func @fixed() kernel attributes {known_block_size = array<i32: 8, 8, 1>, known_grid_size = array<i32: 3, 2, 1>} {
    gpu.return
  }
}
// CHECK:      rrexpr.kernel @root workgroup_size [128, 1, 1] {
// CHECK-NEXT:   %data = rrexpr.command_arg "data" noalias : !rrexpr.ptr<f32>
// CHECK-NEXT:   %data_size0 = rrexpr.command_arg "data_size0" in [0, 2147483647] : si32
// CHECK-NEXT:   %data_stride0 = rrexpr.command_arg "data_stride0" : si32
// CHECK-NEXT:   %scale = rrexpr.command_arg "scale" : f32
// CHECK:        %inside = rrexpr.cmp lt, %i, %data_size0 : si32
// CHECK-NEXT:   scf.if %inside {
// CHECK-NEXT:   %[[INDEX:.*]] = rrexpr.mul %i, %data_stride0 : si32
// CHECK-NEXT:   %x = rrexpr.load %data[%[[INDEX]]] :
// CHECK-NEXT:   %y = rrexpr.rsqrt %x {comment = "kept"} : f32
// CHECK-NEXT:   rrexpr.store %y, %data[%[[INDEX]]] :
// CHECK:      rrexpr.kernel @fixed workgroup_size [8, 8, 1] max_workgroups [3, 2, 1] {
// CHECK:        rrexpr.workgroups
// CHECK-NOT:  gpu.
