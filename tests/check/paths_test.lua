-- The check of all paths, on small programs whose answers can be seen by eye.
local test = require "test"
local wavesh = require "wavesh"

-- Bars separate the lines.
local function check(target, code, options)
  return wavesh.load_string((code:gsub("|", "\n")), { target = target }):check(options)
end

-- Each finding as the lines of its path, with a + after a branch that is taken; then each gap.
local function digest(result)
  local parts = {}
  for _, finding in ipairs(result.findings) do
    local lines = { finding.rule, finding.first.line }
    for _, turn in ipairs(finding.path) do lines[#lines + 1] = turn.line .. (turn.taken and "+" or "") end
    parts[#parts + 1] = ("%s %d"):format(table.concat(lines, " "), finding.second.line)
  end
  for _, gap in ipairs(result.gaps) do parts[#parts + 1] = ("%s? %d"):format(gap.kind, gap.line) end
  return table.concat(parts, ", ")
end

local LOAD, USE, WAIT = "global_load_dword v1, v0, s[0:1]", "v_mov_b32 v2, v1", "s_waitcnt vmcnt(0)"
local WORDS = {
  LOAD = LOAD, USE = USE, WAIT = WAIT, END = "s_endpgm", OTHER = "global_load_dword v3, v0, s[0:1]",
  WRITE = "v_mov_b32 v5, 1", DPP = "v_mov_b32 v6, v5 row_shr:1", RETURN = "s_setpc_b64 s[30:31]",
  FAR = "s_getpc_b64 s[4:5] | here: s_add_u32 s4, s4, far - here | s_addc_u32 s5, s5, 0",
}

local function spelled_out(code) return (code:gsub("%f[%w_]%u+%f[^%w_]", WORDS)) end

for _, case in ipairs {
  { "a wait that one side skips", "LOAD | s_cbranch_scc1 on | WAIT | on: USE | END", "wait 1 2+ 4" },
  { "a wait on both sides", "LOAD | s_cbranch_scc1 b | WAIT | s_branch c | b: WAIT | c: USE | END", "" },
  { "a wait that s_cbranch_execz skips", "LOAD | s_cbranch_execz on | WAIT | on: USE | END", "wait 1 2+ 4" },
  { "the longer path, as the shorter has the wait",
    "LOAD | s_cbranch_scc1 b | WAIT | c: USE | END | b: s_cbranch_vccz d | END | d: s_branch c", "wait 1 2+ 6+ 8+ 4" },
  { "a count that is right on one side only",
    "LOAD | s_cbranch_scc1 on | OTHER | on: s_waitcnt vmcnt(1) | USE | END", "wait 1 2+ 5" },
  { "a count that is right on both sides",
    "LOAD | OTHER | s_cbranch_scc1 on | OTHER | on: s_waitcnt vmcnt(1) | USE", "" },
  { "a load of the last round", "top: USE | LOAD | s_cbranch_scc1 top | WAIT | END", "wait 2 3+ 1" },
  { "each of two flat loads", "flat_load_dword v3, v[8:9] | flat_load_dword v1, v[8:9] | v_mov_b32 v4, v3 | USE",
    "wait 1 3, wait 2 4" },
  { "a flat load after another load", "OTHER | flat_load_dword v1, v[8:9] | v_mov_b32 v4, v3 | USE",
    "wait 1 3, wait 2 4" },
  { "LDS after a return, which LLVM leaves alone",
    "s_call_b64 s[30:31], f | ds_read_b32 v4, v0 | END | f: LOAD | s_cbranch_scc1 b | b: RETURN", "", "gfx1010" },
  { "a pipelined loop", "LOAD | top: OTHER | s_waitcnt vmcnt(1) | USE | LOAD | s_cbranch_scc1 top | END", "" },
  { "wait states around a loop", "top: DPP | s_nop 1 | WRITE | s_cbranch_scc1 top | END", "wait-states 3 4+ 1" },
  { "a loop with two entries",
    "s_cbranch_scc0 b | a: USE | b: s_nop 0 | s_cbranch_vccz out | LOAD | s_branch a | out: END", "wait 5 6+ 2" },
  { "an endless loop", "top: LOAD | s_branch top", "" },
  { "a long branch", "LOAD | FAR | s_setpc_b64 s[4:5] | WAIT | far: USE | END", "wait 1 5+ 7" },
  { "a long branch back into a block",
    "s_nop 0 | far: USE | LOAD | s_getpc_b64 s[4:5] | here: s_mov_b32 s6, here - far | s_sub_u32 s4, s4, s6 "
      .. "| s_subb_u32 s5, s5, 0 | s_setpc_b64 s[4:5]", "wait 3 8+ 2" },
  { "into a callee", "LOAD | s_call_b64 s[30:31], f | END | f: USE | RETURN", "wait 1 2+ 4" },
  { "out of a callee", "s_call_b64 s[8:9], f | USE | END | f: LOAD | s_setpc_b64 s[8:9]", "wait 4 5+ 2" },
  { "each call returns to its own place",
    "s_call_b64 s[30:31], f | USE | LOAD | s_call_b64 s[30:31], f | WAIT | END | f: s_nop 0 | RETURN", "" },
  { "a callee whose address waits in a VGPR",
    "FAR | v_writelane_b32 v9, s4, 0 | v_writelane_b32 v9, s5, 1 | LOAD | v_readlane_b32 s6, v9, 0 "
      .. "| v_readlane_b32 s7, v9, 1 | s_swappc_b64 s[30:31], s[6:7] | END | far: USE | RETURN", "wait 6 9+ 11" },
  { "recursion",
    "s_call_b64 s[30:31], f | WAIT | END | f: s_cbranch_scc1 b | s_call_b64 s[30:31], f | USE | b: LOAD | RETURN",
    "wait 7 8+ 6" },
  { "a tail call", ".type f, @function | f: LOAD | s_branch g | .type g, @function | g: USE | RETURN", "wait 2 3+ 5" },
  { "a callee that never returns", "LOAD | s_call_b64 s[30:31], f | USE | END | f: END", "" },
  { "an abort", "LOAD | s_cbranch_scc1 on | s_trap 2 | USE | on: END", "" },
  { "from one side of a fork to the other",
    "s_cbranch_i_fork s[8:9], b | LOAD | s_branch c | b: USE | c: s_cbranch_join s10 | END", "wait 2 3+ 5+ 4" },
  { "an unknown jump, and the code that it may reach", "s_setpc_b64 s[4:5] | LOAD | USE | END", "wait 2 3, jump? 1" },
  { "an unknown call", "LOAD | s_swappc_b64 s[30:31], s[4:5] | USE | LOAD | USE | END", "wait 4 5, call? 2" },
  { "a branch out of the code", "s_branch 100", "outside? 1" },
  { "a label that nothing reaches", "END | second: LOAD | USE | END", "wait 2 3" },
  { "a known index", "LOAD | s_set_gpr_idx_on 1, gpr_idx(SRC0) | v_mov_b32 v2, v0 | s_set_gpr_idx_off", "wait 1 3" },
  { "an unknown index", "s_set_gpr_idx_on s0, gpr_idx(SRC0) | v_mov_b32 v2, v0 | s_set_gpr_idx_off", "index? 2" },
  { "an unknown skip", "s_setvskip s0, 0 | s_nop 1 | WRITE | s_setvskip 0, 0", "vskip? 3" },
  { "a known M0", "s_mov_b32 m0, 1 | LOAD | v_movrels_b32 v2, v0", "wait 2 3", "gfx1030" },
  { "VGPRs of another bank",
    "ds_load_b32 v1, v0 | s_set_vgpr_msb 1 | s_cbranch_scc1 b | USE | b: s_set_vgpr_msb 0 | USE",
    "wait 1 3+ 6", "gfx1250" },
  { "a bank that differs by path", "s_cbranch_scc1 b | s_set_vgpr_msb 1 | b: USE", "mode? 3", "gfx1250" },
  { "a bank that it does not use", "s_cbranch_scc1 b | s_set_vgpr_msb 4 | b: USE", "", "gfx1250" },
  { "a texture sample", "image_sample v[0:3], v[4:5], s[0:7], s[8:11] dmask:0xf | USE", "wait 1 2" },
  { "an export", "exp mrt0 v0, v1, v2, v3 done | s_cbranch_scc1 b | s_waitcnt expcnt(0) | b: v_mov_b32 v3, 0",
    "expcnt 1 2+ 4" },
} do
  local name, code, want, target = table.unpack(case)
  test(name, function() test.equal(digest(check(target or "gfx900", spelled_out(code))), want) end)
end

test("a word that is no instruction", function()
  test.equal(check("gfx900", "s_nop 0 | .long 0xffffffff | s_endpgm").gaps[1].kind, "undecoded")
end)

test("calls that nest deeply and branch widely take little time", function()
  local lines = { LOAD, "s_call_b64 s[30:31], f1", "s_endpgm" }
  for depth = 1, 100 do
    local calls = ("s_call_b64 s[30:31], f%d |"):format(depth + 1):rep(2)
    lines[#lines + 1] = ("f%d: %s s_setpc_b64 s[30:31]"):format(depth, calls)
  end
  local result = check("gfx900", table.concat(lines, "|") .. "| f101:" .. USE .. "| s_setpc_b64 s[30:31]")
  test.equal({ result.faults, #result.gaps }, { 1, 0 })
end)

test("a load is carried back through a ladder of loops", function()
  local lines = { "l0: " .. USE }
  for rung = 1, 50 do lines[#lines + 1] = ("l%d: s_cbranch_scc1 l%d"):format(rung, rung - 1) end
  local result = check("gfx900", table.concat(lines, "|") .. spelled_out "| LOAD | s_cbranch_vccz l50 | END")
  test.equal({ result.faults, #result.findings[1].path }, { 1, 51 })
end)

test("padding after a label is no function", function()
  local code = ".type f, @function | f: END | after: .p2align 8 | .type g, @function | g: END | h: s_nop 0 | END"
  test.equal(wavesh.list.pluck(check("gfx900", spelled_out(code)).functions, "name"), { "f", "g", "h" })
end)

test("a rule is turned off by name", function()
  test.equal(check("gfx900", spelled_out "LOAD | USE | WRITE | DPP", { disable = { "wait" } }).faults, 1)
end)

test("the graph", function()
  local code = "s_cbranch_scc1 b | a: s_call_b64 s[30:31], f | s_cbranch_vccz a | b: END | f: RETURN"
  local functions, blocks = check("gfx900", spelled_out(code), { blocks = true }).functions, {}
  for index, block in ipairs(functions[1].blocks) do
    blocks[index] = { block.line, block.successors, block.callee or block.exit }
  end
  test.equal(blocks, { { 1, { 4, 2 } }, { 2, { 3 }, "f" }, { 3, { 2, 4 } }, { 4, {}, "end" } })
  test.equal(functions[2].blocks[1].exit, "return")
end)

local STORE, BARRIER = "global_store_dword v0, v4, s[0:1]", "s_barrier"
for _, case in ipairs {
  { "the second of two", "LOAD | WAIT | WAIT | USE | END", { 3 } },
  { "one for more than is under way", "LOAD | s_waitcnt vmcnt(1) | s_sleep 1 | WAIT | USE | END", { 2 } },
  { "one that the next makes up for", "LOAD | OTHER | s_waitcnt vmcnt(1) | s_mov_b32 s9, 0 | WAIT | USE | END", { 3 } },
  { "not one that some path needs", "s_cbranch_scc1 b | LOAD | b: WAIT | USE | END", {} },
  { "not one that the next round needs", "top: WAIT | USE | LOAD | s_cbranch_scc1 top | END", {} },
  { "not one before a barrier", ("%s | WAIT | %s | WAIT | END"):format(STORE, BARRIER), { 4 } },
  { "not one for LDS before a barrier", "ds_write_b32 v0, v1 | s_waitcnt lgkmcnt(0) | s_barrier | END", {} },
  { "not one between two stores", ("%s | WAIT | %s | WAIT | END"):format(STORE, STORE), {} },
  { "not one for a cache's invalidation", "buffer_wbinvl1_vol | WAIT | OTHER | END", {} },
  { "not one for a scalar write-back", "s_dcache_wb | s_waitcnt lgkmcnt(0) | s_barrier | END", {} },
  { "not one for a store's own counter", STORE .. "| s_waitcnt_vscnt null, 0 | s_barrier | END", {}, "gfx1030" },
  { "not one for a write-back", "global_wb scope:SCOPE_SYS | s_wait_storecnt 0 | s_barrier_signal -1 | END",
    {}, "gfx1200" },
  { "not one that is a wait state", "WRITE | WAIT | WAIT | DPP | END", {} },
  { "not both of two that are one wait state", "WRITE | WAIT | WAIT | s_nop 0 | DPP | END", { 2 } },
  { "not a function's first", ".type f, @function | f: WAIT | USE | RETURN", {} },
  { "not one after an unknown call", "s_swappc_b64 s[30:31], s[4:5] | WAIT | END", {} },
} do
  local name, code, want, target = table.unpack(case)
  test("needless waits: " .. name, function()
    local waits = check(target or "gfx900", spelled_out(code)).functions[1].needless_waits
    test.equal(wavesh.list.pluck(waits, "line"), want)
  end)
end

for _, case in ipairs {
  { "straight code", "v_mov_b32 v7, 0 | v_mov_b32 v8, 0 | v_add_f32 v9, v7, v8 | v_add_f32 v0, v9, v7", { 2, 2, 10 } },
  { "a value that a loop carries",
    "v_mov_b32 v0, 0 | top: v_mov_b32 v1, v0 | v_mov_b32 v2, 0 | v_add_f32 v1, v1, v2 | s_cbranch_scc1 top",
    { 3, 3, 3 } },
  { "a callee's arguments", "v_mov_b32 v0, 0 | v_mov_b32 v1, 0 | s_call_b64 s[30:31], f | END "
    .. "| f: v_add_f32 v20, v0, v1 | RETURN", { 2, 2, 21 } },
  { "two halves", "v_mov_b32 v0, 0 | v_mov_b16 v1.l, 0 | v_mov_b16 v1.h, 0 | v_add_f32 v0, v0, v1",
    { 2, 2, 2 }, "gfx1100" },
} do
  local name, code, want, target = table.unpack(case)
  test("live registers: " .. name, function()
    local report = check(target or "gfx900", spelled_out(code)).functions[1]
    test.equal({ report.live_vectors.count, report.live_vectors.line, report.used.vgprs }, want)
  end)
end
