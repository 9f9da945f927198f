builtin.module {
  rrexpr.kernel @transpose workgroup_size [256, 1, 1] max_workgroups [65536, 1, 1] launch {
    %src = rrexpr.command_arg "src" : !rrexpr.ptr<f32>
    %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<f32>
    %rows = rrexpr.command_arg "rows" in [1, 4096] : ui32
    %cols = rrexpr.command_arg "cols" in [1, 4096] : ui32
    rrexpr.define_arg "src_0" = %src offset 0 : !rrexpr.ptr<f32>
    rrexpr.define_arg "dst_1" = %dst offset 8 : !rrexpr.ptr<f32>
    %0 = rrexpr.mul %rows, %cols : ui32
    rrexpr.define_arg "size_2" = %0 offset 16 : ui32
    %1 = rrexpr.constant 4294967295 : ui32
    %2 = rrexpr.add %cols, %1 : ui32
    %3 = rrexpr.bit_width %2 : ui32
    %4 = rrexpr.constant 31 : ui32
    %5 = rrexpr.add %3, %4 : ui32
    rrexpr.define_arg "add_3" = %5 offset 20 : ui32
    %6 = rrexpr.constant 1 : ui64
    %7 = rrexpr.shl %6, %5 : ui64, ui32
    %8 = rrexpr.constant 18446744073709551615 : ui64
    %9 = rrexpr.add %7, %8 : ui64
    %10 = rrexpr.convert %cols : ui32 to ui64
    %11 = rrexpr.div %9, %10 : ui64
    %12 = rrexpr.add %11, %6 : ui64
    %13 = rrexpr.convert %12 : ui64 to ui32
    rrexpr.define_arg "convert_4" = %13 offset 24 : ui32
    %14 = rrexpr.constant 4 : ui32
    %15 = rrexpr.constant 2 : ui32
    %16 = rrexpr.shl %0, %15 : ui32, ui32
    %17 = rrexpr.sub %14, %16 : ui32
    rrexpr.define_arg "sub_5" = %17 offset 28 : ui32
    %18 = rrexpr.shl %rows, %15 : ui32, ui32
    rrexpr.define_arg "shl_6" = %18 offset 32 : ui32
    %19 = rrexpr.constant 255 : ui32
    %20 = rrexpr.add %0, %19 : ui32
    %21 = rrexpr.constant 256 : ui32
    %22 = rrexpr.div %20, %21 : ui32
    %23 = rrexpr.constant 1 : ui32
    rrexpr.workgroups %22, %23, %23 : ui32
  } execute {
    %item = rrexpr.workitem_id x : ui32
    %group = rrexpr.workgroup_id x : ui32
    %24 = rrexpr.constant 8 : ui32
    %base = rrexpr.shl %group, %24 : ui32, ui32
    %i = rrexpr.add %item, %base : ui32
    %size = rrexpr.load_kernarg offset 16 : ui32
    %inside = rrexpr.cmp lt, %i, %size : ui32
    %25 = rrexpr.convert %i : ui32 to ui64
    %26 = rrexpr.load_kernarg offset 24 : ui32
    %27 = rrexpr.convert %26 : ui32 to ui64
    %28 = rrexpr.mul %25, %27 : ui64
    %29 = rrexpr.load_kernarg offset 20 : ui32
    %30 = rrexpr.lshr %28, %29 : ui64, ui32
    %31 = rrexpr.convert %30 : ui64 to ui32
    %row = rrexpr.assume %31 in [0, 16777215] : ui32
    %32 = rrexpr.load_kernarg offset 0 : !rrexpr.ptr<f32>
    %33 = rrexpr.reinterpret %32 : !rrexpr.ptr<f32> to ui64
    %34 = rrexpr.constant 2 : ui32
    %35 = rrexpr.shl %i, %34 : ui32, ui32
    %36 = rrexpr.convert %35 : ui32 to ui64
    %37 = rrexpr.add %33, %36 : ui64
    %38 = rrexpr.reinterpret %37 : ui64 to !rrexpr.ptr<f32>
    %39 = rrexpr.constant 0 : ui32
    %v = rrexpr.load %38[%39] if %inside : !rrexpr.ptr<f32>, ui32
    %40 = rrexpr.load_kernarg offset 8 : !rrexpr.ptr<f32>
    %41 = rrexpr.reinterpret %40 : !rrexpr.ptr<f32> to ui64
    %42 = rrexpr.load_kernarg offset 28 : ui32
    %43 = rrexpr.mul %row, %42 : ui32
    %44 = rrexpr.load_kernarg offset 32 : ui32
    %45 = rrexpr.mul %i, %44 : ui32
    %46 = rrexpr.add %43, %45 : ui32
    %47 = rrexpr.assume %46 in [0, 134201340] : ui32
    %48 = rrexpr.convert %47 : ui32 to ui64
    %49 = rrexpr.add %41, %48 : ui64
    %50 = rrexpr.reinterpret %49 : ui64 to !rrexpr.ptr<f32>
    rrexpr.store %v, %50[%39] if %inside : !rrexpr.ptr<f32>, ui32
  }
}

