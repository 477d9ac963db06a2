-- explain, field, flip, diff, across, solve, find and info.
local test = require "test"
local wavesh = require "wavesh"
local f16x2, f32 = wavesh.value.f16x2, wavesh.value.f32

local PACKED = "v1 = f16x2(1, 2)\nv2 = f16x2(3, 4)\nv_pk_add_f16 v0, v1, v2 op_sel:[1,0] op_sel_hi:[0,1]\n"

local function shell(lines, target)
  local run = test.wavesh({ "-t", target or "gfx1100" }, lines)
  test.equal(run.status, 0, run.err)
  return run.out
end

local function refusal(lines)
  local run = test.wavesh({ "-t", "gfx1100" }, lines)
  test.equal(run.status, 1)
  return run.err
end

local function wave_of(target, registers)
  local wave = wavesh.target(target):wave()
  for name, bits in pairs(registers or {}) do wave:set(name, bits) end
  return wave
end

local function lanes(value_of)
  local list = {}
  for lane = 0, 31 do list[lane + 1] = value_of(lane) end
  return list
end

test("explain gives each half's sum, and why", function()
  local out = shell(PACKED .. "explain")
  test.contains(out, "v0.lo = v1.hi (2.0) + v2.lo (3.0) = 5.0")
  test.contains(out, "v0.hi = v1.lo (1.0) + v2.hi (4.0) = 5.0")
  test.contains(out, "op_sel[0]=1 picks v1.hi")
end)

test("explain uses the values from before the instruction, with its modifiers", function()
  test.contains(shell "v0 = f32(lane)\nv_add_f32 v0, -|v0|, 4.0 clamp\nexplain 1",
    "v0 = -|v0| (-1.0) + 4.0 = 3.0, then clamp: 1.0")
end)

test("explain lists both halves of a pair that is read or written", function()
  test.contains(shell(PACKED .. "v_dot2_f32_f16 v0, v1, v2, 0\nexplain"), "dot(v1 (1.0, 2.0), v2 (3.0, 4.0), 0)")
  test.contains(shell "v_cvt_pk_rtz_f16_f32 v0, 3.0, 2.0\nexplain", "\nv0 = pack(f16(3.0), f16(2.0))")
  test.contains(shell("v_cvt_pk_f32_fp8 v[0:1], v2\nexplain", "gfx942"), "\nv[0:1] = f32(v2.lo")
end)

for text, source in pairs {
  ["v_mov_b32_dpp v0, v1 row_shr:3"] = function(lane) return lane % 16 >= 3 and lane - 3 end,
  ["v_mov_b32_dpp v0, v1 dpp8:[7,6,5,4,3,2,1,0]"] = function(lane) return lane ~ 7 end,
  ["v_permlanex16_b32 v0, v1, 0, 0"] = function(lane) return lane & 16 ~ 16 end,
  ["v_permlane16_b32 v0, v1, 0, 0"] = function(lane) return lane & 16 end,
  ["ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,2)"] = function(lane) return lane ~ 2 end,
} do
  test("explain maps the lanes of " .. text, function()
    test.equal(wave_of("gfx1100"):explain(text).source_lanes, lanes(source))
  end)
end

for _, case in ipairs {
  { "gfx1100", "v_add_f32 v0, v1, v2 mul:2", "mul:2 is ignored" },
  { "gfx1100", "v_pk_add_f16 v0, v1, 4.0", "high half" },
  { "gfx1100", "v_dot4_i32_iu8 v0, v1, v2, v3", "unsigned" },
  { "gfx906", "v0 = 0xabcd0000\nv_mad_legacy_u16 v0, v1, v2, v3", "high half" },
  { "gfx1100", "v_add_f64 v[0:1], 0.1, v[2:3]", "literal" },
  { "gfx1100", "v_pk_add_f16 v0, v1, v2\nfield op_sel=4", "op_sel" },
} do
  test("the prompt warns of " .. case[2]:match "v_.*":gsub("\n", "; "), function()
    test.contains(test.wavesh({ "-t", case[1] }, case[2]).err:match "warning: .*" or "", case[3])
  end)
end

test("plain code draws no warning", function()
  test.equal(test.wavesh({}, PACKED .. "v_add_f32 v0, 1.0, v1\nv_pk_add_f16 v0, v1, 4.0 op_sel_hi:[1,0]").err, "")
end)

test("field and flip run again from the same inputs", function()
  local added = "v0 = f32(1)\nv1 = f32(3)\nv_add_f32 v0, v0, v1\n"
  shell(added .. "field neg=2\nexpect v0 = f32(-2)\nfield neg=1\nexpect v0 = f32(2)")
  test.contains(shell(PACKED .. "flip 11\nexpect v0 = f16x2(4, 5)\nundo\nexpect v0 = f16x2(5, 5)"),
    "v_pk_add_f16 v0, v1, v2 op_sel_hi:[0,1]\n")
end)

test("a bad field or bit is refused", function()
  test.contains(refusal(PACKED .. "field opsel=1"), "did you mean op_sel")
  test.contains(refusal(PACKED .. "field op_sel=8"), "op_sel")
  test.contains(refusal(PACKED .. "field op_sel neg=1"), "FIELD=VALUE")
  test.contains(refusal(PACKED .. "flip 64"), "bits 0 to 63")
  test.contains(refusal "explain", "no instruction yet")
end)

test("diff names the fields and the lanes that differ", function()
  local wave = wave_of("gfx1100", { v1 = lanes(function(lane) return f32(lane < 30 and 1 or -1) end) })
  local difference = wave:diff("v_add_f32_e64 v0, v1, 0", "v_add_f32_e64 v0, |v1|, 0")
  test.equal({ #difference.fields, difference.fields[1].name, #difference.results }, { 1, "abs", 1 })
  local result = difference.results[1]
  test.equal({ result.lanes, result.a.bits, result.b.bits }, { { 30, 31 }, f32(-1), f32(1) })
end)

local function row_of(rows, target)
  for _, row in ipairs(rows) do
    for _, name in ipairs(row.targets) do
      if name == target then return row end
    end
  end
end

test("across follows an instruction through its names, and bytes through their meanings", function()
  local across = wave_of("gfx1030", { v1 = f32(2), v2 = f32(3), v0 = f32(1) }):across "v_fmac_legacy_f32 v0, v1, v2"
  local rdna3 = row_of(across.same_operation, "gfx1100")
  test.equal({ rdna3.inst.mnemonic, rdna3.opcode, rdna3.results[1].bits }, { "v_fmac_dx9_zero_f32", 6, f32(7) })
  test.equal(rdna3.targets, { "gfx1100", "gfx1150" })
  test.equal(row_of(across.same_operation, "gfx900").inst, nil)
  test.equal(row_of(across.same_bytes, "gfx600").inst.mnemonic, "v_mac_legacy_f32")
end)

test("across respells masks and halves, and marks what is illegal", function()
  local rows = wave_of("gfx1100", { v1 = 5, vcc = 1 }):across("v_cndmask_b32_e64 v0, 0, v1, vcc_lo").same_operation
  test.equal(row_of(rows, "gfx900").inst.text, "v_cndmask_b32_e64 v0, 0, v1, vcc")
  test.equal(row_of(rows, "gfx900").results[1].bits, 5)
  rows = wave_of("gfx1100", { v1 = f16x2(1, 2) }):across("v_fma_f16 v0.l, v1.h, v1.h, v1.l").same_operation
  test.equal(row_of(rows, "gfx900").results[1].bits, f16x2(5, 0))
  test.equal(row_of(wave_of("gfx1100"):across("v_add_f16 v0.h, v1.h, v2.l").same_operation, "gfx900").inst, nil)
  rows = wave_of("gfx1100"):across("v_fma_f32 v0, s1, s2, v3").same_operation
  test.equal({ row_of(rows, "gfx900").legal, row_of(rows, "gfx1010").legal }, { false, true })
end)

test("solve finds the modifiers, fewest changes first", function()
  local wave = wave_of("gfx1100", { v1 = f16x2(1, 2), v2 = f16x2(4, 8) })
  local found = wave:solve("v_pk_add_f16 v0, v1, v2", { v0 = f16x2(2 - 4, 1 + 8) }).solutions
  test.equal({ #found, found[1].inst.text }, { 1, "v_pk_add_f16 v0, v1, v2 op_sel:[1,0] op_sel_hi:[0,1] neg_lo:[0,1]" })
  test.contains(shell "v1 = f32(-3)\nsolve v_add_f32 v0, v1, v2 for v0 = f32(3)", "|v1|")
  test.contains(shell "v1 = lane\nv_mov_b32 v0, v1\nsolve v0 = lane ~ 1", "quad_perm:[1,0,3,2]")
  test.equal(test.wavesh({}, PACKED .. "solve v0 = f16x2(100, 100)").status, 1)
end)

test("every opcode has a description, and an example that runs or says why not", function()
  for _, isa in ipairs(wavesh.generations()) do
    local wave = isa:wave()
    for _, mnemonic in ipairs(isa:mnemonics()) do
      local opcode = isa:opcode(mnemonic)
      assert(not assert(wavesh.describe(opcode), opcode.id):find "nil", opcode.id)
      local inst = assert(isa:encode(opcode.example))
      local is_arithmetic = mnemonic:find "^v_" and wave:basis(inst) ~= "none"
      if is_arithmetic and mnemonic ~= "v_illegal" then wave:outcome(inst) end
    end
  end
end)

test("find searches names and descriptions, with filters", function()
  local function ids(pattern, options)
    local list = {}
    for index, found in ipairs(wavesh.target("gfx1100"):find(pattern, options)) do list[index] = found.id end
    return table.concat(list, " ")
  end
  test.equal(ids "leading ZEROS", "s_clz_i32_u32 s_clz_i32_u64 v_clz_i32_u32")
  test.equal(ids("^v_dot", { format = "vop3p", type = "bf16" }), "v_dot2_f32_bf16")
  test.contains(shell "find mac_legacy", "gfx600")
  test.contains(refusal "find (v_", "bad pattern")
  test.contains(refusal "find ^(.*)*(.*)*(.*)*[!?]", "was stopped")
end)

test("info gives opcodes by generation and other names", function()
  local info = wavesh.target("gfx1100"):info "s_andn2_b32"
  test.equal({ info.mnemonic, info.other_names }, { "s_and_not1_b32", { "s_andn2_b32" } })
  test.equal({ row_of(info.generations, "gfx803").number, row_of(info.generations, "gfx1100").number }, { 0x12, 0x22 })
  test.contains(shell "info v_mfma_f32_16x16x16_f16", "16x16")
  test.contains(refusal "info v_fma_f33", "v_fma_f32")
end)

for _, line in ipairs {
  "explain", "field op_sel=2", "flip 11", "across", "diff v_mov_b32 v0, v1 vs v_mov_b32 v0, v2",
  "equiv v_not_b16 v0.l, v1.l vs v_xor_b16 v0.l, -1, v1.l", "solve v0 = f16x2(4, 6)", "find rcp", "info v_rcp_f32",
} do
  test(line .. " --json is one JSON object", function()
    test.equal(type(wavesh.json.decode(shell(PACKED .. line .. " --json"):match "([^\n]*)\n$")), "table")
  end)
end

for _, line in ipairs {
  "across", "explain", "sweep neg", "sweep v1=0..999 -j 2", "sweep v1=1,2 --group", "solve v0 = 0",
  "diff v_sin_f32 v0, v1 vs v_mov_b32 v0, v1", "equiv v_sin_f32 v0, 1.0 vs v_sin_f32 v0, 2.0",
} do
  test(line .. " says once that the result is approximate", function()
    local err = test.wavesh({ "-t", "gfx1030" }, "lua shell:run 'v_sin_f32 v0, v1'\n" .. line).err
    local note = assert(err:match "v_sin_f32 is approximate[^\n]*", err)
    test.equal(select(2, err:gsub(note:gsub("%p", "%%%0"), "")), 1, err)
  end)
end

for _, line in ipairs {
  "explain", "across", "sweep omod=0", "diff v_add_f64 v[0:1], -1.0, 0 vs v_add_f64 v[0:1], 0, 0",
} do
  test(line .. " --json gives a 64-bit result in hex, and never as a number", function()
    local out = shell("lua shell:run 'v_add_f64 v[0:1], -1.0, 0'\n" .. line .. " --json")
    test.contains(out, '"0xbff0000000000000"')
    assert(not out:find "%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d", out)
  end)
end

test("a lane that the wave lacks is refused, not wrapped", function()
  for _, line in ipairs { "across --lane 32", "sweep neg --lane 32", "explain 32", "lane 32" } do
    test.contains(refusal(PACKED .. line), "no lane 32")
  end
end)

local STORE = "buffer x = u32[4]: i + 5\ns[0:1] = x\nv1 = 9\n"

test("field keeps what was set since, and takes the old instruction's results back", function()
  local since = "v0 = f32(1)\nv_add_f32 v0, v0, v0\nmode ieee=off denorm32=flush\nv7 = 3\n"
  shell(since .. "field omod=1\nexpect v0 = f32(4)\nexpect v7 = 3")
  test.contains(shell(STORE .. "global_store_b32 v0, v1, s[0:1]\nfield offset=4\nfield offset=8\nbuffer x"), "5 6 9 8")
  local run = test.wavesh({ "-t", "gfx942" }, "v_mov_b32_dpp v0, v0 row_shr:1\nfield bound_ctrl=1")
  test.equal(run.err, "")
end)

test("field gives DPP a longer encoding, and takes a constant", function()
  test.contains(shell "v_add_f32 v0, v1, v2 row_shr:1\nfield clamp=1", "v_add_f32_e64_dpp v0, v1, v2 clamp row_shr:1")
  shell "v_mov_b32 v0, v1\nfield src0=1.0\nexpect v0 = f32(1)"
end)

test("a question about old inputs says so", function()
  test.contains(test.wavesh({}, "v_add_f32 v0, v1, v1\nv1 = 5\nsweep neg").err, "v1 changed after")
end)

test("explain and across see the memory that a load saw", function()
  local load = STORE .. "global_load_b32 v1, v0, s[0:1]\nbuffer x[0] = 77\n"
  test.contains(shell(load .. "explain"), "v1 = global[0x200000000] (0x00000005)")
  local function result_on(target, lines)
    local across = wavesh.json.decode(shell(lines .. "across --json"):match "([^\n]*)\n$")
    return row_of(across.same_operation, target).results[1].hex
  end
  test.equal(result_on("gfx900", load), "0x00000005")
  test.equal(result_on("gfx1200", "v2 = 100\nds_store_b32 v1, v2\nds_load_b32 v3, v1\n"), "0x00000064")
end)

for _, line in ipairs {
  "s_mov_b64 exec, 5", "s_mov_b64 vcc, -1", "v_cmp_lt_f32 vcc_hi, v1, v2", "s_mov_b32 m0, 5",
  "v_cmp_lt_f32_e64 ttmp2, v1, v2",
} do
  test("across, sweep and diff take " .. line, function()
    shell(("across %s\nsweep target of %s\ndiff %s vs s_nop 0"):format(line, line, line))
  end)
end

test("solve refuses a question that any setting answers", function()
  test.contains(refusal "v_add_f32 v0, v1, v1\nsolve v5 = 0", "does not write v5")
  test.contains(refusal "exec = 0\nv_add_f32 v0, v1, v1\nsolve v0 = 1", "no lane is on")
end)
