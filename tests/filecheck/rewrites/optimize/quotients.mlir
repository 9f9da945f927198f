// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942 until=tidy-quotients}' | filecheck %s
// tests/rewrites/optimize/test_steps.py runs these kernels too.

// A quotient by a product starts from the quotient by its factor.
// launch: workgroups=2 src=random:2048 dst=zeros:2048 w=5 h=3
// CHECK-LABEL: rrexpr.kernel @chain 
// CHECK: %plane = rrexpr.div %line, %h
rrexpr.kernel @chain workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c64 = rrexpr.constant 64 : ui32
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %w = rrexpr.command_arg "w" in [1, 1000] : ui32
  %h = rrexpr.command_arg "h" in [1, 1000] : ui32
  %area = rrexpr.mul %w, %h : ui32
  %line = rrexpr.div %item, %w : ui32
  %plane = rrexpr.div %item, %area : ui32
  rrexpr.store %line, %src[%item] : !rrexpr.ptr<ui32>, ui32
  rrexpr.store %plane, %dst[%item] : !rrexpr.ptr<ui32>, ui32
}

// -----

// Not so if the product may wrap.
// launch: workgroups=2 src=random:2048 dst=zeros:2048 w=65537 h=65536
// CHECK-LABEL: rrexpr.kernel @wrapping 
// CHECK: %plane = rrexpr.div %item, %area
rrexpr.kernel @wrapping workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c64 = rrexpr.constant 64 : ui32
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %w = rrexpr.command_arg "w" in [1, 100000] : ui32
  %h = rrexpr.command_arg "h" in [1, 100000] : ui32
  %area = rrexpr.mul %w, %h : ui32
  %line = rrexpr.div %item, %w : ui32
  %plane = rrexpr.div %item, %area : ui32
  rrexpr.store %line, %src[%item] : !rrexpr.ptr<ui32>, ui32
  rrexpr.store %plane, %dst[%item] : !rrexpr.ptr<ui32>, ui32
}
