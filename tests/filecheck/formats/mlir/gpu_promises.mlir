// RUN: rr-opt %s -p 'convert-gpu-to-rrexpr{index_bitwidth=32}' | filecheck %s

gpu.module @kernels {
  gpu.func @everywhere(%m: memref<?xf32>, %n: i32 {llvm.range = #llvm.constant_range<i32, 1, 1025>},
                       %wraps: i32 {llvm.range = #llvm.constant_range<i32, 5, 2>})
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c0 = arith.constant 0 : index
    %aligned = memref.assume_alignment %m, 16 : memref<?xf32>
    %group = gpu.block_id x upper_bound 100
    %size = memref.dim %m, %c0 : memref<?xf32>
    %at = arith.addi %group, %size overflow<nsw> : index
    %v = vector.load %aligned[%at] {alignment = 8 : i64} : memref<?xf32>, vector<4xf32>
    vector.store %v, %aligned[%c0] {nontemporal = true} : memref<?xf32>, vector<4xf32>
    gpu.return
  }
// CHECK:      rrexpr.kernel @everywhere workgroup_size [64, 1, 1] max_workgroups [100, 2147483647, 2147483647]
// CHECK-NEXT:   rrexpr.command_arg "m" multiple_of 16 :
// CHECK:        rrexpr.command_arg "n" in [1, 1024] : si32
// CHECK-NEXT:   rrexpr.command_arg "wraps" : si32
// CHECK:        rrexpr.assume %{{.*}} in [0, 2147483646] : si32
// CHECK-COUNT-2: rrexpr.load {{.*}} : !rrexpr.ptr<vector<2xf32>>
// CHECK-COUNT-4: rrexpr.store {{.*}} nontemporal : !rrexpr.ptr<f32>

  gpu.func @only_in_a_branch(%m: memref<8xindex>, %c: i1, %i: index)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c0 = arith.constant 0 : index
    scf.if %c {
      %aligned = memref.assume_alignment %m, 16 : memref<8xindex>
      %group = gpu.block_id x upper_bound 100
      memref.store %group, %aligned[%i] : memref<8xindex>
    }
    memref.store %i, %m[%c0] : memref<8xindex>
    gpu.return
  }
// CHECK:      rrexpr.kernel @only_in_a_branch workgroup_size [64, 1, 1] {
// CHECK-NEXT:   rrexpr.command_arg "m" : !rrexpr.ptr<si32>
// CHECK:        %i = rrexpr.command_arg "i" : si32
// CHECK:        scf.if %c {
// CHECK:          %group = rrexpr.assume %{{.*}} in [0, 99] : si32
// CHECK-NEXT:     %[[INSIDE:.*]] = rrexpr.assume %i in [0, 7] : si32
// CHECK-NEXT:     rrexpr.store %group, %m[%[[INSIDE]]]
// CHECK:        rrexpr.store %i, %m
}
