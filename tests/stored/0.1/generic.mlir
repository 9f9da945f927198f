"builtin.module"() ({
  "rrexpr.kernel"() <{sym_name = "transpose", workgroup_size = [256 : i64, 1 : i64, 1 : i64], max_workgroups = [65536 : i64, 1 : i64, 1 : i64]}> ({
  }, {
    %src = "rrexpr.command_arg"() <{name = "src"}> : () -> !rrexpr.ptr<f32>
    %dst = "rrexpr.command_arg"() <{name = "dst"}> : () -> !rrexpr.ptr<f32>
    %rows = "rrexpr.command_arg"() <{name = "rows", range = [1 : i64, 4096 : i64]}> : () -> ui32
    %cols = "rrexpr.command_arg"() <{name = "cols", range = [1 : i64, 4096 : i64]}> : () -> ui32
    %c256 = "rrexpr.constant"() <{value = 256 : ui32}> : () -> ui32
    %item = "rrexpr.workitem_id"() <{axis = "x"}> : () -> ui32
    %group = "rrexpr.workgroup_id"() <{axis = "x"}> : () -> ui32
    %base = "rrexpr.mul"(%group, %c256) : (ui32, ui32) -> ui32
    %i = "rrexpr.add"(%base, %item) : (ui32, ui32) -> ui32
    %size = "rrexpr.mul"(%rows, %cols) : (ui32, ui32) -> ui32
    %inside = "rrexpr.cmp"(%i, %size) <{predicate = "lt"}> : (ui32, ui32) -> i1
    %row = "rrexpr.div"(%i, %cols) : (ui32, ui32) -> ui32
    %col = "rrexpr.rem"(%i, %cols) : (ui32, ui32) -> ui32
    %j = "rrexpr.mul_add"(%col, %rows, %row) : (ui32, ui32, ui32) -> ui32
    %v = "rrexpr.load"(%src, %i, %inside) : (!rrexpr.ptr<f32>, ui32, i1) -> f32
    "rrexpr.store"(%v, %dst, %j, %inside) : (f32, !rrexpr.ptr<f32>, ui32, i1) -> ()
    %c1 = "rrexpr.constant"() <{value = 1 : ui32}> : () -> ui32
    %c255 = "rrexpr.constant"() <{value = 255 : ui32}> : () -> ui32
    %padded = "rrexpr.add"(%size, %c255) : (ui32, ui32) -> ui32
    %groups = "rrexpr.div"(%padded, %c256) : (ui32, ui32) -> ui32
    "rrexpr.workgroups"(%groups, %c1, %c1) : (ui32, ui32, ui32) -> ()
  }) : () -> ()
}) : () -> ()

