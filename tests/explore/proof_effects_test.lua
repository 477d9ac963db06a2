-- Proofs about code that branches, loads and stores.
local test = require "test"
local wavesh = require "wavesh"

local function instructions(target, source)
  local code, insts, address = target:assemble((source:gsub(" then ", "\n"))), {}, 0
  while address < #code do
    insts[#insts + 1] = assert(target:decode(code, address))
    address = address + #insts[#insts].bytes
  end
  return insts
end

local function prove(processor, a, b, options)
  test.needs "z3"
  local target = wavesh.target(processor)
  options = options or {}
  options.time_limit, options.jobs = 60, 1
  return target:wave():equiv(instructions(target, a), instructions(target, b), options)
end

local function expect(wanted, ...)
  local result = prove(...)
  test.equal(result.verdict, wanted, table.concat({ select(2, ...) }, " vs ", 1, 2) .. ": " .. (result.reason or ""))
  return result
end

local function on(register, where) return { outputs = { register }, where = where } end

local NANS = { ignore_nan = true }

test("a tolerance holds for floats that are stored", function()
  local stores = { "global_store_dword v[4:5], v0, off", "ds_write_b32 v4, v0", "flat_store_dword v[4:5], v0",
    "buffer_store_dword v0, v4, s[0:3], 0 offen", "v_mov_b32 v7, v0 then global_store_dwordx2 v[4:5], v[6:7], off",
    "ds_write2_b32 v4, v3, v0 offset1:1" }
  for _, store in ipairs(stores) do
    local a, b = "v_add_f32 v0, v1, v2 then " .. store, "v_add_f32 v0, v2, v1 then " .. store
    expect("refuted", "gfx900", a, b, { effects_only = true })
    expect("proved", "gfx900", a, b, { ignore_nan = true, effects_only = true })
    expect("refuted", "gfx900", a, "v_sub_f32 v0, v1, v2 then " .. store, { ignore_nan = true, effects_only = true })
  end
  expect("proved", "gfx900", "v_add_f16 v0, v1, v2 then global_store_short v[4:5], v0, off",
    "v_add_f16 v0, v2, v1 then global_store_short v[4:5], v0, off", NANS)
  expect("proved", "gfx900", "v_add_f64 v[0:1], v[2:3], v[6:7] then global_store_dwordx2 v[4:5], v[0:1], off",
    "v_add_f64 v[0:1], v[6:7], v[2:3] then global_store_dword v[4:5], v1, off offset:4 then "
    .. "global_store_dword v[4:5], v0, off", NANS)
end)

test("a tolerance ends where a stored float does", function()
  local function storing(bits, stores)
    return ("v_mov_b32 v1, %#x then v_max_f32 v0, v1, v1 then %s"):format(bits, stores)
  end
  local function within(ulps) return { ulps = ulps, effects_only = true } end
  local whole = "global_store_dword v[4:5], v0, off"
  expect("proved", "gfx900", storing(0x3f800001, whole), storing(0x3f7fffff, whole), within(2))
  expect("refuted", "gfx900", storing(0x3f800001, whole), storing(0x3f7fffff, whole), within(1))
  for _, stores in ipairs {
    "global_store_dword v[4:5], v1, off", -- the same bits, which no float instruction gave
    "global_store_short v[4:5], v0, off",
    "global_store_dwordx2 v[4:5], v[0:1], off",
    whole .. " then global_store_dword v[4:5], v1, off offset:2",
    "v_mov_b32 v2, 0x80 then " .. whole .. " then global_store_byte v[4:5], v2, off offset:2",
  } do
    expect("refuted", "gfx900", storing(0x3f800000, stores), storing(0x3f7fffff, stores), within(1))
  end
  local first_is_close = "v_add_u32 v1, 0, v1 then global_store_dwordx2 v[4:5], v[0:1], off"
  local example = expect("refuted", "gfx900", storing(0x3f800000, first_is_close), storing(0x3f800001, first_is_close),
    { ulps = 1, effects_only = true, where = "v[4:5] == 0x100" }).counterexample
  test.equal(example.a.name, "global memory at 0x104")
end)

test("a path that ends the wave returns nothing", function()
  local traps = "v_mov_b32 v0, %d then s_cbranch_scc1 back then v_mov_b32 v0, %d then s_endpgm then "
    .. "back: s_setpc_b64 s[30:31]"
  expect("refuted", "gfx900", traps:format(1, 2), traps:format(1, 3))
  expect("proved", "gfx900", traps:format(1, 2), traps:format(1, 3), { returned = true })
  local result = expect("refuted", "gfx900", traps:format(1, 2), traps:format(4, 3), { returned = true })
  test.equal(result.counterexample.wave:get "scc", 1)
end)

test("s_trap 2 ends a path, in a way of its own", function()
  local guarded = "s_cmp_lt_u32 s0, %d then s_cbranch_scc1 on then %s then on: v_mov_b32 v0, 1"
  local checked = guarded:format(8, "s_trap 2")
  expect("proved", "gfx1100", checked, "s_cmp_le_u32 s0, 7 then s_cbranch_scc1 on then s_trap 2 then s_sethalt 5"
    .. " then on: v_not_b32 v0, -2")
  local result = expect("refuted", "gfx1100", checked, guarded:format(9, "s_trap 2"), { returned = true })
  test.equal({ result.counterexample.wave:get "s0", result.counterexample.a.hex }, { 8, "the program aborts" })
  expect("refuted", "gfx1100", checked, guarded:format(8, "s_endpgm"))
  test.contains(expect("unknown", "gfx1100", checked, guarded:format(8, "s_trap 5")).reason, "s_trap is not modelled")
end)

test("paths merge", function()
  local select = "s_cmp_lt_u32 s1, s2 then s_cselect_b32 s0, s1, s2"
  local diamond = "s_cmp_lt_u32 s1, s2 then s_cbranch_scc%d less then s_mov_b32 s0, s2 then s_branch done"
    .. " then less: s_mov_b32 s0, s1 then done:"
  expect("proved", "gfx900", diamond:format(1), select)
  expect("refuted", "gfx900", diamond:format(0), select)
  expect("proved", "gfx900", "s_branch late then early: s_add_u32 s0, s0, 1 then s_branch done then "
    .. "late: s_lshl_b32 s0, s0, 1 then s_branch early then done:", "s_lshl1_add_u32 s0, s0, 1", on "s0")
end)

test("s_cbranch_execz may skip vector code, but not scalar code", function()
  local region = "v_cmp_gt_u32 vcc, 9, v1 then s_and_saveexec_b64 s[4:5], vcc then %s then %s then "
    .. "skip: s_or_b64 exec, exec, s[4:5]"
  local add, count = "v_add_u32 v0, 1, v0", "s_add_u32 s0, s0, 1"
  expect("proved", "gfx900", region:format("s_cbranch_execz skip", add),
    "v_cmp_gt_u32 vcc, 9, v1 then v_addc_co_u32 v0, vcc, 0, v0, vcc", on "v0")
  expect("refuted", "gfx900", region:format("s_cbranch_execz skip", count), region:format("s_nop 0", count), on "s0")
end)

test("MODE may change before the first branch", function()
  local code = "s_round_mode %d then s_cbranch_scc0 on then v_add_f32 v0, v1, v2 then on:"
  expect("refuted", "gfx1100", code:format(1), code:format(2), on "v0")
end)

test("how the code ends counts", function()
  local move = "v_mov_b32 v0, 1 then "
  local result = expect("refuted", "gfx900", move .. "s_setpc_b64 s[30:31]", move .. "s_setpc_b64 s[4:5]")
  test.contains(result.counterexample.a.hex, "returns to")
  expect("refuted", "gfx900", move .. "s_cbranch_scc0 on then s_endpgm then on:", move .. "s_nop 0")
end)

test("loops, calls and a MODE that depends on the path are unknown", function()
  local function reason(code) return expect("unknown", "gfx1100", code, "s_mov_b32 s0, 0", on "s0").reason end
  test.contains(reason "again: s_lshr_b32 s0, s0, 1 then s_cbranch_scc1 again", "loop")
  test.contains(reason "s_mov_b32 s0, 0 then s_swappc_b64 s[30:31], s[4:5]", "calls")
  test.contains(reason "s_cbranch_scc0 on then s_round_mode 1 then on: s_mov_b32 s0, 0", "MODE")
  test.contains(reason "s_mov_b32 s0, 0 then s_branch 5", "out of the code")
end)

test("stores are compared by the bytes that they leave", function()
  local low, high = "global_store_dword v[0:1], v2, off", "global_store_dword v[0:1], v3, off offset:"
  local both = "global_store_dwordx2 v[0:1], v[2:3], off"
  test.contains(table.concat(expect("proved", "gfx900", both, low .. " then " .. high .. 4).notes), "which lane wins")
  test.contains(expect("refuted", "gfx900", both, low .. " then " .. high .. 8).counterexample.a.name, "global memory")
  expect("proved", "gfx900", high .. "0 then " .. low, low)
  expect("refuted", "gfx900", low .. " then " .. high .. 0, low)
  expect("refuted", "gfx900", low, "global_store_short v[0:1], v2, off")
  expect("refuted", "gfx900", low, "s_mov_b64 exec, -1 then " .. low)
  expect("refuted", "gfx900", low, "s_cbranch_scc0 on then " .. low .. " then on:")
  expect("refuted", "gfx900", low, "flat_store_dword v[0:1], v2 offset:4")
end)

test("stores that may overlap keep their order", function()
  local first, second = "ds_store_b32 v0, v2", "ds_store_b32 v1, v3"
  expect("refuted", "gfx1100", first .. " then " .. second, second .. " then " .. first)
  local other = "global_store_b32 v1, v3, s[0:1]"
  expect("proved", "gfx1100", first .. " then " .. other, other .. " then " .. first)
end)

test("a load does not pass a store that any lane may aim at it", function()
  local store, load = "global_store_b32 v0, v2, s[0:1]", "global_load_b32 v3, v1, s[0:1]"
  expect("refuted", "gfx1100", store .. " then " .. load, load .. " then " .. store)
  local neighbour, own = "global_load_b32 v3, v0, s[0:1] offset:4", "global_load_b32 v3, v0, s[0:1]"
  for a, b in pairs { [neighbour] = neighbour .. " then " .. store, [own] = store .. " then v_mov_b32 v3, v2" } do
    assert(prove("gfx1100", store .. " then " .. a, b).verdict ~= "proved", a)
  end
  expect("proved", "gfx1100", "scratch_store_b32 v0, v2, off then scratch_load_u16 v3, v0, off offset:2",
    "scratch_store_b32 v0, v2, off then v_lshrrev_b32 v3, 16, v2")
end)

test("loads", function()
  expect("proved", "gfx900", "s_load_dwordx2 s[0:1], s[4:5], 8",
    "s_load_dword s1, s[4:5], 12 then s_load_dword s0, s[4:5], 8")
  local narrow = "global_load_%s v2, v[0:1], off offset:1"
  local wide = "global_load_dword v2, v[0:1], off then v_bfe_i32 v2, v2, 8, 8"
  expect("proved", "gfx900", narrow:format "sbyte", wide)
  test.contains(expect("refuted", "gfx900", narrow:format "ubyte", wide).counterexample.memory[1], "holds")
  expect("proved", "gfx900", "buffer_load_dword v0, v1, s[0:3], 0 offen then v_add_u32 v0, v0, v0",
    "buffer_load_dword v2, v1, s[0:3], 0 offen then v_lshlrev_b32 v0, 1, v2")
  assert(prove("gfx900", "flat_load_dword v2, v[0:1]", "global_load_dword v2, v[0:1], off").verdict ~= "proved")
end)

test("a scalar load ignores the low bits of its address", function()
  local scalar = "s_load_b32 s2, s[0:1], 0 then v_mov_b32 v0, s2"
  local vector = "v_mov_b32 v0, 0 then global_load_b32 v0, v0, s[0:1]"
  assert(expect("refuted", "gfx1100", scalar, vector).counterexample.is_misaligned)
  expect("proved", "gfx1100", scalar, vector, { aligned_loads = true })
  expect("refuted", "gfx1100", scalar, vector .. " offset:1", { aligned_loads = true })
end)

test("a pointer that no descriptor can hold is no counterexample", function()
  local buffer = "s_mov_b32 s2, -1 then s_mov_b32 s3, 0x27000 then buffer_load_ubyte v0, off, s[0:3], 0"
  local global = "v_mov_b32 v0, 0 then global_load_ubyte v0, v0, s[0:1]"
  expect("unknown", "gfx900", buffer, global, on "v0")
end)

test("LDS has its alignment and its limits", function()
  local pair, wide = "ds_read2_b32 v[2:3], v0 offset1:1", "ds_read_b64 v[2:3], v0"
  expect("refuted", "gfx803", pair, wide)
  expect("proved", "gfx803", pair, wide, { where = "v0 & 7 == 0" })
  expect("refuted", "gfx803", "s_mov_b32 m0, -1 then " .. wide, wide)
end)

test("lanes trade data through permutes", function()
  expect("proved", "gfx1100", "ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,1)",
    "v_mbcnt_lo_u32_b32 v2, -1, 0 then v_xor_b32 v2, 1, v2 then v_lshlrev_b32 v2, 2, v2 then "
    .. "ds_bpermute_b32 v0, v2, v1")
  expect("refuted", "gfx1100", "ds_permute_b32 v0, v2, v1", "ds_bpermute_b32 v0, v2, v1")
end)

test("atomics and fences are unknown", function()
  local store = "global_store_b32 v0, v1, s[0:1]"
  test.contains(expect("unknown", "gfx1100", "global_atomic_swap_b32 v0, v1, s[0:1]", store).reason, "atomic")
  test.contains(expect("unknown", "gfx1100", store .. " then buffer_gl0_inv", store).reason, "other waves")
end)
