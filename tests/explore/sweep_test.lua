local process = require "process"
local test = require "test"
local wavesh = require "wavesh"
local f16x2, f32 = wavesh.value.f16x2, wavesh.value.f32

local function sweep(text, axes, registers, options)
  local wave = wavesh.target("gfx1100"):wave()
  for name, bits in pairs(registers or {}) do wave:set(name, bits) end
  local rows = {}
  for row in wave:sweep(text, axes, options):rows() do rows[#rows + 1] = row end
  return rows
end

local function column(rows, axis)
  local list = {}
  for index, row in ipairs(rows) do
    list[index] = axis and row.values[axis] or row.results and row.results[1].bits or false
  end
  return list
end

local function output(line)
  local run = test.wavesh { "-c", line }
  test.equal(run.status, 0, run.err)
  return run.out
end

test("op_sel and op_sel_hi give 16 rows, each the sum of the halves that it picks", function()
  local rows = sweep("v_pk_add_f16 v0, v1, v2", { "op_sel", "op_sel_hi" }, { v1 = f16x2(1, 2), v2 = f16x2(4, 8) })
  local function sum(select) return (1 << (select & 1)) + (4 << (select >> 1 & 1)) end
  test.equal(#rows, 16)
  for index, row in ipairs(rows) do
    test.equal(row.results[1].bits, f16x2(sum((index - 1) // 4), sum((index - 1) % 4)), row.inst.text)
  end
  test.equal(#sweep("v_pk_add_f16 v0, v1, v2", { "op_sel", "op_sel_hi" }, nil, { all_bits = true }), 64)
end)

test("a field that the short encoding lacks moves to the long one", function()
  test.equal(column(sweep("v_add_f32 v0, v1, v2", { "neg" }, { v1 = f32(1), v2 = f32(4) })),
    { f32(5), f32(3), f32(-3), f32(-5) })
end)

test("each row starts from the same state", function()
  test.equal(column(sweep("v_fmac_f32 v0, v1, v1", { "v1=1..3" }, { v0 = f32(10) })), { f32(11), f32(14), f32(19) })
end)

test("values are lists, ranges, edges, random or all", function()
  local function values(text, inst) return column(sweep(inst or "v_sqrt_f32 v0, v1", { "v1=" .. text }), "v1") end
  test.equal(values "1,-2.5,0x7,inf", { 0x3f800000, 0xc0200000, 7, 0x7f800000 })
  test.equal(values "1..0:-0.5", { 0x3f800000, 0x3f000000, 0 })
  test.equal(#values "0..1:0.1", 11)
  test.equal(values("-1..1", "v_cvt_f32_i32 v0, v1"), { 0xffffffff, 0, 1 })
  test.equal({ table.unpack(values "edges", 1, 6) }, { 0, 0x80000000, 0x3f800000, 0xbf800000, 0x7f800000, 0xff800000 })
  test.equal(wavesh.target("gfx1100"):wave():sweep("v_sqrt_f16 v0, v1", { "v1=all" }).count, 65536)
  local function random(seed)
    return sweep("v_add_f32 v0, v1, v2", { "v1=random:1", "v2=random:1" }, nil, { seed = seed })[1].values
  end
  test.equal(random(1), random(1))
  assert(random(1).v1 ~= random(2).v1 and random(1).v1 ~= random(1).v2)
end)

test("modes are swept", function()
  local rows = sweep("v_add_f32 v0, v1, v2", { "round32" }, { v1 = f32(1), v2 = f32(2 ^ -30) })
  test.equal(column(rows, "round32"), { "nearest", "up", "down", "zero" })
  test.equal(column(rows), { 0x3f800000, 0x3f800001, 0x3f800000, 0x3f800000 })
end)

test("targets are swept, and one that lacks the instruction says so", function()
  local rows = sweep("v_fmac_f32 v0, v1, v1", { "target=gfx900,gfx906,gfx1200" }, { v0 = f32(1), v1 = f32(3) })
  test.equal(column(rows), { false, f32(10), f32(10) })
  test.equal({ rows[1].legal, rows[1].problem }, { false, "no such instruction" })
end)

test("mnemonics are swept", function()
  local rows = sweep("v_add_f32 v0, v1, v2", { "mnemonic=^v_m(in|ax|ul)_f32$" }, { v1 = f32(2), v2 = f32(3) })
  test.equal(column(rows, "mnemonic"), { "v_max_f32", "v_min_f32", "v_mul_f32" })
  test.equal(column(rows), { f32(3), f32(2), f32(6) })
end)

test("illegal encodings are marked", function()
  local rows = sweep("v_fma_f32 v0, s1, s2, v3", { "src2=1,3" })
  test.equal({ rows[1].legal, rows[2].legal }, { true, false })
  test.contains(output "sweep --of 'v_fma_f32 v0, s1, s2, v3' src2=1,3", "illegal: ")
end)

local LONG = "sweep --of 'v_add_nc_u32 v0, v1, v2' v1=0..49 v2=100..149"

test("CSV and JSON Lines hold the values", function()
  local csv = output(LONG .. " --format csv")
  test.equal(csv:match "^[^\n]*\n[^\n]*",
    "v1,v1_value,v2,v2_value,result,value,note\n0x00000000,0,0x00000064,100,0x00000064,100,")
  local count = 0
  for line in output(LONG .. " --json"):gmatch "[^\n]+" do
    local row = wavesh.json.decode(line)
    local a, b, sum = tonumber(row.values.v1), tonumber(row.values.v2), tonumber(row.results.v0)
    test.equal({ a, b, sum }, { count // 50, 100 + count % 50, a + b })
    count = count + 1
  end
  test.equal(count, 2500)
end)

test("equal results are grouped", function()
  test.equal(output "sweep --of 'v_and_b32 v0, 1, v1' v1=0..2 --group --format csv",
    "result,value,count,v1,note\n0x00000000,,2,0x00000000 0x00000002,\n0x00000001,,1,0x00000001,\n")
end)

test("the output is the same for any number of jobs", function()
  for _, format in ipairs { "table", "csv", "jsonl", "csv --group" } do
    local line = LONG .. " --format " .. format
    test.equal(output(line .. " --jobs 3"), output(line .. " --jobs 1"))
  end
end)

test("GNU parallel puts shards together into the whole", function()
  test.needs "parallel"
  local folder <close> = process.folder()
  local shard = { os.getenv "WAVESH", "-c", LONG .. " --format csv --jobs 1 --shard {}/7" }
  local command = { "env", "PARALLEL_HOME=" .. folder.path, "parallel", "--keep-order", "--quote", table.unpack(shard) }
  test.equal(process.output(command, "1\n2\n3\n4\n5\n6\n7\n"), output(LONG .. " --format csv"))
end)

test("Ctrl-C keeps the rows so far", function()
  local folder <close> = process.folder()
  local line = "sweep --of 'v_not_b32 v0, v1' v1=all -o " .. folder / "rows.csv"
  -- The signal is sent once rows have reached the temporary file.
  local script = [[(until [ -n "$(find "$1" -type f -size +0)" ]; do sleep 0.05; done; kill -INT $$) &
    exec "$WAVESH" -c "$2"]]
  local run = process.run { "sh", "-c", script, "sh", folder.path, line }
  local kept = tonumber(run.err:match "the first (%d+) of 4294967296 rows are kept" or error(run.err))
  local last = process.read(folder / "rows.csv"):match "([^\n]*)\n$"
  test.equal(last, ("0x%08x,0x%08x,,"):format(kept - 1, ~(kept - 1) & 0xffffffff))
end)

for line, message in pairs {
  ["op_sle"] = "did you mean op_sel",
  ["op_sel=9"] = "does not fit",
  ["v1=5..1"] = "never reaches its end",
  ["v1=1..x"] = "'x' is not a number",
  ["v1=all v2=all"] = "at most 2^40 rows",
  ["v1 v1"] = "named twice",
  ["round32=sideways"] = "no setting 'sideways'",
  ["target=gfx9999"] = "gfx9999",
  ["mnemonic=(v_"] = "bad pattern",
  ["mnemonic=^(.*)*(.*)*(.*)*[!?]"] = "was stopped",
  ["v1 --shard 0/4"] = "is not a shard",
} do
  test("sweep " .. line .. " is refused", function()
    local run = test.wavesh { "-c", "sweep --of 'v_pk_add_f16 v0, v1, v2' " .. line }
    test.equal(run.status, 1)
    test.contains(run.err, message)
  end)
end

for line, shown in pairs {
  ["sweep v1=f16x2(1,2),f16x2(3,4) of v_pk_add_f16 v0, v1, v1"] = "(6.0, 8.0)",
  ["sweep v1=3 of v_add_f16 v0.l, v1.h, v1.l"] = "6.0",
  ["sweep target=gfx942,gfx950 v1=0x4c of v_cvt_f32_fp8 v0, v1"] = "6.0",
  ["sweep v1=-1 v2=2 --format csv of v_add_co_u32 v0, s0, v1, v2"] = "result_v0,value_v0,result_s0",
  ["sweep omod of v_mul_f32 v0, v1, 1.0"] = "mul:2 is ignored",
  ["target gfx950\nsweep v1=1.5 of v_cvt_f32_fp8 v0, v1 src0_sel:BYTE_2"] = "0x3fc00000",
  ["across v_cvt_f32_fp8 v0, v1"] = "gfx942",
  ["lua wave:sweep('v_nop', { v1 = { 1, 2 } })"] = "a list of strings",
  ["sweep v3=1 of v_add_f32 v0, v1, v2"] = "does not read v3",
  ["target gfx942\nsweep dst_sel=BYTE_1,WORD_1 v1=1 --group of v_mov_b32 v0, v1"] = "WORD_1,0x00000001",
} do
  test(line:gsub("\n", "; "), function()
    local run = test.wavesh({}, line)
    test.contains(run.out .. run.err, shown)
  end)
end
