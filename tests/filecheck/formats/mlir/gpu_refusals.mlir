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
    gpu.printf "hello"
    gpu.return
  }
}
// CHECK:      error: cannot convert gpu.printf: rrexpr has no such operation
// CHECK-NEXT: gpu.printf

// -----
gpu.module @kernels {
  gpu.func @k(%x: f32) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %y = math.acosh %x : f32
    gpu.return
  }
}
// CHECK:      error: cannot convert math.acosh: rrexpr has no such operation
// CHECK-NEXT: %y = math.acosh %x : f32

// -----
gpu.module @kernels {
  gpu.func @k(%x: f8E5M2) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %y = arith.maximumf %x, %x : f8E5M2
    gpu.return
  }
}
// CHECK:      error: cannot convert arith.maximumf: rrexpr does not have it from
// CHECK-NEXT: %y = arith.maximumf %x, %x : f8E5M2

// -----
gpu.module @kernels {
  gpu.func @k(%n: index) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    cf.br ^again
  ^again:
    cf.br ^again
  }
}
// CHECK:      error: cannot convert @k: its blocks form a loop; mlir-opt --lift-cf-to-scf
// CHECK-NEXT: gpu.func @k(%n: index)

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
// CHECK:      error: cannot convert @k: memref<4xf32, 3 : i64> is not in global memory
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
    %own = memref.alloca(%n) : memref<?xf32>
    gpu.return
  }
}
// CHECK:      error: cannot convert memref.alloca: the size of memref<?xf32> must be a constant
// CHECK-NEXT: %own = memref.alloca(%n) : memref<?xf32>

// -----
gpu.module @kernels {
  gpu.func @k(%x: f32) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %y = gpu.subgroup_reduce xor %x : (f32) -> f32
    gpu.return
  }
}
// CHECK:      error: cannot convert gpu.subgroup_reduce: 'xor' is not defined on f32
// CHECK-NEXT: %y = gpu.subgroup_reduce xor %x : (f32) -> f32

// -----
gpu.module @kernels {
  gpu.func @k(%x: f32) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %y = "some.operation"(%x) : (f32) -> !some.type
    gpu.return
  }
}
// CHECK:      error: cannot convert some.operation: rrexpr has no such operation
// CHECK-NEXT: %y = "some.operation"

// -----
gpu.module @kernels {
  gpu.func @k(%x: f32) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %y = "gpu.shuffle"(%x) : (f32) -> f32
    gpu.return
  }
}
// CHECK:      error: cannot convert gpu.shuffle: its operands, results or properties do not fit its name
// CHECK-NEXT: %y = "gpu.shuffle"

// -----
gpu.module @kernels {
  func.func @again() {
    func.call @again() : () -> ()
    return
  }
  gpu.func @k() kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    func.call @again() : () -> ()
    gpu.return
  }
}
// CHECK:      error: cannot convert func.call: calls are inlined, so they cannot recurse
// CHECK-NEXT: func.call @again()
