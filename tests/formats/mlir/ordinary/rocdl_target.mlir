gpu.module @m [#rocdl.target<chip = "gfx942">] {
  gpu.func @k(%a: memref<64xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %t = gpu.thread_id x
    %x = memref.load %a[%t] : memref<64xf32>
    %y = arith.negf %x : f32
    memref.store %y, %a[%t] : memref<64xf32>
    gpu.return
  }
}
