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
  local values, errors = "v1=0..99 v2=100..199 of v_add_nc_u32 v0, v1, v2", "v1=1..200000 of v_rcp_f32 v0, v1 vs rcp"
  for _, line in ipairs {
    values, "--format csv " .. values, "--json " .. values, "--format npy " .. values, "--group " .. values,
    values .. " where v0 % 3 == 0", "--json " .. errors, "--format svg " .. errors,
    "op_sel op_sel_hi neg neg_hi v1=1 --format csv of v_pk_fma_f16 v0, v1, v1, v1",
  } do
    assert(output("sweep --jobs 3 " .. line) == output("sweep --jobs 1 " .. line), line)
  end
end)

test("GNU parallel puts shards together into the whole", function()
  test.needs "parallel"
  local folder <close> = process.folder()
  local shard = { os.getenv "WAVESH", "-c", LONG .. " --format csv --jobs 1 --shard {}/7" }
  local command = { "env", "PARALLEL_HOME=" .. folder.path, "parallel", "--keep-order", "--quote", table.unpack(shard) }
  test.equal(process.output(command, "1\n2\n3\n4\n5\n6\n7\n"), output(LONG .. " --format csv"))
end)

-- The signal is sent once rows have reached the temporary file. Returns how many are said to be kept.
local function interrupted(folder, line)
  local script = [[(until [ -n "$(find "$1" -type f -size +0)" ]; do sleep 0.05; done; kill -INT $$) &
    exec "$WAVESH" -c "$2"]]
  local run = process.run { "sh", "-c", script, "sh", folder.path, line }
  return tonumber(run.err:match "the first (%d+) of 4294967296 rows are kept" or error(run.err))
end

test("Ctrl-C keeps the rows so far", function()
  local folder <close> = process.folder()
  local kept = interrupted(folder, "sweep --of 'v_not_b32 v0, v1' v1=all -o " .. folder / "rows.csv")
  local last = process.read(folder / "rows.csv"):match "([^\n]*)\n$"
  test.equal(last, ("0x%08x,0x%08x,,"):format(kept - 1, ~(kept - 1) & 0xffffffff))
end)

test("Ctrl-C leaves an earlier file as it was", function()
  local folder <close> = process.folder()
  local path = process.write(folder / "rows.npy", "")
  local kept = interrupted(folder, "sweep --of 'v_not_b32 v0, v1' v1=all -o " .. path)
  test.equal(process.read(path), "")
  local header, records = process.read(folder / "rows.partial.npy"):match "^(.-}%s*\n)(.*)$"
  test.equal({ tonumber(header:match "'shape': %(%s*(%d+)"), #records }, { kept, 8 * kept })
end)

test("a sequence starts afresh in each row, and its last result is shown", function()
  local code = { "v_add_nc_u32 v2, v1, v2", "v_lshlrev_b32 v0, 1, v2", "s_nop 0" }
  test.equal(column(sweep(code, { "v1=1..3" }, { v2 = 10 })), { 22, 24, 26 })
  test.equal(column(sweep(code, { "v1=1..3" }, { v2 = 10 }, { results = { "v2" } })), { 11, 12, 13 })
end)

test("scalar instructions give their result and SCC", function()
  for _, row in ipairs(sweep("s_add_u32 s0, s1, s2", { "s1", "s2" })) do
    local sum = row.values.s1 + row.values.s2
    test.equal({ row.results[1].bits, row.results[2].bits }, { sum & 0xffffffff, sum >> 32 })
  end
end)

test("a condition reads a swept register before the code, and any other after it", function()
  test.equal(column(sweep("v_add_nc_u32 v1, 10, v1", { "v1=0..20" }, nil, { where = "v1 == 12" })), { 22 })
  test.equal(column(sweep("v_add_nc_u32 v0, 10, v1", { "v1=0..20" }, nil, { where = "v0 == 12" }), "v1"), { 2 })
end)

test("a condition compares floats as Lua does", function()
  local function as_f32(bits) return (("f"):unpack(("I4"):pack(bits))) end
  local sides = { "as_f32(v1)", "as_f32(v2)", "0", "-1", "0.1", "-0.1", "1e-50", "1e39", "0x1p-149", "inf", "-inf" }
  local axes = { "v1=edges", "v2=0,-0,0.1,-0.1,nan,-inf" }
  local all = sweep("v_add_f32 v0, v1, v2", axes)
  for _, operator in ipairs { "<", "<=", "==", "~=", ">=", ">" } do
    for index, side in ipairs(sides) do
      local words = index % 2 == 0 and { "as_f32(v1)", operator, side } or { side, operator, "as_f32(v2)" }
      local where = table.concat(words, " ")
      local holds, wanted = assert(load("local as_f32, inf, v1, v2 = ...; return " .. where)), {}
      for _, row in ipairs(all) do
        if holds(as_f32, math.huge, row.values.v1, row.values.v2) then wanted[#wanted + 1] = row.number end
      end
      local kept = sweep("v_add_f32 v0, v1, v2", axes, nil, { where = where })
      test.equal(wavesh.list.pluck(kept, "number"), wanted, where)
    end
  end
end)

test("a table has every row that meets the condition, whether they are few or many", function()
  for _, count in ipairs { 1, 512, 513, 5000 } do
    local shown = output(("sweep v1=0..99999 of v_not_b32 v0, v1 where v1 %% 20 == 0 and v1 < %d"):format(20 * count))
    test.equal({ select(2, shown:gsub("\n0x", "")), shown:match "(%x+)%s*$" },
      { count, ("%08x"):format(~(20 * (count - 1)) & 0xffffffff) })
  end
end)

test("a summary against other code counts floats between the results", function()
  local wave = wavesh.target("gfx1100"):wave()
  local found = wave:sweep("v_mul_f32 v0, 1.0, v1", { "v1=0x7f7ffffa..0x7f7ffffd" }):summary "v_add_nc_u32 v0, 3, v1"
  test.equal({ found.compared, found.different, found.not_finite }, { 4, 4, 1 })
  test.equal({ found.worst.error, found.worst.row }, { 3, 1 })
  test.equal(found.first_not_finite.expected.hex, "0x7f800000")
end)

-- 1/3 is 11184810 and 2/3 in units of its last place, and the GPU gives 11184810.
test("a summary gives the largest error and where it is", function()
  local shown = output "sweep v1=1..4 of v_rcp_f32 v0, v1 vs rcp"
  test.contains(shown, "1 of 4 rows differs (25%)\nthe largest error is 0.6667 ulp\n  at v1=0x40400000 (3.0)")
end)

-- In OCP's fp8, the floats from 16 to 32 are the even numbers.
test("each element of a packed result is judged in its own format", function()
  local wave = wavesh.target("gfx1250"):wave()
  local inputs = "v1=f16x2(16,18),f16x2(16.5,20),f16x2(22,24.75)"
  local found = wave:sweep("v_cvt_pk_fp8_f16 v0.l, v1", { inputs }):summary "identity"
  test.equal({ found.different, found.worst.error, found.worst.row, found.worst.exact }, { 0, 0.375, 3, 24.75 })
  found = wave:sweep("v_cvt_pk_fp8_f32 v0.h, v1, v2", { "v1=16,16.5,31.25" }):summary "identity"
  test.equal({ found.different, found.worst.error, found.worst.row }, { 0, 0.375, 3 })
end)

test("a map has the largest error of each part", function()
  local pairs_of = wavesh.target("gfx1100"):wave():sweep("v_add_nc_u32 v0, v1, v2", { "v1=0..127", "v2=0..191" })
  local map, wanted = pairs_of:summary("v_or_b32 v0, v1, v2", { map = true }).map, {}
  for a = 0, 127 do
    for b = 0, 191 do
      local cell = a // 2 * 64 + b // 3 + 1
      wanted[cell] = math.max(wanted[cell] or 0, a & b)
    end
  end
  test.equal({ map.rows, map.columns, map.cells }, { 64, 64, wanted })
end)

---Runs Python with Debian's NumPy, which gets what the sweep wrote as `path`.
local function python(line, name, script)
  if process.run({ "/usr/bin/python3", "-c", "import numpy" }).status ~= 0 then test.skip "NumPy is not installed" end
  local folder <close> = process.folder()
  output(("sweep -o %s %s"):format(folder / name, line))
  return process.output({ "/usr/bin/python3", "-", folder / name }, "import numpy, sys\npath = sys.argv[1]\n" .. script)
end

for line, script in pairs {
  ["v1=all of v_cvt_f32_f16 v0, v1 where as_f16(v1) == as_f16(v1)"] = [[
assert len(rows) == 65536 - 2046 and (rows["v1"][:, 0].astype("f4") == rows["result"]).all()]],
  ["v[2:3]=1..300 v[4:5]=0.1,-7 of v_mul_f64 v[0:1], v[2:3], v[4:5]"] = [[
assert (rows["result"].reshape(300, 2) == numpy.outer(numpy.arange(1, 301), [0.1, -7])).all()]],
  ["round32 neg=0,1 v1=3 v2=0.1 of v_mul_f32 v0, v1, v2"] = [[
assert list(rows["round32"][::2]) == ["nearest", "up", "down", "zero"] and list(rows["neg"][:2]) == [0, 1]
assert rows["legal"].all() and rows["ran"].all() and rows["result"][1] == numpy.float32(-3) * numpy.float32(0.1)]],
  ["s1=-2..2 s2=1 of s_sub_i32 s0, s1, s2"] = [[
assert list(rows["result_s0"]) == [-3, -2, -1, 0, 1] and not rows["result_scc"].any()]],
} do
  test("NumPy reads sweep " .. line, function()
    test.equal(python(line, "rows.npy", "rows = numpy.load(path)\n" .. script .. "\nprint('read')"), "read\n")
  end)
end

test("a picture is XML, with the condition as text and a box for each row", function()
  local line = "v1=1..5 v2=1..7 of v_add_nc_u32 v0, v1, v2 where v1 & 8 < 1"
  test.equal(python(line, "map.svg", [[
import xml.etree.ElementTree as tree
parts = list(tree.parse(path).iter())
texts = [part.text for part in parts if part.tag.endswith("text")]
print("where v1 & 8 < 1" in texts, "12" in texts, sum(part.get("height") == "48" for part in parts))
]]), "True True 35\n")
end)

for line, message in pairs {
  ["v1 vs bogus"] = "no reference function 'bogus'",
  ["v1 v2 vs rcp"] = "takes 1 swept register, not 2",
  ["v1 vs rcp(v2)"] = "v2 is not a register that is swept",
  ["v1 --format csv vs rcp"] = "gives a summary, and no rows",
  ["v1 where v1 != 0"] = "Lua",
  ["v1 --result v9"] = "does not write v9",
  ["v1 v2 neg --format svg"] = "one or two axes",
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

test("an option that is misspelt, or given to the wrong call, is refused and not ignored", function()
  local wave, code, axes = wavesh.target("gfx1100"):wave(), "v_rcp_f32 v0, v1", { "v1=1..4" }
  test.fails("unknown option 'wher'", wave.sweep, wave, code, axes, { wher = "v1 > 0x40000000" })
  local all = wave:sweep(code, axes)
  test.fails("unknown option 'where'", all.summary, all, "rcp", { where = "v1 > 0x40000000" })
  test.fails("takes code, or a name", all.summary, all, math.sqrt)
end)
