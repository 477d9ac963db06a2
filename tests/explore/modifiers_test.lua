-- Whatever `info` lists as a modifier can be swept and set by that name.
local test = require "test"
local wavesh = require "wavesh"

---As `info` lists them, without its search of the other generations.
local function modifiers_of(isa, opcode)
  local names = wavesh.text.words(opcode.source_modifiers or "")
  for _, modifier in ipairs(isa:modifiers(opcode.mnemonic)) do names[#names + 1] = modifier:gsub(":$", "") end
  return names
end

local function check(wave, example, name)
  local sweep = wave:sweep(example, { name })
  local first, last = sweep:value(1, 1), sweep:value(1, sweep.count)
  local one, other = example:edit { [name] = first }, example:edit { [name] = last }
  assert(one.mnemonic == example.mnemonic and other.mnemonic == example.mnemonic, "the opcode changed")
  assert(one ~= other or first == last and other.text:find(name, 1, true), "nothing changed")
end

for _, isa in ipairs(wavesh.generations()) do
  test("every modifier of " .. isa.name, function()
    local wave, seen, failures = isa:wave(), {}, {}
    for _, mnemonic in ipairs(isa:mnemonics()) do
      local opcode = isa:opcode(mnemonic)
      local names = modifiers_of(isa, opcode)
      -- Opcodes with the same encodings and modifiers differ in nothing that matters here.
      local kind = opcode.encodings .. " " .. table.concat(names, " ")
      for _, name in ipairs(seen[kind] and {} or names) do
        local passed, why = pcall(check, wave, assert(isa:encode(opcode.example)), name)
        if not passed then failures[#failures + 1] = ("%s of %s: %s"):format(name, opcode.example, why) end
      end
      seen[kind] = true
    end
    test.equal(table.concat(failures, "\n"), "")
  end)
end

test("these are the names that info lists", function()
  local isa = wavesh.target "gfx1100"
  test.equal(isa:info("v_add_f32").modifiers, modifiers_of(isa, isa:opcode "v_add_f32"))
end)

for _, case in ipairs {
  { "gfx1100", "v_add_f32 v0, v1, v2", { mul = 4 }, "v_add_f32_e64 v0, v1, v2 mul:4" },
  { "gfx1100", "v_add_f32_e64 v0, v1, v2 mul:2", { div = 2 }, "v_add_f32_e64 v0, v1, v2 div:2" },
  { "gfx900", "v_mov_b32 v0, v1", { row_shl = 3 }, "v_mov_b32_dpp v0, v1 row_shl:3" },
  { "gfx900", "v_mov_b32 v0, v1", { row_bcast = 31, row_mask = 2 }, "v_mov_b32_dpp v0, v1 row_bcast:31 row_mask:2" },
  { "gfx900", "v_mov_b32 v0, v1", { row_mirror = 1 }, "v_mov_b32_dpp v0, v1 row_mirror" },
  { "gfx900", "v_mov_b32 v0, v1", { quad_perm = "[3,2,1,0]" }, "v_mov_b32_dpp v0, v1 quad_perm:[3,2,1,0]" },
  { "gfx900", "v_add_u16 v0, v1, v2", { sext = 2 }, "v_add_u16_sdwa v0, v1, sext(v2)" },
  { "gfx900", "v_mad_mix_f32 v0, v1, v2, v3", { abs = 4 }, "v_mad_mix_f32 v0, v1, v2, |v3|" },
  { "gfx1030", "v_mov_b32 v0, v1", { dpp8 = "[7,6,5,4,3,2,1,0]" }, "v_mov_b32_dpp v0, v1 dpp8:[7,6,5,4,3,2,1,0]" },
  { "gfx1100", "ds_load_b32 v0, v1", { offset = 4100 }, "ds_load_b32 v0, v1 offset:4100" },
  { "gfx1100", "ds_swizzle_b32 v0, v1", { offset = "swizzle(SWAP,4)" },
    "ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,4)" },
  { "gfx1100", "global_load_b32 v0, v[2:3], off glc", { offset = "-8" },
    "global_load_b32 v0, v[2:3], off offset:-8 glc" },
  { "gfx1200", "v_cvt_f32_fp8 v0, v1", { byte_sel = 1 }, "v_cvt_f32_fp8_e64 v0, v1 byte_sel:1" },
  { "gfx1250", "v_wmma_f32_16x16x128_f8f6f4 v[0:7], v[8:19], v[24:39], v[40:47] matrix_a_fmt:MATRIX_FMT_FP6",
    { matrix_a_fmt = "MATRIX_FMT_FP8", matrix_b_fmt = "MATRIX_FMT_FP4" },
    "v_wmma_f32_16x16x128_f8f6f4 v[0:7], v[8:23], v[24:31], v[40:47] matrix_b_fmt:MATRIX_FMT_FP4" },
} do
  local name, text, changes, wanted = table.unpack(case)
  test("a modifier is set as the assembler sets it: " .. wanted, function()
    local isa = wavesh.target(name)
    test.equal(assert(isa:encode(text)):edit(changes).hex, assert(isa:encode(wanted)).hex)
  end)
end

test("a value that a modifier lacks is refused", function()
  local inst = assert(wavesh.target("gfx1200"):encode "v_cvt_f32_fp8 v0, v1")
  test.fails("use 1-15", inst.edit, inst, { row_shl = 16 })
  test.fails("2-bit byte_sel", inst.edit, inst, { byte_sel = 4 })
end)
