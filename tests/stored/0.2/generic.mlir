"builtin.module"() ({
  "rrexpr.kernel"() <{sym_name = "transpose", workgroup_size = [16 : i64, 8 : i64, 1 : i64], max_workgroups = [256 : i64, 256 : i64, 1 : i64]}> ({
  }, {
    %0 = "rrexpr.workitem_id"() <{axis = "x"}> : () -> ui32
    %1 = "rrexpr.workitem_id"() <{axis = "y"}> : () -> ui32
    %2 = "rrexpr.workgroup_id"() <{axis = "x"}> : () -> ui32
    %src = "rrexpr.command_arg"() <{name = "src"}> : () -> !rrexpr.ptr<f32>
    %dst = "rrexpr.command_arg"() <{name = "dst"}> : () -> !rrexpr.ptr<f32>
    %rows = "rrexpr.command_arg"() <{name = "rows", range = [1 : i64, 4096 : i64]}> : () -> ui32
    %cols = "rrexpr.command_arg"() <{name = "cols", range = [1 : i64, 4096 : i64]}> : () -> ui32
    %3 = "rrexpr.constant"() <{value = 15 : ui32}> : () -> ui32
    %4 = "rrexpr.add"(%cols, %3) : (ui32, ui32) -> ui32
    %5 = "rrexpr.constant"() <{value = 16 : ui32}> : () -> ui32
    %6 = "rrexpr.div"(%4, %5) : (ui32, ui32) -> ui32
    %7 = "rrexpr.constant"() <{value = 1 : ui32}> : () -> ui32
    %8 = "rrexpr.mul"(%2, %5) : (ui32, ui32) -> ui32
    %9 = "rrexpr.alloc_lds"() <{count = 272 : i64, align = 4 : i64}> : () -> !rrexpr.ptr<f32, lds>
    %10 = "rrexpr.constant"() <{value = 0 : ui32}> : () -> ui32
    %11 = "rrexpr.constant"() <{value = 8 : ui32}> : () -> ui32
    %12 = "rrexpr.add"(%8, %0) : (ui32, ui32) -> ui32
    %13 = "rrexpr.cmp"(%12, %cols) <{predicate = "lt"}> : (ui32, ui32) -> i1
    %14 = "rrexpr.constant"() <{value = 17 : ui32}> : () -> ui32
    %15 = "rrexpr.mul"(%0, %14) : (ui32, ui32) -> ui32
    "rrexpr.for"(%10, %rows, %5) ({
    ^bb0(%16: ui32):
      "rrexpr.for"(%1, %5, %11) ({
      ^bb0(%17: ui32):
        %18 = "rrexpr.add"(%16, %17) : (ui32, ui32) -> ui32
        %19 = "rrexpr.cmp"(%18, %rows) <{predicate = "lt"}> : (ui32, ui32) -> i1
        %20 = "rrexpr.and"(%19, %13) : (i1, i1) -> i1
        "scf.if"(%20) ({
          %21 = "rrexpr.mul"(%18, %cols) : (ui32, ui32) -> ui32
          %22 = "rrexpr.add"(%21, %8) : (ui32, ui32) -> ui32
          %23 = "rrexpr.add"(%22, %0) : (ui32, ui32) -> ui32
          %24 = "rrexpr.load"(%src, %23) : (!rrexpr.ptr<f32>, ui32) -> f32
          %25 = "rrexpr.mul"(%17, %14) : (ui32, ui32) -> ui32
          %26 = "rrexpr.add"(%25, %0) : (ui32, ui32) -> ui32
          "rrexpr.store"(%24, %9, %26) : (f32, !rrexpr.ptr<f32, lds>, ui32) -> ()
          "scf.yield"() : () -> ()
        }, {
        }) : (i1) -> ()
        "rrexpr.yield"() : () -> ()
      }) : (ui32, ui32, ui32) -> ()
      "rrexpr.barrier"() : () -> ()
      %27 = "rrexpr.add"(%16, %0) : (ui32, ui32) -> ui32
      %28 = "rrexpr.cmp"(%27, %rows) <{predicate = "lt"}> : (ui32, ui32) -> i1
      %29, %30 = "scf.while"(%1) ({
      ^bb0(%31: ui32):
        %32 = "rrexpr.cmp"(%31, %5) <{predicate = "lt"}> : (ui32, ui32) -> i1
        %33 = "rrexpr.add"(%8, %31) : (ui32, ui32) -> ui32
        %34 = "rrexpr.cmp"(%33, %cols) <{predicate = "lt"}> : (ui32, ui32) -> i1
        %35 = "rrexpr.and"(%32, %34) : (i1, i1) -> i1
        %36 = "rrexpr.and"(%35, %28) : (i1, i1) -> i1
        "scf.condition"(%36, %31, %33) : (i1, ui32, ui32) -> ()
      }, {
      ^bb0(%37: ui32, %38: ui32):
        %39 = "rrexpr.mul"(%38, %rows) : (ui32, ui32) -> ui32
        %40 = "rrexpr.add"(%39, %16) : (ui32, ui32) -> ui32
        %41 = "rrexpr.add"(%40, %0) : (ui32, ui32) -> ui32
        %42 = "rrexpr.add"(%15, %37) : (ui32, ui32) -> ui32
        %43 = "rrexpr.load"(%9, %42) : (!rrexpr.ptr<f32, lds>, ui32) -> f32
        %44 = "rrexpr.atomic"(%43, %dst, %41) <{update = "add"}> : (f32, !rrexpr.ptr<f32>, ui32) -> f32
        %45 = "rrexpr.add"(%37, %11) : (ui32, ui32) -> ui32
        "scf.yield"(%45) : (ui32) -> ()
      }) : (ui32) -> (ui32, ui32)
      "rrexpr.barrier"() : () -> ()
      "rrexpr.yield"() : () -> ()
    }) : (ui32, ui32, ui32) -> ()
    "rrexpr.workgroups"(%6, %7, %7) : (ui32, ui32, ui32) -> ()
  }) : () -> ()
}) : () -> ()

