// A sum under a guard has the terms of one outside it, but a range that only the guard gives.
// launch: workgroups=1 n=50 m=200 k=207 src=random:64 c=zeros:512 b=zeros:64
rrexpr.kernel @guard_leak_loan workgroup_size [64, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %c = rrexpr.command_arg "c" : !rrexpr.ptr<ui32>
  %b = rrexpr.command_arg "b" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" in [0, 100] : ui32
  %m = rrexpr.command_arg "m" in [64, 200] : ui32
  %k = rrexpr.command_arg "k" in [200, 209] : ui32
  %t = rrexpr.workitem_id x : ui32
  %z = rrexpr.load %src[%t] : !rrexpr.ptr<ui32>, ui32
  %c3 = rrexpr.constant 1000003 : ui32
  %w = rrexpr.xor %z, %t : ui32
  %scaled = rrexpr.mul %w, %c3 : ui32
  %part = rrexpr.add %scaled, %z : ui32
  %i = rrexpr.add %t, %part : ui32
  %in = rrexpr.cmp lt, %i, %n : ui32
  %other = rrexpr.mul %t, %m : ui32
  %guarded = rrexpr.add %i, %other : ui32
  rrexpr.store %guarded, %c[%t] if %in : !rrexpr.ptr<ui32>, ui32
  %moved = rrexpr.add %z, %k : ui32
  %further = rrexpr.add %moved, %t : ui32
  %nearly = rrexpr.add %further, %other : ui32
  %free = rrexpr.add %nearly, %scaled : ui32
  %c16 = rrexpr.constant 16 : ui32
  %top = rrexpr.lshr %free, %c16 : ui32, ui32
  rrexpr.store %top, %b[%t] : !rrexpr.ptr<ui32>, ui32
}
