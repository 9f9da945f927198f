// Every operation prints back as it was written: directly, through the generic form, and under stock xdsl-opt.
// RUN: rr-opt %s | filecheck %s
// RUN: rr-opt %s --print-op-generic > %t
// RUN: filecheck %s --check-prefix=GENERIC < %t
// RUN: xdsl-opt < %t | filecheck %s

// GENERIC: "rrexpr.constant"() <{value = true}>
// GENERIC: "rrexpr.cmp"(%a, %b) <{predicate = "lt"}> : (si32, si32) -> i1
// GENERIC: "rrexpr.load"(%p, %i, %c) : (!rrexpr.ptr<f32>, si64, i1) -> f32

func.func @constants() {
  %yes = rrexpr.constant true : i1
  %least = rrexpr.constant -9223372036854775808 : si64
  %most = rrexpr.constant 18446744073709551615 : ui64
  %bits = rrexpr.constant 4294967295 : i32
  %tenth = rrexpr.constant 0.1 : f32
  %tiny = rrexpr.constant 5.0e-324 : f64
  %zero = rrexpr.constant -0.0 : bf16
  %infinity = rrexpr.constant 0x7F800000 : f32
  %payload = rrexpr.constant 0xFE01 : f16
  %narrow = rrexpr.constant 448.0 : f8E4M3FN
  %six = rrexpr.constant -7.5 : f6E2M3FN
  %scale = rrexpr.constant 0.125 : f8E8M0FNU
  %filled = rrexpr.constant 0.0 : vector<4xf32>
  %listed = rrexpr.constant [1, -2] : vector<2xsi8>
  %address = rrexpr.constant 4096 : !rrexpr.ptr<vector<32xf4E2M1FN>>
  %noted = rrexpr.constant 7 {comment = "a \22week\22\0A\E9\80\B1"} : ui32
  func.return
}
// CHECK:      func.func @constants() {
// CHECK-NEXT:   %yes = rrexpr.constant true : i1
// CHECK-NEXT:   %least = rrexpr.constant -9223372036854775808 : si64
// CHECK-NEXT:   %most = rrexpr.constant 18446744073709551615 : ui64
// CHECK-NEXT:   %bits = rrexpr.constant 4294967295 : i32
// CHECK-NEXT:   %tenth = rrexpr.constant 0.1 : f32
// CHECK-NEXT:   %tiny = rrexpr.constant 5.0e-324 : f64
// CHECK-NEXT:   %zero = rrexpr.constant -0.0 : bf16
// CHECK-NEXT:   %infinity = rrexpr.constant 0x7F800000 : f32
// CHECK-NEXT:   %payload = rrexpr.constant 0xFE01 : f16
// CHECK-NEXT:   %narrow = rrexpr.constant 448.0 : f8E4M3FN
// CHECK-NEXT:   %six = rrexpr.constant -7.5 : f6E2M3FN
// CHECK-NEXT:   %scale = rrexpr.constant 0.125 : f8E8M0FNU
// CHECK-NEXT:   %filled = rrexpr.constant 0.0 : vector<4xf32>
// CHECK-NEXT:   %listed = rrexpr.constant [1, -2] : vector<2xsi8>
// CHECK-NEXT:   %address = rrexpr.constant 4096 : !rrexpr.ptr<vector<32xf4E2M1FN>>
// CHECK-NEXT:   %noted = rrexpr.constant 7 {comment = "a \22week\22\0A\E9\80\B1"} : ui32
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @leaves() {
  %plain = rrexpr.command_arg "plain" : f16
  %ranged = rrexpr.command_arg "ranged" in [4, 18446744073709551615] multiple_of 4 : ui64
  %alone = rrexpr.command_arg "alone" multiple_of 16 noalias : !rrexpr.ptr<f32>
  %slot = rrexpr.load_kernarg offset 16 : si32
  %item = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id z : ui32
  %lane = rrexpr.lane_id : ui32
  %wave = rrexpr.wave_size : ui32
  %vgpr = rrexpr.register "v4" in [-8, 8] : si32
  %sgprs = rrexpr.register "s[8:9]" : ui64
  %hole = rrexpr.positional_arg 0 : f32
  rrexpr.define_tag 7 = %item : ui32
  %tagged = rrexpr.dataflow_tag 7 : ui32
  func.return
}
// CHECK:      func.func @leaves() {
// CHECK-NEXT:   %plain = rrexpr.command_arg "plain" : f16
// CHECK-NEXT:   %ranged = rrexpr.command_arg "ranged" in [4, 18446744073709551615] multiple_of 4 : ui64
// CHECK-NEXT:   %alone = rrexpr.command_arg "alone" multiple_of 16 noalias : !rrexpr.ptr<f32>
// CHECK-NEXT:   %slot = rrexpr.load_kernarg offset 16 : si32
// CHECK-NEXT:   %item = rrexpr.workitem_id x : ui32
// CHECK-NEXT:   %group = rrexpr.workgroup_id z : ui32
// CHECK-NEXT:   %lane = rrexpr.lane_id : ui32
// CHECK-NEXT:   %wave = rrexpr.wave_size : ui32
// CHECK-NEXT:   %vgpr = rrexpr.register "v4" in [-8, 8] : si32
// CHECK-NEXT:   %sgprs = rrexpr.register "s[8:9]" : ui64
// CHECK-NEXT:   %hole = rrexpr.positional_arg 0 : f32
// CHECK-NEXT:   rrexpr.define_tag 7 = %item : ui32
// CHECK-NEXT:   %tagged = rrexpr.dataflow_tag 7 : ui32
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @integers() {
  %a = rrexpr.positional_arg 0 : si32
  %b = rrexpr.positional_arg 1 : si32
  %n = rrexpr.positional_arg 2 : ui8
  %u = rrexpr.positional_arg 3 : ui32
  %add = rrexpr.add %a, %b : si32
  %sub = rrexpr.sub %a, %b : si32
  %mul = rrexpr.mul %a, %b : si32
  %mul_hi = rrexpr.mul_hi %a, %b : si32
  %div = rrexpr.div %a, %b : si32
  %rem = rrexpr.rem %a, %b : si32
  %min = rrexpr.min %a, %b : si32
  %max = rrexpr.max %a, %b : si32
  %and = rrexpr.and %a, %b : si32
  %or = rrexpr.or %a, %b : si32
  %xor = rrexpr.xor %a, %b : si32
  %neg = rrexpr.neg %a : si32
  %abs = rrexpr.abs %a : si32
  %not = rrexpr.not %a : si32
  %magic_multiple = rrexpr.magic_multiple %a : si32
  %magic_shift_and_sign = rrexpr.magic_shift_and_sign %a : si32
  %magic_shifts = rrexpr.magic_shifts %u : ui32
  %bit_width = rrexpr.bit_width %u : ui32
  %random_number = rrexpr.random_number %u : ui32
  %shl = rrexpr.shl %a, %n : si32, ui8
  %lshr = rrexpr.lshr %a, %n : si32, ui8
  %ashr = rrexpr.ashr %a, %n : si32, ui8
  %lt = rrexpr.cmp lt, %a, %b : si32
  %le = rrexpr.cmp le, %a, %b : si32
  %gt = rrexpr.cmp gt, %a, %b : si32
  %ge = rrexpr.cmp ge, %a, %b : si32
  %eq = rrexpr.cmp eq, %a, %b : si32
  %ne = rrexpr.cmp ne, %a, %b : si32
  %both = rrexpr.and %lt, %ne {comment = "on truth values"} : i1
  %select = rrexpr.select %lt, %a, %b : si32
  %assume = rrexpr.assume %a in [-1, 9] : si32
  %mul_add = rrexpr.mul_add %a, %b, %a : si32
  %add_shl = rrexpr.add_shl %a, %b, %n : si32, ui8
  %shl_add = rrexpr.shl_add %a, %n, %b : si32, ui8
  %field = rrexpr.bitfield_extract %a offset 8 width 4 : si32 to ui8
  %joined = rrexpr.concatenate %a, %u, %b, %u : (si32, ui32, si32, ui32) -> vector<4xi32>
  %patched = rrexpr.bitfield_combine %n, %joined src_offset 0 dst_offset 100 width 4 : ui8, vector<4xi32>
  %word = rrexpr.element %patched[2] : vector<4xi32>
  func.return
}
// CHECK:      func.func @integers() {
// CHECK-NEXT:   %a = rrexpr.positional_arg 0 : si32
// CHECK-NEXT:   %b = rrexpr.positional_arg 1 : si32
// CHECK-NEXT:   %n = rrexpr.positional_arg 2 : ui8
// CHECK-NEXT:   %u = rrexpr.positional_arg 3 : ui32
// CHECK-NEXT:   %add = rrexpr.add %a, %b : si32
// CHECK-NEXT:   %sub = rrexpr.sub %a, %b : si32
// CHECK-NEXT:   %mul = rrexpr.mul %a, %b : si32
// CHECK-NEXT:   %mul_hi = rrexpr.mul_hi %a, %b : si32
// CHECK-NEXT:   %div = rrexpr.div %a, %b : si32
// CHECK-NEXT:   %rem = rrexpr.rem %a, %b : si32
// CHECK-NEXT:   %min = rrexpr.min %a, %b : si32
// CHECK-NEXT:   %max = rrexpr.max %a, %b : si32
// CHECK-NEXT:   %and = rrexpr.and %a, %b : si32
// CHECK-NEXT:   %or = rrexpr.or %a, %b : si32
// CHECK-NEXT:   %xor = rrexpr.xor %a, %b : si32
// CHECK-NEXT:   %neg = rrexpr.neg %a : si32
// CHECK-NEXT:   %abs = rrexpr.abs %a : si32
// CHECK-NEXT:   %not = rrexpr.not %a : si32
// CHECK-NEXT:   %magic_multiple = rrexpr.magic_multiple %a : si32
// CHECK-NEXT:   %magic_shift_and_sign = rrexpr.magic_shift_and_sign %a : si32
// CHECK-NEXT:   %magic_shifts = rrexpr.magic_shifts %u : ui32
// CHECK-NEXT:   %bit_width = rrexpr.bit_width %u : ui32
// CHECK-NEXT:   %random_number = rrexpr.random_number %u : ui32
// CHECK-NEXT:   %shl = rrexpr.shl %a, %n : si32, ui8
// CHECK-NEXT:   %lshr = rrexpr.lshr %a, %n : si32, ui8
// CHECK-NEXT:   %ashr = rrexpr.ashr %a, %n : si32, ui8
// CHECK-NEXT:   %lt = rrexpr.cmp lt, %a, %b : si32
// CHECK-NEXT:   %le = rrexpr.cmp le, %a, %b : si32
// CHECK-NEXT:   %gt = rrexpr.cmp gt, %a, %b : si32
// CHECK-NEXT:   %ge = rrexpr.cmp ge, %a, %b : si32
// CHECK-NEXT:   %eq = rrexpr.cmp eq, %a, %b : si32
// CHECK-NEXT:   %ne = rrexpr.cmp ne, %a, %b : si32
// CHECK-NEXT:   %both = rrexpr.and %lt, %ne {comment = "on truth values"} : i1
// CHECK-NEXT:   %select = rrexpr.select %lt, %a, %b : si32
// CHECK-NEXT:   %assume = rrexpr.assume %a in [-1, 9] : si32
// CHECK-NEXT:   %mul_add = rrexpr.mul_add %a, %b, %a : si32
// CHECK-NEXT:   %add_shl = rrexpr.add_shl %a, %b, %n : si32, ui8
// CHECK-NEXT:   %shl_add = rrexpr.shl_add %a, %n, %b : si32, ui8
// CHECK-NEXT:   %field = rrexpr.bitfield_extract %a offset 8 width 4 : si32 to ui8
// CHECK-NEXT:   %joined = rrexpr.concatenate %a, %u, %b, %u : (si32, ui32, si32, ui32) -> vector<4xi32>
// CHECK-NEXT:   %patched = rrexpr.bitfield_combine %n, %joined src_offset 0 dst_offset 100 width 4 : ui8, vector<4xi32>
// CHECK-NEXT:   %word = rrexpr.element %patched[2] : vector<4xi32>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @floats() {
  %x = rrexpr.positional_arg 0 : f32
  %v = rrexpr.positional_arg 1 : vector<2xf16>
  %exp = rrexpr.exp %x : f32
  %exp2 = rrexpr.exp2 %x : f32
  %log2 = rrexpr.log2 %x : f32
  %sqrt = rrexpr.sqrt %x : f32
  %rsqrt = rrexpr.rsqrt %x : f32
  %rcp = rrexpr.rcp %x : f32
  %trunc = rrexpr.trunc %x : f32
  %floor = rrexpr.floor %x : f32
  %ceil = rrexpr.ceil %x : f32
  %round = rrexpr.round %x : f32
  %roundeven = rrexpr.roundeven %x : f32
  %fmod = rrexpr.fmod %x, %x : f32
  %minimum = rrexpr.minimum %x, %x : f32
  %maximum = rrexpr.maximum %x, %x : f32
  %buffer = rrexpr.command_arg "buffer" : !rrexpr.ptr<f32>
  %apart = rrexpr.assume_noalias %buffer : !rrexpr.ptr<f32>
  %log = rrexpr.log %x : f32
  %log1p = rrexpr.log1p %x : f32
  %expm1 = rrexpr.expm1 %x : f32
  %tanh = rrexpr.tanh %x : f32
  %erf = rrexpr.erf %x : f32
  %sin = rrexpr.sin %x : f32
  %cos = rrexpr.cos %x : f32
  %pow = rrexpr.pow %x, %x : f32
  %scale = rrexpr.convert %x : f32 to f8E8M0FNU
  %scaled = rrexpr.scaled_convert %v, %scale saturate : vector<2xf16> to vector<2xf8E4M3FN>
  %each = rrexpr.mul_add %v, %v, %v : vector<2xf16>
  %wider = rrexpr.convert %v : vector<2xf16> to vector<2xf32>
  %clamped = rrexpr.convert %x saturate : f32 to f8E5M2
  %seed = rrexpr.reinterpret %x : f32 to ui32
  %rounded = rrexpr.sr_convert %x, %seed : f32 to f8E4M3FNUZ
  func.return
}
// CHECK:      func.func @floats() {
// CHECK-NEXT:   %x = rrexpr.positional_arg 0 : f32
// CHECK-NEXT:   %v = rrexpr.positional_arg 1 : vector<2xf16>
// CHECK-NEXT:   %exp = rrexpr.exp %x : f32
// CHECK-NEXT:   %exp2 = rrexpr.exp2 %x : f32
// CHECK-NEXT:   %log2 = rrexpr.log2 %x : f32
// CHECK-NEXT:   %sqrt = rrexpr.sqrt %x : f32
// CHECK-NEXT:   %rsqrt = rrexpr.rsqrt %x : f32
// CHECK-NEXT:   %rcp = rrexpr.rcp %x : f32
// CHECK-NEXT:   %trunc = rrexpr.trunc %x : f32
// CHECK-NEXT:   %floor = rrexpr.floor %x : f32
// CHECK-NEXT:   %ceil = rrexpr.ceil %x : f32
// CHECK-NEXT:   %round = rrexpr.round %x : f32
// CHECK-NEXT:   %roundeven = rrexpr.roundeven %x : f32
// CHECK-NEXT:   %fmod = rrexpr.fmod %x, %x : f32
// CHECK-NEXT:   %minimum = rrexpr.minimum %x, %x : f32
// CHECK-NEXT:   %maximum = rrexpr.maximum %x, %x : f32
// CHECK-NEXT:   %buffer = rrexpr.command_arg "buffer" : !rrexpr.ptr<f32>
// CHECK-NEXT:   %apart = rrexpr.assume_noalias %buffer : !rrexpr.ptr<f32>
// CHECK-NEXT:   %log = rrexpr.log %x : f32
// CHECK-NEXT:   %log1p = rrexpr.log1p %x : f32
// CHECK-NEXT:   %expm1 = rrexpr.expm1 %x : f32
// CHECK-NEXT:   %tanh = rrexpr.tanh %x : f32
// CHECK-NEXT:   %erf = rrexpr.erf %x : f32
// CHECK-NEXT:   %sin = rrexpr.sin %x : f32
// CHECK-NEXT:   %cos = rrexpr.cos %x : f32
// CHECK-NEXT:   %pow = rrexpr.pow %x, %x : f32
// CHECK-NEXT:   %scale = rrexpr.convert %x : f32 to f8E8M0FNU
// CHECK-NEXT:   %scaled = rrexpr.scaled_convert %v, %scale saturate : vector<2xf16> to vector<2xf8E4M3FN>
// CHECK-NEXT:   %each = rrexpr.mul_add %v, %v, %v : vector<2xf16>
// CHECK-NEXT:   %wider = rrexpr.convert %v : vector<2xf16> to vector<2xf32>
// CHECK-NEXT:   %clamped = rrexpr.convert %x saturate : f32 to f8E5M2
// CHECK-NEXT:   %seed = rrexpr.reinterpret %x : f32 to ui32
// CHECK-NEXT:   %rounded = rrexpr.sr_convert %x, %seed : f32 to f8E4M3FNUZ
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @waves() {
  %lane = rrexpr.lane_id : ui32
  %halves = rrexpr.positional_arg 0 : vector<4xf16>
  %sums = rrexpr.positional_arg 1 : vector<4xf32>
  %nibbles = rrexpr.positional_arg 2 : vector<32xf4E2M1FN>
  %scale = rrexpr.positional_arg 3 : f8E8M0FNU
  %first = rrexpr.to_scalar %lane : ui32
  %other = rrexpr.shuffle %sums, %lane : vector<4xf32>
  %largest = rrexpr.wave_reduce max, %lane : ui32
  %product = rrexpr.matrix_multiply %halves, %halves, %sums shape [16, 16, 16] : vector<4xf16>, vector<4xf16>, vector<4xf32>
  %scaled = rrexpr.scaled_matrix_multiply %nibbles, %nibbles, %sums, %scale, %scale shape [16, 16, 128] : vector<32xf4E2M1FN>, vector<32xf4E2M1FN>, vector<4xf32>
  func.return
}
// CHECK:      func.func @waves() {
// CHECK-NEXT:   %lane = rrexpr.lane_id : ui32
// CHECK-NEXT:   %halves = rrexpr.positional_arg 0 : vector<4xf16>
// CHECK-NEXT:   %sums = rrexpr.positional_arg 1 : vector<4xf32>
// CHECK-NEXT:   %nibbles = rrexpr.positional_arg 2 : vector<32xf4E2M1FN>
// CHECK-NEXT:   %scale = rrexpr.positional_arg 3 : f8E8M0FNU
// CHECK-NEXT:   %first = rrexpr.to_scalar %lane : ui32
// CHECK-NEXT:   %other = rrexpr.shuffle %sums, %lane : vector<4xf32>
// CHECK-NEXT:   %largest = rrexpr.wave_reduce max, %lane : ui32
// CHECK-NEXT:   %product = rrexpr.matrix_multiply %halves, %halves, %sums shape [16, 16, 16] : vector<4xf16>, vector<4xf16>, vector<4xf32>
// CHECK-NEXT:   %scaled = rrexpr.scaled_matrix_multiply %nibbles, %nibbles, %sums, %scale, %scale shape [16, 16, 128] : vector<32xf4E2M1FN>, vector<32xf4E2M1FN>, vector<4xf32>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

rrexpr.kernel @empty workgroup_size [1, 1, 1] {
}
// CHECK:      rrexpr.kernel @empty workgroup_size [1, 1, 1] {
// CHECK-NEXT: }

rrexpr.kernel @memory workgroup_size [16, 4, 2] max_workgroups [65536, 1, 1] {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<f32>
  %i = rrexpr.command_arg "i" : si64
  %c = rrexpr.command_arg "c" : i1
  %always = rrexpr.load %p[%i] : !rrexpr.ptr<f32>, si64
  %guarded = rrexpr.load %p[%i] if %c : !rrexpr.ptr<f32>, si64
  %defaulted = rrexpr.load %p[%i] if %c else %always : !rrexpr.ptr<f32>, si64
  rrexpr.store %guarded, %p[%i] : !rrexpr.ptr<f32>, si64
  rrexpr.store %defaulted, %p[%i] if %c {comment = "last"} : !rrexpr.ptr<f32>, si64
}
// CHECK:      rrexpr.kernel @memory workgroup_size [16, 4, 2] max_workgroups [65536, 1, 1] {
// CHECK-NEXT:   %p = rrexpr.command_arg "p" : !rrexpr.ptr<f32>
// CHECK-NEXT:   %i = rrexpr.command_arg "i" : si64
// CHECK-NEXT:   %c = rrexpr.command_arg "c" : i1
// CHECK-NEXT:   %always = rrexpr.load %p[%i] : !rrexpr.ptr<f32>, si64
// CHECK-NEXT:   %guarded = rrexpr.load %p[%i] if %c : !rrexpr.ptr<f32>, si64
// CHECK-NEXT:   %defaulted = rrexpr.load %p[%i] if %c else %always : !rrexpr.ptr<f32>, si64
// CHECK-NEXT:   rrexpr.store %guarded, %p[%i] : !rrexpr.ptr<f32>, si64
// CHECK-NEXT:   rrexpr.store %defaulted, %p[%i] if %c {comment = "last"} : !rrexpr.ptr<f32>, si64
// CHECK-NEXT: }

rrexpr.kernel @"two regions" workgroup_size [64, 1, 1] launch {
  %n = rrexpr.command_arg "n" : ui32
  rrexpr.workgroups %n, %n, %n : ui32
  rrexpr.define_arg "first" = %n : ui32
  rrexpr.define_arg "placed" = %n offset 8 : ui32
} execute {
  %first = rrexpr.kernel_arg "first" : ui32
}
// CHECK:      rrexpr.kernel @"two regions" workgroup_size [64, 1, 1] launch {
// CHECK-NEXT:   %n = rrexpr.command_arg "n" : ui32
// CHECK-NEXT:   rrexpr.workgroups %n, %n, %n : ui32
// CHECK-NEXT:   rrexpr.define_arg "first" = %n : ui32
// CHECK-NEXT:   rrexpr.define_arg "placed" = %n offset 8 : ui32
// CHECK-NEXT: } execute {
// CHECK-NEXT:   %first = rrexpr.kernel_arg "first" : ui32
// CHECK-NEXT: }

rrexpr.kernel @shared workgroup_size [128, 1, 1] {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<f32>
  %c = rrexpr.command_arg "c" : i1
  %i = rrexpr.workitem_id x : ui32
  %tile = rrexpr.alloc_lds count 1024 align 16 : !rrexpr.ptr<f32, lds>
  %counts = rrexpr.alloc_lds count 4 : !rrexpr.ptr<ui32, lds>
  %once = rrexpr.load %p[%i] nontemporal : !rrexpr.ptr<f32>, ui32
  %other = rrexpr.load %p[%i] if %c else %once nontemporal : !rrexpr.ptr<f32>, ui32
  rrexpr.store %other, %tile[%i] : !rrexpr.ptr<f32, lds>, ui32
  rrexpr.barrier
  rrexpr.barrier lds_only {comment = "not global memory"}
  %old = rrexpr.atomic add, %once, %p[%i] : !rrexpr.ptr<f32>, ui32
  %bits = rrexpr.atomic xor, %i, %counts[%i] if %c : !rrexpr.ptr<ui32, lds>, ui32
  %seen = rrexpr.compare_and_swap %old, %once, %p[%i] if %c : !rrexpr.ptr<f32>, ui32
  %last = rrexpr.for %j = %i to %bits step %i iter_args(%carried = %seen) -> (f32) : ui32 {
    %all = rrexpr.workgroup_reduce max, %carried : f32
    rrexpr.yield %all : f32
  }
  rrexpr.store %last, %p[%i] if %c nontemporal : !rrexpr.ptr<f32>, ui32
}
// CHECK:      rrexpr.kernel @shared workgroup_size [128, 1, 1] {
// CHECK-NEXT:   %p = rrexpr.command_arg "p" : !rrexpr.ptr<f32>
// CHECK-NEXT:   %c = rrexpr.command_arg "c" : i1
// CHECK-NEXT:   %i = rrexpr.workitem_id x : ui32
// CHECK-NEXT:   %tile = rrexpr.alloc_lds count 1024 align 16 : !rrexpr.ptr<f32, lds>
// CHECK-NEXT:   %counts = rrexpr.alloc_lds count 4 : !rrexpr.ptr<ui32, lds>
// CHECK-NEXT:   %once = rrexpr.load %p[%i] nontemporal : !rrexpr.ptr<f32>, ui32
// CHECK-NEXT:   %other = rrexpr.load %p[%i] if %c else %once nontemporal : !rrexpr.ptr<f32>, ui32
// CHECK-NEXT:   rrexpr.store %other, %tile[%i] : !rrexpr.ptr<f32, lds>, ui32
// CHECK-NEXT:   rrexpr.barrier
// CHECK-NEXT:   rrexpr.barrier lds_only {comment = "not global memory"}
// CHECK-NEXT:   %old = rrexpr.atomic add, %once, %p[%i] : !rrexpr.ptr<f32>, ui32
// CHECK-NEXT:   %bits = rrexpr.atomic xor, %i, %counts[%i] if %c : !rrexpr.ptr<ui32, lds>, ui32
// CHECK-NEXT:   %seen = rrexpr.compare_and_swap %old, %once, %p[%i] if %c : !rrexpr.ptr<f32>, ui32
// CHECK-NEXT:   %last = rrexpr.for %j = %i to %bits step %i iter_args(%carried = %seen) -> (f32) : ui32 {
// CHECK-NEXT:     %all = rrexpr.workgroup_reduce max, %carried : f32
// CHECK-NEXT:     rrexpr.yield %all : f32
// CHECK-NEXT:   }
// CHECK-NEXT:   rrexpr.store %last, %p[%i] if %c nontemporal : !rrexpr.ptr<f32>, ui32
// CHECK-NEXT: }
