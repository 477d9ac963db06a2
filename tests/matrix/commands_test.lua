-- The matrix commands at the prompt.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local WMMA = "v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], 0"
local SCALED = "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:7], v[8:15], 0, v20, v21 op_sel_hi:[1,0,0] cbsz:4"
local BLOCKS = "v_mfma_f32_32x32x1_2b_f32 a[0:31], v0, v1, 0"

local function session(target, ...) return test.wavesh({ "-t", target }, table.concat({ ... }, "\n")) end

-- With each run of spaces as one.
local function output(...)
  local result = session(...)
  test.equal(result.status, 0, result.err)
  return (result.out:gsub(" +", " "))
end

local function refusal(...)
  local result = session(...)
  assert(result.status ~= 0, result.out)
  return result.err
end

test("layout shows the register, bits and lane of each element", function()
  local grid = output("gfx1200", "layout B of " .. WMMA)
  test.contains(grid, "B: 16 x 16 f16 in v[12:15]")
  test.contains(grid, "\n 5 v12 31:16 16 17 18 ")
  test.contains(output("gfx1200", "layout A --registers of " .. WMMA), "\n 17 A[1][4] A[1][5] A[1][6] A[1][7] A[1][12]")
end)

test("narrow elements that share a register share a cell", function()
  local grid = output("gfx950", "layout A of " .. SCALED)
  test.contains(grid, " col 0-7 8-15 16-23 24-31 32-39 ")
  test.contains(grid, " reg v4 v5 v6 v7 v4 ")
  test.contains(grid, "\n 3 3 3 3 3 19 ")
end)

test("layout answers for one element, register or result", function()
  test.contains(output("gfx950", SCALED, "fill A col == 17 and 1.5 or 0", "layout A[3][17]"), "A[3][17] v6[7:4] 3 1.5")
  test.contains(output("gfx950", SCALED, "layout v5 lane 20"), "A[4][40] v5[3:0] 20")
  local inputs = output("gfx950", "v20 = e8m0x4(1, 1, 8, 1)", "v21 = e8m0(2)", SCALED, "layout D[2][7]")
  test.contains(inputs, "D[2][7] is in v2 lane 7")
  test.contains(inputs, "80-95 v[6:7] lane 34 v[12:15] lane 23")
  test.contains(inputs, "64-95 v20[23:16] lane 34 = 8.0 v21[7:0] lane 39 = 2.0")
end)

test("layout follows broadcasts and the sparse index", function()
  test.contains(output("gfx942", "layout v0 lane 37 of " .. BLOCKS .. " cbsz:1 abid:1"), "A[5][0] 0, 1 v0 37")
  test.contains(output("gfx942", "layout A[5][0] --block 1 of " .. BLOCKS), "A[5][0] 1 v0 37")
  local sparse = "v_smfmac_f32_16x16x32_f16 v[0:3], v[4:5], v[8:11], v6 abid:1"
  test.contains(output("gfx942", sparse, "fill A col % 2 * col", "layout v6 lane 16"), "K[0][8-11] v6[11:8] 16 1,3")
end)

test("layout writes CSV, Markdown, JSON and SVG", function()
  local folder <close> = process.folder()
  local lines = { WMMA }
  for _, name in ipairs { "d.csv", "d.md", "d.json", "d.svg" } do
    lines[#lines + 1] = "layout D -o " .. folder / name
  end
  output("gfx1200", table.unpack(lines))
  test.contains(process.read(folder / "d.csv"), "\n9,v1 lane 16,v1 lane 17,")
  test.contains(process.read(folder / "d.md"), "| 9 | v1 lane 16 | v1 lane 17 |")
  test.equal(wavesh.json.decode(process.read(folder / "d.json")).elements[9 * 16 + 2],
    { operand = "D", block = 0, row = 9, column = 1, register = "v1", offset = 1, lane = 17, low = 0, high = 31 })
  test.contains(process.read(folder / "d.svg"), ">lanes 16-31</text>")
  test.contains(output("gfx1200", WMMA, "layout D --format svg --colour register"), ">v7</text>")
end)

test("every view of every kind of operand can be shown", function()
  for _, case in ipairs {
    { "gfx1250", "v_wmma_scale16_f32_32x16x128_f4 v[0:15], v[16:31], v[32:39], 1.0, v[40:41], s[0:1]", "A C SA SB" },
    { "gfx1200", "v_swmmac_f16_16x16x32_f16 v[0:3], v[4:7], v[8:15], v16", "A K C" },
    { "gfx90a", "v_mfma_f64_4x4x4f64 v[0:1], v[2:3], v[4:5], 0", "B D" },
  } do
    local lines = { case[2], "layout D[1][1]", "layout D[1][1] --values" }
    for name in case[3]:gmatch "%u+" do
      for _, options in ipairs { "", "-r", "-v", "-r -v --format csv", "--format svg --colour register" } do
        lines[#lines + 1] = ("layout %s %s"):format(name, options)
      end
      lines[#lines + 1] = "matrix " .. name
    end
    test.contains(output(case[1], table.unpack(lines)), "</svg>")
  end
end)

test("a bad question gets the ones that would work", function()
  test.contains(refusal("gfx1200", "layout A"), "layout A of MNEMONIC")
  test.contains(refusal("gfx1200", "v_nop", "layout A"), "not a matrix multiplication")
  test.contains(refusal("gfx1200", WMMA, "layout SA"), "it is not scaled")
  test.contains(refusal("gfx1200", WMMA, "layout A[3][16]"), "columns 0 to 15")
  test.contains(refusal("gfx1200", WMMA, "layout v8 lane 32"), "lanes 0 to 31")
  test.contains(refusal("gfx1200", WMMA, "layout v40"), "holds no element")
  test.contains(refusal("gfx1200", WMMA, "layout what"), "A[3][17]")
end)

test("fill takes expressions, tables, functions and files, and matrix saves them", function()
  local folder <close> = process.folder()
  test.contains(refusal("gfx942", BLOCKS, "fill A {{1, 2}, {3, 4}}"), "A is 2 x 32 x 1, but the data is 2 x 2")
  local said = output("gfx1200", WMMA, "fill A row + col / 10", "matrix A " .. folder / "a.npy", "fill A 0",
    "fill A " .. folder / "a.npy", "fill B function(k, j) return k == j and 2 or 0 end", "again",
    "matrix D " .. folder / "d.csv", "expect v1[5] = f32(3)", "undo", "undo", "expect v12 = 0")
  output("gfx1200", WMMA, "fill A bf16(1.003)", "expect v8 = f16x2(1, 1)")
  test.contains(output("gfx1200", WMMA, "fill A 1", "print v9"), "f16x2(1.0, 1.0)")
  test.contains(said, "v[8:11] = A: 16 x 16 f16, 192 values rounded")
  test.equal(wavesh.array.read(folder / "d.csv"):rows()[16][11], 32)
end)

test("layout tells what a lane holds, and when a layout is assumed", function()
  local lane = output("gfx1200", WMMA, "layout lane 17")
  test.contains(lane, "A[1][4] v8[15:0] 17")
  test.contains(lane, "D[15][1] v7 17")
  test.contains(session("gfx1250", "layout K of v_swmmac_f32_16x16x64_f16").err, "assumed")
  test.equal(session("gfx1250", "layout A of v_wmma_f32_16x16x32_f16").err, "")
end)

test("matrix D says when it is out of date, or is not the true product", function()
  local lines = { "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], 0", "fill A row - col", "fill B row == col" }
  local function notes(...) return session("gfx1100", table.unpack(wavesh.list.join(lines, { ... }))).err end
  test.contains(notes "matrix D", "A and B changed after the instruction ran")
  test.contains(notes("again", "matrix D"), "off the exactly rounded result")
  test.equal(notes("fill A abs(row - col)", "again", "matrix D", "exact"), "")
end)

test("the commands give data as JSON", function()
  local function result(line)
    local printed = test.wavesh { "-t", "gfx942", "--json", "-c", BLOCKS, "-c", line }.out
    return wavesh.json.decode(printed:match "([^\n]+)\n$")
  end
  test.equal(result "fill B 0.1", { operand = "B", type = "f32", shape = { 2, 1, 32 }, registers = "v1", rounded = 64 })
  test.equal(wavesh.list.sorted_keys(result "matrix A"), { "notes", "operand", "shape", "type", "values" })
  test.equal(result "exact distance", result "exact")
  test.equal(result("layout A").matrix.blocks, 2)
end)

test("exact tells how far the result is from the exactly rounded one", function()
  local said = output("gfx1100", "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[24:31]",
    "fill A row == 2 and col == 15 and 1 or 0", "fill B row == 15 and col == 7 and 56 or 0", "fill C -1", "again",
    "exact", "exact distance")
  test.contains(said, "1 of 256 elements of D differ")
  test.contains(said, "D[2][7]: 55.000004 for 55.0, 1 ulp above")
  test.contains(said, "\n 2 0 0 0 0 0 0 0 1 0")
end)
