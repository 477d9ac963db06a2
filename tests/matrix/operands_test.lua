-- Operands as matrices: every opcode against a product taken here, places from the manuals, and refusals.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"
local matrix = wavesh.matrix

-- Values that every type holds, and that every adder sums exactly. None is negative, which RDNA3 would blur.
local function a_value(row, k, block) return (row * 3 + k * k + block) % 7 % 3 end
local function b_value(k, column, block) return (column * column + k * 5 + 2 * block) % 11 % 2 end
local function c_value(row, column, block) return (row + 2 * column + block) % 5 end
local function scale(line, part) return 2 ^ ((line + part) % 3 - 1) end

local function multiplies(mnemonic) return mnemonic:find "^v_s?[mw][fm]ma" and not mnemonic:find "_ld_" end

local function check_product(isa, mnemonic)
  local inst, wave = assert(isa:encode(isa:opcode(mnemonic).example)), isa:wave()
  local facts = inst:matrix()
  local function a(row, k, block)
    local is_dropped = facts.sparse and (k + row + k // 4) % 4 < 2
    return is_dropped and 0 or a_value(row, k, block)
  end
  matrix.fill(wave, inst, "A", a)
  matrix.fill(wave, inst, "B", b_value)
  matrix.fill(wave, inst, "C", c_value)
  for _, name in ipairs(facts.scale_block and { "SA", "SB" } or {}) do matrix.fill(wave, inst, name, scale) end
  wave:exec(inst)
  local got = wave:get_matrix(inst, "D")
  for index = 0, #got - 1, 7 do
    local block, row, column = index // facts.n // facts.m, index // facts.n % facts.m, index % facts.n
    local sum = c_value(row, column, block)
    for k = 0, facts.k - 1 do
      local part = facts.scale_block and k // facts.scale_block
      sum = sum + a(row, k, block) * b_value(k, column, block) * (part and scale(row, part) * scale(part, column) or 1)
    end
    test.equal(got[index + 1], sum, ("%s D[%d][%d] of block %d"):format(mnemonic, row, column, block))
  end
end

for _, case in ipairs {
  { "gfx908", 64, 20 }, { "gfx90a", 64, 27 }, { "gfx942", 64, 46 }, { "gfx950", 64, 68 }, { "gfx1100", 32, 6 },
  { "gfx1150", 64, 6 }, { "gfx1201", 32, 22 }, { "gfx1200", 64, 22 }, { "gfx1250", 32, 65 },
} do
  test(("every opcode multiplies on %s wave%d"):format(case[1], case[2]), function()
    local isa, count = wavesh.target(case[1], { wave = case[2] }), 0
    for _, mnemonic in ipairs(isa:mnemonics()) do
      if multiplies(mnemonic) and isa:opcode(mnemonic).mnemonic == mnemonic then
        check_product(isa, mnemonic)
        count = count + 1
      end
    end
    test.equal(count, case[3], "opcodes")
  end)
end

local function encode(target, line, wave) return assert(wavesh.target(target, { wave = wave }):encode(line)) end

local function place(inst, ...)
  local texts = {}
  for index, at in ipairs(inst:locate(...)) do
    texts[index] = ("%s[%d:%d] %d"):format(at.register, at.high, at.low, at.lane)
  end
  return table.concat(texts, ", ")
end

local BLOCKS = "v_mfma_f32_32x32x1_2b_f32 a[0:31], v0, v1, a[0:31]"
local FP6 = "v_mfma_f32_16x16x128_f8f6f4 v[0:3], v[8:13], v[16:23], v[0:3] cbsz:2"
local SPARSE = "v_smfmac_f32_16x16x32_f16 v[0:3], v[4:5], v[8:11], v6"
local WMMA = "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]"

test("elements lie where the manuals put them", function()
  test.equal(place(encode("gfx942", BLOCKS), "A", 31, 0, 1), "v0[31:0] 63")
  test.equal(place(encode("gfx942", BLOCKS), "D", 13, 2, 1), "a21[31:0] 34")
  test.equal(place(encode("gfx942", BLOCKS .. " cbsz:1 abid:1"), "A", 5, 0, 0), "v0[31:0] 37")
  test.equal(place(encode("gfx942", BLOCKS .. " blgp:3"), "B", 0, 20, 1), "v1[31:0] 4")
  test.equal(place(encode("gfx950", FP6), "A", 3, 37), "v8[35:30] 19")
  test.equal(place(encode("gfx950", FP6), "B", 65, 3), "v20[15:8] 3")
  test.equal(place(encode("gfx942", SPARSE .. " abid:2"), "K", 1, 13), "v6[23:20] 17")
  test.equal(place(encode("gfx1100", WMMA), "A", 3, 5), "v10[31:16] 3, v10[31:16] 19")
  local wave64 = encode("gfx1200", "v_wmma_f32_16x16x16_f16 v[0:3], v[4:5], v[6:7], 0", 64)
  test.equal(place(wave64, "D", 4, 0), "v0[31:0] 32")
  local tall = encode("gfx1250", "v_wmma_f32_32x16x128_f4 v[0:15], v[16:31], v[32:39], 0")
  test.equal(place(tall, "A", 17, 97), "v28[7:4] 17")
  test.fails("there is no A[16][0]", place, encode("gfx1100", WMMA), "A", 16, 0)
end)

test("the facts give shape, types, registers and cycles", function()
  local facts = encode("gfx950", FP6):matrix()
  test.equal({ facts.m, facts.n, facts.k, facts.operations, facts.cycles }, { 16, 16, 128, 65536, 32 })
  test.equal(facts.operands.A,
    { type = "fp6", bits = 6, rows = 16, columns = 128, copies = 1, dwords = 6, alignment = 2, registers = "v[8:13]" })
  test.equal(encode("gfx950", FP6):with({ blgp = 4 }):matrix().cycles, 16)
  test.equal(encode("gfx908", "v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[2:3], a[0:15]"):matrix().cycles, 64)
  test.equal(encode("gfx942", "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[0:15]"):matrix().cycles, 32)
  test.contains(select(2, encode("gfx1100", "v_nop"):matrix()), "not a matrix multiplication")
end)

test("the tables give each opcode the shape and the types that its name spells", function()
  for _, isa in ipairs(wavesh.generations()) do
    for _, mnemonic in ipairs(isa:mnemonics()) do
      local opcode = multiplies(mnemonic) and isa:opcode(mnemonic)
      if opcode then
        local traits = opcode.traits
        test.equal(opcode.id:match "%d+x%d+x%d+", ("%dx%dx%d"):format(traits.m, traits.n, traits.k))
        test.equal(opcode.id:match "_(%a+%d%d)%w*_%d+x", traits.d_type, mnemonic)
        test.equal(opcode.id:find "^v_s" ~= nil, traits.sparse == true, mnemonic)
        local blocks = opcode.id:match "_(%d+)b_"
        if blocks then test.equal(traits.blocks, tonumber(blocks), mnemonic) end
      end
    end
  end
end)

test("a footprint has only the registers that are used", function()
  local function used(inst)
    local footprint, names = inst.target:wave():footprint(inst), {}
    for _, use in ipairs(footprint.writes) do names[#names + 1] = use.name end
    names[#names + 1] = "<-"
    for _, use in ipairs(footprint.reads) do names[#names + 1] = use.name end
    return table.concat(names, " ")
  end
  test.equal(used(encode("gfx1250", "v_swmmac_bf16f32_16x16x64_bf16 v[0:7], v[8:15], v[16:31], v32")),
    "v[0:3] <- v[8:15] v[16:31] v[0:7] v32")
  local scaled = encode("gfx950", "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[8:15], v[16:23], 0, v4, v5")
  test.equal(used(scaled), "v[0:3] <- v[8:15] v[16:23] v4 v5")
  test.equal(used(scaled:with { abid = 0 }), "v[0:3] <- v[8:15] v[16:23]")
end)

test("a description gives the shape", function()
  test.equal(wavesh.target "gfx950":info "v_smfmac_i32_32x32x64_i8".description,
    "Sparse matrix multiply-add (SMFMAC): D = A x B + C, where A is 32x64 and B is 64x32")
  test.equal(wavesh.target "gfx1250":info "v_wmma_scale_f32_32x16x128_f4".description,
    "Matrix multiply-add (WMMA): D = A x B + C, where A is 32x128 and B is 128x16, with block scales")
end)

test("the assembler takes every modifier that the facts list", function()
  for _, target in ipairs { "gfx908", "gfx950", "gfx1100", "gfx1200", "gfx1250" } do
    local isa = wavesh.target(target)
    for _, mnemonic in ipairs(isa:mnemonics()) do
      local facts = multiplies(mnemonic) and assert(isa:encode(isa:opcode(mnemonic).example)):matrix()
      for _, modifier in ipairs(facts and facts.modifiers or {}) do
        test.contains(mnemonic .. " " .. table.concat(isa:modifiers(mnemonic), " "), " " .. modifier.name)
      end
    end
  end
end)

test("an operand is filled from a number, a function, a table, an array or a file", function()
  local folder <close> = process.folder()
  local wave, rows = wavesh.target("gfx1100"):wave(), {}
  for row = 1, 16 do
    rows[row] = {}
    for column = 1, 16 do rows[row][column] = row - column / 4 end
  end
  local content = wavesh.array.from_values("f16", wavesh.array.flatten(rows))
  local sources = { rows, content, function(row, column) return rows[row + 1][column + 1] end }
  for _, name in ipairs { "a.csv", "a.npy", "a.bin" } do
    wavesh.array.write(folder / name, content)
    sources[#sources + 1] = folder / name
  end
  for _, source in ipairs(sources) do
    test.equal(matrix.fill(wave, WMMA, "A", 0.1), 256, "values rounded")
    test.equal(matrix.fill(wave, WMMA, "A", source), 0, "values rounded")
    test.equal({ wave:get("v8", 0), wave:get("v8", 16) }, { 0x38003a00, 0x38003a00 })
    test.equal(matrix.read(wave, WMMA, "A"), rows)
  end
  test.equal(matrix.array(wave, WMMA, "A"), content)
end)

test("a sparse A is given with its zeros and sets its index", function()
  local wave, row = wavesh.target("gfx942"):wave(), { 0, 1, 0, 2, 0, 0, 3, 0 }
  matrix.fill(wave, SPARSE, "A", function(_, k) return row[k % 8 + 1] end)
  test.equal({ wave:get("v4", 0), wave:get("v5", 0), wave:get("v6", 0) }, { 0x40003c00, 0x42000000, 0x8d })
  test.equal(table.move(matrix.read(wave, SPARSE, "A")[1], 1, 8, 1, {}), row)
  test.fails("A[0][0] to A[0][3] hold 4 values that are not zero", matrix.fill, wave, SPARSE, "A", 1)
end)

test("what cannot be stored is refused, and changes nothing", function()
  local wave = wavesh.target("gfx1100"):wave()
  local function last_is(value) return function(row, column) return row + column == 30 and value or 1 end end
  test.fails("A[15][15] is 100000, which f16 cannot hold", matrix.fill, wave, WMMA, "A", last_is(1e5))
  test.fails("A[15][15] would be a string", matrix.fill, wave, WMMA, "A", last_is "x")
  test.fails("A is 16 x 16, but the data is 1 x 2", matrix.fill, wave, WMMA, "A", { { 1, 2 } })
  test.fails("has no operand SA", matrix.fill, wave, WMMA, "SA", 1)
  local bytes = "v_wmma_i32_16x16x16_iu8 v[0:7], v[8:11], v[12:15], 0"
  test.fails("neg_lo[0] and neg_lo[1] make A and B signed", matrix.fill, wave, bytes, "A", last_is(-1))
  test.fails("not vector registers", matrix.fill, wave, bytes, "C", 1)
  test.equal(wave:get("v8", 0), 0)
  local function by_block(_, _, block) return block end
  test.fails("cbsz reads both", matrix.fill, wavesh.target("gfx942"):wave(), BLOCKS .. " cbsz:1", "A", by_block)
end)

test("a constant is C for every element, in C's own type", function()
  for _, case in ipairs {
    { "gfx90a", "v_mfma_f64_16x16x4f64 v[0:7], v[8:9], v[10:11], 2.0" },
    { "gfx942", "v_mfma_f32_4x4x4_16b_f16 v[0:3], v[8:9], v[10:11], 2.0" },
    { "gfx942", "v_mfma_i32_16x16x32_i8 v[0:3], v[8:9], v[10:11], 2" },
    { "gfx1100", "v_wmma_f16_16x16x16_f16 v[0:7], v[8:15], v[16:23], 2.0 op_sel:[0,0,1]" },
    { "gfx1200", "v_wmma_f16_16x16x16_f16 v[0:3], v[8:11], v[16:19], 2.0" },
    { "gfx1250", "v_wmma_bf16f32_16x16x32_bf16 v[0:3], v[8:15], v[16:23], 2.0" },
  } do
    local wave = wavesh.target(case[1]):wave()
    wave:exec(case[2])
    for _, value in ipairs(wave:get_matrix(case[2], "D")) do test.equal(value, 2, case[2]) end
  end
end)

local function explanation(wave, line, lane)
  local told = wave:explain(line, lane)
  local lines = told.warnings
  for _, step in ipairs(told.parts[1].steps) do lines[#lines + 1] = ("%s: %s"):format(step.subject, step.reason) end
  return table.concat(lines, "\n")
end

test("explain names the formats and scale bytes, and warns of what misleads", function()
  local line = "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[8:11], v[16:23], 0, v4, v5 op_sel_hi:[1,0,0] cbsz:4"
  local wave = wavesh.target("gfx950"):wave()
  wave:set("v8", 1)
  local told = explanation(wave, line, 23)
  test.contains(told, "row 4 of A, fp4 by cbsz:4, from lanes 4, 20, 36, 52")
  test.contains(told, "v4.byte2: A's scale for k = 0..31; op_sel[0]=0 and op_sel_hi[0]=1 pick byte 2")
  test.contains(told, "D[4][7], the exactly rounded result")
  test.contains(told, "0x00, which means 2^-127")
  wave = wavesh.target("gfx1100"):wave()
  wave:set("v8", 0x80, 3)
  told = explanation(wave, "v_wmma_i32_16x16x16_iu8 v[0:7], v[8:11], v[12:15], 0", 0)
  test.contains(told, "neg_lo[0]=1 makes it signed")
  test.contains(told, "each group of 16 lanes must hold the same A")
end)
