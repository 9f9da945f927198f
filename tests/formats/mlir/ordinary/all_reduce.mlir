gpu.module @m {
  gpu.func @k(%a: memref<64xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %t = gpu.thread_id x
    %x = memref.load %a[%t] : memref<64xf32>
    %y = gpu.all_reduce add %x uniform {} : (f32) -> f32
    memref.store %y, %a[%t] : memref<64xf32>
    gpu.return
  }
}
