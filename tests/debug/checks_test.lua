-- The checks on short programs. Each expectation is worked out from the manuals' rules.
local kernels = require "kernels"
local test = require "test"
local wavesh = require "wavesh"

local function assembly(lines) return (lines:gsub("%s*|%s*", "\n")) end

-- s[0:1] and v[20:21] point at a buffer, v0 is 4 * lane, and v[30:31] is a flat address in LDS.
local function checked_wave(target)
  local wave = wavesh.target(target):wave()
  local monitor = wave:monitor { checks = true }
  local address = wave:buffer(4096).address
  for lane = 0, wave.lanes - 1 do wave:set("v0", 4 * lane, lane) end
  wave:set("s[0:1]", address)
  wave:set("v[20:21]", address)
  wave:set("v[30:31]", 1 << 48)
  wave:set("m0", target:find "^gfx[678]" and -1 or 0)
  return wave, monitor
end

local function findings_of(target, lines)
  local wave, monitor = checked_wave(target)
  wave:run(wave.target:assemble(assembly(lines)))
  return monitor:findings()
end

-- `want` is a part of "MESSAGE: FIX" of the only finding, or nothing where there must be none.
local function case(name, target, lines, want)
  test(name, function()
    local texts = {}
    for index, finding in ipairs(findings_of(target, lines)) do
      texts[index] = finding.message .. ": " .. finding.fix
    end
    test.equal(#texts, want and 1 or 0, table.concat(texts, "; "))
    if want then test.contains(texts[1], want) end
  end)
end

-- Waits.

local LOAD1, LOAD2 = "global_load_dword v1, v0, s[0:1] |", "global_load_dword v2, v0, s[0:1] |"
local STORE, USE1 = "global_store_dword v0, v0, s[0:1] |", "v_mov_b32 v9, v1 |"
local READ1, READ2 = "ds_write_b32 v0, v0 | ds_read_b32 v1, v0 |", "ds_read_b32 v2, v0 |"
local SCALAR = "s_load_dword s4, s[0:1], 0 | s_load_dword s5, s[0:1], 4 |"

case("a load is read too soon", "gfx900", LOAD1 .. USE1, "v1 is read before its load has been waited for")
case("a load is overwritten", "gfx900", LOAD1 .. "v_mov_b32 v1, 0", "v1 is overwritten")
case("a wait covers a load", "gfx900", LOAD1 .. "s_waitcnt vmcnt(0) |" .. USE1)
case("the other counter does not", "gfx900", LOAD1 .. "s_waitcnt lgkmcnt(0) |" .. USE1, "`s_waitcnt vmcnt(0)`")
case("loads return in order", "gfx1100", LOAD1 .. LOAD2 .. "s_waitcnt vmcnt(1) |" .. USE1)
case("the fix is the loosest wait", "gfx1100", LOAD1 .. LOAD2 .. "s_waitcnt vmcnt(2) |" .. USE1, "vmcnt(1)")
case("a store counts on gfx9", "gfx942", LOAD1 .. STORE .. "s_waitcnt vmcnt(1) |" .. USE1)
case("a store does not from gfx10", "gfx1030", LOAD1 .. STORE .. "s_waitcnt vmcnt(1) |" .. USE1, "vmcnt(0)")
case("vscnt is no wait for a load", "gfx1030", LOAD1 .. "s_waitcnt_vscnt null, 0 |" .. USE1, "vmcnt(0)")
case("s_waitcnt_vmcnt is", "gfx1030", LOAD1 .. "s_waitcnt_vmcnt null, 0 |" .. USE1)
case("and adds its register", "gfx1030", LOAD1 .. "s_mov_b32 s4, 1 | s_waitcnt_vmcnt s4, 0 |" .. USE1, "vmcnt(0)")
case("a load may follow a load", "gfx900", LOAD1 .. LOAD1)
case("but not on gfx12", "gfx1200", ("global_load_b32 v1, v0, s[0:1] |"):rep(2), "v1 is overwritten")
case("nor one from LDS", "gfx900", READ1 .. LOAD1, "lgkmcnt(0)")
case("LDS returns in order", "gfx900", READ1 .. READ2 .. "s_waitcnt lgkmcnt(1) |" .. USE1)
case("scalar loads do not", "gfx900", SCALAR .. "s_waitcnt lgkmcnt(1) | s_mov_b32 s6, s4", "in any order")
case("nor do they count for LDS", "gfx900", READ1 .. SCALAR .. "s_waitcnt lgkmcnt(2) |" .. USE1, "lgkmcnt(0)")
case("a full counter waits", "gfx803", "flat_load_dword v1, v[20:21] |" .. ("flat_load_dword v2, v[20:21] |"):rep(15)
  .. USE1)
case("flat to memory needs vmcnt", "gfx803", "flat_load_dword v1, v[20:21] | s_waitcnt vmcnt(0) |" .. USE1)
case("flat to LDS needs lgkmcnt", "gfx900", "flat_load_dword v1, v[30:31] | s_waitcnt vmcnt(0) |" .. USE1, "lgkmcnt(0)")
case("flat to LDS leaves vmcnt out of turn", "gfx900",
  LOAD1 .. "flat_load_dword v2, v[30:31] | s_waitcnt vmcnt(1) |" .. USE1, "vmcnt(0)")
case("other lanes are free", "gfx1100", "s_mov_b32 exec_lo, 1 |" .. LOAD1 .. "s_mov_b32 exec_lo, 2 | v_mov_b32 v1, 0")
case("gfx12 names loadcnt", "gfx1200", "global_load_b32 v1, v0, s[0:1] |" .. USE1, "`s_wait_loadcnt 0`")
case("gfx12 parts LDS from scalars", "gfx1200", "ds_load_b32 v1, v0 | s_wait_kmcnt 0 |" .. USE1, "`s_wait_dscnt 0`")
case("gfx12 names kmcnt", "gfx1200", "s_load_b32 s4, s[0:1], 0 | s_wait_dscnt 0 | v_mov_b32 v1, s4", "`s_wait_kmcnt 0`")
local BOTH = "global_load_b32 v1, v0, s[0:1] | ds_load_b32 v2, v0 | ds_load_b32 v3, v0 |"
case("one wait for two counters", "gfx1200", BOTH .. "s_wait_loadcnt_dscnt 0x001 | v_add_f32 v9, v1, v2")
case("with its bytes swapped", "gfx1200", BOTH .. "s_wait_loadcnt_dscnt 0x100 | v_add_f32 v9, v1, v2", "loadcnt 0")
local TO_LDS, ASYNC = "global_load_lds_dword v0, s[0:1] |", "global_load_async_to_lds_b32 v0, v0, s[0:1] |"
case("a load into LDS", "gfx942", TO_LDS .. "ds_read_b32 v1, v0", "LDS 0x0 is read before its load")
case("a load into LDS, waited for", "gfx942", TO_LDS .. "s_waitcnt vmcnt(0) | ds_read_b32 v1, v0")
case("an async load", "gfx1250", ASYNC .. "s_wait_loadcnt 0 | ds_load_b32 v1, v0", "`s_wait_asynccnt 0`")
case("an async load, waited for", "gfx1250", ASYNC .. "s_wait_asynccnt 0 | ds_load_b32 v1, v0")

-- Wait states. wait_states_llvm_test.lua covers the tables.

local DPP = "v_mov_b32_dpp v2, v1 row_shr:1 |"
local MFMA = "v_mfma_f32_32x32x4_2b_f16 v[32:63], v[20:21], v[20:21], 0 |"
case("DPP comes too soon", "gfx900", "v_mov_b32 v1, 1 |" .. DPP, "needs 2 more: `s_nop 1`")
case("any instruction is a wait state", "gfx900", "v_mov_b32 v1, 1 | s_mov_b32 s4, 0 |" .. DPP,
  "needs 1 more: `s_nop 0`")
case("s_nop 1 is two", "gfx900", "v_mov_b32 v1, 1 | s_nop 1 |" .. DPP)
case("RDNA stalls by itself", "gfx1030", "v_mov_b32 v1, 1 |" .. DPP)
local SET_MODE = "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1 |"
case("a hardware register is set twice", "gfx900", SET_MODE .. SET_MODE .. "s_nop 0", "set again after 0 of 2")
case("or set and read", "gfx900", SET_MODE .. "s_nop 0 | s_getreg_b32 s4, hwreg(HW_REG_MODE)", "read after 1 of 2")
case("another one may be", "gfx900", SET_MODE .. "s_getreg_b32 s4, hwreg(HW_REG_TRAPSTS)")
case("a hazard crosses a branch", "gfx900", "v_mov_b32 v1, 1 | s_branch on | s_nop 7 | on: |" .. DPP, "needs 1 more")
case("an MFMA's result", "gfx942", MFMA .. "s_nop 15 | v_mov_b32 v1, v40", "needs 3 more: `s_nop 2`")
case("more than one s_nop holds", "gfx950", MFMA .. "v_mov_b32 v1, v40", "needs 20 more: `s_nop 15` and `s_nop 3`")
local WMMA = "v_wmma_f32_16x16x16_f16 v[40:47], v[0:7], v[0:7], 0 | %s |"
  .. "v_wmma_f32_16x16x16_f16 v[48:55], v[40:47], v[0:7], 0"
case("s_nop does not part two WMMAs", "gfx1100", WMMA:format "s_nop 3", "needs 1 more: `v_nop`")
case("v_nop does", "gfx1100", WMMA:format "v_nop")

-- Unwritten values. v5, v6, s8 and s9 hold them.

local function stored(register) return ("| global_store_b32 v0, %s, s[0:1]"):format(register) end
local function unwritten(name, lines, want) case(name, "gfx1100", lines, want) end
local TO_MEMORY = "that nothing wrote reaches global memory"
local LANE_0 = "s_mov_b32 exec_lo, 1 | v_mov_b32 v5, 0 | s_mov_b32 exec_lo, -1 |"

unwritten("arithmetic on it is harmless", "v_add_f32 v1, v5, v6 | s_add_u32 s4, s8, 1")
unwritten("a store is not", "v_mov_b32 v1, v5 | v_add_f32 v2, v1, v0" .. stored "v2", "in v5 " .. TO_MEMORY)
unwritten("an address is not", "v_add_nc_u32 v1, s8, v0 | ds_load_b32 v2, v1",
  "in s8 that nothing wrote reaches an address")
unwritten("a branch is not", "s_cmp_eq_u32 s8, 1 | s_cbranch_scc1 on | on:", "reaches a branch")
unwritten("nor a divergent one", "v_cmp_eq_u32 vcc_lo, 0, v5 | s_and_saveexec_b32 s4, vcc_lo", "reaches EXEC")
unwritten("overwriting ends it", "v_mov_b32 v1, v5 | v_mov_b32 v1, 0" .. stored "v1")
unwritten("lanes count apart", LANE_0 .. "s_nop 0" .. stored "v5", "in lane 1")
unwritten("a select leaves it out", LANE_0 .. "s_mov_b32 s4, 1 | v_cndmask_b32 v1, v0, v5, s4" .. stored "v1")
unwritten("or takes it", LANE_0 .. "s_mov_b32 s4, 5 | v_cndmask_b32 v1, v0, v5, s4" .. stored "v1", "in lane 2")
unwritten("x ^ x is zero", "v_xor_b32 v5, v5, v5" .. stored "v5")
unwritten("masking all of it ends it", "s_and_not1_b32 s4, s8, exec_lo | s_cbranch_scc1 on | on:")
unwritten("masking some does not", "s_and_b32 s4, s8, 1 | s_cbranch_scc1 on | on:", "reaches a branch")
unwritten("half a wide source may be", "v_mov_b32 v4, 1 | v_mad_u64_u32 v[2:3], null, v0, v0, v[4:5]" .. stored "v2")
unwritten("half a double may not", "v_mov_b32 v4, 1 | v_add_f64 v[2:3], v[4:5], 1.0" .. stored "v2", TO_MEMORY)
unwritten("a dual pair keeps apart", "v_dual_mov_b32 v1, v5 :: v_dual_mov_b32 v2, v0" .. stored "v2")
unwritten("and passes it on", "v_dual_mov_b32 v1, v5 :: v_dual_mov_b32 v2, v0" .. stored "v1", TO_MEMORY)
local LANE_SPILL = "v_writelane_b32 v6, s0, 0 | v_writelane_b32 v6, s8, 1 |"
  .. "v_readlane_b32 s4, v6, %d | v_mov_b32 v1, s4"
unwritten("a spill to a lane is harmless", LANE_SPILL:format(0) .. stored "v1")
unwritten("and keeps it", LANE_SPILL:format(1) .. stored "v1", "in s8 " .. TO_MEMORY)
local SPILL = "scratch_store_b32 off, v0, off | scratch_store_b32 off, v5, off offset:4 |"
  .. "scratch_load_b32 v1, off, off offset:%d | s_waitcnt vmcnt(0)"
unwritten("a spill to scratch is harmless", SPILL:format(0) .. stored "v1")
unwritten("and keeps it too", SPILL:format(4) .. stored "v1", "in v5 " .. TO_MEMORY)
unwritten("scratch starts unwritten", SPILL:format(8) .. stored "v1", "in scratch " .. TO_MEMORY)
unwritten("so does LDS", "ds_load_b32 v1, v0 | s_waitcnt lgkmcnt(0)" .. stored "v1", "in LDS " .. TO_MEMORY)
unwritten("an atomic does not clear it", "ds_add_u32 v0, v0 | ds_load_b32 v1, v0 | s_waitcnt lgkmcnt(0)"
  .. stored "v1", "in LDS")
local BLOCK = "s_mov_b32 m0, 0x80000001 | v_mov_b32 v40, 0 | scratch_store_block off, v[40:71], off |"
  .. "scratch_load_block v[72:103], off, off | s_wait_loadcnt 0"
case("a block keeps what is written", "gfx1200", BLOCK .. stored "v72")
case("and what is not, to its last register", "gfx1200", BLOCK .. stored "v103", "in v71 " .. TO_MEMORY)
case("and leaves the others alone", "gfx1200", BLOCK .. stored "v73", "in v73 " .. TO_MEMORY)
case("an accumulator that was not zeroed", "gfx942",
  "v_mfma_f32_4x4x1_16b_f32 v[4:7], v0, v0, v[4:7] | s_nop 7 | global_store_dword v0, v4, s[0:1]", "in v4 "
    .. TO_MEMORY)

test("a finding names both instructions", function()
  local finding = findings_of("gfx900", LOAD1 .. "s_nop 0 |" .. USE1)[1]
  test.equal(finding.kind, "wait")
  test.equal(finding.first, { text = "global_load_dword v1, v0, s[0:1]", address = 0, wave = 0 })
  test.equal(finding.second, { text = "v_mov_b32_e32 v9, v1", address = 12, wave = 0 })
end)

case("a pair in a loop is reported once", "gfx900",
  "s_mov_b32 s4, 9 | again: |" .. LOAD1 .. USE1 .. "s_sub_u32 s4, s4, 1 | s_cbranch_scc0 again", "v1 is read")

test("an assigned zero is a written one, until the monitor is rewound", function()
  local wave, monitor = checked_wave "gfx1100"
  local saved = monitor:save()
  wave:set("v5", 0)
  wave:exec "global_store_b32 v0, v5, s[0:1]"
  test.equal(monitor:findings(), {})
  monitor:restore(saved)
  wave:exec "global_store_b32 v0, v5, s[0:1]"
  test.equal(#monitor:findings(), 1)
  test.fails("another monitor", monitor.restore, wave:monitor {}, saved)
end)

test("an unwritten address is reported before it faults", function()
  local wave, monitor = checked_wave "gfx1100"
  assert(not pcall(wave.exec, wave, "global_load_b32 v1, v[6:7], off"))
  test.contains(monitor:findings()[1].message, "in v6 that nothing wrote reaches an address")
end)

test("a register that the descriptor does not allocate is reported, once", function()
  local function messages(target, code, directives)
    local findings = kernels.assemble(target, code, directives):launch("k", { checks = true }).findings
    return wavesh.list.pluck(findings, "message")
  end
  local SPLIT = ".amdhsa_accum_offset 12"
  test.equal(messages("gfx1100", "v_mov_b32 v15, 0"), {})
  test.equal(messages("gfx900", "v_lshlrev_b64 v[15:16], 1, 0|v_mov_b32 v17, 0"),
    { "v[15:16] is used, but the kernel's descriptor allocates only 16 VGPRs" })
  test.equal(messages("gfx90a", "v_mov_b32 v11, 0|v_accvgpr_write_b32 a3, 0", SPLIT), {})
  test.equal(messages("gfx90a", "v_mov_b32 v12, 0", SPLIT), {})
  test.contains(messages("gfx90a", "v_mov_b32 v12, 0|v_accvgpr_write_b32 a3, 0", SPLIT)[1], "from v12 on to the AGPRs")
  test.contains(messages("gfx90a", "v_accvgpr_write_b32 a3, 0|v_mov_b32 v12, 0", SPLIT)[1], "from v12 on to the AGPRs")
  test.contains(messages("gfx90a", "v_mov_b32 v16, 0", SPLIT)[1], "only 16 VGPRs")
  test.contains(messages("gfx90a", "v_accvgpr_write_b32 a4, 0", SPLIT)[1], "only 4 AGPRs")
  test.contains(messages("gfx90a", "s_mov_b32 s70, 0", SPLIT)[1], "SGPRs")
  test.equal(messages("gfx1100", "s_mov_b32 s70, 0"), {})
end)

-- Races, between the two waves of a work-group. v0 is the work-item's number, v1 its own dword of LDS, and v2 a
-- dword of the other wave's.

local function race(name, target, lines, want)
  test(name, function()
    local module = wavesh.load_string(assembly([[
      k: | v_lshlrev_b32 v1, 2, v0 | v_xor_b32 v2, 128, v1 | ]] .. lines .. [[ | s_endpgm
      .rodata | .p2align 6 | .amdhsa_kernel k | .amdhsa_next_free_vgpr 8 | .amdhsa_next_free_sgpr 8
      .amdhsa_wavefront_size32 1 | .amdhsa_group_segment_fixed_size 256 | .end_amdhsa_kernel
    ]]), { target = target })
    local findings = module:launch("k", { groups = 2, group_size = 64, checks = true }).findings
    test.equal(#findings, want and 1 or 0, findings[1] and findings[1].message)
    if want then test.contains(findings[1].message .. ": " .. findings[1].fix, want) end
  end)
end

local PUT, GET, WAIT = "ds_store_b32 v1, v0 |", "ds_load_b32 v3, v2 |", "s_waitcnt lgkmcnt(0) |"
race("a wave may read its own", "gfx1100", PUT .. "ds_load_b32 v3, v1")
race("but not another's", "gfx1100", PUT .. GET,
  "with no barrier between: needs `s_waitcnt lgkmcnt(0)` and `s_barrier`")
race("a barrier orders them", "gfx1100", PUT .. WAIT .. "s_barrier |" .. GET)
race("but not a store in flight", "gfx1100", PUT .. "s_barrier |" .. GET, "`s_waitcnt lgkmcnt(0)` before the barrier")
race("a second barrier is missing", "gfx1100", PUT .. WAIT .. "s_barrier |" .. GET .. WAIT .. PUT, "no barrier")
race("two waves write one dword", "gfx1100", PUT .. "ds_store_b32 v2, v0", "wave 0 writes LDS 0x80, which wave 1 wrote")
race("reads do not race", "gfx1100", GET .. "ds_load_b32 v4, v1")
race("nor do atomics", "gfx1100", "ds_add_u32 v1, v0 | ds_add_u32 v2, v0")
race("nor an atomic and a load", "gfx1100", GET .. "ds_add_u32 v1, v0")
race("but an atomic and a store do", "gfx1100", PUT .. "ds_add_u32 v2, v0", "no barrier")
race("bytes of one dword do not", "gfx1100", "v_lshrrev_b32 v1, 5, v0 | ds_store_b8 v1, v0")
local SIGNAL, MEET = "s_wait_dscnt 0 | s_barrier_signal -1 |", "s_barrier_wait -1 |"
race("a split barrier orders them", "gfx1200", PUT .. SIGNAL .. MEET .. GET)
race("its signal alone does not", "gfx1200", PUT .. SIGNAL .. GET .. MEET, "no barrier")
race("nor its wait alone", "gfx1250", SIGNAL .. PUT .. "s_wait_dscnt 0 |" .. MEET .. GET, "s_barrier_signal -1")

test("a copy overwrites what another wave is still loading", function()
  local function rules(target, lines)
    local module = kernels.assemble(target, "v_lshlrev_b32 v1, 2, v0|v_xor_b32 v2, 256, v1|" .. lines,
      ".amdhsa_group_segment_fixed_size 512" .. (target == "gfx950" and "\n.amdhsa_accum_offset 16" or ""))
    local findings = module:launch("k", { group_size = 128, checks = true }).findings
    return wavesh.list.pluck(findings, "rule")
  end
  local OWN_CODE = "s_getpc_b64 s[4:5]|v_mov_b32 v4, 0|"
  local ASYNC_COPY = "s_barrier_signal -1|s_barrier_wait -1|global_load_async_to_lds_b32 v1, v4, s[4:5]"
  test.equal(rules("gfx1250", OWN_CODE .. GET .. ASYNC_COPY), { "barrier-wait" })
  test.equal(rules("gfx1250", OWN_CODE .. GET .. "s_wait_dscnt 0|" .. ASYNC_COPY), {})
  local COPY = "v_readfirstlane_b32 s6, v1|s_mov_b32 m0, s6|s_barrier|global_load_lds_dword v4, s[4:5]"
  test.equal(rules("gfx950", OWN_CODE .. "ds_read_b32 v3, v2|" .. COPY), { "lds-order" })
  test.equal(rules("gfx950", OWN_CODE .. "ds_read_b32 v3, v2|" .. WAIT .. COPY), {})
end)
