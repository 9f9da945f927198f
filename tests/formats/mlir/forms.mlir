// Every custom form that is read beyond xDSL's own, with each of its optional parts.
!lds = memref<64xf32, #gpu.address_space<workgroup>>
module attributes {gpu.container_module} {
  memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.0]> {alignment = 16 : i64}
  func.func @host(%n: index, %m: memref<?x?xf32>, %bytes: i32) {
    %c1 = arith.constant 1 : index
    %table = memref.get_global @table : memref<2xf32>
    %host = memref.alloc(%n) {alignment = 64 : i64} : memref<?xf32>
    %unranked = memref.cast %host : memref<?xf32> to memref<*xf32>
    gpu.host_register %unranked : memref<*xf32>
    %t0 = gpu.wait async
    %device, %t1 = gpu.alloc async [%t0] (%n) : memref<?xf32>
    %shared = gpu.alloc host_shared () : memref<4xf32>
    %t2 = gpu.memcpy async [%t1] %device, %host : memref<?xf32>, memref<?xf32>
    gpu.launch_func @kernels::@empty blocks in (%n, %c1, %c1) threads in (%c1, %c1, %c1)
    %t3 = gpu.launch_func async [%t2] @kernels::@memory blocks in (%n, %c1, %c1) threads in (%c1, %c1, %c1)
        dynamic_shared_memory_size %bytes args(%m : memref<?x?xf32>, %n : index)
    gpu.wait [%t3]
    %zero = arith.constant 0.0 : f32
    gpu.memset %device, %zero : memref<?xf32>, f32
    gpu.memcpy %host, %device : memref<?xf32>, memref<?xf32>
    gpu.dealloc %device : memref<?xf32>
    gpu.host_unregister %unranked : memref<*xf32>
    memref.copy %host, %host : memref<?xf32> to memref<?xf32>
    memref.dealloc %host : memref<?xf32>
    return
  }
  gpu.module @kernels [#rocdl.target<chip = "gfx942">] {
    gpu.func @empty() kernel {
      gpu.return
    }
    gpu.func @helper(%x: f32) -> f32 {
      gpu.return %x : f32
    }
    gpu.func @memory(%m: memref<?x?xf32> {llvm.noalias}, %n: index)
        workgroup(%tile: !lds {llvm.align = 16 : i64}) private(%own: memref<4xf32, #gpu.address_space<private>>)
        kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
      %i = gpu.thread_id x upper_bound 64
      %x = memref.load %m[%i, %n] {nontemporal = true} : memref<?x?xf32>
      memref.store %x, %tile[%i] {alignment = 8 : i64} : !lds
      %old = memref.atomic_rmw addf %x, %tile[%i] : (f32, !lds) -> f32
      %stack = memref.alloca() : memref<4xf32>
      %size = memref.dim %m, %n : memref<?x?xf32>
      %aligned = memref.assume_alignment %m, 16 : memref<?x?xf32>
      %row = memref.subview %m[%i, 0] [1, %n] [1, 1] : memref<?x?xf32> to memref<?xf32, strided<[1], offset: ?>>
      %flat = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32> into memref<?xf32>
      %split = memref.expand_shape %flat [[0, 1]] output_shape [%n, 4] : memref<?xf32> into memref<?x4xf32>
      %again = memref.reinterpret_cast %m to offset: [%n], sizes: [4, %n], strides: [%n, 1]
          : memref<?x?xf32> to memref<4x?xf32, strided<[?, 1], offset: ?>>
      %global = memref.memory_space_cast %flat : memref<?xf32> to memref<?xf32, 1>
      %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
          : memref<?x?xf32> -> memref<f32>, index, index, index, index, index
      %mask = vector.create_mask %n : vector<4xi1>
      %half = vector.constant_mask [2] : vector<4xi1>
      %v = vector.load %m[%i, %n] {alignment = 16 : i64} : memref<?x?xf32>, vector<4xf32>
      vector.store %v, %m[%i, %n] {nontemporal = true} : memref<?x?xf32>, vector<4xf32>
      %some = vector.maskedload %flat[%i], %mask, %v : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
      vector.maskedstore %flat[%i], %half, %v : memref<?xf32>, vector<4xi1>, vector<4xf32>
      %read = vector.transfer_read %m[%i, %n], %x : memref<?x?xf32>, vector<4xf32>
      %column = vector.transfer_read %m[%i, %n], %x, %mask
          {in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (d0)>} : memref<?x?xf32>, vector<4xf32>
      vector.transfer_write %v, %m[%i, %n], %mask : vector<4xf32>, memref<?x?xf32>
      vector.transfer_write %v, %m[%i, %n] {in_bounds = [true]} : vector<4xf32>, memref<?x?xf32>
      %a = affine.load %m[%i + symbol(%n), %i floordiv 2] : memref<?x?xf32>
      affine.store %a, %m[symbol(%n) * 3 - %i, 0] : memref<?x?xf32>
      %av = affine.vector_load %m[%i, symbol(%n)] : memref<?x?xf32>, vector<4xf32>
      affine.vector_store %av, %m[%i, symbol(%n)] : memref<?x?xf32>, vector<4xf32>
      gpu.barrier
      amdgpu.lds_barrier
      gpu.return
    }
    gpu.func @values(%x: f32, %k: i32, %n: index, %v: vector<4xf32>, %h: vector<4xf16>, %w: vector<8xf16>,
                     %sums: vector<8xf32>, %c: i1) kernel {
      %lane = gpu.lane_id
      %width = gpu.subgroup_size upper_bound 64 : index
      %wave = gpu.subgroup_id : index
      %other, %valid = gpu.shuffle xor %x, %k, %k : f32
      %sum = gpu.subgroup_reduce add %x : (f32) -> f32
      %most = gpu.subgroup_reduce maxsi %k uniform cluster(size = 4, stride = 2) : (i32) -> i32
      %all = gpu.all_reduce minnumf %x uniform {} : (f32) -> f32
      %own = gpu.all_reduce %k {
      ^bb0(%a: i32, %b: i32):
        %both = arith.xori %a, %b : i32
        gpu.yield %both : i32
      } : (i32) -> i32
      gpu.printf "%d", %k : i32
      %d = amdgpu.mfma 16x16x16 %h * %h + %v blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32>
      %e = amdgpu.wmma 16x16x16 %w * %w + %sums : vector<8xf16>, vector<8xf16>, vector<8xf32>
      %q = arith.divsi %k, %k exact : i32
      %s = arith.shli %k, %k overflow<nsw, nuw> : i32
      %byte = arith.trunci %k overflow<nuw> : i32 to i8
      %narrow = arith.truncf %x toward_zero fastmath<nnan> : f32 to f16
      %wide = arith.extf %narrow fastmath<fast> : f16 to f32
      %r = arith.remf %x, %x : f32
      %u = arith.index_castui %k : i32 to index
      %ints = arith.fptosi %v : vector<4xf32> to vector<4xi32>
      %longs = arith.extui %ints : vector<4xi32> to vector<4xi64>
      %less = arith.cmpf olt, %v, %v fastmath<nnan> : vector<4xf32>
      %same = arith.cmpi eq, %ints, %ints : vector<4xi32>
      %mixed = arith.select %less, %v, %v : vector<4xi1>, vector<4xf32>
      %whole = arith.select %c, %v, %v : vector<4xf32>
      %low, %carry = arith.addui_extended %ints, %ints : vector<4xi32>, vector<4xi1>
      %tail = math.erfc %x : f32
      %nan = math.isnan %x : f32
      %clamped = math.clampf %x to [%x, %x] : f32
      %i0 = index.constant 3
      %yes = index.bool.constant true
      %i1 = index.add %i0, %n
      %i2 = index.cmp slt(%i1, %n)
      %i3 = index.casts %n : index to i32
      %i4 = index.sizeof
      %splat = vector.broadcast %x : f32 to vector<4xf32>
      %pair = vector.from_elements %x, %x : vector<2xf32>
      %parts:2 = vector.to_elements %pair : vector<2xf32>
      %one = vector.extract %v[%n] : f32 from vector<4xf32>
      %put = vector.insert %x, %v[2] : f32 into vector<4xf32>
      %fused = vector.fma %v, %v, %v : vector<4xf32>
      %total = vector.reduction <add>, %v, %x fastmath<reassoc> : vector<4xf32> into f32
      %steps = vector.step : vector<4xindex>
      %picked = vector.shuffle %v, %v [0, 5] : vector<4xf32>, vector<4xf32>
      %bits = vector.bitcast %v : vector<4xf32> to vector<8xi16>
      %slice = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
      %back = vector.insert_strided_slice %slice, %v {offsets = [2], strides = [1]} : vector<2xf32> into vector<4xf32>
      %poison = ub.poison : f32
      vector.print %x : f32
      vector.print %v : vector<4xf32> punctuation <comma>
      vector.print str "done"
      gpu.return
    }
    gpu.func @control(%x: f32, %k: i32, %n: index, %c: i1) kernel {
      %p:2 = affine.delinearize_index %n into (%n, 10) : index, index
      %flat = affine.linearize_index disjoint [%p#0, %p#1] by (6, %n) : index
      %least = affine.min affine_map<(d0)[s0] -> (d0, s0 + 4)>(%n)[%n]
      %most = affine.max affine_map<()[s0] -> (0, s0)>()[%n]
      %scaled = affine.apply affine_map<(d0)[s0] -> (d0 * s0)>(%n)[%n]
      affine.for %i = 0 to %n {
        %r = affine.for %j = max affine_map<(d0) -> (d0, 2)>(%i) to min affine_map<(d0)[s0] -> (d0 + 9, s0)>(%i)[%n]
            step 2 iter_args(%sum = %x) -> (f32) {
          %inner = affine.if affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 mod 2 == 0)>(%j)[%n] -> f32 {
            affine.yield %sum : f32
          } else {
            affine.yield %x : f32
          }
          affine.yield %inner : f32
        }
        affine.if affine_set<(d0) : (d0 - 3 >= 0)>(%i) {
          gpu.barrier
        }
      } {tag}
      scf.for unsigned %i = %k to %k step %k : i32 {
        gpu.barrier
      }
      %looped = scf.for %i = %n to %n step %n iter_args(%a = %x) -> (f32) {
        scf.yield %a : f32
      }
      %chosen = scf.index_switch %n -> f32
      case 2 {
        scf.yield %x : f32
      }
      default {
        scf.yield %looped : f32
      }
      scf.index_switch %n
      case 0 {
        gpu.barrier
        scf.yield
      }
      default {
      }
      cf.assert %c, "holds"
      cf.cond_br %c, ^done, ^rest(%x : f32)
    ^rest(%y: f32):
      cf.br ^done
    ^done:
      gpu.return
    }
  }
}
