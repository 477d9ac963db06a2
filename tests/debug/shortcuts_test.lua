-- The checks take shortcuts, which must not show. Random kernels get the same findings from a launch, which repeats
-- recorded steps on several threads, as from a session, which works each step out. And the checks of LDS and scratch,
-- which skip most dwords, agree with models that look at each.
local kernels = require "kernels"
local test = require "test"
local wavesh = require "wavesh"

local SEEDS = tonumber(os.getenv "WAVESH_SEEDS") or 12

local function pick(random, list) return list[random(#list)] end

-- The random kernels. In a line, V and S stand for registers that hold data, and N for a small number. s12 holds
-- random bits of the wave's own. v1 and v2 are offsets, and v[4:5] is a flat address in global memory or LDS.
local COMMON = {
  "v_mov_b32 V, N", "v_add_f32 V, V, V", "v_add_f32 V, S, V", "v_rcp_f32 V, V", "v_mov_b32_dpp V, V row_shr:1",
  "v_readfirstlane_b32 S, V", "v_readlane_b32 S, V, N", "v_writelane_b32 V, S, N", "v_cmp_lt_f32 VCC, V, V",
  "v_cndmask_b32 V, V, V, VCC", "s_mov_b32 S, N", "s_add_u32 S, S, S", "s_nop N", "s_load_dword S, s[0:1], 0",
  "global_load_dword V, v1, s[0:1]", "global_load_dword V, v2, s[0:1]", "global_store_dword v1, V, s[0:1] offset:1024",
  "ds_read_b32 V, v1", "ds_read_b32 V, v2", "ds_write_b32 v1, V", "ds_write_b32 v2, V",
  "ds_read2_b32 v[14:15], v1 offset0:1 offset1:65", "flat_load_dword V, v[4:5]",
  "v_mov_b32 v4, v1|v_mov_b32 v5, s15", "v_mov_b32 v4, s0|v_mov_b32 v5, s1",
  "s_bfe_u32 m0, s12, 0x20008|s_nop 0|s_movrels_b32 S, s16",
  "s_mul_i32 s12, s12, 0x19660d|s_add_u32 s12, s12, 0x3c6ef35f|s_ashr_i32 s13, s12, 9|s_xor_b32 s12, s12, s13",
  "s_mov_b32 exec_lo, s12", "s_not_b32 exec_lo, exec_lo", "s_mov_b32 exec_lo, -1", "s_mov_b32 exec_lo, 0",
}
local JOINT_WAITS = { "s_waitcnt vmcnt(N)", "s_waitcnt lgkmcnt(N)", "s_waitcnt vmcnt(0) lgkmcnt(0)", "s_barrier" }
local SPLIT_WAITS = { "s_wait_loadcnt N", "s_wait_dscnt N", "s_wait_kmcnt 0", "s_wait_loadcnt_dscnt 0",
  "s_wait_alu 0", "s_barrier_signal -1|s_barrier_wait -1" }
local WAITS_BY_REGISTER = "s_bfe_u32 s13, s12, 0x20004|s_waitcnt_vmcnt s13, 0"
local SETS_MODE = "s_and_b32 s13, s12, 2|s_setreg_b32 hwreg(26, 0, 2), s13"

local TARGETS = {
  { "gfx900", JOINT_WAITS, { "s_mov_b32 exec_hi, 0" } },
  { "gfx942", JOINT_WAITS, { "s_mov_b32 exec_hi, 0", "v_mfma_f32_4x4x1_16b_f32 v[12:15], V, V, v[12:15]",
    "s_mov_b32 m0, 0|s_nop 0|global_load_lds_dword v1, s[0:1]" }, directives = ".amdhsa_accum_offset 16" },
  { "gfx1010", JOINT_WAITS, { WAITS_BY_REGISTER, "s_waitcnt_vscnt null, 0" }, lanes = 32 },
  { "gfx1100", JOINT_WAITS, { "s_waitcnt_depctr 0xfff" }, lanes = 32 },
  { "gfx1100", JOINT_WAITS, { "s_mov_b32 exec_hi, 0", "s_waitcnt_depctr 0xfff" } },
  { "gfx1201", SPLIT_WAITS, { SETS_MODE }, lanes = 32 },
  { "gfx1250", SPLIT_WAITS, { SETS_MODE, "global_load_async_to_lds_b32 v2, v1, s[0:1]", "s_wait_asynccnt N" },
    lanes = 32 },
}

local function random_body(random, lines, lanes)
  local labels = 0
  local function fill(word)
    if word == "V" then return "v" .. random(8, 15) end
    if word == "S" then return "s" .. random(16, 20) end
    if word == "N" then return random(0, 3) end
    return ({ [32] = "vcc_lo", [64] = "vcc" })[lanes]
  end
  local function block(depth)
    local parts = {}
    for index = 1, random(3, 9) do
      labels = labels + 1
      local label, kind = ".L" .. labels, depth < 2 and random(6)
      if kind == 1 then
        parts[index] = ("s_mov_b32 s#, %d|@:|%s|s_sub_u32 s#, s#, 1|s_cbranch_scc0 @"):gsub("#", 24 + depth)
          :gsub("@", label):format(random(1, 3), block(depth + 1))
      elseif kind == 2 then
        parts[index] = ("s_and_b32 s13, s12, %d|s_cbranch_scc1 %s|%s|%s:")
          :format(pick(random, { 1, 3, 15 }) << random(20), label, block(depth + 1), label)
      else
        parts[index] = pick(random, pick(random, lines)):gsub("%f[%w_]%u+%f[^%w_]", fill)
      end
    end
    return table.concat(parts, "|")
  end
  return ("s_mov_b32 s23, 5|.Lagain:|%s|%s|s_sub_u32 s23, s23, 1|s_cbranch_scc0 .Lagain"):format(block(0), block(0))
end

local function random_kernel(random, target)
  local name, waits, own = table.unpack(target)
  local lanes, is_split = target.lanes or 64, waits == SPLIT_WAITS
  local start = table.concat({
    "s_load_dwordx2 s[0:1], s[0:1], 0", is_split and "s_wait_kmcnt 0|s_mov_b32 s2, ttmp9" or "s_waitcnt lgkmcnt(0)",
    "v_readfirstlane_b32 s12, v0|s_add_u32 s12, s12, s2|s_add_u32 s12, s12, 1|s_mul_i32 s12, s12, 0x9e3779b9",
    "s_mov_b64 s[14:15], src_shared_base|v_lshlrev_b32 v1, 2, v0|v_xor_b32 v2, 0x104, v1",
    "v_mov_b32 v4, s0|v_mov_b32 v5, s1",
  }, "|")
  local body = random_body(random, { COMMON, COMMON, COMMON, waits, own }, lanes)
  local source = kernels.source(name, start .. "|" .. body,
    ".amdhsa_kernarg_size 8\n.amdhsa_group_segment_fixed_size 1024\n" .. (target.directives or ""))
  if lanes == 64 then source = source:gsub("wavefront_size32 1", "wavefront_size32 0") end
  return wavesh.load_string(source, { target = name, wave = lanes })
end

local function outcome(module, options)
  options.checks, options.groups, options.group_size, options.args = true, 4, 128, { module:buffer(2048) }
  local result = module:launch("k", options)
  return { findings = result.findings, steps = result.steps }
end

for _, target in ipairs(TARGETS) do
  test(("random kernels on %s, wave%d"):format(target[1], target.lanes or 64), function()
    local rules = {}
    for seed = 1, SEEDS do
      local module = random_kernel(wavesh.random(seed), target)
      local plain = outcome(module, { statistics = true })
      test.equal(outcome(module, { threads = 1 }), plain, "seed " .. seed)
      test.equal(outcome(module, { threads = 3 }), plain, "seed " .. seed)
      for _, finding in ipairs(plain.findings) do rules[finding.rule] = true end
    end
    assert(rules.wait and rules["lds-race"] and rules.unwritten, "the kernels are too tame")
  end)
end

test("a step that was recorded for shared lanes is not taken for separate ones", function()
  local module = kernels.assemble("gfx1100", [[
    s_load_b64 s[0:1], s[0:1], 0 | s_waitcnt lgkmcnt(0) | v_mov_b32 v1, 0 | s_mov_b32 s4, 0x17
  again:
    s_mov_b32 exec_lo, 1 | global_load_b32 v2, v1, s[0:1]
    s_mov_b32 exec_lo, s4 | v_mov_b32 v3, v2 ; the fourth time, this leaves out the lane of the load
    s_mov_b32 exec_lo, 1 | v_mov_b32 v4, v2
    s_lshr_b32 s4, s4, 1 | s_cbranch_scc1 again
  ]], ".amdhsa_kernarg_size 8")
  local readers = {}
  for index, finding in ipairs(outcome(module, { threads = 1 }).findings) do readers[index] = finding.second.text end
  test.equal(readers, { "v_mov_b32_e32 v3, v2", "v_mov_b32_e32 v4, v2" })
end)

test("a load from LDS that is still in flight at a barrier stays in the log", function()
  local module = kernels.assemble("gfx942", [[
    s_load_dwordx2 s[0:1], s[0:1], 0 | v_lshlrev_b32 v1, 2, v0 | v_readfirstlane_b32 s4, v0 | s_waitcnt lgkmcnt(0)
    ds_read_b32 v2, v1 | s_barrier | s_barrier
    s_cmp_eq_u32 s4, 0 | s_cbranch_scc0 done
    s_mov_b32 m0, 256 | s_nop 0 | global_load_lds_dword v1, s[0:1]
  done:
  ]], ".amdhsa_kernarg_size 8\n.amdhsa_accum_offset 16\n.amdhsa_group_segment_fixed_size 512")
  local rules = {}
  for _, finding in ipairs(outcome(module, { threads = 1 }).findings) do rules[finding.rule] = finding.message end
  test.equal(rules["lds-order"], "wave 0 writes LDS 0x100, which wave 1 read, but did not wait for")
end)

-- How many instructions get an unwritten value.
local function count_unwritten(findings)
  local count, seen = 0, {}
  for _, finding in ipairs(findings) do
    if finding.rule == "unwritten" and not seen[finding.second.address] then
      count, seen[finding.second.address] = count + 1, true
    end
  end
  return count
end

-- The model of LDS. Work-item i reaches `size` bytes at offset + i * stride, and waits for them.
local ITEMS, LANES = 64, 32
local SUFFIXES = { [1] = "u8", [4] = "b32", [8] = "b64", [16] = "b128" }

local function random_access(random, offsets)
  local size = pick(random, { 1, 4, 4, 8, 16 })
  return { stores = random(2) == 1, is_written = random(8) > 1, size = size, offset = pick(random, offsets),
    stride = size * pick(random, { 1, 1, 2 }), flip = pick(random, { 0, 0, 1, LANES }), meets = random(3) == 1 }
end

local function code_of(access)
  local last = access.size // 4 - 1
  local function data(first) return ("v[%d:%d]"):format(first, first + math.max(last, 0)) end
  local suffix = SUFFIXES[access.size]
  local move = ("ds_load_%s %s, v1 offset:%d"):format(suffix, data(4), access.offset)
  if access.stores then
    move = ("ds_store_%s v1, %s offset:%d"):format(suffix:gsub("u", "b"), data(access.is_written and 8 or 12),
      access.offset)
  end
  local lines = { ("v_xor_b32 v1, %d, v0|v_mul_u32_u24 v1, %d, v1"):format(access.flip, access.stride), move,
    "s_waitcnt lgkmcnt(0)" }
  for dword = 0, access.stores and -1 or math.max(last, 0) do
    lines[#lines + 1] = ("global_store_b32 v8, v%d, s[0:1]"):format(4 + dword)
  end
  if access.meets then lines[#lines + 1] = "s_barrier" end
  return table.concat(lines, "|")
end

-- Returns whether two waves meet in a byte, and how many registers are loaded with something that nothing wrote.
local function model(accesses)
  local races, doubtful_dwords, users, written = false, 0, {}, {}
  for _, access in ipairs(accesses) do
    local doubtful = {}
    for item = 0, ITEMS - 1 do
      local wave, first = item // LANES, access.offset + (item ~ access.flip) * access.stride
      for byte = first, first + access.size - 1 do
        local other = users[2 * byte + 1 - wave]
        races = races or other == "stored" or (other and access.stores)
        if access.stores then
          users[2 * byte + wave] = "stored"
          written[byte // 4] = access.is_written or (access.size < 4 and written[byte // 4])
        else
          users[2 * byte + wave] = users[2 * byte + wave] or "loaded"
          if not written[byte // 4] then doubtful[(byte - first) // 4] = true end
        end
      end
    end
    for _ in pairs(doubtful) do doubtful_dwords = doubtful_dwords + 1 end
    if access.meets then users = {} end
  end
  return races or false, doubtful_dwords
end

test("unwritten values in scratch are those of a model", function()
  for seed = 1, 10 * SEEDS do
    local random, written, expected = wavesh.random(seed), {}, 0
    local lines = { "s_load_b64 s[0:1], s[0:1], 0|s_waitcnt lgkmcnt(0)|v_mov_b32 v8, 0|v_mov_b32 v9, 0" }
    for _ = 1, 12 do
      local dwords, first, spread = random(2), random(0, 2), random(0, 1)
      local lanes, data = pick(random, { 0xffffffff, 0xffffffff, 0xffff }), pick(random, { 4, 4, 8, 8, 8, 12 })
      local registers, is_doubtful = ("v[%d:%d]"):format(data, data + dwords - 1), {}
      lines[#lines + 1] = ("s_mov_b32 exec_lo, %d|v_and_b32 v1, %d, v0|v_lshl_add_u32 v1, v1, 2, %d")
        :format(lanes, spread, 4 * first)
      for lane = 0, lanes == 0xffff and 15 or 31 do
        for dword = 0, dwords - 1 do
          local cell = 32 * (first + (lane & spread) + dword) + lane
          is_doubtful[dword] = is_doubtful[dword] or not written[cell]
          if data ~= 4 then written[cell] = data == 8 end
        end
      end
      if data == 4 then
        lines[#lines + 1] = ("scratch_load_b%d %s, v1, off|s_waitcnt vmcnt(0)"):format(32 * dwords, registers)
        for dword = 0, dwords - 1 do
          lines[#lines + 1] = ("global_store_b32 v8, v%d, s[0:1]"):format(4 + dword)
          if is_doubtful[dword] then expected = expected + 1 end
        end
      else
        lines[#lines + 1] = ("scratch_store_b%d v1, %s, off"):format(32 * dwords, registers)
      end
    end
    local module = kernels.assemble("gfx1100", table.concat(lines, "|"),
      ".amdhsa_kernarg_size 8\n.amdhsa_enable_private_segment 1\n.amdhsa_private_segment_fixed_size 32")
    local options = { checks = true, groups = 2, threads = 1, group_size = ITEMS, args = { module:buffer(4) } }
    test.equal(count_unwritten(module:launch("k", options).findings), expected, "seed " .. seed)
  end
end)

test("races and unwritten values in LDS are those of a model", function()
  local racy, clean = 0, 0
  for seed = 1, 20 * SEEDS do
    local random, accesses = wavesh.random(seed), {}
    local offsets = { 0, 0, 16 * random(64), 16 * random(2048) }
    local lines = { "s_load_b64 s[0:1], s[0:1], 0|s_waitcnt lgkmcnt(0)",
      "v_mov_b32 v8, 0|v_mov_b32 v9, 0|v_mov_b32 v10, 0|v_mov_b32 v11, 0" }
    for index = 1, random(2, 7) do
      accesses[index] = random_access(random, offsets)
      lines[#lines + 1] = code_of(accesses[index])
    end
    local module = kernels.assemble("gfx1100", table.concat(lines, "|"),
      ".amdhsa_kernarg_size 8\n.amdhsa_group_segment_fixed_size 40960")
    local options = { checks = true, groups = 2, threads = 1, group_size = ITEMS, args = { module:buffer(4) } }
    local findings, found_race = module:launch("k", options).findings, false
    for _, finding in ipairs(findings) do found_race = found_race or finding.rule == "lds-race" end
    local races, doubtful_dwords = model(accesses)
    test.equal(found_race, races, "seed " .. seed)
    if races then
      racy = racy + 1
    else
      clean = clean + 1
      test.equal(count_unwritten(findings), doubtful_dwords, "seed " .. seed)
    end
  end
  assert(racy > SEEDS and clean > SEEDS, "the kernels are too much alike")
end)
