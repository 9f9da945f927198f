rrexpr.kernel @transpose workgroup_size [16, 8, 1] max_workgroups [256, 256, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %1 = rrexpr.workitem_id y : ui32
  %2 = rrexpr.workgroup_id x : ui32
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<f32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<f32>
  %rows = rrexpr.command_arg "rows" in [1, 4096] : ui32
  %cols = rrexpr.command_arg "cols" in [1, 4096] : ui32
  %3 = rrexpr.constant 15 : ui32
  %4 = rrexpr.add %cols, %3 : ui32
  %5 = rrexpr.constant 16 : ui32
  %6 = rrexpr.div %4, %5 : ui32
  %7 = rrexpr.constant 1 : ui32
  %8 = rrexpr.mul %2, %5 : ui32
  %9 = rrexpr.alloc_lds count 272 align 4 : !rrexpr.ptr<f32, lds>
  %10 = rrexpr.constant 0 : ui32
  %11 = rrexpr.constant 8 : ui32
  %12 = rrexpr.add %8, %0 : ui32
  %13 = rrexpr.cmp lt, %12, %cols : ui32
  %14 = rrexpr.constant 17 : ui32
  %15 = rrexpr.mul %0, %14 : ui32
  rrexpr.for %16 = %10 to %rows step %5 : ui32 {
    rrexpr.for %17 = %1 to %5 step %11 : ui32 {
      %18 = rrexpr.add %16, %17 : ui32
      %19 = rrexpr.cmp lt, %18, %rows : ui32
      %20 = rrexpr.and %19, %13 : i1
      scf.if %20 {
        %21 = rrexpr.mul %18, %cols : ui32
        %22 = rrexpr.add %21, %8 : ui32
        %23 = rrexpr.add %22, %0 : ui32
        %24 = rrexpr.load %src[%23] : !rrexpr.ptr<f32>, ui32
        %25 = rrexpr.mul %17, %14 : ui32
        %26 = rrexpr.add %25, %0 : ui32
        rrexpr.store %24, %9[%26] : !rrexpr.ptr<f32, lds>, ui32
      }
    }
    rrexpr.barrier
    %27 = rrexpr.add %16, %0 : ui32
    %28 = rrexpr.cmp lt, %27, %rows : ui32
    %29, %30 = scf.while (%31 = %1) : (ui32) -> (ui32, ui32) {
      %32 = rrexpr.cmp lt, %31, %5 : ui32
      %33 = rrexpr.add %8, %31 : ui32
      %34 = rrexpr.cmp lt, %33, %cols : ui32
      %35 = rrexpr.and %32, %34 : i1
      %36 = rrexpr.and %35, %28 : i1
      scf.condition(%36) %31, %33 : ui32, ui32
    } do {
    ^bb0(%37: ui32, %38: ui32):
      %39 = rrexpr.mul %38, %rows : ui32
      %40 = rrexpr.add %39, %16 : ui32
      %41 = rrexpr.add %40, %0 : ui32
      %42 = rrexpr.add %15, %37 : ui32
      %43 = rrexpr.load %9[%42] : !rrexpr.ptr<f32, lds>, ui32
      %44 = rrexpr.atomic add, %43, %dst[%41] : !rrexpr.ptr<f32>, ui32
      %45 = rrexpr.add %37, %11 : ui32
      scf.yield %45 : ui32
    }
    rrexpr.barrier
  }
  rrexpr.workgroups %6, %7, %7 : ui32
}
