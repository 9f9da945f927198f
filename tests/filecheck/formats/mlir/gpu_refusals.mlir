// RUN: rr-opt %s --split-input-file --verify-diagnostics -p convert-gpu-to-rrexpr | filecheck %s

// -----
gpu.module @kernels {
  gpu.func @k() kernel {
    gpu.return
  }
}
// CHECK:      error: the workgroup size of @k is not known: give it a known_block_size
// CHECK-NEXT: gpu.func @k() kernel {

// -----
gpu.module @kernels {
  gpu.func @k() kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    gpu.barrier
    gpu.return
  }
}
// CHECK:      error: cannot convert gpu.barrier: rrexpr has no such operation
// CHECK-NEXT: gpu.barrier

// -----
gpu.module @kernels {
  gpu.func @k(%x: f32) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %y = math.sin %x : f32
    gpu.return
  }
}
// CHECK:      error: cannot convert math.sin: rrexpr has no such operation
// CHECK-NEXT: %y = math.sin %x : f32

// -----
gpu.module @kernels {
  gpu.func @k(%x: vector<2xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %y = arith.maximumf %x, %x : vector<2xf32>
    gpu.return
  }
}
// CHECK:      error: cannot convert arith.maximumf: rrexpr does not have it in this form
// CHECK-NEXT: %y = arith.maximumf %x, %x : vector<2xf32>

// -----
gpu.module @kernels {
  gpu.func @k(%n: index) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    scf.for %i = %n to %n step %n {
    }
    gpu.return
  }
}
// CHECK:      error: cannot convert scf.for: a kernel has no loops
// CHECK-NEXT: scf.for %i = %n to %n step %n {

// -----
gpu.module @kernels {
  gpu.func @k(%n: i128) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    gpu.return
  }
}
// CHECK:      error: cannot convert @k: rrexpr has no type for i128
// CHECK-NEXT: gpu.func @k(%n: i128) kernel attributes {known_block_size =

// -----
gpu.module @kernels {
  gpu.func @k(%m: memref<4xf32, 3>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    gpu.return
  }
}
// CHECK:      error: cannot convert @k: memref<4xf32, 3 : i64> is not a strided array of whole bytes in global memory
// CHECK-NEXT: gpu.func @k(%m: memref<4xf32, 3>) kernel attributes

// -----
gpu.module @kernels {
  gpu.func @k(%m: memref<?xf32>, %m_size0: index) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    gpu.return
  }
}
// CHECK:      error: cannot convert @k: two of its arguments would be named 'm_size0'
// CHECK-NEXT: gpu.func @k(%m: memref<?xf32>, %m_size0: index) kernel

// -----
gpu.module @kernels {
  gpu.func @k(%m: memref<?xf32>, %n: index) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %size = memref.dim %m, %n : memref<?xf32>
    gpu.return
  }
}
// CHECK:      error: cannot convert memref.dim: the dimension must be a constant
// CHECK-NEXT: %size = memref.dim %m, %n : memref<?xf32>

// -----
gpu.module @kernels {
  gpu.func @k(%x: f32) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %y = gpu.subgroup_reduce xor %x : (f32) -> f32
    gpu.return
  }
}
// CHECK:      error: cannot convert gpu.subgroup_reduce: it needs
// CHECK-NEXT: %y = gpu.subgroup_reduce xor %x : (f32) -> f32
