gpu.module @m {
  gpu.func @k(%a: memref<64xf32>, %b: memref<128xf32>, %n: index) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %t = gpu.thread_id x
    %y = affine.load %b[%t + symbol(%n)] : memref<128xf32>
    memref.store %y, %a[%t] : memref<64xf32>
    gpu.return
  }
}
