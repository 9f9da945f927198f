// Transposes a row-major matrix, one element for each work-item.
// launch: rows=30 cols=33 src=random:990 dst=zeros:990
rrexpr.kernel @transpose workgroup_size [256, 1, 1] max_workgroups [65536, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<f32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<f32>
  %rows = rrexpr.command_arg "rows" in [1, 4096] : ui32
  %cols = rrexpr.command_arg "cols" in [1, 4096] : ui32
  %c256 = rrexpr.constant 256 : ui32
  %item = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %base = rrexpr.mul %group, %c256 : ui32
  %i = rrexpr.add %base, %item : ui32
  %size = rrexpr.mul %rows, %cols : ui32
  %inside = rrexpr.cmp lt, %i, %size : ui32
  %row = rrexpr.div %i, %cols : ui32
  %col = rrexpr.rem %i, %cols : ui32
  %j = rrexpr.mul_add %col, %rows, %row : ui32
  %v = rrexpr.load %src[%i] if %inside : !rrexpr.ptr<f32>, ui32
  rrexpr.store %v, %dst[%j] if %inside : !rrexpr.ptr<f32>, ui32

  // The grid: enough workgroups to cover every element.
  %c1 = rrexpr.constant 1 : ui32
  %c255 = rrexpr.constant 255 : ui32
  %padded = rrexpr.add %size, %c255 : ui32
  %groups = rrexpr.div %padded, %c256 : ui32
  rrexpr.workgroups %groups, %c1, %c1 : ui32
}
