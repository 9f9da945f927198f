gpu.module @m {
  gpu.func @k(%a: memref<64xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %t = gpu.thread_id x
    %x = memref.load %a[%t] : memref<64xf32>
    %c = arith.cmpf ord, %x, %x : f32
    %lo, %hi = arith.mulsi_extended %c, %c : i1
    %y = arith.uitofp %lo : i1 to f32
    memref.store %y, %a[%t] : memref<64xf32>
    gpu.return
  }
}
