-- A checked launch reports on any number of threads what a debug session reports, which runs every check at every
-- step on one.
local test = require "test"
local wavesh = require "wavesh"

local GROUPS = 40

-- s[0:1] is a buffer, and s2 the group's number. Early groups dawdle, so that later ones overtake them.
local function kernel(body)
  return wavesh.load_string(([[
    .amdgcn_target "amdgcn-amd-amdhsa--gfx942"
    .globl k
    .p2align 8
  k:
    s_load_dwordx2 s[0:1], s[0:1], 0
    s_waitcnt lgkmcnt(0)
    s_lshr_b32 s3, 4000, s2
  dawdle:
    s_sub_u32 s3, s3, 1
    s_cbranch_scc0 dawdle
    v_mov_b32 v1, 0
    %s
    s_endpgm
    .rodata
    .p2align 6
    .amdhsa_kernel k
      .amdhsa_user_sgpr_kernarg_segment_ptr 1
      .amdhsa_kernarg_size 8
      .amdhsa_group_segment_fixed_size 256
      .amdhsa_next_free_vgpr 16
      .amdhsa_next_free_sgpr 16
      .amdhsa_accum_offset 16
    .end_amdhsa_kernel
  ]]):format(body))
end

local function only_if(condition, lines)
  return ("%s\ns_cbranch_scc0 1f\n%s\n1:\n"):format(condition, lines)
end

local HAZARD = "v_mov_b32 v3, 1.0\nv_mov_b32_dpp v4, v3 row_shr:1\n"
local NO_WAIT = "global_load_dword v5, v1, s[0:1]\nv_mov_b32 v6, v5\n"
local RACE = "ds_write_b32 v1, v0\n"
local UNWRITTEN = "global_store_dword v1, v9, s[0:1] offset:8\n"
local FAULT = "s_trap 2"

local function outcome(module, options)
  local buffer = module:buffer(16)
  options.checks, options.groups, options.group_size, options.args = true, GROUPS, 128, { buffer }
  local result = wavesh.launch.finish(module:dispatch("k", options), options)
  return { findings = result.findings, steps = result.steps, error = tostring(result.error), sum = buffer:bytes(0, 4) }
end

local function same_on_all_threads(body)
  local module = kernel(body)
  local plain = outcome(module, { history = true })
  for _, threads in ipairs { 1, 2, 3, 8 } do test.equal(outcome(module, { threads = threads }), plain, threads) end
  return plain
end

local function digest(findings)
  local words = {}
  for index, finding in ipairs(wavesh.findings.fold(findings)) do
    words[index] = ("%s x%d in %d"):format(finding.rule, finding.count, finding.group[1])
  end
  return table.concat(words, ", ")
end

test("findings come in the order of their groups, each from the first group that has it", function()
  local plain = same_on_all_threads(only_if("s_cmp_ge_u32 s2, 9", HAZARD) .. only_if("s_cmp_ge_u32 s2, 1", NO_WAIT)
    .. only_if("s_bitcmp1_b32 s2, 2", RACE) .. only_if("s_cmp_eq_u32 s2, 0", UNWRITTEN))
  test.equal(digest(plain.findings), "unwritten x1 in 0, wait x1 in 1, lds-race x1 in 4, wait-states x1 in 9")
end)

test("repeats past the limit are counted alike", function()
  local parts = {}
  for group = 0, 29 do parts[group + 1] = only_if("s_cmp_eq_u32 s2, " .. 29 - group, HAZARD:rep(11)) end
  test.equal(digest(same_on_all_threads(table.concat(parts)).findings), "wait-states x330 in 0")
end)

test("nothing is reported of the groups after one that fails", function()
  local plain = same_on_all_threads(only_if("s_cmp_ge_u32 s2, 2", NO_WAIT .. "v_mov_b32 v40, 0")
    .. only_if("s_cmp_eq_u32 s2, 1", HAZARD .. FAULT))
  test.equal(digest(plain.findings), "wait-states x1 in 1")
  test.contains(plain.error, "group 1,0,0")
end)

test("a group that an atomic picks is the same one", function()
  local take_ticket = [[
    v_mov_b32 v2, 1
    s_mov_b64 exec, 1
    global_atomic_add v2, v1, v2, s[0:1] sc0
    s_waitcnt vmcnt(0)
    v_readfirstlane_b32 s4, v2
  ]]
  local plain = same_on_all_threads(take_ticket .. only_if("s_cmp_eq_u32 s4, 6", NO_WAIT))
  test.equal({ digest(plain.findings), plain.sum }, { "wait x1 in 3", ("<I4"):pack(2 * GROUPS) })
end)
