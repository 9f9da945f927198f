// RUN: rr-opt %s -t dot | filecheck %s

rrexpr.kernel @"a\22 -> b" workgroup_size [64, 1, 1] launch {
  %n = rrexpr.command_arg "n" in [1, 9] : ui32
  rrexpr.define_arg "n" = %n : ui32
} execute {
  %n = rrexpr.kernel_arg "n" : ui32
  %two = rrexpr.constant 2 : ui32
  %group = rrexpr.workgroup_id x : ui32
  %item = rrexpr.workitem_id x : ui32
  %scaled = rrexpr.mul %n, %two : ui32
  %offset = rrexpr.sub %group, %scaled {comment = "\22]; x -> y \\N &lt;\0A"} : ui32
  %i = rrexpr.add %item, %offset : ui32
}
// CHECK:      digraph rrexpr {
// CHECK:      label="translate", fillcolor="[[TRANSLATE:#[0-9a-f]+]]"
// CHECK-NEXT: label="launch", fillcolor="[[LAUNCH:#[0-9a-f]+]]"
// CHECK-NEXT: label="execute, once a wave", fillcolor="[[WAVE:#[0-9a-f]+]]"
// CHECK-NEXT: label="execute, in each lane", fillcolor="[[LANE:#[0-9a-f]+]]"
// CHECK:      label="rrexpr.kernel @a\" -> b";
// CHECK-NEXT: label="command_arg n in [1, 9]\n%n : ui32", fillcolor="[[LAUNCH]]"
// CHECK-NEXT: [[DEFINED:n[0-9]+]] [label="define_arg n"
// CHECK-NEXT: [[USED:n[0-9]+]] [label="kernel_arg n
// CHECK-NEXT: label="2\n%two : ui32", fillcolor="[[TRANSLATE]]"
// CHECK:      label="mul\n%scaled : ui32", fillcolor="[[LAUNCH]]"
// CHECK-NEXT: label="sub\n%offset : ui32\n\"]; x -> y \\N &amp;lt; ", fillcolor="[[WAVE]]"
// CHECK-NEXT: label="add\n%i : ui32", fillcolor="[[LANE]]"
// CHECK:      [[DEFINED]] -> [[USED]] [style=dashed];
