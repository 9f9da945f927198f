gpu.module @m {
  gpu.func @k(%a: memref<64xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %t = gpu.thread_id x
    %x = memref.load %a[%t] : memref<64xf32>
    %h = arith.truncf %x to_nearest_even : f32 to f16
    %y = arith.extf %h : f16 to f32
    memref.store %y, %a[%t] : memref<64xf32>
    gpu.return
  }
}
