gpu.module @m {
  gpu.func @k(%a: memref<64xf32>, %m: memref<64xi1>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %t = gpu.thread_id x
    %c = memref.load %m[%t] : memref<64xi1>
    %y = arith.uitofp %c : i1 to f32
    memref.store %y, %a[%t] : memref<64xf32>
    gpu.return
  }
}
