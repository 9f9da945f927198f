// RUN: rr-opt %s --split-input-file -p rrgpu-legalize | filecheck %s --check-prefix LEGAL
// RUN: rr-opt %s --split-input-file -p rrgpu-legalize,rrgpu-schedule | rr-opt --split-input-file \
// RUN:   | filecheck %s --check-prefix ORDERED
// RUN: rr-opt %s --split-input-file -p rrgpu-legalize,rrgpu-schedule,rrgpu-allocate-registers,rrgpu-insert-waits \
// RUN:   | rr-opt --split-input-file -p rrgpu-pad-hazards | filecheck %s --check-prefix FINISHED

// The constant's move leaves the loop.
// LEGAL-LABEL:    @counted
// LEGAL:          rrgpu.s_mov_b32 0x12345
// LEGAL-NEXT:     rrgpu.loop (0, %{{.*}}, 0)

// The counter is stepped after its last reader, so that it stays in its register.
// ORDERED-LABEL:  @counted
// ORDERED:        %[[I:[0-9]+]], %{{.*}} = rrgpu.loop
// ORDERED:        rrgpu.v_add_u32 %[[I]],
// ORDERED:        %[[NEXT:.*]] = rrgpu.s_add_u32 %[[I]], 4
// ORDERED:        rrgpu.repeat (%[[NEXT]], %{{.*}}, %{{.*}}) scc

// The load crosses the back edge in flight, with no move, and the next trip waits for it.
// FINISHED-LABEL: @counted
// FINISHED:       rrgpu.label id(0)
// FINISHED-NOT:   _mov_
// FINISHED:       rrgpu.s_waitcnt vmcnt(0)
// FINISHED-NEXT:  rrgpu.v_mul_lo_u32
// FINISHED-NOT:   _mov_
// FINISHED:       rrgpu.global_load_dword
// FINISHED-NOT:   {{_mov_|s_waitcnt}}
// FINISHED:       rrgpu.s_cbranch_scc1 to(0)
rrexpr.kernel @counted workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %item = rrgpu.live_in : !rrgpu.reg<v0>
  %p = rrgpu.live_in : !rrgpu.reg<s[4:5]>
  %first = rrgpu.global_load_dword %item, %p : !rrgpu.reg<v>
  %i, %x, %sum = rrgpu.loop (0, %first, 0) : !rrgpu.reg<s>, !rrgpu.reg<v>, !rrgpu.reg<v>
  %next = rrgpu.s_add_u32 %i, 4 : !rrgpu.reg<s>
  %scaled = rrgpu.v_mul_lo_u32 %x, 0x12345 : !rrgpu.reg<v>
  %more = rrgpu.v_add_u32 %sum, %scaled : !rrgpu.reg<v>
  %offset = rrgpu.v_add_u32 %i, %item : !rrgpu.reg<v>
  %y = rrgpu.global_load_dword %offset, %p : !rrgpu.reg<v>
  rrgpu.s_cmp_lt_u32 %next, 64
  %last, %unused, %total = rrgpu.repeat (%next, %y, %more) scc : !rrgpu.reg<s>, !rrgpu.reg<v>, !rrgpu.reg<v>
  rrgpu.global_store_dword %item, %total, %p
}

// -----

// ORDERED-LABEL:  @divergent
// ORDERED:        rrgpu.if %
// ORDERED:        rrgpu.repeat (%{{.*}}) if %
// ORDERED-NEXT:   rrgpu.else (%
// ORDERED-NEXT:   rrgpu.end_if (7)

// The loop drops lanes until none is left. Each construct then restores exec, and the barrier awaits the write.
// FINISHED-LABEL: @divergent
// FINISHED:       %[[OUTER:.*]] = rrgpu.s_and_saveexec_b64
// FINISHED-NEXT:  rrgpu.s_cbranch_execz to(0)
// FINISHED:       %[[INNER:.*]] = rrgpu.s_mov_b64
// FINISHED-NEXT:  rrgpu.label id(1)
// FINISHED:       rrgpu.s_and_b64 {{.*}} : !rrgpu.reg<exec>
// FINISHED-NEXT:  rrgpu.s_cbranch_execnz to(1)
// FINISHED-NEXT:  rrgpu.s_mov_b64 %[[INNER]] : !rrgpu.reg<exec>
// FINISHED:       rrgpu.label id(0)
// FINISHED-NEXT:  rrgpu.s_andn2_b64 %[[OUTER]], {{.*}} : !rrgpu.reg<exec>
// FINISHED-NEXT:  rrgpu.v_mov_b32 7
// FINISHED:       rrgpu.s_mov_b64 %[[OUTER]] : !rrgpu.reg<exec>
// FINISHED:       rrgpu.ds_write_b32
// FINISHED-NEXT:  rrgpu.s_waitcnt lgkmcnt(0)
// FINISHED-NEXT:  rrgpu.s_barrier
rrexpr.kernel @divergent workgroup_size [128, 1, 1] attributes {rrgpu.target = "gfx942", rrgpu.lds_size = 512} {
  %item = rrgpu.live_in : !rrgpu.reg<v0>
  %p = rrgpu.live_in : !rrgpu.reg<s[4:5]>
  %low = rrgpu.v_cmp_gt_u32 40, %item : !rrgpu.reg<sx2>
  rrgpu.if %low
  %x = rrgpu.loop (%item) : !rrgpu.reg<v>
  %half = rrgpu.v_lshrrev_b32 1, %x : !rrgpu.reg<v>
  %large = rrgpu.v_cmp_lt_u32 3, %half : !rrgpu.reg<sx2>
  %small = rrgpu.repeat (%half) if %large : !rrgpu.reg<v>
  rrgpu.else (%small)
  %y = rrgpu.end_if (7) : !rrgpu.reg<v>
  rrgpu.ds_write_b32 %item, %y
  rrgpu.barrier lds
  %z = rrgpu.ds_read_b32 %item offset(4) : !rrgpu.reg<v>
  rrgpu.global_store_dword %item, %z, %p
}
